import pytest

from gammon.application.transcription.details import (
    MatchDetails,
    correct_match_details,
    find_interrupted_transcription,
    list_transcriptions,
    parse_date,
    read_match_details,
    suggest_match_details,
)
from gammon.errors import CommandRejectedError
from gammon.play.aggregate import MatchAggregate
from gammon.projections.profile import PlayerRegistry
from tests.helpers.matches import start_match
from tests.helpers.transcription import create_transcription, list_moves

FOUR_TURNS = [*"318/5 6/5", *"6113/7 8/7", *"325/2 5/3", *"428/4 6/4", "Return"]


@pytest.fixture
def transcriber(transcriber):
    assert not transcriber.press_keys(*FOUR_TURNS)
    return transcriber


def test_correction_is_stored_by_enter_and_keeps_later_turns(transcriber):
    moves = transcriber.list_moves()
    transcriber.press_keys(*["Left"] * 3, *"53", "Escape")
    assert transcriber.list_moves() == moves
    assert not transcriber.press_keys(*["Left"] * 3, *"6524/13", "Return")
    assert transcriber.list_moves() == [moves[0], (1, "6-5  24/13"), *moves[2:]]
    assert transcriber.editor.cursor is None
    transcriber.press_keys("Control-z")
    assert transcriber.list_moves() == moves


def test_first_misfit_is_selected_also_after_a_restart(transcriber):
    moves = transcriber.list_moves()
    transcriber.press_keys("Home", *"24/20", "Return")
    transcriber.open_match(transcriber.match)
    editor = transcriber.editor
    assert editor.is_at_misfit and editor.draft.state.dice == (3, 2)
    assert "no checker" in editor.misfit.reason and len(transcriber.list_moves()) == 2
    transcriber.press_keys("Right", *"13/8", "Return")
    assert transcriber.list_moves()[2:] == [(0, "3-2  13/8"), moves[3]] and not editor.misfit


def test_two_missing_turns_are_inserted_and_deleted_one_at_a_time(transcriber):
    moves = transcriber.list_moves()
    transcriber.press_keys("Left", "Left", "Insert", *"6513/2", "Return")
    assert transcriber.editor.is_at_misfit
    transcriber.press_keys("Insert", *"2113/10", "Return")
    assert transcriber.list_moves() == [
        *moves[:2],
        (0, "6-5  13/2"),
        (1, "2-1  13/10"),
        *moves[2:],
    ]
    transcriber.press_keys(*["Left"] * 4, "Delete", "Delete")
    assert transcriber.list_moves() == moves


def test_missed_double_is_inserted_and_later_scores_follow(transcriber):
    transcriber.press_keys(*"dp", *"42")
    assert transcriber.match.state.score == (1, 0)
    assert not transcriber.press_keys("Home", "Right", "Right", *"dt")
    assert "owner" in transcriber.editor.misfit.reason
    transcriber.press_keys("Home", "Right", "Right", "Delete", "Delete", "Home", "Right", *"dt")
    assert transcriber.match.state.score == (2, 0) and transcriber.list_moves()[-1] == (0, "4-2")


def test_pass_corrected_to_take_lets_the_game_be_continued(transcriber):
    transcriber.press_keys(*"dp", *"42", "Left", "t")
    assert transcriber.editor.is_at_misfit
    assert not transcriber.press_keys(*"21", "Return", *"dp")
    assert transcriber.match.state.score == (0, 2) and transcriber.list_moves()[-1] == (0, "4-2")


def test_write_by_another_window_is_reported_and_loaded(transcriber):
    other_match = MatchAggregate(transcriber.match.log, transcriber.match.id)
    other_match.rebase_line(4, 5, [])
    assert transcriber.press_keys(*"31")
    assert transcriber.list_moves() == list_moves(other_match.timeline)


def test_details_are_corrected_without_losing_moves(transcriber, log):
    match, players, moves = transcriber.match, PlayerRegistry(log), transcriber.list_moves()
    details = read_match_details(match.timeline, players)._replace(
        player_names=("Bob", "Cy"), length=7, event="Open", date_text="2022-06-30 18:00"
    )
    correct_match_details(match, players, details)
    assert read_match_details(match.timeline, PlayerRegistry(log)) == details
    assert transcriber.list_moves() == moves
    with pytest.raises(CommandRejectedError, match="different names"):
        correct_match_details(match, players, details._replace(player_names=("Cy", " cy")))


def test_only_the_last_touched_match_is_an_interrupted_transcription(log):
    match = create_transcription(log)
    assert find_interrupted_transcription(log) == match.id
    start_match(log)
    assert find_interrupted_transcription(log) is None


def test_new_match_is_suggested_from_the_last_transcription(log):
    create_transcription(log, "narde", 3, event="Open", round="2")
    details = suggest_match_details(*list_transcriptions(log))
    assert details._replace(date_text="") == MatchDetails(("", ""), "narde", 3, False, event="Open")


def test_dates_are_stored_as_written():
    texts = " ", "30.06.2022", "2022-6-30  18:05"
    assert list(map(parse_date, texts)) == [None, "2022-06-30", "2022-06-30T18:05:00"]
    with pytest.raises(CommandRejectedError, match="Write the date"):
        parse_date("2022-02-30")
