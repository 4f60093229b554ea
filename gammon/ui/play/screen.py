"""The play screen. Renders the controller's view state and forwards input events to it."""

import tkinter as tk
from functools import partial
from typing import TYPE_CHECKING, Callable, Optional

from gammon.analysis.tutor import is_beginner_match
from gammon.application.controller import (
    ClockPause,
    ErrorPause,
    GameController,
    GameViewState,
    ResignationDialog,
    TutorWarning,
)
from gammon.errors import CommandRejectedError
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import Command
from gammon.rules.board import orient_board
from gammon.rules.position_record import PositionRecord
from gammon.text.game_result import get_win_titles
from gammon.ui.board.scene import BoardClick, Die, Scene
from gammon.ui.board_screen import ANSWER_PHASES, BoardScreen
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.play.cards import BoardCards
from gammon.ui.play.clock_faces import add_clock_faces
from gammon.ui.play.dice_picker import DicePicker
from gammon.ui.play.move_list import GameMoveList
from gammon.ui.play.prompts import build_view_prompt, format_caption_tooltip, format_message_tooltip
from gammon.ui.play.scoreboard import Scoreboard, query_score_line
from gammon.ui.play.toolbar import PlayToolbar, ToolbarCallbacks
from gammon.ui.prompts import Prompt
from gammon.ui.scenes import find_only_human_side
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import set_visible
from gammon.ui.widgets.controls import Action
from gammon.ui.widgets.tooltip import Tooltip

if TYPE_CHECKING:
    from gammon.ui.play.hint_panel import HintPanel

ANSWER_OFFSET = 44  # pixels; prevents a double click on Roll or End turn from answering a prompt


class PlayScreen(BoardScreen):
    section = ScreenId.PLAY
    panel_width = 320
    controller: GameController
    view_state: GameViewState

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.hint_panel: Optional["HintPanel"] = None  # created lazily, to shorten the launch
        self.board.on_click = self._handle_board_click
        self.board.on_animation_end = self._handle_animation_end
        self.scoreboard = Scoreboard(self)
        self.scoreboard.grid(row=0, column=0, sticky="ew", padx=(0, scale_pixels(12)))
        self.cards = BoardCards(self.board, self.scoreboard, app)
        self.board.grid(row=1)
        self.rowconfigure(0, weight=0)
        self.rowconfigure(1, weight=1)
        self.dice_picker = DicePicker(
            self.panel,
            self.board.theme,
            lambda dice: self.try_command(commands.Roll(dice)),
            self.refresh_board,
        )
        self.dice_picker.grid(row=3, sticky="ew", pady=(0, scale_pixels(5)))
        self.move_list = GameMoveList(
            self.panel,
            self.board.theme,
            lambda entry: app.review_match(self.controller.match.id, entry.version),
        )
        self.move_list.grid(row=7, sticky="nsew")
        Tooltip(self.caption_label, lambda x, y: format_caption_tooltip(self.state.config))
        Tooltip(self.message_label, lambda x, y: format_message_tooltip(self.view_state))
        undo, redo, resign, pause = (
            partial(self._run_action, action)
            for action in (
                GameController.undo_action,
                GameController.redo_action,
                GameController.open_resignation_dialog,
                GameController.toggle_pause,
            )
        )
        self.toolbar = PlayToolbar(
            self.footer,
            ToolbarCallbacks(undo, redo, self.request_hint, resign, pause, self._show_dice_seal),
        )
        self.toolbar.pack(fill="x")
        self.footer.lift()
        self.shortcuts |= {
            **dict.fromkeys(("u", "Control-z"), undo),
            **dict.fromkeys(("y", "Control-y", "Control-Z"), redo),
            "h": self.request_hint,
            "d": partial(self.handle_click, BoardClick("cube", "key")),
            "n": self.cards.start_next_game,
            "p": pause,
            "Control-c": self._copy_current_position,
            "Escape": self._handle_escape,
            "BackSpace": self._correct_roll,
            **{
                f"{prefix}{digit}": partial(self._type_die, digit)
                for prefix in ("", "KP_")
                for digit in range(10)
            },
        }

    def set_arguments(self, match_id: str) -> None:
        if self.match and self.match.id == match_id:
            return
        app = self.app
        self.match = MatchAggregate(app.log, match_id)
        self.controller = self.cards.controller = GameController(
            self.match,
            lambda: app.settings,
            app.engine_executor,
            app.analysis_queue,
            app.scheduler,
            is_animating=lambda: self.board.is_animating,
            on_clock_tick=self._update_clocks,
        )
        self.view_state = self.controller.view_state
        self.controller.add_listener(self._show_view_state)
        self.board.clear_scene()

    def on_show(self) -> None:
        if self.match:
            self.player_names = self.app.players.get_player_names(self.state.config)
            self._update_score()
            self.controller.resume_play()

    def on_hide(self) -> None:
        if self.match:
            self.controller.suspend_play()
        self.cards.close_card()

    def on_error(self) -> None:
        if self.match:
            self.clear_selection()
            self.controller.pause_after_error()

    def get_initial_focus(self) -> tk.Misc:
        return self.cards.open_card or self.board

    def can_act(self) -> bool:
        return self.view_state.can_act

    def uses_one_click(self) -> bool:
        config, click_mode = self.state.config, self.app.settings.click_mode
        if click_mode == "by_level":
            return find_only_human_side(config) is not None and not is_beginner_match(config)
        return click_mode == "one_click"

    def submit_command(self, command: Command) -> None:
        self.controller.submit_command(command)

    def show_notice(self, text: str) -> None:
        if not self.state.result:  # the title already displays the game-over state
            super().show_notice(text)

    def request_hint(self) -> None:
        self._run_action(GameController.request_hint)

    def get_prompt(self) -> Prompt:
        return build_view_prompt(
            self.view_state, self.player_names, self.uses_one_click(), self._is_hint_shown()
        )

    def get_actions(self) -> list[Action]:
        controller, dialog = self.controller, self.view_state.dialog
        if isinstance(dialog, TutorWarning):
            return [
                Action(gettext("Try again"), controller.retry_decision, primary=True),
                Action(gettext("Keep it"), controller.confirm_decision),
            ]
        if isinstance(dialog, ResignationDialog):
            titles = get_win_titles(self.state.variant)
            return [
                Action(gettext("Play on"), controller.dismiss_dialog, primary=True),
                *(
                    self.create_action(text, commands.Resign(win_size))
                    for win_size, text in titles.items()
                ),
            ]
        if isinstance(dialog, (ErrorPause, ClockPause)):
            return [Action(gettext("Go on"), controller.dismiss_dialog, primary=True)]
        if self.state.phase == "resigning" and self.can_act():
            return [
                self.create_action(gettext("Accept"), commands.AnswerResignation(True), True),
                self.create_action(gettext("Decline"), commands.AnswerResignation(False)),
            ]
        actions = super().get_actions()
        if self._needs_typed_dice():
            return actions[1:]  # the dice picker replaces Roll
        if self.view_state.can_correct_roll and self.state.dice and not self.view_state.hint:
            actions.append(Action(gettext("Wrong roll"), self._correct_roll))
        return actions

    def build_scene(self) -> Scene:
        scene, hint, state = super().build_scene(), self.view_state.hint, self.state
        scene = add_clock_faces(scene, self.controller.match.clock)
        if first_face := self.dice_picker.first_face:
            *previous_groups, group = scene.dice_groups
            dice = Die(group.dice[0].side, first_face), group.dice[1]
            scene = scene._replace(dice_groups=(*previous_groups, group._replace(dice=dice)))
        # Advice names points in the mover's numbering. Otherwise the numbers never change.
        shows_advice = hint or isinstance(self.view_state.dialog, TutorWarning)
        if find_only_human_side(state.config) is None and not shows_advice:
            scene = scene._replace(numbered_side=scene.bottom_side)
        if not hint or not self.hint_panel:
            return scene
        if hint.replaces_steps:
            scene = scene._replace(board=orient_board(state.side, state.board))
        return self.hint_panel.decorate_scene(scene)

    def refresh_view(self) -> None:
        if not self.match:
            return
        super().refresh_view()
        view_state, state = self.view_state, self.state
        has_warning = isinstance(view_state.dialog, TutorWarning)
        requires_answer = has_warning or state.phase in (*ANSWER_PHASES, "resigning")
        offset = scale_pixels(ANSWER_OFFSET) if requires_answer else 0
        if offset != self.panel.rowconfigure(3)["minsize"]:
            self.panel.rowconfigure(3, minsize=offset)
        shows_hint = self._is_hint_shown()
        if self.hint_panel:
            set_visible(self.hint_panel, shows_hint)
        set_visible(self.action_bar, not shows_hint or self.get_actions())
        set_visible(self.move_list, not shows_hint)
        self.toolbar.show_view_state(view_state, is_compact=shows_hint)
        self.move_list.show_game(self.match.timeline)
        set_visible(self.dice_picker, self._needs_typed_dice() and not shows_hint)
        self.cards.update_result_card()

    def _show_view_state(self, view_state: GameViewState) -> None:
        previous_view_state, self.view_state = self.view_state, view_state
        self.dice_picker.clear_face()
        if view_state.state.score != previous_view_state.state.score:
            self._update_score()
        if view_state.hint != previous_view_state.hint:
            self._update_hint_panel()
        if view_state.hint and previous_view_state.hint:
            self.refresh_view()  # a higher-ply result preserves the selection
        else:
            self.clear_selection()
        has_first_result = (
            view_state.hint and previous_view_state.hint and not previous_view_state.hint.analysis
        )
        if has_first_result and self.hint_panel and self._is_hint_shown():
            self.hint_panel.focus_set()

    def _is_hint_shown(self) -> bool:
        """Return whether the hint panel is visible; the route list replaces it on a selection."""
        return self.view_state.hint is not None and self.selected_point is None

    def _handle_board_click(self, click: BoardClick) -> None:
        scene = self.board.scene
        shows_other_position = scene and scene.board != self.state.white_board
        if self.cards.is_seal_open:
            self.cards.close_seal()
        elif self._is_hint_shown() and click.button == "key":
            self._run_action(GameController.play_hint)  # the hint panel is not focused yet
        elif self._is_hint_shown() and shows_other_position and click.target != "dice":
            self.controller.dismiss_dialog()
        else:
            self.handle_click(click)

    def _run_action(self, action: Callable[[GameController], object]) -> None:
        try:
            action(self.controller)
        except CommandRejectedError as error:
            self.show_notice(str(error))

    def _needs_typed_dice(self) -> bool:
        state = self.state
        return not state.config.seed and state.phase in ("opening", "rolling") and self.can_act()

    def _type_die(self, digit: int) -> None:
        if not self._needs_typed_dice():
            return
        if 1 <= digit <= 6:
            self.dice_picker.enter_face(digit)
        else:
            self.show_notice(gettext("A die shows a number from 1 to 6."))

    def _correct_roll(self) -> None:
        if self.dice_picker.first_face:
            self.dice_picker.clear_face()
        elif self.view_state.can_correct_roll:
            self._run_action(GameController.undo_action)

    def _update_score(self) -> None:
        self.scoreboard.show_score(query_score_line(self.controller.match, self.app.players))

    def _update_clocks(self) -> None:
        scene = self.board.scene
        if scene and (new_scene := add_clock_faces(scene, self.controller.match.clock)) != scene:
            self.board.show_scene(new_scene)

    def _update_hint_panel(self) -> None:
        hint, panel = self.view_state.hint, self.hint_panel or self._create_hint_panel()
        if not hint or not hint.analysis:
            self.get_initial_focus().focus_set()
        panel.show_hint(hint, self.state.config, self.player_names)

    def _create_hint_panel(self) -> "HintPanel":
        from gammon.ui.play.hint_panel import HintPanel

        def play_hint(command: Command) -> None:
            self._run_action(lambda controller: controller.play_hint(command))

        panel = self.hint_panel = HintPanel(self.panel, self.app, self.refresh_board, play_hint)
        panel.grid(row=7, sticky="nsew", pady=(0, scale_pixels(6)))
        panel.lift(self.move_list)
        self.shortcuts |= panel.shortcuts
        return panel

    def _handle_animation_end(self) -> None:
        self.cards.update_result_card()
        self.controller.schedule_automatic_action()

    def _show_dice_seal(self) -> None:
        copy_seal = partial(self.copy_text, confirmation=gettext("Copied the dice seal."))
        self.cards.show_seal(copy_seal)

    def _handle_escape(self) -> None:
        self.cards.close_seal()
        if not self.state.result:
            self.controller.dismiss_dialog()

    def _copy_current_position(self) -> None:
        state = self.state
        self.copy_position(PositionRecord(state.position, state.side, state.is_doubled))
