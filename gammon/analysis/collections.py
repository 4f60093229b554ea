"""Saved positions with notes and tags, in named collections, stored in the event log."""

import copy
import hashlib
from collections import Counter
from typing import Iterable, NamedTuple, Optional
from weakref import WeakKeyDictionary

from gammon.errors import CommandRejectedError
from gammon.events.base import MAX_NAME_LENGTH, MAX_NOTE_LENGTH, Event
from gammon.events.collections import (
    COLLECTIONS,
    CollectionRenamed,
    PositionRemoved,
    PositionSaved,
    StoredPosition,
)
from gammon.events.log import EventLog
from gammon.events.match_config import Checkers, Setup
from gammon.i18n import gettext
from gammon.play.profile import append_event
from gammon.projections.profile import fold_name
from gammon.rules.players import WHITE
from gammon.rules.position import Owner, Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS

MAX_TAG_COUNT = 20


class SavedPosition(NamedTuple):
    id: str  # derived only from the position, so that drill history is shared across collections
    collection: str
    record: PositionRecord
    note: str
    tags: tuple[str, ...]
    match_id: Optional[str]
    version: Optional[int]
    time: str  # when it was first saved


class _CollectionState:
    """The projection of the `COLLECTIONS` stream, updated incrementally by `load_new_events`."""

    def __init__(self) -> None:
        self._version = 0
        self.positions: dict[tuple[str, str], SavedPosition] = {}  # by collection and id
        self.note_history: dict[str, tuple[str, ...]] = {}  # by id

    def load_new_events(self, log: EventLog) -> None:
        for version, timestamp, event in log.read_stream(
            COLLECTIONS, self._version, skip_damaged=True
        ):
            self._apply_event(event, timestamp)
            self._version = version

    def find_collection(self, name: str) -> str:
        """Return the existing spelling of `name`, if there is one."""
        names = {collection for collection, _ in self.positions}
        return next(
            (
                existing_name
                for existing_name in names
                if fold_name(existing_name) == fold_name(name)
            ),
            name,
        )

    def _apply_event(self, event: Event, timestamp: str) -> None:
        if isinstance(event, PositionSaved):
            existing_entry = self.positions.get((event.collection, event.id))
            self.note_history[event.id] = (*self.note_history.get(event.id, ()), event.note)
            self.positions[event.collection, event.id] = SavedPosition(
                event.id,
                event.collection,
                _decode_position(event.position),
                event.note,
                event.tags,
                event.match,
                event.at,
                existing_entry.time if existing_entry else timestamp,
            )
        elif isinstance(event, PositionRemoved):
            self.positions.pop((event.collection, event.id), None)
        elif isinstance(event, CollectionRenamed):
            renamed_entries = (
                entry._replace(collection=event.to)
                if entry.collection == event.collection
                else entry
                for entry in self.positions.values()
            )
            self.positions = {(entry.collection, entry.id): entry for entry in renamed_entries}


_states: "WeakKeyDictionary[EventLog, _CollectionState]" = WeakKeyDictionary()


def list_collections(log: EventLog) -> dict[str, int]:
    """Return the number of positions in each collection, in alphabetical order."""
    position_counts = Counter(collection for collection, _ in _load_state(log).positions)
    return {name: position_counts[name] for name in sorted(position_counts, key=fold_name)}


def list_saved_positions(
    log: EventLog, collection: Optional[str] = None, tag: Optional[str] = None, text: str = ""
) -> list[SavedPosition]:
    """Return matching positions, newest first. `text` matches notes and tags, ignoring case."""
    return [
        saved_position
        for saved_position in reversed(_load_state(log).positions.values())
        if collection in (None, saved_position.collection)
        and (tag is None or fold_name(tag) in map(fold_name, saved_position.tags))
        and (
            not text
            or fold_name(text) in fold_name(" ".join((saved_position.note, *saved_position.tags)))
        )
    ]


def find_saved_positions(log: EventLog, record: PositionRecord) -> list[SavedPosition]:
    """Return the entries of `record`, one for each collection that has it."""
    position_id = compute_position_id(record)
    return [
        saved_position
        for saved_position in _load_state(log).positions.values()
        if saved_position.id == position_id
    ]


def save_position(
    log: EventLog,
    record: PositionRecord,
    collection: str,
    note: str = "",
    tags: Iterable[str] = (),
    match_id: Optional[str] = None,
    version: Optional[int] = None,
) -> SavedPosition:
    """Add `record` to `collection`, or replace its note and tags if it is there."""
    record.validate()
    if len(note) > MAX_NOTE_LENGTH:
        message = gettext("A note holds at most {limit} characters.")
        raise CommandRejectedError(message.format(limit=MAX_NOTE_LENGTH))
    tags = tuple({fold_name(tag): _normalise_name(tag) for tag in tags}.values())
    if len(tags) > MAX_TAG_COUNT:
        message = gettext("A position can have at most {limit} tags.")
        raise CommandRejectedError(message.format(limit=MAX_TAG_COUNT))
    position_id = compute_position_id(record)
    with log.begin_transaction():
        state = _load_state(log)
        collection = state.find_collection(_normalise_name(collection))
        existing_entry = state.positions.get((collection, position_id))
        if existing_entry and not match_id:
            match_id, version = existing_entry.match_id, existing_entry.version
        event = PositionSaved(
            id=position_id,
            collection=collection,
            position=_encode_position(record),
            note=note,
            tags=tags,
            match=match_id,
            at=version,
        )
        append_event(log, COLLECTIONS, event)
    return _load_state(log).positions[collection, position_id]


def add_imported_position(
    log: EventLog, record: PositionRecord, collection: str, note: str = ""
) -> bool:
    """Save `record` or append `note` to its entry; return False if `note` is in its history."""
    _load_state(log)  # minimises the events replayed inside the transaction
    with log.begin_transaction():
        entries = find_saved_positions(log, record)
        if not entries:
            save_position(log, record, collection, note)
            return True
        entry = entries[0]
        if any(note in previous_note for previous_note in _load_state(log).note_history[entry.id]):
            return False
        save_position(log, record, entry.collection, f"{entry.note}\n\n{note}".strip(), entry.tags)
    return True


def remove_position(log: EventLog, saved_position: SavedPosition) -> None:
    append_event(
        log,
        COLLECTIONS,
        PositionRemoved(id=saved_position.id, collection=saved_position.collection),
    )


def rename_collection(log: EventLog, old_name: str, new_name: str) -> None:
    new_name = _normalise_name(new_name)
    with log.begin_transaction():
        existing_name = _load_state(log).find_collection(new_name)
        if existing_name != old_name and existing_name in list_collections(log):
            message = gettext("There is already a collection called {name}.")
            raise CommandRejectedError(message.format(name=existing_name))
        append_event(log, COLLECTIONS, CollectionRenamed(collection=old_name, to=new_name))


def parse_tags(text: str) -> tuple[str, ...]:
    """Split comma-separated tags."""
    return tuple(tag.strip() for tag in text.split(",") if tag.strip())


def compute_position_id(record: PositionRecord) -> str:
    """Hash `record`. The hash input must not change: stored events reference these ids."""
    variant, board, dice, scoring_context = record.position
    score = scoring_context.score if scoring_context.length else (0, 0)
    fields = (
        *(variant.name, board.hex(), *sorted(dice or (0, 0)), int(record.doubled)),
        *(
            scoring_context.cube,
            scoring_context.owner,
            scoring_context.length,
            *score,
            int(scoring_context.crawford),
            int(scoring_context.jacoby),
        ),
    )
    return "position-" + hashlib.sha256(" ".join(map(str, fields)).encode()).hexdigest()[:20]


def _load_state(log: EventLog) -> _CollectionState:
    """Return the state of `log`; uncached in a transaction, as a rollback would invalidate it."""
    state = _states.setdefault(log, _CollectionState())
    if log.connection.in_transaction:
        state = copy.copy(state)
        state.positions, state.note_history = dict(state.positions), dict(state.note_history)
    state.load_new_events(log)
    return state


def _normalise_name(name: str) -> str:
    name = "".join(filter(str.isprintable, " ".join(name.split())))
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        message = gettext("A collection's name or a tag needs from 1 to {limit} characters.")
        raise CommandRejectedError(message.format(limit=MAX_NAME_LENGTH))
    return name


def _encode_position(record: PositionRecord) -> StoredPosition:
    variant, board, dice, scoring_context = record.position
    return StoredPosition(
        variant=variant.name,
        setup=Setup(
            checkers=Checkers.from_board(board),
            side=record.side,
            dice=dice,
            cube=scoring_context.cube,
            cube_owner=scoring_context.get_owning_side(record.side),
        ),
        doubling=scoring_context.owner is not None,
        length=scoring_context.length,
        score=record.white_position.scoring_context.score,
        crawford=scoring_context.crawford,
        jacoby=scoring_context.jacoby,
        doubled=record.doubled,
    )


def _decode_position(stored_position: StoredPosition) -> PositionRecord:
    setup = stored_position.setup
    owners: dict[Optional[int], Owner] = {None: "centre", setup.side: "me"}
    scoring_context = ScoringContext(
        setup.cube,
        owners.get(setup.cube_owner, "opp") if stored_position.doubling else None,
        stored_position.length,
        stored_position.score
        if setup.side == WHITE
        else (stored_position.score[1], stored_position.score[0]),
        stored_position.crawford,
        stored_position.jacoby,
    )
    position = Position(
        VARIANTS[stored_position.variant], setup.checkers.board, setup.dice, scoring_context
    )
    return PositionRecord(position, setup.side, stored_position.doubled)
