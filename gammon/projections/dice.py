"""Counts of each player's dice."""

import operator
from typing import NamedTuple, Optional, Sequence

from gammon.events.log import EventLog
from gammon.projections.profile import PlayerRegistry
from gammon.projections.rows import DICE_COLUMNS
from gammon.projections.tables import update_summaries
from gammon.rules.board import ROLLS

ROLL_PIPS = [
    4 * high_die if high_die == low_die else high_die + low_die for high_die, low_die in ROLLS
]


class DiceCounts(NamedTuple):
    id: str
    player: str
    source: str
    by_roll: tuple[int, ...]  # in the order of ROLLS, without opening rolls
    opening_face_counts: tuple[int, ...]
    entry_attempt_count: int  # rolls from the bar with at least one entry open
    entry_count: int
    expected_entry_count: float
    entry_variance: float
    longest_run: int  # of doubles, within a match

    @property
    def ordinary_roll_count(self) -> int:
        """The number of rolls excluding opening rolls, which cannot be doubles."""
        return sum(self.by_roll)

    @property
    def roll_count(self) -> int:
        return self.ordinary_roll_count + sum(self.opening_face_counts) // 2

    @property
    def double_count(self) -> int:
        return sum(
            frequency
            for (high_die, low_die), frequency in zip(ROLLS, self.by_roll)
            if high_die == low_die
        )

    @property
    def face_counts(self) -> list[int]:
        face_counts = list(self.opening_face_counts)
        for roll, frequency in zip(ROLLS, self.by_roll):
            for face in roll:
                face_counts[face - 1] += frequency
        return face_counts

    @property
    def average_pips(self) -> float:
        total_pips = sum(pips * frequency for pips, frequency in zip(ROLL_PIPS, self.by_roll))
        return total_pips / self.ordinary_roll_count if self.ordinary_roll_count else 0.0


def query_dice_counts(
    log: EventLog,
    players: PlayerRegistry,
    variant: Optional[str] = None,
    player_ids: Sequence[str] = (),
) -> list[DiceCounts]:
    """Return the counts by source of dice for `player_ids`, or for all; most rolls first."""
    update_summaries(log)
    players.load_new_events()
    aliases = [alias for player in player_ids for alias in players.get_aliases(player)]
    player_clause = f"AND player IN ({', '.join('?' * len(aliases))})" if aliases else ""
    sums_sql = ", ".join(f"sum({column})" for column in DICE_COLUMNS[:-1])
    sql = (
        f"SELECT player, source, {sums_sql}, max(longest_run) FROM dice "
        f"WHERE variant = ifnull(?, variant) {player_clause} GROUP BY player, source"
    )
    totals: dict[tuple[str, str], list[int]] = {}
    for player, source, *values in log.query_rows(sql, [variant, *aliases]):
        key = players.resolve_id(player), source
        if previous_values := totals.get(key):
            values = [
                *map(operator.add, previous_values[:-1], values),
                max(previous_values[-1], values[-1]),
            ]
        totals[key] = values
    all_counts = [
        build_dice_counts(player, players.get_name(player), source, values)
        for (player, source), values in totals.items()
    ]
    return sorted(all_counts, key=lambda counts: (-counts.roll_count, counts.player))


def build_dice_counts(player: str, name: str, source: str, values: Sequence[int]) -> DiceCounts:
    """Build the `DiceCounts` of `player` from `values`, in the order of DICE_COLUMNS."""
    (
        *roll_counts,
        entry_attempt_count,
        entry_count,
        expected_entry_numerator,
        variance,
        longest_run,
    ) = values
    return DiceCounts(
        id=player,
        player=name,
        source=source,
        by_roll=tuple(roll_counts[: len(ROLLS)]),
        opening_face_counts=tuple(roll_counts[len(ROLLS) :]),
        entry_attempt_count=entry_attempt_count,
        entry_count=entry_count,
        expected_entry_count=expected_entry_numerator / 36,
        entry_variance=variance / 36**2,
        longest_run=longest_run,
    )
