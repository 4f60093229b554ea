"""The reference figures of a match score. Every context is that of the side they are for."""

from typing import Literal, NamedTuple, Optional

from gammon.engine.match_equity import compute_payoff, compute_take_point, get_match_equity
from gammon.rules.position import ScoringContext
from gammon.rules.variants import Variant

Quantity = Literal["match_equity", "take_point", "gammon_value"]


class AwayScore(NamedTuple):
    away: int
    is_crawford: bool = False


class TakeOutcomes(NamedTuple):
    """The taker's match-winning chances after each single-game outcome of a double."""

    after_pass: float
    after_win: float
    after_loss: float


def list_away_scores(variant: Variant, max_away: int) -> list[AwayScore]:
    """Return the headers of a table. With a cube, 1-away is listed in and after Crawford."""
    scores = [AwayScore(away) for away in range(1, max_away + 1)]
    if variant.allows_cube:
        scores.insert(1, AwayScore(1, is_crawford=True))
    return scores


def create_scoring_context(
    variant: Variant, own: AwayScore, opponent: AwayScore, cube: int = 1
) -> ScoringContext:
    """A turned cube is the opponent's."""
    length = max(own.away, opponent.away)
    return ScoringContext(
        cube,
        ("centre" if cube == 1 else "opp") if variant.allows_cube else None,
        length,
        (length - own.away, length - opponent.away),
        (own.is_crawford or opponent.is_crawford) and own.away != opponent.away,
    )


def compute_quantity(
    variant: Variant, context: ScoringContext, quantity: Quantity
) -> Optional[float]:
    """Return None if `quantity` cannot arise in `context`."""
    if context.crawford and context.cube > 1:
        return None
    if quantity == "match_equity":
        own_away, opponent_away = (context.length - score for score in context.score)
        is_post_crawford = 1 in (own_away, opponent_away) and not context.crawford
        return get_match_equity(
            variant, own_away, opponent_away, is_post_crawford, variant.allows_cube
        )
    if quantity == "take_point":
        is_impossible = context.swap_sides().find_double_violation()
        return None if is_impossible else compute_take_point(variant, context).live_cube
    win, gammon, loss = (
        compute_payoff(variant, context, size * context.cube) for size in (1, 2, -1)
    )
    return (gammon - win) / (win - loss)


def compute_take_outcomes(variant: Variant, context: ScoringContext) -> TakeOutcomes:
    return TakeOutcomes._make(
        compute_payoff(variant, context, factor * context.cube) for factor in (-1, 2, -2)
    )
