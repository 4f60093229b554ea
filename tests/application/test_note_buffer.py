import pytest

from gammon.application.note_buffer import NoteBuffer
from gammon.errors import CommandRejectedError
from gammon.events.base import MAX_NOTE_LENGTH
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.projections.actions import list_actions
from tests.helpers.matches import create_blundered_game, create_move


def list_roll_versions(match):
    return [action.version for action in list_actions(match.timeline)[1:3]]


def write_text(buffer, match, version, text):
    buffer.set_text(buffer.open_note(match, version), text)


def test_refused_note_stays_pending_and_blocks_no_other(log):
    match, buffer = create_blundered_game(log), NoteBuffer()
    first_version, second_version = list_roll_versions(match)
    long_text = "x" * (MAX_NOTE_LENGTH + 1)
    write_text(buffer, match, first_version, long_text)
    write_text(buffer, match, second_version, "short")
    with pytest.raises(CommandRejectedError):
        buffer.write_notes()
    assert match.timeline.notes == {second_version: "short"}
    assert buffer.pending_texts == [buffer.open_note(match, first_version).text] == [long_text]


def test_note_follows_a_correction_by_another_process(log):
    match, buffer = create_blundered_game(log), NoteBuffer()
    write_text(buffer, match, list_roll_versions(match)[1], "mine")
    correction = [commands.Roll((4, 2)), create_move((8, 4), (6, 2), end_turn=True)]
    MatchAggregate(log, match.id).rebase_line(1, 2, [correction])
    buffer.write_notes()
    assert match.timeline.notes[list_roll_versions(match)[1]] == "mine"


def test_text_stored_by_another_process_is_kept_beside_the_edit(log):
    match, buffer = create_blundered_game(log), NoteBuffer()
    version = list_roll_versions(match)[0]
    match.write_note(version, "first")
    draft = buffer.open_note(match, version)
    MatchAggregate(log, match.id).write_note(version, "imported")
    for text in ("first more", "first more and more"):
        buffer.set_text(draft, text)
        buffer.write_notes()
    assert match.timeline.notes[version] == "first more and more\nimported"
