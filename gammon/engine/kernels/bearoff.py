"""Outcome probabilities once both sides are home, from a one-sided bear-off database.

A database row holds the probabilities of needing exactly 0, 1, 2... rolls to bear off the last
checker, and then the same for the first checker.
"""

import math

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.kernels.jit import register_helper
from gammon.engine.kernels.memory import FIRST_OFF_ROLL_COUNT, LAST_OFF_ROLL_COUNT
from gammon.rules.movement import BAR, CHECKER_COUNT, HOME, OFF, OPPONENT

_BINOMIALS = np.array(
    [[math.comb(n, k) for k in range(HOME + 1)] for n in range(CHECKER_COUNT + HOME + 1)]
)


@register_helper
def are_both_sides_home(board: BoardArray) -> bool:
    for point in range(BAR, HOME, -1):
        if board[point] or board[OPPONENT + point]:
            return False
    return True


@register_helper
def get_bearoff_index(board: BoardArray, offset: int) -> int:
    """Return the database row of the side at `offset`. Every play leads to a lower row."""
    index = checker_count = 0
    for rank in range(1, HOME + 1):
        checker_count += board[offset + HOME + 1 - rank]
        index += _BINOMIALS[checker_count + rank - 1, rank]
    return index


@register_helper
def compute_bearoff_probabilities(
    board: BoardArray, database: FloatArray, probabilities: FloatArray
) -> None:
    """Set the single and gammon `probabilities` of the side that has just played."""
    own_row, opponent_row = get_bearoff_index(board, 0), get_bearoff_index(board, OPPONENT)
    win_probability = gammon_win_probability = gammon_loss_probability = 0.0
    opponent_unfinished_probability = 1.0
    for roll_count in range(LAST_OFF_ROLL_COUNT):
        opponent_unfinished_probability -= database[opponent_row, roll_count]
        win_probability += database[own_row, roll_count] * opponent_unfinished_probability
    if board[OFF] == 0 or board[OPPONENT + OFF] == 0:
        own_none_off_probability = 0.0 if board[OFF] else 1.0
        opponent_none_off_probability = 0.0 if board[OPPONENT + OFF] else 1.0
        for roll_count in range(FIRST_OFF_ROLL_COUNT):
            opponent_none_off_probability -= database[
                opponent_row, LAST_OFF_ROLL_COUNT + roll_count
            ]
            gammon_win_probability += database[own_row, roll_count] * max(
                opponent_none_off_probability, 0.0
            )
            gammon_loss_probability += database[opponent_row, roll_count] * max(
                own_none_off_probability, 0.0
            )
            own_none_off_probability -= database[own_row, LAST_OFF_ROLL_COUNT + roll_count]
    win_probability = min(max(win_probability, 0.0), 1.0)
    probabilities[0], probabilities[1] = (
        max(win_probability - gammon_win_probability, 0.0),
        gammon_win_probability,
    )
    probabilities[3], probabilities[4] = (
        max(1 - win_probability - gammon_loss_probability, 0.0),
        gammon_loss_probability,
    )
