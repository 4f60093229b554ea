"""The play screen. Renders the controller's view state and forwards input events to it."""

import tkinter as tk
from functools import partial
from typing import TYPE_CHECKING, Callable, Optional

from gammon.analysis.models import DecisionAnalysis
from gammon.analysis.tutor import is_beginner_match
from gammon.application.controller import (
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
from gammon.text.advice import explain_blunder, list_glossary_terms
from gammon.text.game_result import get_win_titles
from gammon.ui.board.scene import BoardClick, Scene
from gammon.ui.board_screen import BoardScreen
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.play.dice_entry import DiceEntry
from gammon.ui.play.dice_seal import DiceSealCard, DiceSealMark
from gammon.ui.play.move_list import GameMoveList, get_point_converter
from gammon.ui.play.result_card import ResultCard
from gammon.ui.prompts import (
    Prompt,
    build_game_prompt,
    format_resignation_costs,
    format_take_message,
)
from gammon.ui.scenes import find_only_human_side
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import set_visible
from gammon.ui.widgets.controls import Action, Button
from gammon.ui.widgets.flow_row import FlowRow
from gammon.ui.widgets.keyboard import has_focus
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms

if TYPE_CHECKING:
    from gammon.ui.analysis_panel.panel import AnalysisPanel

ANSWER_OFFSET = 44  # pixels; prevents a double click on Roll or End turn from answering a prompt


class PlayScreen(BoardScreen):
    section = ScreenId.PLAY
    panel_width = 320
    controller: GameController
    view_state: GameViewState

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        # These three widgets are created lazily, to reduce the startup time.
        self.hint_panel: Optional["AnalysisPanel"] = None
        self.result_card: Optional[ResultCard] = None
        self.seal_card: Optional[DiceSealCard] = None
        self._card_timer_id: Optional[str] = None
        self.board.on_click = self._handle_board_click
        self.board.on_animation_end = self._handle_animation_end
        click_dice = partial(self.handle_click, BoardClick("dice", "key"))
        self.dice_entry = DiceEntry(self.panel)
        self.dice_entry.grid(row=3, sticky="ew", padx=scale_pixels(2), pady=(0, scale_pixels(5)))
        self.dice_entry.lift(self.message_label)
        self.dice_entry.entry.bind(
            "<Key>", lambda event: "break" if app.run_shortcut(event) else None
        )
        self.dice_entry.bind_key("<Return>", click_dice)
        self.move_list = GameMoveList(
            self.panel,
            self.board.theme,
            lambda entry: app.review_match(self.controller.match.id, entry.version),
        )
        self.move_list.grid(row=7, sticky="nsew")
        self.seal_mark = DiceSealMark(self.panel, self._show_dice_seal)
        self.seal_mark.grid(row=8, sticky="w", pady=scale_pixels(3))
        Tooltip(self.caption_label, lambda x, y: self._format_caption_tooltip())
        Tooltip(self.message_label, lambda x, y: self._format_message_tooltip())
        undo = partial(self._run_action, GameController.undo_action)
        redo = partial(self._run_action, GameController.redo_action)
        footer_actions: dict[str, Callable[[], object]] = {
            gettext("Undo"): undo,
            gettext("Redo"): redo,
            gettext("Hint"): self.request_hint,
            gettext("Resign"): partial(self._run_action, GameController.open_resignation_dialog),
        }
        button_row = FlowRow(self.footer)
        button_row.pack(fill="x", padx=scale_pixels(2))
        self._footer_buttons = [
            Button(button_row, text, callback) for text, callback in footer_actions.items()
        ]
        self.footer.lift()
        self.shortcuts |= {
            **dict.fromkeys(("u", "Control-z"), undo),
            **dict.fromkeys(("y", "Control-y", "Control-Z"), redo),
            "h": self.request_hint,
            "d": partial(self.handle_click, BoardClick("cube", "key")),
            "n": self._start_next_game,
            "Control-c": self._copy_current_position,
            "Escape": self._handle_escape,
        }

    def set_arguments(self, match_id: str) -> None:
        if self.match and self.match.id == match_id:
            return
        app = self.app
        self.match = MatchAggregate(app.log, match_id)
        self.controller = GameController(
            self.match,
            lambda: app.settings,
            app.engine_executor,
            app.analysis_queue,
            app.scheduler,
            is_animating=lambda: self.board.is_animating,
        )
        self.view_state = self.controller.view_state
        self.controller.add_listener(self._show_view_state)
        self.board.clear_scene()

    def on_show(self) -> None:
        if self.match:
            self.player_names = self.app.players.get_player_names(self.state.config)
            self.controller.resume_play()

    def on_hide(self) -> None:
        if self.match:
            self.controller.suspend_play()
        self._cancel_card_timer()
        if self.seal_card:
            self.seal_card.close_card()

    def on_error(self) -> None:
        if self.match:
            self.clear_selection()
            self.controller.pause_after_error()

    def get_initial_focus(self) -> tk.Misc:
        if self.result_card and self.result_card.is_open:
            return self.result_card
        entry: tk.Misc = self.dice_entry.entry
        return entry if self.dice_entry.winfo_manager() else self.board

    def can_act(self) -> bool:
        return self.view_state.can_act

    def uses_one_click(self) -> bool:
        config, click_mode = self.state.config, self.app.settings.click_mode
        if click_mode == "by_level":
            return find_only_human_side(config) is not None and not is_beginner_match(config)
        return click_mode == "one_click"

    def submit_command(self, command: Command) -> None:
        self.controller.submit_command(self._apply_manual_dice(command))

    def show_notice(self, text: str) -> None:
        if not self.state.result:  # the title already displays the game-over state
            super().show_notice(text)

    def request_hint(self) -> None:
        self._run_action(GameController.request_hint)

    def get_prompt(self) -> Prompt:
        state, dialog = self.state, self.view_state.dialog
        last_side = state.last_play.side if state.last_play else state.side
        is_between_humans = state.config.computer_level is None
        prompt = build_game_prompt(
            state,
            self.player_names,
            self.uses_one_click(),
            # With two human players, the point numbering switches viewpoint after each turn.
            state.variant.get_opponent_point
            if is_between_humans
            else get_point_converter(state, last_side),
        )
        if isinstance(dialog, TutorWarning):
            message = explain_blunder(
                dialog.blunder, use_plain_language=is_beginner_match(state.config)
            )
            return Prompt(prompt.caption, gettext("Are you sure?"), message)
        if isinstance(dialog, ResignationDialog):
            message = format_resignation_costs(state)
            return Prompt(prompt.caption, gettext("Resign this game?"), message)
        if isinstance(dialog, ErrorPause):
            title = gettext("The game is waiting")
            return Prompt(prompt.caption, title, gettext("Nothing was lost."))
        if self._is_hint_shown():
            return prompt._replace(
                message=gettext("Press Enter to play the hint, or Esc to close it.")
            )
        if self.view_state.is_resignation_declined:
            return prompt._replace(message=gettext("The resignation was declined. Play on."))
        if self.view_state.is_double_taken:
            return prompt._replace(message=format_take_message(state, self.player_names))
        return prompt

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
        if isinstance(dialog, ErrorPause):
            return [Action(gettext("Go on"), controller.dismiss_dialog, primary=True)]
        if self.state.phase == "resigning" and self.can_act():
            return [
                self.create_action(gettext("Accept"), commands.AnswerResignation(True), True),
                self.create_action(gettext("Decline"), commands.AnswerResignation(False)),
            ]
        return super().get_actions()

    def build_scene(self) -> Scene:
        scene, hint, state = super().build_scene(), self.view_state.hint, self.state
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
        enabled_flags = (
            view_state.can_undo,
            view_state.can_redo,
            not state.result,
            view_state.can_resign,
        )
        for button, is_enabled in zip(self._footer_buttons, enabled_flags):
            button.set_enabled(is_enabled)
        has_warning = isinstance(view_state.dialog, TutorWarning)
        requires_answer = has_warning or state.phase in ("doubled", "resigning")
        offset = scale_pixels(ANSWER_OFFSET) if requires_answer else 0
        if offset != self.panel.rowconfigure(3)["minsize"]:
            self.panel.rowconfigure(3, minsize=offset)
        shows_hint = self._is_hint_shown()
        if self.hint_panel:
            set_visible(self.hint_panel, shows_hint)
        set_visible(self.action_bar, not shows_hint or self.get_actions())
        set_visible(self.move_list, not shows_hint)
        set_visible(self.seal_mark, state.config.seed and not shows_hint)
        self.move_list.show_game(self.match.timeline)
        self._update_dice_entry()
        self._update_result_card()

    def _show_view_state(self, view_state: GameViewState) -> None:
        previous_view_state, self.view_state = self.view_state, view_state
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
        if self.seal_card and self.seal_card.is_open:
            self._close_dice_seal()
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

    def _apply_manual_dice(self, command: Command) -> Command:
        if command == commands.Roll() and not self.state.config.seed:
            return self.dice_entry.read_roll(is_opening_throw=self.state.phase == "opening")
        return command

    def _update_dice_entry(self) -> None:
        state, entry = self.state, self.dice_entry
        is_visible = (
            not state.config.seed and state.phase in ("opening", "rolling") and self.can_act()
        )
        if is_visible and not entry.winfo_manager():
            entry.entry.focus_set()
        elif not is_visible and has_focus(entry.entry):
            self.board.focus_set()
        set_visible(entry, is_visible)

    def _update_hint_panel(self) -> None:
        from gammon.application.position_study import StudySubject

        hint, panel = self.view_state.hint, self.hint_panel or self._create_hint_panel()
        panel.player_names = self.player_names
        panel.set_level(self.state.config.computer_level)
        if not hint:
            self.get_initial_focus().focus_set()
            panel.clear_analysis()
        elif hint.analysis:
            subject = StudySubject(hint.record, partial_turn=hint.partial_turn)
            panel.show_analysis(subject, hint.analysis)
        else:
            self.board.focus_set()
            panel.show_message(gettext("Thinking..."))

    def _create_hint_panel(self) -> "AnalysisPanel":
        from gammon.ui.analysis_panel.panel import AnalysisPanel

        def play_hint(command: Command) -> None:
            self._run_action(
                lambda controller: controller.play_hint(self._apply_manual_dice(command))
            )

        panel = self.hint_panel = AnalysisPanel(self.panel, self.app, self.refresh_board, play_hint)
        panel.grid(row=7, sticky="nsew", pady=(0, scale_pixels(6)))
        panel.lift(self.move_list)
        self.shortcuts |= panel.shortcuts
        return panel

    def _handle_animation_end(self) -> None:
        self._update_result_card()
        self.controller.schedule_automatic_action()

    def _update_result_card(self) -> None:
        self._cancel_card_timer()
        is_seal_open = self.seal_card and self.seal_card.is_open
        if self.state.result and not self.board.is_animating and not is_seal_open:
            # Opening the card exceeds one frame interval, so defer it until after Tk's idle redraw.
            self._card_timer_id = self.after_idle(self._schedule_result_card)
        elif self.result_card:
            self.result_card.close_card()

    def _schedule_result_card(self) -> None:
        self._card_timer_id = self.after(0, self._show_result_card)

    def _cancel_card_timer(self) -> None:
        if self._card_timer_id:
            self.after_cancel(self._card_timer_id)
        self._card_timer_id = None

    def _show_result_card(self) -> None:
        self._card_timer_id = None
        state, app, match_id = self.state, self.app, self.controller.match.id
        card = self.result_card = self.result_card or ResultCard(self.board, self._review_mistake)
        card.set_result(state, self.player_names, self.view_state.report)
        next_text = gettext("Play again") if state.finished else gettext("Next game")
        actions = [
            Action(next_text, self._start_next_game, primary=True),
            Action(gettext("Review"), self._review_current_game),
        ]
        if state.finished and state.game > 1:
            show_report = partial(app.show_screen, ScreenId.MATCH_REPORT, match_id=match_id)
            actions.append(Action(gettext("Match report"), show_report))
        card.open_card(actions)

    def _start_next_game(self) -> None:
        if self.state.finished:
            self.app.play_again(self.state.config)
        elif self.state.result:
            self.try_command(commands.StartNextGame())

    def _review_current_game(self) -> None:
        match = self.controller.match
        self.app.review_match(match.id, match.timeline.get_game_line()[0].version)

    def _review_mistake(self, mistake: DecisionAnalysis) -> None:
        self.app.show_screen(
            ScreenId.REVIEW,
            match_id=self.controller.match.id,
            version=mistake.version,
            is_cube=mistake.category == "cube",
        )

    def _show_dice_seal(self) -> None:
        self._cancel_card_timer()
        if self.result_card:
            self.result_card.close_card()
        self.seal_card = self.seal_card or DiceSealCard(self.board)
        copy_seal = partial(self.copy_text, confirmation=gettext("Copied the dice seal."))
        self.seal_card.show_seal(self.state, copy_seal, self._close_dice_seal)

    def _close_dice_seal(self) -> None:
        if self.seal_card:
            self.seal_card.close_card()
        self._update_result_card()

    def _handle_escape(self) -> None:
        self._close_dice_seal()
        if not self.state.result:
            self.controller.dismiss_dialog()

    def _format_caption_tooltip(self) -> str:
        config = self.state.config
        term_usage = {
            "crawford": config.length > 1 and config.doubling,
            "jacoby": config.jacoby,
            "sport_rules": config.sport_rules,
        }
        return format_glossary_terms(*(term for term, is_used in term_usage.items() if is_used))

    def _format_message_tooltip(self) -> str:
        state, dialog = self.state, self.view_state.dialog
        if isinstance(dialog, TutorWarning):
            analysis, choice, _ = dialog.blunder
            uses_plain_language = is_beginner_match(state.config)
            return format_glossary_terms(
                *list_glossary_terms(analysis, choice, uses_plain_language)
            )
        shows_last_play = state.phase == "rolling" and state.last_play and state.last_play.steps
        if shows_last_play and not dialog and not self.view_state.hint:
            return format_glossary_terms("notation")
        return ""

    def _copy_current_position(self) -> None:
        state = self.state
        self.copy_position(PositionRecord(state.position, state.side, state.doubled))
