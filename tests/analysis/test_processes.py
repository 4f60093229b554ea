"""The process pool, with real worker processes."""

import multiprocessing
import os
import time

import psutil
import pytest

from gammon.errors import GammonError
from gammon.i18n import get_language, set_language
from gammon.processes import ProcessPool, WorkerExitError
from gammon.rules.position import ScoringContext
from tests.helpers.analysis import is_background_priority

TIMEOUT_SECONDS = 120


def test_worker_has_parent_language_and_background_priority():
    set_language("ru")
    try:
        with ProcessPool(1, is_background=True) as pool:
            assert pool.submit(get_language).result() == "ru"
            assert is_background_priority(psutil.Process(pool.submit(os.getpid).result()).nice())
    finally:
        set_language("en")


def test_results_keep_their_order_and_errors_reach_the_caller():
    with ProcessPool(2) as pool:
        with pytest.raises(GammonError, match="power of two"):
            pool.submit(ScoringContext(cube=3).validate).result()
        with pytest.raises(RuntimeError, match="ZeroDivisionError"):
            pool.submit(divmod, 1, 0).result()
        assert list(pool.map(abs, range(0, -50, -1))) == list(range(50))


def test_exit_of_a_worker_fails_its_future():
    with ProcessPool(1) as pool, pytest.raises(WorkerExitError):
        pool.submit(os._exit, 1).result(TIMEOUT_SECONDS)


@pytest.mark.parametrize("waits_for_start", [False, True])
def test_shutdown_kills_workers_and_cancels_queued_calls(waits_for_start):
    with ProcessPool(2) as pool:
        if waits_for_start:
            pool.submit(os.getpid).result()
        futures = [pool.submit(time.sleep, TIMEOUT_SECONDS) for _ in range(4)]
    assert all(future.cancelled() or future.exception() for future in futures)
    assert futures[-1].cancelled() and multiprocessing.active_children() == []
