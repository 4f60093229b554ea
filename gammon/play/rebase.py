"""Corrects an earlier action of a match whose dice were typed or imported, and keeps the rest."""

from typing import Hashable, Iterator, NamedTuple, Optional, Sequence, Union, cast

from gammon.errors import CommandRejectedError, GammonError
from gammon.events import match as events
from gammon.events.base import Event
from gammon.events.match import Actor, GameEvent
from gammon.events.match_config import MatchConfig
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.commands import Command
from gammon.play.decide import decide_events
from gammon.projections.actions import LineAction, list_actions, list_pending_actions
from gammon.projections.state import MatchState, create_initial_state, evolve_state
from gammon.projections.timeline import Timeline
from gammon.rules.turn import Step

Replacement = Union[LineAction, Sequence[Command]]


class Misfit(NamedTuple):
    """The first action that the corrected line does not allow."""

    action_index: int
    action: LineAction
    reason: str


def rebase_line(
    timeline: Timeline,
    start: int,
    stop: int,
    replacements: Sequence[Replacement],
    config: Optional[MatchConfig] = None,
) -> list[Event]:
    """Return the events that put `replacements` in place of the actions from `start` to `stop`.

    The indexes count the line's actions and then the pending ones. Commands are decided, and raise
    GammonError if they do not fit; the events of a `LineAction` are copied unchecked. With `config`
    the whole line is written again under a new root.
    """
    if timeline.state.config.seed:
        raise CommandRejectedError(gettext("This match is played with the app's dice."))
    line = list_actions(timeline)
    if start > len(line):
        raise CommandRejectedError(gettext("First correct the turn that no longer fits."))
    actions = line + list_pending_actions(timeline)
    writer = _LineWriter(timeline, line[:start], config)
    writer.replace_actions(actions[start:stop], replacements)
    pending_actions = writer.add_fitting_actions(actions[stop:])
    pending_tips = tuple(action.nodes[-1].version for action in pending_actions)
    if writer.successors or pending_tips != timeline.pending_tips:
        successors = writer.successors.items()
        writer.events.append(
            events.LineCorrected.from_successors(timeline.head, successors, pending_tips)
        )
    return writer.events


def find_misfit(timeline: Timeline) -> Optional[Misfit]:
    """Return the first pending action and why it does not fit, or None if none is pending."""
    if not timeline.pending_tips:
        return None
    action, reason = list_pending_actions(timeline)[0], ""
    try:
        _decide_again(timeline.state, action)
    except GammonError as error:
        reason = str(error)
    return Misfit(len(list_actions(timeline)), action, reason)


class _NewAction(NamedTuple):
    versions: range
    version: int  # see `LineAction.version`


class _LineWriter:
    """Collects the events of a new line, and the successor of each version of the old one."""

    def __init__(
        self, timeline: Timeline, kept_actions: Sequence[LineAction], config: Optional[MatchConfig]
    ) -> None:
        self.events: list[Event] = []
        self.successors: dict[int, int] = {}
        self._first_version = timeline.version + 1
        base = kept_actions[-1].nodes[-1] if kept_actions else timeline.nodes[timeline.root]
        self._state = base.state
        self._last_kept_version = kept_actions[-1].version if kept_actions else base.version
        if config:
            self.events.append(events.MatchCorrected(config=config))
            self._state = create_initial_state(config)
            self._last_kept_version = self._first_version
            for action in kept_actions:
                new_action = self._add_action(_list_events(action), action)
                self._link_actions(action, new_action)
                self._last_kept_version = new_action.version
        elif base.version != timeline.head:
            self.events.append(events.HeadMoved(to=base.version))

    def replace_actions(
        self, old_actions: Sequence[LineAction], replacements: Sequence[Replacement]
    ) -> None:
        """An old action is succeeded by its like in the same turn, else by the action before."""
        new_actions: dict[Hashable, _NewAction] = {}
        new_action = None
        for replacement in replacements:
            state = self._state
            if isinstance(replacement, LineAction):
                new_events = _list_events(replacement)
                new_action = self._add_action(new_events, replacement)
            else:
                new_events = _decide_commands(state, replacement)
                new_action = self._add_action(new_events)
            new_actions[_get_action_key(state, new_events[0])] = new_action
        previous_version = self._last_kept_version
        sole_successor = new_action if len(old_actions) == 1 else None
        for action in old_actions:
            key = _get_action_key(action.before, action.event)
            if successor := new_actions.get(key, sole_successor):
                self._link_actions(action, successor)
                previous_version = successor.version
            else:
                self.successors |= {node.version: previous_version for node in action.nodes}

    def add_fitting_actions(self, actions: Sequence[LineAction]) -> Sequence[LineAction]:
        """Add `actions` up to the first that does not fit, and return the rest."""
        for index, action in enumerate(actions):
            try:
                new_events = _decide_again(self._state, action)
            except GammonError:
                return actions[index:]
            self._link_actions(action, self._add_action(new_events, action))
        return ()

    def _add_action(
        self, new_events: Sequence[GameEvent], source: Optional[LineAction] = None
    ) -> _NewAction:
        """Add `new_events`, with the time on the clock that `source` took."""
        if source and (reading := max(node.clock_reading for node in source.nodes)):
            self.events.append(events.ClockRead(milliseconds=reading))
        first_version = self._first_version + len(self.events)
        versions = range(first_version, first_version + len(new_events))
        for event in new_events:
            self._state = evolve_state(self._state, event)
        self.events += new_events
        rolls = (version for version, event in zip(versions, new_events) if event.type == "rolled")
        return _NewAction(versions, next(rolls, first_version))

    def _link_actions(self, old_action: LineAction, new_action: _NewAction) -> None:
        old_versions = [node.version for node in old_action.nodes]
        self.successors |= dict.fromkeys(old_versions, new_action.versions[-1])
        self.successors |= zip(old_versions[:-1], new_action.versions)
        self.successors[old_action.version] = new_action.version


def _get_action_key(state: MatchState, first_event: Event) -> Hashable:
    if isinstance(first_event, events.GameStarted):
        return first_event.game
    return state.game, state.turn_number, first_event.type


def _list_events(action: LineAction) -> list[GameEvent]:
    return [cast(GameEvent, node.event) for node in action.nodes]


def _decide_commands(state: MatchState, action_commands: Sequence[Command]) -> list[GameEvent]:
    if not state.game:
        raise CommandRejectedError(gettext("No game has started."))
    new_events: list[GameEvent] = []
    for command in action_commands:
        actor: Actor = "computer" if state.actor_config.level else "human"
        for event in decide_events(state, command, actor):
            state = evolve_state(state, event)
            new_events.append(event)
    return new_events


def _decide_again(state: MatchState, action: LineAction) -> list[GameEvent]:
    """Return the events of `action` in `state`. Raises GammonError if it does not fit there."""
    event, before = action.event, action.before
    if _get_inputs(state, action) == _get_inputs(before, action) or _is_independent(action):
        return _list_events(action)
    if isinstance(event, events.Action) and state.clock_period and event.side != state.actor:
        raise CommandRejectedError(gettext("It is now the other player's turn there."))
    is_skipped_turn = event.type == "turn_ended" and state.phase == before.phase == "rolling"
    if is_skipped_turn and not state.config.is_transcribed:
        return _list_events(action)  # a file omitted the roll of a blocked turn
    return _decide_commands(state, list(_iterate_commands(state, action)))


def _get_inputs(state: MatchState, action: LineAction) -> tuple[object, ...]:
    """Return the parts of `state` on which the events of `action` depend."""
    if action.event.type == "game_started":
        return state.game, state.score, state.phase == "over", state.config.length
    inputs = state.game, state.turn_number, state.phase, state.side, state.current_board, state.dice
    if action.event.type == "rolled" and not action.after.result:
        return inputs
    return *inputs, state.scoring_context, state.resignation, len(state.throws)


def _is_independent(action: LineAction) -> bool:
    """Whether `action` states its own position: a set-up, or a game that follows no other."""
    event, before = action.event, action.before
    if isinstance(event, events.GameStarted):
        return not before.result or (event.game, event.score) != (before.game + 1, before.score)
    return event.type == "position_set"


def _iterate_commands(state: MatchState, action: LineAction) -> Iterator[Command]:
    """Yield the commands that express `action` in `state`."""
    for node in action.nodes:
        match event := node.event:
            case events.GameStarted():
                yield commands.StartNextGame()
            case events.OpeningThrown():
                yield commands.Roll(event.dice)
            case events.Rolled() if node is action.nodes[0]:
                yield commands.Roll(event.dice, event.side)
            case events.Moved():
                yield commands.Move((Step(event.point, event.die),))
            case events.PlayedIllegally() if state.board == action.before.board:
                yield commands.PlayIllegally(event.result.board)
                return
            case events.PlayedIllegally():
                raise CommandRejectedError(
                    gettext("The position before this illegal play has changed.")
                )
            case events.TurnEnded():
                yield commands.EndTurn()
            case events.Doubled():
                yield commands.Double()
            case events.Beavered():
                yield commands.Beaver()
            case events.DoubleTaken() | events.DoubleRefused():
                if action.before.is_beaver(event):
                    yield commands.Beaver()
                yield commands.AnswerDouble(take=event.type == "double_taken")
            case events.ResignationOffered():
                yield commands.Resign(event.size)
            case events.ResignationAnswered():
                yield commands.AnswerResignation(event.accepted)
            case events.GameEnded(ending="resigned") if node is action.nodes[0]:
                yield commands.Concede(1 - event.winner, event.size)
            case events.GameEnded(ending="settled"):
                yield commands.Settle(event.winner, event.points)
            case events.GameEnded(ending="timeout"):
                yield commands.LoseOnTime()
