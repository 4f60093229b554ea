"""Finds the stored matches that may be copies of another."""

import contextlib
from collections import defaultdict
from typing import Iterable, Iterator, Sequence

from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.i18n import gettext
from gammon.importing import identity
from gammon.importing.copies import MatchCopy
from gammon.importing.index import IMPORT_INDEX, IndexRow, find_candidates
from gammon.projections.profile import PlayerRegistry
from gammon.projections.tables import update_projection


def find_candidate_ids(
    log: EventLog, players: PlayerRegistry, names: tuple[str, str], rows: Sequence[IndexRow]
) -> set[str]:
    """Return the ids that `identify_copy` may accept for the match with `names` and `rows`."""

    def has_same_metadata(other: IndexRow) -> bool:
        row, other_names = rows[0], (players.get_name(other.white), players.get_name(other.black))
        is_disjoint = other.last_game < row.first_game or row.last_game < other.first_game
        if row.source_id and other.source_id and is_disjoint == (row.source_id == other.source_id):
            return is_disjoint
        return any(
            identity.have_same_names(players, names, ordered_names)
            for ordered_names in (other_names, other_names[::-1])
        ) and (
            identity.is_same_time(row.started, other.started, is_converted=True)
            or not other.is_described
        )

    return find_candidates(log, rows, has_same_metadata)


def load_copies(
    log: EventLog, players: PlayerRegistry, match_ids: Iterable[str]
) -> list[MatchCopy]:
    """Load `match_ids`, each absorbed match replaced by its absorber. Corrupt ones are left out."""
    copies: dict[str, MatchCopy] = {}
    pending_ids, visited_ids = sorted(match_ids), set()
    for match_id in pending_ids:
        if match_id not in visited_ids and log.get_stream_version(match_id):
            visited_ids.add(match_id)
            with contextlib.suppress(GammonError):
                copy = MatchCopy.load_match(log, players, match_id)
                if not copy.timeline.is_absorbed:
                    copies[match_id] = copy
                elif copy.timeline.absorbed_into:
                    pending_ids.append(copy.timeline.absorbed_into)
    return list(copies.values())


def find_duplicate_matches(log: EventLog) -> Iterator[str]:
    """Yield a message for each imported match in History that is a copy of another one."""
    update_projection(log, IMPORT_INDEX)
    players, rows_by_id = PlayerRegistry(log), defaultdict(list)
    for values in log.query_rows("SELECT * FROM import_keys ORDER BY match, game"):
        rows_by_id[values[0]].append(IndexRow(*values))
    reported_ids: set[str] = set()
    for match_id, rows in rows_by_id.items():
        if not rows[0].is_recorded:
            continue
        names = players.get_name(rows[0].white), players.get_name(rows[0].black)
        other_ids = find_candidate_ids(log, players, names, rows) - reported_ids - {match_id}
        copies = load_copies(log, players, [match_id]) if other_ids else []
        for copy in (copy for copy in copies if not copy.timeline.is_removed):
            for other in load_copies(log, players, other_ids):
                if not other.timeline.is_removed and identity.identify_copy(players, other, copy):
                    reported_ids.add(match_id)
                    message = gettext(
                        "Match {match_id} is a copy of match {other_id}; import its file again to "
                        "join them."
                    )
                    yield message.format(match_id=match_id, other_id=other.id)
                    break
