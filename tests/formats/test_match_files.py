"""Reading .mat files, both program-generated and handwritten."""

import csv
import os
import random
import threading

import pytest
from freezegun import freeze_time

from gammon.analysis.collections import list_saved_positions
from gammon.application.exporter import export_match
from gammon.application.maintenance import find_integrity_errors
from gammon.errors import GammonError
from gammon.events.codec import SCHEMA_VERSION, decode_event, encode_event
from gammon.events.log import EventLog
from gammon.formats.decoding import TextDecoder
from gammon.formats.plays import compute_closed_mask, resolve_play
from gammon.formats.readers import mat, mat_syntax
from gammon.formats.record import Play
from gammon.formats.record_builder import build_match_record
from gammon.importing import loading
from gammon.importing.conversion import convert_record
from gammon.importing.importer import import_paths
from gammon.importing.preparation import compute_import_id
from gammon.importing.watching import import_new_files
from gammon.play.decide import create_roll_event
from gammon.projections.history import list_matches
from gammon.projections.timeline import Timeline
from gammon.rules.movement import get_closed_mask
from gammon.rules.notation import format_play
from gammon.rules.turn import begin_turn, find_steps, generate_plays
from gammon.rules.variants import BACKGAMMON
from tests.helpers.formats import generate_records
from tests.helpers.importing import (
    PLAIN,
    SAMPLE_DIRECTORY,
    describe_games,
    format_game,
    format_tags,
    get_messages,
    get_only_record,
    import_content,
    invoke_command,
    list_comments,
    query_json,
    write_file,
)
from tests.helpers.matches import load_cases, mutate_text, parse_board

PLAIN_ID = "36dc9442e45a"
FREE_TEXT_HEADER = (
    "+--------------------+\n| Round 2: 19:30, table 4 |\n| 5 point match, 31: final |\n"
)
SNOWIE = "Illegal play (5;0;1;0;0;Bob;Ann;0;0;0;1;0;0;-2;0;0;0;0;5;0;3;0;0;0;-5;5;0;0;0;-2;0;-6;0;0;0;0;2;0;3;1;)"  # noqa: E501
HIT_ROW = "1) 61: 24/18 24/23   61: 13/7* 8/7"
RIGHT_INDENT = " " * 30
# Ann bears off her last checker, and Bob has borne none off: a gammon.
GAMMON_ROWS = (
    "1) 31: Illegal play (5;0;1;0;0;Bob;Ann;0;0;0;1;0;0;0;0;0;0;0;0;0;15;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;-1;0;3;1;)   21: 8/5",  # noqa: E501
    "2) 21: 1/off",
)
with open(SAMPLE_DIRECTORY / "expected.tsv", encoding="utf-8") as expected_file:
    SAMPLES = {row["file"]: row for row in csv.DictReader(expected_file, delimiter="\t")}


@pytest.fixture
def import_record(tmp_path):
    """Import text into an empty history. The record's warnings are the report's lines."""

    def import_text(text, file_encoding="utf-8", **options):
        log = EventLog(None)
        report = import_paths(log, [write_file(tmp_path, text, file_encoding)], **options)
        if report.failures:
            assert log.get_last_position() == 0
            raise GammonError(report.failures[0])
        record = build_match_record(log, *report.added_ids)
        record.warnings = get_messages(report)
        return record

    return import_text


def get_score(record):
    return record.source.timeline.state.score


def list_plays(record):
    return [
        "illegal" if action.is_illegal else format_play(action.steps)
        for game in record.games
        for action in game.actions
        if isinstance(action, Play)
    ]


@pytest.mark.parametrize("name", [name for name in SAMPLES if SAMPLES[name]["final_score"]])
def test_sample_imports_with_its_expected_result(path, name):
    expected = SAMPLES[name]
    assert invoke_command(path, "import", SAMPLE_DIRECTORY / name).exit_code == 0
    [match] = query_json(path, "history")
    assert "|".join(match["players"]) == expected["players"].replace("(any stand-in)", "Unknown")
    assert "{}-{}".format(*match["score"]) == expected["final_score"]
    assert match["games"] == int(expected["games"])
    assert match["finished"] == (name not in ("double-singular.mat", "drop-overpaid.mat"))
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


def test_overpaid_drop_scores_the_cube_and_is_reported(path):
    result = invoke_command(path, "import", SAMPLE_DIRECTORY / "drop-overpaid.mat")
    assert "Game 1 ends at 1-0, but the file begins the next game at 3-0" in result.stderr
    assert {row["player"]: row["points"] for row in query_json(path, "results")}["Ann"] == 1


def test_xgid_text_is_added_to_collection_once(log):
    sample_path = SAMPLE_DIRECTORY / "xgid-with-text.txt"
    summary = import_paths(log, [sample_path, sample_path]).summary
    assert summary == "Imported 0 matches; 1 position saved; 1 already here."
    [saved_position] = list_saved_positions(log)
    assert (saved_position.collection, sorted(saved_position.record.position.dice)) == (
        "Imported",
        [1, 3],
    )


def test_import_id_matches_release_1(import_record):
    [record] = mat.READER.read_matches(PLAIN.encode(), TextDecoder())
    assert compute_import_id(record) == import_record(PLAIN).gammon_id == PLAIN_ID


@pytest.mark.parametrize(
    "old, new",
    [
        ("25/21", "bar/21"),
        ("25/21", "Bar/21"),
        ("8/7* 8/7", "8/7*(2)"),
        ("8/7* 8/7", "8/7 8/7"),
        ("8/7* 8/7 24/23", "8/7*(2)24/23"),
        ("8/7* 8/7", "8/7*,8/7"),
        ("24/23 23/22", "24/22"),
        ("22/16 16/11", "22/16/11"),
        ("65: 22/16 16/11", "56: 22/11"),
        ("Ann : 0 ", "Ann: 0 "),
        ("Ann : ", "Ann,1615 : "),
        ("Takes", "Take"),
        ("Drops", "Pass"),
        ("  1)            ", "  1) Ann : 2    "),
        ("      Wins 2 points", "  5)  Wins 2 points"),
        ("      Wins 2 points", RIGHT_INDENT + "Wins 2 points"),
        ("      Wins 2 points", "  5)  Wins 4016 point"),
        ("      Wins 2 points", ""),
        (" Drops\n      Wins 1 point", " Drops\n" + RIGHT_INDENT + "Wins 1 point"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        (" ", "\N{NO-BREAK SPACE}"),
        (" 5 point", '\ufeff; [Player 1 "Bob"]\n; [Player 2 "Ann"]\n\n 5 point'),
        (" 5 point", FREE_TEXT_HEADER + " 5 point"),
        ("     ", "\t"),
    ],
)
def test_notation_variants_produce_same_match_id(import_record, old, new):
    assert old in PLAIN
    assert import_record(PLAIN.replace(old, new)).gammon_id == PLAIN_ID


@pytest.mark.parametrize("convert", [str.upper, str.lower, lambda line: " ".join(line.split())])
def test_parser_ignores_case_and_column_width(import_record, convert):
    assert import_record("\n".join(map(convert, PLAIN.splitlines()))).gammon_id == PLAIN_ID


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_detection_overrides_requested_encoding(import_record, encoding):
    record = import_record(PLAIN.replace("Ann", "Аня 山田 🎲"), encoding, encoding="cp1253")
    assert record.names == ("Аня 山田 🎲", "Bob") and "cp125" not in record.warnings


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
    assert f"{encoding} is assumed, which gives the names {name} and Bob" in record.warnings
    assert "--encoding" in record.warnings


@pytest.mark.parametrize("name, encoding", [("Γιώργος", "cp1253"), ("Işık", "windows-1254")])
def test_encoding_option_corrects_the_names(path, tmp_path, name, encoding):
    file_path = write_file(tmp_path, PLAIN.replace("Ann", name), encoding)
    stored_names = []
    for options in ((), ("--encoding", encoding), ()):
        invoke_command(path, "import", file_path, *options)
        [match] = query_json(path, "history")
        stored_names.append(match["players"][0])
    assert stored_names[0] != name and stored_names[1:] == [name, name]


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
        ("2021.03.04", "19.08", "2021-03-04T19:08"),
        ("2021-03-04", "", "2021-03-04T12:00"),
        ("20210304", "7:08 PM", "2021-03-04T19:08"),
        ("23.06.2024", "09:30", "2024-06-23T09:30"),
        ("6/23/2024", "", "2024-06-23T12:00"),
        ("05.05.2021", "", "2021-05-05T12:00"),
        ("4 March 2021", "", "2021-03-04T12:00"),
        ("Thu, Mar 4, 2021", "", "2021-03-04T12:00"),
        ("2021-03-04T10:20:30+02:00", "", "2021-03-04T08:20"),
        ("2099.01.01", "25.99", "2099-01-01T12:00"),
    ],
)
def test_date_is_read(import_record, date, time, expected):
    record = import_record(format_tags(EventDate=date, EventTime=time) + PLAIN)
    assert record.source.timeline.start_time.startswith(expected)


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
    assert record.metadata.started is None and cause in record.warnings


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


def test_comments_in_a_game_become_notes(import_record):
    record = import_record(PLAIN.replace("  3) 65", "; Too loose\n;----\n  3) 65"))
    assert list_comments(record) == ["Too loose"] and record.games[0].actions[3].comment


@pytest.mark.parametrize(
    "site, length, expected_length",
    [("BackgammonGalaxy", 16, 0), ("BackgammonGalaxy", 5, 5), ("Club", 16, 16)],
)
def test_galaxy_single_game_is_a_finished_money_game(import_record, site, length, expected_length):
    text = format_game("1)  Losses 1 point      Wins 1 point", length=length)
    record = import_record(format_tags(Site=site) + text)
    assert record.config.length == expected_length
    assert record.source.timeline.state.finished == ("money game" in record.warnings)


def test_hits_are_inferred_without_asterisk(import_record):
    for play in ("6/5*/4* 6/5 5/4", "6/4(2)"):
        text = format_game("1) 43: 24/20 24/21   61: 13/7 8/7", f"2) 21: 13/10   11: {play}")
        assert list_plays(import_record(text))[-1] == "6/5*/4*(2)"


@pytest.mark.parametrize("text", ["", "Cannot Move", "can't move"])
def test_roll_without_a_legal_play(import_record, text):
    record = import_record(format_game(HIT_ROW, f"2) 66: {text}   21: 13/10"))
    assert list_plays(record)[2:] == ["no play", "13/10"]


@pytest.mark.parametrize(
    "ending, expected_score",
    [
        ("2) 21: ???      Wins 1 point", (0, 1)),
        (f"2) 21:\n{RIGHT_INDENT}Wins 2 points", (0, 2)),
        ("2) Resigns\n   Wins 1 point", (0, 1)),
        ("2) Losses 2 point     Wins 2 point", (0, 2)),
        ("2) 21: bar/22  2)  Losses 2 point     Wins 2 point", (0, 2)),
        ("2) 21: bar/22    Losses 1 point\n  Wins 1 point", (1, 0)),
        (" Losses 2 point\n\n      Wins 2 point", (2, 0)),
        (f" Losses 2 point\n\n{RIGHT_INDENT}Wins 2 point", (0, 2)),
        ("2) 21: ????     Wins 4016 point", (0, 5)),
        ("2) 21:", (0, 0)),
    ],
)
def test_resignation_uses_recorded_result(import_record, ending, expected_score):
    record = import_record(format_game(HIT_ROW, ending))
    assert get_score(record) == expected_score and "illegal" not in list_plays(record)


@pytest.mark.parametrize(
    "length, ending, expected_score, expected_warning",
    [
        (5, "      Wins 2 points", (2, 0), None),
        (1, "      Wins 1 point", (1, 0), None),
        (5, "      Wins 1 point", (2, 0), "scores game 1 as 1, but it is worth 2 points"),
        (5, RIGHT_INDENT + "Wins 2 points", (2, 0), "gives game 1 to Bob, but the play shows"),
        (0, "      Wins 1 point", (1, 0), "the Jacoby rule is assumed"),
    ],
)
def test_claimed_result_is_validated_against_board(
    import_record, length, ending, expected_score, expected_warning
):
    record = import_record(format_game(*GAMMON_ROWS, ending, length=length))
    assert get_score(record) == expected_score
    assert (
        expected_warning in record.warnings
        if expected_warning
        else "The file" not in record.warnings
    )


@pytest.mark.parametrize(
    "rows, expected_cube, expected_score",
    [
        (
            ["2) Beavers => 4   Takes", f"3){RIGHT_INDENT}21: 13/10", "     Wins 4 points"],
            4,
            (4, 0),
        ),
        (["2) Beavers => 4   Raccoons => 8", "3) Takes   Wins 8 points"], 8, (0, 8)),
        (["2) Beavers => 4   Drops", "     Wins 2 points"], 2, (2, 0)),
    ],
)
def test_beavers_round_trip_through_export(import_record, rows, expected_cube, expected_score):
    record = import_record(format_game("1) 31: 8/5 6/5  Doubles => 2", *rows, length=0))
    assert (record.source.timeline.state.cube, get_score(record)) == (expected_cube, expected_score)
    exported_text = export_match(record.source.log, record.gammon_id, "mat")
    assert describe_games(import_record(exported_text)) == describe_games(record)


def test_game_numbers_may_have_gaps(import_record):
    record = import_record(PLAIN.replace("Game 2\n Ann : 2", "Game 4\n Ann : 3"))
    assert [game.number for game in record.games] == [1, 4] and get_score(record) == (4, 0)


@pytest.mark.parametrize("play", ["8/6", SNOWIE])
def test_illegal_play_is_stored_flagged_and_reported(import_record, play):
    record = import_record(format_game(f"1) 31: {play}   31: 8/5 6/5"))
    assert list_plays(record) == ["illegal", "8/5 6/5"] and "3-1 at turn 1" in record.warnings
    exported_text = export_match(record.source.log, record.gammon_id, "mat")
    assert describe_games(import_record(exported_text)) == describe_games(record)


INVALID_CONTENTS = {
    "line 1: this is not a match file": "Dear diary",
    "the file is empty": "",
    "line 5: there is no checker on point 23": PLAIN.replace("24/18", "23/17"),
    "line 5: there is no point 99": PLAIN.replace("24/18", "24/99"),
    "line 5: cannot read `24-18`": PLAIN.replace("24/18", "24-18"),
    "line 5: the play of 4-1 is missing": PLAIN.replace("13/9 24/23", "???"),
    "line 12: expected names and scores": PLAIN.replace("Ann : 2", "Ann"),
    "line 5: cannot read `11/11": PLAIN.replace("24/18", "11/" * 200 + "x"),
    "line 5: the file ends in the middle of a play": PLAIN[: PLAIN.index(" 24/23")],
    "line 12: the game has no line of names": PLAIN[: PLAIN.index("Ann : 2")].replace(
        "\n\n", "\n\n\n", 1
    ),
    "the game is over the limit of 5000 actions": format_game(*["1) 21:   21:"] * 2501),
    "too many illegal plays": format_game(*["1) 21: Cannot Move   21: Cannot Move"] * 99),
    "at most 64 points": PLAIN.replace("5 point m", "65 point m"),
    "line 20: there is no checker": PLAIN + PLAIN.replace("24/18", "23/17"),
    "over the limit of 10 MB": PLAIN + " " * loading.MAX_FILE_SIZE,
    "line 1: it comes from a newer": '{"gammon": 99, "match": "a", "players": ["A", "B"]}',
    "BGBlitz": '{"format":"BGF","version":"1.0"}',
    "ZIP archive": "PK\3\4",
}


@pytest.mark.parametrize("cause", INVALID_CONTENTS)
def test_import_error_includes_file_name_and_cause(import_record, cause):
    with pytest.raises(GammonError, match=rf"\.any: .*{cause}"):
        import_record(INVALID_CONTENTS[cause])


def test_session_over_game_limit_is_split(log, tmp_path, monkeypatch):
    for module in ("readers.mat_syntax", "merging.identity"):
        monkeypatch.setattr(f"gammon.formats.{module}.MAX_GAME_COUNT", 10)
    monkeypatch.setattr("gammon.formats.storing.MAX_BATCH_EVENT_COUNT", 20)
    games = [
        f"Game {index + 1}\nAnn : {index}  Bob : 0\n1) 31: 8/5 6/5\n      Wins 1 point\n"
        for index in range(mat_syntax.MAX_GAME_COUNT + 5)
    ]
    text = "0 point match\n" + "".join(games)
    assert "another begins with game 11" in get_messages(import_content(log, tmp_path, text))
    assert import_content(log, tmp_path, text).known_count == 2
    assert [row.games for row in list_matches(log)] == [10, 5]


@pytest.fixture
def archive_directory(tmp_path):
    directory = tmp_path / "archive"
    (directory / "2021/.trash").mkdir(parents=True)
    (directory / "a.mat").write_bytes(bytes(range(256)))
    (directory / "Thumbs.db").write_bytes(b"\1")
    (directory / "2021/.trash/c.mat").write_text(PLAIN.replace("Bob", "Di"))
    (directory / "2021/b.xg").write_text(PLAIN + PLAIN.replace("Bob", "Cy"))
    return directory


@pytest.mark.parametrize("in_process_size", [0, loading.MAX_IN_PROCESS_SIZE])
def test_directory_import_skips_invalid_file_and_is_idempotent(
    log, archive_directory, monkeypatch, in_process_size
):
    monkeypatch.setattr(loading, "MAX_IN_PROCESS_SIZE", in_process_size)
    progress = []
    assert (
        import_paths(log, [archive_directory], progress.append).summary
        == "Imported 2 matches; 1 file refused."
    )
    assert [update.percentage for update in progress] == [0, 50, 75]
    last_position = log.get_last_position()
    assert (
        import_paths(log, [archive_directory / "2021"]).summary
        == "Imported 0 matches; 2 already here."
    )
    assert log.get_last_position() == last_position


def test_history_in_an_imported_directory_is_not_read(log, path):
    assert import_paths(log, [path.parent]).summary == "Imported 0 matches."
    assert "the history itself" in import_paths(log, [path]).failures[0]


def test_cancelled_import_stores_complete_matches_and_is_resumable(log, tmp_path):
    paths = [write_file(tmp_path, PLAIN.replace("Bob", f"Bob {index}")) for index in range(10)]
    cancel_event = threading.Event()

    def cancel_at_50_percent(progress):
        if progress.percentage >= 50:
            cancel_event.set()

    report = import_paths(log, paths, cancel_at_50_percent, cancel_event=cancel_event)
    assert report.summary == "Imported 5 matches. The import was stopped."
    assert import_paths(log, paths).summary == "Imported 5 matches; 5 already here."


def test_watched_directory_imports_only_new_and_changed_files(log, archive_directory):
    assert import_new_files(log, archive_directory).summary == "Imported 2 matches."
    assert import_new_files(log, archive_directory).summary == "Imported 0 matches."
    (archive_directory / "new.mat").write_text(PLAIN.replace("Bob", "Di").replace("24/18", "23/17"))
    assert import_new_files(log, archive_directory).summary == "Imported 0 matches; 1 file refused."
    (archive_directory / "new.mat").write_text(PLAIN.replace("Bob", "Di"))
    os.utime(archive_directory / "new.mat", (0, 0))
    assert import_new_files(log, archive_directory).summary == "Imported 1 match."
    with pytest.raises(GammonError, match="cannot be found"):
        import_new_files(log, archive_directory / "missing")


@pytest.mark.parametrize("format_name", ["mat", "jsonl"])
def test_mutated_file_import_is_atomic(import_record, format_name):
    record, rng, rejected_count = import_record(PLAIN), random.Random(4), 0
    text = export_match(record.source.log, record.gammon_id, format_name)
    for _ in range(150):
        try:
            imported_record = import_record(mutate_text(text, rng))
        except GammonError:
            rejected_count += 1
        else:
            assert list(find_integrity_errors(imported_record.source.log)) == []
    assert 0 < rejected_count < 150


def test_resolved_steps_match_move_generator():
    rule_set = BACKGAMMON.rule_set
    for case in load_cases("backgammon-moves.jsonl.gz")[:400]:
        board, dice = parse_board(case), (max(case["dice"]), min(case["dice"]))
        turn = begin_turn(rule_set, board, dice)
        assert compute_closed_mask(rule_set, board) == get_closed_mask(rule_set, board)
        results = {result for _, result in generate_plays(turn)}
        for result in results:
            steps = tuple((step.source, step.die) for step in find_steps(turn, result))
            assert resolve_play(rule_set, board, dice, result) == (steps, result)
        other_turn = begin_turn(rule_set, board, (dice[0], dice[1] % 6 + 1))
        for _, result in generate_plays(other_turn):
            resolved_play = resolve_play(rule_set, board, dice, result)
            assert not resolved_play or resolved_play[1] in results


def test_converted_rolls_equal_create_roll_event_output(log, tmp_path):
    [record] = generate_records(1, seed=3)
    for event_type, data in convert_record(record).events:
        assert encode_event(decode_event(event_type, SCHEMA_VERSION, data.encode())) == data
    report = import_content(log, tmp_path, export_match(record.source.log, record.gammon_id, "mat"))
    timeline = Timeline.load_match(log, *report.added_ids)
    rolls = [node for node in timeline.nodes.values() if node.event.type == "rolled"]
    assert any(node.event.entries for node in rolls)
    for node in rolls:
        event = node.event
        assert event == create_roll_event(node.state, event.dice, "human", bool(event.opening))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN + PLAIN[PLAIN.index("\n Game 2") :],
        PLAIN + PLAIN[PLAIN.index("\n Game 1") :],
        PLAIN[: PLAIN.index("  3)")] + PLAIN[PLAIN.index("\n Game 1") :],
    ],
)
def test_duplicate_game_is_stored_once_and_reported(log, tmp_path, text):
    assert "in the file twice" in get_messages(import_content(log, tmp_path, text))
    assert get_only_record(log).gammon_id == PLAIN_ID


def test_score_gap_from_missing_game_is_reported(log, tmp_path):
    text = PLAIN.replace("Game 2", "Game 3").replace("Ann : 2", "Ann : 3")
    assert "begins the next game at 3-0" in get_messages(import_content(log, tmp_path, text))


def test_resigned_match_scores_at_least_cube_value(log, tmp_path):
    text = PLAIN[: PLAIN.index("Wins 2")].replace("Ann : 0", "Ann : 4") + "Wins 4016 points"
    import_content(log, tmp_path, text)
    assert get_only_record(log).games[0].result[:2] == (0, 2)


def test_results_mark_an_imported_player_with_the_computers_name(path, tmp_path):
    invoke_command(path, "import", write_file(tmp_path, PLAIN.replace("Ann", "Computer")))
    output = invoke_command(path, "results").stdout
    assert output.count("(imported)") == output.count("Computer (imported)") == 1
