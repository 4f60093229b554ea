"""A match with all its lines, and the full state after every event."""

from typing import Iterable, Optional

from gammon.errors import GammonError
from gammon.events import match as events
from gammon.events.base import Event
from gammon.events.external_analysis import ExternalAnalysisImported
from gammon.events.log import EventLog, StoredEvent
from gammon.events.match import Action, GameEvent
from gammon.events.times import format_timestamp
from gammon.i18n import gettext
from gammon.projections.event_tree import EventTree, TreeNode
from gammon.projections.notes import Note
from gammon.projections.state import DecisionKey, MatchState, create_initial_state, evolve_state

Node = TreeNode[MatchState]


class Timeline(EventTree[MatchState]):
    create_root_state = staticmethod(create_initial_state)
    evolve_state = staticmethod(evolve_state)

    def __init__(self, match_id: str, stored_events: Iterable[StoredEvent] = ()) -> None:
        self.notes: dict[int, str] = {}  # the text of each of `note_histories`
        self.note_histories: dict[int, Note] = {}
        self.external_analyses: list[ExternalAnalysisImported] = []
        self.pending_tips: tuple[int, ...] = ()  # see `LineCorrected.pending`
        self._replaced_tips: set[int] = set()
        self._successors: dict[int, int] = {}  # the version that corrects each version
        super().__init__(match_id, stored_events)

    @classmethod
    def load_match(cls, log: EventLog, match_id: str) -> "Timeline":
        timeline = cls(match_id, log.read_stream(match_id))
        if not timeline.nodes:
            raise GammonError(gettext("There is no match {match_id}.").format(match_id=match_id))
        return timeline

    def resolve_version(self, version: int) -> int:
        """Return the version that the move at `version` has after all corrections."""
        while version in self._successors:
            version = self._successors[version]
        return version

    def get_next_timestamp(self) -> str:
        """Return the current time, or the last event's if the system clock has been set back."""
        return max(format_timestamp(), self.last_time)

    def get_note(self, version: int) -> Note:
        return self.note_histories.get(self.resolve_version(version), Note())

    def has_seen_help(self, decision: DecisionKey) -> bool:
        """Whether a hint or a second try has been given at `decision`, on any line."""
        return any(
            self.nodes[record.head].state.decision == decision for record in self.help_records
        )

    def get_game_line(self, tip: Optional[int] = None) -> list[Node]:
        """Return the game that `tip` belongs to, from its start up to `tip`."""
        line = []
        for node in self.iterate_ancestors(tip):
            line.append(node)
            if node.event.type == "game_started":
                break
        return line[::-1]

    def get_game_tips(self) -> dict[int, int]:
        """Map each game on the current line to the version of its last event."""
        tips: dict[int, int] = {}
        for node in self.iterate_ancestors():
            if node.state.game:
                tips.setdefault(node.state.game, node.version)
        return dict(reversed(tips.items()))

    def list_abandoned_branch_heads(self, game: int) -> list[int]:
        """Return the leaf versions of the undone lines of `game` with a non-`moved` event.

        A line that a correction replaced was never played, and is left out.
        """
        nodes = [node for node in self.list_nodes() if node.state.game == game]
        parents = {node.parent for node in nodes}
        hidden_versions = {
            node.version
            for tip in (self.head, *self._replaced_tips)
            for node in self.iterate_ancestors(tip)
        }

        def find_last_action(tip: int) -> int:
            ancestors = self.iterate_ancestors(tip)
            return next(node.version for node in ancestors if node.event.type != "moved")

        tips = (node.version for node in nodes if node.version not in parents)
        return [tip for tip in tips if find_last_action(tip) not in hidden_versions]

    def create_undo_event(self) -> Optional[events.Undone]:
        """Return the undo to just before a human's last own action, or None if there is none."""
        state = self.state
        for node in self.iterate_ancestors():
            event = node.event
            if not isinstance(event, GameEvent) or event.by != "human":
                continue
            if (
                isinstance(event, Action)
                and state.config.seats[event.side].level
                and state.config.seed
            ):
                continue  # the user only triggered the computer's roll
            is_same_turn = node.state.decision[:2] == state.decision[:2] and not state.result
            is_unassisted = isinstance(event, events.GameStarted) or (
                isinstance(event, events.Moved) and is_same_turn
            )
            is_take_back = not is_unassisted and state.config.seed is not None
            return events.Undone(to=node.parent, take_back=is_take_back)
        return None

    def _apply_match_event(self, version: int, timestamp: str, event: Event) -> None:
        match event:
            case events.ClockRead() if self.nodes:
                self.clock_reading = event.milliseconds
            case events.NoteWritten() if self.nodes:
                note = self.get_note(event.at).add_revision(event.text, event.replaces)
                self._set_note(self.resolve_version(event.at), note)
            case events.LineCorrected():
                self._apply_correction(event)
            case ExternalAnalysisImported() if self.nodes:
                self.external_analyses.append(event)
            case _:
                super()._apply_match_event(version, timestamp, event)

    def _set_note(self, version: int, note: Note) -> None:
        self.note_histories[version], self.notes[version] = note, note.text

    def _apply_correction(self, event: events.LineCorrected) -> None:
        self._replaced_tips.add(self.nodes[event.replaced].version)
        self.pending_tips = tuple(self.nodes[tip].version for tip in event.pending)
        for old_version, new_version in event.iterate_successors():
            self._successors[old_version] = self.nodes[new_version].version
            self._successors.pop(new_version, None)  # so that there is never a cycle
        for version in self.note_histories.keys() & self._successors.keys():
            del self.notes[version]
            note = self.get_note(version).merge_note(self.note_histories.pop(version))
            self._set_note(self.resolve_version(version), note)

    def _attach_clock_reading(self, node: Node) -> None:
        node.clock_reading = self.clock_reading
        self._reset_clock_if_passed(node.parent)

    def _move_head(self, version: int, target_version: int) -> None:
        previous_head = self.head
        super()._move_head(version, target_version)
        self._reset_clock_if_passed(previous_head)

    def _reset_clock_if_passed(self, previous_head: int) -> None:
        if self.state.clock_period != self.nodes[previous_head].state.clock_period:
            self.clock_reading = 0
