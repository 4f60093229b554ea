import random

import pytest

from gammon.application.maintenance import find_integrity_errors
from gammon.events.log import EventLog
from gammon.rules.variants import VARIANTS
from tests.helpers.matches import create_position, play_random_match, start_match
from tests.helpers.transcription import generate_match_keys, list_moves


def test_next_roll_accepts_the_best_play_even_ahead_of_the_engine(transcriber):
    assert not transcriber.press_keys(*"316142")
    assert transcriber.list_moves() == [(0, "3-1  8/5 6/5"), (1, "6-1  13/7 8/7"), (0, "4-2")]


@pytest.mark.parametrize("variant", ["backgammon", "narde", "tavla"])
def test_lower_die_first_gives_the_opening_to_the_top_player(create_transcriber, variant):
    transcriber = create_transcriber(variant=variant)
    transcriber.press_keys(*"13")
    assert transcriber.list_moves() == [(1, "3-1")]
    transcriber.press_keys("s")
    assert transcriber.list_moves() == [(0, "3-1")]


@pytest.mark.parametrize(
    "text, expected_play",
    [
        ("24/18 13/10", "24/18 13/10"),
        ("13/1024/18", "24/18 13/10"),
        ("24/18/15", "24/15"),
        ("24/21 21/15", "24/15"),
        ("13/4", "13/4"),
        ("8/2 6/3 ", "8/2 6/3"),
        (" /2 /3", "8/2 6/3"),
        ("8/ 13/", None),
    ],
)
def test_typed_play_filters_the_list_and_the_next_roll_accepts_it(transcriber, text, expected_play):
    assert not transcriber.press_keys(*"63", *text)
    if expected_play:
        assert not transcriber.press_keys(*"21")
        assert transcriber.list_moves() == [(0, f"6-3  {expected_play}"), (1, "2-1")]
    else:
        options = transcriber.editor.draft.options
        assert [{step.source for step in option.steps} for option in options] == [{8, 13}] * 2


def test_notation_has_repeats_hits_and_the_bar(transcriber):
    assert not transcriber.press_keys(*"4113/9 24/23", *"4424/16*(2)", *"21bar/24 13/11", "Return")
    assert [text for _, text in transcriber.list_moves()[1:]] == [
        "4-4  24/16*(2)",
        "2-1  bar/24 13/11",
    ]


def test_a_hit_on_the_way_is_made_only_if_it_is_typed(transcriber):
    transcriber.press_keys(*"6213/7 13/11", *"6424/14")
    assert [step.hit for step in transcriber.editor.draft.selected_option.steps] == [False, True]
    transcriber.press_keys(*["BackSpace"] * 2, *"18*/14")
    assert [step.hit for step in transcriber.editor.draft.selected_option.steps] == [True, True]


@pytest.mark.parametrize(
    "keys, last_key, reason",
    [
        ("", "7", "from 1 to 6"),
        ("", "x", "does nothing"),
        ("3", "3", "opening"),
        ("3", "d", "second die"),
        ("", "d", "Throw"),
        ("31", "t", "Nobody has doubled"),
        ("31", "0", "from 1 to 6"),
        ("31", "9", "from 1 to 6"),
        ("318/", "2", "pips away"),
        ("316/", "0", "home"),
        ("618/", "1", "closed"),
        ("31d4", "2", "taken or refused"),
        ("31dt4261", "d", "owner"),
    ],
)
def test_refused_key_has_a_reason_and_stores_nothing(transcriber, keys, last_key, reason):
    assert not transcriber.press_keys(*keys)
    version = transcriber.match.timeline.version
    assert reason in transcriber.press_keys(last_key)
    assert transcriber.match.timeline.version == version


@pytest.mark.parametrize("text", ["14/11", "9/6 6/5", "24/13", "8/5 6/5 13/11 61"])
def test_no_part_of_an_impossible_play_is_taken_for_a_roll(transcriber, text):
    assert "press I" in transcriber.press_keys(*"31", *text, "Return")
    assert transcriber.list_moves() == [(0, "3-1")]
    assert not transcriber.press_keys("Escape", *"61")
    assert transcriber.list_moves()[0] == (0, "3-1  8/5 6/5")


def test_cube_keys_accept_the_play_and_a_roll_starts_the_next_game(create_transcriber):
    transcriber = create_transcriber(length=0, allows_beavers=True)
    assert not transcriber.press_keys(*"31dbt", *"61+-", *"24")
    texts = [text for _, text in transcriber.list_moves()]
    assert texts[1:4] == ["doubles to 2", "beavers", "takes"]
    assert (transcriber.match.state.game, transcriber.match.state.side) == (2, 1)


def test_resignation_after_an_unplayed_roll(transcriber):
    transcriber.press_keys(*"3161", "Up", "r")
    assert len(transcriber.editor.draft.options) == 6
    transcriber.press_keys("Return")
    assert transcriber.list_moves()[1:-1] == [(1, "6-1")]
    assert transcriber.match.state.result.ending == "resigned"


def test_illegal_play_is_typed_whole_and_kept_when_its_turn_is_stored_again(transcriber):
    assert "closed" in transcriber.press_keys(*"3113/12i", "Return")
    assert not transcriber.press_keys("BackSpace", *"1 6/8", "Return", *"61")
    assert transcriber.list_moves()[0] == (0, "3-1  illegal play")
    board = transcriber.match.state.white_board
    assert (board[11], board[8], board[6]) == (1, 4, 4)
    transcriber.press_keys("Home", "Return")
    assert transcriber.match.state.white_board == board


def test_backspace_reopens_the_previous_play_and_crosses_games(transcriber):
    transcriber.press_keys(*"3124/20", *"dp", *"52", "BackSpace")
    assert transcriber.match.state.game == 1
    transcriber.press_keys(*["BackSpace"] * 3)
    assert transcriber.list_moves() == [(0, "3-1")]
    assert transcriber.editor.draft.selected_option.board[20] == 1
    assert "nothing" in transcriber.press_keys("BackSpace", "BackSpace")


def test_enter_passes_a_turn_without_a_roll_only_when_closed_out(create_transcriber, log):
    position = create_position({25: 1}, {13: 3, **dict.fromkeys(range(1, 7), 2)})
    transcriber = create_transcriber(start_match(log, position, dice="imported"))
    assert not transcriber.press_keys("Return")
    assert "Roll the dice" in transcriber.press_keys("Return", *"21")
    assert transcriber.list_moves() == [(1, "2-1")]


def test_clicks_and_drags_filter_like_typed_points(transcriber):
    transcriber.press_keys(*"31")
    for point in (8, 8, 24, 23):
        transcriber.interpreter.click_point(point)
    transcriber.interpreter.drag_checker(13, 10)
    transcriber.press_keys("Return")
    assert transcriber.list_moves() == [(0, "3-1  24/23 13/10")]


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_match_is_typed_exactly_and_unassisted(create_transcriber, log, variant):
    source = start_match(EventLog(None), variant=variant, length=1, dice="typed")
    play_random_match(source, random.Random(3), double_probability=0)
    transcriber = create_transcriber(variant=variant, length=1)
    with log.begin_transaction():
        for key in generate_match_keys(source.timeline, transcriber.editor):
            assert not transcriber.press_keys(key)
    assert transcriber.list_moves() == list_moves(source.timeline)
    assert not transcriber.match.timeline.help_records and not list(find_integrity_errors(log))


def test_random_keys_raise_nothing_and_leave_a_valid_log(transcriber, log):
    generator = random.Random(1)
    keys = [*"123456" * 6, *"0789/ ()*dtprsibonx+-", "Control-z"]
    keys += "Return Return Up Down Left Left Right Home End Escape Insert Delete BackSpace".split()
    with log.begin_transaction():
        for key in generator.choices(keys, k=800):
            transcriber.press_keys(key)
    assert transcriber.match.timeline.version > 50 and not list(find_integrity_errors(log))
