"""The report on a match: ratings, errors and luck, for each game and overall."""

import math
from collections import Counter
from operator import attrgetter
from typing import Iterator, NamedTuple, Optional, Sequence

from gammon.analysis.cache import is_current, load_match_analyses
from gammon.analysis.models import DecisionAnalysis, GameAnalysis
from gammon.analysis.ratings import (
    DOUBTFUL_THRESHOLD,
    ERROR_THRESHOLDS,
    CubeErrorCounts,
    ErrorSize,
    ErrorStatistics,
    classify_error,
    compute_error_statistics,
    count_cube_errors,
    sum_luck,
)
from gammon.events.log import EventLog
from gammon.events.match import GameEnded
from gammon.events.match_config import MatchConfig
from gammon.projections.state import MatchState
from gammon.projections.timeline import Timeline
from gammon.rules.players import BLACK, WHITE
from gammon.rules.scoring import add_points


class PlayerReport(NamedTuple):
    """Error counts and `loss` cover rated decisions; the counts start at `DOUBTFUL_THRESHOLD`.

    The fields from `luck` to `luck_adjusted_result` are in result units: MWC if `is_match`, and
    otherwise points. A match's values are the sums of its games'.
    """

    overall: ErrorStatistics
    checker: ErrorStatistics
    cube: ErrorStatistics
    error_counts: dict[ErrorSize, int]
    cube_errors: CubeErrorCounts
    is_match: bool
    luck: float
    loss: float
    result: float
    luck_adjusted_result: float  # `result` minus the difference in luck
    normalised_luck: float  # ignores the cube and the score
    worst_mistake: Optional[DecisionAnalysis]  # rated or not


class GameReport(NamedTuple):
    game: int
    tip: int
    score_before: tuple[int, int]
    result: Optional[GameEnded]
    players: tuple[PlayerReport, PlayerReport]


class ChartPoint(NamedTuple):
    """`value` is White's MWC, or for money White's expected net points."""

    game: int
    version: int
    side: int
    value: float
    loss: float


class MatchReport(NamedTuple):
    match_id: str
    config: MatchConfig
    players: tuple[PlayerReport, PlayerReport]
    games: tuple[GameReport, ...]
    chart: tuple[ChartPoint, ...]
    mistakes: tuple[DecisionAnalysis, ...]  # in the order of play
    missing_tips: tuple[int, ...]  # of the games without a current analysis


def build_match_report(
    log: EventLog, timeline: Timeline, with_details: bool = False
) -> MatchReport:
    """Build the report from cached analyses. `with_details` loads the mistakes' candidates."""
    analyses = load_match_analyses(log, timeline, with_details)
    current_tips = {analysis.tip for analysis in analyses if is_current(analysis, timeline)}
    game_reports = tuple(build_game_report(timeline, analysis) for analysis in analyses)
    decisions = [decision for analysis in analyses for decision in analysis.decisions]
    config = timeline.state.config
    white_result = sum(game_report.players[WHITE].result for game_report in game_reports)
    return MatchReport(
        timeline.id,
        config,
        _build_player_reports(decisions, white_result, config),
        game_reports,
        chart=tuple(
            point for analysis in analyses for point in _generate_chart(timeline, analysis)
        ),
        mistakes=tuple(decision for decision in decisions if decision.loss >= DOUBTFUL_THRESHOLD),
        missing_tips=tuple(
            tip for tip in timeline.get_game_tips().values() if tip not in current_tips
        ),
    )


def build_game_report(timeline: Timeline, analysis: GameAnalysis) -> GameReport:
    first_state = timeline.get_game_line(analysis.tip)[0].state
    last_state = timeline.nodes[analysis.tip].state
    chart = list(_generate_chart(timeline, analysis))
    white_result = chart[-1].value - _compute_start_value(first_state, analysis) if chart else 0.0
    players = _build_player_reports(analysis.decisions, white_result, last_state.config)
    return GameReport(analysis.game, analysis.tip, first_state.score, last_state.result, players)


def _build_player_reports(
    decisions: Sequence[DecisionAnalysis], white_result: float, config: MatchConfig
) -> tuple[PlayerReport, PlayerReport]:
    luck_difference = sum(
        decision.convert_to_result_units(decision.luck) * (1 if decision.side == WHITE else -1)
        for decision in decisions
    )
    white_report, black_report = (
        _build_player_report(
            [decision for decision in decisions if decision.side == side],
            is_match=config.length > 0,
            result=sign * white_result,
            luck_difference=sign * luck_difference,
        )
        for side, sign in ((WHITE, 1), (BLACK, -1))
    )
    return white_report, black_report


def _build_player_report(
    decisions: list[DecisionAnalysis], is_match: bool, result: float, luck_difference: float
) -> PlayerReport:
    rated_decisions = [decision for decision in decisions if decision.is_rated]
    size_counts = Counter(classify_error(decision.loss) for decision in rated_decisions)
    mistakes = [decision for decision in decisions if decision.loss >= DOUBTFUL_THRESHOLD]
    return PlayerReport(
        overall=compute_error_statistics(decisions),
        checker=compute_error_statistics(
            decision for decision in decisions if decision.category == "checker"
        ),
        cube=compute_error_statistics(
            decision for decision in decisions if decision.category == "cube"
        ),
        error_counts={error_size: size_counts[error_size] for error_size in ERROR_THRESHOLDS},
        cube_errors=count_cube_errors(decisions),
        is_match=is_match,
        luck=sum_luck(decisions),
        loss=math.fsum(
            decision.convert_to_result_units(decision.loss) for decision in rated_decisions
        ),
        result=result,
        luck_adjusted_result=result - luck_difference,
        normalised_luck=math.fsum(decision.luck for decision in decisions),
        worst_mistake=max(mistakes, key=attrgetter("loss"), default=None),
    )


def _generate_chart(timeline: Timeline, analysis: GameAnalysis) -> Iterator[ChartPoint]:
    for decision in analysis.decisions:
        if not decision.is_on_main_line:
            continue
        value = _convert_to_chart_value(
            decision, decision.equity, timeline.nodes[decision.decision_version].state
        )
        yield ChartPoint(analysis.game, decision.version, decision.side, value, decision.loss)
    last_state = timeline.nodes[analysis.tip].state
    if last_state.result:
        value = _compute_score_value(last_state)
        yield ChartPoint(analysis.game, analysis.tip, last_state.result.winner, value, 0.0)


def _convert_to_chart_value(decision: DecisionAnalysis, equity: float, state: MatchState) -> float:
    """Convert an `equity` of `decision.side` to White's MWC or net points."""
    sign = 1 if decision.side == WHITE else -1
    if decision.scale:
        return 0.5 + sign * (decision.scale.convert_equity(equity) - 0.5)
    return _compute_score_value(state) + sign * decision.convert_to_result_units(equity)


def _compute_start_value(first_state: MatchState, analysis: GameAnalysis) -> float:
    """Return White's initial value, which includes any advantage of a set-up position."""
    first_decision = next(
        (decision for decision in analysis.decisions if decision.is_on_main_line), None
    )
    if not first_state.from_setup or not first_decision:
        return _compute_score_value(first_state)
    loss = (
        0.0 if first_decision.kind == "resign" else first_decision.loss
    )  # an offer alone changes no equity
    return _convert_to_chart_value(
        first_decision, first_decision.equity + loss - first_decision.luck, first_state
    )


def _compute_score_value(state: MatchState) -> float:
    """Return White's MWC or net points at `state.score`, which includes a finished game."""
    white_score, black_score = state.score
    match_length = state.config.length
    if not match_length:
        return white_score - black_score
    # Lazy import: the GUI does not load numpy until a report is opened.
    from gammon.engine.match_equity import get_match_equity

    if state.result:
        earlier_score = add_points(state.score, state.result.winner, -state.result.points)
        is_post_crawford = match_length - 1 in earlier_score
    else:
        is_post_crawford = match_length - 1 in state.score and not state.crawford
    return get_match_equity(
        state.variant,
        match_length - white_score,
        match_length - black_score,
        is_post_crawford,
        state.config.doubling,
    )
