"""The rows of the rating tables, and the figures that one game's analysis contributes to them."""

import json
import zlib
from collections import defaultdict
from dataclasses import dataclass, fields
from typing import Any, Iterator, NamedTuple, Optional

from gammon.analysis.choices import NEGLIGIBLE_EQUITY
from gammon.analysis.codec import Codec
from gammon.analysis.models import Choice, CubeAction, DecisionAnalysis, GameAnalysis
from gammon.analysis.ratings import compute_error_statistics, count_cube_errors, sum_luck
from gammon.projections.base import Row
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position_record import PositionRecord


@dataclass
class SideRow(Row):
    """One side of one game. It repeats columns of `games`, because a join is too slow."""

    game: int
    side: int
    tip: int
    player: str
    opponent: str
    variant: str
    source: str
    level: Optional[str]
    ended: Optional[str]
    assisted: bool
    removed: bool
    practice: bool
    position: int  # `GAME_ORDER` reads this, `is_dated` and `sort_time`
    is_dated: bool
    sort_time: str
    is_human: bool


@dataclass
class _StatisticsRow(SideRow):
    decision_count: int
    pr_decision_count: int
    loss: float
    pr_loss: float
    excluded_count: int


@dataclass
class RatingRow(_StatisticsRow):
    engine: str
    depth: int
    cube_pr_decision_count: int
    cube_pr_loss: float
    missed_doubles: int
    wrong_doubles: int
    wrong_takes: int
    wrong_passes: int
    luck_points: Optional[float]  # None in a match
    luck_mwc: Optional[float]  # None for money


@dataclass
class AreaRatingRow(_StatisticsRow):
    area: str  # a position type


@dataclass
class MistakeRow(SideRow):
    """A decision that lost equity."""

    loss: float
    category: str
    position_type: str
    own_away: int  # 0 for money
    opponent_away: int
    is_crawford: bool
    is_resignation: bool
    turn: int
    version: int
    decision_version: int
    details: str


class MistakeDetails(NamedTuple):
    record: PositionRecord
    choice: Choice
    best: Choice
    cube_action: Optional[CubeAction]


MISTAKE_CODEC = Codec[MistakeDetails](MistakeDetails)
ROW_MODELS: dict[str, type[SideRow]] = {
    "ratings": RatingRow,
    "area_ratings": AreaRatingRow,
    "mistakes": MistakeRow,
}
SIDE_COLUMNS = [field.name for field in fields(SideRow)]
FIGURE_COLUMNS = {
    table: [field.name for field in fields(model)][len(SIDE_COLUMNS) :]
    for table, model in ROW_MODELS.items()
}


class GameFigures(NamedTuple):
    """Cached beside an analysis, so that a rebuild of the tables need not decode that."""

    game: int
    stream_version: int
    is_in_progress: bool
    rows_by_side: list[list[tuple[str, list[Any]]]]  # a table, and values of its FIGURE_COLUMNS


def encode_figures(analysis: GameAnalysis) -> bytes:
    rows_by_side = [
        [
            (table, [figures[column] for column in FIGURE_COLUMNS[table]])
            for table, figures in _generate_figures(analysis, side)
        ]
        for side in (WHITE, BLACK)
    ]
    figures = GameFigures(
        analysis.game, analysis.stream_version, analysis.is_in_progress, rows_by_side
    )
    return zlib.compress(json.dumps(figures, separators=(",", ":")).encode())


def decode_figures(data: bytes) -> GameFigures:
    return GameFigures._make(json.loads(zlib.decompress(data)))


def _generate_figures(analysis: GameAnalysis, side: int) -> Iterator[tuple[str, dict[str, Any]]]:
    decisions = [decision for decision in analysis.decisions if decision.side == side]
    decisions_by_area: dict[str, list[DecisionAnalysis]] = defaultdict(list)
    for decision in decisions:
        decisions_by_area[decision.position_type].append(decision)
    cube_statistics = compute_error_statistics(
        decision for decision in decisions if decision.category == "cube"
    )
    is_match = any(decision.scale for decision in analysis.decisions)
    yield "ratings", {
        **compute_error_statistics(decisions)._asdict(),
        **count_cube_errors(decisions)._asdict(),
        "engine": analysis.engine_version,
        "depth": analysis.depth,
        "cube_pr_decision_count": cube_statistics.pr_decision_count,
        "cube_pr_loss": cube_statistics.pr_loss,
        "luck_points": None if is_match else sum_luck(decisions),
        "luck_mwc": sum_luck(decisions) if is_match else None,
    }
    for area, area_decisions in decisions_by_area.items():
        if any(statistics := compute_error_statistics(area_decisions)):
            yield "area_ratings", {**statistics._asdict(), "area": area}
    for decision in decisions:
        if decision.loss >= NEGLIGIBLE_EQUITY:
            yield "mistakes", _build_mistake_figures(decision)


def _build_mistake_figures(decision: DecisionAnalysis) -> dict[str, Any]:
    scoring_context = decision.record.position.scoring_context
    if decision.side != decision.record.side:
        scoring_context = scoring_context.swap_sides()
    own_away, opponent_away = (
        scoring_context.length and scoring_context.length - score for score in scoring_context.score
    )
    details = MistakeDetails(decision.record, decision.choice, decision.best, decision.cube_action)
    return decision._asdict() | {
        "category": decision.category,
        "own_away": own_away,
        "opponent_away": opponent_away,
        "is_crawford": scoring_context.crawford,
        "is_resignation": decision.kind in ("resign", "accept"),
        "details": MISTAKE_CODEC.encode(details),
    }
