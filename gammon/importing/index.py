"""Indexes matches by the first rolls of their games, to find those that may be copies."""

import json
from dataclasses import dataclass
from typing import Callable, Optional, Sequence

from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.events.match import Rolled
from gammon.importing.copies import get_description
from gammon.projections.base import Projection, Row
from gammon.projections.summary import ScoreTree, load_score_tree
from gammon.projections.tables import Batch, BatchRows, store_batch_rows

_KEY_LENGTH = 12  # dice
_MIN_LONG_ROLL_COUNT = 10  # in a match that may have `identity.LONG_ACTION_COUNT` actions


@dataclass
class IndexRow(Row):
    """One game, on any line of its match. The fields after `dice` are the match's."""

    game: int
    dice: str
    first_game: int
    last_game: int
    roll_count: int
    white: str
    black: str
    started: Optional[str]
    source_id: Optional[str]
    is_recorded: bool
    is_described: bool


def build_index_rows(tree: ScoreTree) -> list[IndexRow]:
    """Return the rows of `tree`, in order of game number."""
    keys: dict[int, tuple[int, str]] = {}  # the game and its first dice, by version
    extended_versions, roll_count = set(), 0
    for node in tree.nodes.values():
        game, dice = node.state.game, ""
        if node.parent and node.event.type != "game_started":
            dice = keys[node.parent][1]
            extended_versions.add(node.parent)
        if node.event.type == "rolled":
            roll_count += 1
            if len(dice) < _KEY_LENGTH and isinstance(node.event, Rolled):
                dice += f"{max(node.event.dice)}{min(node.event.dice)}"
        keys[node.version] = game, dice
    last_keys = {keys[version] for version in keys.keys() - extended_versions | {tree.head}}
    game_numbers = [node.state.game for node in tree.iterate_ancestors() if node.state.game]
    white, black = (seat.player for seat in tree.state.config.seats)
    description = get_description(tree)
    match_fields = (
        *(min(game_numbers), max(game_numbers), roll_count, white, black),
        *(description.started, description.source_id),
        *(tree.state.config.is_recorded, tree.description is not None),
    )
    return [
        IndexRow(tree.id, game, dice, *match_fields) for game, dice in sorted(last_keys) if game
    ]


class ImportIndex(Projection):
    """Not registered: it is updated only for an import, or a search for copies."""

    name = "import_index"
    version = 3
    row_models = {"import_keys": IndexRow}
    indexes = {"import_keys": [("dice",), ("first_game",)]}

    def build_rows(self, log: EventLog, match_id: str) -> list[IndexRow]:
        try:
            tree = load_score_tree(log, match_id)
            return [] if tree.is_absorbed else build_index_rows(tree)
        except (GammonError, LookupError, ValueError):
            return []  # the match is corrupt, so its file is imported as a new match


IMPORT_INDEX = ImportIndex()


def store_index_rows(log: EventLog, rows: Sequence[IndexRow], checkpoint: int) -> None:
    """Store `rows` of the only match changed since `checkpoint`, which saves reading it back."""
    batch = Batch([rows[0].match], checkpoint, log.get_last_position())
    values = [tuple(vars(row).values()) for row in rows]
    store_batch_rows(log, IMPORT_INDEX, batch, BatchRows({"import_keys": values}, [None]))


_SAME_DICE_SQL = """SELECT match FROM import_keys WHERE dice IN (SELECT value FROM json_each(?))
    GROUP BY match HAVING sum(length(dice)) >= ?"""
# "7" sorts after every die, so the range holds the keys that begin with :dice.
_SAME_START_SQL = """
    SELECT * FROM import_keys WHERE game = :game AND dice IN (SELECT value FROM json_each(:keys))
    UNION SELECT * FROM import_keys WHERE game = :game AND dice > :dice AND dice < :dice || '7'
    UNION SELECT * FROM import_keys WHERE first_game > :game AND game = first_game
    UNION SELECT * FROM import_keys WHERE :game > 1 AND last_game < :game AND game = last_game"""


def find_candidates(
    log: EventLog, rows: Sequence[IndexRow], has_same_metadata: Callable[[IndexRow], bool]
) -> set[str]:
    """Return the ids of the matches that may be copies of the one that has `rows`.

    Those share many dice with it, or have the same metadata and may begin or continue it.
    """
    match_ids: set[str] = set()
    if rows[0].roll_count >= _MIN_LONG_ROLL_COUNT:
        all_dice = json.dumps([row.dice for row in rows])
        match_ids.update(id_ for id_, in log.query_rows(_SAME_DICE_SQL, [all_dice, _KEY_LENGTH]))
    for row in rows:
        if row.game == row.first_game:
            prefixes = json.dumps([row.dice[:end] for end in range(0, len(row.dice) + 1, 2)])
            parameters = {"game": row.game, "dice": row.dice, "keys": prefixes}
            other_rows = (IndexRow(*other) for other in log.query_rows(_SAME_START_SQL, parameters))
            match_ids.update(other.match for other in other_rows if has_same_metadata(other))
    return match_ids
