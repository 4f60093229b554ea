"""Searches the mistakes of every analysed game."""

from typing import Any, Literal, NamedTuple, Optional, get_args

from gammon.analysis.models import Category, Choice, CubeAction
from gammon.analysis.position_types import PositionType
from gammon.analysis.projection import update_ratings
from gammon.analysis.ratings import DOUBTFUL_THRESHOLD
from gammon.analysis.rows import MISTAKE_CODEC
from gammon.events.log import EventLog
from gammon.projections.profile import PlayerRegistry
from gammon.projections.results import GameFilter
from gammon.rules.position_record import PositionRecord

ScoreFilter = Literal[
    "money", "leading", "tied", "trailing", "crawford", "post_crawford", "double_match_point"
]
SCORE_FILTERS: tuple[ScoreFilter, ...] = get_args(ScoreFilter)
MistakeOrder = Literal["worst", "newest"]

_SCORE_CONDITIONS: dict[ScoreFilter, str] = {
    "money": "own_away = 0",
    "leading": "own_away < opponent_away",
    "tied": "own_away = opponent_away AND own_away > 0",
    "trailing": "own_away > opponent_away",
    "crawford": "is_crawford",
    "post_crawford": "(own_away = 1) != (opponent_away = 1) AND NOT is_crawford",
    "double_match_point": "own_away = 1 AND opponent_away = 1",
}
_ORDER_COLUMNS: dict[MistakeOrder, str] = {
    "worst": "loss DESC",
    "newest": "sort_time DESC, loss DESC",
}


class MistakeFilter(NamedTuple):
    player: Optional[str] = None
    category: Optional[Category] = None
    min_loss: float = DOUBTFUL_THRESHOLD
    position_type: Optional[PositionType] = None
    score: Optional[ScoreFilter] = None
    # The points that the player and the opponent need; None matches any.
    away: Optional[tuple[Optional[int], Optional[int]]] = None
    humans_only: bool = False
    games: GameFilter = GameFilter()

    def build_condition(self, players: PlayerRegistry) -> tuple[str, list[Any]]:
        """Return a condition on the table of mistakes, and its parameters."""
        game_condition, game_parameters = self.games.build_condition(
            players, self.player, includes_practice=True
        )
        own_away, opponent_away = self.away or (None, None)
        parameters_by_clause = {
            "loss >= ?": self.min_loss,
            "category = ?": self.category,
            "position_type = ?": self.position_type,
            "own_away = ?": own_away,
            "opponent_away = ?": opponent_away,
            "is_human = ?": self.humans_only or None,
        }
        active_parameters = {
            clause: value for clause, value in parameters_by_clause.items() if value is not None
        }
        score_clauses = [_SCORE_CONDITIONS[self.score]] if self.score else []
        condition = " AND ".join([*active_parameters, *score_clauses, game_condition])
        return condition, [*active_parameters.values(), *game_parameters]


class Mistake(NamedTuple):
    match_id: str
    game: int
    turn: int
    tip: int
    version: int
    decision_version: int
    side: int
    player: str  # as stored; `PlayerRegistry` resolves merges
    opponent: str
    time: Optional[str]  # None: undated
    position_type: PositionType
    loss: float
    record: PositionRecord
    choice: Choice
    best: Choice
    cube_action: Optional[CubeAction]

    @property
    def category(self) -> Category:
        return self.choice.category


def search_mistakes(
    log: EventLog,
    players: PlayerRegistry,
    mistake_filter: MistakeFilter = MistakeFilter(),
    limit: Optional[int] = None,
    order: MistakeOrder = "worst",
) -> list[Mistake]:
    update_ratings(log)
    condition, parameters = mistake_filter.build_condition(players)
    # The inner query reads only the covering index.
    rows = log.query_rows(
        "SELECT match, game, turn, tip, version, decision_version, side, player, opponent, ended, "
        "position_type, loss, details FROM mistakes WHERE rowid IN (SELECT rowid FROM mistakes "
        f"WHERE {condition} ORDER BY {_ORDER_COLUMNS[order]} LIMIT ?) "
        f"ORDER BY {_ORDER_COLUMNS[order]}, match, version",
        [*parameters, -1 if limit is None else limit],
    )
    return [Mistake._make((*row[:-1], *MISTAKE_CODEC.decode(row[-1]))) for row in rows]


def count_mistakes(
    log: EventLog, players: PlayerRegistry, mistake_filter: MistakeFilter = MistakeFilter()
) -> int:
    update_ratings(log)
    condition, parameters = mistake_filter.build_condition(players)
    return int(log.query_rows(f"SELECT count(*) FROM mistakes WHERE {condition}", parameters)[0][0])
