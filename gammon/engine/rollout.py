"""Rollouts: the mean result of many games played from a position."""

import functools
import math
import threading
import time
from concurrent.futures import CancelledError
from typing import Callable, Iterator, NamedTuple, Optional, Sequence

import numpy as np

from gammon.engine.match_equity import convert_equity_to_mwc, get_mwc_per_equity
from gammon.engine.pool import EvaluatorPool
from gammon.engine.results import (
    DEFAULT_TRIAL_COUNT,
    MAX_DEPTH,
    MAX_TRIAL_COUNT,
    MIN_TRIAL_COUNT,
    Candidate,
    CubeDecision,
    Probabilities,
)
from gammon.engine.search import Engine, validate_plays
from gammon.engine.trials import TrialBatch, TrialResults, TrialStart, double_stakes, generate_rolls
from gammon.rules.board import Board, has_won
from gammon.rules.position import Position

MAX_TURN_COUNT = 600
# Trials for each task, by depth. Larger tasks spend less of their time holding the GIL.
_TASK_SIZES = (162, 12, 2, 1)
_TASKS_PER_THREAD = 64  # queued at once
_PROGRESS_INTERVAL_SECONDS = 0.1


class _Estimate(NamedTuple):
    equity: float
    standard_error: float
    probabilities: Probabilities
    trial_count: int


class RolloutEvaluator:
    """Plays trials at `depth`, with the same dice for every alternative.

    Results depend on `seed`, but not on `thread_count` (None: one for each core). The trials are
    cached, so a later call with a larger `trial_count` plays only the additional trials.

    `on_progress` receives the partial result, on the calling thread. Setting `cancel_event`
    returns that result, or raises CancelledError if there is none yet.
    """

    def __init__(self, depth: int = 0, seed: int = 0, thread_count: Optional[int] = None) -> None:
        if not 0 <= depth <= MAX_DEPTH:
            raise ValueError(f"depth must be from 0 to {MAX_DEPTH}, got {depth}")
        self._depth = depth
        self._seed = seed
        self._pool = EvaluatorPool(thread_count)
        self._trial_logs: dict[TrialStart, _TrialLog] = {}

    def evaluate_plays(
        self,
        position: Position,
        boards: Sequence[Board],
        trial_count: int = DEFAULT_TRIAL_COUNT,
        cancel_event: Optional[threading.Event] = None,
        on_progress: Callable[[list[Candidate]], object] = lambda _: None,
    ) -> list[Candidate]:
        """Roll out the plays of `position` that result in `boards`, in that order."""
        validate_plays(position, boards)
        starts = [TrialStart(position.pass_turn(board), not has_won(board)) for board in boards]
        candidates = []
        for estimates in self._generate_estimates(starts, trial_count, cancel_event):
            candidates = [
                Candidate(
                    board,
                    -estimate.equity,
                    estimate.probabilities.swap_sides(),
                    self._depth,
                    estimate.trial_count,
                    estimate.standard_error,
                )
                for board, estimate in zip(boards, estimates)
            ]
            on_progress(candidates)
        return candidates

    def evaluate_cube(
        self,
        position: Position,
        trial_count: int = DEFAULT_TRIAL_COUNT,
        cancel_event: Optional[threading.Event] = None,
        on_progress: Callable[[CubeDecision], object] = lambda _: None,
    ) -> CubeDecision:
        """Roll out no double and double/take, for the side on turn before it rolls."""
        position.validate()
        variant, scoring_context = position.variant, position.scoring_context
        doubled_context = double_stakes(scoring_context)
        starts = [
            TrialStart(
                Position(variant, position.board, None, start_context), has_cube_action=False
            )
            for start_context in (scoring_context, doubled_context)
        ]
        mwc_per_equity = get_mwc_per_equity(variant, scoring_context)
        for no_double, double_take in self._generate_estimates(starts, trial_count, cancel_event):
            take_value = convert_equity_to_mwc(variant, doubled_context, double_take.equity)
            decision = CubeDecision(
                no_double.equity,
                (take_value - convert_equity_to_mwc(variant, scoring_context, 0.0))
                / mwc_per_equity,
                scoring_context.find_double_violation() is None,
                no_double.probabilities,
                self._depth,
                no_double.trial_count,
                no_double.standard_error,
                double_take.standard_error
                * get_mwc_per_equity(variant, doubled_context)
                / mwc_per_equity,
            )
            on_progress(decision)
        return decision

    def _generate_estimates(
        self, starts: list[TrialStart], trial_count: int, cancel_event: Optional[threading.Event]
    ) -> Iterator[list[_Estimate]]:
        """Yield partial, then final estimates, with equal trial counts for all `starts`."""
        if not MIN_TRIAL_COUNT <= trial_count <= MAX_TRIAL_COUNT:
            raise ValueError(
                f"trial_count must be from {MIN_TRIAL_COUNT} to {MAX_TRIAL_COUNT}, "
                f"got {trial_count}"
            )
        logs = [self._trial_logs.setdefault(start, _TrialLog()) for start in starts]

        def count_common_trials() -> int:
            return min([trial_count, *(log.trial_count for log in logs)])

        # An exception here, such as KeyboardInterrupt, must also stop the running tasks.
        stop_event = _LinkedEvent(cancel_event)
        next_report_time, reported_count = 0.0, MIN_TRIAL_COUNT - 1
        try:
            for _ in self._run_tasks(starts, trial_count, stop_event):
                common_trial_count = count_common_trials()
                if (
                    reported_count < common_trial_count < trial_count
                    and time.monotonic() >= next_report_time
                ):
                    yield [log.compute_estimate(common_trial_count) for log in logs]
                    next_report_time = time.monotonic() + _PROGRESS_INTERVAL_SECONDS
                    reported_count = common_trial_count
        except CancelledError:
            if count_common_trials() < MIN_TRIAL_COUNT:
                raise
        finally:
            stop_event.set()
        yield [log.compute_estimate(count_common_trials()) for log in logs]

    def _run_tasks(
        self, starts: list[TrialStart], trial_count: int, stop_event: threading.Event
    ) -> Iterator[None]:
        """Extend each start's log to `trial_count`, and yield after each task."""
        engine = Engine(thread_count=1)
        engine.cancelled = stop_event
        thread_count = self._pool.thread_count
        tasks_per_start = thread_count // math.gcd(thread_count, len(starts))  # balances the load
        task_size = min(_TASK_SIZES[self._depth], math.ceil(trial_count / tasks_per_start))
        tasks = [
            (start, trials)
            for first_trial in range(0, trial_count, task_size)
            for start in dict.fromkeys(starts)
            if (
                trials := range(
                    max(first_trial, self._trial_logs[start].trial_count),
                    min(first_trial + task_size, trial_count),
                )
            )
        ]
        run_task = functools.partial(self._run_task, engine)
        window_size = _TASKS_PER_THREAD * thread_count
        for offset in range(0, len(tasks), window_size):
            window = tasks[offset : offset + window_size]
            for (start, _), results in zip(window, self._pool.map_items(run_task, window)):
                self._trial_logs[start].append_results(results)
                yield

    def _run_task(self, engine: Engine, task: tuple[TrialStart, range]) -> TrialResults:
        def choose_play(position: Position) -> Board:
            return engine.find_best_play(position, self._depth).board

        start, trials = task
        rolls = generate_rolls(self._seed, trials, MAX_TURN_COUNT)
        return TrialBatch(
            start, rolls, self._pool, engine.cancelled, choose_play if self._depth else None
        ).run_trials()


class _LinkedEvent(threading.Event):
    """An event whose `is_set` is also true when `parent_event` is set."""

    def __init__(self, parent_event: Optional[threading.Event]) -> None:
        super().__init__()
        self._parent_event = parent_event or threading.Event()

    def is_set(self) -> bool:
        return super().is_set() or self._parent_event.is_set()


class _TrialLog:
    """One start's trials in order, with the equity in column 0 and then the probabilities."""

    def __init__(self) -> None:
        self._rows = np.empty((0, 1 + len(Probabilities._fields)))
        self.trial_count = 0

    def append_results(self, results: TrialResults) -> None:
        end_index = self.trial_count + len(results.equities)
        if end_index > len(self._rows):
            self._rows = np.resize(self._rows, (2 * end_index, self._rows.shape[1]))
        self._rows[self.trial_count : end_index] = np.column_stack(results)
        self.trial_count = end_index

    def compute_estimate(self, trial_count: int) -> _Estimate:
        rows = self._rows[:trial_count]
        # Variance reduction can leave a rare outcome's mean just below zero.
        probabilities = np.maximum(rows[:, 1:].mean(axis=0), 0)
        return _Estimate(
            float(rows[:, 0].mean()),
            float(rows[:, 0].std(ddof=1)) / math.sqrt(trial_count),
            Probabilities(*(probabilities / probabilities.sum()).tolist()),
            trial_count,
        )
