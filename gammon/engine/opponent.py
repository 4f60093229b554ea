"""The computer player, at one level and in one style."""

import functools
import hashlib
from typing import NamedTuple, Optional

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.match_equity import get_payoff_matrix
from gammon.engine.results import GRANDMASTER_DEPTH, MASTER_DEPTH, Candidate, CubeDecision
from gammon.engine.search import Engine
from gammon.rules.movement import BAR, HOME, OPPONENT
from gammon.rules.players import Level, Style
from gammon.rules.position import Position
from gammon.rules.turn import Turn


class LevelConfig(NamedTuple):
    depth: int
    noise_stddev: float = 0.0  # in equity, for each feature of a board
    is_cube_selective: bool = False


LEVEL_CONFIGS: dict[Level, LevelConfig] = {
    "beginner": LevelConfig(0, 0.080),
    "casual": LevelConfig(0, 0.043),
    "intermediate": LevelConfig(0, 0.025),
    "expert": LevelConfig(1),
    "master": LevelConfig(MASTER_DEPTH),
    "grandmaster": LevelConfig(GRANDMASTER_DEPTH, is_cube_selective=True),
}
# The adventurous style's bonuses, in equity.
HIT_BONUS = 0.04
BLOT_BONUS = 0.004
BLOCK_BONUS = 0.004  # for each pair of adjacent points, in a variant without hits
GAMMON_BONUS = 0.1
_RESIGNATION_TOLERANCE = 1e-3


class ComputerPlayer(NamedTuple):
    """The noise is seeded by `noise_seed` and the board, so it is deterministic per position."""

    engine: Engine
    level: Level
    style: Style
    noise_seed: str = ""
    depth: Optional[int] = None  # overrides the level

    @property
    def config(self) -> LevelConfig:
        return LEVEL_CONFIGS[self.level] if self.depth is None else LevelConfig(self.depth)

    def choose_play(self, position: Position) -> Candidate:
        config = self.config
        is_biased = config.noise_stddev or self.style == "adventurous"
        equity_bias = functools.partial(self._compute_bias, position) if is_biased else None
        return self.engine.find_best_play(position, config.depth, equity_bias)

    def evaluate_cube(self, position: Position) -> CubeDecision:
        config = self.config
        decision = self.engine.evaluate_cube(position, config.depth, config.is_cube_selective)
        if not config.noise_stddev:
            return decision
        # The noise scales to 0 as `win_probability` approaches 0 or 1.
        win_probability = decision.probabilities.win
        cube_noise = self._create_generator(position).normal(0, config.noise_stddev)
        cube_noise *= 4 * win_probability * (1 - win_probability)
        return decision._replace(
            no_double=decision.no_double + cube_noise,
            double_take=decision.double_take + 3 * cube_noise,
        )

    def should_accept_resignation(
        self, position: Position, partial_turn: Optional[Turn], size: int
    ) -> bool:
        """Compare a resignation of `size` with the equity of `position`, the resigning side's."""
        if position.dice:
            equity = self.engine.rank_plays(
                position, min_searched_count=2, partial_turn=partial_turn
            )[0].equity
        else:
            equity = self.engine.evaluate_cube(position).equity
        payoff_matrix = get_payoff_matrix(position.variant, position.scoring_context)
        resignation_equity = payoff_matrix.payoffs[
            0, 3 if payoff_matrix.is_jacoby_active else 2 + size
        ]
        return bool(resignation_equity <= equity + _RESIGNATION_TOLERANCE)

    def _compute_bias(
        self, position: Position, boards: BoardArray, probabilities: FloatArray
    ) -> FloatArray:
        bias = self._compute_noise(position, boards)
        if self.style == "adventurous" and position.variant.has_contact(position.board):
            bias += _compute_style_bonus(position, boards, probabilities)
        return bias

    def _compute_noise(self, position: Position, boards: BoardArray) -> FloatArray:
        """Return noise that is linear in the features of `boards`, so similar plays correlate."""
        own_counts = boards[:, : BAR + 1]
        features = np.hstack(
            [own_counts == 1, own_counts >= 2, own_counts / 2, boards[:, OPPONENT + BAR :]]
        )
        generator = self._create_generator(position)
        return features @ generator.normal(0, self.config.noise_stddev, features.shape[1])

    def _create_generator(self, position: Position) -> np.random.Generator:
        digest = hashlib.sha256(self.noise_seed.encode() + position.board).digest()
        return np.random.default_rng(list(digest[:16]))


def _compute_style_bonus(
    position: Position, boards: BoardArray, probabilities: FloatArray
) -> FloatArray:
    bonus = GAMMON_BONUS * (probabilities[:, 1] + probabilities[:, 2])
    if position.variant.has_bar:
        blot_counts = (boards[:, HOME - 2 : BAR] == 1).sum(axis=1)
        return bonus + HIT_BONUS * boards[:, OPPONENT + BAR] + BLOT_BONUS * blot_counts
    is_occupied = boards[:, 1:BAR] > 0
    return bonus + BLOCK_BONUS * (is_occupied[:, 1:] & is_occupied[:, :-1]).sum(axis=1)
