"""Corrects the values of a search at MASTER_DEPTH, by playing on along a fixed sample of the dice.

A further full ply corrects one turn of the network's errors. For the same time, a sample of
continuations corrects four. The sample grows in stages, while it can still change the decision.
"""

import functools
import threading
from typing import Callable, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gammon.engine.arrays import BoardArray, FloatArray, IntegerArray
from gammon.engine.kernels.memory import OUTCOME_COUNT
from gammon.engine.match_equity import get_payoff_matrix
from gammon.engine.pool import EvaluatorPool
from gammon.engine.results import MASTER_DEPTH, CubeDecision, Probabilities
from gammon.engine.trials import (
    TrialBatch,
    TrialStart,
    generate_rolls,
    list_cube_starts,
    list_play_starts,
    swap_result_sides,
)
from gammon.rules.position import Position

TRIAL_COUNTS = (36, 108, 216, 432)  # the total after each stage
TURN_COUNT = 6  # even, because a leaf's error depends on the side that has just played
# The uncorrected value is about as precise as this many trials, and is weighted accordingly.
PRIOR_TRIAL_COUNT = 36
# A comparison is undecided while, within this many standard errors, it could cost MIN_LOSS.
STANDARD_ERROR_COUNT, MIN_LOSS = 2, 0.004
OPTIONAL_DOUBLE_MARGIN = 0.001
_MIN_TASK_TRIAL_COUNT = 9

# Maps the corrected equities, and each trial's change of them, to a mask of the alternatives.
Selector = Callable[[FloatArray, FloatArray], NDArray[np.bool_]]


class Continuation(NamedTuple):
    """The continuations of the alternatives in `position`, on the threads of `pool`.

    If `is_selective`, a stage has only the undecided alternatives. Otherwise it has them all.
    """

    position: Position
    pool: EvaluatorPool
    cancel_event: threading.Event
    is_selective: bool

    def correct_plays(
        self, boards: BoardArray, equities: FloatArray, probabilities: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Return new `equities` and `probabilities` for the plays that result in `boards`."""
        starts = list_play_starts(self.position, [board.tobytes() for board in boards])
        corrections = swap_result_sides(self._compute_corrections(starts, -equities, select_plays))
        return equities + corrections[:, 0], clip_probabilities(probabilities + corrections[:, 1:])

    def correct_cube_decision(self, decision: CubeDecision) -> CubeDecision:
        """Sampling noise never decides an optional double, nor makes a position too good."""
        equities = np.array([decision.no_double, decision.double_take])
        starts = list_cube_starts(self.position)
        corrections = self._compute_corrections(starts, equities, select_cube_actions)
        probabilities = clip_probabilities(decision.probabilities + corrections[0, 1:])
        no_double_change, take_change = corrections[:, 0]
        if abs(decision.no_double - decision.double_take) < OPTIONAL_DOUBLE_MARGIN:
            no_double_change = take_change
        # Playing on is worth at most a cash in every game, plus the gammons that count.
        matrix = get_payoff_matrix(self.position.variant, self.position.scoring_context)
        max_equity = 1 if matrix.is_jacoby_active else probabilities @ matrix.payoffs[0].clip(1)
        return decision._replace(
            no_double=float(min(decision.no_double + no_double_change, max_equity)),
            double_take=float(decision.double_take + take_change),
            probabilities=Probabilities._make(probabilities.tolist()),
        )

    def _compute_corrections(
        self, starts: list[TrialStart], equities: FloatArray, select_undecided: Selector
    ) -> FloatArray:
        """Return the change of (equity, *probabilities) for the side on turn at each start."""
        corrections = np.zeros((len(starts), 1 + OUTCOME_COUNT))
        rows, changes = np.arange(len(starts)), np.empty((len(starts), 0, 1 + OUTCOME_COUNT))
        for rolls in _generate_stage_rolls():
            new_changes = self._compute_changes([starts[row] for row in rows], rolls)
            changes = np.concatenate([changes, new_changes], axis=1)
            corrections[rows] = changes.sum(axis=1) / (changes.shape[1] + PRIOR_TRIAL_COUNT)
            if self.is_selective:
                mask = select_undecided(equities[rows] + corrections[rows, 0], changes[..., 0])
                if not mask.any():
                    break
                rows, changes = rows[mask], changes[mask]
        return corrections

    def _compute_changes(self, starts: list[TrialStart], rolls: IntegerArray) -> FloatArray:
        """Return the change of the results after MASTER_DEPTH turns, by start and trial."""

        def run_trials(task_rolls: IntegerArray) -> FloatArray:
            batch = TrialBatch(starts, task_rolls, self.pool, self.cancel_event)
            leaf_results = batch.run_trials(MASTER_DEPTH)
            return batch.run_trials(TURN_COUNT) - leaf_results

        task_count = min(self.pool.thread_count, len(rolls) // _MIN_TASK_TRIAL_COUNT)
        tasks = np.array_split(rolls, task_count)
        return np.concatenate(list(self.pool.map_items(run_trials, tasks)), axis=1)


@functools.lru_cache(maxsize=None)
def _generate_stage_rolls() -> list[IntegerArray]:
    rolls = generate_rolls(0, range(TRIAL_COUNTS[-1]), TURN_COUNT)
    return list(np.split(rolls, TRIAL_COUNTS[:-1]))


def select_plays(opponent_equities: FloatArray, changes: FloatArray) -> NDArray[np.bool_]:
    """Select the plays that may be better than the best one, and with them the best one."""
    best_row = opponent_equities.argmin()
    differences = opponent_equities - opponent_equities[best_row]
    mask = _is_undecided(differences, changes - changes[best_row])
    mask[best_row] = mask.any()
    return mask


def select_cube_actions(equities: FloatArray, changes: FloatArray) -> NDArray[np.bool_]:
    """Select both no double and double/take, if the double or the take is undecided."""
    no_double, double_take = equities
    differences = np.array([no_double - min(double_take, 1), double_take - 1])
    difference_changes = np.array([changes[0] - changes[1] * (double_take < 1), changes[1]])
    return np.full(2, _is_undecided(differences, difference_changes).any())


def _is_undecided(differences: FloatArray, changes: FloatArray) -> NDArray[np.bool_]:
    """`changes` has a row for each of the equity `differences`, and a column for each trial."""
    standard_errors = changes.std(axis=1) / np.sqrt(changes.shape[1] + PRIOR_TRIAL_COUNT)
    return np.abs(differences) + MIN_LOSS < STANDARD_ERROR_COUNT * standard_errors


def clip_probabilities(probabilities: FloatArray) -> FloatArray:
    """Return a distribution. Sampling noise can make a small probability negative."""
    probabilities = probabilities.clip(0)
    return probabilities / probabilities.sum(axis=-1, keepdims=True)
