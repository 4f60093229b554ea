"""Training targets for the cube parameters: the cubeful equities of self-play, at one score."""

import numpy as np

from gammon.engine.arrays import FloatArray, IntegerArray
from gammon.engine.cube_model import CUBE_LEVEL_COUNT, CUBE_PARAMETER_COUNT, OWNERSHIP_COUNT
from gammon.engine.evaluator import Evaluations
from gammon.engine.expectimax import average_rows, compute_no_double_equities
from gammon.engine.kernels.cube import apply_cube_action
from gammon.engine.match_equity import get_payoff_matrices
from gammon.rules.board import ROLLS
from gammon.rules.position import ScoringContext
from gammon.rules.variants import Variant

MONEY_SHARE = 0.4
MATCH_LENGTH = 9
AWAY_SCORES = (1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 9)
LABELLED_LEVEL_COUNT = 2
_PARAMETER_STEP = 0.05


def sample_scoring_context(generator: np.random.Generator) -> ScoringContext:
    """Return a centred cube. For money, only the first cube level has the Jacoby rule."""
    if generator.random() < MONEY_SHARE:
        return ScoringContext(1, "centre", jacoby=True)
    own_away, opponent_away = generator.choice(AWAY_SCORES, 2, replace=False).tolist()
    score = MATCH_LENGTH - own_away, MATCH_LENGTH - opponent_away
    return ScoringContext(1, "centre", MATCH_LENGTH, score)


class CubeLabeller:
    """Equities are by row, cube level and ownership, for the side on turn if it does not double.

    `sides` has that side for each row: 0 for the side of `scoring_context`, and 1 for the other.
    """

    def __init__(self, variant: Variant, scoring_context: ScoringContext) -> None:
        self._matrices = get_payoff_matrices(variant, scoring_context)

    def compute_equities(self, evaluations: Evaluations, sides: IntegerArray) -> FloatArray:
        equities = np.empty((len(sides), CUBE_LEVEL_COUNT, OWNERSHIP_COUNT), np.float32)
        for side, matrix in enumerate(self._matrices):
            rows = np.flatnonzero(sides == side)
            equities[rows] = compute_no_double_equities(evaluations.select_rows(rows), matrix)
        return equities

    def apply_cube_action(self, equities: FloatArray, side: int) -> FloatArray:
        """Return the opponent's equities after the best cube action of `side`."""
        equities = equities.copy()
        apply_cube_action(equities, self._matrices[side].payoffs, self._matrices[side].can_double)
        return equities

    def average_replies(self, replies: Evaluations, sides: IntegerArray) -> FloatArray:
        """Return the depth-1 equities of boards, from the `replies` to each of their rolls."""
        reply_sides = np.repeat(1 - sides, len(ROLLS))
        equities = self.compute_equities(replies, reply_sides)
        for side in range(2):
            rows = reply_sides == side
            equities[rows] = self.apply_cube_action(equities[rows], side)
        return average_rows(equities)

    def create_regression(
        self, evaluations: Evaluations, sides: IntegerArray, equities: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Return terms and targets, such that `terms @ parameters = targets` gives `equities`.

        Within its bounds the cube model is linear in the parameters, so differences give the terms.
        Both are in units of their own cube level's stake.
        """
        payoffs = self._matrices[0].payoffs[:LABELLED_LEVEL_COUNT]
        stakes = (payoffs[:, :1] - payoffs[:, 3:4]) / 2

        def normalize_equities(values: FloatArray) -> FloatArray:
            return (values[:, :LABELLED_LEVEL_COUNT] / stakes).reshape(len(sides), -1)

        def evaluate_parameters(parameters: FloatArray) -> FloatArray:
            rows = np.tile(parameters.astype(np.float32), (len(sides), 1))
            return normalize_equities(
                self.compute_equities(evaluations._replace(cube_parameters=rows), sides)
            )

        base_equities = evaluate_parameters(np.zeros(CUBE_PARAMETER_COUNT))
        terms = [
            (evaluate_parameters(step) - base_equities) / _PARAMETER_STEP
            for step in _PARAMETER_STEP * np.eye(CUBE_PARAMETER_COUNT)
        ]
        return np.stack(terms, axis=-1), normalize_equities(equities) - base_equities
