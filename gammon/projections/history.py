"""Queries on the list of matches."""

import functools
from itertools import starmap
from typing import Iterable, Optional, Sequence

from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.i18n import gettext
from gammon.projections.profile import COMPUTER, PlayerRegistry, fold_name
from gammon.projections.rows import MatchSummaryRow
from gammon.projections.tables import list_columns, update_summaries


class MatchRow(MatchSummaryRow):
    @property
    def id(self) -> str:
        return self.match

    def get_player_names(self, players: PlayerRegistry) -> tuple[str, str]:
        return players.get_name(self.white), players.get_name(self.black)

    @property
    def resumable(self) -> bool:
        return not self.finished and not self.removed and self.source != "imported"


_COLUMNS_SQL = ", ".join(list_columns(MatchSummaryRow))


def list_matches(log: EventLog, removed: bool = False) -> list[MatchRow]:
    """Return the matches oldest first, beginning with the undated ones."""
    return _query_matches(log, "removed = ? ORDER BY started, position", [removed])


def list_unfinished_matches(log: EventLog) -> list[MatchRow]:
    """Return the matches that can be resumed, most recently played first."""
    return _query_matches(
        log, "NOT (finished OR removed OR source = 'imported') ORDER BY touched DESC"
    )


def find_latest_match(log: EventLog) -> Optional[MatchRow]:
    """Return the match that was last played in the app."""
    rows = _query_matches(log, "NOT (removed OR source = 'imported') ORDER BY touched DESC LIMIT 1")
    return rows[0] if rows else None


def find_latest_match_with_rolls(log: EventLog) -> Optional[MatchRow]:
    """Return the last played match that counts for the dice, or else the last imported one."""
    for source_clause in ("source != 'imported'", "source = 'imported'"):
        condition = f"rolls AND NOT (removed OR practice) AND {source_clause}"
        for row in _query_matches(log, f"{condition} ORDER BY touched DESC LIMIT 1"):
            return row
    return None


def list_likely_users(log: EventLog, players: PlayerRegistry) -> list[str]:
    """Return the ids of the person who last played in the app, and of the most frequent player."""
    update_summaries(log)
    rows = log.query_rows(
        "SELECT CASE WHEN white_level IS NULL THEN white ELSE black END FROM matches "
        "WHERE (white_level IS NULL OR black_level IS NULL) AND source != 'imported' "
        "ORDER BY touched DESC LIMIT 1"
    ) + log.query_rows(
        "SELECT player FROM games WHERE player != ? GROUP BY player ORDER BY count(*) DESC LIMIT 1",
        [COMPUTER],
    )
    return [players.resolve_id(player) for player, in rows]


def list_matches_with_revealed_seeds(log: EventLog, limit: int) -> list[MatchRow]:
    """Return the latest finished matches that were played with the app's dice."""
    return _query_matches(log, "finished AND source = 'app' ORDER BY touched DESC LIMIT ?", [limit])


def list_corrupt_matches(log: EventLog) -> list[str]:
    update_summaries(log)
    return [match_id for match_id, in log.query_rows("SELECT match FROM damaged")]


def search_matches(rows: Iterable[MatchRow], players: PlayerRegistry, query: str) -> list[MatchRow]:
    """Return the `rows` with every token of `query` in a name, `event`, `round` or `place`."""
    fold_text = functools.lru_cache(maxsize=None)(fold_name)
    fold_player = functools.lru_cache(maxsize=None)(lambda id_: fold_name(players.get_name(id_)))
    matching_rows = list(rows)
    for token in fold_name(query).split():
        matching_rows = [
            row
            for row in matching_rows
            if token in fold_player(row.white)
            or token in fold_player(row.black)
            or any(token in fold_text(text) for text in (row.event, row.round, row.place) if text)
        ]
    return matching_rows


def find_match(log: EventLog, id_prefix: str) -> str:
    """Return the id of the only match that begins with `id_prefix`, or equals it."""
    update_summaries(log)
    rows = log.query_rows(
        "SELECT match FROM (SELECT match FROM matches UNION SELECT match FROM damaged) "
        "WHERE instr(match, ?) = 1 ORDER BY match LIMIT 2",
        [id_prefix.encode(errors="replace").decode()],
    )
    if len(rows) == 1 or (rows and rows[0][0] == id_prefix):
        return str(rows[0][0])
    if rows:
        message = gettext("More than one match has the id {id}; `gammon history` lists them.")
    else:
        message = gettext("No match has the id {id}; `gammon history` lists them.")
    raise GammonError(message.format(id=id_prefix))


def format_match_length(length: int, game_count: int = 1) -> str:
    if length:
        return gettext("Match to {length}").format(length=length)
    return gettext("Single game") if game_count <= 1 else gettext("Money session")


def _query_matches(
    log: EventLog, condition: str, parameters: Sequence[object] = ()
) -> list[MatchRow]:
    update_summaries(log)
    rows = log.query_rows(f"SELECT {_COLUMNS_SQL} FROM matches WHERE {condition}", parameters)
    return list(starmap(MatchRow, rows))
