"""Board editing operations. Added checkers are taken from the tray; removed ones return to it."""

from gammon.errors import CommandRejectedError
from gammon.i18n import gettext
from gammon.rules.board import Board
from gammon.rules.movement import BAR, OFF, OPPONENT
from gammon.rules.variants import Variant


def shift_checker(variant: Variant, board: Board, source: int, target: int) -> Board:
    """Move a checker of `me` from `source` to `target`, ignoring the rules of movement."""
    if source == target or not board[source]:
        return board
    board = set_checker_count(variant, board, source, board[source] - 1)
    return set_checker_count(variant, board, target, board[target] + 1)


def set_checker_count(variant: Variant, board: Board, point: int, checker_count: int) -> Board:
    """Set `point` to `checker_count` checkers of `me`, limited by the number in the tray.

    Opposing checkers on `point` move to their tray. If `point` is `OFF`, `board` is unchanged.
    """
    if point == OFF:
        return board
    if point == BAR and not variant.has_bar:
        raise CommandRejectedError(gettext("This game has no bar."))
    slot_counts = bytearray(board)
    available_count = slot_counts[point] + slot_counts[OFF]
    slot_counts[point] = min(max(checker_count, 0), available_count)
    slot_counts[OFF] = available_count - slot_counts[point]
    if point < BAR and (slot_counts[point] or not checker_count):
        opponent_index = OPPONENT + variant.get_opponent_point(point)
        slot_counts[OPPONENT + OFF] += slot_counts[opponent_index]
        slot_counts[opponent_index] = 0
    return bytes(slot_counts)


def convert_point(variant: Variant, point: int, source_side: int, target_side: int) -> int:
    """Convert `point` from the numbering of `source_side` to that of `target_side`."""
    is_unchanged = source_side == target_side or point in (OFF, BAR)
    return point if is_unchanged else variant.get_opponent_point(point)
