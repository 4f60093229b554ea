"""Lists the decisions of a game, before any of them is evaluated."""

from typing import Callable, Hashable, Iterator, Mapping, NamedTuple, Optional

from gammon.analysis.models import Action, Choice, DecisionAnalysis
from gammon.analysis.position_types import OPENING_TURN_COUNT, classify_position
from gammon.events import match as events
from gammon.play.decide import find_double_violation
from gammon.projections.attempts import Attempt, list_first_attempts
from gammon.projections.move_list import build_move_list
from gammon.projections.state import MatchState
from gammon.projections.timeline import Node, Timeline
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import find_steps

_ACTIONS_BY_ATTEMPT: dict[str, Action] = {
    "play": "play",
    "roll": "no_double",
    "double": "double",
    "take": "take",
    "beaver": "beaver",
    "refuse": "pass",
    "resign": "resign",
    "accept": "accept",
    "decline": "decline",
}


class GameSnapshot(NamedTuple):
    """An immutable, thread-safe copy of the input for the analysis of one game line."""

    match_id: str
    stream_version: int
    is_in_progress: bool
    line: list[Node]
    attempts: list[Attempt]
    nodes: Mapping[int, Node]


def create_game_snapshot(timeline: Timeline, tip: int) -> GameSnapshot:
    state = timeline.nodes[tip].state
    attempts = list_first_attempts(timeline, state.game)
    return GameSnapshot(
        timeline.id,
        timeline.version,
        is_in_progress=tip == timeline.head and not state.result,
        line=timeline.get_game_line(tip),
        # Events after `tip` must not change the cached analysis of a finished line.
        attempts=[attempt for attempt in attempts if not state.result or attempt.version <= tip],
        nodes=dict(timeline.nodes),
    )


def list_decisions(
    snapshot: GameSnapshot, find_wrong_choice: Callable[[PositionRecord], Choice]
) -> list[DecisionAnalysis]:
    """Return the decisions on the line, and the unassisted first attempts that differ from them.

    `find_wrong_choice` supplies a cube action that the tutor intercepted without recording it.
    """
    first_attempts = {}
    for attempt in snapshot.attempts:
        decision = None if attempt.is_assisted else _convert_attempt(snapshot, attempt)
        if decision and attempt.choice == "unknown":
            decision = decision._replace(choice=find_wrong_choice(decision.record))
        if decision:
            first_attempts[_get_decision_key(decision)] = decision
    line_decisions = [
        decision._replace(
            is_rated=first_attempts.pop(_get_decision_key(decision), None) is not None
        )
        for decision in generate_line_decisions(snapshot.line)
    ]
    undone_decisions = [
        decision._replace(is_on_main_line=False) for decision in first_attempts.values()
    ]
    return sorted(undone_decisions + line_decisions, key=lambda decision: decision.turn)


def generate_line_decisions(line: list[Node]) -> Iterator[DecisionAnalysis]:
    """The pending roll of an unfinished game is omitted, because its analysis would be a hint."""
    is_finished = line[-1].state.result is not None
    plays_by_roll = {
        entry.first_version: entry
        for entry in build_move_list(line)
        if entry.kind in ("play", "illegal", "unplayed")
    }
    for previous_node, node in zip([line[0], *line], line):
        play_entry = plays_by_roll.get(node.version)
        if play_entry:
            if previous_node is not node and find_double_violation(previous_node.state) is None:
                yield _create_decision(previous_node, play_entry.version, Choice("no_double"))
            if play_entry.kind == "play" and _has_legal_play(play_entry.after):
                yield _create_decision(
                    node, play_entry.version, Choice("play", play_entry.after.steps)
                )
            elif play_entry.kind != "unplayed" or is_finished:
                yield _create_decision(node, play_entry.version, Choice("unplayed"))
        elif choice := _get_event_choice(previous_node, node):
            yield _create_decision(previous_node, node.version, choice, getattr(node.event, "side"))


def _get_event_choice(previous_node: Node, node: Node) -> Optional[Choice]:
    """Return the cube action, resignation or answer that `node` records, if any."""
    if previous_node.state.phase == "beavered":
        return None  # the answer to a beaver is not rated
    if previous_node.state.is_beaver(node.event):
        return Choice("beaver")
    match node.event:
        case events.Doubled():
            return Choice("double")
        case events.DoubleTaken():
            return Choice("take")
        case events.DoubleRefused():
            return Choice("pass")
        case events.ResignationOffered(size=resignation_size):
            return Choice("resign", size=resignation_size)
        case events.ResignationAnswered(accepted=accepted) if previous_node.state.resignation:
            return Choice(
                "accept" if accepted else "decline", size=previous_node.state.resignation.size
            )
    return None


def _convert_attempt(snapshot: GameSnapshot, attempt: Attempt) -> Optional[DecisionAnalysis]:
    state = attempt.before.state
    if attempt.choice == "roll" and find_double_violation(state):
        return None
    if attempt.choice == "play" and not _has_legal_play(state):
        return None
    node = snapshot.nodes.get(attempt.version)  # None if the tutor intercepted the attempt
    if node and (choice := _get_event_choice(attempt.before, node)):
        return _create_decision(attempt.faced, attempt.version, choice, getattr(node.event, "side"))
    choice = Choice(_ACTIONS_BY_ATTEMPT.get(attempt.choice, "no_double"), state.steps)
    return _create_decision(attempt.faced, attempt.version, choice)


def _has_legal_play(state: MatchState) -> bool:
    """Validate the play in `state`; event replay accepts illegal and incomplete turns."""
    turn, board = state.position.turn, state.current_board
    return turn.apply_steps(state.steps).board == board and find_steps(turn, board) is not None


def _create_decision(
    decision_node: Node, version: int, choice: Choice, side: Optional[int] = None
) -> DecisionAnalysis:
    state = decision_node.state
    position = state.position
    is_early = state.turn_number <= OPENING_TURN_COUNT and not state.from_setup
    return DecisionAnalysis(
        version=version,
        decision_version=decision_node.version,
        game=state.game,
        turn=state.turn_number,
        side=state.actor if side is None else side,
        record=PositionRecord(position, state.side, state.is_doubled),
        position_type=classify_position(position, is_early),
        choice=choice,
        best=choice,
    )


def _get_decision_key(decision: DecisionAnalysis) -> Hashable:
    """Return a key for `decision` that is equal across attempts and ignores step order."""
    choice = decision.choice._replace(steps=())
    return decision.turn, decision.side, decision.record, choice, decision.played_board
