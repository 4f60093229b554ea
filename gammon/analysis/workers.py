"""Worker processes that analyse games and store the results.

Threads are unsuitable: they contend for the GIL with the GUI thread and with each other.
"""

import contextlib
import ctypes
import functools
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Iterator, NamedTuple, Optional

from gammon.analysis.cache import is_current, store_game_analysis
from gammon.analysis.decision_list import create_game_snapshot
from gammon.analysis.storage import read_game_analyses
from gammon.engine.warmup import compile_in_subprocess
from gammon.errors import GammonError
from gammon.events.connection import READ_ONLY_MESSAGE, StorageError
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.i18n import get_language, gettext, set_language
from gammon.projections.timeline import Timeline

if TYPE_CHECKING:
    from gammon.engine.search import Engine

BACKGROUND_NICENESS = 10
MAX_WORKER_COUNT = 61  # the limit of a process pool on Windows
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000
_CURRENT_PROCESS_HANDLE = -1


class PendingGame(NamedTuple):
    match_id: str
    tip: Optional[int]  # None: the unfinished game at the head


@contextlib.contextmanager
def start_worker_pool(
    log: EventLog, worker_count: int, is_background: bool
) -> Iterator[ProcessPoolExecutor]:
    """Yield a pool whose workers exit immediately on context exit or parent termination."""
    if log.is_read_only:
        raise StorageError(gettext(READ_ONLY_MESSAGE).format(path=log.path))
    compile_in_subprocess()
    context = multiprocessing.get_context("spawn")
    exit_reader, exit_writer = context.Pipe(duplex=False)
    arguments = (get_language(), is_background, exit_reader)
    pool = ProcessPoolExecutor(
        min(worker_count, MAX_WORKER_COUNT), context, _initialise_worker, arguments
    )
    with pool, exit_reader, exit_writer:
        try:
            yield pool
        except BrokenProcessPool as error:
            message = gettext("The analysis was interrupted. The games done so far are kept.")
            raise GammonError(message) from error


def analyse_pending_game(
    path: Path, game: PendingGame, depth: int, min_depth: int
) -> Optional[str]:
    """Run in a worker. Return the error message if the game cannot be analysed."""
    from gammon.analysis.games import analyse_game

    try:
        log = _open_log(path)
        timeline = _load_timeline(log, game.match_id)
        timeline.apply_events(log.read_stream(game.match_id, timeline.version))
        tip = game.tip or timeline.head
        stored_analyses = read_game_analyses(log, game.match_id, tip, timeline)
        if any(
            is_current(stored_analysis, timeline, min_depth) for stored_analysis in stored_analyses
        ):
            return None  # another process has already stored the analysis
        analysis = analyse_game(_get_engine(), create_game_snapshot(timeline, tip), depth)
        store_game_analysis(log, analysis)
    except StorageError as error:
        raise GammonError(str(error)) from error  # every other game would fail too
    except GammonError as error:
        return str(error)
    except Exception:  # an exception in one game must not block the remaining games
        return traceback.format_exc()
    return None


def lower_process_priority() -> None:
    if sys.platform == "win32":
        handle = ctypes.c_void_p(_CURRENT_PROCESS_HANDLE)
        ctypes.windll.kernel32.SetPriorityClass(handle, _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(BACKGROUND_NICENESS)


def _initialise_worker(language: str, is_background: bool, exit_reader: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    if is_background:
        lower_process_priority()
    threading.Thread(target=_exit_on_close, args=(exit_reader,), daemon=True).start()
    set_language(language)


def _exit_on_close(exit_reader: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):
        exit_reader.recv()
    os._exit(0)


@functools.lru_cache(maxsize=None)
def _open_log(path: Path) -> EventLog:
    log = EventLog(path, OpenMode.EXISTING)
    # Cache writes need no durability, and their fsync would block the commit of a move.
    log.query_rows("PRAGMA synchronous = NORMAL")
    return log


@functools.lru_cache(maxsize=1)
def _load_timeline(log: EventLog, match_id: str) -> Timeline:
    return Timeline.load_match(log, match_id)


@functools.lru_cache(maxsize=None)
def _get_engine() -> "Engine":
    from gammon.engine.search import Engine

    return Engine(thread_count=1)
