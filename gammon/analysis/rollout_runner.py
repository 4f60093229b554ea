"""Plays the remaining trials of a rollout."""

import contextlib
import threading
from typing import Iterator, Optional

from gammon.analysis.rollouts import Rollout
from gammon.analysis.trial_statistics import TrialStatistics
from gammon.engine.arrays import FloatArray
from gammon.engine.results import Probabilities
from gammon.engine.rollout import TrialOptions, generate_trial_blocks
from gammon.engine.version import get_engine_version


def advance_rollout(
    rollout: Rollout,
    cancel_event: Optional[threading.Event] = None,
    thread_count: Optional[int] = None,
) -> Iterator[Rollout]:
    """Yield `rollout` after each block of trials; the last value is no longer pending.

    Setting `cancel_event` raises CancelledError. A resumed rollout continues the same dice.
    """
    if rollout.is_outdated:  # the trials of two engines are not one sample
        rollout = rollout._replace(statistics=None, initial_trial_count=0, was_conclusive=False)
    if rollout.is_complete:
        yield rollout._replace(is_pending=False)
        return
    settings = rollout.settings
    blocks = generate_trial_blocks(
        rollout.position,
        rollout.boards,
        range(rollout.trial_count, rollout.max_trial_count),
        TrialOptions(settings.depth, settings.truncation, settings.seed, thread_count),
        cancel_event,
    )
    with contextlib.closing(blocks):
        for statistics in map(summarise_trials, blocks):
            if rollout.statistics:
                statistics = rollout.statistics.add_trials(statistics)
            rollout = rollout._replace(statistics=statistics, engine_version=get_engine_version())
            if rollout.is_complete:
                yield rollout._replace(is_pending=False)
                return
            if rollout.trial_count > 1:  # a standard error requires two trials
                yield rollout


def summarise_trials(block: FloatArray) -> TrialStatistics:
    """`block` is a value of `generate_trial_blocks`."""
    means = block.mean(axis=1)
    deviations = block[:, :, 0] - means[:, :1]
    return TrialStatistics(
        block.shape[1],
        tuple(means[:, 0].tolist()),
        tuple(map(Probabilities._make, means[:, 1:].tolist())),
        tuple(map(tuple, (deviations @ deviations.T).tolist())),
    )
