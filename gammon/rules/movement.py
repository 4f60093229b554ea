"""The rules for moving one checker with one die.

The GUI runs these functions as plain Python and the engine compiles them, so they use only
the subset that numba accepts. A *mask* has bit p set for point p. A board is 52 checker counts:
the mover's off tray, points 1-24 and bar, then the opponent's, each side in its own numbering.
"""

from typing import MutableSequence, NamedTuple, Sequence

CHECKER_COUNT = 15
OFF = 0
HOME = 6
HEAD = 24
BAR = 25
OPPONENT = 26  # the offset of the opponent's half of a board
SLOT_COUNT = 52


class RuleSet(NamedTuple):
    """The parameters in which the variants' rules differ."""

    opposite_directions: bool
    allows_hits: bool
    has_head_rule: bool
    has_prime_rule: bool
    max_win_multiplier: int


def get_opponent_point(rule_set: RuleSet, point: int) -> int:
    """Convert `point` to the other side's numbering."""
    if rule_set.opposite_directions:
        return 25 - point
    return point + 12 if point <= 12 else point - 12


def get_occupied_mask(board: Sequence[int]) -> int:
    """Return the mask of the mover's occupied points, the bar included."""
    mask = 0
    for point in range(1, BAR + 1):
        mask |= (board[point] > 0) << point
    return mask


def count_checkers_to_close(rule_set: RuleSet) -> int:
    return 2 if rule_set.allows_hits else 1


def get_closed_mask(rule_set: RuleSet, board: Sequence[int]) -> int:
    """Return the mask of the points on which the mover may not land."""
    min_count = count_checkers_to_close(rule_set)
    mask = 0
    for point in range(1, BAR):
        mask |= (board[OPPONENT + get_opponent_point(rule_set, point)] >= min_count) << point
    return mask


def get_head_minimum(rule_set: RuleSet, board: Sequence[int], high_die: int, low_die: int) -> int:
    """Return how many checkers must stay on the head. `board` is from the start of the turn."""
    if not rule_set.has_head_rule:
        return 0
    if board[HEAD] == CHECKER_COUNT and high_die == low_die and high_die in (3, 4, 6):
        return CHECKER_COUNT - 2
    return board[HEAD] - 1


def get_movable_mask(occupied_mask: int, closed_mask: int, die: int, can_leave_head: bool) -> int:
    """Return the mask of the points from which `die` can be played, ignoring the prime rule."""
    source_mask = 1 << BAR if occupied_mask >> BAR else occupied_mask
    if not can_leave_head:
        source_mask &= ~(1 << HEAD)
    movable_mask = source_mask & ~(closed_mask << die) & ~((2 << die) - 1)
    if 0 < occupied_mask < 2 << HOME:
        point = die
        while occupied_mask >> point == 0:
            point -= 1
        movable_mask |= occupied_mask & (1 << point)
    return movable_mask


def update_occupied_mask(occupied_mask: int, remaining_count: int, source: int, die: int) -> int:
    """Return the mover's mask after a step that leaves `remaining_count` checkers on `source`."""
    occupied_mask &= ~((remaining_count == 0) << source)
    return occupied_mask | ((1 << source) >> die) & ~(1 << OFF)


def get_prime_rule_mask(rule_set: RuleSet, board: Sequence[int]) -> int:
    """Return the mask, in the opponent's numbering, of the points ahead of all its checkers."""
    if not rule_set.has_prime_rule:
        return 0
    lowest_point = OFF
    while board[OPPONENT + lowest_point] == 0:
        lowest_point += 1
    return (1 << lowest_point) - 1


def is_illegal_prime(occupied_mask: int, prime_rule_mask: int) -> bool:
    """Return whether six consecutive points of the opponent's route start in `prime_rule_mask`."""
    route_mask = ((occupied_mask >> 12) & 0x1FFE) | ((occupied_mask & 0x1FFE) << 12)
    triple_mask = route_mask & (route_mask >> 1) & (route_mask >> 2)
    return triple_mask & (triple_mask >> 3) & prime_rule_mask != 0


def is_hit(rule_set: RuleSet, board: Sequence[int], target: int) -> bool:
    """Return whether a legal step to `target` hits a blot."""
    return target != OFF and board[OPPONENT + get_opponent_point(rule_set, target)] == 1


def move_checker(rule_set: RuleSet, board: MutableSequence[int], source: int, target: int) -> bool:
    """Move a checker in place, without validation. Return whether it hit."""
    board[source] -= 1
    board[target] += 1
    if not is_hit(rule_set, board, target):
        return False
    board[OPPONENT + get_opponent_point(rule_set, target)] = 0
    board[OPPONENT + BAR] += 1
    return True


def has_contact(rule_set: RuleSet, board: Sequence[int]) -> bool:
    """Return whether either side has yet to pass a checker of the other."""
    for offset in range(0, SLOT_COUNT, OPPONENT):
        highest_point = BAR
        while highest_point > OFF and board[offset + highest_point] == 0:
            highest_point -= 1
        for point in range(BAR, OFF, -1):
            if board[OPPONENT - offset + point]:
                if get_opponent_point(rule_set, point) < highest_point:
                    return True
    return False


def get_win_multiplier(rule_set: RuleSet, board: Sequence[int], loser_offset: int) -> int:
    """Return 1, 2 or 3 for a game that ends now. `loser_offset` is 0 or `OPPONENT`."""
    if board[loser_offset + OFF] > 0:
        return 1
    if rule_set.max_win_multiplier == 3:
        for point in range(BAR - HOME, BAR + 1):
            if board[loser_offset + point] > 0:
                return 3
    return 2
