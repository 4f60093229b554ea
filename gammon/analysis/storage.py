"""The cache tables: game analyses by line, and refined analyses by position."""

import functools
from typing import Iterable, Iterator, Optional

from pydantic import BaseModel

from gammon.analysis.codec import DECODING_ERRORS, decode_game_analysis
from gammon.analysis.models import GameAnalysis
from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.projections.timeline import Timeline

ANALYSES, REFINEMENTS = "analyses", "refinements"


class AnalysisRow(BaseModel):
    """The columns are those of version 1.0.0, whose rows hold text in `encoded_analysis`."""

    match: str
    tip: int
    engine: str
    findings: bytes


class RefinementRow(BaseModel):
    position: str
    analysis: str


def has_table(log: EventLog, name: str) -> bool:
    return bool(log.query_rows("SELECT 1 FROM sqlite_master WHERE name = ?", [name]))


def write_rows(log: EventLog, table: str, rows: Iterable[BaseModel]) -> None:
    """Insert `rows`, replacing those with the same primary key."""
    # Not sqlite-utils' insert_all, which would hold the write lock several times as long.
    for row in map(vars, rows):
        sql = f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        log.query_rows(sql, list(row.values()))


def read_game_analyses(
    log: EventLog,
    match_id: str,
    tip: Optional[int] = None,
    timeline: Optional[Timeline] = None,
    with_details: bool = False,
) -> Iterator[GameAnalysis]:
    """Yield the analysed lines of a match, or only the line `tip`. Corrupt rows are skipped."""
    if not has_table(log, ANALYSES):
        return
    get_timeline = functools.cache(lambda: timeline or Timeline.load_match(log, match_id))
    sql = "SELECT tip, engine, findings FROM analyses WHERE match = ? AND tip = coalesce(?, tip)"
    for row_tip, engine_version, encoded_analysis in log.query_rows(sql, [match_id, tip]):
        try:
            if isinstance(encoded_analysis, str):
                from gammon.analysis.legacy import upcast_game_analysis

                analysis = upcast_game_analysis(
                    get_timeline(), row_tip, engine_version, encoded_analysis
                )
            else:
                analysis = decode_game_analysis(encoded_analysis, with_details)
        except (*DECODING_ERRORS, GammonError):
            continue
        yield analysis._replace(match_id=match_id, engine_version=engine_version)
