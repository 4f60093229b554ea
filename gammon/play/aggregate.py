"""The match aggregate: the single command interface for the GUI, the CLI and the tests."""

import secrets
from typing import Optional, Sequence

from gammon.errors import CommandRejectedError
from gammon.events import match as events
from gammon.events.base import MAX_NOTE_LENGTH, Event
from gammon.events.dice import generate_seed
from gammon.events.log import EventLog, VersionConflictError
from gammon.events.match import Actor, InterceptedAction
from gammon.events.match_config import Checkers, MatchConfig, Setup
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.commands import Command
from gammon.play.decide import decide_events
from gammon.projections.state import MatchState
from gammon.projections.timeline import Timeline
from gammon.rules.players import WHITE
from gammon.rules.position import Position
from gammon.rules.variants import VARIANTS

ID_LENGTH = 10


class MatchAggregate:
    """One match. Its state changes only once the log has committed the events."""

    def __init__(self, log: EventLog, match_id: str) -> None:
        self.log = log
        self.id = match_id
        self.timeline = Timeline.load_match(log, match_id)

    @classmethod
    def start_match(
        cls,
        log: EventLog,
        config: MatchConfig,
        position: Optional[Position] = None,
        side: int = WHITE,
    ) -> "MatchAggregate":
        """Start a match with a new seed; from `position`, with `side` on turn, if one is given."""
        fields = dict(config) | {"seed": generate_seed() if config.dice == "app" else None}
        if VARIANTS[config.variant].plays_opening_throw:
            fields["sport_rules"] = None
        else:
            fields["first_move"] = "opening_roll"
            fields["doubling"] = config.doubling or bool(config.sport_rules)
        score, crawford = (0, 0), False
        if position:
            position.validate()
            scoring_context = (
                position.scoring_context if side == WHITE else position.scoring_context.swap_sides()
            )
            score, crawford = (
                scoring_context.score if scoring_context.length else score,
                scoring_context.crawford,
            )
            fields |= _build_setup_fields(position, side)
        match_id = secrets.token_hex(ID_LENGTH // 2)
        first_game = events.GameStarted(by="auto", game=1, score=score, crawford=crawford)
        log.append_events(
            match_id, 0, [events.MatchStarted(terms=MatchConfig(**fields)), first_game]
        )
        return cls(log, match_id)

    @property
    def state(self) -> MatchState:
        return self.timeline.state

    def execute_command(self, command: Command, by: Actor = "human") -> None:
        self._append_events(decide_events(self.state, command, by))

    def undo_action(self) -> None:
        event = self.timeline.create_undo_event()
        if not event:
            raise CommandRejectedError(gettext("There is nothing to undo."))
        self._append_events([event])

    def redo_action(self) -> None:
        if not self.timeline.redo_stack:
            raise CommandRejectedError(gettext("There is nothing to redo."))
        self._append_events([events.Redone(to=self.timeline.redo_stack[-1])])

    def record_hint(self) -> None:
        self._append_events([events.HintShown()])

    def record_retry_offer(self, command: Command) -> None:
        """Record that the tutor intercepted `command`. A play's steps must already be applied."""
        self._append_events([events.RetryOffered(choice=_get_intercepted_action(command))])

    def undo_turn_steps(self) -> None:
        """Undo all steps of the current turn, keeping its roll."""
        roll_node = next(node for node in self.timeline.iterate_ancestors() if not node.state.steps)
        self._append_events([events.Undone(to=roll_node.version, take_back=False)])

    def write_note(self, version: int, text: str) -> None:
        if len(text) > MAX_NOTE_LENGTH:
            message = gettext("A note holds at most {limit:,} characters.")
            raise CommandRejectedError(message.format(limit=MAX_NOTE_LENGTH))
        self.load_new_events()
        if version in range(1, self.timeline.root):  # stale: an import has replaced that node
            raise VersionConflictError()
        if text != self.timeline.notes.get(version, ""):
            self._append_events([events.NoteWritten(at=version, text=text)])

    def load_new_events(self) -> None:
        """Apply the events that another screen or window has stored."""
        self.timeline.apply_events(self.log.read_stream(self.id, self.timeline.version))

    def _append_events(self, new_events: Sequence[Event]) -> None:
        try:
            stored_events = self.log.append_events(self.id, self.timeline.version, new_events)
        except VersionConflictError:
            self.load_new_events()
            raise
        self.timeline.apply_events(stored_events)


def _get_intercepted_action(command: Command) -> InterceptedAction:
    match command:
        case commands.Roll():
            return "roll"
        case commands.Double():
            return "double"
        case commands.AnswerDouble(take):
            return "take" if take else "refuse"
    return "play"


def _build_setup_fields(position: Position, side: int) -> dict[str, object]:
    scoring_context = position.scoring_context
    return {
        "variant": position.variant.name,
        "length": scoring_context.length,
        "doubling": scoring_context.owner is not None,
        "jacoby": scoring_context.jacoby,
        "setup": Setup(
            checkers=Checkers.from_board(position.board),
            side=side,
            dice=position.dice,
            cube=scoring_context.cube,
            cube_owner=scoring_context.get_owning_side(side),
        ),
    }
