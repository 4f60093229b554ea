"""Converts the nodes of one SGF game to recorded actions."""

import re
from typing import Optional

from gammon.errors import GammonError
from gammon.formats.plays import apply_hops
from gammon.formats.readers import sgf_analysis
from gammon.formats.readers.sgf_syntax import Node
from gammon.formats.readers.stored_analysis import AnalysisCollector
from gammon.formats.record import (
    CubeAction,
    CubeActionKind,
    LineError,
    MatchRecord,
    Play,
    PositionSetup,
    UnplayedRoll,
    join_comments,
)
from gammon.formats.sgf_notation import POINTS_BY_LETTER, SIDE_LETTERS
from gammon.i18n import gettext
from gammon.rules.board import Board, Dice, create_board, get_own_points, orient_board
from gammon.rules.movement import BAR, OFF, OPPONENT
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position import MAX_CUBE_VALUE
from gammon.rules.turn import begin_turn, is_complete
from gammon.rules.variants import VARIANTS

_PLAY_PATTERN = re.compile(r"([1-6])([1-6])((?:[a-y][a-z]){0,4})")
_DICE_PATTERN = re.compile(r"([1-6])([1-6])")
_LETTER_RANGE_PATTERN = re.compile(r"([a-z])(?::([a-z]))?")
_CUBE_ACTION_KINDS: dict[str, CubeActionKind] = {"double": "double", "take": "take", "drop": "drop"}
_CUBE_VALUES = {str(1 << exponent) for exponent in range(MAX_CUBE_VALUE.bit_length())}
_SIDES = {"w": WHITE, "1": BLACK, "b": BLACK, "2": WHITE}
_CENTRED_CUBE, _NO_CUBE = "c", "n"
_MAX_LETTER_COUNT = 100  # in one property; the board has 26
MAX_PASS_COUNT = 500  # in one game; two closed boards would otherwise allow any number
_CHECKER_PROPERTIES = ("AW", "AB")


def create_value_error(name: str, value: str) -> GammonError:
    message = gettext("the SGF property {name} cannot have the value {value}.")
    return GammonError(message.format(name=name, value=repr(value[:30])))


class GameBuilder:
    """Tracks the position, because set-up properties update it incrementally over several nodes."""

    def __init__(self, match: MatchRecord, analysis: AnalysisCollector) -> None:
        """Builds the last game of `match`."""
        game, variant = match.games[-1], VARIANTS[match.config.variant]
        self._match, self._game, self._variant, self._analysis = match, game, variant, analysis
        self._white_board = variant.start
        self._side = WHITE  # on turn
        self._cube_value = 1
        self._cube_owner: Optional[int] = None
        self._is_double_pending = False
        self._is_edited = False  # since the last action
        self._pending_roll: Optional[UnplayedRoll] = None
        self._board_at_roll = variant.start  # oriented for `_pending_roll.side`
        self._pending_comment = ""
        self._line_number = game.line_number

    def add_nodes(self, nodes: list[Node]) -> None:
        """Populate the game record from `nodes`, including the root node."""
        try:
            for index, node in enumerate(nodes):
                self._line_number = node.line_number
                self._add_node(node, is_root=index == 0)
            self._finish_game()
            self._reject_excess_passes()
        except GammonError as error:
            raise LineError(self._line_number, str(error)) from error

    def _reject_excess_passes(self) -> None:
        plays = (action for action in self._game.actions if isinstance(action, Play))
        if sum(not play.hops and not play.result for play in plays) > MAX_PASS_COUNT:
            message = gettext("the game has over {limit} turns without a move.")
            raise GammonError(message.format(limit=MAX_PASS_COUNT))

    def _add_node(self, node: Node, is_root: bool) -> None:
        comment = "" if is_root else node.get_value("C")
        mover_letter = next((letter for letter in SIDE_LETTERS if letter in node.properties), None)
        self._apply_setup_properties(node, is_root)
        if mover_letter:
            self._add_move(node, mover_letter, comment)
        elif self._pending_roll and "DI" in node.properties:
            self._pending_roll = self._pending_roll._replace(comment=comment)
        else:
            self._pending_comment = join_comments(self._pending_comment, comment)

    def _apply_setup_properties(self, node: Node, is_root: bool) -> None:
        previous_state = self._white_board, self._cube_value, self._cube_owner
        if "PL" in node.properties:
            self._side = _parse_side("PL", node.get_value("PL"))
        if not node.properties.keys().isdisjoint(("AE", *_CHECKER_PROPERTIES)):
            self._white_board, self._is_edited = _edit_board(self._white_board, node), True
        if value := node.get_value("CV"):
            if value not in _CUBE_VALUES:
                raise create_value_error("CV", value)
            self._cube_value = int(value)
            if is_root:
                self._game.initial_cube = self._cube_value
                previous_state = previous_state[0], self._cube_value, None
        if value := node.get_value("CP") or node.get_value("CO"):
            # In a root node, CP can also be the standard copyright property.
            if value.lower() == _NO_CUBE:
                self._remove_cube()
            elif value.lower() == _CENTRED_CUBE:
                self._cube_owner = None
            elif value.lower() in _SIDES or not is_root:
                self._cube_owner = _parse_side("CP", value)
        self._is_edited |= previous_state != (self._white_board, self._cube_value, self._cube_owner)
        if (value := node.get_value("DI")) not in ("", "00"):
            self._flush_setup()
            self._pending_roll = UnplayedRoll(self._side, _parse_dice(value), "", node.line_number)
            self._board_at_roll = orient_board(self._side, self._white_board)

    def _remove_cube(self) -> None:
        """At match point this marks the Crawford game; otherwise the match has no cube."""
        self._cube_owner, config = None, self._match.config
        if config.length - 1 in self._game.score:
            self._game.is_crawford = True
        else:
            self._match.config = config._replace(doubling=False)

    def _add_move(self, node: Node, mover_letter: str, comment: str) -> None:
        value = node.get_value(mover_letter)
        side, text = SIDE_LETTERS.index(mover_letter), "".join(value.lower().split())
        if not self._is_double_pending:
            self._side = side
        self._flush_setup()
        comment = join_comments(self._discard_pending_roll(), self._pop_pending_comment(), comment)
        if not self._is_double_pending:  # an answer repeats the analysis of the double
            cube_text = sgf_analysis.format_cube_analysis(node, self._analysis.is_money_play)
            self._add_analysis(None, cube_text)
        if text in _CUBE_ACTION_KINDS:
            self._add_cube_action(side, _CUBE_ACTION_KINDS[text], comment)
        elif play := _PLAY_PATTERN.fullmatch(text):
            self._side, dice = side, (int(play[1]), int(play[2]))
            self._add_analysis(dice, sgf_analysis.format_candidates(node, side))
            self._add_play(side, dice, play[3], comment)
        else:
            raise create_value_error(mover_letter, value)

    def _add_analysis(self, dice: Optional[Dice], text: str) -> None:
        board = orient_board(self._side, self._white_board)
        self._analysis.add_decision(self._game, self._side, board, dice, self._cube_value, text)

    def _add_cube_action(self, side: int, kind: CubeActionKind, comment: str) -> None:
        if kind == "double":
            self._cube_value = min(2 * self._cube_value, MAX_CUBE_VALUE)
            self._cube_owner = 1 - self._side
            kind = "beaver" if self._is_double_pending else kind
        self._is_double_pending = kind in ("double", "beaver")
        self._game.actions.append(CubeAction(side, kind, comment, self._line_number))

    def _add_play(self, side: int, dice: Dice, letters: str, comment: str) -> None:
        points = [POINTS_BY_LETTER[side][letter] for letter in letters]
        hops = tuple(zip(points[::2], points[1::2]))
        board = apply_hops(self._variant.rule_set, orient_board(side, self._white_board), hops)
        self._white_board, self._side = orient_board(side, board), 1 - side
        self._is_double_pending = False
        play = Play(side, dice, hops, comment=comment, line_number=self._line_number)
        self._game.actions.append(play)

    def _flush_setup(self) -> None:
        """Record the set-up properties that were accumulated since the last action."""
        if not self._is_edited:
            return
        self._is_edited = False
        actions, roll, comment = self._game.actions, self._pending_roll, self._pop_pending_comment()
        if roll and roll.side != self._side:
            comment = join_comments(self._discard_pending_roll(), comment)
            # SGF has no notation for an illegal play: it is a roll, then the resulting position.
            result_board = orient_board(roll.side, self._white_board)
            if _is_result_of_play(self._board_at_roll, result_board):
                actions.append(
                    Play(roll.side, roll.dice, (), result_board, comment, roll.line_number)
                )
                return
        if actions and isinstance(actions[-1], PositionSetup):
            comment = join_comments(actions.pop().comment, comment)
        board = orient_board(self._side, self._white_board)
        actions.append(
            PositionSetup(
                self._side, board, self._cube_value, self._cube_owner, comment, self._line_number
            )
        )

    def _finish_game(self) -> None:
        self._flush_setup()
        game = self._game
        if self._pending_roll:
            game.actions.append(self._pending_roll)
        elif game.actions and isinstance(play := game.actions[-1], Play):
            # GNU Backgammon also writes an unplayed roll as dice without letters.
            board = orient_board(play.side, self._white_board)
            has_no_hops = not play.hops and play.result is None
            if has_no_hops and not is_complete(
                begin_turn(self._variant.rule_set, board, play.dice)
            ):
                game.actions[-1] = UnplayedRoll(
                    play.side, play.dice, play.comment, play.line_number
                )
        if game.result:
            game.result = game.result._replace(comment=self._pop_pending_comment())
        else:
            game.comment = join_comments(game.comment, self._pop_pending_comment())

    def _discard_pending_roll(self) -> str:
        """Clear `_pending_roll` and return its comment, for the action that replaces it."""
        roll, self._pending_roll = self._pending_roll, None
        return roll.comment if roll else ""

    def _pop_pending_comment(self) -> str:
        comment, self._pending_comment = self._pending_comment, ""
        return comment


def _is_result_of_play(board: Board, result_board: Board) -> bool:
    """Return whether `result_board` adds no opposing checker to `board`, except on the bar."""
    return all(result_board[slot] <= board[slot] for slot in range(OPPONENT, OPPONENT + BAR))


def _parse_side(name: str, value: str) -> int:
    if value.lower() not in _SIDES:
        raise create_value_error(name, value)
    return _SIDES[value.lower()]


def _parse_dice(value: str) -> Dice:
    if not (dice := _DICE_PATTERN.fullmatch(value)):
        raise create_value_error("DI", value)
    return int(dice[1]), int(dice[2])


def _parse_point_letters(node: Node, name: str) -> list[str]:
    """Expand the values (`a`, `a:y`) of the property `name` of `node` to point letters."""
    letters: list[str] = []
    for value in filter(None, node.iterate_values(name)):
        letter_range = _LETTER_RANGE_PATTERN.fullmatch(value)
        if not letter_range or len(letters) > _MAX_LETTER_COUNT:
            raise create_value_error(name, value)
        first_letter, last_letter = letter_range[1], letter_range[2] or letter_range[1]
        letters += map(chr, range(ord(first_letter), ord(last_letter) + 1))
    return letters


def _edit_board(white_board: Board, node: Node) -> Board:
    cleared_letters = set(_parse_point_letters(node, "AE"))
    checkers = []
    for side, name in enumerate(_CHECKER_PROPERTIES):
        checker_counts = get_own_points(orient_board(side, white_board))
        for letter in cleared_letters:
            checker_counts.pop(POINTS_BY_LETTER[side][letter], None)
        for letter in _parse_point_letters(node, name):
            point = POINTS_BY_LETTER[side][letter]
            checker_counts[point] = checker_counts.get(point, 0) + 1
        checker_counts.pop(OFF, None)
        checkers.append(checker_counts)
    return create_board(*checkers)
