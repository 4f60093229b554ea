"""Detects a race that is lost for all rolls. This module imports neither numpy nor numba."""

from typing import Optional

from gammon.rules.board import Board, swap_sides
from gammon.rules.movement import BAR, HOME, OFF
from gammon.rules.position import Position

_OUTFIELD_END = BAR - HOME - 1  # the highest point outside the opponent's home board
_MAX_DIE = 6
_DICE_PER_DOUBLE = 4


def find_certain_loss(position: Position) -> Optional[int]:
    """Return the multiplier (1 to 3) by which the side on turn loses for any dice, or None.

    `position.dice` is ignored. If the possible multipliers have equal cost (under the Jacoby
    rule, or because all lose the match), the minimum is returned.
    """
    variant, scoring_context = position.variant, position.scoring_context
    if variant.has_contact(position.board):
        return None
    loser_checkers, winner_checkers = _list_checkers(position.board), _list_checkers(
        swap_sides(position.board)
    )
    # The loser rolls first, so it has as many rolls as the winner needs.
    min_roll_count = _count_rolls(_count_min_dice(winner_checkers, OFF))
    max_roll_count = _count_max_rolls(winner_checkers, OFF, len(winner_checkers))
    if _count_rolls(_count_min_dice(loser_checkers, OFF)) <= max_roll_count:
        return None
    min_multiplier = max_multiplier = 1
    if not position.board[OFF]:
        min_multiplier += _count_rolls(_count_min_dice(loser_checkers, HOME) + 1) > max_roll_count
        max_multiplier += _count_max_rolls(loser_checkers, OFF, 1) > min_roll_count
        if variant.rule_set.max_win_multiplier == 3:
            min_multiplier += (
                _count_rolls(_count_min_dice(loser_checkers, _OUTFIELD_END)) > max_roll_count
            )
            max_multiplier += (
                _count_max_rolls(loser_checkers, _OUTFIELD_END, len(loser_checkers))
                > min_roll_count
            )
    min_points, max_points = map(scoring_context.compute_points, (min_multiplier, max_multiplier))
    loses_match = 0 < scoring_context.length <= scoring_context.score[1] + min_points
    return min_multiplier if min_points == max_points or loses_match else None


def _list_checkers(board: Board) -> list[int]:
    return [point for point in range(1, BAR + 1) for _ in range(board[point])]


def _count_rolls(dice_count: int) -> int:
    return -(-dice_count // _DICE_PER_DOUBLE)


def _count_min_dice(checkers: list[int], target_point: int) -> int:
    """Count the sixes that move all `checkers` to `target_point` or lower."""
    return sum(-((target_point - point) // _MAX_DIE) for point in checkers if point > target_point)


def _count_max_rolls(checkers: list[int], target_point: int, checker_count: int) -> int:
    """Count the 2-1 rolls (the worst case) that move `checker_count` checkers to `target_point`."""
    points, roll_count = list(checkers), 0
    while sum(point <= target_point for point in points) < checker_count:
        roll_count += 1
        for die in (2, 1):
            source_point = max(points)
            # Preferring an odd point keeps the upper bound only if all checkers are borne off.
            if die == 1 and source_point <= HOME and checker_count == len(points):
                source_point = next((point for point in points if point % 2), source_point)
            points[points.index(source_point)] = max(source_point - die, OFF)
    return roll_count
