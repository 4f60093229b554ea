"""Exporting matches, and importing the exports."""

import random
import threading

import pytest

from gammon.application.exporter import export_match, save_match, save_matches, suggest_file_name
from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.formats.record import UnplayedRoll
from gammon.formats.record_builder import build_match_record
from gammon.play import commands
from gammon.rules.board import has_won
from gammon.rules.turn import generate_plays
from tests.helpers.importing import (
    PLAIN,
    describe_games,
    format_game,
    format_tags,
    get_only_record,
    import_content,
    invoke_command,
)
from tests.helpers.matches import (
    choose_random_command,
    create_position,
    play_random_match,
    start_match,
)

pytestmark = pytest.mark.usefixtures("seeded_dice")


@pytest.fixture
def round_trip_match(log, tmp_path):
    """Import a match's export into an empty history."""

    def import_match(match_id, format_name):
        other_log = EventLog(None)
        report = import_content(other_log, tmp_path, export_match(log, match_id, format_name))
        assert not report.failures
        return get_only_record(other_log)

    return import_match


@pytest.mark.parametrize(
    "options",
    [
        {"length": 0, "jacoby": True},
        {"length": 3, "names": ("#1 Fan", "Сергей")},
        {"length": 2, "names": (';A: "b", 12', "Game 2")},
        {"length": 5, "variant": "nackgammon"},
        {"length": 2, "doubling": False},
        {"length": 3, "variant": "tavla", "doubling": False},
        {"length": 0, "allows_beavers": True, "cube_limit": 8},
    ],
)
@pytest.mark.parametrize("format_name", ["mat", "sgf"])
def test_round_trip_preserves_match(log, round_trip_match, options, format_name):
    match = play_random_match(start_match(log, **options), random.Random(1), 0.01, 0.01)
    expected, record = build_match_record(log, match.id), round_trip_match(match.id, format_name)
    assert (record.names, record.config) == (expected.names, expected.config)
    assert describe_games(record) == describe_games(expected)


@pytest.mark.parametrize("format_name", ["mat", "sgf", "jsonl"])
@pytest.mark.parametrize("date", ["2021.03.04", ""])
def test_metadata_is_exported(log, tmp_path, round_trip_match, format_name, date):
    tags = format_tags(Site="Zürich", Event='The "Open"', Round="2", EventDate=date)
    tags += format_tags(Player_1_Elo="1612.5/40", Player_2_Elo="1500/0")
    [match_id] = import_content(log, tmp_path, tags + PLAIN).added_ids
    metadata = round_trip_match(match_id, format_name).metadata
    assert metadata[1:5] == ('The "Open"', "2", "Zürich", (1612.5, 1500))
    assert (f"{metadata.started:%Y.%m.%d}" if metadata.started else "") == date


@pytest.mark.parametrize("format_name", ["mat", "sgf", "jsonl"])
@pytest.mark.parametrize("time, expected", [("", "2021-03-04"), ("23.30", "2021-03-04T23:30:00")])
def test_time_is_exported_as_written(log, tmp_path, round_trip_match, format_name, time, expected):
    text = format_tags(EventDate="2021.03.04", EventTime=time) + PLAIN
    [match_id] = import_content(log, tmp_path, text).added_ids
    assert round_trip_match(match_id, format_name).source.timeline.start_time == expected
    assert suggest_file_name(log, match_id, ".sgf") == "2021-03-04_Ann_Bob.sgf"


@pytest.mark.parametrize("format_name", ["mat", "sgf", "jsonl"])
@pytest.mark.parametrize(
    "ending, result_row, points",
    [
        ("settled", "      Wins 4 points", 4),
        ("settled", "", 0),
        ("timeout", "      Wins 5 points", 5),
    ],
)
def test_irregular_ending_round_trips(
    log, tmp_path, round_trip_match, format_name, ending, result_row, points
):
    text = format_tags(Ending_1=ending) + format_game("1) 31: 8/5 6/5   21: 13/10", result_row)
    [match_id] = import_content(log, tmp_path, text).added_ids
    [game] = round_trip_match(match_id, format_name).games
    assert (game.result.points, game.result.ending) == (points, ending)


@pytest.mark.parametrize("format_name", ["mat", "sgf", "jsonl"])
@pytest.mark.parametrize("answer", ["take", "drop"])
def test_played_beaver_round_trips(log, round_trip_match, format_name, answer):
    match, rng = start_match(log, allows_beavers=True), random.Random(1)
    while match.state.turn_number < 2:
        match.execute_command(choose_random_command(match.state, rng, 0))
    for command in (commands.Double(), commands.Beaver(), commands.AnswerDouble(answer == "take")):
        match.execute_command(command)
    record = round_trip_match(match.id, format_name)
    assert [action.kind for action in record.games[0].actions[1:]] == ["double", "beaver", answer]
    assert describe_games(record) == describe_games(build_match_record(log, match.id))


def test_resigned_winning_roll_is_omitted_from_cells_and_round_trips(log, round_trip_match):
    """GNU Backgammon would auto-play the roll and record the resigning player as the winner."""
    match, rng = start_match(log, length=1), random.Random(1)
    with log.begin_transaction():
        while not (turn := match.state.turn) or not any(
            has_won(board) for _, board in generate_plays(turn)
        ):
            match.execute_command(choose_random_command(match.state, rng, 0))
    match.execute_command(commands.Resign(1))
    match.execute_command(commands.AnswerResignation(True))
    assert "???" not in export_match(log, match.id, "mat")
    record = round_trip_match(match.id, "mat")
    assert isinstance(record.games[0].actions[-1], UnplayedRoll)
    assert describe_games(record) == describe_games(build_match_record(log, match.id))


@pytest.mark.parametrize("variant", ["backgammon", "narde"])
def test_json_lines_round_trip_preserves_all_events(log, round_trip_match, variant):
    match = play_random_match(
        start_match(log, variant=variant, length=2), random.Random(3), 0.03, 0.02
    )
    match.write_note(5, 'A "note"\u2028 with $ and {braces}')
    record = round_trip_match(match.id, "jsonl")
    assert list(record.source.log.read_stream(match.id, 1)) == list(log.read_stream(match.id, 1))
    assert record.names == ("Ann", "Bob")


def test_mat_export_rejects_narde_and_setup_positions(log):
    for match in (start_match(log, variant="narde"), start_match(log, create_position())):
        with pytest.raises(GammonError, match="JSON Lines"):
            export_match(log, match.id, "mat")


@pytest.mark.parametrize(
    "name, expected_text", [("a.SGF", "GM[6]"), ("a.jsonl", '"gammon"'), ("a.x", "5 point match")]
)
def test_suffix_selects_the_format(log, tmp_path, name, expected_text):
    save_match(log, *import_content(log, tmp_path, PLAIN).added_ids, tmp_path / name)
    assert expected_text in (tmp_path / name).read_text()


def test_export_all_round_trips_every_match(log, path, tmp_path):
    for options in ({"names": ("../A", "B: c")}, {"variant": "narde"}):
        play_random_match(start_match(log, **options), random.Random(1), 0.05)
    directory = tmp_path / "all/matches"
    result = invoke_command(path, "export", "--all", "-o", directory, "--format", "sgf")
    assert "Exported 2 matches" in result.stdout and "written as JSON Lines" in result.stderr
    assert sorted(file.suffix for file in directory.iterdir()) == [".jsonl", ".sgf"]
    assert "2 already here" in invoke_command(path, "import", directory).stdout
    assert "Imported 2 matches" in invoke_command(tmp_path / "b.db", "import", directory).stdout


def test_batch_export_can_be_cancelled(log, tmp_path):
    match_ids, cancel_event = [start_match(log).id for _ in range(3)], threading.Event()
    report = save_matches(
        log, match_ids, tmp_path / "out", "mat", lambda *_: cancel_event.set(), cancel_event
    )
    assert report.exported_count == len(list((tmp_path / "out").iterdir())) == 1


@pytest.mark.parametrize(
    "arguments, message",
    [
        ((), "either"),
        (("--all",), "needs a folder"),
        (("a", "--format", "pdf"), "'pdf' is not one of"),
    ],
)
def test_export_usage_errors_name_the_cause(path, arguments, message):
    result = invoke_command(path, "export", *arguments)
    assert result.exit_code == 2 and message in result.stderr and not path.exists()
