"""Saves a position in a collection without overwriting a note that the user has not seen."""

from typing import NamedTuple, Optional

from gammon.analysis.collections import (
    SavedPosition,
    find_saved_positions,
    list_saved_positions,
    remove_position,
    save_position,
)
from gammon.events.log import EventLog
from gammon.i18n import gettext
from gammon.importing.importer import POSITION_COLLECTION
from gammon.projections.profile import fold_name
from gammon.rules.position_record import PositionRecord


class PositionDraft(NamedTuple):
    record: PositionRecord
    collection: str
    note: str = ""
    tags: tuple[str, ...] = ()
    match_id: Optional[str] = None
    version: Optional[int] = None
    original: Optional[SavedPosition] = None  # the entry that the fields were read from
    moves_original: bool = False  # another collection then replaces that of `original`

    @classmethod
    def from_saved(
        cls, saved_position: SavedPosition, moves_original: bool = True
    ) -> "PositionDraft":
        fields = (
            saved_position.record,
            saved_position.collection,
            saved_position.note,
            tuple(saved_position.tags),
        )
        return cls(
            *fields, saved_position.match_id, saved_position.version, saved_position, moves_original
        )


def create_draft(
    log: EventLog, record: PositionRecord, match_id: Optional[str], version: Optional[int]
) -> PositionDraft:
    """Start from the saved entry of `record`, or else in the collection that was used last."""
    if entries := find_saved_positions(log, record):
        return PositionDraft.from_saved(entries[-1], moves_original=False)
    collection_names = (saved_position.collection for saved_position in list_saved_positions(log))
    collection = next(
        (name for name in collection_names if name != POSITION_COLLECTION), gettext("My positions")
    )
    return PositionDraft(record, collection, match_id=match_id, version=version)


def save_draft(log: EventLog, draft: PositionDraft) -> SavedPosition:
    """Save `draft`, merging the note and tags of any duplicate other than `draft.original`."""
    note, tags = draft.note, draft.tags
    for existing_entry in find_saved_positions(log, draft.record):
        if existing_entry != draft.original and fold_name(existing_entry.collection) == fold_name(
            draft.collection
        ):
            known_lines = note.split("\n")
            other_lines = [
                line for line in existing_entry.note.split("\n") if line not in known_lines
            ]
            note = "\n".join([*other_lines, note]).strip()
            tags = tuple(dict.fromkeys((*existing_entry.tags, *tags)))
    with log.begin_transaction():
        saved_position = save_position(
            log, draft.record, draft.collection, note, tags, draft.match_id, draft.version
        )
        if (
            draft.moves_original
            and draft.original
            and draft.original.collection != saved_position.collection
        ):
            remove_position(log, draft.original)
    return saved_position
