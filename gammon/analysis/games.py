"""Evaluates every decision and roll of a game."""

import functools
import statistics
from typing import TYPE_CHECKING, Optional

from gammon.analysis.choices import get_best_choice, get_opposite_choice, rate_decision
from gammon.analysis.decision_list import GameSnapshot, list_decisions
from gammon.analysis.models import Choice, DecisionAnalysis, GameAnalysis
from gammon.analysis.positions import analyse_choice, analyse_position
from gammon.analysis.version import get_analysis_version
from gammon.engine.luck import compute_luck
from gammon.engine.match_equity import get_payoff_matrix
from gammon.engine.results import MASTER_DEPTH
from gammon.events.base import Event
from gammon.events.match import Rolled
from gammon.projections.state import MatchState
from gammon.projections.tables import ProgressCallback
from gammon.rules.board import ROLLS
from gammon.rules.position import Position
from gammon.rules.position_record import PositionRecord

if TYPE_CHECKING:
    from gammon.engine.search import Engine


def analyse_game(
    engine: "Engine",
    snapshot: GameSnapshot,
    depth: int = MASTER_DEPTH,
    report_progress: Optional[ProgressCallback] = None,
) -> GameAnalysis:
    decisions = list_decisions(snapshot, functools.partial(_find_wrong_cube_choice, engine))
    for index, decision in enumerate(decisions):
        if report_progress:
            report_progress(index, len(decisions))
        position = decision.record.position
        if decision.kind in ("resign", "accept"):
            decision = decision._replace(resignation_equity=_get_resignation_equity(decision))
        if decision.kind == "play" and decision.is_on_main_line:
            roll_event = snapshot.nodes[decision.decision_version].event
            decision = decision._replace(luck=_compute_roll_luck(engine, position, roll_event))
        analysis = analyse_choice(engine, position, decision.choice, depth)
        decisions[index] = rate_decision(decision, analysis)
    tip_node = snapshot.line[-1]
    if snapshot.is_in_progress:
        decisions = [_redact_pending_analysis(decision, tip_node.state) for decision in decisions]
    return GameAnalysis(
        snapshot.match_id,
        tip_node.state.game,
        tip_node.version,
        snapshot.stream_version,
        snapshot.is_in_progress,
        get_analysis_version(),
        depth,
        tuple(decisions),
    )


def _redact_pending_analysis(decision: DecisionAnalysis, state: MatchState) -> DecisionAnalysis:
    """Clear the analysis of `decision` if it would reveal the best choice in `state`."""
    if decision.is_on_main_line and (decision.turn, decision.record.position) == (
        state.turn_number,
        state.position,
    ):
        return decision._replace(analysis=None, cube_action=None)
    return decision


def _find_wrong_cube_choice(engine: "Engine", record: PositionRecord) -> Choice:
    analysis = analyse_position(engine, record.position)
    return get_opposite_choice(get_best_choice(analysis, record.is_doubled))


def _get_resignation_equity(decision: DecisionAnalysis) -> float:
    """Return the equity of `decision.side` if the resignation is accepted."""
    position = decision.record.position
    is_on_turn = decision.side == decision.record.side
    scoring_context = (
        position.scoring_context if is_on_turn else position.scoring_context.swap_sides()
    )
    payoff_matrix = get_payoff_matrix(position.variant, scoring_context)
    resignation_size = 1 if payoff_matrix.is_jacoby_active else decision.choice.size
    winning_payoffs, losing_payoffs = payoff_matrix.payoffs[0].reshape(2, -1).tolist()
    return float(
        (losing_payoffs if decision.kind == "resign" else winning_payoffs)[resignation_size - 1]
    )


def _compute_roll_luck(engine: "Engine", position: Position, roll_event: Event) -> float:
    if not isinstance(roll_event, Rolled):
        return 0.0  # the dice were part of a set-up position
    equities = engine.compute_roll_equities(position).tolist()
    if not roll_event.opening:
        return compute_luck(equities, roll_event.dice)
    # Either side might have won the opening throw, and never with a double.
    opponent_equities = engine.compute_roll_equities(position.pass_turn(position.board)).tolist()
    expected_equity = statistics.fmean(
        (own_equity - opponent_equity) / 2
        for own_equity, opponent_equity, (high_die, low_die) in zip(
            equities, opponent_equities, ROLLS
        )
        if high_die != low_die
    )
    return float(
        equities[ROLLS.index((max(roll_event.dice), min(roll_event.dice)))] - expected_equity
    )
