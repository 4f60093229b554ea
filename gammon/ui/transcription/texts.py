"""The transcription's score sheet entries, option labels and instructions."""

from itertools import takewhile
from typing import NamedTuple, Optional

from gammon.application.transcription.drafts import Option, PlayDraft
from gammon.application.transcription.editor import TranscriptionEditor
from gammon.i18n import gettext, ngettext
from gammon.play import commands
from gammon.projections.move_list import MoveListEntry, build_move_list, format_move_list_entry
from gammon.projections.state import MatchState
from gammon.rules.notation import format_dice, format_play
from gammon.ui.study.score_sheet import SheetEntry

PLACEHOLDER = "..."


class SheetContent(NamedTuple):
    entries: list[SheetEntry]
    versions: list[int]  # of an event of each entry; 0 for one that is not stored
    selected_index: Optional[int]


def build_sheet_content(editor: TranscriptionEditor) -> SheetContent:
    """Return the game at the cursor, with the draft in its place and the pending actions last."""
    timeline, state, draft = editor.match.timeline, editor.state, editor.draft
    tip = timeline.head if editor.cursor is None else timeline.get_game_tips()[state.game]
    moves = build_move_list(timeline.get_game_line(tip), include_resignation_responses=True)
    entries = [_build_entry(move) for move in moves]
    if editor.misfit and tip == timeline.head:
        for index, move in enumerate(_list_pending_moves(editor)):
            moves.append(move)
            entries.append(_build_entry(move)._replace(colour="muted" if index else "bad"))
    versions = [move.first_version for move in moves]
    if editor.cursor is not None:
        action_versions = [node.version for node in editor.actions[editor.cursor].nodes]
        indices = (index for index, version in enumerate(versions) if version in action_versions)
        index = next(indices, len(entries))
    else:
        index = len(entries) - (state.phase == "moving")
    is_new_entry = editor.is_inserting or index == len(entries)
    if is_new_entry and state.result:
        return SheetContent(entries, versions, None)
    if is_new_entry:
        entries.insert(index, SheetEntry(state.actor, PLACEHOLDER, "muted"))
        versions.insert(index, 0)
    if isinstance(draft, PlayDraft) and draft.state.dice and not editor.is_at_misfit:
        option = draft.selected_option
        play_text = (
            draft.text if draft.is_illegal else format_option(option, draft.state) if option else ""
        )
        entries[index] = SheetEntry(
            draft.state.side, f"{format_dice(draft.state.dice)}  {play_text}"
        )
    return SheetContent(entries, versions, index)


def format_option(
    option: Option, state: MatchState, player_names: tuple[str, str] = ("", "")
) -> str:
    if isinstance(command := option.command, commands.Concede):
        return gettext("{player} resigns: {size}").format(
            player=player_names[command.side],
            size=gettext(state.variant.win_names[command.size - 1]),
        )
    return format_play(option.steps) if command else gettext("not played: the game ends here")


def format_prompt(editor: TranscriptionEditor, player_names: tuple[str, str]) -> tuple[str, str]:
    """Return the title of the decision at the cursor, and how to enter it."""
    draft, state = editor.draft, editor.state
    if isinstance(draft, PlayDraft) and draft.state.dice:
        title = gettext("{player} rolls {dice}").format(
            player=player_names[draft.state.side], dice=format_dice(draft.state.dice)
        )
        if draft.is_illegal:
            return title, gettext("Illegal play: type or drag each move, then press Enter.")
        if editor.cursor is None:
            return title, gettext(
                "Type the next roll, or choose with the arrows or by typing 13/7."
            )
        return title, gettext(
            "Type other dice or choose another play. Enter stores it; Esc leaves it."
        )
    if draft:
        return gettext("Resignation"), gettext("Choose with the arrows, then press Enter.")
    if editor.selected_action and not editor.is_at_misfit:
        return gettext("Correction"), gettext(
            "D, T, P or R replaces this, and Delete removes it. Dice add a turn before it."
        )
    return _format_state_prompt(state, player_names)


def format_misfit(editor: TranscriptionEditor) -> str:
    assert editor.misfit
    later_count = len(editor.actions) - editor.misfit.action_index - 1
    template = ngettext(
        "This turn no longer fits. {reason} {count} later entry waits for it.",
        "This turn no longer fits. {reason} {count} later entries wait for it.",
        later_count,
    )
    return (template if later_count else gettext("This turn no longer fits. {reason}")).format(
        reason=editor.misfit.reason, count=later_count
    )


def _format_state_prompt(state: MatchState, player_names: tuple[str, str]) -> tuple[str, str]:
    name = player_names[state.actor]
    opening_text = gettext(
        "Type the opening roll: the higher die first if {player} starts."
    ).format(player=player_names[0])
    if state.result:
        winner = player_names[state.result.winner]
        if state.finished and state.config.length:
            title = gettext("{player} wins the match.").format(player=winner)
            return title, gettext("Everything is stored. Enter opens the review.")
        return gettext("{player} wins the game.").format(player=winner), opening_text
    if state.phase == "opening":
        return gettext("Game {number}").format(number=state.game), opening_text
    if state.phase == "rolling":
        title = gettext("{player} is on roll").format(player=name)
        return title, gettext("Type the two dice. D doubles, and R resigns.")
    return gettext("{player} is doubled").format(player=name), gettext("T takes, and P passes.")


def _build_entry(move: MoveListEntry) -> SheetEntry:
    colour = {"result": "muted", "illegal": "bad"}.get(move.kind, "")
    return SheetEntry(move.side, format_move_list_entry(move), colour, "", move.kind != "result")


def _list_pending_moves(editor: TranscriptionEditor) -> list[MoveListEntry]:
    """Return the pending actions up to the next game, as they were written on the old line."""
    assert editor.misfit
    nodes, moves = editor.match.timeline.nodes, []
    pending_actions = editor.actions[editor.misfit.action_index :]
    for action in takewhile(lambda action: action.event.type != "game_started", pending_actions):
        line = [nodes[action.nodes[0].parent], *action.nodes]
        moves += [
            move for move in build_move_list(line, True) if move.first_version > line[0].version
        ]
    return moves
