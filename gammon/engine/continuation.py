"""Extends a search past its leaves, along a fixed sample of the dice.

A further full ply costs 21 times as much, and corrects one turn of the network's errors. For the
same time, a sample of continuations corrects four.
"""

import threading
from typing import Sequence

import numpy as np

from gammon.engine.arrays import FloatArray
from gammon.engine.pool import EvaluatorPool
from gammon.engine.results import MASTER_DEPTH
from gammon.engine.trials import TrialBatch, TrialStart, generate_rolls

TRIAL_COUNT = 108
TURN_COUNT = 6  # even: a leaf's error depends on the side that has just played
CORRECTION_WEIGHT = 0.8  # below 1, because the sample adds noise of its own
_ROLLS = generate_rolls(0, range(TRIAL_COUNT), TURN_COUNT)


def compute_corrections(
    starts: Sequence[TrialStart], pool: EvaluatorPool, cancel_event: threading.Event
) -> FloatArray:
    """Return what to add to the (equity, *probabilities) of each of `starts` at MASTER_DEPTH."""

    def compute_correction(start: TrialStart) -> FloatArray:
        batch = TrialBatch(start, _ROLLS, pool, cancel_event)
        leaf_results = np.column_stack(batch.run_trials(MASTER_DEPTH))
        return (np.column_stack(batch.run_trials(TURN_COUNT)) - leaf_results).mean(axis=0)

    return CORRECTION_WEIGHT * np.array(list(pool.map_items(compute_correction, starts)))


def correct_probabilities(probabilities: FloatArray, corrections: FloatArray) -> FloatArray:
    """Add `corrections`, whose noise could make a small probability negative."""
    probabilities = np.maximum(probabilities + corrections, 0)
    return probabilities / probabilities.sum(axis=-1, keepdims=True)
