"""Snowie's position format, used in .mat files for the board after an illegal play."""

import re

from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.rules.board import Board, create_board
from gammon.rules.movement import BAR, OPPONENT

_BOARD_FIELDS = slice(-29, -3)  # the far bar, 24 points and the near bar; two dice follow


def format_snowie_board(board: Board) -> str:
    """Serialise the mover's `board` in the next player's orientation."""
    signed_counts = [-board[BAR]]
    signed_counts += [board[OPPONENT + point] - board[BAR - point] for point in range(1, BAR)]
    return ";".join(map(str, [*signed_counts, board[OPPONENT + BAR]]))


def parse_snowie_board(text: str) -> Board:
    """Parse `text` to a board in the orientation of the player who made the illegal play."""
    fields = (text.rstrip(") ;") + ";").split(";")[_BOARD_FIELDS]
    if len(fields) != OPPONENT or not all(re.fullmatch(r"-?\d\d?", field) for field in fields):
        raise GammonError(gettext("the position after the illegal play cannot be read."))
    own_bar, *signed_counts, opponent_bar = map(int, fields)
    own_points = {
        BAR - point: -signed_count
        for point, signed_count in enumerate(signed_counts, 1)
        if signed_count < 0
    }
    opponent_points = {
        point: signed_count
        for point, signed_count in enumerate(signed_counts, 1)
        if signed_count > 0
    }
    return create_board(
        own_points | {BAR: abs(own_bar)}, opponent_points | {BAR: abs(opponent_bar)}
    )
