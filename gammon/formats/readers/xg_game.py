"""Converts the entries of one eXtreme Gammon game to recorded actions."""

from typing import Optional, Union

from gammon.formats.readers import xg_analysis
from gammon.formats.readers.stored_analysis import AnalysisCollector
from gammon.formats.readers.xg_comments import CommentTable
from gammon.formats.readers.xg_records import (
    CubeEntry,
    GameFooter,
    GameHeader,
    PlayEntry,
    TurnStart,
)
from gammon.formats.record import (
    ClaimedResult,
    CubeAction,
    CubeActionKind,
    GameRecord,
    Play,
    PositionSetup,
    UnplayedRoll,
    join_comments,
)
from gammon.rules.board import Dice, orient_board
from gammon.rules.variants import Variant

_ANSWER_KINDS: dict[int, CubeActionKind] = {0: "drop", 1: "take", 2: "beaver"}
_FIRST_SETTLEMENT_CODE = 1000


class GameBuilder:
    """Builds a `GameRecord`, adding a `PositionSetup` where an entry's position is unexpected."""

    def __init__(
        self,
        header: GameHeader,
        game_number: int,
        variant: Variant,
        comments: CommentTable,
        analysis: AnalysisCollector,
        rollouts: bytes,
    ) -> None:
        self.game = GameRecord(
            game_number,
            header.score,
            is_crawford=header.is_crawford,
            initial_cube=1 << header.automatic_double_count,
            comment=comments.get_text(header.comment_index),
        )
        self.is_ended = False
        self._header, self._comments = header, comments
        self._analysis, self._rollouts = analysis, rollouts
        self._start_board = variant.start
        self._expected_start: Optional[TurnStart] = None  # None before the first turn
        self._last_start: Optional[TurnStart] = None
        self._cube_entry_count = self._play_entry_count = 0
        self._pending_comment = ""  # from an entry without an action; attached to the next action

    def add_entry(self, entry: Union[CubeEntry, PlayEntry, GameFooter]) -> None:
        if isinstance(entry, GameFooter):
            self._end_game(entry)
            return
        self._last_start = entry.start or self._last_start
        comment = self._comments.get_text(entry.comment_index)
        self._pending_comment = join_comments(self._pending_comment, comment)
        if isinstance(entry, PlayEntry):
            self._play_entry_count += 1
            self._add_roll(entry)
        else:
            self._cube_entry_count += 1
            self._add_cube_actions(entry)
            if entry.start:
                text = xg_analysis.format_cube_analysis(entry.record, self._rollouts)
                self._add_analysis(entry.start, None, text)

    def finish_game(self) -> GameRecord:
        if not self.game.actions and self._last_start:
            self._synchronise_position(self._last_start)
        closing_comment = join_comments(
            self._pop_pending_comment(), self._comments.get_text(self._header.closing_comment_index)
        )
        if self.game.result:
            self.game.result = self.game.result._replace(comment=closing_comment)
        else:
            self.game.comment = join_comments(self.game.comment, closing_comment)
        return self.game

    def find_single_position(self) -> Optional[PositionSetup]:
        """Return the position of a game that consists of one decision, as in a .xgp file."""
        turn_start = self._last_start
        turn_count = max(self._cube_entry_count, self._play_entry_count)
        if self.is_ended or turn_count > 1 or turn_start is None:
            return None
        is_new_match = self._header.is_in_progress and turn_start.white_board == self._start_board
        return None if is_new_match else self._build_setup(turn_start)

    def _add_cube_actions(self, entry: CubeEntry) -> None:
        if not (entry.is_double and entry.start):
            return
        self._synchronise_position(entry.start)
        side, cube_value = entry.start.side, 2 * entry.start.cube
        self.game.actions.append(CubeAction(side, "double", self._pop_pending_comment()))
        for answer_code in entry.answer_codes:
            if answer_code not in _ANSWER_KINDS:
                break
            side = 1 - side
            self.game.actions.append(CubeAction(side, _ANSWER_KINDS[answer_code]))
            if _ANSWER_KINDS[answer_code] != "beaver":
                break
            cube_value *= 2
        self._expected_start = entry.start._replace(
            cube=cube_value, cube_owner=1 - entry.start.side
        )

    def _add_roll(self, entry: PlayEntry) -> None:
        if entry.dice is None:
            return
        self._synchronise_position(entry.start)
        text = xg_analysis.format_candidates(entry.record, self._rollouts)
        self._add_analysis(entry.start, entry.dice, text)
        side, comment = entry.start.side, self._pop_pending_comment()
        if entry.result is None:
            self.game.actions.append(UnplayedRoll(side, entry.dice, comment))
        else:
            self.game.actions.append(Play(side, entry.dice, result=entry.result, comment=comment))
            self._expected_start = entry.start._replace(
                side=1 - side, white_board=orient_board(side, entry.result)
            )

    def _add_analysis(self, turn_start: TurnStart, dice: Optional[Dice], text: str) -> None:
        side, white_board, cube, _ = turn_start
        board, cube = orient_board(side, white_board), cube * self.game.initial_cube
        self._analysis.add_decision(self.game, side, board, dice, cube, text)

    def _synchronise_position(self, turn_start: TurnStart) -> None:
        if turn_start != (
            self._expected_start or TurnStart(turn_start.side, self._start_board, 1, None)
        ):
            self.game.actions.append(self._build_setup(turn_start))
        self._expected_start = turn_start

    def _build_setup(self, turn_start: TurnStart) -> PositionSetup:
        board = orient_board(turn_start.side, turn_start.white_board)
        cube_value = turn_start.cube * self.game.initial_cube  # codes exclude automatic doubles
        return PositionSetup(turn_start.side, board, cube_value, turn_start.cube_owner)

    def _end_game(self, footer: GameFooter) -> None:
        self.is_ended = True
        if footer.ending_code >= _FIRST_SETTLEMENT_CODE:
            self.game.result = ClaimedResult(footer.winner or 0, footer.points, "settled")
        elif footer.winner is not None and footer.points:
            self.game.result = ClaimedResult(footer.winner, footer.points)

    def _pop_pending_comment(self) -> str:
        comment, self._pending_comment = self._pending_comment, ""
        return comment
