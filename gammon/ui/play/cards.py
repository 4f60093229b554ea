"""Opens and closes the cards that cover the board: the result and the dice seal."""

from functools import cached_property
from typing import Callable, Optional

from gammon.projections.state import MatchState
from gammon.ui.board.view import BoardView
from gammon.ui.play.board_card import BoardCard
from gammon.ui.play.dice_seal import DiceSealCard
from gammon.ui.play.result_card import ResultCard


class BoardCards:
    """At most one card is open. Each is created when first opened, to shorten the launch."""

    def __init__(self, board: BoardView, fill_result_card: Callable[[ResultCard], object]) -> None:
        self.open_card: Optional[BoardCard] = None
        self._board, self._fill_result_card = board, fill_result_card
        self._has_result = False
        self._timer_id: Optional[str] = None

    @cached_property
    def result_card(self) -> ResultCard:
        return ResultCard(self._board)

    @cached_property
    def seal_card(self) -> DiceSealCard:
        return DiceSealCard(self._board)

    @property
    def is_seal_open(self) -> bool:
        return isinstance(self.open_card, DiceSealCard)

    def update_result_card(self, has_result: bool) -> None:
        """Open or refill the result card if `has_result`, once the board is at rest."""
        self._has_result = has_result
        self._cancel_timer()
        if self.is_seal_open:
            return
        if has_result and not self._board.is_animating:
            # Opening the card exceeds one frame interval, so defer it until after Tk's idle redraw.
            self._timer_id = self._board.after_idle(self._schedule_result_card)
        else:
            self.close_card()

    def show_seal(self, state: MatchState, on_copy: Callable[[str], object]) -> None:
        self.close_card()
        self.open_card = self.seal_card
        self.seal_card.show_seal(state, on_copy, self.close_seal)

    def close_seal(self) -> None:
        if self.is_seal_open:
            self.close_card()
            self.update_result_card(self._has_result)

    def close_card(self) -> None:
        self._cancel_timer()
        if self.open_card:
            self.open_card.close_card()
        self.open_card = None

    def _schedule_result_card(self) -> None:
        self._timer_id = self._board.after(0, self._show_result_card)

    def _show_result_card(self) -> None:
        self._timer_id, self.open_card = None, self.result_card
        self._fill_result_card(self.result_card)

    def _cancel_timer(self) -> None:
        if self._timer_id:
            self._board.after_cancel(self._timer_id)
        self._timer_id = None
