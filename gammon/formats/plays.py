"""Applies a parsed play to a board."""

from typing import Iterable

from gammon.errors import GammonError
from gammon.formats.record import Hop
from gammon.i18n import gettext
from gammon.rules import movement
from gammon.rules.board import Board
from gammon.rules.movement import BAR, OFF, OPPONENT, RuleSet


def apply_hops(rule_set: RuleSet, board: Board, hops: Iterable[Hop]) -> Board:
    """Return `board` after `hops`, without checking them against dice. Hits are implicit."""
    result_board = bytearray(board)
    for source, target in sorted(hops, reverse=True):
        if not (OFF <= source <= BAR and OFF <= target <= BAR):
            point = source if OFF <= target <= BAR else target
            raise GammonError(gettext("there is no point {point}.").format(point=point))
        if source == OFF or not result_board[source]:
            raise GammonError(
                gettext("there is no checker on point {point} to move.").format(point=source)
            )
        if target != OFF and (
            target == BAR
            or result_board[OPPONENT + movement.get_opponent_point(rule_set, target)] > 1
        ):
            raise GammonError(gettext("point {point} is closed.").format(point=target))
        movement.move_checker(rule_set, result_board, source, target)
    return bytes(result_board)
