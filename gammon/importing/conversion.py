"""Applies the rules to a record's games, and converts them to the events of an ordinary match."""

import functools
from typing import NamedTuple, Optional

from gammon.errors import GammonError
from gammon.events import match as events
from gammon.events.match_config import Checkers, MatchConfig, PlayerConfig, Setup
from gammon.formats.plays import apply_hops
from gammon.formats.record import (
    CubeAction,
    GameRecord,
    LineError,
    MatchRecord,
    Play,
    PositionSetup,
    RecordedAction,
    UnplayedRoll,
    join_comments,
)
from gammon.i18n import gettext
from gammon.importing.results import FinalState, resolve_game_result
from gammon.rules.board import Board, Dice, has_won, swap_sides
from gammon.rules.movement import BAR, OPPONENT, RuleSet
from gammon.rules.position import MAX_CUBE_VALUE, MAX_MATCH_LENGTH, ScoringContext
from gammon.rules.scoring import compute_win_size, is_crawford_game
from gammon.rules.turn import (
    Steps,
    Turn,
    begin_turn,
    find_steps,
    generate_plays,
    list_entering_dice,
)
from gammon.rules.variants import VARIANTS

PLACEHOLDER_PLAYER = PlayerConfig(player="nobody")
MAX_SCORE = 10**8
MAX_ILLEGAL_PLAY_COUNT = 50  # and one more for each game; each costs a search of all legal plays

# Validating each instance of these frequent, immutable events would dominate the import time.
_create_step = functools.cache(
    lambda side, point, die: events.Moved(by="human", side=side, point=point, die=die)
)
_create_turn_end = functools.cache(events.TurnEnded)


class ConvertedMatch(NamedTuple):
    config: MatchConfig  # with placeholder players
    events: list[events.GameEvent]
    notes: dict[int, str]  # by index into `events`
    warnings: list[str]


def convert_record(record: MatchRecord) -> ConvertedMatch:
    """Convert `record` to events. Raises GammonError with the line or game if it is invalid."""
    if not record.games:
        raise GammonError(gettext("the match has no games."))
    if not 0 <= record.config.length <= MAX_MATCH_LENGTH:
        cause = gettext("a match is played to at most {limit} points.")
        raise _create_located_error(record.line_number, 1, cause.format(limit=MAX_MATCH_LENGTH))
    return _Converter(record).convert_games()


def _create_located_error(line_number: int, game_number: int, cause: str) -> GammonError:
    if line_number:
        return LineError(line_number, cause)
    return GammonError(gettext("game {game}: {cause}").format(game=game_number, cause=cause))


def _resolve_play(turn: Turn, recorded_board: Board) -> Optional[tuple[Steps, Board]]:
    """Return the legal steps to `recorded_board` and their result, or None if there are none.

    A hit at an intermediate point may be missing from `recorded_board`.
    """
    if (steps := find_steps(turn, recorded_board)) is not None:
        return steps, recorded_board
    plays_with_more_hits = [
        (steps, board)
        for steps, board in generate_plays(turn)
        if board[:OPPONENT] == recorded_board[:OPPONENT]
        and board[OPPONENT + BAR] > recorded_board[OPPONENT + BAR]
    ]
    plays_with_more_hits.sort(key=lambda play: play[1][OPPONENT + BAR])
    return next(iter(plays_with_more_hits), None)


def _list_written_steps(
    rule_set: RuleSet, play: Play, board: Board
) -> Optional[list[tuple[int, int]]]:
    """Return each (point, die) of `play`, whose hops gave `board`, if it needs no search.

    That holds for a dance, and for a play that uses every die in a hop of its own, bears nothing
    off and leaves the bar empty. The steps are then legal, and in the order of `find_steps`.
    """
    if play.result or rule_set.has_head_rule or rule_set.has_prime_rule:
        return None
    if board[BAR]:
        can_enter = any(die in play.dice for die in list_entering_dice(rule_set, board))
        return None if play.hops or can_enter else []
    steps = sorted([(point, point - target) for point, target in play.hops if target], reverse=True)
    dice = [die for _, die in steps]
    if len(steps) != len(play.hops) or sorted(dice) != _list_dice(play.dice):
        return None
    is_low_die_first = dice[0] < dice[1] and steps[0][0] - dice[0] == steps[1][0]
    return None if is_low_die_first else steps


@functools.cache
def _list_dice(dice: Dice) -> list[int]:
    return sorted(dice) * (2 if dice[0] == dice[1] else 1)


def _format_recorded_roll(action: Play | UnplayedRoll) -> str:
    return "-".join(map(str, action.dice))


def _format_missing_play(action: Play | UnplayedRoll) -> str:
    return gettext("the play of {roll} is missing, so the game cannot be followed.").format(
        roll=_format_recorded_roll(action)
    )


class _Converter:
    """Tracks minimal state, because folding `MatchState` would dominate the import time."""

    def __init__(self, record: MatchRecord) -> None:
        self._record = record
        self._variant = VARIANTS[record.config.variant]
        self._rule_set = self._variant.rule_set
        self._events: list[events.GameEvent] = []
        self._notes: dict[int, str] = {}
        self._warnings: list[str] = []
        self._setup: Optional[Setup] = None
        self._has_beaver = False
        self._max_cube_value = 1  # of those offered
        self._game_number = 0
        self._illegal_play_count = 0

    def convert_games(self) -> ConvertedMatch:
        games, config = self._record.games, self._record.config
        for previous_game, game, next_game in zip([None, *games], games, [*games[1:], None]):
            self._begin_game(game, previous_game)
            self._convert_actions(game, is_last_game=next_game is None)
            self._end_game(game, next_game)
        has_cube_limit = self._max_cube_value <= config.cube_limit < MAX_CUBE_VALUE
        if self._max_cube_value > config.cube_limit:
            message = gettext("The cube passes the file's limit of {limit}, so that is ignored.")
            self._warnings.append(message.format(limit=config.cube_limit))
        match_config = MatchConfig(
            variant=config.variant,
            seats=(PLACEHOLDER_PLAYER, PLACEHOLDER_PLAYER),
            length=config.length,
            doubling=config.doubling or self._max_cube_value > 1,
            jacoby=config.jacoby and not config.length,
            allows_beavers=(config.beavers or self._has_beaver) and not config.length or None,
            cube_limit=config.cube_limit if has_cube_limit else None,
            dice="imported",
            setup=self._setup,
        )
        return ConvertedMatch(match_config, self._events, self._notes, self._warnings)

    def _begin_game(self, game: GameRecord, previous_game: Optional[GameRecord]) -> None:
        config = self._record.config
        self._game_number = max(game.number, self._game_number + 1)
        if not 0 <= min(game.score) <= max(game.score) < MAX_SCORE or game.number > MAX_SCORE:
            raise self._create_error(game, gettext("the score is out of range."))
        if 0 < config.length <= max(game.score):
            raise self._create_error(
                game, gettext("the score shows that the match is already over.")
            )
        previous_score = previous_game.score if previous_game and game.is_crawford is None else None
        is_crawford = (
            config.crawford if game.is_crawford is None else game.is_crawford
        ) and is_crawford_game(config.length, game.score, previous_score)
        if is_crawford and any(isinstance(action, CubeAction) for action in game.actions):
            is_crawford = False
            if previous_game or game.is_crawford:  # else the Crawford game may have preceded it
                message = gettext(
                    'Game {game} has a double, which contradicts the Crawford rule (Crawford "On");'
                    " the double is kept."
                )
                self._warnings.append(message.format(game=self._game_number))
        self._first_event_index = len(self._events)
        self._events.append(
            events.GameStarted(
                by="auto", game=self._game_number, score=game.score, crawford=is_crawford
            )
        )
        self._board: Board = self._variant.start  # from the perspective of `_side`
        self._side, self._turn_number, self._has_started = 0, 1, False
        self._is_opening = True
        self._cube_value = 1
        self._cube_owner: Optional[int] = None
        self._answering_side: Optional[int] = None  # of a pending double or beaver
        self._winner: Optional[int] = None
        self._board_win_size = 0
        self._unattached_comment = join_comments(
            "" if previous_game else self._record.comment, game.comment
        )

    def _convert_actions(self, game: GameRecord, is_last_game: bool) -> None:
        actions = game.actions
        skipped_play: Optional[Play] = None
        if game.initial_cube != 1 and actions and not isinstance(actions[0], PositionSetup):
            actions = [PositionSetup(actions[0].side, self._board, game.initial_cube), *actions]
        for index, action in enumerate(actions):
            is_last_action = index == len(actions) - 1
            try:
                if self._winner is not None:
                    raise GammonError(gettext("the game goes on after it has ended."))
                if isinstance(action, CubeAction):
                    self._convert_cube_action(action)
                elif isinstance(action, PositionSetup):
                    self._convert_setup(action)
                elif is_last_action:
                    previous_action = actions[index - 1] if index else None
                    is_truncated = is_last_game and not game.result
                    self._convert_last_roll(action, previous_action, is_truncated)
                elif isinstance(action, UnplayedRoll):
                    if not isinstance(actions[index + 1], PositionSetup):
                        raise GammonError(_format_missing_play(action))
                    self._add_roll(action)
                    self._end_turn("auto")
                else:
                    self._add_roll(action)
                    is_legal = self._add_play(action, self._get_recorded_board(action))
                    if not is_legal and not action.hops and not action.result:
                        skipped_play = skipped_play or action
            except GammonError as error:
                if skipped_play and self._illegal_play_count <= MAX_ILLEGAL_PLAY_COUNT:
                    raise self._create_error(
                        skipped_play, _format_missing_play(skipped_play)
                    ) from error
                raise self._create_error(action, str(error)) from error

    def _convert_last_roll(
        self,
        action: Play | UnplayedRoll,
        previous_action: Optional[RecordedAction],
        is_truncated: bool,
    ) -> None:
        """Convert the final `action`; before a resignation it may be a bare roll or a repeat."""
        self._add_roll(action)
        if isinstance(action, UnplayedRoll):
            return
        is_repeat = bool(
            isinstance(previous_action, Play)
            and action.hops
            and action.hops == previous_action.hops
        )
        try:
            recorded_board = self._get_recorded_board(action)
            turn = begin_turn(self._rule_set, self._board, action.dice)
            is_legal = _resolve_play(turn, recorded_board) is not None
        except GammonError:
            if not is_repeat:
                raise
            recorded_board, is_legal = b"", False
        if is_legal:
            self._add_play(action, recorded_board)
        elif is_repeat:
            self._warnings.append(
                gettext(
                    "Game {game} ends with a copy of the previous play; only its roll is kept."
                ).format(game=self._game_number)
            )
        elif recorded_board != self._board:
            if is_truncated and not action.result:
                raise GammonError(gettext("the file ends in the middle of a play."))
            self._add_play(action, recorded_board)

    def _get_recorded_board(self, play: Play) -> Board:
        return play.result or apply_hops(self._rule_set, self._board, play.hops)

    def _set_active_side(self, side: int) -> None:
        self._take_pending_beaver()
        if self._answering_side is not None:
            raise GammonError(gettext("the double was neither taken nor dropped."))
        if side != self._side and self._has_started:
            self._end_turn("auto")  # the other side's cell is empty
        elif side != self._side:
            self._board, self._side = swap_sides(self._board), side
        self._has_started = True

    def _end_turn(self, actor: events.Actor) -> None:
        self._events.append(_create_turn_end(by=actor, side=self._side))
        self._board, self._side = swap_sides(self._board), 1 - self._side
        self._turn_number += 1

    def _add_roll(self, action: Play | UnplayedRoll) -> None:
        self._set_active_side(action.side)
        high_die, low_die = sorted(action.dice, reverse=True)
        if not 1 <= low_die <= high_die <= 6:
            raise GammonError(gettext("a die shows a number outside 1 to 6."))
        is_opening = self._is_opening and high_die != low_die and self._variant.plays_opening_throw
        self._is_opening, entering_dice = False, None
        if self._board[BAR]:
            entering_dice = list_entering_dice(self._rule_set, self._board)
        roll = events.Rolled.construct(  # its values are checked above, and few rolls recur
            type="rolled",
            by="human",
            side=action.side,
            game=self._game_number,
            turn=self._turn_number,
            dice=(high_die, low_die),
            opening=is_opening or None,
            entries=entering_dice,
        )
        self._add_event(roll, action.comment)

    def _add_play(self, play: Play, recorded_board: Board) -> bool:
        """Append the events of `play`, and return whether it is legal."""
        side = play.side
        written_steps = _list_written_steps(self._rule_set, play, recorded_board)
        if written_steps is not None:
            self._events += [_create_step(side, point, die) for point, die in written_steps]
            self._board = recorded_board
            self._end_turn("human")
            return True
        turn = begin_turn(self._rule_set, self._board, play.dice)
        if resolved_play := _resolve_play(turn, recorded_board):
            steps, self._board = resolved_play
            self._events += [_create_step(side, point, die) for point, die, _ in steps]
        else:
            self._illegal_play_count += 1
            if self._illegal_play_count > MAX_ILLEGAL_PLAY_COUNT + len(self._record.games):
                raise GammonError(gettext("there are too many illegal plays; the file is damaged."))
            if not has_won(recorded_board):
                self._variant.validate(recorded_board)
            result = Checkers.from_board(recorded_board)
            self._board = result.board
            self._add_event(events.PlayedIllegally(by="human", side=side, result=result))
            self._warnings.append(
                gettext(
                    "In game {game}, the play of {roll} at turn {turn} is illegal; it is kept "
                    "and marked."
                ).format(
                    game=self._game_number, roll=_format_recorded_roll(play), turn=self._turn_number
                )
            )
        if has_won(self._board):
            self._winner, self._board_win_size = side, compute_win_size(self._rule_set, self._board)
        else:
            self._end_turn("human")
        return resolved_play is not None

    def _convert_cube_action(self, action: CubeAction) -> None:
        side, last_event = self._answering_side, self._events[-1]
        if side is None and action.kind == "beaver" and isinstance(last_event, events.DoubleTaken):
            self._events.pop()  # a beaver includes the take that some files write before it
            side, self._cube_value = last_event.side, self._cube_value // 2
        if action.kind == "double" and action.side != side:
            self._set_active_side(action.side)
            self._is_opening, self._answering_side = False, 1 - action.side
            self._max_cube_value = max(self._max_cube_value, 2 * self._cube_value)
            self._add_event(events.Doubled(by="human", side=action.side), action.comment)
        elif side is None:
            raise GammonError(gettext("there is no double to answer."))
        elif action.kind == "drop":
            self._answering_side, self._winner = None, 1 - side
            self._add_event(events.DoubleRefused(by="human", side=side), action.comment)
        else:
            self._add_take(side, action.kind != "take", action.comment)

    def _add_take(self, side: int, is_beaver: bool = False, comment: str = "") -> None:
        self._cube_value, self._cube_owner = 2 * self._cube_value, 1 - self._side
        self._max_cube_value = max(self._max_cube_value, self._cube_value * (1 + is_beaver))
        if self._max_cube_value > MAX_CUBE_VALUE:
            raise GammonError(gettext("the cube stops at {limit}.").format(limit=MAX_CUBE_VALUE))
        self._has_beaver |= is_beaver
        self._answering_side = 1 - side if is_beaver else None
        event_class = events.Beavered if is_beaver else events.DoubleTaken
        self._add_event(event_class(by="human", side=side, cube=self._cube_value), comment)

    def _take_pending_beaver(self) -> None:
        """Files need not write the take of a beaver."""
        if self._answering_side is not None and self._events[-1].type == "beavered":
            self._add_take(self._answering_side)

    def _convert_setup(self, setup: PositionSetup) -> None:
        self._variant.validate(setup.board)
        ScoringContext(setup.cube, "centre").validate()
        self._unattached_comment = join_comments(self._unattached_comment, setup.comment)
        is_first_action = len(self._events) == self._first_event_index + 1
        follows_action = self._events[-1].by == "human" and self._answering_side is None
        state = self._board, self._side, self._cube_value, self._cube_owner
        if state == (setup.board, setup.side, setup.cube, setup.cube_owner) and follows_action:
            return  # XG repeats the position that was reached
        self._is_opening = is_first_action and setup.board == self._variant.start
        if self._is_opening and setup.cube == 1 and setup.cube_owner is None:
            return
        self._max_cube_value = max(self._max_cube_value, setup.cube)
        checkers = Checkers.from_board(setup.board)
        if is_first_action and self._game_number == 1:
            self._setup = Setup(
                checkers=checkers, side=setup.side, cube=setup.cube, cube_owner=setup.cube_owner
            )
        else:
            event = events.PositionSet(
                by="auto",
                side=setup.side,
                checkers=checkers,
                cube=setup.cube,
                cube_owner=setup.cube_owner,
            )
            self._events.append(event)
        self._board, self._side, self._has_started = setup.board, setup.side, True
        self._cube_value, self._cube_owner = setup.cube, setup.cube_owner
        self._answering_side = None

    def _end_game(self, game: GameRecord, next_game: Optional[GameRecord]) -> None:
        if game.result:
            self._take_pending_beaver()
        final_state = FinalState(
            self._cube_value, self._cube_owner, self._winner, self._board_win_size
        )
        result, warnings = resolve_game_result(self._record, game, next_game, final_state)
        self._warnings += warnings
        if result:
            self._add_event(result, game.result.comment if game.result else "")
        elif self._unattached_comment:
            self._notes[self._first_event_index] = self._unattached_comment

    def _add_event(self, event: events.GameEvent, comment: str = "") -> None:
        """Append `event`, with `comment` and any that had no event of its own as its note."""
        if comment or self._unattached_comment:
            index = len(self._events)
            comments = self._notes.get(index, ""), self._unattached_comment, comment
            self._notes[index], self._unattached_comment = join_comments(*comments), ""
        self._events.append(event)

    def _create_error(self, item: GameRecord | RecordedAction, cause: str) -> GammonError:
        return _create_located_error(item.line_number, self._game_number, cause)
