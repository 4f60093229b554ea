"""Opens the cards that cover the board, the result and the dice seal, and runs their actions."""

from functools import cached_property, partial
from typing import Callable, Optional

from gammon.analysis.models import DecisionAnalysis
from gammon.application.controller import GameController
from gammon.application.match_setup import restart_match
from gammon.i18n import gettext
from gammon.play import commands
from gammon.ui.board.view import BoardView
from gammon.ui.context import Navigator, ScreenId
from gammon.ui.play.board_card import BoardCard
from gammon.ui.play.dice_seal import DiceSealCard
from gammon.ui.play.result_card import ResultCard
from gammon.ui.play.scoreboard import Scoreboard
from gammon.ui.widgets.controls import Action


class BoardCards:
    """At most one card is open. Each is created when first opened, to shorten the launch."""

    controller: GameController

    def __init__(self, board: BoardView, scoreboard: Scoreboard, app: Navigator) -> None:
        self.open_card: Optional[BoardCard] = None
        self._board, self._scoreboard, self._app = board, scoreboard, app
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

    def update_result_card(self) -> None:
        """Open or refill the result card of a finished game, once the board is at rest."""
        self._cancel_timer()
        if self.is_seal_open:
            return
        if self.controller.match.state.result and not self._board.is_animating:
            # Opening the card exceeds one frame interval, so defer it until after Tk's idle redraw.
            self._timer_id = self._board.after_idle(self._schedule_result_card)
        else:
            self.close_card()

    def show_seal(self, on_copy: Callable[[str], object]) -> None:
        self.close_card()
        self.open_card = self.seal_card
        self.seal_card.show_seal(self.controller.match.state, on_copy, self.close_seal)

    def close_seal(self) -> None:
        if self.is_seal_open:
            self.close_card()
            self.update_result_card()

    def close_card(self) -> None:
        self._cancel_timer()
        if self.open_card:
            self.open_card.close_card()
        self.open_card = None

    def start_next_game(self) -> None:
        state = self.controller.match.state
        if state.finished:
            self._play_again(swaps_sides=False)
        elif state.result:
            self.controller.submit_command(commands.StartNextGame())

    def _schedule_result_card(self) -> None:
        self._timer_id = self._board.after(0, self._show_result_card)

    def _show_result_card(self) -> None:
        self._timer_id, self.open_card = None, self.result_card
        self.result_card.set_result(self.controller, self._scoreboard.line, self._review_mistake)
        self.result_card.open_card(self._list_result_actions())

    def _list_result_actions(self) -> list[Action]:
        app, match = self._app, self.controller.match
        state, first_version = match.state, match.timeline.get_game_line()[0].version
        next_text = gettext("Play again") if state.finished else gettext("Next game")
        actions = [
            Action(next_text, self.start_next_game, primary=True),
            Action(gettext("Review"), partial(app.review_match, match.id, first_version)),
        ]
        if state.config.is_play_out:
            actions.insert(1, Action(gettext("Change sides"), partial(self._play_again, True)))
        elif state.finished and state.game > 1:
            show_report = partial(app.show_screen, ScreenId.MATCH_REPORT, match_id=match.id)
            actions.append(Action(gettext("Match report"), show_report))
        return actions

    def _play_again(self, swaps_sides: bool) -> None:
        self._app.play_match(restart_match(self.controller.match, swaps_sides).id)

    def _review_mistake(self, mistake: DecisionAnalysis) -> None:
        self._app.show_screen(
            ScreenId.REVIEW,
            match_id=self.controller.match.id,
            version=mistake.version,
            is_cube=mistake.category == "cube",
        )

    def _cancel_timer(self) -> None:
        if self._timer_id:
            self._board.after_cancel(self._timer_id)
        self._timer_id = None
