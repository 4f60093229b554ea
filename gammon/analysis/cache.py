"""Loads and stores analyses. They are derived data, and can all be recomputed."""

from typing import Optional

from gammon.analysis.choices import rate_decision
from gammon.analysis.codec import (
    DECODING_ERRORS,
    decode_game_analysis,
    decode_position_analysis,
    encode_game_analysis,
    encode_position_analysis,
    encode_position_key,
)
from gammon.analysis.models import (
    DecisionAnalysis,
    GameAnalysis,
    PlayAnalysis,
    PositionAnalysis,
    merge_analyses,
)
from gammon.analysis.projection import replace_game_rows, update_ratings
from gammon.analysis.storage import (
    ANALYSES,
    REFINEMENTS,
    AnalysisRow,
    RefinementRow,
    has_table,
    read_game_analyses,
    write_rows,
)
from gammon.analysis.version import get_analysis_version
from gammon.engine.results import MASTER_DEPTH
from gammon.events.log import EventLog
from gammon.projections.tables import create_table
from gammon.projections.timeline import Timeline
from gammon.rules.position import Position


def load_game_analysis(log: EventLog, timeline: Timeline, tip: int) -> Optional[GameAnalysis]:
    """Return the analysis of the line that ends at `tip`, by any engine. See `is_current`."""
    return next(read_game_analyses(log, timeline.id, tip, timeline, with_details=True), None)


def load_match_analyses(
    log: EventLog, timeline: Timeline, with_details: bool = False
) -> list[GameAnalysis]:
    """Return the game analyses of the current line of `timeline`, in game order."""
    analyses = read_game_analyses(log, timeline.id, None, timeline, with_details)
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
    return decode_game_analysis(_write_game_analysis(log, analysis), with_details=True)


def load_refinement(log: EventLog, position: Position) -> Optional[PositionAnalysis]:
    """Return the deeper search or rollout that was stored for `position`."""
    return _read_refinement(log, position) if has_table(log, REFINEMENTS) else None


def store_refinement(
    log: EventLog, analysis: PositionAnalysis, match_id: Optional[str] = None
) -> None:
    """Store `analysis` by position, and re-rate that position in `match_id`."""
    if isinstance(analysis, PlayAnalysis) and analysis.is_partial:
        return
    update_ratings(log)
    position_key = encode_position_key(analysis.position)
    with log.begin_transaction():
        create_table(log, REFINEMENTS, RefinementRow, pk="position")
        merged_analysis = merge_analyses(analysis, _read_refinement(log, analysis.position))
        row = RefinementRow(
            position=position_key, analysis=encode_position_analysis(merged_analysis)
        )
        write_rows(log, REFINEMENTS, [row])
        for summary in list(read_game_analyses(log, match_id)) if match_id else ():
            boards = {decision.record.position.board for decision in summary.decisions}
            if analysis.position.board in boards:
                [game] = read_game_analyses(log, summary.match_id, summary.tip, with_details=True)
                _write_game_analysis(log, game)


def _write_game_analysis(log: EventLog, analysis: GameAnalysis) -> bytes:
    encoded_analysis = encode_game_analysis(_apply_refinements(log, analysis))
    row = AnalysisRow(
        match=analysis.match_id,
        tip=analysis.tip,
        engine=analysis.engine_version,
        findings=encoded_analysis,
    )
    # Decoded again, so that the rows get the same rounded values as in a rebuild.
    stored_analysis = decode_game_analysis(encoded_analysis, with_details=False)
    with log.begin_transaction():
        write_rows(log, ANALYSES, [row])
        replace_game_rows(log, stored_analysis)
    return encoded_analysis


def _read_refinement(log: EventLog, position: Position) -> Optional[PositionAnalysis]:
    sql = "SELECT analysis FROM refinements WHERE position = ?"
    try:
        [(analysis_json,)] = log.query_rows(sql, [encode_position_key(position)])
        return decode_position_analysis(position, analysis_json)
    except DECODING_ERRORS:  # no row, or a corrupt one
        return None


def _apply_refinements(log: EventLog, analysis: GameAnalysis) -> GameAnalysis:
    def refine_decision(decision: DecisionAnalysis) -> DecisionAnalysis:
        refinement = _read_refinement(log, decision.record.position)
        if not refinement or not decision.analysis:
            return decision
        return rate_decision(decision, merge_analyses(decision.analysis, refinement))

    if not has_table(log, REFINEMENTS):
        return analysis
    return analysis._replace(decisions=tuple(map(refine_decision, analysis.decisions)))
