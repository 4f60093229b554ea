"""The engine's result types. This module imports neither numpy nor numba."""

from typing import NamedTuple

from gammon.rules.board import Board

MASTER_DEPTH = 2
GRANDMASTER_DEPTH = 3
MAX_DEPTH = GRANDMASTER_DEPTH
DEFAULT_TRIAL_COUNT = 1296
MIN_TRIAL_COUNT = 2  # a standard error requires at least two samples
MAX_TRIAL_COUNT = 1_000_000
TIE_TOLERANCE = 1e-5


class Probabilities(NamedTuple):
    """Six exclusive outcomes that sum to 1. The properties are cumulative probabilities."""

    single_win: float
    gammon_win: float
    backgammon_win: float
    single_loss: float
    gammon_loss: float
    backgammon_loss: float

    @property
    def win(self) -> float:
        return self.single_win + self.win_gammon

    @property
    def win_gammon(self) -> float:
        return self.gammon_win + self.backgammon_win

    @property
    def lose(self) -> float:
        return self.single_loss + self.lose_gammon

    @property
    def lose_gammon(self) -> float:
        return self.gammon_loss + self.backgammon_loss

    def swap_sides(self) -> "Probabilities":
        return Probabilities(*self[3:], *self[:3])

    def to_json(self) -> dict[str, float]:
        return {
            "win": self.win,
            "win_gammon": self.win_gammon,
            "win_backgammon": self.backgammon_win,
            "lose_gammon": self.lose_gammon,
            "lose_backgammon": self.backgammon_loss,
        }


class Candidate(NamedTuple):
    """A play, evaluated for the side that makes it. `equity` is normalised to the current cube.

    A rollout has a positive `trial_count`, and its `depth` is that of the play inside a trial.
    """

    board: Board
    equity: float
    probabilities: Probabilities
    depth: int
    trial_count: int = 0
    standard_error: float = 0.0


class CubeDecision(NamedTuple):
    """Equities for the side on turn, normalised to the current cube.

    `double_take` is that of a plain take. `depth` and `trial_count` are as in `Candidate`.
    """

    no_double: float
    double_take: float
    can_double: bool
    probabilities: Probabilities
    depth: int
    trial_count: int = 0
    no_double_standard_error: float = 0.0
    double_take_standard_error: float = 0.0
    allows_beaver: bool = False

    @property
    def double_pass(self) -> float:
        return 1.0

    @property
    def double_beaver(self) -> float:
        """The equity after a beaver, which the doubler may refuse at a cost of the doubled cube."""
        return max(2 * self.double_take, -2.0)

    @property
    def double_equity(self) -> float:
        """The equity of doubling, against the correct response."""
        return self.double_beaver if self.should_beaver else min(self.double_take, self.double_pass)

    @property
    def should_double(self) -> bool:
        """Also true if `double_equity` equals `no_double`, as after the Crawford game."""
        return self.can_double and self.double_equity > self.no_double - TIE_TOLERANCE

    @property
    def should_take(self) -> bool:
        return self.double_take < self.double_pass

    @property
    def should_beaver(self) -> bool:
        return self.allows_beaver and -2 - TIE_TOLERANCE < self.double_take < 0

    @property
    def should_take_beaver(self) -> bool:
        return self.double_beaver > -2

    @property
    def equity(self) -> float:
        return self.double_equity if self.should_double else self.no_double


class TakePoint(NamedTuple):
    """The win probability needed to take a double, without gammons."""

    dead_cube: float
    live_cube: float  # with perfectly efficient redoubles
