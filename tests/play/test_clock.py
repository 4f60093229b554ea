import pytest
from freezegun import freeze_time

from gammon.events.match_config import TimeControl
from gammon.play.aggregate import MatchAggregate
from gammon.play.clock import create_time_control
from gammon.play.commands import (
    AnswerDouble,
    AnswerResignation,
    Double,
    EndTurn,
    Resign,
    Roll,
    StartNextGame,
)
from gammon.projections.clock import compute_decision_times
from gammon.projections.move_list import build_move_list
from gammon.projections.tables import update_summaries
from tests.helpers.matches import create_move, start_match

TIME_CONTROL = TimeControl(delay_seconds=10, bank_seconds=60)


@pytest.fixture
def frozen_time():
    with freeze_time("2022-06-30 18:00") as frozen_time:
        yield frozen_time


@pytest.fixture
def match(log, frozen_time):
    match = start_match(log, length=5, dice="typed", first_move="white", clock=TIME_CONTROL)
    match.start_clock()
    return match


def play_turn(match, frozen_time, seconds):
    match.execute_command(Roll((2, 1)))
    frozen_time.tick(seconds)
    match.execute_command(create_move((13, 2), (6, 1), end_turn=True))


def resume_match(match):
    resumed_match = MatchAggregate(match.log, match.id)
    resumed_match.start_clock()
    return resumed_match


@pytest.mark.parametrize(
    "preset, length, expected_seconds",
    [("tournament", 7, (12, 840)), ("speed", 5, (10, 120)), ("tournament", 0, (12, 120))],
)
def test_presets(preset, length, expected_seconds):
    time_control = create_time_control(preset, length)
    assert (time_control.delay_seconds, time_control.bank_seconds) == expected_seconds


def test_delay_is_used_first_and_never_saved(match, frozen_time):
    frozen_time.tick(4)
    assert match.clock.get_status() == ((60_000, 60_000), 6000, 0)
    play_turn(match, frozen_time, 0)
    play_turn(match, frozen_time, 12.5)
    assert match.clock.get_status() == ((60_000, 57_500), 10_000, 0)
    frozen_time.tick(11)
    assert match.clock.get_status() == ((59_000, 57_500), 0, 0)


def test_double_and_take_pass_the_clock_and_are_timed(match, frozen_time):
    play_turn(match, frozen_time, 3)
    for seconds, command in [(15, Double()), (20, AnswerDouble(True))]:
        frozen_time.tick(seconds)
        match.execute_command(command)
    play_turn(match, frozen_time, 11)
    assert match.clock.get_status().banks_ms == (50_000, 54_000)
    times = compute_decision_times(match.timeline)
    entries = build_move_list(match.timeline.get_game_line())
    assert [times[entry.version] for entry in entries] == [3000, 15_000, 20_000, 11_000]


def test_clock_stops_between_games(match, frozen_time):
    frozen_time.tick(14)
    match.execute_command(Resign(1))
    match.execute_command(AnswerResignation(True))
    frozen_time.tick(500)
    assert not match.update_clock() and match.clock.get_status().running_side is None
    match.execute_command(StartNextGame())
    assert match.clock.get_status() == ((56_000, 60_000), 10_000, 0)


def test_time_while_stopped_is_not_charged(match, frozen_time):
    frozen_time.tick(13.25)
    match.stop_clock()
    frozen_time.tick(5000)
    assert match.clock.get_status() == ((56_750, 60_000), 0, None)
    assert resume_match(match).clock.get_status() == ((56_750, 60_000), 0, 0)


def test_match_is_lost_on_time_across_a_kill(match, frozen_time, log):
    for _ in range(200):
        frozen_time.tick(0.25)
        assert not match.update_clock()
    frozen_time.tick(5000)
    match = resume_match(match)
    assert match.clock.get_status().banks_ms == (20_000, 60_000)
    frozen_time.tick(19.999)
    assert not match.update_clock()
    frozen_time.tick(0.001)
    assert match.update_clock() and not match.update_clock()
    assert match.state.finished and match.state.score == (0, 5)
    assert match.clock.get_status().banks_ms == (0, 60_000)
    update_summaries(log)
    sql = "SELECT won, ending, ends_match, time_ms, timed_count FROM games WHERE side = 0"
    assert log.query_rows(sql) == [(0, "timeout", 1, 70_000, 1)]


def test_late_command_loses_on_time(match, frozen_time):
    play_turn(match, frozen_time, 71)
    assert (match.state.result.ending, match.state.result.winner) == ("timeout", 1)


def test_loss_on_time_gives_the_winner_the_points_that_it_needs(match, frozen_time):
    for command in (Resign(2), AnswerResignation(True), StartNextGame()):
        match.execute_command(command)
    play_turn(match, frozen_time, 71)
    assert (match.state.result.points, match.state.score) == (3, (0, 5))


def test_undo_restores_the_banks_and_redo_charges_them_again(match, frozen_time):
    play_turn(match, frozen_time, 30)
    frozen_time.tick(25)
    match.undo_action()
    assert match.clock.get_status() == ((60_000, 60_000), 10_000, 0)
    match.redo_action()
    assert match.clock.get_status().banks_ms == (40_000, 60_000)


def test_undoing_a_step_gives_no_time_back(match, frozen_time):
    match.execute_command(Roll((2, 1)))
    frozen_time.tick(20)
    match.execute_command(create_move((13, 2)))
    match.undo_action()
    match.execute_command(create_move((13, 2), (6, 1)))
    match.execute_command(EndTurn())
    assert match.clock.get_status().banks_ms == (50_000, 60_000)


def test_clock_of_the_computer_never_runs(log, frozen_time):
    match = start_match(log, level="expert", first_side=1, clock=TIME_CONTROL)
    match.start_clock()
    frozen_time.tick(500)
    assert not match.update_clock() and match.clock.get_status().banks_ms == (60_000, 60_000)
