"""The luck of a roll."""

from typing import Sequence

from gammon.rules.board import ROLLS, Dice, count_permutations


def compute_luck(roll_equities: Sequence[float], dice: Dice) -> float:
    """Return the equity of `dice` minus the mean. `roll_equities` is in the order of `ROLLS`."""
    mean_equity = (
        sum(count_permutations(roll) * equity for roll, equity in zip(ROLLS, roll_equities)) / 36
    )
    return float(roll_equities[ROLLS.index((max(dice), min(dice)))] - mean_equity)
