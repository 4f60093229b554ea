"""Selects the commands that require neither user input nor an engine search."""

from typing import Optional

from gammon.engine.certainty import find_certain_loss
from gammon.events.match import ResignationOffered
from gammon.events.settings import Settings
from gammon.play.commands import Command, EndTurn, Move, Resign, Roll
from gammon.play.decide import find_double_violation
from gammon.projections.state import MatchState
from gammon.projections.timeline import Timeline
from gammon.rules.turn import find_forced_play, is_complete


def choose_automatic_command(timeline: Timeline, settings: Settings) -> Optional[Command]:
    """Return the command that `settings` automate, or None. Always None after an undo."""
    state = timeline.state
    if timeline.redo_stack:
        return None
    if state.phase in ("opening", "rolling") and state.config.seed:
        players = state.config.seats if state.phase == "opening" else (state.actor_config,)
        roller_kind = "computer" if all(player.level for player in players) else "human"
        return Roll() if settings.auto_roll in (roller_kind, "both") else None
    if state.phase != "moving" or state.actor_config.level or not state.turn:
        return None
    if is_complete(state.turn):
        return EndTurn() if settings.auto_end_turn or has_no_legal_play(state) else None
    if settings.play_forced and not state.steps:
        if steps := find_forced_play(state.turn):
            return Move(steps, end_turn=True)
    return None


def choose_computer_resignation(timeline: Timeline) -> Optional[Resign]:
    """Return the computer's resignation if its loss is certain, at most once per game."""
    state = timeline.state
    if state.phase != "rolling" or not state.actor_config.level:
        return None
    win_size = find_certain_loss(state.position)
    if win_size is None or any(
        isinstance(node.event, ResignationOffered) and node.event.side == state.side
        for node in timeline.get_game_line()
    ):
        return None
    return Resign(win_size)


def has_no_legal_play(state: MatchState) -> bool:
    """Return whether the dice are rolled and neither can be played."""
    return bool(
        state.phase == "moving" and state.turn and not state.steps and is_complete(state.turn)
    )


def has_computer_decision(state: MatchState) -> bool:
    """Return whether the actor in `state` is the computer and its action requires a search."""
    if not state.actor_config.level or state.phase in ("opening", "over"):
        return False
    return state.phase != "rolling" or find_double_violation(state) is None
