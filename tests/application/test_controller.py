"""Tests of `GameController` state transitions, without Tk."""

import heapq
import itertools
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from freezegun import freeze_time

from gammon.analysis.models import PlayAnalysis
from gammon.application.analysis_queue import AnalysisQueue
from gammon.application.automatic_play import PASS_DELAYS_MS
from gammon.application.controller import ErrorPause, GameController, TutorWarning
from gammon.application.maintenance import find_integrity_errors
from gammon.application.tasks import EngineExecutor
from gammon.errors import CommandRejectedError, GammonError
from gammon.events.log import VersionConflictError
from gammon.events.match import TurnEnded
from gammon.events.match_config import TimeControl
from gammon.events.settings import Settings
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.rules.turn import generate_plays, is_complete
from tests.helpers.matches import ROOT, START, create_move, create_position, start_match

TIMEOUT_SECONDS = 120  # the first wait may include compiling the engine
MATCH_ID = "0123456789"
CLOSED_BOARD = {point: 2 for point in range(1, 7)}


class VirtualScheduler:
    """Runs timers in order on a virtual clock."""

    def __init__(self):
        self.time_ms = 0
        self._timers, self._callbacks, self._timer_ids = [], {}, itertools.count(1)

    def call_later(self, delay_ms, callback):
        timer_id = next(self._timer_ids)
        heapq.heappush(self._timers, (self.time_ms + delay_ms, timer_id))
        self._callbacks[timer_id] = callback
        return timer_id

    def cancel_timer(self, timer_id):
        self._callbacks.pop(timer_id, None)

    def run_until(self, condition):
        deadline = time.perf_counter() + TIMEOUT_SECONDS
        while not condition():
            assert self._timers, "condition is false and no timer is pending"
            assert time.perf_counter() < deadline, f"timed out after {TIMEOUT_SECONDS} seconds"
            self._run_next_timer()
            time.sleep(0.0005)  # yields to the worker threads

    def run_for(self, duration_ms):
        end_time_ms = self.time_ms + duration_ms
        while self._timers and self._timers[0][0] <= end_time_ms:
            self._run_next_timer()
        self.time_ms = end_time_ms

    def cancel_all_timers(self):
        self._callbacks.clear()

    def _run_next_timer(self):
        self.time_ms, timer_id = heapq.heappop(self._timers)
        self._callbacks.pop(timer_id, lambda: None)()

    def run_until_idle(self):
        self.run_until(lambda: not self._callbacks)


@pytest.fixture
def scheduler():
    return VirtualScheduler()


@pytest.fixture
def analysis_queue(log, scheduler):
    queue = AnalysisQueue(log, scheduler)
    queue.pause_analysis()
    yield queue
    queue.shutdown()


@pytest.fixture
def create_controller(scheduler, analysis_queue, seeded_dice):
    executor = EngineExecutor(scheduler)

    def create_controller(match, **settings):
        settings = Settings(**{"animation": "instant", **settings})
        controller = GameController(match, lambda: settings, executor, analysis_queue, scheduler)
        controller.resume_play()
        return controller

    yield create_controller
    executor.shutdown()


def list_event_types(match):
    return [stored_event.event.type for stored_event in match.log.read_stream(match.id)]


def is_after_own_play(match):
    """Return whether the human is to roll, and last acted by ending a turn."""
    events = (node.event for node in match.timeline.iterate_ancestors())
    last_event = next((event for event in events if getattr(event, "by", "") == "human"), None)
    return match.state.phase == "rolling" and isinstance(last_event, TurnEnded)


def request_final_hint(controller, scheduler):
    controller.request_hint()
    scheduler.run_until(lambda: controller.view_state.hint.is_final)
    return controller.view_state.hint


def test_controller_imports_neither_tkinter_nor_numba():
    script = "import sys, gammon.application.controller; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"tkinter", "numba"} & set(modules)


def test_full_match_with_tutor_hints_undo_and_computer_replies(
    log, create_controller, scheduler, analysis_queue, monkeypatch
):
    queue_checks = []
    monkeypatch.setattr(analysis_queue, "check_for_games", lambda: queue_checks.append(match.state))
    # The match id seeds the computer's errors.
    fixed_secrets = SimpleNamespace(token_hex=lambda byte_count: MATCH_ID)
    monkeypatch.setattr("gammon.play.aggregate.secrets", fixed_secrets)
    match = start_match(log, level="casual", length=3)
    controller = create_controller(match)
    view_states = [controller.view_state]
    controller.add_listener(view_states.append)
    undone_games = set()
    while not match.state.finished:
        view_state = view_states[-1]
        state = view_state.state
        assert state is match.state
        if isinstance(view_state.dialog, TutorWarning):
            controller.retry_decision()
            request_final_hint(controller, scheduler)
            controller.play_hint()
        elif state.result:
            assert view_state.report.game == state.game
            controller.submit_command(commands.StartNextGame())
        elif state.resignation:
            controller.submit_command(commands.AnswerResignation(True))
        elif state.is_doubled:
            controller.submit_command(commands.AnswerDouble(True))
        elif state.game not in undone_games and is_after_own_play(match):
            undone_games.add(state.game)
            controller.undo_action()
            controller.submit_command(commands.EndTurn())
            scheduler.run_until_idle()
            assert match.state == state  # the reply is deterministic for the same dice
        elif not state.turn:
            controller.submit_command(commands.Roll())
        elif is_complete(state.turn):
            controller.submit_command(commands.EndTurn())
        else:
            controller.submit_command(commands.Move(next(generate_plays(state.turn))[0]))
        scheduler.run_until_idle()
    assert {"second_try_offered", "hint_shown", "undone"} <= set(list_event_types(match))
    assert max(match.state.score) >= 3 and view_states[-1].report.result == match.state.result
    assert queue_checks[-1].finished
    assert list(find_integrity_errors(log)) == []


def test_first_attempt_is_rated_after_tutor_warning(log, create_controller, scheduler):
    match = start_match(log, create_position(dice=(3, 1)), level="beginner")
    controller = create_controller(match)
    controller.submit_command(create_move((6, 3), (6, 1)))
    controller.submit_command(commands.EndTurn())
    assert not controller.view_state.can_act
    scheduler.run_until_idle()
    blunder = controller.view_state.dialog.blunder
    controller.retry_decision()
    assert not match.state.steps
    controller.submit_command(create_move((8, 3), (6, 1)))
    controller.submit_command(commands.EndTurn())
    scheduler.run_until_idle()
    controller.submit_command(commands.Resign(3))
    scheduler.run_until_idle()
    checker_statistics = controller.view_state.report.players[0].checker
    assert checker_statistics.loss == pytest.approx(blunder.loss, abs=0.01)
    assert blunder.loss > 0.12


@pytest.mark.parametrize("threshold, expects_warning", [("doubtful", True), ("very_bad", False)])
def test_tutor_warning_depends_on_threshold(
    log, create_controller, scheduler, threshold, expects_warning
):
    match = start_match(log, create_position(dice=(6, 5)))
    controller = create_controller(match, tutor="on", tutor_threshold=threshold)
    controller.submit_command(create_move((24, 6), (13, 5)))
    controller.submit_command(commands.EndTurn())
    scheduler.run_until_idle()
    assert isinstance(controller.view_state.dialog, TutorWarning) == expects_warning
    assert match.state.side == (0 if expects_warning else 1)


def test_confirmed_missed_double_leaves_checker_play_unassisted(log, create_controller, scheduler):
    match = start_match(log, create_position({2: 1, 3: 1}, {1: 1}, owner="centre"))
    controller = create_controller(match, tutor="on")
    controller.submit_command(commands.Roll())
    scheduler.run_until_idle()
    assert not match.state.dice
    controller.confirm_decision()
    assert match.state.dice and not match.timeline.has_seen_help(match.state.decision)


def test_play_hint_is_deferred_until_analysis_is_final(log, create_controller, scheduler):
    match = start_match(log, create_position(dice=(3, 1)))
    controller = create_controller(match)
    controller.request_hint()
    controller.play_hint()
    assert not match.state.steps
    scheduler.run_until_idle()
    assert match.state.current_board[5] == 2 and controller.view_state.hint is None


@pytest.mark.parametrize("steps, step_count", [([(6, 1)], 1), ([(24, 3), (24, 1)], 2)])
def test_hint_completes_partial_play_and_replaces_complete_play(
    log, create_controller, scheduler, steps, step_count
):
    match = start_match(log, create_position(dice=(3, 1)))
    controller = create_controller(match)
    controller.submit_command(create_move(*steps))
    analysis = request_final_hint(controller, scheduler).analysis
    assert isinstance(analysis, PlayAnalysis) and len(analysis.best.steps) == step_count
    controller.play_hint()
    assert (match.state.current_board[5], match.state.current_board[24]) == (2, 2)


def test_hint_remains_visible_until_play_is_complete(log, create_controller, scheduler):
    match = start_match(log, create_position(dice=(3, 1)))
    controller = create_controller(match)
    request_final_hint(controller, scheduler)
    controller.submit_command(create_move((8, 3)))
    scheduler.run_until_idle()
    assert controller.view_state.hint.best_command == create_move((6, 1))
    controller.submit_command(create_move((6, 1)))
    assert controller.view_state.hint is None and list_event_types(match).count("hint_shown") == 1


def test_hint_without_decision_is_rejected_and_not_recorded(log, create_controller):
    match = start_match(log, create_position({25: 1, 6: 14}, CLOSED_BOARD, (6, 5)))
    with pytest.raises(CommandRejectedError, match="entry is closed"):
        create_controller(match).request_hint()
    assert "hint_shown" not in list_event_types(match)


def test_turn_without_legal_play_ends_after_delay(log, create_controller, scheduler):
    match = start_match(log, create_position({25: 1, 6: 14}, CLOSED_BOARD, (6, 5)))
    create_controller(match, animation="normal", tutor="on")
    scheduler.run_until(lambda: match.state.side == 1)
    assert scheduler.time_ms == PASS_DELAYS_MS["normal"]


def test_partially_blocked_turn_does_not_end_automatically(log, create_controller, scheduler):
    match = start_match(log, create_position({25: 2, 6: 13}, {6: 2, 13: 13}, (6, 5)))
    create_controller(match).submit_command(create_move((25, 5)))
    scheduler.run_until_idle()
    assert match.state.side == 0 and is_complete(match.state.turn)


def test_computer_offers_resignation_once_for_certain_loss(log, create_controller, scheduler):
    match = start_match(log, create_position({6: 14}, {1: 4}), side=1, level="expert")
    controller = create_controller(match)
    scheduler.run_until_idle()
    assert (match.state.resignation.side, match.state.resignation.size) == (1, 1)
    controller.submit_command(commands.AnswerResignation(False))
    scheduler.run_until_idle()
    controller.submit_command(commands.Roll())
    controller.submit_command(commands.Move(next(generate_plays(match.state.turn))[0], True))
    scheduler.run_until_idle()
    assert list_event_types(match).count("resignation_offered") == 1
    assert match.state.turn_number == 4


def test_computer_does_not_resign_while_it_can_save_gammon(log, create_controller, scheduler):
    match = start_match(log, create_position({6: 14, 9: 1}, {1: 4}), side=1, level="expert")
    create_controller(match)
    scheduler.run_until_idle()
    assert "resignation_offered" not in list_event_types(match) and match.state.side == 0


def test_undo_cancels_pending_computer_search(log, create_controller, scheduler):
    match = start_match(log, create_position(dice=(3, 1)), level="master")
    controller = create_controller(match)
    controller.submit_command(create_move((8, 3), (6, 1), end_turn=True))
    scheduler.run_until(lambda: controller.is_computer_deciding)
    controller.undo_action()
    version = match.timeline.version
    scheduler.run_until_idle()
    assert match.timeline.version == version and match.state.side == 0


def test_suspended_game_does_not_advance(log, create_controller, scheduler):
    match = start_match(log, create_position(dice=(3, 1)), side=1, level="expert")
    controller = create_controller(match)
    controller.suspend_play()
    scheduler.run_until_idle()
    assert match.state.side == 1
    controller.resume_play()
    scheduler.run_until_idle()
    assert match.state.side == 0


def test_version_conflict_publishes_concurrent_writer_state(log, create_controller):
    match = start_match(log, create_position(START, START, (3, 1)))
    controller, view_states = create_controller(match), []
    controller.add_listener(view_states.append)
    MatchAggregate(log, match.id).execute_command(create_move((8, 3)))
    with pytest.raises(VersionConflictError):
        controller.submit_command(create_move((13, 3)))
    assert view_states[-1].state.current_board[5] == 1


def test_search_exception_pauses_play_until_dialog_is_dismissed(
    log, create_controller, scheduler, monkeypatch
):
    match = start_match(log, create_position(dice=(3, 1)), side=1, level="expert")
    with monkeypatch.context() as patch:
        patch.setattr("gammon.play.computer.choose_computer_command", lambda *_: 1 / 0)
        controller = create_controller(match)
        with pytest.raises(ZeroDivisionError):
            scheduler.run_until_idle()
    controller.pause_after_error()
    scheduler.run_until_idle()
    assert controller.view_state.dialog == ErrorPause() and match.state.side == 1
    controller.dismiss_dialog()
    scheduler.run_until_idle()
    assert match.state.side == 0


@pytest.fixture
def pass_seconds(scheduler):
    """Freeze the time, and return a function that advances it and runs the clock's timer."""
    with freeze_time(ignore=["_pytest.timing"]) as frozen_time:

        def pass_seconds(second_count):
            for _ in range(second_count):
                frozen_time.tick()
                scheduler.run_for(1000)

        yield pass_seconds


def start_timed_match(log):
    clock = TimeControl(delay_seconds=10, bank_seconds=30)
    return start_match(log, length=3, first_move="white", dice="typed", clock=clock)


def get_bank_seconds(controller):
    return tuple(bank_ms / 1000 for bank_ms in controller.match.clock.get_status().banks_ms)


def test_turn_passes_the_clock_and_undo_restores_the_banks(log, create_controller, pass_seconds):
    controller = create_controller(start_timed_match(log))
    controller.submit_command(commands.Roll((3, 1)))
    pass_seconds(14)
    controller.submit_command(create_move((8, 3), (6, 1), end_turn=True))
    pass_seconds(17)
    assert get_bank_seconds(controller) == (26, 23)
    controller.undo_action()
    assert get_bank_seconds(controller) == (30, 30)


def test_clock_stops_while_paused_hidden_or_between_games(log, create_controller, pass_seconds):
    controller = create_controller(start_timed_match(log))
    pass_seconds(11)

    def resign_game():
        controller.submit_command(commands.Resign(1))
        controller.submit_command(commands.AnswerResignation(True))

    for stop_clock, start_clock in (
        (controller.toggle_pause, controller.toggle_pause),
        (controller.suspend_play, controller.resume_play),
        (resign_game, lambda: controller.submit_command(commands.StartNextGame())),
    ):
        stop_clock()
        pass_seconds(100)
        start_clock()
        assert get_bank_seconds(controller) == (29, 30)


def test_match_is_lost_on_time_across_a_kill(log, create_controller, scheduler, pass_seconds):
    match_id = create_controller(start_timed_match(log)).match.id
    pass_seconds(35)
    scheduler.cancel_all_timers()
    pass_seconds(100)
    controller = create_controller(MatchAggregate(log, match_id))
    pass_seconds(4)
    assert get_bank_seconds(controller) == (1, 30) and not controller.match.state.result
    pass_seconds(1)
    state = controller.view_state.state
    assert state.finished and (state.result.ending, state.score) == ("timeout", (0, 3))


def test_clock_that_cannot_be_stored_pauses_the_game(log, create_controller, pass_seconds):
    controller = create_controller(start_timed_match(log))
    log.query_rows("PRAGMA query_only = ON")
    with pytest.raises(GammonError):
        pass_seconds(12)
    controller.pause_after_error()
    assert controller.view_state.dialog == ErrorPause()
    assert controller.match.clock.running_side is None
