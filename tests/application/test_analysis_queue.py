"""The background queue and `gammon analyse --all`, with real worker processes."""

import multiprocessing
import random
import subprocess

import psutil
import pytest

from gammon.analysis.batch import list_pending_games
from gammon.analysis.statistics import query_match_prs
from gammon.application.analysis_queue import AnalysisQueue, QueueStatus
from gammon.application.maintenance import find_integrity_errors
from gammon.play.profile import change_settings, set_match_removed
from tests.helpers.analysis import (
    TIMEOUT_SECONDS,
    ImmediateScheduler,
    invoke_cli,
    invoke_json,
    is_background_priority,
)
from tests.helpers.matches import (
    GAMMON_COMMAND,
    ROOT,
    create_blundered_game,
    create_move,
    create_position,
    play_random_match,
    start_match,
)


@pytest.fixture
def scheduler():
    return ImmediateScheduler()


@pytest.fixture
def queue(log, scheduler):
    queue = AnalysisQueue(log, scheduler)
    yield queue
    queue.shutdown()


def create_live_match(log):
    match = start_match(log, create_position(dice=(3, 1)))
    match.execute_command(create_move((6, 3), (6, 1), end_turn=True))
    return match


def test_pending_games_are_sorted_newest_first(log):
    older_match, removed_match, newer_match = (create_blundered_game(log) for _ in range(3))
    live_match = create_live_match(log)
    set_match_removed(log, removed_match.id, True)
    assert [game.match_id for game in list_pending_games(log)] == [newer_match.id, older_match.id]
    assert list_pending_games(log, includes_live_games=True)[0] == (live_match.id, None)


def test_queue_pauses_resumes_and_analyses_new_games_at_low_priority(log, queue, scheduler):
    matches, statuses = [create_blundered_game(log)], []
    queue.add_listener(statuses.append)
    queue.check_for_games()
    scheduler.run_until(multiprocessing.active_children)
    queue.pause_analysis()
    scheduler.run_until(lambda: not queue.is_busy)
    assert (multiprocessing.active_children(), query_match_prs(log)) == ([], {})
    queue.check_for_games()
    assert not queue.is_busy and statuses[-1].is_paused

    queue.resume_analysis()
    scheduler.run_until(multiprocessing.active_children)
    [worker] = multiprocessing.active_children()
    scheduler.run_until(lambda: is_background_priority(psutil.Process(worker.pid).nice()))
    matches.append(create_blundered_game(log))
    queue.check_for_games()
    scheduler.run_until(lambda: not queue.is_busy)
    assert set(query_match_prs(log)) == {match.id for match in matches}
    assert any(status.is_running for status in statuses) and statuses[-1] == QueueStatus()


def test_requested_game_is_analysed_once_while_queue_is_paused(log, scheduler):
    change_settings(log, background_analysis=False)
    queue, match, analyses = AnalysisQueue(log, scheduler), create_live_match(log), []
    queue.analyse_games(match.timeline, [match.timeline.head], analyses.append)
    assert queue.status.is_paused and analyses == []
    scheduler.run_until(lambda: not queue.is_busy)
    queue.analyse_games(match.timeline, [match.timeline.head], analyses.append)
    queue.shutdown()
    assert analyses[0] == analyses[1] and match.id in query_match_prs(log)


def test_analyse_all_resumes_after_kill_without_orphan_workers(log, path, scheduler):
    generator = random.Random(2)
    matches = [play_random_match(start_match(log, dice="typed"), generator, 0.05) for _ in range(8)]
    matches.append(create_live_match(log))
    command = [*GAMMON_COMMAND, "--db", path, "analyse", "--all", "--threads", "1"]
    process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    scheduler.run_until(lambda: query_match_prs(log))
    process.kill()
    # The pipe closes only when the workers have exited.
    process.communicate(timeout=TIMEOUT_SECONDS)
    stored_ids = set(query_match_prs(log))
    assert 0 < len(stored_ids) < len(matches) and list(find_integrity_errors(log)) == []
    reports = invoke_json(path, "analyse", "--all", "--threads", 2)
    assert {report["id"] for report in reports} == {match.id for match in matches} - stored_ids
    assert invoke_json(path, "analyse", reports[0]["id"]) == reports[0]
    assert invoke_cli(path, "analyse", "--all").stdout == "Analysed 0 games.\n"
