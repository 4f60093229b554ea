"""The queue of rollouts, and the study that shows them."""

import pytest

from gammon.analysis.models import is_rolled_out
from gammon.analysis.rollouts import list_rollouts
from gammon.application.position_study import PositionStudy, StudySubject
from gammon.application.rollout_queue import RolloutQueue
from gammon.application.tasks import EngineExecutor
from gammon.events.log import EventLog
from gammon.events.rollouts import RolloutSettings
from gammon.rules.position_record import PositionRecord
from tests.helpers.analysis import ImmediateScheduler, analyse_decisions
from tests.helpers.matches import create_blundered_game, create_position

SHORT_SETTINGS = RolloutSettings(trial_count=12, truncation=2)
LONG_SETTINGS = RolloutSettings(trial_count=1_000_000, truncation=2)


@pytest.fixture
def scheduler():
    return ImmediateScheduler()


@pytest.fixture
def queue(log, scheduler):
    queue = RolloutQueue(log, scheduler)
    yield queue
    queue.shutdown()


@pytest.fixture
def study(log, scheduler, queue):
    executor = EngineExecutor(scheduler)
    yield PositionStudy(log, executor, executor, lambda: None, queue)
    executor.shutdown()


def test_trials_are_kept_on_shutdown_and_the_rollout_resumes(log, scheduler, queue):
    queue.start_rollout(create_position(owner="centre"), [], LONG_SETTINGS)
    scheduler.run_until(lambda: queue.pending[0].trial_count)
    trial_count = queue.pending[0].trial_count
    queue.shutdown()
    [rollout] = list_rollouts(EventLog(log.path))
    assert (rollout.trial_count, rollout.is_pending) == (trial_count, True)

    new_queue = RolloutQueue(log, scheduler)
    new_queue.resume_rollouts()
    scheduler.run_until(lambda: new_queue.pending[0].trial_count > trial_count)
    new_queue.stop_all()
    new_queue.shutdown()
    [rollout] = list_rollouts(log)
    assert rollout.trial_count > trial_count and not rollout.is_pending


def test_new_request_runs_first_and_the_earlier_one_continues(scheduler, queue):
    queue.start_rollout(create_position(owner="centre"), [], LONG_SETTINGS)
    queue.start_rollout(create_position(cube=2, owner="me"), [], SHORT_SETTINGS)
    scheduler.run_until(lambda: len(queue.pending) == 1 and queue.pending[0].trial_count)
    assert [rollout.is_pending for rollout in queue.list_rollouts()] == [False, True]


def test_mistakes_of_a_match_are_queued_once(log, scheduler, queue):
    match = create_blundered_game(log)
    blunder = analyse_decisions(match)[0]
    assert [queue.queue_mistakes(match.timeline, SHORT_SETTINGS) for _ in range(2)] == [1, 0]
    scheduler.run_until(lambda: not queue.pending)
    [rollout] = list_rollouts(log)
    assert {blunder.played_board, blunder.analysis.best.board} <= set(rollout.boards)
    assert (rollout.trial_count, rollout.match_ids) == (12, (match.id,))


def test_study_shows_extends_and_discards_a_rollout(log, scheduler, study):
    match, refined_counts = create_blundered_game(log), []
    blunder = analyse_decisions(match)[0]
    study.on_refined = lambda: refined_counts.append(study.analysis.best.trial_count)
    study.show_analysis(StudySubject(blunder.record, blunder.choice, match.id), blunder.analysis)
    for _ in range(2):
        study.start_rollout(RolloutSettings(trial_count=2))
        assert not study.can_roll_out and study.progress == 0
        scheduler.run_until(lambda: study.can_roll_out)
    assert not is_rolled_out(study.verdict) and "verdict stands" in study.status_text
    study.discard_rollout()
    assert (study.analysis, study.status_text, refined_counts) == (blunder.analysis, "", [2, 4, 0])


def test_study_stores_a_deeper_search(scheduler, study):
    subject = StudySubject(PositionRecord(create_position({6: 3, 9: 2}, {8: 5}, dice=(2, 1))))
    study.request_analysis(subject, "master")
    scheduler.run_until(lambda: study.can_deepen)
    study.start_deeper_search()
    scheduler.run_until(lambda: not study.is_deepening)
    study.request_analysis(subject, "master")
    scheduler.run_until(lambda: study.can_deepen)
    assert [play.depth for play in study.plays[:3]] == [3, 3, 2]


def test_running_rollout_does_not_restart_the_score_grid(scheduler, study):
    record = PositionRecord(create_position({6: 8}, {6: 8}, owner="centre"))
    study.request_analysis(StudySubject(record), "master")
    scheduler.run_until(lambda: study.can_roll_out)
    study.start_rollout(LONG_SETTINGS)
    study.toggle_view("scores")
    scheduler.run_until(lambda: study.score_grid and len(study.score_grid.analyses) == 49)
    grid, trial_count = study.score_grid, study.rollout.trial_count
    scheduler.run_until(lambda: study.rollout.trial_count > trial_count)
    assert study.score_grid is grid
