"""Cubeful equity for money play and match play: Janowski's model, with learned corrections.

Janowski's equity lies a fixed share of the way from that of a dead cube to that of a fully live
one. The network's *cube parameters* scale terms that are added to it. The terms are computed from
the payoffs, so the same parameters serve every score, and parameters of 0 add nothing.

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
BASE_EFFICIENCY = 0.68
# Offsets of the cube parameters. Each side has the three of `_compute_efficiency`.
OWN_PARAMETERS, OPPONENT_PARAMETERS, CENTRED_PARAMETER, JACOBY_PARAMETER = 0, 3, 6, 7
CUBE_PARAMETER_COUNT = 8
_MARKET_LOSS_RANGE = 0.2  # in win probability, on each side of the cash point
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


def _compute_efficiency(
    live_gain: float,
    immediate_gain: float,
    cash_distance: float,
    parameters: FloatArray,
    offset: int,
) -> float:
    """Return the share of `live_gain`, the gain from a fully live cube, that its owner realises.

    `immediate_gain` is that of doubling now, and `cash_distance` is the owner's win probability
    minus its cash point. The three parameters at `offset` apply everywhere, to the gain that
    depends on a later double, and near the cash point, where the market can be lost.
    """
    efficiency = BASE_EFFICIENCY + parameters[offset]
    if cash_distance < 0:
        deferred_share = 1 - max(immediate_gain, 0.0) / max(live_gain, _EPSILON)
        efficiency += max(deferred_share, 0.0) * parameters[offset + 1]
    proximity = max(1 - abs(cash_distance) / _MARKET_LOSS_RANGE, 0.0)
    return float(min(max(efficiency + proximity**2 * parameters[offset + 2], 0.0), 1.0))


def _compute_jacoby_equity(
    win_probability: float,
    take_point: float,
    cash_point: float,
    own_efficiency: float,
    opponent_efficiency: float,
    parameter: float,
) -> float:
    """Return the equity of a centred cube while gammons do not count."""
    own_weight = solve_line(win_probability, 0.0, take_point, 1.0, cash_point)
    efficiency = own_weight * own_efficiency + (1 - own_weight) * opponent_efficiency
    equity = 2 * (efficiency * own_weight + (1 - efficiency) * win_probability) - 1
    return min(max(equity + parameter * win_probability * (1 - win_probability), -1.0), 1.0)


def compute_cubeful_equities(
    probabilities: FloatArray,
    payoffs: FloatArray,
    can_double: IntegerArray,
    is_jacoby_active: bool,
    parameters: FloatArray,
    equities: FloatArray,
) -> float:
    """Fill `equities[level, ownership]`, and return the live take point at level 0."""
    win_probability = probabilities[0] + probabilities[1] + probabilities[2]
    loss_probability = probabilities[3] + probabilities[4] + probabilities[5]
    win_scale, loss_scale = 1 / max(win_probability, _EPSILON), 1 / max(loss_probability, _EPSILON)
    take_point = cash_point = pass_equity = cash_equity = win_equity = loss_equity = 0.0
    live_owned = live_unavailable = 0.0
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

        dead = win_probability * win_equity + loss_probability * loss_equity
        own_immediate_gain, opponent_immediate_gain = live_unavailable - dead, dead - live_owned
        live_owned = live_unavailable = dead
        own_efficiency = opponent_efficiency = 0.0
        if can_double[0, level]:
            live_owned = compute_live_equity(
                win_probability, loss_equity, win_equity, 0.0, loss_equity, cash_point, cash_equity
            )
            live_owned = max(live_owned, dead)  # at some scores, gammons outweigh any double
            own_efficiency = _compute_efficiency(
                live_owned - dead,
                own_immediate_gain,
                win_probability - cash_point,
                parameters,
                OWN_PARAMETERS,
            )
        if can_double[1, level]:
            live_unavailable = compute_live_equity(
                win_probability, loss_equity, win_equity, take_point, pass_equity, 1.0, win_equity
            )
            live_unavailable = min(live_unavailable, dead)
            opponent_efficiency = _compute_efficiency(
                dead - live_unavailable,
                opponent_immediate_gain,
                take_point - win_probability,
                parameters,
                OPPONENT_PARAMETERS,
            )
        owned = dead + own_efficiency * (live_owned - dead)
        unavailable = dead + opponent_efficiency * (live_unavailable - dead)
        centred = owned + unavailable - dead
        if can_double[0, level] and can_double[1, level]:
            # At a side's cash point, a centred cube is worth as much as an owned one.
            own_weight = solve_line(win_probability, 0.0, take_point, 1.0, cash_point)
            live_centred = compute_live_equity(
                win_probability,
                loss_equity,
                win_equity,
                take_point,
                pass_equity,
                cash_point,
                cash_equity,
            )
            own_estimate = owned + opponent_efficiency * (live_centred - live_owned)
            opponent_estimate = unavailable + own_efficiency * (live_centred - live_unavailable)
            centred = own_weight * own_estimate + (1 - own_weight) * opponent_estimate
            stake = single_win - single_loss
            centred += parameters[CENTRED_PARAMETER] * own_weight * (1 - own_weight) * stake / 4
            centred = min(max(centred, unavailable), owned)
        if is_jacoby_active and level == 0:
            centred = _compute_jacoby_equity(
                win_probability,
                take_point,
                cash_point,
                own_efficiency,
                opponent_efficiency,
                parameters[JACOBY_PARAMETER] if can_double[0, 0] else 0.0,
            )
        equities[level, OWNED], equities[level, CENTRED] = owned, centred
        equities[level, UNAVAILABLE] = unavailable
    return take_point
