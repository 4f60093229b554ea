"""Cubeful equities of search nodes: `equities[row, cube level, ownership]`. See `cube_model`."""

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray, IntegerArray
from gammon.engine.cube_model import (
    BASE_EFFICIENCY,
    CENTRED,
    CUBE_LEVEL_COUNT,
    OPPONENT_PARAMETERS,
    OWN_PARAMETERS,
    OWNED,
    OWNERSHIP_COUNT,
    UNAVAILABLE,
    compute_cubeful_equities,
)
from gammon.engine.kernels.bearoff import are_both_sides_home, get_bearoff_index
from gammon.engine.kernels.jit import compile_kernel, register_helper
from gammon.engine.kernels.memory import ROLL_COUNT
from gammon.rules.board import ROLLS, count_permutations
from gammon.rules.movement import BAR, HOME, OFF, OPPONENT

_PERMUTATION_COUNTS = np.array([count_permutations(roll) for roll in ROLLS], np.float64)
_BEAROFF_EFFICIENCY = 0.6


@register_helper
def _derive_efficiencies(money_equities: FloatArray, win_probability: float) -> tuple[float, float]:
    """Return each side's cube efficiency that gives the exact gammonless `money_equities`."""
    dead_equity, loss_probability = 2.0 * win_probability - 1, 1.0 - win_probability
    # A fully live cube cashes at 80%, which multiplies its owner's win probability by 1.25.
    own_efficiency = (money_equities[OWNED] - dead_equity) / max(
        min(0.5 * win_probability, 2 * loss_probability), 1e-6
    )
    opponent_efficiency = (dead_equity - money_equities[UNAVAILABLE]) / max(
        min(0.5 * loss_probability, 2 * win_probability), 1e-6
    )
    return own_efficiency, opponent_efficiency


@compile_kernel
def evaluate_leaves(
    boards: BoardArray,
    probabilities: FloatArray,
    cube_parameters: FloatArray,
    payoffs: FloatArray,
    can_double: IntegerArray,
    is_jacoby_active: bool,
    has_money_cube: bool,
    database: FloatArray,
    equities: FloatArray,
) -> None:
    """Fill the no-double `equities` of the side on turn, to which `payoffs` belongs.

    `boards` and `probabilities` are seen from the side that has just played. `database` is
    the two-sided bear-off database. The network does not evaluate a bear-off, so its efficiencies
    are written to `cube_parameters` here.
    """
    for row in range(len(boards)):
        board, mover_probabilities = boards[row], probabilities[row]
        parameters = cube_parameters[row]
        if are_both_sides_home(board):
            efficiencies = _BEAROFF_EFFICIENCY, _BEAROFF_EFFICIENCY
            rolling_row, other_row = get_bearoff_index(board, OPPONENT), get_bearoff_index(board, 0)
            if 0 < min(rolling_row, other_row) and max(rolling_row, other_row) < len(database):
                exact_equities = database[rolling_row, other_row]
                if has_money_cube:
                    for level in range(CUBE_LEVEL_COUNT):
                        for ownership in range(OWNERSHIP_COUNT):
                            equity = payoffs[level, 0] * exact_equities[ownership]
                            equities[row, level, ownership] = equity
                    continue
                efficiencies = _derive_efficiencies(exact_equities, mover_probabilities[3])
            parameters[OWN_PARAMETERS] = efficiencies[0] - BASE_EFFICIENCY
            parameters[OPPONENT_PARAMETERS] = efficiencies[1] - BASE_EFFICIENCY
        compute_cubeful_equities(
            (
                mover_probabilities[3],
                mover_probabilities[4],
                mover_probabilities[5],
                mover_probabilities[0],
                mover_probabilities[1],
                mover_probabilities[2],
            ),
            payoffs,
            can_double,
            is_jacoby_active,
            parameters,
            equities[row],
        )


@compile_kernel
def apply_cube_action(equities: FloatArray, payoffs: FloatArray, can_double: IntegerArray) -> None:
    """Apply the optimal cube action to `equities` in place, then convert to the opponent's view."""
    for row in range(len(equities)):
        for level in range(CUBE_LEVEL_COUNT):
            node_equities = equities[row, level]
            owned_equity, centred_equity = node_equities[OWNED], node_equities[CENTRED]
            if can_double[0, level]:
                double_equity = min(equities[row, level + 1, UNAVAILABLE], payoffs[level, 0])
                owned_equity, centred_equity = max(owned_equity, double_equity), max(
                    centred_equity, double_equity
                )
            node_equities[OWNED], node_equities[CENTRED], node_equities[UNAVAILABLE] = (
                -node_equities[UNAVAILABLE],
                -centred_equity,
                -owned_equity,
            )


@compile_kernel
def average_over_rolls(rows: FloatArray, means: FloatArray) -> None:
    """Set each row of `means` to the weighted mean of ROLL_COUNT consecutive `rows`."""
    for parent_index in range(len(means)):
        for column in range(means.shape[1]):
            weighted_sum = 0.0
            for roll in range(ROLL_COUNT):
                weighted_sum += (
                    _PERMUTATION_COUNTS[roll] * rows[parent_index * ROLL_COUNT + roll, column]
                )
            means[parent_index, column] = weighted_sum / 36


@compile_kernel
def compute_tiebreaks(boards: BoardArray, probabilities: FloatArray, tiebreaks: FloatArray) -> None:
    """Fill `tiebreaks` for equal equities, from points, pips outside home and checkers off."""
    for row in range(len(boards)):
        points = 0.0
        for outcome_index in range(3):
            points += (outcome_index + 1) * (
                probabilities[row, outcome_index] - probabilities[row, 3 + outcome_index]
            )
        outside_pip_count = 0
        for point in range(HOME + 1, BAR + 1):
            outside_pip_count += (point - HOME) * boards[row, point]
        tiebreaks[row] = 1e-4 * points + 2e-5 * (boards[row, OFF] - outside_pip_count / 4)
