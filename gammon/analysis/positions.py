"""Analyses single positions: hints, the cube action at every score, and the roll map."""

import functools
from typing import TYPE_CHECKING, Iterable, Literal, Optional, Sequence, Union

from gammon.analysis.choices import PR_CUBE_MARGIN, compute_loss
from gammon.analysis.models import (
    Choice,
    CubeAnalysis,
    MatchEquityScale,
    PlayAnalysis,
    PositionAnalysis,
    RankedPlay,
    RollOutcome,
)
from gammon.engine.luck import compute_luck
from gammon.engine.match_equity import compute_payoff
from gammon.engine.results import GRANDMASTER_DEPTH, MASTER_DEPTH, Candidate, CubeDecision
from gammon.rules.board import ROLLS, Board
from gammon.rules.position import Position, ScoringContext
from gammon.rules.turn import Turn, find_steps
from gammon.rules.variants import Variant

if TYPE_CHECKING:
    from gammon.engine.search import Engine

AnalysisLevel = Union[int, Literal["master", "grandmaster"]]

DEFAULT_PLAY_COUNT = 8
REVIEWED_PLAY_COUNT = 6
ROLL_MAP_DEPTH = 1
MIN_EXPLAINED_LOSS = 0.02
# A no-double with at least this equity margin at depth 0 is not searched deeper.
CLEAR_NO_DOUBLE_MARGIN = PR_CUBE_MARGIN + 0.05


def analyse_position(
    engine: "Engine",
    position: Position,
    level: AnalysisLevel = "master",
    partial_turn: Optional[Turn] = None,
    required_board: Optional[Board] = None,
    play_count: int = DEFAULT_PLAY_COUNT,
) -> PositionAnalysis:
    """Rank the best `play_count` plays and `required_board`, or without dice evaluate the cube.

    An integer `level` is the depth of every evaluation; the grandmaster uses depth 3 only where
    the choice is close. With `partial_turn`, the plays and their steps complete that turn.
    """
    depth = level if isinstance(level, int) else MASTER_DEPTH
    if not position.dice:
        decision = engine.evaluate_cube(position, depth)
        if level == "grandmaster":
            deep_decision = engine.evaluate_cube(position, GRANDMASTER_DEPTH, is_selective=True)
            decision = deep_decision if deep_decision.depth > depth else decision
        cube_analysis = create_cube_analysis(position, decision)
        return _add_market_loss(engine, cube_analysis) if depth else cube_analysis
    rank_plays = functools.partial(
        engine.rank_plays, position, required_board=required_board, partial_turn=partial_turn
    )
    candidates = rank_plays(depth, min_searched_count=max(play_count, 2))
    analysis = create_play_analysis(position, candidates, play_count, required_board, partial_turn)
    if level == "grandmaster":
        deep_candidates = [
            candidate for candidate in rank_plays(GRANDMASTER_DEPTH) if candidate.depth > depth
        ]
        analysis = analysis.update_plays(
            create_plays(partial_turn or position.turn, deep_candidates)
        )
    return analysis


def analyse_choice(
    engine: "Engine", position: Position, choice: Choice, depth: int = MASTER_DEPTH
) -> PositionAnalysis:
    """Search `position` only as deeply as is needed to find the loss of `choice`."""
    if not position.dice:
        analysis = create_cube_analysis(
            position, _evaluate_cube_choice(engine, position, choice, depth)
        )
        is_mistake = (
            choice.kind == "double" and compute_loss(analysis, choice) >= MIN_EXPLAINED_LOSS
        )
        return _add_market_loss(engine, analysis) if is_mistake else analysis
    if choice.action != "play":
        return analyse_position(engine, position, min(depth, MASTER_DEPTH), play_count=2)
    board = position.turn.apply_steps(choice.steps).board
    candidates = engine.rank_plays(position, depth, required_board=board)
    return create_play_analysis(position, candidates, REVIEWED_PLAY_COUNT, board)


def compute_roll_map(engine: "Engine", position: Position) -> list[RollOutcome]:
    """Return the best play of each of `ROLLS` for the side on turn."""
    candidates = engine.evaluate_rolls(position._replace(dice=None), ROLL_MAP_DEPTH)
    equities = [candidate.equity for candidate in candidates]
    return [
        RollOutcome(
            dice,
            candidate.equity,
            compute_luck(equities, dice),
            find_steps(position._replace(dice=dice).turn, candidate.board) or (),
        )
        for dice, candidate in zip(ROLLS, candidates)
    ]


def create_play_analysis(
    position: Position,
    candidates: Sequence[Candidate],
    play_count: int,
    required_board: Optional[Board] = None,
    partial_turn: Optional[Turn] = None,
) -> PlayAnalysis:
    """Keep the first `play_count` of all the ranked `candidates`, and `required_board`."""
    selected_candidates = (
        candidate
        for rank, candidate in enumerate(candidates)
        if rank < play_count or candidate.board == required_board
    )
    best_equity = candidates[0].equity
    return PlayAnalysis(
        position,
        tuple(create_plays(partial_turn or position.turn, selected_candidates, best_equity)),
        get_match_equity_scale(position.variant, position.scoring_context),
        legal_play_count=len(candidates),
        equity_range=best_equity - min(candidate.equity for candidate in candidates),
        is_partial=partial_turn is not None and partial_turn != position.turn,
    )


def create_plays(
    turn: Turn, candidates: Iterable[Candidate], best_equity: float = 0.0
) -> list[RankedPlay]:
    return [
        RankedPlay(
            steps=find_steps(turn, candidate.board) or (),
            loss=max(best_equity - candidate.equity, 0.0),
            **candidate._asdict(),
        )
        for candidate in candidates
    ]


def create_cube_analysis(position: Position, cube_decision: CubeDecision) -> CubeAnalysis:
    scale = get_match_equity_scale(position.variant, position.scoring_context)
    return CubeAnalysis(position, cube_decision, scale)


@functools.lru_cache(maxsize=1024)
def get_match_equity_scale(
    variant: Variant, scoring_context: ScoringContext
) -> Optional[MatchEquityScale]:
    if not scoring_context.length:
        return None
    return MatchEquityScale(
        compute_payoff(variant, scoring_context, -scoring_context.cube),
        compute_payoff(variant, scoring_context, scoring_context.cube),
    )


def _add_market_loss(engine: "Engine", analysis: CubeAnalysis) -> CubeAnalysis:
    """Only a favourite whose double would be taken has a market to lose."""
    cube = analysis.cube
    if not (cube.can_double and cube.should_take and cube.probabilities.win >= 0.5):
        return analysis
    return analysis._replace(market_loss_probability=engine.compute_market_loss(analysis.position))


def _evaluate_cube_choice(
    engine: "Engine", position: Position, choice: Choice, depth: int
) -> CubeDecision:
    if choice.action != "no_double":
        return engine.evaluate_cube(position, depth)
    cube_decision = engine.evaluate_cube(position, 0)
    if cube_decision.no_double - cube_decision.double_equity >= CLEAR_NO_DOUBLE_MARGIN:
        return cube_decision
    return engine.evaluate_cube(position, depth, is_selective=depth == GRANDMASTER_DEPTH)
