"""Janowski's model of cubeful equity, for money play and match play.

The match equity table runs these functions as plain Python and the kernels compile them, so
they use only the subset that numba accepts.

A *cube level* is the number of times that the current cube has been doubled. `payoffs[level]`
holds the equity of the six outcomes at that level, and `can_double[side, level]` is whether a
side (0 is the one being evaluated) would be allowed to double from that level.
"""

from gammon.engine.arrays import FloatArray, IntegerArray

CUBE_LEVEL_COUNT = 5
OWNED, CENTRED, UNAVAILABLE = 0, 1, 2  # cube ownership, for the side being evaluated
OWNERSHIP_COUNT = 3
CONTACT_EFFICIENCY = 0.68
_EPSILON = 1e-9


def interpolate_line(x: float, x0: float, y0: float, x1: float, y1: float) -> float:
    return y0 + (y1 - y0) * (x - x0) / max(x1 - x0, _EPSILON)


def solve_line(y: float, x0: float, y0: float, x1: float, y1: float) -> float:
    """Return the x in [0, 1] at which the line through (x0, y0) and (x1, y1) reaches `y`."""
    return min(max(interpolate_line(y, y0, x0, y1, x1), 0.0), 1.0)


def compute_live_equity(
    win_probability: float,
    loss_equity: float,
    win_equity: float,
    take_point: float,
    pass_equity: float,
    cash_point: float,
    cash_equity: float,
) -> float:
    """Interpolate through win probabilities 0, `take_point`, `cash_point` and 1."""
    if win_probability < take_point:
        return interpolate_line(win_probability, 0.0, loss_equity, take_point, pass_equity)
    if win_probability > cash_point:
        return interpolate_line(win_probability, cash_point, cash_equity, 1.0, win_equity)
    return interpolate_line(win_probability, take_point, pass_equity, cash_point, cash_equity)


def compute_cubeful_equities(
    probabilities: FloatArray,
    payoffs: FloatArray,
    can_double: IntegerArray,
    is_jacoby_active: bool,
    efficiencies: tuple[float, float, float],
    equities: FloatArray,
) -> tuple[float, float]:
    """Fill `equities[level, ownership]`. Return the take point and cash point at level 0.

    `efficiencies[ownership]` is the weight of the live-cube equity, from 0 (dead cube) to 1.
    """
    win_probability = probabilities[0] + probabilities[1] + probabilities[2]
    loss_probability = probabilities[3] + probabilities[4] + probabilities[5]
    win_scale, loss_scale = 1 / max(win_probability, _EPSILON), 1 / max(loss_probability, _EPSILON)
    take_point = cash_point = pass_equity = cash_equity = win_equity = loss_equity = 0.0
    for level in range(CUBE_LEVEL_COUNT - 1, -1, -1):
        single_win, single_loss = payoffs[level, 0] + 0.0, payoffs[level, 3] + 0.0
        # A side passes where the single loss equals owning the cube one level up.
        next_take_point = solve_line(single_loss, 0.0, loss_equity, cash_point, cash_equity)
        next_cash_point = solve_line(single_win, take_point, pass_equity, 1.0, win_equity)
        win_equity, loss_equity = single_win, single_loss
        for outcome_index in range(1, 3):
            win_equity += (
                probabilities[outcome_index]
                * (payoffs[level, outcome_index] - single_win)
                * win_scale
            )
            loss_equity += (
                probabilities[3 + outcome_index]
                * (payoffs[level, 3 + outcome_index] - single_loss)
                * loss_scale
            )
        cash_point, cash_equity = 1.0, win_equity
        if can_double[0, level]:
            cash_point, cash_equity = next_cash_point, single_win
        take_point, pass_equity = 0.0, loss_equity
        if can_double[1, level]:
            take_point, pass_equity = next_take_point, single_loss

        for ownership in range(OWNERSHIP_COUNT):
            min_equity, max_equity = loss_equity, win_equity
            if is_jacoby_active and level == 0 and ownership == CENTRED:
                min_equity, max_equity = pass_equity, cash_equity
            dead_equity = win_probability * max_equity + loss_probability * min_equity
            live_equity = compute_live_equity(
                win_probability,
                min_equity,
                max_equity,
                0.0 if ownership == OWNED else take_point,
                min_equity if ownership == OWNED else pass_equity,
                1.0 if ownership == UNAVAILABLE else cash_point,
                max_equity if ownership == UNAVAILABLE else cash_equity,
            )
            cube_equity = efficiencies[ownership] * (live_equity - dead_equity)
            equities[level, ownership] = dead_equity + cube_equity
    return take_point, cash_point
