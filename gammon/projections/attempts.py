"""The first attempt at each decision of a game, and whether it was assisted."""

from operator import itemgetter
from typing import Literal, NamedTuple, Optional

from gammon.events import match as events
from gammon.events.base import Event
from gammon.projections.state import DecisionKey, MatchState
from gammon.projections.timeline import Node, Timeline
from gammon.rules.turn import is_complete

Choice = Literal[
    "play", "roll", "double", "take", "beaver", "refuse", "resign", "accept", "decline", "unknown"
]

_CHOICES_BY_EVENT_TYPE: dict[str, Choice] = {
    "rolled": "roll",
    "doubled": "double",
    "double_taken": "take",
    "double_refused": "refuse",
    "resignation_offered": "resign",
}


class Attempt(NamedTuple):
    choice: Choice  # "unknown": a cube action that the tutor stopped, in a format 1 log
    version: int  # of the event that committed it, or of its `RetryOffered` event
    faced: Node  # the node of the decision; for a play, the roll
    before: Node  # the head just before `version`; its state holds a play's steps
    is_assisted: bool  # a hint, a later roll or the seed had been displayed


def list_first_attempts(timeline: Timeline, game: int) -> list[Attempt]:
    """Return one attempt for each decision of `game`, in the order in which they were made."""
    nodes = timeline.nodes
    # The other lines were entered wrongly, or lost to this one when two copies were merged.
    played_nodes = _collect_lines(timeline, [timeline.head, *timeline.undone_tips])
    actions = [
        (node.version, node.parent, node.event, node.time)
        for node in played_nodes.values()
        if node.state.game == game and node.parent and node.event.type != "moved"
    ]
    actions += [record for record in timeline.help_records if nodes[record.head].state.game == game]
    if timeline.state.config.is_recorded:
        actions.sort(key=itemgetter(0))
    else:
        actions.sort(key=lambda action: timeline.get_order_key(action[3], action[0]))
    attempts: dict[tuple[DecisionKey, str, int], Attempt] = {}
    assisted_decisions: set[DecisionKey] = set()
    last_rolled_turn = 0
    for version, parent, event, time in actions:
        previous_node = nodes[parent]
        state = previous_node.state
        if (choice := _get_choice(state, event)) and state.game == game:
            are_dice_revealed = last_rolled_turn > state.turn_number - (state.dice is None) or (
                timeline.is_seed_known(time, version)
            )
            is_assisted = state.decision in assisted_decisions or (
                are_dice_revealed and state.config.seed is not None
            )
            decision_node = (
                _find_roll(timeline, previous_node) if choice == "play" else previous_node
            )
            key = _get_attempt_key(state, event, version)
            if decision_node.version in played_nodes:
                attempts.setdefault(
                    key, Attempt(choice, version, decision_node, previous_node, is_assisted)
                )
        if event.is_help:
            assisted_decisions.add(state.decision)
        elif isinstance(event, events.Rolled):
            last_rolled_turn = max(last_rolled_turn, nodes[version].state.turn_number)
    return list(attempts.values())


def _collect_lines(timeline: Timeline, tips: list[int]) -> dict[int, Node]:
    """Return the nodes that lead to any of `tips`, by version."""
    nodes: dict[int, Node] = {}
    for tip in tips:
        for node in timeline.iterate_ancestors(tip):
            if node.version in nodes:
                break
            nodes[node.version] = node
    return nodes


def _get_choice(state: MatchState, event: Event) -> Optional[Choice]:
    """Return the choice that `event` commits in `state`, or None if it commits none."""
    if state.phase == "beavered":
        return None
    if state.is_beaver(event):
        return "beaver"
    match event:
        case events.TurnEnded() | events.GameEnded(ending="borne_off"):
            return "play" if state.dice else None
        case events.RetryOffered():
            if state.turn:
                return "play" if is_complete(state.turn) else None
            return None if event.choice == "play" else event.choice
        case events.ResignationAnswered():
            return "accept" if event.accepted else "decline"
        case events.Rolled() if event.opening or not state.started:
            return None
    return _CHOICES_BY_EVENT_TYPE.get(event.type)


def _get_attempt_key(state: MatchState, event: Event, version: int) -> tuple[DecisionKey, str, int]:
    """Return the decision key of `event`; resignation offers and answers are keyed by size."""
    if state.config.is_recorded:  # a set-up position may repeat a turn number
        return state.decision, "imported", version
    if isinstance(event, events.ResignationOffered):
        return state.decision, "offer", event.size
    if state.resignation:
        return state.decision, "answer", state.resignation.size
    return state.decision, "turn", 0


def _find_roll(timeline: Timeline, node: Node) -> Node:
    ancestors = timeline.iterate_ancestors(node.version)
    return next(
        ancestor for ancestor in ancestors if ancestor.event.type in ("rolled", "game_started")
    )
