"""Classifies positions by the game plan that decides them."""

from typing import Callable, Literal, get_args

from gammon.rules.board import Board, count_pips, swap_sides
from gammon.rules.movement import BAR, HEAD, HOME, OFF, OPPONENT, count_checkers_to_close
from gammon.rules.position import Position
from gammon.rules.variants import BACKGAMMON, NARDE, Variant

PositionType = Literal[
    "opening",
    "blitz",
    "priming",
    "holding",
    "back_game",
    "head_play",
    "middle_game",
    "bearing_in",
    "contact_bearoff",
    "race",
]
POSITION_TYPES: tuple[PositionType, ...] = get_args(PositionType)
OPENING_TURN_COUNT = 10

_OPPONENT_HOME = range(BAR - HOME, BAR)
_ADVANCED_ANCHORS = (18, 20, 21)
_LAST_HALF_POINT = 12
_MIN_BACK_GAME_DEFICIT = 40  # pips
_MIN_BLITZ_HOME_POINT_COUNT = 3
_MIN_BLITZ_CHECKER_COUNT = 10  # on the attacker's side of the board
_MIN_PRIME_LENGTHS = {BACKGAMMON: 4, NARDE: 5}  # in narde, one checker closes a point

_Predicate = Callable[[Variant, Board], bool]


def classify_position(position: Position, is_early: bool = False) -> PositionType:
    """Return the first type matching either side. `is_early`: within `OPENING_TURN_COUNT`."""
    variant, board = position.variant, position.board
    if not variant.has_contact(board):
        return "race"
    for position_type, predicate in _PREDICATES[variant.family].items():
        if predicate(variant, board) or predicate(variant, swap_sides(board)):
            return "opening" if is_early and position_type != "blitz" else position_type
    return "opening" if is_early else "middle_game"


def measure_longest_prime(variant: Variant, board: Board, before_point: int = BAR) -> int:
    """Return the length of the longest own prime below the opponent's point `before_point`."""
    closing_count = count_checkers_to_close(variant.rule_set)
    max_length = run_length = 0
    for point in range(1, before_point):
        run_length = (
            run_length + 1 if board[variant.get_opponent_point(point)] >= closing_count else 0
        )
        max_length = max(max_length, run_length)
    return max_length


def _find_rearmost_point(board: Board) -> int:
    return next((point for point in range(BAR, OFF, -1) if board[point]), OFF)


def _count_anchors(board: Board) -> int:
    return sum(board[point] >= 2 for point in _OPPONENT_HOME)


def _is_bearing_off(variant: Variant, board: Board) -> bool:
    return board[OFF] > 0 or _find_rearmost_point(board) <= HOME


def _is_back_game(variant: Variant, board: Board) -> bool:
    return (
        _count_anchors(board) >= 2
        and count_pips(board) - count_pips(swap_sides(board)) >= _MIN_BACK_GAME_DEFICIT
    )


def _is_blitzed(variant: Variant, board: Board) -> bool:
    if not board[BAR] or _count_anchors(board):
        return False
    attacker_board = board[OPPONENT:]
    return (
        sum(checker_count >= 2 for checker_count in attacker_board[1 : HOME + 1])
        >= _MIN_BLITZ_HOME_POINT_COUNT
        and sum(attacker_board[1 : _LAST_HALF_POINT + 1]) >= _MIN_BLITZ_CHECKER_COUNT
    )


def _is_priming(variant: Variant, board: Board) -> bool:
    min_length = _MIN_PRIME_LENGTHS[variant.family]
    opponent_rearmost_point = _find_rearmost_point(swap_sides(board))
    return measure_longest_prime(variant, board, opponent_rearmost_point) >= min_length


def _is_holding(variant: Variant, board: Board) -> bool:
    """Return whether `board` has an anchor and the opposing back checkers are safe or escaped."""
    opponent_board = swap_sides(board)
    has_advanced_anchor, opponent_has_advanced_anchor = (
        any(side_board[point] >= 2 for point in _ADVANCED_ANCHORS)
        for side_board in (board, opponent_board)
    )
    if _find_rearmost_point(opponent_board) < _ADVANCED_ANCHORS[0]:
        return has_advanced_anchor or _count_anchors(board) > 0
    return has_advanced_anchor and opponent_has_advanced_anchor


def _has_head_checkers(variant: Variant, board: Board) -> bool:
    return board[HEAD] > 1


def _is_bearing_in(variant: Variant, board: Board) -> bool:
    return _find_rearmost_point(board) <= _LAST_HALF_POINT


_PREDICATES: dict[Variant, dict[PositionType, _Predicate]] = {
    BACKGAMMON: {
        "contact_bearoff": _is_bearing_off,
        "back_game": _is_back_game,
        "blitz": _is_blitzed,
        "priming": _is_priming,
        "holding": _is_holding,
    },
    NARDE: {"priming": _is_priming, "head_play": _has_head_checkers, "bearing_in": _is_bearing_in},
}
