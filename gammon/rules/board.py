"""Boards: immutable, hashable, and oriented to one side, called `me`."""

from typing import Mapping

from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.rules.movement import BAR, CHECKER_COUNT, OFF, OPPONENT
from gammon.rules.players import WHITE

Board = bytes
Dice = tuple[int, int]

ROLLS: tuple[Dice, ...] = tuple(
    (high_die, low_die) for high_die in range(1, 7) for low_die in range(1, high_die + 1)
)


def count_permutations(dice: Dice) -> int:
    """Return how many of the 36 ordered outcomes equal `dice` in either order."""
    return 1 if dice[0] == dice[1] else 2


def create_board(own_points: Mapping[int, int], opponent_points: Mapping[int, int]) -> Board:
    """Build a board from each side's checker counts by point; remaining checkers are borne off."""
    return _encode_side(own_points) + _encode_side(opponent_points)


def _encode_side(points: Mapping[int, int]) -> bytes:
    counts = [CHECKER_COUNT - sum(points.values())] + [0] * BAR
    for point, checker_count in points.items():
        if not OFF < point <= BAR:
            raise GammonError(gettext("Points run from 1 to 24, and 25 is the bar."))
        counts[point] = checker_count
    try:
        return bytes(counts)
    except ValueError:  # one of `counts` is negative
        raise GammonError(gettext("A side has from 0 to 15 checkers on the board.")) from None


def get_own_points(board: Board) -> dict[int, int]:
    """Return the checker counts of `me` on `board` by point, in descending point order."""
    return {point: board[point] for point in range(BAR, OFF, -1) if board[point]}


def swap_sides(board: Board) -> Board:
    return board[OPPONENT:] + board[:OPPONENT]


def orient_board(side: int, board: Board) -> Board:
    """Convert `board` from White's orientation to that of `side`, or back."""
    return board if side == WHITE else swap_sides(board)


def count_pips(board: Board) -> int:
    return sum(point * board[point] for point in range(1, BAR + 1))


def has_won(board: Board) -> bool:
    return board[OFF] == CHECKER_COUNT
