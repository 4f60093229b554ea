"""Error and luck classification, and ratings aggregated from a player's decisions."""

import math
from collections import Counter
from typing import Iterable, Literal, NamedTuple, Optional

from gammon.analysis.models import DecisionAnalysis

ErrorSize = Literal["doubtful", "bad", "very_bad"]
LuckSize = Literal["very_unlucky", "unlucky", "lucky", "very_lucky"]
Rating = Literal[
    "world_champion",
    "world_class",
    "expert",
    "advanced",
    "intermediate",
    "casual",
    "beginner",
    "novice",
]

DOUBTFUL_THRESHOLD, BAD_THRESHOLD, VERY_BAD_THRESHOLD = 0.03, 0.06, 0.12
ERROR_THRESHOLDS: dict[ErrorSize, float] = {
    "doubtful": DOUBTFUL_THRESHOLD,
    "bad": BAD_THRESHOLD,
    "very_bad": VERY_BAD_THRESHOLD,
}
LUCKY, VERY_LUCKY = 0.3, 0.6
MIN_RATED_DECISION_COUNT = 10
# eXtreme Gammon's factor: without cube and gammons, errors are smaller at equal skill.
ONE_POINT_MATCH_FACTOR = 1.5
_MAX_PRS: dict[Rating, float] = {  # eXtreme Gammon's scale
    "world_champion": 2.5,
    "world_class": 5,
    "expert": 7.5,
    "advanced": 12.5,
    "intermediate": 17.5,
    "casual": 22.5,
    "beginner": 30,
}


class ErrorStatistics(NamedTuple):
    """Sums over rated decisions. The error rate is GNU Backgammon's, and PR eXtreme Gammon's."""

    decision_count: int = 0
    pr_decision_count: int = 0
    loss: float = 0.0
    pr_loss: float = 0.0
    excluded_count: int = 0  # assisted or repeated decisions

    @property
    def error_rate(self) -> Optional[float]:
        return 1000 * self.loss / self.decision_count if self.decision_count else None

    @property
    def pr(self) -> Optional[float]:
        return compute_pr(self.pr_loss, self.pr_decision_count)

    @property
    def rating(self) -> Optional[Rating]:
        if self.pr is None or self.pr_decision_count < MIN_RATED_DECISION_COUNT:
            return None
        pr = round(self.pr, 1)  # as displayed
        return next((rating for rating, max_pr in _MAX_PRS.items() if pr <= max_pr), "novice")


class CubeErrorCounts(NamedTuple):
    """Rated cube actions that lost at least `DOUBTFUL_THRESHOLD`."""

    missed_doubles: int = 0
    wrong_doubles: int = 0
    wrong_takes: int = 0
    wrong_passes: int = 0


def compute_pr(pr_loss: float, pr_decision_count: int) -> Optional[float]:
    return 500 * pr_loss / pr_decision_count if pr_decision_count else None


def compute_error_statistics(decisions: Iterable[DecisionAnalysis]) -> ErrorStatistics:
    decision_count = pr_decision_count = excluded_count = 0
    loss = pr_loss = 0.0
    for decision in decisions:
        if not decision.is_rated:
            excluded_count += decision.counts_for_error_rate or decision.counts_for_pr
            continue
        decision_count += decision.counts_for_error_rate
        pr_decision_count += decision.counts_for_pr
        loss += decision.loss
        is_one_point_match = decision.record.position.scoring_context.length == 1
        pr_loss += decision.loss * (ONE_POINT_MATCH_FACTOR if is_one_point_match else 1)
    return ErrorStatistics(decision_count, pr_decision_count, loss, pr_loss, excluded_count)


def count_cube_errors(decisions: Iterable[DecisionAnalysis]) -> CubeErrorCounts:
    errors = [
        decision
        for decision in decisions
        if decision.is_rated and decision.loss >= DOUBTFUL_THRESHOLD
    ]
    action_counts = Counter(error.choice.action for error in errors)
    return CubeErrorCounts(
        missed_doubles=action_counts["no_double"],
        wrong_doubles=action_counts["double"],
        wrong_takes=sum(error.best.action == "pass" for error in errors),
        wrong_passes=action_counts["pass"],
    )


def sum_luck(decisions: Iterable[DecisionAnalysis]) -> float:
    """Return the luck of the rolls of `decisions`, in result units."""
    return math.fsum(decision.convert_to_result_units(decision.luck) for decision in decisions)


def sum_error_statistics(statistics: Iterable[ErrorStatistics]) -> ErrorStatistics:
    return ErrorStatistics._make(map(sum, zip(ErrorStatistics(), *statistics)))


def classify_error(loss: float) -> Optional[ErrorSize]:
    return next(
        (
            error_size
            for error_size, threshold in reversed(ERROR_THRESHOLDS.items())
            if loss >= threshold
        ),
        None,
    )


def classify_luck(luck: float) -> Optional[LuckSize]:
    if abs(luck) >= VERY_LUCKY:
        return "very_lucky" if luck > 0 else "very_unlucky"
    if abs(luck) >= LUCKY:
        return "lucky" if luck > 0 else "unlucky"
    return None
