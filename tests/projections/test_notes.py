import random

import pytest

from gammon.errors import CommandRejectedError
from gammon.events.base import MAX_NOTE_LENGTH
from gammon.events.match import NoteWritten
from gammon.play.aggregate import MatchAggregate
from gammon.play.profile import append_event
from gammon.projections.notes import Note
from tests.helpers.matches import start_match


def apply_events(note, events):
    for event in events:
        note = note.add_revision(event.text, event.replaces)
    return note


@pytest.mark.parametrize("texts", [("mistake", "take"), ("a" * 3000, "b" * 3000)])
def test_concurrent_texts_are_both_kept_whole(texts):
    first, second = map(Note().add_revision, texts)
    assert (
        Note.merge_note(first, second).text
        == Note.merge_note(second, first).text
        == "\n".join(texts)
    )


def test_text_that_is_typed_again_after_deletion_returns():
    assert Note().add_revision("a").add_revision("").add_revision("a").text == "a"


def test_comment_that_the_note_has_held_is_not_added_again():
    note = Note.merge_note(Note().add_revision("a"), Note().add_revision("b"))
    edited_note = note.add_revision("c")
    assert edited_note.list_comment_events(note.text, 2) == []
    assert apply_events(edited_note, edited_note.list_comment_events("ab", 2)).text == "ab\nc"


@pytest.mark.parametrize("seed", range(30))
def test_edits_and_exchanges_in_any_order_keep_each_undeleted_line_once(seed):
    generator, notes = random.Random(seed), [Note()] * 3
    written_lines, deleted_lines = set(), set()
    for step in range(40):
        index, other_index = generator.sample(range(3), 2)
        lines = notes[index].text.splitlines()
        if generator.random() < 0.4:
            notes[index] = Note.merge_note(notes[index], notes[other_index])
            continue
        if lines and generator.random() < 0.3:
            deleted_lines.add(lines.pop(generator.randrange(len(lines))))
        written_lines.add(f"line {step}")
        notes[index] = notes[index].add_revision("\n".join([*lines, f"line {step}"]))
    [text] = {
        Note.merge_note(Note.merge_note(notes[index], notes[index - 1]), notes[index - 2]).text
        for index in range(3)
    }
    lines = text.splitlines()
    assert len(lines) == len(set(lines)) and written_lines - deleted_lines <= set(lines)


def test_edits_over_a_stale_view_keep_the_text_that_it_has_not_shown(log):
    match = start_match(log)
    seen_note = match.write_note(2, "first")
    MatchAggregate(log, match.id).write_note(2, "imported")
    seen_note = match.write_note(2, "first more", seen_note)
    match.write_note(2, "first more still", seen_note)
    assert match.timeline.notes == {2: "first more still\nimported"}
    match.write_note(2, "one text")
    assert MatchAggregate(log, match.id).timeline.notes == {2: "one text"}


def test_note_of_an_older_format_replaces_the_text_before_it(log):
    match = start_match(log)
    for text in ("old", "new"):
        append_event(log, match.id, NoteWritten(at=2, text=text))
    assert MatchAggregate(log, match.id).timeline.notes == {2: "new"}


def test_only_a_merged_note_may_exceed_the_limit(log):
    match = start_match(log)
    with pytest.raises(CommandRejectedError, match="5,000"):
        match.write_note(2, "a" * (MAX_NOTE_LENGTH + 1))
    for letter in "ab":
        match.write_note(2, letter * MAX_NOTE_LENGTH, Note())
    match.write_note(2, match.timeline.notes[2] + "!")
    assert len(match.timeline.notes[2]) == 2 * MAX_NOTE_LENGTH + 2


def test_line_that_one_side_extended_is_not_repeated_in_its_old_form():
    base = Note().add_revision("pass\npassive")
    first = base.add_revision("pass\npassive\nnew line")
    second = base.add_revision("pass\npassive play").add_revision("pass\npassive play!")
    assert first.merge_note(second).text == second.merge_note(first).text
    assert first.merge_note(second).text == "pass\nnew line\npassive play!"


def test_line_is_kept_if_the_longer_one_was_written_independently():
    first = Note().add_revision("pass").add_revision("pass\nnew line")
    assert first.merge_note(Note().add_revision("passive")).text == "pass\nnew line\npassive"
