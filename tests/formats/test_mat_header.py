"""The names, encodings, dates and tags of .mat files."""

import pytest
from freezegun import freeze_time

from gammon.errors import GammonError
from tests.helpers.formats import read_record
from tests.helpers.importing import (
    PLAIN,
    format_game,
    format_tags,
    import_content,
    invoke_command,
    query_json,
    write_file,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_detection_overrides_requested_encoding(import_record, encoding):
    record = import_record(PLAIN.replace("Ann", "Аня 山田 🎲"), encoding, encoding="cp1253")
    assert record.names == ("Аня 山田 🎲", "Bob") and "cp125" not in record.report_text


@pytest.mark.parametrize(
    "name, encoding",
    [
        *((name, "cp1251") for name in ("Оля", "Ян", "Юрий", "Аня Иванова")),
        *((name, "cp1252") for name in ("José", "Zoë", "Åsa", "Søren", "José Müller")),
    ],
)
def test_assumed_code_page_is_reported_with_the_names(import_record, name, encoding):
    record = import_record(PLAIN.replace("Ann", name), encoding)
    assert record.names == (name, "Bob")
    assert f"{encoding} is assumed, which gives the names {name} and Bob" in record.report_text
    assert "--encoding" in record.report_text


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_unknown_encoding_is_rejected(log, tmp_path, encoding):
    with pytest.raises(GammonError, match="is not a known encoding"):
        import_content(log, tmp_path, PLAIN, encoding=encoding)


def test_names_are_unicode_normalised(import_record):
    records = [import_record(PLAIN.replace("Ann", name)) for name in ("Le\u0301a", "Léa")]
    assert records[0].gammon_id == records[1].gammon_id


@pytest.mark.parametrize(
    "date, time, expected",
    [
        ("2021.03.04", "19.08", "2021-03-04T19:08:00"),
        ("2021-03-04", "", "2021-03-04"),
        ("20210304", "7:08 PM", "2021-03-04T19:08:00"),
        ("23.06.2024", "09:30", "2024-06-23T09:30:00"),
        ("6/23/2024", "", "2024-06-23"),
        ("05.05.2021", "", "2021-05-05"),
        ("4 March 2021", "", "2021-03-04"),
        ("Thu, Mar 4, 2021", "", "2021-03-04"),
        ("2021-03-04T10:20:30+02:00", "", "2021-03-04T08:20:30Z"),
        ("2099.01.01", "25.99", "2099-01-01"),
    ],
)
def test_date_is_read(import_record, date, time, expected):
    record = import_record(format_tags(EventDate=date, EventTime=time) + PLAIN)
    assert record.source.timeline.start_time == expected


@pytest.mark.parametrize(
    "date, cause",
    [
        ("03/04/2021", "can mean 2021-03-04 or 2021-04-03"),
        ("5.1.21", "can mean"),
        ("1899.12.30", "out of range"),
        ("2021.??.??", "is not a date"),
        ("", "gives no date"),
    ],
)
def test_invalid_date_is_omitted_with_warning(import_record, date, cause):
    record = import_record(format_tags(EventDate=date) + PLAIN)
    assert record.metadata.started is None and cause in record.report_text


def test_period_filter_excludes_undated_and_future_matches(path, tmp_path):
    future_text = format_tags(EventDate="2099.01.01") + PLAIN.replace("Bob", "Cy")
    with freeze_time("2022-07-01"):
        invoke_command(path, "import", write_file(tmp_path, PLAIN + future_text))
        result = invoke_command(path, "results", "--period", "today", "--json")
    assert result.stdout.strip() == "[]" and len(query_json(path, "results")) == 3


def test_tags_set_metadata_and_ratings_are_matched_by_name(import_record):
    tags = format_tags(Site="Zürich", Event="Open", Round="2", Match_ID="7", Transcriber="Cy")
    tags += format_tags(Player_1="Bob", Player_2="Ann", Player_1_Elo="1612,5/40")
    metadata = import_record(tags + PLAIN).metadata
    assert metadata[1:7] == ("Open", "2", "Zürich", (None, 1612.5), "Cy", "7")


@pytest.mark.parametrize(
    "site, length, expected_length",
    [("BackgammonGalaxy", 16, 0), ("BackgammonGalaxy", 5, 5), ("Club", 16, 16)],
)
def test_galaxy_single_game_is_a_finished_money_game(import_record, site, length, expected_length):
    text = format_game("1)  Losses 1 point      Wins 1 point", length=length)
    record = import_record(format_tags(Site=site) + text)
    assert record.config.length == expected_length
    assert record.source.timeline.state.finished == ("money game" in record.report_text)


@pytest.mark.parametrize(
    "rating, expected", [("1600.00/0", None), ("1600.00/12", 1600), ("1500.00/0", 1500)]
)
def test_placeholder_rating_is_no_rating(rating, expected):
    assert read_record(format_tags(Player_1_Elo=rating) + PLAIN).metadata.ratings[0] == expected


@pytest.mark.parametrize(
    "value, expected", [("1", (False, 4096)), ("8", (True, 8)), ("1024", (True, 4096))]
)
def test_cube_limit_tag_is_read(value, expected):
    config = read_record(format_tags(CubeLimit=value) + PLAIN).config
    assert (config.doubling, config.cube_limit) == expected


@pytest.mark.parametrize("name", ["(;GM[6]", "XGID=", '{"gammon"'])
def test_name_with_the_signature_of_another_format_is_a_name(name):
    text = format_tags(Player_1=name) + PLAIN.replace("Ann", name)
    assert read_record(text).names == (name, "Bob")
