"""Plays the requested rollouts one at a time. The queue is in the log, so it survives a restart."""

import logging
import time
from collections import Counter
from functools import partial
from operator import attrgetter
from typing import Optional, Sequence

from gammon.analysis.cache import discard_rollout, load_match_analyses, store_rollout
from gammon.analysis.models import DecisionAnalysis, PlayAnalysis
from gammon.analysis.projection import prepare_cache
from gammon.analysis.ratings import DOUBTFUL_THRESHOLD
from gammon.analysis.rollouts import Rollout, list_rollouts, request_rollout
from gammon.application.tasks import Callback, EngineExecutor, Scheduler, Task
from gammon.events.connection import StorageError
from gammon.events.log import EventLog
from gammon.events.rollouts import RolloutSettings
from gammon.projections.timeline import Timeline
from gammon.rules.board import Board
from gammon.rules.position import Position

STORE_INTERVAL_SECONDS = 30  # the most work that a kill loses

_logger = logging.getLogger(__name__)


class RolloutQueue:
    """The last requested rollout runs first. Listeners run on the scheduler's thread."""

    def __init__(self, log: EventLog, scheduler: Scheduler) -> None:
        self.rating_versions: Counter[str] = Counter()  # by match; each change increments it
        self._log = log
        self._executor = EngineExecutor(scheduler)
        self._listeners: list[Callback] = []
        self._running: Optional[Rollout] = None  # with the trials that are not yet stored
        self._store_time = 0.0

    @property
    def is_busy(self) -> bool:
        return self._executor.is_busy

    @property
    def pending(self) -> list[Rollout]:
        return [rollout for rollout in self.list_rollouts() if rollout.is_pending]

    def add_listener(self, listener: Callback) -> None:
        self._listeners.append(listener)

    def remove_listener(self, listener: Callback) -> None:
        self._listeners = [other for other in self._listeners if other != listener]

    def list_rollouts(self, position: Optional[Position] = None) -> list[Rollout]:
        """Like `rollouts.list_rollouts`, with the running rollout's latest trials."""
        running = self._running
        return [
            running if running and running.id == rollout.id else rollout
            for rollout in list_rollouts(self._log, position)
        ]

    def start_rollout(
        self,
        position: Position,
        boards: Sequence[Board],
        settings: RolloutSettings,
        match_id: Optional[str] = None,
    ) -> None:
        """Roll out the plays that result in `boards`, or without any the cube decision."""
        self._suspend_rollout()
        request_rollout(self._log, position, boards, settings, [match_id] if match_id else [])
        self.resume_rollouts()

    def queue_mistakes(self, timeline: Timeline, settings: RolloutSettings) -> int:
        """Queue the analysed mistakes that have no rollout, worst first. Return their count."""
        self._suspend_rollout()
        decisions = [
            decision
            for analysis in load_match_analyses(self._log, timeline, with_details=True)
            for decision in analysis.decisions
            if decision.loss >= DOUBTFUL_THRESHOLD and decision.kind not in ("resign", "accept")
        ]
        queued_count = 0
        with self._log.begin_transaction():
            for decision in sorted(decisions, key=attrgetter("loss")):
                position, boards = decision.record.position, _select_boards(decision)
                if decision.analysis and not any(
                    timeline.id in rollout.match_ids and set(boards) <= set(rollout.boards)
                    for rollout in list_rollouts(self._log, position)
                ):
                    request_rollout(self._log, position, boards, settings, [timeline.id])
                    queued_count += 1
        self.resume_rollouts()
        return queued_count

    def stop_rollout(self, rollout: Rollout) -> None:
        """End `rollout`. Its trials are kept."""
        self._stop_rollouts([other for other in self.pending if other.id == rollout.id])

    def stop_all(self) -> None:
        self._stop_rollouts(self.pending)

    def discard_rollout(self, rollout: Rollout) -> None:
        self._suspend_rollout()
        discard_rollout(self._log, rollout)
        self.rating_versions.update(rollout.match_ids)
        self.resume_rollouts()

    def resume_rollouts(self) -> None:
        """Start the first pending rollout, unless one is running."""
        if not self._running and not self._log.is_read_only:
            prepare_cache(self._log)
            if rollout := next(iter(self.pending), None):
                self._running, self._store_time = rollout, time.monotonic()
                self._executor.submit(
                    partial(self._play_trials, rollout),
                    on_failure=partial(self.stop_rollout, rollout),
                )
        self._notify_listeners()

    def shutdown(self) -> None:
        try:
            self._suspend_rollout()
        except StorageError as error:
            _logger.warning("Cannot store the last trials of a rollout: %s", error)
        self._executor.shutdown()

    def _play_trials(self, rollout: Rollout, task: Task) -> None:
        self._executor.get_engine(task)  # compiles in a child process
        from gammon.analysis.rollout_runner import advance_rollout

        for advanced_rollout in advance_rollout(rollout, task.cancelled):
            task.post_callback(self._receive_trials, advanced_rollout)

    def _receive_trials(self, rollout: Rollout) -> None:
        self._running = rollout
        if not rollout.is_pending:
            self._suspend_rollout()
        elif time.monotonic() - self._store_time >= STORE_INTERVAL_SECONDS:
            self._store_rollout(rollout)
        self.resume_rollouts()

    def _stop_rollouts(self, rollouts: Sequence[Rollout]) -> None:
        self._suspend_rollout()
        for rollout in rollouts:
            self._store_rollout(rollout._replace(is_pending=False))
        self.resume_rollouts()

    def _suspend_rollout(self) -> None:
        """Cancel the running rollout, and store its trials."""
        self._executor.cancel_all()
        rollout, self._running = self._running, None
        if rollout:
            self._store_rollout(rollout)

    def _store_rollout(self, rollout: Rollout) -> None:
        self._store_time = time.monotonic()
        store_rollout(self._log, rollout)
        self.rating_versions.update(rollout.match_ids)

    def _notify_listeners(self) -> None:
        for listener in list(self._listeners):
            listener()


def _select_boards(decision: DecisionAnalysis) -> list[Board]:
    """Return the boards of the two best plays and of the one made; none for a cube decision."""
    if not isinstance(decision.analysis, PlayAnalysis):
        return []
    return [
        play.board
        for rank, play in enumerate(decision.analysis.plays)
        if rank < 2 or play.board == decision.played_board
    ]
