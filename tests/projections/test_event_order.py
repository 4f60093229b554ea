"""Tests that setting the system clock back changes neither the attempts nor their assistance."""

from datetime import timedelta

import pytest
from freezegun import freeze_time

from gammon.play.commands import AnswerResignation, Resign, Roll, StartNextGame
from gammon.play.live_hints import record_hint_if_live
from gammon.projections.attempts import list_first_attempts
from gammon.projections.tables import update_summaries
from gammon.projections.timeline import Timeline
from tests.helpers.matches import create_move, create_position, start_match

POSITION = create_position(dice=(3, 1))
BLUNDER = create_move((6, 3), (6, 1), end_turn=True)
BEST_PLAY = create_move((8, 3), (6, 1), end_turn=True)


@pytest.fixture
def frozen_time():
    with freeze_time("2022-06-30 18:00") as frozen_time:
        yield frozen_time


@pytest.fixture(params=[("format 3", 1), ("format 3", 60), ("format 2", 60)], ids=str)
def set_clock_back(request, frozen_time, monkeypatch):
    """Format 2 stored the system's time even if it preceded the last event's."""
    format_name, minutes = request.param
    if format_name == "format 2":
        monkeypatch.setattr(Timeline, "get_next_timestamp", lambda timeline: None)
    return lambda: frozen_time.tick(timedelta(minutes=-minutes))


def test_first_play_stays_the_attempt(log, frozen_time, set_clock_back):
    match = start_match(log, POSITION)
    frozen_time.tick(120)
    match.execute_command(BLUNDER)
    blunder_version = match.timeline.head
    match.undo_action()
    set_clock_back()
    match.undo_turn_steps()
    match.execute_command(BEST_PLAY)
    [attempt] = list_first_attempts(match.timeline, 1)
    assert attempt.version == blunder_version


def test_play_after_a_hint_stays_assisted(log, frozen_time, set_clock_back):
    match = start_match(log, POSITION)
    frozen_time.tick(120)
    record_hint_if_live(log, POSITION)
    set_clock_back()
    match.load_new_events()
    match.execute_command(BEST_PLAY)
    assert [attempt.is_assisted for attempt in list_first_attempts(match.timeline, 1)] == [True]


def test_later_roll_does_not_make_an_earlier_play_assisted(log, frozen_time, set_clock_back):
    match = start_match(log, POSITION)
    frozen_time.tick(120)
    match.execute_command(BEST_PLAY)
    set_clock_back()
    match.execute_command(Roll())
    attempts = list_first_attempts(match.timeline, 1)
    assert [(attempt.choice, attempt.is_assisted) for attempt in attempts] == [
        ("play", False),
        ("roll", False),
    ]


def test_revealed_seed_does_not_make_an_earlier_game_assisted(log, frozen_time, set_clock_back):
    match = start_match(log, length=2, first_move="white")
    frozen_time.tick(120)
    for command in (Resign(1), AnswerResignation(True), StartNextGame()):
        match.execute_command(command)
    set_clock_back()
    for command in (Resign(1), AnswerResignation(True)):
        match.execute_command(command)
    match.undo_action()
    match.redo_action()
    update_summaries(log)
    assert match.timeline.assisted_games == {2}
    assert log.query_rows("SELECT DISTINCT game FROM games WHERE assisted") == [(2,)]
