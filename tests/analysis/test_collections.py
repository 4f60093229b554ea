"""Imported positions and their notes."""

from gammon.analysis.collections import (
    add_imported_positions,
    list_saved_positions,
    remove_position,
    save_position,
)
from gammon.events.log import EventLog
from gammon.rules.position_record import PositionRecord
from tests.helpers.matches import create_position

RECORD = PositionRecord(create_position(owner="centre", allows_beavers=True, cube_limit=8), side=1)


def import_notes(log, *notes):
    return add_imported_positions(log, [(RECORD, note) for note in notes], "Imported")


def test_each_imported_text_is_kept_once_beside_the_tags(log):
    save_position(log, RECORD, "Cubes", "mistake", ["blitz"])
    assert import_notes(log, "take", "take", "", "take\npass") == [
        "saved",
        "known",
        "known",
        "saved",
    ]
    [entry] = list_saved_positions(EventLog(log.path))
    assert (entry.record, entry.collection, entry.tags) == (RECORD, "Cubes", ("blitz",))
    assert entry.note.split() == ["mistake", "take", "pass"]


def test_deleted_text_and_position_stay_deleted(log):
    import_notes(log, "take")
    entry = save_position(log, RECORD, "Imported", "")
    assert import_notes(log, "take") == ["known"]
    remove_position(log, entry)
    assert (import_notes(log, "take", ""), list_saved_positions(log)) == (["removed"] * 2, [])


def test_long_notes_are_kept_whole_and_stay_editable(log):
    notes = "a" * 3000, "b" * 3000
    import_notes(log, *notes)
    [entry] = list_saved_positions(log)
    assert save_position(log, RECORD, "Imported", entry.note + " c").note.split() == [*notes, "c"]
