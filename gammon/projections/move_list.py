"""The move list of a game: one entry for each play and cube action."""

from typing import Literal, NamedTuple, Optional

from gammon.events import match as events
from gammon.i18n import gettext, gettext_noop, ngettext
from gammon.projections.state import MatchState
from gammon.projections.timeline import Node
from gammon.rules.notation import format_dice, format_play

EntryKind = Literal[
    "play",
    "illegal",
    "unplayed",
    "double",
    "take",
    "beaver",
    "refuse",
    "resign",
    "accept",
    "decline",
    "result",
]

_KINDS_BY_EVENT_TYPE: dict[str, EntryKind] = {
    "doubled": "double",
    "double_taken": "take",
    "beavered": "beaver",
    "double_refused": "refuse",
    "resignation_offered": "resign",
}
_ACTION_TEXTS = {
    "double": gettext_noop("doubles to {cube}"),
    "take": gettext_noop("takes"),
    "beaver": gettext_noop("beavers"),
    "refuse": gettext_noop("refuses"),
    "resign": gettext_noop("offers to resign"),
    "accept": gettext_noop("accepts"),
    "decline": gettext_noop("declines"),
}


class MoveListEntry(NamedTuple):
    version: int  # of the event that completes it
    first_version: int  # of its first event, to which notes refer
    kind: EntryKind
    side: int
    before: MatchState
    after: MatchState  # for a play, the state before the turn ends


def format_move_list_entry(entry: MoveListEntry) -> str:
    state = entry.after
    if entry.kind in _ACTION_TEXTS:
        return gettext(_ACTION_TEXTS[entry.kind]).format(cube=2 * state.cube)
    if state.result:
        if state.result.ending == "timeout":
            return gettext("wins on time")
        if not state.result.points:
            return gettext("settles for no points")
        points = state.result.points
        return ngettext("wins {count:,} point", "wins {count:,} points", points).format(
            count=points
        )
    assert state.dice
    if entry.kind == "unplayed":
        return format_dice(state.dice)
    play = gettext("illegal play") if entry.kind == "illegal" else format_play(state.steps)
    return f"{format_dice(state.dice)}  {play}"


def build_move_list(
    line: list[Node], include_resignation_responses: bool = False
) -> list[MoveListEntry]:
    """Return the entries for `line`. An incompletely played roll has the kind `unplayed`.

    With `include_resignation_responses`, the answers to resignation offers are listed too.
    """
    entries: list[MoveListEntry] = []
    roll_node: Optional[Node] = line[0] if line[0].state.dice else None
    play_kind: EntryKind = "play"

    def append_roll_entry(roll_node: Node, last_node: Node, kind: EntryKind) -> None:
        entries.append(
            MoveListEntry(
                last_node.version,
                roll_node.version,
                kind,
                roll_node.state.side,
                roll_node.state,
                last_node.state,
            )
        )

    def append_event_entry(kind: EntryKind, side: int) -> None:
        entries.append(
            MoveListEntry(node.version, node.version, kind, side, previous_node.state, node.state)
        )

    for previous_node, node in zip(line, line[1:]):
        event, result = node.event, node.state.result
        if event.type == "moved":
            continue
        if event.type == "rolled":
            roll_node, play_kind = node, "play"
        elif event.type == "played_illegally":
            play_kind = "illegal"
        elif event.type in _KINDS_BY_EVENT_TYPE and isinstance(event, events.Action):
            is_beaver = previous_node.state.is_beaver(event)
            append_event_entry(
                "beaver" if is_beaver else _KINDS_BY_EVENT_TYPE[event.type], event.side
            )
        elif roll_node and event.type in ("turn_ended", "game_ended", "position_set"):
            is_played = result.ending == "borne_off" if result else event.type == "turn_ended"
            append_roll_entry(roll_node, previous_node, play_kind if is_played else "unplayed")
            roll_node = None
        elif include_resignation_responses and isinstance(event, events.ResignationAnswered):
            append_event_entry("accept" if event.accepted else "decline", event.side)
        if result:
            append_event_entry("result", result.winner)
    if roll_node:
        append_roll_entry(roll_node, line[-1], "unplayed")
        entries[-1] = entries[-1]._replace(version=roll_node.version)
    return entries
