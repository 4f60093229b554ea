"""Significance tests of a player's dice against a uniform distribution."""

import math
from typing import Iterable, Literal, NamedTuple, Optional, Sequence

from gammon.projections.dice import ROLL_PIPS, DiceCounts
from gammon.rules.board import ROLLS, count_permutations

StatisticName = Literal["faces", "rolls", "doubles", "pips", "longest_run", "entries"]

FALSE_POSITIVE_RATE = 0.01  # family-wise; divided equally among the displayed tests
MIN_ROLL_COUNT = 100
MIN_CHI_SQUARE_ROLL_COUNT = 360  # ten of each double are expected
MIN_ENTRY_VARIANCE = 10
ROLL_PROBABILITIES = [count_permutations(roll) / 36 for roll in ROLLS]
_MEAN_PIPS = sum(pips * probability for pips, probability in zip(ROLL_PIPS, ROLL_PROBABILITIES))
_PIPS_VARIANCE = sum(
    (pips - _MEAN_PIPS) ** 2 * probability
    for pips, probability in zip(ROLL_PIPS, ROLL_PROBABILITIES)
)


class FairnessStatistic(NamedTuple):
    name: StatisticName
    observed: tuple[float, ...]  # faces: the lowest and highest count; entries: entries and tries
    expected: float
    p_value: Optional[float]  # None: too few rolls

    def is_significant(self, threshold: float) -> bool:
        return self.p_value is not None and self.p_value < threshold


def compute_fairness_statistics(counts: DiceCounts) -> list[FairnessStatistic]:
    roll_count, face_counts = counts.ordinary_roll_count, counts.face_counts
    is_sample_sufficient = roll_count >= MIN_ROLL_COUNT
    pips_z_score = (counts.average_pips - _MEAN_PIPS) * math.sqrt(roll_count / _PIPS_VARIANCE)
    entry_deviation = max(abs(counts.entry_count - counts.expected_entry_count) - 0.5, 0)
    return [
        FairnessStatistic(
            "faces",
            (min(face_counts), max(face_counts)),
            sum(face_counts) / 6,
            min(
                1,
                6
                * min(_run_binomial_test(frequency, sum(face_counts)) for frequency in face_counts),
            )
            if is_sample_sufficient
            else None,
        ),
        FairnessStatistic(
            "rolls",
            (sum(frequency > 0 for frequency in counts.by_roll),),
            sum(1 - (1 - probability) ** roll_count for probability in ROLL_PROBABILITIES),
            _run_chi_square_test(counts.by_roll)
            if roll_count >= MIN_CHI_SQUARE_ROLL_COUNT
            else None,
        ),
        FairnessStatistic(
            "doubles",
            (counts.double_count,),
            roll_count / 6,
            _run_binomial_test(counts.double_count, roll_count) if is_sample_sufficient else None,
        ),
        FairnessStatistic(
            "pips",
            (counts.average_pips,),
            _MEAN_PIPS,
            _run_z_test(pips_z_score) if is_sample_sufficient else None,
        ),
        FairnessStatistic(
            "longest_run",
            (counts.longest_run,),
            sum(_compute_run_probability(run_length, roll_count) for run_length in range(1, 20)),
            _compute_run_probability(counts.longest_run, roll_count)
            if is_sample_sufficient
            else None,
        ),
        FairnessStatistic(
            "entries",
            (counts.entry_count, counts.entry_attempt_count),
            counts.expected_entry_count,
            _run_z_test(entry_deviation / math.sqrt(counts.entry_variance))
            if counts.entry_variance >= MIN_ENTRY_VARIANCE
            else None,
        ),
    ]


def compute_significance_threshold(all_statistics: Iterable[Sequence[FairnessStatistic]]) -> float:
    """Return the Bonferroni-corrected significance threshold for `all_statistics`."""
    test_count = sum(
        statistic.p_value is not None for statistics in all_statistics for statistic in statistics
    )
    return FALSE_POSITIVE_RATE / max(test_count, 1)


def _run_binomial_test(success_count: int, trial_count: int) -> float:
    """Return the two-sided p-value, for a success probability of 1/6."""
    # The tail away from the mean is the smaller one. The lower tail is the failures' upper one.
    count, probability = success_count, 1 / 6
    if success_count <= trial_count / 6:
        count, probability = trial_count - success_count, 5 / 6
    term = math.exp(
        math.lgamma(trial_count + 1)
        - math.lgamma(count + 1)
        - math.lgamma(trial_count - count + 1)
        + count * math.log(probability)
        + (trial_count - count) * math.log(1 - probability)
    )
    tail_probability, odds = 0.0, probability / (1 - probability)
    while term > tail_probability * 1e-9:
        tail_probability += term
        term *= odds * (trial_count - count) / (count + 1)
        count += 1
    return min(1, 2 * tail_probability)


def _run_chi_square_test(roll_counts: Sequence[int]) -> float:
    expected_counts = [sum(roll_counts) * probability for probability in ROLL_PROBABILITIES]
    chi_square = sum(
        (observed - expected) ** 2 / expected
        for observed, expected in zip(roll_counts, expected_counts)
    )
    # With 2k degrees of freedom, the upper tail is the first k terms of a Poisson distribution.
    mean, term_count = chi_square / 2, (len(ROLLS) - 1) // 2
    return math.exp(-mean) * sum(mean**n / math.factorial(n) for n in range(term_count))


def _run_z_test(z_score: float) -> float:
    return math.erfc(abs(z_score) / math.sqrt(2))


def _compute_run_probability(run_length: int, roll_count: int) -> float:
    """Return the probability of `run_length` or more consecutive doubles in `roll_count` rolls."""
    if run_length > roll_count:
        return 0.0
    start_count = 1 + (roll_count - run_length) * 5 / 6
    return float(1 - (1 - 6**-run_length) ** start_count)
