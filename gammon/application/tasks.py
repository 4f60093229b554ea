"""Background tasks whose callbacks run on the scheduler's thread."""

import queue
import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import TYPE_CHECKING, Any, Callable, Optional, Protocol, TypeVar

from gammon.engine import warmup
from gammon.garbage_collection import tune_garbage_collector

if TYPE_CHECKING:
    from gammon.engine.search import Engine

T = TypeVar("T")
Callback = Callable[[], object]
POLL_INTERVAL_MS = 4
SHUTDOWN_TIMEOUT_SECONDS = 2


class Scheduler(Protocol):
    """An event loop: Tk's in the window, a manual one in tests."""

    def call_later(self, delay_ms: int, callback: Callback) -> str:
        """Return a timer id for `cancel_timer`."""

    def cancel_timer(self, timer_id: str) -> None:
        ...


class Task:
    """A cancellation token. No callback of a cancelled task is run."""

    def __init__(self, callbacks: "queue.SimpleQueue[tuple[Task, Callback]]") -> None:
        self.cancelled = threading.Event()
        self._callbacks = callbacks

    def cancel(self) -> None:
        self.cancelled.set()

    def post_callback(self, callback: Callable[..., object], *arguments: Any) -> None:
        """Queue `callback` for the scheduler's thread. Raises CancelledError once cancelled."""
        if self.cancelled.is_set():
            raise CancelledError
        self._callbacks.put((self, partial(callback, *arguments)))

    def create_progress_callback(
        self, on_progress: Callable[[int, int], object]
    ) -> Callable[[int, int], None]:
        """Return a callback for the worker thread that forwards each 1% of progress."""

        def report_progress(completed_count: int, total_count: int) -> None:
            if completed_count % (total_count // 100 + 1) == 0:
                self.post_callback(on_progress, completed_count, total_count)

        return report_progress


class TaskExecutor:
    """Runs tasks one at a time, and re-raises their exceptions on the scheduler's thread."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._pool = ThreadPoolExecutor(1)
        self._callbacks: "queue.SimpleQueue[tuple[Task, Callback]]" = queue.SimpleQueue()
        self._futures: dict[Task, "Future[None]"] = {}
        self._is_polling = False

    @property
    def is_busy(self) -> bool:
        return bool(self._futures) or not self._callbacks.empty()

    def submit(
        self,
        task_function: Callable[[Task], T],
        on_success: Callable[[T], object] = lambda _: None,
        on_failure: Callback = lambda: None,
    ) -> Task:
        task = Task(self._callbacks)

        def raise_error(error: Exception) -> None:
            on_failure()
            raise error

        def run_task() -> None:
            try:
                if not task.cancelled.is_set():
                    task.post_callback(on_success, task_function(task))
            except CancelledError:
                pass
            except Exception as error:
                self._callbacks.put((task, partial(raise_error, error)))

        self._futures[task] = self._pool.submit(run_task)
        self._schedule_poll()
        return task

    def cancel_all(self) -> None:
        for task in self._futures:
            task.cancel()

    def shutdown(self) -> None:
        self.cancel_all()
        self._pool.shutdown(wait=False)
        wait(self._futures.values(), SHUTDOWN_TIMEOUT_SECONDS)

    def _schedule_poll(self) -> None:
        if self.is_busy and not self._is_polling:
            self._is_polling = True
            self._scheduler.call_later(POLL_INTERVAL_MS, self._run_callbacks)

    def _run_callbacks(self) -> None:
        self._is_polling = False
        self._schedule_poll()  # first, because a callback may raise
        # A task stays cancellable until its last callback has run.
        finished_tasks = [task for task, future in self._futures.items() if future.done()]
        while not self._callbacks.empty():
            task, callback = self._callbacks.get()
            if not task.cancelled.is_set():
                callback()
        for task in finished_tasks:
            self._futures.pop(task, None)


class EngineExecutor(TaskExecutor):
    """An executor with its own engine, which is loaded by its first task."""

    _load_lock = threading.Lock()

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._engine: Optional["Engine"] = None

    def get_engine(self, task: Task) -> "Engine":
        """Call this inside `task`; cancelling `task` then stops the engine's search."""
        if self._engine is None:
            with EngineExecutor._load_lock:
                warmup.compile_in_subprocess()
                self._engine = warmup.warm_up_engine()
            tune_garbage_collector()  # a full collection of numba would block the window
        self._engine.cancelled = task.cancelled
        return self._engine

    def submit_engine_task(
        self,
        task_function: Callable[["Engine"], T],
        on_success: Callable[[T], object],
        on_failure: Callback = lambda: None,
    ) -> Task:
        return self.submit(
            lambda task: task_function(self.get_engine(task)), on_success, on_failure
        )
