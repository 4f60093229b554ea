"""The match aggregate: the single command interface for the GUI, the CLI and the tests."""

import secrets
from typing import Optional, Sequence

from gammon.errors import CommandRejectedError
from gammon.events import match as events
from gammon.events.base import Event
from gammon.events.dice import generate_seed
from gammon.events.log import EventLog, StoredEvent, VersionConflictError
from gammon.events.match import Actor, InterceptedAction
from gammon.events.match_config import Checkers, MatchConfig, Setup
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.clock import READING_INTERVAL_MS, MatchClock
from gammon.play.commands import Command
from gammon.play.decide import decide_events
from gammon.play.rebase import Misfit, Replacement, find_misfit, rebase_line
from gammon.projections.notes import Note
from gammon.projections.state import MatchState
from gammon.projections.timeline import Timeline
from gammon.rules.players import WHITE
from gammon.rules.position import MAX_CUBE_VALUE, Position
from gammon.rules.variants import VARIANTS

ID_LENGTH = 10


class MatchAggregate:
    """One match. Its state changes only once the log has committed the events."""

    def __init__(self, log: EventLog, match_id: str) -> None:
        self.log = log
        self.id = match_id
        self.timeline = Timeline.load_match(log, match_id)
        time_control = self.state.config.clock
        self.clock = MatchClock(self.timeline, time_control) if time_control else None

    @classmethod
    def start_match(
        cls,
        log: EventLog,
        config: MatchConfig,
        position: Optional[Position] = None,
        side: int = WHITE,
        first_side: Optional[int] = None,
        description: Optional[events.MatchDescribed] = None,
    ) -> "MatchAggregate":
        """Start a match with a new seed; from `position`, with `side` on turn, if one is given.

        `first_side` starts the first game without an opening throw.
        """
        fields = dict(config) | {"seed": generate_seed() if config.dice == "app" else None}
        variant = position.variant if position else VARIANTS[config.variant]
        if not variant.plays_opening_throw:
            fields["first_move"] = "opening_roll"
        if not variant.has_sport_rules:
            fields["sport_rules"] = None
        elif config.sport_rules:
            fields["doubling"] = True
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
        if not variant.allows_cube:
            fields |= {"doubling": False, "jacoby": False, "allows_beavers": None}
        match_id = secrets.token_hex(ID_LENGTH // 2)
        first_events: list[Event] = [
            events.MatchStarted(terms=MatchConfig(**fields)),
            *([description] if description else []),
            events.GameStarted(
                by="auto", game=1, score=score, crawford=crawford, first_side=first_side
            ),
        ]
        log.append_events(match_id, 0, first_events)
        return cls(log, match_id)

    @property
    def state(self) -> MatchState:
        return self.timeline.state

    def execute_command(self, command: Command, by: Actor = "human") -> None:
        """Store the events of `command`, or the loss on time if it comes too late."""
        if self.clock and self.clock.get_status().is_expired:
            command, by = commands.LoseOnTime(), "auto"
        self._append_events(decide_events(self.state, command, by))

    def rebase_line(
        self,
        start: int,
        stop: int,
        replacements: Sequence[Replacement],
        config: Optional[MatchConfig] = None,
    ) -> Optional[Misfit]:
        """Store `rebase.rebase_line`, and return the first later action that no longer fits."""
        self._store_events(rebase_line(self.timeline, start, stop, replacements, config))
        return find_misfit(self.timeline)

    def describe_match(self, description: events.MatchDescribed) -> None:
        self._append_events([description])

    def start_clock(self) -> None:
        if self.clock and not self.clock.is_started:
            self.clock.reset_interval(is_started=True)

    def stop_clock(self) -> None:
        if self.clock:
            try:
                self._append_events([])
            finally:
                self.clock.reset_interval(is_started=False)

    def update_clock(self) -> bool:
        """Store a reading if one is due. If the running bank is empty, lose and return True."""
        if not self.clock:
            return False
        status = self.clock.get_status()
        if status.is_expired:
            self.execute_command(commands.LoseOnTime(), "auto")
        elif not status.delay_ms and self.clock.measure_unstored_ms() >= READING_INTERVAL_MS:
            self._append_events([])
        return status.is_expired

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
        if not self.state.config.is_recorded:  # its players had finished before
            self._append_events([events.HintShown()])

    def record_retry_offer(self, command: Command) -> None:
        """Record that the tutor intercepted `command`. A play's steps must already be applied."""
        self._append_events([events.RetryOffered(choice=_get_intercepted_action(command))])

    def undo_turn_steps(self) -> None:
        """Undo all steps of the current turn, keeping its roll."""
        roll_node = next(node for node in self.timeline.iterate_ancestors() if not node.state.steps)
        self._append_events([events.Undone(to=roll_node.version, take_back=False)])

    def write_note(self, version: int, text: str, seen_note: Optional[Note] = None) -> Note:
        """Replace the text of `seen_note` (by default the stored note) with `text`.

        Text that was stored since `seen_note` is kept beside it. Return the next `seen_note`.
        """
        with self.log.begin_transaction():
            self.load_new_events()
            seen_note = seen_note or self.timeline.get_note(version)
            if text == seen_note.text:
                return seen_note
            if len(text) > seen_note.max_length:
                message = gettext("A note holds at most {limit:,} characters.")
                raise CommandRejectedError(message.format(limit=seen_note.max_length))
            event = events.NoteWritten(at=version, text=text, replaces=seen_note.current_ids)
            self._write_events([event])
        self.load_new_events()
        return seen_note.add_revision(text)

    def load_new_events(self) -> None:
        """Apply the events that another screen or window has stored."""
        self.timeline.apply_events(self.log.read_stream(self.id, self.timeline.version))

    def _append_events(self, new_events: Sequence[Event]) -> None:
        """Store `new_events`, preceded by a reading of the clock if it is running."""
        if self.clock and (unstored_ms := self.clock.measure_unstored_ms()):
            reading = events.ClockRead(milliseconds=self.timeline.clock_reading + unstored_ms)
            new_events = [reading, *new_events]
        self._store_events(new_events)

    def _store_events(self, new_events: Sequence[Event]) -> None:
        if not new_events:
            return
        try:
            stored_events = self._write_events(new_events)
        except VersionConflictError:
            self.load_new_events()
            raise
        self.timeline.apply_events(stored_events)
        if self.clock:
            self.clock.reset_interval(self.clock.is_started)

    def _write_events(self, new_events: Sequence[Event]) -> list[StoredEvent]:
        timestamp = self.timeline.get_next_timestamp()
        return self.log.append_events(self.id, self.timeline.version, new_events, timestamp)


def _get_intercepted_action(command: Command) -> InterceptedAction:
    match command:
        case commands.Roll():
            return "roll"
        case commands.Double():
            return "double"
        case commands.AnswerDouble(take):
            return "take" if take else "refuse"
        case commands.Beaver():
            return "beaver"
    return "play"


def _build_setup_fields(position: Position, side: int) -> dict[str, object]:
    scoring_context = position.scoring_context
    cube_limit = scoring_context.cube_limit
    return {
        "variant": position.variant.name,
        "length": scoring_context.length,
        "doubling": scoring_context.owner is not None,
        "jacoby": scoring_context.jacoby,
        "allows_beavers": scoring_context.allows_beavers or None,
        "cube_limit": None if cube_limit == MAX_CUBE_VALUE else cube_limit,
        "setup": Setup(
            checkers=Checkers.from_board(position.board),
            side=side,
            dice=position.dice,
            cube=scoring_context.cube,
            cube_owner=scoring_context.get_owning_side(side),
        ),
    }
