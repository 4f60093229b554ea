"""Queries on the list of matches."""

import functools
from typing import Iterable, NamedTuple, Optional, Sequence

from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.i18n import gettext
from gammon.projections.profile import PlayerRegistry, fold_name
from gammon.projections.tables import update_summaries


class MatchRow(NamedTuple):
    id: str
    started: Optional[str]  # None: undated
    variant: str
    source: str
    white: str
    black: str
    white_level: Optional[str]
    black_level: Optional[str]
    length: int
    games: int
    rolls: int
    white_score: int
    black_score: int
    finished: int
    assisted: int
    removed: int
    event: Optional[str]
    round: Optional[str]
    place: Optional[str]

    def get_player_names(self, players: PlayerRegistry) -> tuple[str, str]:
        return players.get_name(self.white), players.get_name(self.black)

    @property
    def resumable(self) -> bool:
        return not self.finished and not self.removed and self.source != "imported"


_COLUMNS_SQL = ", ".join(("match", *MatchRow._fields[1:]))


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
    return list(map(MatchRow._make, rows))
