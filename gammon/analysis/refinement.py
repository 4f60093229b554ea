"""Makes the analysis of a position more precise, by deeper search or by rollouts."""

import math
import threading
from typing import TYPE_CHECKING, Callable, Collection, Optional, Sequence

from gammon.analysis.comparison import add_reasons
from gammon.analysis.models import CubeAnalysis, PlayAnalysis, PositionAnalysis, merge_analyses
from gammon.engine.results import (
    DEFAULT_TRIAL_COUNT,
    MAX_DEPTH,
    Candidate,
    CubeDecision,
    Probabilities,
)
from gammon.engine.rollout import RolloutEvaluator
from gammon.rules.board import Board

if TYPE_CHECKING:
    from gammon.engine.search import Engine


def deepen_analysis(
    engine: "Engine", analysis: PositionAnalysis, boards: Collection[Board] = ()
) -> PositionAnalysis:
    """Search the cube, or the best play and the plays in `boards`, at `MAX_DEPTH`."""
    position = analysis.position
    if isinstance(analysis, CubeAnalysis):
        cube_decision = engine.evaluate_cube(position, MAX_DEPTH)
        return merge_analyses(analysis, analysis._replace(cube=cube_decision))
    selected_boards = _select_boards(analysis, boards)
    candidates = engine.evaluate_plays(position, selected_boards, MAX_DEPTH)
    return _update_reasons(engine, analysis, _apply_candidates(analysis, candidates))


def roll_out_analysis(
    engine: "Engine",
    analysis: PositionAnalysis,
    boards: Collection[Board] = (),
    trial_count: int = DEFAULT_TRIAL_COUNT,
    stop_event: Optional[threading.Event] = None,
    on_progress: Callable[[PositionAnalysis], object] = lambda _: None,
) -> PositionAnalysis:
    """Add `trial_count` trials for the cube, or for the best play and the plays in `boards`.

    Setting `stop_event` returns the partial result. The seed is the number of earlier trials, so
    that the new ones are independent of them.
    """
    position = analysis.position
    if isinstance(analysis, CubeAnalysis):
        cube_analysis = analysis
        cube_decision = RolloutEvaluator(seed=analysis.cube.trial_count).evaluate_cube(
            position,
            trial_count,
            stop_event,
            lambda partial_result: on_progress(_pool_cube(cube_analysis, partial_result)),
        )
        return _pool_cube(analysis, cube_decision)
    play_analysis = analysis
    evaluator = RolloutEvaluator(seed=max(play.trial_count for play in analysis.plays))
    candidates = evaluator.evaluate_plays(
        position,
        _select_boards(analysis, boards),
        trial_count,
        stop_event,
        lambda partial_result: on_progress(_apply_candidates(play_analysis, partial_result)),
    )
    return _update_reasons(engine, analysis, _apply_candidates(analysis, candidates))


def _select_boards(analysis: PlayAnalysis, boards: Collection[Board]) -> list[Board]:
    """Select `boards` and the best play, the reference for losses; at least two if available."""
    selected_plays = [
        play for play in analysis.plays if play is analysis.best or play.board in boards
    ]
    return [
        play.board for play in (selected_plays if len(selected_plays) > 1 else analysis.plays[:2])
    ]


def _apply_candidates(analysis: PlayAnalysis, candidates: Sequence[Candidate]) -> PlayAnalysis:
    plays_by_board = {play.board: play for play in analysis.plays}
    new_plays = []
    for candidate in candidates:
        old_play = plays_by_board[candidate.board]
        play = old_play._replace(**candidate._asdict())
        if play.trial_count:
            weight = play.trial_count / (play.trial_count + old_play.trial_count)
            play = play._replace(
                equity=_pool_mean(old_play.equity, play.equity, weight),
                probabilities=_pool_probabilities(
                    old_play.probabilities, play.probabilities, weight
                ),
                trial_count=old_play.trial_count + play.trial_count,
                standard_error=_pool_error(old_play.standard_error, play.standard_error, weight),
            )
        new_plays.append(play)
    return analysis.update_plays(new_plays)


def _update_reasons(
    engine: "Engine", old_analysis: PlayAnalysis, new_analysis: PlayAnalysis
) -> PlayAnalysis:
    boards = [
        play.board
        for play in old_analysis.plays
        if play.reasons or play != new_analysis.find_play(play.board)
    ]
    return add_reasons(engine, new_analysis, boards)


def _pool_cube(analysis: CubeAnalysis, new_decision: CubeDecision) -> CubeAnalysis:
    old_decision = analysis.cube
    weight = new_decision.trial_count / (new_decision.trial_count + old_decision.trial_count)
    pooled_decision = new_decision._replace(
        no_double=_pool_mean(old_decision.no_double, new_decision.no_double, weight),
        double_take=_pool_mean(old_decision.double_take, new_decision.double_take, weight),
        probabilities=_pool_probabilities(
            old_decision.probabilities, new_decision.probabilities, weight
        ),
        trial_count=old_decision.trial_count + new_decision.trial_count,
        no_double_standard_error=_pool_error(
            old_decision.no_double_standard_error, new_decision.no_double_standard_error, weight
        ),
        double_take_standard_error=_pool_error(
            old_decision.double_take_standard_error, new_decision.double_take_standard_error, weight
        ),
    )
    return analysis._replace(cube=pooled_decision)


def _pool_mean(old_mean: float, new_mean: float, new_weight: float) -> float:
    return old_mean + new_weight * (new_mean - old_mean)


def _pool_error(old_error: float, new_error: float, new_weight: float) -> float:
    return math.hypot((1 - new_weight) * old_error, new_weight * new_error)


def _pool_probabilities(
    old_probabilities: Probabilities, new_probabilities: Probabilities, new_weight: float
) -> Probabilities:
    return Probabilities._make(
        _pool_mean(*pair, new_weight) for pair in zip(old_probabilities, new_probabilities)
    )
