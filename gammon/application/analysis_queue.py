"""Schedules analysis for the GUI: the archive in the background, and single games on demand."""

import contextlib
import logging
import threading
from functools import partial
from typing import Callable, Iterable, NamedTuple, Optional

from gammon.analysis.batch import BatchOptions, BatchResult, analyse_archive
from gammon.analysis.cache import is_current, load_game_analysis, store_game_analysis
from gammon.analysis.decision_list import GameSnapshot, create_game_snapshot
from gammon.analysis.models import GameAnalysis
from gammon.application.rollout_queue import RolloutQueue
from gammon.application.tasks import EngineExecutor, Scheduler, Task, TaskExecutor
from gammon.engine.results import GRANDMASTER_DEPTH, MASTER_DEPTH
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.processes import count_cores
from gammon.projections.profile import load_settings
from gammon.projections.tables import ProgressCallback
from gammon.projections.timeline import Timeline

# Delays worker start-up until the window has opened and on-demand analysis has finished.
START_DELAY_MS = 500
DECISIONS_PER_PROGRESS_REPORT = 10

_logger = logging.getLogger(__name__)


class QueueStatus(NamedTuple):
    is_paused: bool = False
    completed_count: int = 0
    total_count: int = 0  # 0 while idle

    @property
    def remaining_count(self) -> int:
        return self.total_count - self.completed_count

    @property
    def is_running(self) -> bool:
        return self.remaining_count > 0 and not self.is_paused


QueueListener = Callable[[QueueStatus], object]


class AnalysisQueue:
    """Has no persistent state: the pending games are those missing from the cache.

    Every method, listener and callback runs on the scheduler's thread.
    """

    def __init__(self, log: EventLog, scheduler: Scheduler) -> None:
        self.status = QueueStatus(is_paused=not load_settings(log).background_analysis)
        self.rollouts = RolloutQueue(log, scheduler)
        self._log = log
        self._scheduler = scheduler
        self._archive_executor = TaskExecutor(scheduler)
        self._game_executor = EngineExecutor(scheduler)
        self._listeners: list[QueueListener] = []
        self._archive_task: Optional[Task] = None
        self._start_timer: Optional[str] = None
        self._new_games_event = threading.Event()

    @property
    def is_busy(self) -> bool:
        return (
            self._archive_executor.is_busy or self._game_executor.is_busy or bool(self._start_timer)
        )

    def add_listener(self, listener: QueueListener) -> None:
        """`listener` is called after each stored game and each change of `status`."""
        self._listeners.append(listener)

    def remove_listener(self, listener: QueueListener) -> None:
        self._listeners = [
            registered_listener
            for registered_listener in self._listeners
            if registered_listener != listener
        ]

    def check_for_games(self) -> None:
        """Resume the pending rollouts, and unless paused, analyse the pending games."""
        self.rollouts.resume_rollouts()
        if self.status.is_paused or not self._log.path or self._log.is_read_only:
            return
        if self._archive_task:
            self._new_games_event.set()
        elif not self._start_timer:
            self._start_timer = self._scheduler.call_later(START_DELAY_MS, self._start_archive_task)

    def pause_analysis(self) -> None:
        self._cancel_archive_task()
        self._set_status(self.status._replace(is_paused=True))

    def resume_analysis(self) -> None:
        self._set_status(self.status._replace(is_paused=False))
        self.check_for_games()

    def shutdown(self) -> None:
        self.rollouts.shutdown()
        self._cancel_archive_task()
        self._archive_executor.shutdown()
        self._game_executor.shutdown()

    def is_current(self, analysis: GameAnalysis, timeline: Timeline) -> bool:
        """Return whether `analysis` has the current engine version and the configured depth."""
        return is_current(analysis, timeline, self._get_depth())

    def analyse_games(
        self,
        timeline: Timeline,
        tips: Iterable[int],
        on_analysed: Callable[[GameAnalysis], object],
        on_progress: Optional[ProgressCallback] = None,
    ) -> Task:
        """Analyse and store the lines `tips` now, also while paused.

        `on_analysed` is called with each analysis, synchronously if it is cached.
        """
        snapshots = []
        for tip in tips:
            cached_analysis = load_game_analysis(self._log, timeline, tip)
            if cached_analysis and self.is_current(cached_analysis, timeline):
                on_analysed(cached_analysis)
            else:
                snapshots.append(create_game_snapshot(timeline, tip))

        def store_analysis(analysis: GameAnalysis) -> None:
            on_analysed(store_game_analysis(self._log, analysis))
            self._set_status(self.status)

        return self._game_executor.submit(
            partial(
                self._analyse_snapshots, snapshots, self._get_depth(), store_analysis, on_progress
            )
        )

    def _analyse_snapshots(
        self,
        snapshots: list[GameSnapshot],
        depth: int,
        on_analysed: Callable[[GameAnalysis], object],
        on_progress: Optional[ProgressCallback],
        task: Task,
    ) -> None:
        def report_progress(game_index: int, completed_count: int, total_count: int) -> None:
            if on_progress and completed_count % DECISIONS_PER_PROGRESS_REPORT == 0:
                percentage = 100 * (game_index + completed_count / total_count) / len(snapshots)
                task.post_callback(on_progress, int(percentage), 100)

        for index, snapshot in enumerate(snapshots):
            engine = self._game_executor.get_engine(task)
            from gammon.analysis.games import analyse_game

            analysis = analyse_game(engine, snapshot, depth, partial(report_progress, index))
            task.post_callback(on_analysed, analysis)

    def _get_depth(self) -> int:
        is_grandmaster = load_settings(self._log).analysis_level == "grandmaster"
        return GRANDMASTER_DEPTH if is_grandmaster else MASTER_DEPTH

    def _start_archive_task(self) -> None:
        self._start_timer = None
        if self._game_executor.is_busy:
            self.check_for_games()
            return
        options = BatchOptions(max(count_cores() - 1, 1), self._get_depth(), is_background=True)
        path = self._log.path

        def run_batch(task: Task) -> BatchResult:
            report_progress = partial(task.post_callback, self._set_progress)
            with contextlib.closing(EventLog(path, OpenMode.EXISTING)) as log:
                return analyse_archive(
                    log, options, report_progress, task.cancelled, self._new_games_event
                )

        self._new_games_event.clear()
        self._archive_task = self._archive_executor.submit(
            run_batch, self._finish_batch, self._set_idle
        )

    def _cancel_archive_task(self) -> None:
        if self._start_timer:
            self._scheduler.cancel_timer(self._start_timer)
        self._archive_executor.cancel_all()
        self._start_timer = self._archive_task = None

    def _finish_batch(self, batch_result: BatchResult) -> None:
        for game, message in batch_result.errors.items():
            _logger.warning("Cannot analyse %s: %s", game, message)
        self._set_idle()
        if self._new_games_event.is_set():
            self.check_for_games()

    def _set_idle(self) -> None:
        self._archive_task = None
        if self.status.total_count:
            self._set_progress(0, 0)

    def _set_progress(self, completed_count: int, total_count: int) -> None:
        self._set_status(
            self.status._replace(completed_count=completed_count, total_count=total_count)
        )

    def _set_status(self, status: QueueStatus) -> None:
        self.status = status
        for listener in list(self._listeners):
            listener(status)
