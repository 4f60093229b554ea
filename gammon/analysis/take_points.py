"""The chances that are needed to take a double."""

from gammon.analysis.models import CubeAnalysis
from gammon.engine.match_equity import compute_payoff

# The weight of the dead-cube slope, which decides only if the taker has hardly any chances.
_DEAD_CUBE_WEIGHT = 0.02


def compute_taker_take_point(analysis: CubeAnalysis) -> float:
    """Return the win probability at which a take equals a pass, with this position's gammons.

    The taker's equity is taken as linear in its wins, through the certain loss and the evaluated
    position. That includes the value of redoubles, and agrees with `should_take`.
    """
    variant, context = analysis.position.variant, analysis.position.scoring_context.swap_sides()
    probabilities = analysis.probabilities.swap_sides()
    pass_payoff, cash_payoff = (
        compute_payoff(variant, context, sign * context.cube) for sign in (-1, 1)
    )

    def compute_mean_equity(weights: tuple[float, ...], sign: int) -> float:
        weights = weights if sum(weights) > 0 else (1.0,)
        payoff = sum(
            weight * compute_payoff(variant, context, sign * size * 2 * context.cube)
            for size, weight in enumerate(weights, 1)
        )
        return 2 * (payoff / sum(weights) - pass_payoff) / (cash_payoff - pass_payoff) - 1

    win_equity = compute_mean_equity(probabilities[:3], 1)
    loss_equity = compute_mean_equity(probabilities[3:], -1)
    take_equity = -analysis.cube.double_take
    slope = (max(take_equity - loss_equity, 0) + _DEAD_CUBE_WEIGHT * (win_equity - loss_equity)) / (
        probabilities.win + _DEAD_CUBE_WEIGHT
    )
    return min(max(probabilities.win - (take_equity + 1) / slope, 0.0), 1.0)
