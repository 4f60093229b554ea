"""Loads and stores analyses, with the deeper searches and the rollouts that refine them."""

from typing import Iterator, Optional, Sequence

from gammon.analysis.choices import rate_decision
from gammon.analysis.models import (
    DecisionAnalysis,
    GameAnalysis,
    PlayAnalysis,
    PositionAnalysis,
    is_rolled_out,
    merge_analyses,
)
from gammon.analysis.projection import prepare_cache, replace_game_rows, update_ratings
from gammon.analysis.refinement import Refinements
from gammon.analysis.rollouts import Rollout, list_rollouts, record_discard, record_trials
from gammon.analysis.rows import decode_figures, encode_figures
from gammon.analysis.storage import (
    ANALYSES,
    LAYOUT_ID,
    AnalysisRow,
    decode_findings,
    encode_findings,
    read_deep_search,
    read_game_analyses,
    write_deep_search,
    write_row,
)
from gammon.analysis.stored_positions import normalise_position
from gammon.analysis.version import get_analysis_version
from gammon.engine.results import MASTER_DEPTH
from gammon.events.log import EventLog
from gammon.projections.timeline import Timeline
from gammon.rules.position import Position


def load_game_analysis(log: EventLog, timeline: Timeline, tip: int) -> Optional[GameAnalysis]:
    """Return the analysis of the line that ends at `tip`, by any engine. See `is_current`."""
    return next(_load_analyses(log, timeline.id, tip, with_details=True), None)


def load_match_analyses(
    log: EventLog, timeline: Timeline, with_details: bool = False
) -> list[GameAnalysis]:
    """Return the game analyses of the current line of `timeline`, in game order."""
    analyses = _load_analyses(log, timeline.id, None, with_details)
    analyses_by_tip = {analysis.tip: analysis for analysis in analyses}
    tips = timeline.get_game_tips().values()
    return [analyses_by_tip[tip] for tip in tips if tip in analyses_by_tip]


def is_current(analysis: GameAnalysis, timeline: Timeline, min_depth: int = MASTER_DEPTH) -> bool:
    """Return whether `analysis` matches the engine version, `min_depth` and `timeline`.

    An unfinished game can gain first attempts with the same tip, so its version must match.
    """
    is_finished = timeline.nodes[analysis.tip].state.result is not None
    return (
        analysis.engine_version == get_analysis_version()
        and analysis.depth >= min_depth
        and (is_finished or analysis.stream_version == timeline.version)
    )


def store_game_analysis(log: EventLog, analysis: GameAnalysis) -> GameAnalysis:
    """Apply the stored refinements, and return `analysis` as `load_game_analysis` would."""
    update_ratings(log)
    return _write_game_analysis(log, analysis)


def load_refinements(log: EventLog, position: Position) -> Refinements:
    prepare_cache(log)
    return Refinements(read_deep_search(log, position), tuple(list_rollouts(log, position)))


def store_deep_search(
    log: EventLog, analysis: PositionAnalysis, match_id: Optional[str] = None
) -> None:
    """Store `analysis` by position, and rate that position again in `match_id`."""
    if isinstance(analysis, PlayAnalysis) and analysis.is_partial or is_rolled_out(analysis):
        return
    update_ratings(log)
    with log.begin_transaction():
        write_deep_search(log, merge_analyses(analysis, read_deep_search(log, analysis.position)))
        rate_position(log, analysis.position, [match_id] if match_id else [])


def store_rollout(log: EventLog, rollout: Rollout) -> None:
    """Record the progress of `rollout`, and rate its position again in its matches."""
    update_ratings(log)
    with log.begin_transaction():
        record_trials(log, rollout)
        rate_position(log, rollout.position, rollout.match_ids)


def discard_rollout(log: EventLog, rollout: Rollout) -> None:
    update_ratings(log)
    with log.begin_transaction():
        record_discard(log, rollout)
        rate_position(log, rollout.position, rollout.match_ids)


def rate_position(log: EventLog, position: Position, match_ids: Sequence[str]) -> None:
    """Apply the current refinements of `position` to the analysed games of `match_ids`."""
    for match_id in match_ids:
        for summary in list(read_game_analyses(log, match_id)):
            if position.board in (decision.record.position.board for decision in summary.decisions):
                [analysis] = read_game_analyses(log, match_id, summary.tip, with_details=True)
                _write_game_analysis(log, analysis)


def _load_analyses(
    log: EventLog, match_id: str, tip: Optional[int], with_details: bool
) -> Iterator[GameAnalysis]:
    rollouts = _list_match_rollouts(log, match_id)
    for analysis in read_game_analyses(log, match_id, tip, with_details or bool(rollouts)):
        yield _apply_rollouts(analysis, rollouts)


def _write_game_analysis(log: EventLog, analysis: GameAnalysis) -> GameAnalysis:
    def apply_deep_search(decision: DecisionAnalysis) -> DecisionAnalysis:
        deep_search = read_deep_search(log, decision.record.position)
        if not deep_search or not decision.analysis:
            return decision
        return rate_decision(decision, merge_analyses(decision.analysis, deep_search))

    match_id, tip = analysis.match_id, analysis.tip
    decisions = tuple(map(apply_deep_search, analysis.decisions))
    findings = encode_findings(analysis._replace(decisions=decisions))
    # Decoded again, so that the figures get the same rounded values as a later read.
    analysis = decode_findings(findings, with_details=True)
    with log.begin_transaction():
        analysis = _apply_rollouts(analysis, _list_match_rollouts(log, match_id))
        figures = encode_figures(analysis)
        write_row(log, ANALYSES, AnalysisRow(match_id, tip, LAYOUT_ID, figures, findings))
        replace_game_rows(log, match_id, tip, decode_figures(figures))
    return analysis


def _list_match_rollouts(log: EventLog, match_id: str) -> list[Rollout]:
    return [rollout for rollout in list_rollouts(log) if match_id in rollout.match_ids]


def _apply_rollouts(analysis: GameAnalysis, rollouts: Sequence[Rollout]) -> GameAnalysis:
    def refine_decision(decision: DecisionAnalysis) -> DecisionAnalysis:
        position = normalise_position(decision.record.position)
        own_rollouts = tuple(rollout for rollout in rollouts if rollout.position == position)
        if not decision.analysis:
            return decision
        verdict = Refinements(None, own_rollouts).refine_analysis(
            decision.analysis, decision.choice
        )
        return decision if verdict is decision.analysis else rate_decision(decision, verdict)

    if not rollouts:
        return analysis
    return analysis._replace(decisions=tuple(map(refine_decision, analysis.decisions)))
