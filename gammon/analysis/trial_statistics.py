"""The statistics of a rollout's trials, and the confidence that they justify."""

import math
from typing import NamedTuple

from gammon.engine.results import Probabilities

# The prior of a real difference between two alternatives is as wide as this many trials' error.
PRIOR_TRIAL_COUNT = 144
# Rounding leaves differences of this size between alternatives whose results are exact.
_MIN_STANDARD_ERROR = 1e-6


class TrialStatistics(NamedTuple):
    """Indexed by alternative. All alternatives get the same dice, so their results correlate."""

    trial_count: int
    equities: tuple[float, ...]
    probabilities: tuple[Probabilities, ...]
    comoments: tuple[tuple[float, ...], ...]  # sums of the products of the equities' deviations

    def add_trials(self, other: "TrialStatistics") -> "TrialStatistics":
        """Return the statistics of both sets of trials."""
        trial_count = self.trial_count + other.trial_count
        weight = other.trial_count / trial_count

        def pool_means(old_means: tuple[float, ...], new_means: tuple[float, ...]) -> list[float]:
            return [old + weight * (new - old) for old, new in zip(old_means, new_means)]

        shifts = [new - old for old, new in zip(self.equities, other.equities)]
        comoments = (
            tuple(
                old + new + self.trial_count * weight * row_shift * column_shift
                for old, new, column_shift in zip(old_row, new_row, shifts)
            )
            for old_row, new_row, row_shift in zip(self.comoments, other.comoments, shifts)
        )
        return TrialStatistics(
            trial_count,
            tuple(pool_means(self.equities, other.equities)),
            tuple(
                map(Probabilities._make, map(pool_means, self.probabilities, other.probabilities))
            ),
            tuple(comoments),
        )

    def get_probabilities(self, index: int) -> Probabilities:
        # Variance reduction can leave a rare outcome's mean just below zero.
        values = [max(value, 0.0) for value in self.probabilities[index]]
        return Probabilities._make(value / (sum(values) or 1) for value in values)

    def compute_standard_error(self, index: int) -> float:
        return self._convert_comoment(self.comoments[index][index])

    def compute_error_probability(self, index: int, other_index: int, offset: float = 0.0) -> float:
        """Return the probability that (equity - other equity - `offset`) has the wrong sign.

        This is a sequential t-test. Its prior gives half its weight to a tie, in which either sign
        counts as half right. The likelihood ratio against the tie is then a martingale, so the
        result holds however often it is computed while trials are added.
        """
        comoments, trial_count = self.comoments, self.trial_count
        standard_error = self._convert_comoment(
            comoments[index][index]
            + comoments[other_index][other_index]
            - 2 * comoments[index][other_index]
        )
        difference = self.equities[index] - self.equities[other_index] - offset
        t_squared = (difference / max(standard_error, _MIN_STANDARD_ERROR)) ** 2
        prior_weight = PRIOR_TRIAL_COUNT / (PRIOR_TRIAL_COUNT + trial_count)
        spread = t_squared / max(trial_count - 1, 1)
        log_ratio = (
            math.log(prior_weight)
            + trial_count * (math.log1p(spread) - math.log1p(prior_weight * spread))
        ) / 2
        tie_probability = (1 - math.tanh(log_ratio / 2)) / 2
        # log_ratio - log(prior_weight) / 2 is half the square of the posterior's z-score.
        z_score = math.sqrt(max(2 * log_ratio - math.log(prior_weight), 0.0))
        reversal_probability = math.erfc(z_score / math.sqrt(2)) / 2
        return tie_probability / 2 + (1 - tie_probability) * reversal_probability

    def _convert_comoment(self, comoment: float) -> float:
        """Return the standard error of the mean whose deviations' squares sum to `comoment`."""
        return math.sqrt(max(comoment, 0.0) / max(self.trial_count - 1, 1) / self.trial_count)
