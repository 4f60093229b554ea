"""Saved positions with notes and tags, in named collections, stored in the event log."""

import hashlib
from collections import Counter
from typing import Iterable, Literal, NamedTuple, Optional

from gammon.analysis.stored_positions import decode_position, encode_position
from gammon.analysis.stream_fold import StreamFold
from gammon.errors import CommandRejectedError
from gammon.events.base import MAX_NAME_LENGTH, MAX_NOTE_LENGTH
from gammon.events.collections import COLLECTIONS, CollectionRenamed, PositionRemoved, PositionSaved
from gammon.events.log import EventLog, StoredEvent
from gammon.i18n import gettext
from gammon.play.profile import append_event
from gammon.projections.profile import fold_name
from gammon.rules.position_record import PositionRecord

MAX_TAG_COUNT = 20

ImportOutcome = Literal["saved", "known", "removed"]


class SavedPosition(NamedTuple):
    id: str  # derived only from the position, so that drill history is shared across collections
    collection: str
    record: PositionRecord
    note: str
    tags: tuple[str, ...]
    match_id: Optional[str]
    version: Optional[int]
    time: str  # when it was first saved


def list_collections(log: EventLog) -> dict[str, int]:
    """Return the number of positions in each collection, in alphabetical order."""
    position_counts = Counter(collection for collection, _ in _POSITIONS.load_state(log))
    return {name: position_counts[name] for name in sorted(position_counts, key=fold_name)}


def list_saved_positions(
    log: EventLog, collection: Optional[str] = None, tag: Optional[str] = None, text: str = ""
) -> list[SavedPosition]:
    """Return matching positions, newest first. `text` matches notes and tags, ignoring case."""
    return [
        saved_position
        for saved_position in reversed(_POSITIONS.load_state(log).values())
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
        for saved_position in _POSITIONS.load_state(log).values()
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
    stored_lengths = (len(entry.note) for entry in find_saved_positions(log, record))
    # Imported comments can take a note past the limit, and it must stay editable.
    if len(note) > MAX_NOTE_LENGTH >= max(stored_lengths, default=0):
        message = gettext("A note holds at most {limit} characters.")
        raise CommandRejectedError(message.format(limit=MAX_NOTE_LENGTH))
    tags = tuple({fold_name(tag): _normalise_name(tag) for tag in tags}.values())
    if len(tags) > MAX_TAG_COUNT:
        message = gettext("A position can have at most {limit} tags.")
        raise CommandRejectedError(message.format(limit=MAX_TAG_COUNT))
    position_id = compute_position_id(record)
    with log.begin_transaction():
        collection = _find_collection(log, _normalise_name(collection))
        existing_entry = _POSITIONS.load_state(log).get((collection, position_id))
        if existing_entry and not match_id:
            match_id, version = existing_entry.match_id, existing_entry.version
        entry = SavedPosition(position_id, collection, record, note, tags, match_id, version, "")
        _append_entry(log, entry)
    return _POSITIONS.load_state(log)[collection, position_id]


def add_imported_positions(
    log: EventLog, positions: Iterable[tuple[PositionRecord, str]], collection: str
) -> list[ImportOutcome]:
    """Save each new (record, note), or add the lines of the note that its entry has never had."""
    _POSITIONS.load_state(log)  # these minimise the events replayed inside the transaction
    _NOTE_LINES.load_state(log)
    outcomes: list[ImportOutcome] = []
    with log.begin_transaction():
        collection = _find_collection(log, collection)
        entries = {entry.id: entry for entry in reversed(_POSITIONS.load_state(log).values())}
        note_lines = dict(_NOTE_LINES.load_state(log))
        for record, note in positions:
            position_id = compute_position_id(record)
            entry, known_lines = entries.get(position_id), note_lines.get(position_id, frozenset())
            new_lines = [line for line in note.split("\n") if line and line not in known_lines]
            if known_lines and not (entry and new_lines):
                outcomes.append("known" if entry else "removed")
                continue
            if entry:
                entry = entry._replace(note="\n".join([entry.note, "", *new_lines]).strip())
            else:
                entry = SavedPosition(position_id, collection, record, note, (), None, None, "")
            _append_entry(log, entry)
            entries[position_id] = entry
            note_lines[position_id] = known_lines.union(note.split("\n"))
            outcomes.append("saved")
    return outcomes


def list_saved_versions(log: EventLog, match_id: str) -> set[int]:
    """Return the versions of `match_id` at which positions were saved."""
    entries = _POSITIONS.load_state(log).values()
    return {entry.version for entry in entries if entry.match_id == match_id and entry.version}


def relink_saved_positions(
    log: EventLog, old_match_id: str, new_match_id: str, versions: dict[int, int]
) -> None:
    """Link the positions of `old_match_id` to `new_match_id`. `versions` maps old to new."""
    for entry in list(_POSITIONS.load_state(log).values()):
        if entry.match_id == old_match_id:
            version = versions.get(entry.version or 0)
            _append_entry(log, entry._replace(match_id=new_match_id, version=version))


def remove_position(log: EventLog, saved_position: SavedPosition) -> None:
    append_event(
        log,
        COLLECTIONS,
        PositionRemoved(id=saved_position.id, collection=saved_position.collection),
    )


def rename_collection(log: EventLog, old_name: str, new_name: str) -> None:
    new_name = _normalise_name(new_name)
    with log.begin_transaction():
        existing_name = _find_collection(log, new_name)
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
        *(variant.name, board.hex(), *sorted(dice or (0, 0)), int(record.is_doubled)),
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


def _append_entry(log: EventLog, entry: SavedPosition) -> None:
    event = PositionSaved(
        id=entry.id,
        collection=entry.collection,
        position=encode_position(entry.record),
        note=entry.note,
        tags=entry.tags,
        match=entry.match_id,
        at=entry.version,
    )
    append_event(log, COLLECTIONS, event)


def _find_collection(log: EventLog, name: str) -> str:
    """Return the existing spelling of `name`, if there is one."""
    names = {collection for collection, _ in _POSITIONS.load_state(log)}
    return next((other for other in names if fold_name(other) == fold_name(name)), name)


def _normalise_name(name: str) -> str:
    name = "".join(filter(str.isprintable, " ".join(name.split())))
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        message = gettext("A collection's name or a tag needs from 1 to {limit} characters.")
        raise CommandRejectedError(message.format(limit=MAX_NAME_LENGTH))
    return name


def _apply_to_positions(
    positions: dict[tuple[str, str], SavedPosition], stored_event: StoredEvent
) -> None:
    """`positions` is keyed by collection and id."""
    match event := stored_event.event:
        case PositionSaved():
            existing_entry = positions.get((event.collection, event.id))
            positions[event.collection, event.id] = SavedPosition(
                event.id,
                event.collection,
                decode_position(event.position),
                event.note,
                event.tags,
                event.match,
                event.at,
                existing_entry.time if existing_entry else stored_event.time,
            )
        case PositionRemoved():
            positions.pop((event.collection, event.id), None)
        case CollectionRenamed():
            entries = list(positions.values())
            positions.clear()
            for entry in entries:
                collection = event.to if entry.collection == event.collection else entry.collection
                positions[collection, entry.id] = entry._replace(collection=collection)


def _apply_to_note_lines(note_lines: dict[str, frozenset[str]], stored_event: StoredEvent) -> None:
    """`note_lines` has every line that a position's notes ever had, by its id."""
    if isinstance(event := stored_event.event, PositionSaved):
        note_lines[event.id] = note_lines.get(event.id, frozenset()).union(event.note.split("\n"))


_POSITIONS = StreamFold(COLLECTIONS, _apply_to_positions)
_NOTE_LINES = StreamFold(COLLECTIONS, _apply_to_note_lines)
