"""A cursor in a recorded match, and the edits that can be made at it."""

import contextlib
from functools import reduce
from typing import NamedTuple, Optional, Sequence

from gammon.application.tasks import Callback, EngineExecutor, Task
from gammon.application.transcription.drafts import Draft, Option, PlayDraft, ResignationDraft
from gammon.errors import CommandRejectedError
from gammon.events.match import GameStarted, Rolled
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import Command
from gammon.play.decide import decide_events
from gammon.play.rebase import Misfit, find_misfit
from gammon.projections.actions import LineAction, list_actions, list_pending_actions
from gammon.projections.state import MatchState, evolve_state
from gammon.rules.board import Dice, has_won


class _Correction(NamedTuple):
    """Replacing the actions from `start` to `stop` with `removed_actions` reverts it."""

    start: int
    stop: int
    removed_actions: Sequence[LineAction]


class TranscriptionEditor:
    """At the end of the match, a roll is stored at once and its play when it is accepted.

    Elsewhere nothing is stored until `accept_draft`. `on_ranked` is called when a draft has
    received its options. A method that raises CommandRejectedError has changed nothing.
    """

    def __init__(self, match: MatchAggregate, executor: EngineExecutor) -> None:
        self.match = match
        self.on_ranked: Callback = lambda: None
        self.cursor: Optional[int] = None  # an index in `actions`; None at the end of the match
        self.is_inserting = False
        self.draft: Optional[Draft] = None
        self.misfit: Optional[Misfit] = None
        self._executor = executor
        self._ranking_task: Optional[Task] = None
        self._corrections: list[_Correction] = []
        self._actions: list[LineAction] = []
        self._actions_version = 0
        self.reload_match()

    @property
    def actions(self) -> list[LineAction]:
        """The match's actions, followed by those that are pending behind `misfit`."""
        timeline = self.match.timeline
        if self._actions_version != timeline.version:
            self._actions = list_actions(timeline) + list_pending_actions(timeline)
            self._actions_version = timeline.version
        return self._actions

    @property
    def selected_action(self) -> Optional[LineAction]:
        return None if self.cursor is None or self.is_inserting else self.actions[self.cursor]

    @property
    def state(self) -> MatchState:
        """The state in which the action at the cursor is decided."""
        if self.cursor is None or self.is_at_misfit:
            return self.match.state
        return self.actions[self.cursor].before

    @property
    def is_at_misfit(self) -> bool:
        return self.misfit is not None and self.cursor == self.misfit.action_index

    @property
    def is_waiting(self) -> bool:
        return self.draft is not None and not self.draft.is_ranked

    @property
    def can_revert(self) -> bool:
        return bool(self._corrections)

    def select_action(self, index: int) -> None:
        """Move the cursor to `index`. No action after the misfit can be selected."""
        index = min(index, self.misfit.action_index if self.misfit else len(self.actions))
        has_open_roll = not self.misfit and self.match.state.phase == "moving"
        self._set_cursor(None if index >= len(self.actions) - has_open_roll else index)

    def select_end(self) -> None:
        self._set_cursor(self.misfit.action_index if self.misfit else None)

    def select_version(self, version: int) -> None:
        """Select the action that has the event `version`, or else the end."""
        indices = (
            index
            for index, action in enumerate(self.actions)
            if any(node.version == version for node in action.nodes)
        )
        self.select_action(next(indices, len(self.actions)))

    def select_game(self, game: int) -> None:
        self.select_action(
            1
            + next(index for index, action in enumerate(self.actions) if action.after.game == game)
        )

    def move_cursor(self, offset: int) -> None:
        """Move by `offset` actions, not counting the starts of games."""
        cursor_index, indices = self._get_cursor_index(), self._list_entered_indices()
        stops = [index for index in indices if (index - cursor_index) * offset > 0]
        stops.sort(reverse=offset < 0)
        if offset > len(stops):
            self.select_end()
        elif stops:
            self.select_action(stops[min(abs(offset), len(stops)) - 1])

    def enter_roll(self, dice: Dice, side: Optional[int] = None) -> None:
        """At the end, accept the draft and roll; elsewhere, replace the draft's dice."""
        roll = commands.Roll(dice, side)
        if self.cursor is None:
            self._append_commands([*self._get_accepting_commands(), roll])
            if self.draft and len(self.draft.options) == 2:  # the only play, and "not played"
                board = self.draft.options[0].board
                if board and has_won(board):
                    self.accept_draft()
        else:
            self.set_draft(self._create_play_draft(roll))

    def cancel_roll(self, previous_draft: PlayDraft) -> None:
        """Revert `enter_roll`, before which `previous_draft` was open."""
        if self.cursor is None:
            indices = self._list_entered_indices()
            self.match.rebase_line(indices[-2], len(self.actions), [[previous_draft.roll]])
        self.set_draft(previous_draft)

    def reload_match(self) -> None:
        self.match.load_new_events()
        self.misfit = find_misfit(self.match.timeline)
        self._corrections.clear()
        self.select_end()

    def switch_starter(self) -> None:
        """Give the first roll of a game to the other side."""
        draft = self.draft
        if not isinstance(draft, PlayDraft) or draft.state.turn_number > 1 or not draft.roll.dice:
            raise CommandRejectedError(gettext("Only a game's first roll can change sides."))
        if self.cursor is None:
            index = self._get_cursor_index()
            self._rebase_line(
                index, index + 1, [commands.Roll(draft.roll.dice, 1 - draft.state.side)]
            )
            self.select_end()
        else:
            self.enter_roll(draft.roll.dice, 1 - draft.state.side)

    def enter_command(self, command: Command) -> None:
        """Before the end, `command` replaces the selected action unless that is a roll."""
        if self.cursor is None:
            self._append_commands([*self._get_accepting_commands(), command])
        else:
            self._store_correction([command])

    def begin_resignation(self) -> None:
        if isinstance(self.draft, ResignationDraft):
            return
        if self.cursor is None:
            accepting_commands = self._get_accepting_commands()
            _apply_commands(self.state, [*accepting_commands, commands.Concede(0, 1)])
            self._append_commands(accepting_commands)
        else:
            _apply_commands(self.state, [commands.Concede(0, 1)])
        self.set_draft(ResignationDraft(self.state))

    def accept_draft(self) -> None:
        """Without a draft, pass the turn of a side that is closed out and did not roll."""
        if not self.draft:
            self.enter_command(commands.EndTurn())
            return
        accepting_commands = self._get_accepting_commands()
        if self.cursor is not None:
            roll = [self.draft.roll] if isinstance(self.draft, PlayDraft) else []
            self._store_correction([*roll, *accepting_commands])
        elif accepting_commands:
            self._append_commands(accepting_commands)
        else:
            self.begin_resignation()

    def begin_insertion(self) -> None:
        if self.cursor is None:
            raise CommandRejectedError(gettext("Go back to the turn that follows the missing one."))
        self.is_inserting = True
        self.set_draft(None)

    def delete_action(self) -> None:
        """Delete the selected action; at the end, the last one."""
        if self.cursor is None:
            self.retract_action(reopens_play=False)
        else:
            self._store_correction([])

    def retract_action(self, reopens_play: bool = True) -> None:
        """Remove the last action. If it is a played roll, `reopens_play` keeps the roll."""
        indices = self._list_entered_indices()
        if not indices:
            raise CommandRejectedError(gettext("There is nothing to undo."))
        start = indices[-1]
        action = self.actions[start]
        roll = _get_roll(action) if reopens_play and len(action.nodes) > 1 else None
        if not roll and start > 1 and _is_game_start(self.actions[start - 1]):
            start -= 1
        self._rebase_line(start, len(self.actions), [roll] if roll else [])
        self._set_cursor(None, action if roll else None)

    def revert_correction(self) -> None:
        if not self._corrections:
            raise CommandRejectedError(gettext("There is nothing to undo."))
        start, stop, removed_actions = self._corrections[-1]
        self.misfit = self.match.rebase_line(start, stop, removed_actions)
        self._corrections.pop()
        self.select_action(start)

    def set_draft(self, draft: Optional[Draft]) -> None:
        if self._ranking_task:
            self._ranking_task.cancel()
        self.draft = draft
        if draft and not draft.is_ranked:

            def receive_ranking(options: list[Option]) -> None:
                assert draft
                draft.set_ranking(options)
                self.on_ranked()

            self._ranking_task = self._executor.submit_engine_task(
                draft.rank_options, receive_ranking, lambda: self.set_draft(None)
            )

    def _list_entered_indices(self) -> list[int]:
        return [index for index, action in enumerate(self.actions) if not _is_game_start(action)]

    def _get_cursor_index(self) -> int:
        if self.cursor is not None:
            return self.cursor
        return len(self.actions) - (self.match.state.phase == "moving")

    def _set_cursor(
        self, cursor: Optional[int], stored_action: Optional[LineAction] = None
    ) -> None:
        """Open the draft of the roll at `cursor`, and select the play of `stored_action` in it."""
        self.cursor, self.is_inserting = cursor, False
        state, draft = self.state, None
        if cursor is None and state.phase == "moving":
            draft = PlayDraft(state, commands.Roll(state.dice, state.side), stored_action)
        elif (action := self.selected_action) and (roll := _get_roll(action)):
            with contextlib.suppress(CommandRejectedError):  # the misfit: nobody can roll here
                draft = self._create_play_draft(roll)
        self.set_draft(draft)

    def _create_play_draft(self, roll: commands.Roll) -> PlayDraft:
        state = _apply_commands(self.state, _add_game_starts(self.state, [roll]))
        return PlayDraft(state, roll, self.selected_action)

    def _get_accepting_commands(self) -> list[Command]:
        command = self.draft.get_command() if self.draft else None
        return [command] if command else []

    def _append_commands(self, new_commands: Sequence[Command]) -> None:
        # `_add_game_starts` validates all commands before the first is stored.
        for command in _add_game_starts(self.state, new_commands):
            self.match.execute_command(command)
        self._corrections.clear()
        self._set_cursor(None)

    def _store_correction(self, new_commands: Sequence[Command]) -> None:
        """Replace the selected action if both or neither are rolls, and otherwise insert."""
        assert self.cursor is not None
        start, action = self.cursor, self.selected_action
        is_replaced = action is not None and (
            not new_commands
            or not _is_game_start(action)
            and isinstance(new_commands[0], commands.Roll) == isinstance(action.event, Rolled)
        )
        self._rebase_line(start, start + is_replaced, _add_game_starts(self.state, new_commands))
        if self.misfit or not self.match.state.finished:
            self.select_end()
        else:
            self.select_action(start + bool(new_commands))

    def _rebase_line(self, start: int, stop: int, new_commands: Sequence[Command]) -> None:
        old_actions = self.actions
        split_index = int(commands.StartNextGame() in new_commands)  # it is an action of its own
        replacements = list(filter(None, (new_commands[:split_index], new_commands[split_index:])))
        self.misfit = self.match.rebase_line(start, stop, replacements)
        new_stop = stop + len(self.actions) - len(old_actions)
        self._corrections.append(_Correction(start, new_stop, old_actions[start:stop]))


def _is_game_start(action: LineAction) -> bool:
    return isinstance(action.event, GameStarted)


def _get_roll(action: LineAction) -> Optional[commands.Roll]:
    event = action.event
    if not isinstance(event, Rolled):
        return None
    return commands.Roll(event.dice, event.side)


def _apply_commands(state: MatchState, new_commands: Sequence[Command]) -> MatchState:
    for command in new_commands:
        state = reduce(evolve_state, decide_events(state, command, "human"), state)
    return state


def _add_game_starts(state: MatchState, new_commands: Sequence[Command]) -> list[Command]:
    """Start the next game before a roll that follows a result. Raises if a command is invalid."""
    all_commands: list[Command] = []
    for command in new_commands:
        is_new_game = state.result is not None and isinstance(command, commands.Roll)
        next_commands = [commands.StartNextGame(), command] if is_new_game else [command]
        state = _apply_commands(state, next_commands)
        all_commands += next_commands
    return all_commands
