"""Tests that the import report lists every ambiguous or inconsistent input value."""

import contextlib
import random
from datetime import date, timedelta

import pytest

from gammon.application.exporter import export_match
from gammon.events.log import EventLog
from gammon.projections.history import list_matches
from tests.helpers.importing import (
    PLAIN,
    format_tags,
    get_messages,
    get_only_record,
    import_content,
)
from tests.helpers.matches import play_random_match, start_match

DATE_FORMATS = ["%Y.%m.%d", "%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%d %b %Y", "%B %d, %Y"]
ENCODED_NAMES = [
    ("Оля", "cp1251"),
    ("José", "cp1252"),
    ("Νίκος", "cp1253"),
    ("Işık", "cp1254"),
    ("Łukasz", "cp1250"),
    ("Владимир", "koi8-r"),
]


def import_into_empty_history(directory, content, **options):
    """Import `content`; return the report text, the match record and the history row."""
    with contextlib.closing(EventLog(None)) as log:
        messages = get_messages(import_content(log, directory, content, **options))
        return messages, get_only_record(log), list_matches(log)[0]


def test_date_is_parsed_exactly_or_reported_as_ambiguous(tmp_path):
    generator, undated_count = random.Random(1), 0
    for _ in range(80):
        expected = date(2000, 1, 1) + timedelta(generator.randrange(8000))
        text = expected.strftime(generator.choice(DATE_FORMATS))
        content = format_tags(EventDate=text) + PLAIN
        messages, _, row = import_into_empty_history(tmp_path, content)
        if row.started:
            assert row.started.startswith(expected.isoformat()) and not messages, text
        else:
            assert f"`{text}` can mean" in messages
            undated_count += 1
    assert 0 < undated_count < 40


@pytest.mark.parametrize("name, code_page", ENCODED_NAMES)
def test_assumed_encoding_is_reported_with_decoded_names(tmp_path, name, code_page):
    text = format_tags(EventDate="2021.03.04") + PLAIN.replace("Ann", name)
    messages, record, _ = import_into_empty_history(tmp_path, text.encode(code_page))
    assert "--encoding" in messages and record.names[0] in messages
    _, record, _ = import_into_empty_history(tmp_path, text.encode(code_page), encoding=code_page)
    assert record.names[0] == name
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        messages, record, _ = import_into_empty_history(tmp_path, text.encode(encoding))
        assert (messages, record.names[0]) == ("", name)


@pytest.mark.parametrize("seed", range(8))
def test_stated_points_that_contradict_the_board_are_reported(log, tmp_path, seeded_dice, seed):
    generator = random.Random(seed)
    match = play_random_match(start_match(log), generator, 0)
    points = match.state.result.points
    stated_points = generator.choice([value for value in (2, 3, 4, 6) if value != points])
    text = export_match(log, match.id, "mat")
    assert import_into_empty_history(tmp_path, text)[0] == ""
    altered_text = text.replace(f"Wins {points} point", f"Wins {stated_points} point")
    messages, record, _ = import_into_empty_history(tmp_path, altered_text)
    assert (
        record.games[0].result.points == points and str(stated_points) in messages.split(": ", 1)[1]
    )
