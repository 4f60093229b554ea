"""The decision that is being entered: its ranked options, and the selected one."""

import abc
import contextlib
from typing import TYPE_CHECKING, NamedTuple, Optional

from gammon.application.transcription.play_filter import (
    LegalPlays,
    apply_hops,
    find_hops,
    format_hops,
    parse_hops,
)
from gammon.engine.results import MASTER_DEPTH
from gammon.errors import CommandRejectedError
from gammon.events.match import PlayedIllegally
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.commands import Command
from gammon.projections.actions import LineAction
from gammon.projections.state import MatchState
from gammon.rules.board import Board
from gammon.rules.turn import Steps, find_forced_play, find_steps

if TYPE_CHECKING:
    from gammon.engine.search import Engine


class Option(NamedTuple):
    command: Optional[Command]  # None: the roll was not played
    board: Optional[Board] = None  # after a play
    loss: Optional[float] = None

    @property
    def steps(self) -> Steps:
        return self.command.steps if isinstance(self.command, commands.Move) else ()


class Draft(abc.ABC):
    """`options` is empty until `set_ranking` has received the result of `rank_options`."""

    def __init__(self, state: MatchState) -> None:
        self.state = state
        self.options: list[Option] = []
        self.selected_index = 0
        self.is_ranked = False

    @property
    def selected_option(self) -> Optional[Option]:
        return self.options[self.selected_index] if self.options else None

    @abc.abstractmethod
    def rank_options(self, engine: "Engine") -> list[Option]:
        """Return all options, the most likely first. Called on a worker thread."""

    def set_ranking(self, options: list[Option]) -> None:
        self.options, self.is_ranked = options, True

    def move_selection(self, offset: int) -> None:
        self.selected_index = (self.selected_index + offset) % max(len(self.options), 1)

    def get_command(self) -> Optional[Command]:
        return self.options[self.selected_index].command


class ResignationDraft(Draft):
    def rank_options(self, engine: "Engine") -> list[Option]:
        state = self.state
        outcomes = engine.evaluate_cube(state.position._replace(dice=None), 0).probabilities
        probabilities = {
            commands.Concede(side, size): outcomes[size - 1 + 3 * (side == state.side)]
            for side in (state.side, 1 - state.side)
            for size in range(1, len(state.variant.win_names) + 1)
        }
        return list(map(Option, sorted(probabilities, key=probabilities.__getitem__, reverse=True)))


class PlayDraft(Draft):
    """The play of `roll`, which `state` includes. `text` filters the legal plays."""

    def __init__(
        self, state: MatchState, roll: commands.Roll, stored_action: Optional[LineAction] = None
    ) -> None:
        super().__init__(state)
        self.roll, self.text = roll, ""
        self.is_illegal = False  # `text` is then the whole play, whatever the dice
        self.legal_plays = LegalPlays(state.position.turn)
        self._stored_action = stored_action
        self._ranked_options: list[Option] = []
        turn = self.legal_plays.turn
        if (forced_steps := find_forced_play(turn)) is not None:
            self.set_ranking([self._create_option(turn.apply_steps(forced_steps).board)])

    def rank_options(self, engine: "Engine") -> list[Option]:
        candidates = engine.rank_plays(self.state.position, MASTER_DEPTH)
        return [
            self._create_option(candidate.board, max(candidates[0].equity - candidate.equity, 0.0))
            for candidate in candidates
        ]

    def set_ranking(self, options: list[Option]) -> None:
        self._ranked_options, self.is_ranked = options, True
        self.set_text("")
        for node in self._stored_action.nodes if self._stored_action else ():
            if node.state.position != self.state.position:
                continue
            self._select_board(node.state.current_board)
            if isinstance(node.event, PlayedIllegally):
                self.is_illegal = True
                self.set_text(format_hops(find_hops(self.state.board, node.state.current_board)))

    def get_command(self) -> Optional[Command]:
        if not self.is_illegal:
            if not self.is_whole_match(self.text):
                raise CommandRejectedError(self.explain_mismatch(self.text))
            return super().get_command()
        board = apply_hops(self.legal_plays.turn, parse_hops(self.text))
        if board in self.legal_plays.boards:
            return self._create_option(board).command
        return commands.PlayIllegally(board)

    def toggle_illegal(self) -> None:
        self.is_illegal = not self.is_illegal
        if not self.is_illegal and not self.options:
            self.set_text("")

    def set_text(self, text: str) -> None:
        """`options` is empty if no play matches. Raises if `text` names a nonexistent point."""
        hops = parse_hops(text)
        self.text, self.selected_index = text, 0
        if text:
            boards = self.find_boards(text)
            self.options = [option for option in self._ranked_options if option.board in boards]
            self._select_board(self.legal_plays.find_exact_board(hops))
        else:
            self.options = [*self._ranked_options, Option(None)]

    def explain_mismatch(self, text: str) -> str:
        template = gettext("{reason} If it was played anyway, press I.")
        return template.format(reason=self.legal_plays.explain_mismatch(parse_hops(text)))

    def find_boards(self, text: str) -> set[Board]:
        """Return the plays that match `text`, whose last number may lack its second digit."""
        ends_in_tens_digit = text.endswith(("/1", "/2"))
        suffixes = ["", *"0123456789"] if ends_in_tens_digit else [""]
        return set().union(*(self._filter_boards(text + suffix) for suffix in suffixes))

    def is_whole_match(self, text: str) -> bool:
        """Return whether a legal play matches `text` exactly as it is typed."""
        return not text or bool(self._filter_boards(text))

    def _filter_boards(self, text: str) -> set[Board]:
        with contextlib.suppress(CommandRejectedError):
            return self.legal_plays.filter_boards(parse_hops(text))
        return set()

    def _select_board(self, board: Optional[Board]) -> None:
        for index, option in enumerate(self.options):
            if board and option.board == board:
                self.selected_index = index

    def _create_option(self, board: Board, loss: Optional[float] = None) -> Option:
        steps = find_steps(self.legal_plays.turn, board) or ()  # the order that an import stores
        return Option(commands.Move(steps, end_turn=True), board, loss)
