"""Network inputs that count what the 36 rolls can do for the side on roll, in a variant with hits.

They depend on distances and blocked landings, which a network learns poorly from the raw board.
A mask has bit p set for point p, in the numbering of the side on roll.
"""

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.kernels.jit import compile_kernel, register_helper
from gammon.engine.kernels.memory import FEATURE_COUNT
from gammon.engine.kernels.vectors import find_highest_bit
from gammon.rules.movement import BAR, HOME, OPPONENT

_BOARD_MASK = (1 << BAR) - (1 << 1)
_ANCHOR_MASK = (1 << BAR) - (1 << 18)
_BLOCKADE_MASK = (1 << 9) - (1 << 2)
_HOME_MASK = (2 << HOME) - (1 << 1)
_ROLL_VALUE = 1 / 12  # gives the features the magnitude of the hidden units beside them
_PIP_VALUE = 1 / 12


@compile_kernel
def compute_features(boards: BoardArray, features: FloatArray) -> None:
    for row in range(len(boards)):
        write_features(boards[row], features[row])


@register_helper
def write_features(board: BoardArray, features: FloatArray) -> None:
    """Fill `features` for `board`, which is seen by the side that has just played."""
    occupied_mask = point_mask = stack_mask = target_mask = closed_mask = 0
    for point in range(1, BAR):
        count, opponent_count = board[OPPONENT + point], board[BAR - point]
        occupied_mask |= (count > 0) << point
        point_mask |= (count > 1) << point
        stack_mask |= (count > 2) << point
        target_mask |= (opponent_count == 1) << point
        closed_mask |= (opponent_count > 1) << point
    bar_count, open_mask = board[OPPONENT + BAR], _BOARD_MASK & ~closed_mask
    blot_mask = occupied_mask & ~point_mask
    builder_mask = 0 if bar_count else blot_mask | stack_mask
    rear_mask = 1 << (BAR if bar_count else find_highest_bit(occupied_mask | 1))
    # The points that an opponent's checker has yet to pass.
    contact_mask = closed_mask | target_mask | (board[BAR] > 0)
    contact_mask ^= -contact_mask

    hits = hit_pips = double_hits = outside_hits = pointing_hits = 0
    blocked_rolls = new_points = covers = new_anchors = good_rolls = 0
    for high_die in range(1, 7):
        for low_die in range(1, high_die + 1):
            roll_count = 1 if high_die == low_die else 2
            landing_mask = _find_landings(occupied_mask, open_mask, bar_count, high_die, low_die)
            pair_mask = (builder_mask >> high_die) & (builder_mask >> low_die) & open_mask
            if high_die == low_die:
                pair_mask = (point_mask >> high_die) & open_mask if not bar_count else 0
            hit_mask = landing_mask & target_mask
            new_point_mask = pair_mask & ~point_mask & contact_mask & _BLOCKADE_MASK
            cover_mask = landing_mask & blot_mask & contact_mask & _HOME_MASK
            anchor_mask = (landing_mask & blot_mask | pair_mask & ~point_mask) & _ANCHOR_MASK
            escape_mask = ((rear_mask >> high_die) & ~closed_mask) >> low_die
            escape_mask |= ((rear_mask >> low_die) & ~closed_mask) >> high_die

            hits += roll_count * (hit_mask != 0)
            hit_pips += roll_count * find_highest_bit(hit_mask | 1)
            double_hits += roll_count * (hit_mask & (hit_mask - 1) != 0)
            outside_hits += roll_count * (hit_mask & ~_HOME_MASK != 0)
            pointing_hits += roll_count * (pair_mask & target_mask != 0)
            is_blocked = escape_mask & ~closed_mask == 0 and rear_mask >> (high_die + low_die) != 0
            blocked_rolls += roll_count * is_blocked
            new_points += roll_count * (new_point_mask != 0)
            covers += roll_count * (cover_mask != 0)
            new_anchors += roll_count * (anchor_mask != 0)
            good_rolls += roll_count * (hit_mask | new_point_mask | cover_mask | anchor_mask != 0)

    hit_counts = hits, double_hits, outside_hits, pointing_hits
    counts = hit_counts + (blocked_rolls, new_points, covers, new_anchors, good_rolls)
    for index in range(FEATURE_COUNT - 1):
        features[index] = _ROLL_VALUE * counts[index]
    features[FEATURE_COUNT - 1] = _ROLL_VALUE * _PIP_VALUE * hit_pips


@register_helper
def _find_landings(
    occupied_mask: int, open_mask: int, bar_count: int, high_die: int, low_die: int
) -> int:
    """Return the mask of the points on which some step of the roll can land."""
    source_mask = 1 << BAR if bar_count else occupied_mask
    high_mask = (source_mask >> high_die) & open_mask
    low_mask = (source_mask >> low_die) & open_mask
    landing_mask = high_mask | low_mask
    if high_die == low_die:
        for step_count in range(1, 4):
            if landing_mask and step_count >= bar_count:
                landing_mask |= ((occupied_mask | landing_mask) >> high_die) & open_mask
    elif bar_count < 2:
        next_mask = (occupied_mask | high_mask) >> low_die if high_mask else 0
        next_mask |= (occupied_mask | low_mask) >> high_die if low_mask else 0
        landing_mask |= next_mask & open_mask
    return landing_mask
