"""The cache tables: game analyses by line, and deeper searches by position."""

import contextlib
import zlib
from dataclasses import dataclass
from typing import Iterator, Optional

from gammon.analysis.codec import DECODING_ERRORS, Codec
from gammon.analysis.models import GameAnalysis, PositionAnalysis
from gammon.analysis.rows import FIGURE_COLUMNS, GameFigures, decode_figures
from gammon.analysis.stored_positions import normalise_position
from gammon.analysis.version import get_analysis_version
from gammon.events.log import EventLog
from gammon.projections.tables import create_table
from gammon.rules.position import Position

ANALYSES, DEEP_SEARCHES = "analyses", "deep_searches"

_GAME_CODEC = Codec[GameAnalysis](GameAnalysis)
_DETAILS_CODEC = Codec[tuple[Optional[PositionAnalysis], ...]](
    tuple[Optional[PositionAnalysis], ...]
)
_POSITION_CODEC = Codec[Position](Position)
# A row with another layout is a cache miss.
LAYOUT_ID = zlib.crc32(f"{_GAME_CODEC.layout} {FIGURE_COLUMNS}".encode())


@dataclass
class AnalysisRow:
    match: str
    tip: int
    layout: int
    figures: bytes  # with the match's rollouts applied
    findings: bytes  # without them


@dataclass
class DeepSearchRow:
    position: str
    layout: int
    engine: str
    findings: str


def has_column(log: EventLog, table: str, column: str) -> bool:
    sql = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?"
    return bool(log.query_rows(sql, [table, column]))


def has_analyses_table(log: EventLog) -> bool:
    """Return False also for the table of a release before 3.0."""
    return has_column(log, ANALYSES, "layout")


def write_row(log: EventLog, table: str, row: object) -> None:
    """Insert the dataclass `row`, replacing any with the same primary key."""
    # Not sqlite-utils' insert, which would hold the write lock several times as long.
    values = vars(row)
    sql = f"REPLACE INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    log.query_rows(sql, list(values.values()))


def encode_findings(analysis: GameAnalysis) -> bytes:
    """Encode the summary and the candidates as separate lines; reports read only the first."""
    decisions = tuple(decision._replace(analysis=None) for decision in analysis.decisions)
    summary_line = _GAME_CODEC.encode(analysis._replace(decisions=decisions))
    details_line = _DETAILS_CODEC.encode(
        tuple(decision.analysis for decision in analysis.decisions)
    )
    return zlib.compress(f"{summary_line}\n{details_line}".encode(), 3)


def decode_findings(data: bytes, with_details: bool) -> GameAnalysis:
    summary_line, details_line = zlib.decompress(data).split(b"\n")
    analysis = _GAME_CODEC.decode(summary_line)
    if not with_details:
        return analysis
    decisions = (
        decision._replace(analysis=details)
        for decision, details in zip(analysis.decisions, _DETAILS_CODEC.decode(details_line))
    )
    return analysis._replace(decisions=tuple(decisions))


def read_game_analyses(
    log: EventLog, match_id: str, tip: Optional[int] = None, with_details: bool = False
) -> Iterator[GameAnalysis]:
    """Yield the analysed lines of a match, or only the line `tip`. Corrupt rows are skipped."""
    for _, data in _read_column(log, "findings", match_id, tip):
        with contextlib.suppress(*DECODING_ERRORS):
            yield decode_findings(data, with_details)._replace(match_id=match_id)


def read_game_figures(log: EventLog, match_id: str) -> dict[int, GameFigures]:
    """Return the figures of each analysed line of a match, by its tip."""
    figures_by_tip = {}
    for tip, data in _read_column(log, "figures", match_id):
        with contextlib.suppress(*DECODING_ERRORS):
            figures_by_tip[tip] = decode_figures(data)
    return figures_by_tip


def read_deep_search(log: EventLog, position: Position) -> Optional[PositionAnalysis]:
    """Return the stored deeper search of `position`, if the current engine made it."""
    if not has_column(log, DEEP_SEARCHES, "layout"):
        return None
    sql = "SELECT findings FROM deep_searches WHERE position = ? AND layout = ? AND engine = ?"
    try:
        parameters = _encode_position_key(position), LAYOUT_ID, get_analysis_version()
        [(text,)] = log.query_rows(sql, parameters)
        return _DETAILS_CODEC.decode(text)[0]
    except DECODING_ERRORS:  # no row, or a corrupt one
        return None


def write_deep_search(log: EventLog, analysis: PositionAnalysis) -> None:
    create_table(log, DEEP_SEARCHES, DeepSearchRow, pk="position")
    key, findings = _encode_position_key(analysis.position), _DETAILS_CODEC.encode((analysis,))
    write_row(log, DEEP_SEARCHES, DeepSearchRow(key, LAYOUT_ID, get_analysis_version(), findings))


def _read_column(
    log: EventLog, column: str, match_id: str, tip: Optional[int] = None
) -> list[tuple[int, bytes]]:
    if not has_analyses_table(log):
        return []
    return log.query_rows(
        f"SELECT tip, {column} FROM analyses "
        "WHERE match = ? AND tip = coalesce(?, tip) AND layout = ?",
        [match_id, tip, LAYOUT_ID],
    )


def _encode_position_key(position: Position) -> str:
    return _POSITION_CODEC.encode(normalise_position(position))
