"""Match-winning chances (MWC), payoffs and take points. This module does not import numba."""

import functools
from pathlib import Path
from typing import NamedTuple, Optional
from xml.etree import ElementTree

import numpy as np

from gammon.engine.arrays import FloatArray, IntegerArray
from gammon.engine.cube_model import (
    CENTRED,
    CUBE_LEVEL_COUNT,
    CUBE_PARAMETER_COUNT,
    OWNED,
    OWNERSHIP_COUNT,
    UNAVAILABLE,
    compute_cubeful_equities,
)
from gammon.engine.results import TakePoint
from gammon.rules.position import Owner, ScoringContext
from gammon.rules.variants import Variant

# Named like the weight files. A variant without a file here gets a computed table.
_TABLE_DIRECTORY = Path(__file__).parent / "match_equity_tables"
# The leader's MWC gain after the Crawford game, by the trailer's away score.
_FREE_DROP_GAINS = {2: 0.015, 4: 0.004}
_OWNERSHIPS = {"me": OWNED, "opp": UNAVAILABLE}
_ZERO_PARAMETERS = np.zeros(CUBE_PARAMETER_COUNT)


class PayoffMatrix(NamedTuple):
    """One side's inputs to the cube model. A single game at the current cube pays 1 or -1."""

    payoffs: FloatArray
    can_double: IntegerArray
    is_jacoby_active: bool
    ownership: int
    has_money_cube: bool  # true if neither the score nor a cube limit prevents a double


class _PublishedTable(NamedTuple):
    pre_crawford: list[list[float]]
    post_crawford: list[float]  # the trailer's MWC


def convert_equity_to_mwc(
    variant: Variant, scoring_context: ScoringContext, equity: float
) -> float:
    """Convert a normalised equity. `scoring_context` must be a match, seen from the same side."""
    loss_mwc = compute_payoff(variant, scoring_context, -scoring_context.cube)
    return loss_mwc + (equity + 1) * get_mwc_per_equity(variant, scoring_context)


def get_mwc_per_equity(variant: Variant, scoring_context: ScoringContext) -> float:
    """Return the factor that converts an equity difference (a loss, or luck) to MWC."""
    cube = scoring_context.cube
    return (
        compute_payoff(variant, scoring_context, cube)
        - compute_payoff(variant, scoring_context, -cube)
    ) / 2


def compute_take_point(variant: Variant, scoring_context: ScoringContext) -> TakePoint:
    """Return the take point against a double by the opponent, ignoring `scoring_context.owner`."""
    payoff_matrix = get_payoff_matrix(
        variant, scoring_context._replace(owner="opp", crawford=False)
    )
    can_double = payoff_matrix.can_double.copy()
    can_double[1, 0] = True
    probabilities = _create_even_probabilities(0.0)
    live_take_point = compute_cubeful_equities(
        probabilities,
        payoff_matrix.payoffs,
        can_double,
        False,
        _ZERO_PARAMETERS,
        _create_equities(),
    )
    win_equity, loss_equity = payoff_matrix.payoffs[1, ::3].tolist()
    return TakePoint((-1 - loss_equity) / (win_equity - loss_equity), float(live_take_point))


def compute_payoff(variant: Variant, scoring_context: ScoringContext, points: int) -> float:
    """Return the MWC after winning `points` (negative for a loss), or `points` in money play."""
    if not scoring_context.length:
        return points
    own_away, opponent_away = (scoring_context.length - score for score in scoring_context.score)
    return get_match_equity(
        variant,
        own_away - max(points, 0),
        opponent_away + min(points, 0),
        1 in (own_away, opponent_away),
        scoring_context.owner is not None,
    )


@functools.lru_cache(maxsize=4096)
def get_payoff_matrices(
    variant: Variant, scoring_context: ScoringContext
) -> tuple[PayoffMatrix, PayoffMatrix]:
    """Return the payoff matrices of the side of `scoring_context` and of its opponent."""
    return get_payoff_matrix(variant, scoring_context), get_payoff_matrix(
        variant, scoring_context.swap_sides()
    )


@functools.lru_cache(maxsize=4096)
def get_payoff_matrix(variant: Variant, scoring_context: ScoringContext) -> PayoffMatrix:
    payoffs = np.array(
        [
            [
                compute_payoff(variant, scoring_context, win_multiplier * cube)
                for win_multiplier in (1, 2, 3, -1, -2, -3)
            ]
            for cube in (scoring_context.cube << level for level in range(CUBE_LEVEL_COUNT))
        ]
    )
    single_win, single_loss = payoffs[0, ::3]
    payoffs = (2 * payoffs - single_win - single_loss) / (single_win - single_loss)
    can_double = np.zeros((2, CUBE_LEVEL_COUNT), bool)
    for side, side_context in enumerate((scoring_context, scoring_context.swap_sides())):
        for level in range(CUBE_LEVEL_COUNT - 1):
            owned_cube_context = side_context._replace(
                cube=scoring_context.cube << level, owner=scoring_context.owner and "me"
            )
            can_double[side, level] = owned_cube_context.find_double_violation() is None
    return PayoffMatrix(
        payoffs.astype(np.float32),
        can_double,
        scoring_context.jacoby and scoring_context.owner == "centre",
        _OWNERSHIPS.get(scoring_context.owner or "", CENTRED),
        not scoring_context.length and bool(can_double[:, :-1].all()),
    )


@functools.lru_cache(maxsize=None)
def get_match_equity(
    variant: Variant,
    own_away: int,
    opponent_away: int,
    is_post_crawford: bool,
    has_cube: bool = True,
) -> float:
    """Return the MWC before the next game, at the away scores `own_away` and `opponent_away`."""
    if own_away <= 0 or opponent_away <= 0:
        return float(own_away <= 0)
    if own_away == opponent_away:
        return 0.5
    if own_away < opponent_away:
        return 1 - get_match_equity(variant, opponent_away, own_away, is_post_crawford, has_cube)
    table = _load_published_table(variant.weights_name)
    if has_cube and own_away <= len(table.pre_crawford):
        if is_post_crawford and opponent_away == 1:
            return table.post_crawford[own_away - 1]
        return table.pre_crawford[own_away - 1][opponent_away - 1]
    if opponent_away == 1:
        return _compute_match_point_equity(variant, own_away, is_post_crawford, has_cube)
    owner: Optional[Owner] = "centre" if has_cube else None
    scoring_context = ScoringContext(1, owner, own_away, (0, own_away - opponent_away))
    payoff_matrix, equities = get_payoff_matrix(variant, scoring_context), _create_equities()
    probabilities = _create_even_probabilities(variant.gammon_rate)
    compute_cubeful_equities(
        probabilities,
        payoff_matrix.payoffs,
        payoff_matrix.can_double,
        False,
        _ZERO_PARAMETERS,
        equities,
    )
    return convert_equity_to_mwc(variant, scoring_context, float(equities[0, CENTRED]))


def _compute_match_point_equity(
    variant: Variant, trailer_away: int, is_post_crawford: bool, has_cube: bool
) -> float:
    """Return the trailer's MWC against 1-away. It doubles immediately if `is_post_crawford`."""
    cube = 2 if is_post_crawford and has_cube else 1
    single_mwc, gammon_mwc = (
        get_match_equity(variant, trailer_away - win_multiplier * cube, 1, True, has_cube)
        for win_multiplier in (1, 2)
    )
    free_drop_gain = _FREE_DROP_GAINS.get(trailer_away, 0.0) if cube == 2 else 0.0
    return (single_mwc + variant.gammon_rate * (gammon_mwc - single_mwc)) / 2 - free_drop_gain


def _create_even_probabilities(gammon_rate: float) -> FloatArray:
    return np.array([1 - gammon_rate, gammon_rate, 0] * 2) / 2


def _create_equities() -> FloatArray:
    return np.empty((CUBE_LEVEL_COUNT, OWNERSHIP_COUNT))


@functools.lru_cache(maxsize=None)
def _load_published_table(weights_name: str) -> _PublishedTable:
    path = _TABLE_DIRECTORY / f"{weights_name}.xml"
    if not path.exists():
        return _PublishedTable([], [])
    *pre_crawford, post_crawford = (
        [float(cell.text or "") for cell in row] for row in ElementTree.parse(path).iter("row")
    )
    return _PublishedTable(pre_crawford, post_crawford)
