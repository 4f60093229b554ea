"""Converts a stored match to a `MatchRecord`, for the writers."""

from datetime import datetime
from typing import Iterator, Optional

from gammon.events import match as events
from gammon.events.log import EventLog
from gammon.events.times import parse_written_time
from gammon.formats.dates import UNKNOWN_TIME
from gammon.formats.record import (
    ClaimedResult,
    CubeAction,
    ExportSource,
    GameRecord,
    MatchMetadata,
    MatchRecord,
    Play,
    PositionSetup,
    RecordConfig,
    RecordedAction,
    UnplayedRoll,
    join_comments,
)
from gammon.projections.profile import PlayerRegistry
from gammon.projections.state import MatchState
from gammon.projections.timeline import Node, Timeline
from gammon.rules.position import MAX_CUBE_VALUE


def build_match_record(
    log: EventLog, match_id: str, players: Optional[PlayerRegistry] = None
) -> MatchRecord:
    """Return the record of the current line of `match_id`, with its notes as comments."""
    timeline = Timeline.load_match(log, match_id)
    config = timeline.state.config
    games = [
        _build_game(timeline.get_game_line(tip_version), timeline.notes)
        for tip_version in timeline.get_game_tips().values()
    ]
    match_point_games = [game for game in games if config.length - 1 in game.score]
    has_crawford_rule = (
        config.length < 2
        or not match_point_games
        or bool(match_point_games[0].is_crawford)
        or match_point_games[0] is games[0]  # the Crawford game may have preceded it
    )
    return MatchRecord(
        (players or PlayerRegistry(log)).get_player_names(config),
        RecordConfig(
            config.variant,
            config.length,
            has_crawford_rule,
            config.jacoby,
            config.doubling,
            beavers=bool(config.allows_beavers),
            cube_limit=config.cube_limit or MAX_CUBE_VALUE,
        ),
        games,
        build_metadata(timeline),
        gammon_id=match_id,
        source=ExportSource(log, timeline),
    )


def build_metadata(timeline: Timeline) -> MatchMetadata:
    """A time in UTC is converted to the local zone; any other stays as it was written."""
    description = timeline.description or events.MatchDescribed()
    started, has_time = None, False
    if timeline.start_time:
        value = parse_written_time(timeline.start_time)
        if isinstance(value, datetime):
            started, has_time = value.astimezone() if value.tzinfo else value, True
        else:
            started = datetime.combine(value, UNKNOWN_TIME)
    return MatchMetadata(
        started,
        description.event or "",
        description.round or "",
        description.place or "",
        description.ratings,
        description.annotator or "",
        description.source_id or "",
        has_time=has_time,
    )


def _build_game(line: list[Node], notes: dict[int, str]) -> GameRecord:
    initial_state = line[0].state
    game = GameRecord(initial_state.game, initial_state.score, is_crawford=initial_state.crawford)
    game.comment = notes.get(line[0].version, "")
    if initial_state.from_setup:
        game.actions.append(_build_setup(initial_state))
    comment = ""  # notes since the last action
    is_illegal = False
    for previous, node in zip(line, line[1:]):
        event, previous_state = node.event, previous.state
        note = notes.get(node.version, "")
        if isinstance(event, events.GameEnded):
            if previous_state.dice and event.ending == "borne_off":
                game.actions.append(_build_play(previous_state, comment, is_illegal))
            elif previous_state.dice:
                game.actions.append(UnplayedRoll(previous_state.side, previous_state.dice, comment))
            else:
                note = join_comments(comment, note)
            game.result = ClaimedResult(event.winner, event.points, event.ending, event.size, note)
            return game
        comment = join_comments(comment, note)
        is_illegal |= isinstance(event, events.PlayedIllegally)
        if actions := list(_build_actions(previous_state, node, comment, is_illegal)):
            game.actions += actions
            comment, is_illegal = "", False
    final_state = line[-1].state
    if final_state.dice:
        game.actions.append(UnplayedRoll(final_state.side, final_state.dice, comment))
    else:
        game.comment = join_comments(game.comment, comment)
    return game


def _build_actions(
    previous_state: MatchState, node: Node, comment: str, is_illegal: bool
) -> Iterator[RecordedAction]:
    """Yield the actions that `node` completes."""
    match node.event:
        case events.TurnEnded(by=actor) if previous_state.dice:
            is_unplayed = actor == "auto" and previous_state.config.dice == "imported"
            if is_unplayed:
                yield UnplayedRoll(previous_state.side, previous_state.dice, comment)
            else:
                yield _build_play(previous_state, comment, is_illegal)
        case events.PositionSet():
            yield _build_setup(node.state)._replace(comment=comment)
        case events.Doubled(side=side):
            yield CubeAction(side, "double", comment)
        case events.Beavered(side=side):
            yield CubeAction(side, "beaver", comment)
        case events.DoubleRefused(side=side):
            yield CubeAction(side, "drop", comment)
        case events.DoubleTaken(side=side, cube=final_cube_value):
            cube_value = 2 * previous_state.cube
            while cube_value < final_cube_value:  # a beaver in formats 1 and 2
                yield CubeAction(side, "beaver")
                cube_value, side = 2 * cube_value, 1 - side
            yield CubeAction(side, "take", comment)


def _build_setup(state: MatchState) -> PositionSetup:
    return PositionSetup(state.side, state.board, state.cube, state.cube_owner)


def _build_play(state: MatchState, comment: str, is_illegal: bool) -> Play:
    assert state.dice
    return Play(
        state.side,
        state.dice,
        tuple((step.source, step.target) for step in state.steps),
        state.current_board,
        comment,
        steps=state.steps,
        is_illegal=is_illegal,
    )
