"""The time that each decision of a match took, and what is left of the banks."""

from itertools import pairwise
from typing import Iterator, NamedTuple

from gammon.events.match_config import TimeControl
from gammon.projections.timeline import Timeline


class TimedDecision(NamedTuple):
    version: int  # of its entry in the move list
    game: int
    side: int
    milliseconds: int


def iterate_timed_decisions(timeline: Timeline) -> Iterator[TimedDecision]:
    """Yield the completed clock periods of the current line, newest first."""
    for node, parent in pairwise(timeline.iterate_ancestors()):
        state = parent.state
        if node.clock_reading and node.state.clock_period != state.clock_period:
            ends_play = node.event.type in ("turn_ended", "game_ended")
            version = parent.version if ends_play else node.version
            yield TimedDecision(version, state.game, state.actor, node.clock_reading)


def compute_decision_times(timeline: Timeline) -> dict[int, int]:
    """Map the version of each timed entry of the move list to its milliseconds."""
    return {entry.version: entry.milliseconds for entry in iterate_timed_decisions(timeline)}


def compute_banks(timeline: Timeline, time_control: TimeControl) -> list[int]:
    """Return the milliseconds of White and Black when the clock was last passed."""
    banks = [1000 * time_control.bank_seconds] * 2
    for decision in iterate_timed_decisions(timeline):
        banks[decision.side] -= max(decision.milliseconds - 1000 * time_control.delay_seconds, 0)
    return banks
