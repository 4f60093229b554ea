"""Makes the analysis of a position more precise, by a deeper search or by a rollout."""

from typing import TYPE_CHECKING, Collection, Iterator, NamedTuple, Optional

from gammon.analysis.choices import get_best_choice
from gammon.analysis.models import (
    Choice,
    CubeAnalysis,
    PlayAnalysis,
    PositionAnalysis,
    RankedPlay,
    merge_analyses,
)
from gammon.analysis.rollouts import NO_DOUBLE_INDEX, PASS_INDEX, TAKE_INDEX, Rollout
from gammon.engine.results import MAX_DEPTH
from gammon.rules.board import Board
from gammon.rules.turn import find_steps

if TYPE_CHECKING:
    from gammon.engine.search import Engine

SIGNIFICANCE_LEVEL = 0.05


class Refinements(NamedTuple):
    """The stored refinements of one position."""

    deep_search: Optional[PositionAnalysis] = None
    rollouts: tuple[Rollout, ...] = ()  # the newest first

    def refine_analysis(
        self, analysis: PositionAnalysis, choice: Optional[Choice] = None
    ) -> PositionAnalysis:
        """Return the analysis that judges `choice`, which by default is the search's best."""
        analysis = merge_analyses(analysis, self.deep_search)
        for rollout in self.rollouts:
            if is_significant(rollout, analysis, choice):
                return apply_rollout(analysis, rollout)
        return analysis


def deepen_analysis(
    engine: "Engine", analysis: PositionAnalysis, boards: Collection[Board] = ()
) -> PositionAnalysis:
    """Search the cube, or the best play and the plays in `boards`, at `MAX_DEPTH`."""
    position = analysis.position
    if isinstance(analysis, CubeAnalysis):
        cube_decision = engine.evaluate_cube(position, MAX_DEPTH)
        return merge_analyses(analysis, analysis._replace(cube=cube_decision))
    plays = [play for play in analysis.plays if play is analysis.best or play.board in boards]
    candidates = engine.evaluate_plays(position, [play.board for play in plays], MAX_DEPTH)
    deep_plays = [
        play._replace(**candidate._asdict()) for play, candidate in zip(plays, candidates)
    ]
    return analysis.update_plays(deep_plays)


def apply_rollout(analysis: PositionAnalysis, rollout: Rollout) -> PositionAnalysis:
    """Replace the evaluations of `analysis` by those of `rollout`."""
    if not (statistics := rollout.statistics):
        return analysis
    depth, trial_count = rollout.settings.depth, statistics.trial_count
    if isinstance(analysis, CubeAnalysis):
        cube_decision = analysis.cube._replace(
            no_double=statistics.equities[NO_DOUBLE_INDEX],
            double_take=statistics.equities[TAKE_INDEX],
            probabilities=statistics.get_probabilities(NO_DOUBLE_INDEX),
            depth=depth,
            trial_count=trial_count,
            no_double_standard_error=statistics.compute_standard_error(NO_DOUBLE_INDEX),
            double_take_standard_error=statistics.compute_standard_error(TAKE_INDEX),
        )
        return analysis._replace(cube=cube_decision)
    plays = (
        RankedPlay(
            find_steps(analysis.position.turn, board) or (),
            board,
            statistics.equities[index],
            0.0,
            statistics.get_probabilities(index),
            depth,
            trial_count,
            statistics.compute_standard_error(index),
        )
        for index, board in enumerate(rollout.boards)
    )
    new_analysis = analysis.replace_plays(plays)
    # The other plays keep their distance from the search's best, free of the rollout's noise.
    offset = (new_analysis.find_play(analysis.best.board) or analysis.best).loss
    losses = {play.board: play.loss + offset for play in analysis.plays}
    return new_analysis._replace(
        plays=tuple(
            play if play.board in rollout.boards else play._replace(loss=losses[play.board])
            for play in new_analysis.plays
        )
    )


def is_significant(
    rollout: Rollout, analysis: PositionAnalysis, choice: Optional[Choice] = None
) -> bool:
    """Return whether `rollout` contradicts the search's `analysis` of `choice` beyond its noise."""
    if not (statistics := rollout.statistics):
        return False
    choice = choice or get_best_choice(analysis)
    comparisons = (
        _generate_play_comparisons(rollout, analysis, choice)
        if isinstance(analysis, PlayAnalysis)
        else _generate_cube_comparisons(rollout, analysis, choice)
    )
    return any(
        statistics.compute_error_probability(*comparison) <= SIGNIFICANCE_LEVEL
        for comparison in comparisons
    )


def _generate_play_comparisons(
    rollout: Rollout, analysis: PlayAnalysis, choice: Choice
) -> Iterator[tuple[int, int, float]]:
    """Yield the indices of `choice` and of each best play, and their difference in `analysis`."""
    assert rollout.statistics
    boards, equities = rollout.boards, rollout.statistics.equities
    chosen_board = analysis.position.turn.apply_steps(choice.steps).board

    def get_searched_equity(board: Board) -> float:
        return (analysis.find_play(board) or analysis.plays[-1]).equity

    if chosen_board in boards and analysis.best.board in boards:
        for board in {analysis.best.board, boards[equities.index(max(equities))]} - {chosen_board}:
            difference = get_searched_equity(chosen_board) - get_searched_equity(board)
            yield boards.index(chosen_board), boards.index(board), difference


def _generate_cube_comparisons(
    rollout: Rollout, analysis: CubeAnalysis, choice: Choice
) -> Iterator[tuple[int, int, float]]:
    """Yield the indices of the two actions that `choice` weighs, and their searched difference."""
    assert rollout.statistics
    cube_decision = analysis.cube
    if choice.kind == "take":
        yield TAKE_INDEX, PASS_INDEX, cube_decision.double_take - cube_decision.double_pass
    elif choice.kind == "double":
        answer_index = min(TAKE_INDEX, PASS_INDEX, key=rollout.statistics.equities.__getitem__)
        answer_equity = min(cube_decision.double_take, cube_decision.double_pass)
        yield NO_DOUBLE_INDEX, answer_index, cube_decision.no_double - answer_equity
