"""The files in tests/import_samples, against its expected.tsv."""

import csv

import pytest

from gammon.events.log import EventLog
from gammon.formats.position_ids import format_xgid
from gammon.importing.importer import import_paths
from gammon.projections.history import list_matches
from gammon.rules.board import create_board
from tests.helpers.formats import list_plays, read_record
from tests.helpers.importing import SAMPLE_DIRECTORY, get_only_record, invoke_command, query_json
from tests.helpers.matches import START

with open(SAMPLE_DIRECTORY / "expected.tsv", encoding="utf-8") as expected_file:
    SAMPLES = {row["file"]: row for row in csv.DictReader(expected_file, delimiter="\t")}


def read_sample(name):
    return read_record((SAMPLE_DIRECTORY / name).read_bytes())


@pytest.mark.parametrize("name", [name for name in SAMPLES if SAMPLES[name]["final_score"]])
def test_sample_imports_with_its_expected_result(path, name):
    expected = SAMPLES[name]
    assert invoke_command(path, "import", SAMPLE_DIRECTORY / name).exit_code == 0
    [match] = query_json(path, "history")
    assert "|".join(match["players"]) == expected["players"].replace("(any stand-in)", "Unknown")
    assert "{}-{}".format(*match["score"]) == expected["final_score"]
    assert match["games"] == int(expected["games"])
    assert match["finished"] == (not expected["note_or_cause"].startswith("unfinished"))
    assert "illegal" not in list_plays(get_only_record(EventLog(path)))


@pytest.mark.parametrize(
    "name, cause",
    [
        ("blank-play.mat", "line 6: the play of 1-4 is missing"),
        ("variant-in-comment.mat", "Gammon does not play Backgammon +1"),
    ],
)
def test_invalid_sample_is_rejected_with_cause(path, name, cause):
    result = invoke_command(path, "import", SAMPLE_DIRECTORY / name)
    assert result.exit_code == 1 and cause in result.stderr
    assert query_json(path, "history") == []


def test_header_comments_set_date_and_jacoby_rule(log):
    import_paths(log, [SAMPLE_DIRECTORY / "date-and-jacoby-in-comment.mat"])
    assert get_only_record(log).config.jacoby
    assert list_matches(log)[0].started == "2021-03-04T10:20:30Z"


def test_missing_roll_is_no_action():
    assert len(read_sample("no-roll.mat").games[0].actions) == 3


def test_set_position_gives_capitals_to_the_left_player():
    setup = read_sample("set-pos-silent.mat").games[0].actions[0]
    assert setup[:4] == (0, create_board({24: 2, 13: 4, 8: 2, 7: 2, 6: 5}, START), 1, None)


def test_sgf_games_may_count_from_1():
    assert [game.number for game in read_sample("spec-game1.sgf").games] == [1, 2]


@pytest.mark.parametrize("name", ["co-none.sgf", "cube-limit.txt"])
def test_position_allows_no_double(name):
    assert read_sample(name).position_record.position.scoring_context.find_double_violation()


def test_xgid_allows_beavers():
    assert read_sample("beaver.txt").position_record.position.scoring_context.can_beaver


def test_snowie_position_is_read():
    position = read_sample("snowie-position.txt")
    expected = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:1:2:0:5:10"
    assert (format_xgid(position.position_record), position.names) == (expected, ("Ann", "Bob"))
