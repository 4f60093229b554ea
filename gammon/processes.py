"""Worker processes, for Python code that would otherwise contend for the GIL."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Callable, TypeVar

from gammon.errors import GammonError
from gammon.garbage_collection import tune_garbage_collector
from gammon.i18n import get_language, gettext, set_language

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")

BACKGROUND_NICENESS = 10


class WorkerExitError(GammonError):
    def __init__(self) -> None:
        super().__init__(gettext("A background process has ended. What it had finished is kept."))


def count_cores() -> int:
    return os.cpu_count() or 1


class ProcessPool(ThreadPoolExecutor):
    """An executor whose workers are killed by `shutdown`, and exit when their parent does.

    Each thread drives one process through a private pipe. ProcessPoolExecutor's workers share
    queues and locks, so one that is killed can block the others, or the parent, for ever. It also
    sends empty messages, which Wine's pipes lose; no message here may be empty.
    `is_background` lowers the workers' priority.
    """

    def __init__(self, worker_count: int, is_background: bool = False) -> None:
        super().__init__(worker_count, "process pool")
        self._is_background = is_background
        self._workers: dict[int, _Worker] = {}  # by thread id
        self._workers_lock = threading.Lock()
        self._is_closed = False

    def submit(  # type: ignore[override]
        self, function: Callable[..., Result], /, *arguments: Any
    ) -> "Future[Result]":
        return super().submit(lambda: self._call_in_worker(function, arguments))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        super().shutdown(wait=False, cancel_futures=cancel_futures)
        with self._workers_lock:
            self._is_closed = True
        for worker in self._workers.values():
            worker.process.kill()
        super().shutdown(wait)
        for worker in self._workers.values():
            worker.process.join()  # Windows keeps its files open until then
            worker.connection.close()

    def _call_in_worker(self, function: Callable[..., Result], arguments: Any) -> Result:
        thread_id = threading.get_ident()
        with self._workers_lock:
            if self._is_closed:
                raise WorkerExitError()
            if thread_id not in self._workers:
                self._workers[thread_id] = _Worker(self._is_background)
        result, error = self._workers[thread_id].send_request((function, arguments))
        if error:
            raise error
        return result  # type: ignore[no-any-return]


class _Worker:
    def __init__(self, is_background: bool) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would copy Tk and SQLite's locks
        self.connection, child_connection = context.Pipe()
        arguments = child_connection, get_language(), is_background
        self.process = context.Process(target=_serve_requests, args=arguments, daemon=True)
        with child_connection:
            self.process.start()
        self._is_ready = False

    def send_request(self, request: Any) -> Any:
        """Return the reply to `request`. Raises WorkerExitError if the process has exited."""
        try:
            self._is_ready = self._is_ready or self._receive_message()
            self.connection.send(request)
            return self._receive_message()
        except (EOFError, OSError) as error:
            raise WorkerExitError() from error

    def _receive_message(self) -> Any:
        from multiprocessing.connection import wait

        # On Windows the pipe stays open if the process exits before it has claimed its handle.
        if self.connection not in wait([self.connection, self.process.sentinel]):
            raise EOFError
        return self.connection.recv()


def _serve_requests(connection: "Connection", language: str, is_background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    if is_background:
        _lower_priority()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    set_language(language)
    tune_garbage_collector()
    with contextlib.suppress(EOFError, ConnectionError):  # the parent has exited
        connection.send(True)
        while True:
            function, arguments = connection.recv()
            try:
                reply: Any = function(*arguments), None
            except GammonError as error:  # a subclass's constructor may not accept its message
                reply = None, GammonError(str(error))
            except Exception:
                reply = None, RuntimeError(traceback.format_exc())
            connection.send(reply)


def _lower_priority() -> None:
    import psutil

    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(process.nice(), BACKGROUND_NICENESS))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
