"""The statistics of a rollout, and the honesty of its confidence."""

import numpy as np
import pytest

from gammon.analysis.rollout_runner import summarise_trials
from gammon.analysis.rollouts import Rollout
from gammon.events.rollouts import RolloutSettings
from tests.helpers.matches import create_position


def summarise_equities(equities):
    probabilities = np.full((*equities.shape, 6), 1 / 6)
    return summarise_trials(np.concatenate([equities[..., None], probabilities], axis=-1))


def run_simulated_rollout(generator, true_equities, confidence, block_count=40):
    """Look at the result after every block of 72 trials, and return it once it is conclusive."""
    boards = (b"",) * len(true_equities)
    rollout = Rollout(create_position(), boards, RolloutSettings(confidence=confidence))
    for _ in range(block_count):
        noise = generator.normal(0, 0.3, (len(boards), 72)) + generator.normal(0, 0.3, 72)
        statistics = summarise_equities(np.array(true_equities)[:, None] + noise)
        if rollout.statistics:
            statistics = rollout.statistics.add_trials(statistics)
        rollout = rollout._replace(statistics=statistics)
        if rollout.is_conclusive:
            break
    return rollout


def test_pooled_blocks_equal_one_sample():
    equities = np.random.default_rng(1).normal([[0], [1]], 1, (2, 50))
    statistics = summarise_equities(equities[:, :1]).add_trials(summarise_equities(equities[:, 1:]))
    assert statistics.equities == pytest.approx(equities.mean(axis=1))
    assert np.array(statistics.comoments) == pytest.approx(49 * np.cov(equities))
    assert statistics.compute_standard_error(1) == pytest.approx(
        equities[1].std(ddof=1) / 50**0.5
    )


def test_shared_noise_does_not_lower_the_confidence():
    generator = np.random.default_rng(2)
    equities = generator.normal(0, 1, 200) + generator.normal([[0.02], [0]], 0.02, (2, 200))
    statistics = summarise_equities(equities)
    assert statistics.compute_standard_error(0) > 0.05
    assert statistics.compute_error_probability(0, 1) < 0.001
    assert statistics.compute_error_probability(0, 1, offset=0.02) > 0.2


def test_exact_results_are_a_tie_or_certain():
    statistics = summarise_equities(np.array([[0.5] * 200, [0.5] * 200, [0.4] * 200]))
    assert statistics.compute_error_probability(0, 1) == pytest.approx(0.5)
    assert statistics.compute_error_probability(0, 2) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("true_equities", [(1e-4, 0), (1e-4, 0, 0)])
def test_repeated_looks_at_a_near_tie_rarely_name_the_wrong_play(true_equities):
    """A fixed-sample test at the same level would be wrong in about a third of these runs."""
    generator = np.random.default_rng(3)
    rollouts = [run_simulated_rollout(generator, true_equities, 0.9) for _ in range(120)]
    wrong_count = sum(
        rollout.is_conclusive and np.argmax(rollout.statistics.equities) != 0
        for rollout in rollouts
    )
    assert wrong_count <= 0.1 * len(rollouts)


def test_real_difference_is_found_early():
    generator = np.random.default_rng(4)
    for _ in range(20):
        rollout = run_simulated_rollout(generator, (0, 0.08), 0.95)
        assert np.argmax(rollout.statistics.equities) == 1 and 144 <= rollout.trial_count < 1500
