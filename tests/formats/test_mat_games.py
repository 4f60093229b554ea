"""The plays, cube actions and results of .mat files."""

import pytest

from gammon.application.exporter import export_match
from gammon.rules.board import create_board
from tests.helpers.formats import get_score, list_plays, read_record
from tests.helpers.importing import (
    PLAIN,
    describe_games,
    format_game,
    get_messages,
    get_only_record,
    import_content,
    list_comments,
)

FREE_TEXT_HEADER = (
    "+--------------------+\n| Round 2: 19:30, table 4 |\n| 5 point match, 31: final |\n"
)
SNOWIE = "Illegal play (5;0;1;0;0;Bob;Ann;0;0;0;1;0;0;-2;0;0;0;0;5;0;3;0;0;0;-5;5;0;0;0;-2;0;-6;0;0;0;0;2;0;3;1;)"  # noqa: E501
HIT_ROW = "1) 61: 24/18 24/23   61: 13/7* 8/7"
RIGHT_INDENT = " " * 30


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
    assert import_record(PLAIN.replace(old, new)).gammon_id == import_record(PLAIN).gammon_id


@pytest.mark.parametrize("convert", [str.upper, str.lower, lambda line: " ".join(line.split())])
def test_parser_ignores_case_and_column_width(import_record, convert):
    assert (
        import_record("\n".join(map(convert, PLAIN.splitlines()))).gammon_id
        == import_record(PLAIN).gammon_id
    )


def test_comments_in_a_game_become_notes(import_record):
    record = import_record(PLAIN.replace("  3) 65", "; Too loose\n;----\n  3) 65"))
    assert list_comments(record) == ["Too loose"] and record.games[0].actions[3].comment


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
        ("2) Resign gammon", (0, 2)),
        ("2) Resigned Game", (1, 0)),
        ("2) Resigned Match", (5, 0)),
        (f"2) {RIGHT_INDENT}Resigned Game\n      Wins 2 points", (0, 2)),
        ("2) Resigned Game     Wins 1 point", (0, 1)),
        ("2) 21:", (0, 0)),
    ],
)
def test_resignation_uses_recorded_result(import_record, ending, expected_score):
    record = import_record(format_game(HIT_ROW, ending))
    assert get_score(record) == expected_score and "illegal" not in list_plays(record)


@pytest.mark.parametrize(
    "rows, expected_cube, expected_score",
    [
        (
            ["2) Beavers => 4   Takes", f"3){RIGHT_INDENT}21: 13/10", "     Wins 4 points"],
            4,
            (4, 0),
        ),
        (["2) Beavers => 4   Raccoons => 8", "3) Takes   Wins 8 points"], 8, (0, 8)),
        (["2) Beavers => 4   21: 13/10", "     Wins 4 points"], 4, (4, 0)),
        (["2) Beavers => 4   Drops", "     Wins 2 points"], 2, (2, 0)),
    ],
)
def test_beavers_round_trip_through_export(import_record, rows, expected_cube, expected_score):
    record = import_record(format_game("1) 31: 8/5 6/5  Doubles => 2", *rows, length=0))
    assert (record.source.timeline.state.cube, get_score(record)) == (expected_cube, expected_score)
    exported_text = export_match(record.source.log, record.gammon_id, "mat")
    assert describe_games(import_record(exported_text)) == describe_games(record)
    assert not ("Takes" in exported_text and "21:" in exported_text)  # the roll implies the take


def test_game_numbers_may_have_gaps(import_record):
    record = import_record(PLAIN.replace("Game 2\n Ann : 2", "Game 4\n Ann : 3"))
    assert [game.number for game in record.games] == [1, 4] and get_score(record) == (4, 0)


@pytest.mark.parametrize("play", ["8/6", SNOWIE])
def test_illegal_play_is_stored_flagged_and_reported(import_record, play):
    record = import_record(format_game(f"1) 31: {play}   31: 8/5 6/5"))
    assert list_plays(record) == ["illegal", "8/5 6/5"] and "3-1 at turn 1" in record.report_text
    exported_text = export_match(record.source.log, record.gammon_id, "mat")
    assert describe_games(import_record(exported_text)) == describe_games(record)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN + PLAIN[PLAIN.index("\n Game 2") :],
        PLAIN + PLAIN[PLAIN.index("\n Game 1") :],
        PLAIN[: PLAIN.index("  3)")] + PLAIN[PLAIN.index("\n Game 1") :],
    ],
)
def test_duplicate_game_is_stored_once_and_reported(log, tmp_path, import_record, text):
    assert "in the file twice" in get_messages(import_content(log, tmp_path, text))
    assert describe_games(get_only_record(log)) == describe_games(import_record(PLAIN))


@pytest.mark.parametrize("cube_code, expected", [("", (1, None)), ("/-2", (4, 0)), ("/1", (2, 1))])
def test_set_position_applies_to_the_next_action(cube_code, expected):
    line = f"; Set Pos=-----AB--------------ac---{cube_code}"
    text = format_game(HIT_ROW, line, f"2) {RIGHT_INDENT}21: 4/1")
    setup = read_record(text).games[0].actions[2]
    assert setup[:4] == (1, create_board({4: 1, 3: 3}, {6: 2, 5: 1}), *expected)
