"""The p-values of the dice tests. The expected ones were computed with scipy.special 1.8."""

import pytest

from gammon.projections import fairness


@pytest.mark.parametrize(
    "success_count, trial_count, expected",
    [
        (0, 100, 2.414935e-08),
        (10, 100, 0.08539137),
        (30, 100, 0.001353199),
        (100, 600, 1),
        (1750, 10_000, 0.02702244),
    ],
)
def test_binomial_p_value_is_twice_the_smaller_tail(success_count, trial_count, expected):
    assert fairness._run_binomial_test(success_count, trial_count) == pytest.approx(expected)


def test_chi_square_p_value_has_20_degrees_of_freedom():
    roll_counts = [round(360 * probability) for probability in fairness.ROLL_PROBABILITIES]
    assert fairness._run_chi_square_test(roll_counts) == 1
    roll_counts[0] += 15
    roll_counts[1] -= 15
    assert fairness._run_chi_square_test(roll_counts) == pytest.approx(0.02786642)
