"""Represents games as sequences of actions, which are independent of the file format."""

import enum
from dataclasses import dataclass, field, replace
from typing import Iterator, NamedTuple, Optional

from gammon.events import match as events
from gammon.events.base import Event
from gammon.importing.merging.editor import list_line_nodes
from gammon.projections.state import MatchState
from gammon.projections.timeline import Timeline
from gammon.rules.board import Board

Anchor = tuple[int, int, str]  # game number, action index and event type: where a note belongs
_START_INDEX, _RESULT_INDEX = -1, -2


class OutlineAction(NamedTuple):
    signature: tuple[object, ...]
    events: list[Event]
    is_optional: bool = False  # as the last of a game: some formats write only its roll


@dataclass
class GameOutline:
    start: events.GameStarted
    white_board: Board  # at the start
    actions: list[OutlineAction] = field(default_factory=list)
    tail: list[Event] = field(default_factory=list)  # of an action that was not completed
    result: Optional[events.GameEnded] = None

    @property
    def required_action_count(self) -> int:
        return len(self.actions) - bool(self.actions and self.actions[-1].is_optional)

    @property
    def rolls(self) -> list[list[int]]:
        return [
            sorted(event.dice)
            for _, event in self.iterate_events()
            if isinstance(event, events.Rolled)
        ]

    def iterate_events(self) -> Iterator[tuple[Anchor, Event]]:
        game_number = self.start.game
        yield (game_number, _START_INDEX, self.start.type), self.start
        for index, action_events in enumerate(
            [*(action.events for action in self.actions), self.tail]
        ):
            for event in action_events:
                yield (game_number, index, event.type), event
        if self.result:
            yield (game_number, _RESULT_INDEX, self.result.type), self.result


Outline = dict[int, GameOutline]  # by game number


class Relation(enum.Enum):
    COMPATIBLE = enum.auto()  # equal, or one is a prefix of the other
    SHORTENED = enum.auto()  # the same result, but one has a resignation for the last actions
    OTHER_RESULT = enum.auto()
    DIVERGENT = enum.auto()


def build_outline(timeline: Timeline, tip: Optional[int] = None) -> Outline:
    outline: Outline = {}
    for node in list_line_nodes(timeline, tip):
        event, previous_state = node.event, timeline.nodes[node.parent].state
        if isinstance(event, events.GameStarted):
            game = outline[event.game] = GameOutline(event, node.state.white_board)
            continue
        if isinstance(event, events.GameEnded):
            game.result = event
            signature = _get_play_signature(previous_state) if event.ending == "borne_off" else None
        else:
            game.tail.append(event)
            signature = _get_signature(event, previous_state, node.state)
        if signature:
            is_optional = event.type == "turn_ended" and not previous_state.steps
            game.actions.append(OutlineAction(signature, game.tail, is_optional))
            game.tail = []
    return outline


def _get_play_signature(state: MatchState) -> tuple[object, ...]:
    return "play", state.side, sorted(state.dice or ()), state.current_board


def _get_signature(
    event: Event, previous_state: MatchState, next_state: MatchState
) -> Optional[tuple[object, ...]]:
    """Return the signature of the action that `event` completes, or None."""
    if isinstance(event, events.TurnEnded):
        return _get_play_signature(previous_state) if previous_state.dice else None
    if isinstance(event, events.PositionSet):
        return event.type, event.side, next_state.board, next_state.cube
    if isinstance(event, (events.Doubled, events.DoubleTaken, events.DoubleRefused)):
        return event.type, event.side, next_state.cube
    return None


def count_shared_actions(first_game: GameOutline, second_game: GameOutline) -> int:
    for shared_count, (first_action, second_action) in enumerate(
        zip(first_game.actions, second_game.actions)
    ):
        if first_action.signature != second_action.signature:
            return shared_count
    return min(len(first_game.actions), len(second_game.actions))


def compare_games(first_game: GameOutline, second_game: GameOutline, match_length: int) -> Relation:
    shorter_game, longer_game = sorted((first_game, second_game), key=_get_game_size)
    if not (shorter_game.actions or shorter_game.tail or shorter_game.result):
        return Relation.COMPATIBLE
    shorter_rolls, longer_rolls = sorted((first_game.rolls, second_game.rolls), key=len)
    if (
        count_shared_actions(first_game, second_game) < shorter_game.required_action_count
        or first_game.white_board != second_game.white_board
        or (
            longer_rolls[: len(shorter_rolls)] != shorter_rolls
            and not _has_set_dice(first_game, second_game)
        )
    ):
        return Relation.DIVERGENT
    is_shortened = shorter_game.required_action_count < longer_game.required_action_count
    if shorter_game.result and not longer_game.result and is_shortened:
        return Relation.DIVERGENT
    if not (first_game.result and second_game.result):
        return Relation.COMPATIBLE
    if _get_outcome(first_game, match_length) != _get_outcome(second_game, match_length):
        return Relation.OTHER_RESULT
    return Relation.SHORTENED if is_shortened else Relation.COMPATIBLE


def _has_set_dice(*games: GameOutline) -> bool:
    """Whether a game's first play has no roll, because its set-up position gave the dice."""
    return any(
        game.actions[0].events[0].type in ("moved", "turn_ended") for game in games if game.actions
    )


def _get_game_size(game: GameOutline) -> tuple[int, int, bool]:
    return game.required_action_count, len(game.rolls), game.result is not None


def _get_outcome(game: GameOutline, match_length: int) -> tuple[int, int]:
    """Return the winner and points of `game`, capped at the points needed to win the match."""
    assert game.result
    winner, points = game.result.winner, game.result.points
    return winner, min(points, match_length - game.start.score[winner]) if match_length else points


def combine_games(
    stored_game: GameOutline, incoming_game: GameOutline, replaces_result: bool
) -> GameOutline:
    """Return the union of `stored_game` and `incoming_game`, preferring stored events."""
    is_incoming_longer = _get_game_size(incoming_game)[:2] > _get_game_size(stored_game)[:2]
    game = branch_game(stored_game, incoming_game) if is_incoming_longer else stored_game
    if not (stored_game.actions or stored_game.tail or stored_game.result):
        game = replace(game, start=incoming_game.start)
    if not (stored_game.result and incoming_game.result):
        return replace(game, result=stored_game.result or incoming_game.result)
    if (
        game.result
        and game.result.ending != "resigned"
        and stored_game.result.ending != incoming_game.result.ending
    ):
        return game
    return replace(game, result=incoming_game.result if replaces_result else stored_game.result)


def branch_game(stored_game: GameOutline, incoming_game: GameOutline) -> GameOutline:
    """Return `incoming_game` with the events of `stored_game` for the common prefix."""
    shared_count = count_shared_actions(stored_game, incoming_game)
    actions, tail = incoming_game.actions[shared_count:], incoming_game.tail
    if shared_count == len(stored_game.actions) and actions:
        actions[0] = actions[0]._replace(
            events=_continue_action(stored_game.tail, actions[0].events)
        )
    elif shared_count == len(stored_game.actions):
        tail = _continue_action(stored_game.tail, tail)
    return replace(
        incoming_game,
        start=stored_game.start,
        actions=stored_game.actions[:shared_count] + actions,
        tail=tail,
    )


def _continue_action(stored_events: list[Event], incoming_events: list[Event]) -> list[Event]:
    """Return `incoming_events`, with `stored_events` up to the roll if the rolls are equal."""
    stored_index, stored_roll = _find_roll(stored_events)
    incoming_index, incoming_roll = _find_roll(incoming_events)
    if stored_roll and stored_roll == incoming_roll:
        return stored_events[: stored_index + 1] + incoming_events[incoming_index + 1 :]
    return incoming_events


def _find_roll(action_events: list[Event]) -> tuple[int, tuple[int, ...]]:
    """Return the index of the roll in `action_events`, and its side and dice."""
    for index, event in enumerate(action_events):
        if isinstance(event, events.Rolled):
            return index, (event.side, *sorted(event.dice))
    return 0, ()
