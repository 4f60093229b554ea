"""Corrects the values of a search at MASTER_DEPTH, by playing on along a fixed sample of the dice.

A further full ply corrects one turn of the network's errors. For the same time, a sample of
continuations corrects four.
"""

import threading
from typing import NamedTuple

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.match_equity import get_mwc_per_equity, get_payoff_matrix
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

TRIAL_COUNT = 108
TURN_COUNT = 6  # even, because a leaf's error depends on the side that has just played
CORRECTION_WEIGHT = 0.8  # below 1, because the sample adds noise of its own
OPTIONAL_DOUBLE_MARGIN = 0.001
_ROLLS = generate_rolls(0, range(TRIAL_COUNT), TURN_COUNT)


class Continuation(NamedTuple):
    """The continuations of the alternatives in `position`, one on each thread of `pool`."""

    position: Position
    pool: EvaluatorPool
    cancel_event: threading.Event

    def correct_plays(
        self, boards: BoardArray, equities: FloatArray, probabilities: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Return new `equities` and `probabilities` for the plays that result in `boards`."""
        starts = list_play_starts(self.position, [board.tobytes() for board in boards])
        corrections = swap_result_sides(self._compute_corrections(starts))
        return equities + corrections[:, 0], clip_probabilities(probabilities + corrections[:, 1:])

    def correct_cube_decision(self, decision: CubeDecision) -> CubeDecision:
        """Sampling noise never decides an optional double, nor makes a position too good."""
        variant, starts = self.position.variant, list_cube_starts(self.position)
        corrections = self._compute_corrections(starts)
        probabilities = clip_probabilities(decision.probabilities + corrections[0, 1:])
        stakes = [get_mwc_per_equity(variant, start.position.scoring_context) for start in starts]
        no_double_change, take_change = corrections[:, 0] * stakes / stakes[0]
        if abs(decision.no_double - decision.double_take) < OPTIONAL_DOUBLE_MARGIN:
            no_double_change = take_change
        # Playing on is worth at most a cash in every game, plus the gammons that count.
        matrix = get_payoff_matrix(variant, self.position.scoring_context)
        max_equity = 1 if matrix.is_jacoby_active else probabilities @ matrix.payoffs[0].clip(1)
        return decision._replace(
            no_double=float(min(decision.no_double + no_double_change, max_equity)),
            double_take=float(decision.double_take + take_change),
            probabilities=Probabilities._make(probabilities.tolist()),
        )

    def _compute_corrections(self, starts: list[TrialStart]) -> FloatArray:
        """Return the change of (equity, *probabilities) for the side on turn at each start."""

        def compute_change(start: TrialStart) -> FloatArray:
            batch = TrialBatch(start, _ROLLS, self.pool, self.cancel_event)
            leaf_results = batch.run_trials(MASTER_DEPTH)
            return (batch.run_trials(TURN_COUNT) - leaf_results).mean(axis=0)

        return CORRECTION_WEIGHT * np.array(list(self.pool.map_items(compute_change, starts)))


def clip_probabilities(probabilities: FloatArray) -> FloatArray:
    """Return a distribution. Sampling noise can make a small probability negative."""
    probabilities = probabilities.clip(0)
    return probabilities / probabilities.sum(axis=-1, keepdims=True)
