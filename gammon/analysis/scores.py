"""Analyses one position at every score of a match."""

from typing import TYPE_CHECKING, Iterator, NamedTuple

from gammon.analysis.models import CubeAnalysis, PositionAnalysis
from gammon.engine.results import MASTER_DEPTH
from gammon.rules.position import ScoringContext

if TYPE_CHECKING:
    from gammon.engine.search import Engine

MIN_GRID_SIZE, MAX_GRID_SIZE = 7, 25
COMPARED_PLAY_COUNT = 4


class ScoreGrid(NamedTuple):
    """`analyses` is keyed by the points that the side on turn and its opponent still need."""

    away_scores: range
    is_crawford: bool  # at 1-away; otherwise those scores are post-Crawford
    analyses: dict[tuple[int, int], PositionAnalysis]


def generate_score_grids(engine: "Engine", analysis: PositionAnalysis) -> Iterator[ScoreGrid]:
    """Evaluate the cube, or the first plays of `analysis`, and yield the grid after each row."""
    from gammon.analysis.positions import create_cube_analysis, create_play_analysis

    context = analysis.position.scoring_context
    length = min(max(context.length, MIN_GRID_SIZE), MAX_GRID_SIZE)

    def analyse_score(own_away: int, opponent_away: int) -> PositionAnalysis:
        score = length - own_away, length - opponent_away
        is_crawford = context.crawford and 1 in (own_away, opponent_away)
        owner = context.owner or ("centre" if isinstance(analysis, CubeAnalysis) else None)
        position = analysis.position._replace(
            scoring_context=ScoringContext(context.cube, owner, length, score, is_crawford)
        )
        if isinstance(analysis, CubeAnalysis):
            return create_cube_analysis(position, engine.evaluate_cube(position, MASTER_DEPTH))
        boards = [play.board for play in analysis.plays[:COMPARED_PLAY_COUNT]]
        candidates = engine.evaluate_plays(position, boards, MASTER_DEPTH)
        candidates.sort(key=lambda candidate: -candidate.equity)
        return create_play_analysis(position, candidates, COMPARED_PLAY_COUNT)

    grid = ScoreGrid(range(1, length + 1), context.crawford, {})
    for own_away in grid.away_scores:
        row = {(own_away, away): analyse_score(own_away, away) for away in grid.away_scores}
        grid = grid._replace(analyses=grid.analyses | row)
        yield grid
