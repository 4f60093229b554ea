"""A line of a match as a list of actions, the units in which it is corrected."""

from itertools import pairwise
from typing import Iterator, NamedTuple, Optional

from gammon.events import match as events
from gammon.events.base import Event
from gammon.projections.state import MatchState
from gammon.projections.timeline import Node, Timeline


class LineAction(NamedTuple):
    """A game's start, a roll with its play, or another decision, with any result that follows."""

    before: MatchState
    nodes: tuple[Node, ...]

    @property
    def event(self) -> Event:
        return self.nodes[0].event

    @property
    def version(self) -> int:
        """The version to which notes refer: that of the roll, if the action has one."""
        rolls = (node for node in self.nodes if node.event.type == "rolled")
        return next(rolls, self.nodes[0]).version

    @property
    def after(self) -> MatchState:
        return self.nodes[-1].state


def list_actions(timeline: Timeline, tip: Optional[int] = None) -> list[LineAction]:
    """Return the actions of the line that leads to `tip`, by default the head, oldest first."""
    return list(_iterate_actions(timeline, tip))[::-1]


def list_pending_actions(timeline: Timeline) -> list[LineAction]:
    """Return the actions that the last correction kept, from the first that does not fit."""
    return [next(_iterate_actions(timeline, tip)) for tip in timeline.pending_tips]


def _iterate_actions(timeline: Timeline, tip: Optional[int]) -> Iterator[LineAction]:
    nodes: list[Node] = []
    for node, parent in pairwise(timeline.iterate_ancestors(tip)):
        nodes.append(node)
        if not _continues_action(parent.event, node.event):
            yield LineAction(parent.state, tuple(reversed(nodes)))
            nodes.clear()


def _continues_action(previous_event: Event, event: Event) -> bool:
    if event.type in ("moved", "played_illegally", "turn_ended"):
        return previous_event.type in ("rolled", "moved", "played_illegally")
    if event.type == "rolled":
        return previous_event.type == "opening_thrown" and _is_opening_roll(event)
    if isinstance(event, events.GameEnded):
        if isinstance(previous_event, events.ResignationAnswered):
            return previous_event.accepted
        return event.ending in ("borne_off", "refused") and previous_event.type != "game_started"
    return False


def _is_opening_roll(event: Event) -> bool:
    return isinstance(event, events.Rolled) and bool(event.opening)
