"""The screen on which a match is transcribed, or a recorded match corrected."""

import tkinter as tk
from functools import partial
from typing import Optional

from gammon.application.transcription.drafts import Option, PlayDraft
from gammon.application.transcription.editor import TranscriptionEditor
from gammon.application.transcription.keys import KeyInterpreter
from gammon.application.transcription.play_filter import parse_hops
from gammon.i18n import gettext
from gammon.play.aggregate import MatchAggregate
from gammon.rules.board import Dice, get_own_points
from gammon.ui.analysis_panel.tables import build_loss_cell
from gammon.ui.board.scene import BoardClick, BoardTarget
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.play.dice_picker import DicePicker
from gammon.ui.scenes import build_arrows
from gammon.ui.shortcuts import get_shortcut_name, is_command_pressed
from gammon.ui.study.match_screen import MatchScreen, build_hop_arrows
from gammon.ui.study.score_sheet import ROW_HEIGHT, ScoreSheet
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.transcription import texts
from gammon.ui.widgets.basic import Label
from gammon.ui.widgets.controls import Action, Button, Dropdown
from gammon.ui.widgets.keyboard import TkEvent, get_key_name, set_focusable
from gammon.ui.widgets.menu_button import IconMenuButton, MenuAction, MenuItem
from gammon.ui.widgets.table import Cell, Column, Table

LOWER_CARD_HEIGHT_FRACTION = 0.44
MAX_LOWER_CARD_HEIGHT = 400
# A Russian layout has a full stop on the slash key, and a comma on the keypad's separator.
_KEYS_BY_CHARACTER = {".": "/", ",": "/"}
_NAMED_KEYS = {
    *("Return", "Escape", "BackSpace", "Insert", "Delete"),
    *("Up", "Down", "Left", "Right", "Prior", "Next", "Home", "End"),
}


def get_transcription_key(event: TkEvent) -> Optional[str]:
    """Return the `KeyInterpreter` key of `event`, or None for Tab, a modifier or a shortcut."""
    if is_command_pressed(event):
        return "Control-z" if get_shortcut_name(event) == "Control-z" else None
    key_name = get_key_name(event).removeprefix("KP_").replace("Enter", "Return")
    if event.char and event.char.isprintable() and not event.char.isalpha():
        return _KEYS_BY_CHARACTER.get(event.char, str(event.char))
    return key_name if len(key_name) == 1 or key_name in _NAMED_KEYS else None


class TranscriptionScreen(MatchScreen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.editor: TranscriptionEditor
        self.interpreter: KeyInterpreter
        self._sheet_versions: list[int] = []
        self._drawn_game: object = None
        Button(self.heading_buttons, gettext("Review"), self._open_review, is_compact=True).pack()
        self.game_menu: Dropdown[int] = Dropdown(self.upper_frame, {0: ""}, self._select_game)
        self.score_sheet = ScoreSheet(self.upper_frame, self._handle_sheet_click)
        self.game_menu.pack(anchor="w")
        self.score_sheet.pack(fill="both", expand=True)
        self._create_draft_card(self.lower_frame)
        self._create_button_row(self.board_footer)
        self.board.on_click, self.board.on_drop = self._handle_board_click, self._handle_drop
        self.board.bind("<FocusIn>", lambda _: self.focus_set())
        set_focusable(self)
        self.bind("<Key>", self._handle_key)
        self.bind("<Button-1>", lambda _: self.focus_set())

    def _create_draft_card(self, frame: tk.Frame) -> None:
        self.prompt_label = Label(frame, size=15, bold=True, wrap=True)
        self.typed_label = Label(frame, size=15, bold=True)
        self.option_table: Table[Option] = Table(
            frame,
            [
                Column("", self._format_option, min_width=100),
                Column("", _format_loss, align_right=True),
            ],
            on_select=self._handle_option_click,
            on_activate=lambda _: self._press_key("Return"),
            takes_focus=False,
            row_height=ROW_HEIGHT,
        )
        self.message_label = Label(frame, size=12, muted=True, wrap=True)
        self.message_label.configure(anchor="sw")
        self.prompt_label.grid(row=0, column=0, sticky="ew", padx=(scale_pixels(5), 0))
        self.typed_label.grid(row=0, column=1)
        self.option_table.grid(row=1, columnspan=2, sticky="nsew", pady=scale_pixels(4))
        self.message_label.grid(row=2, columnspan=2, sticky="nsew", padx=(scale_pixels(5), 0))
        frame.columnconfigure(0, weight=1)
        frame.rowconfigure(1, weight=1)

    def _create_button_row(self, row: tk.Frame) -> None:
        self.dice_picker = DicePicker(row, self.board.theme, self._handle_roll_click)
        self.dice_picker.pack(side="left", padx=(0, scale_pixels(8)))
        self.menu_button = IconMenuButton(row, self._list_menu_items, "menu")
        self.menu_button.pack(side="right", padx=(scale_pixels(4), 0))
        self._buttons = [Button(row, " ", self.focus_set, is_compact=True) for _ in range(2)]
        for button in self._buttons:
            button.pack(side="left", fill="both", expand=True, padx=scale_pixels(2))

    def set_arguments(self, match_id: str, version: Optional[int] = None) -> None:
        """Select the action of event `version`, or else the end of the match."""
        self.editor = TranscriptionEditor(
            MatchAggregate(self.app.log, match_id), self.app.engine_executor
        )
        self.interpreter = KeyInterpreter(self.editor, self._show_editor, self._signal_error)
        self.interpreter.actions_by_key["f"] = self.flip_board
        if version:
            self.editor.select_version(version)
        self._drawn_game, self._is_flipped = None, False
        self.show_heading(self.editor.match.timeline)
        self.score_sheet.set_player_names(self.player_names)

    def on_show(self) -> None:
        self.board.clear_scene()
        self._show_editor()

    def on_hide(self) -> None:
        self.app.analysis_queue.check_for_games()

    def get_lower_card_height(self, available_height: int) -> int:
        height = round(available_height * LOWER_CARD_HEIGHT_FRACTION)
        return min(height, scale_pixels(MAX_LOWER_CARD_HEIGHT))

    def draw_board(self) -> None:
        draft = self.editor.draft
        state = draft.state if draft else self.editor.state
        scene = self.build_scene(state)
        if isinstance(draft, PlayDraft):
            steps = draft.selected_option.steps if draft.selected_option else ()
            arrows = build_arrows(state.side, steps)
            if draft.is_illegal:
                arrows = build_hop_arrows(state.side, parse_hops(draft.text))
            scene = scene._replace(
                arrows=arrows,
                draggable_points=tuple(get_own_points(state.board)),
                selected_point=parse_hops(draft.text)[-1].source
                if draft.text.endswith("/")
                else None,
            )
        self.show_scene(scene)

    def _show_editor(self) -> None:
        editor, draft, interpreter = self.editor, self.editor.draft, self.interpreter
        sheet_content = texts.build_sheet_content(editor)
        self._sheet_versions = sheet_content.versions
        self.score_sheet.set_entries(sheet_content.entries)
        self.score_sheet.select_entry(sheet_content.selected_index)
        self._update_game_menu()
        play_draft = draft if isinstance(draft, PlayDraft) else None
        options = draft.options if draft and not (play_draft and play_draft.is_illegal) else []
        if options != self.option_table.rows:
            self.option_table.set_rows(options)
        self.option_table.select_row(draft.selected_index if draft and options else None, False)
        title, instructions = texts.format_prompt(editor, self.player_names)
        self.prompt_label.set_text(title)
        typed_text = f"{play_draft.text if play_draft else ''} {interpreter.first_digit}"
        self.typed_label.set_text(" ".join(typed_text.split()), theme.colours.accent)
        is_table_free = not options and not editor.is_waiting
        self.option_table.set_empty_text(instructions if is_table_free else "")
        if interpreter.error:
            self.message_label.set_text(interpreter.error, theme.colours.bad)
        elif editor.is_at_misfit:
            self.message_label.set_text(texts.format_misfit(editor), theme.colours.warning)
        else:
            self.message_label.set_text("" if is_table_free else instructions)
        for button, action in zip(self._buttons, self._list_cube_actions()):
            button.set_action(Action(action.text, action.run))
        self.draw_board()

    def _signal_error(self) -> None:
        """The next key replaces the message, and the typist may be looking at the film."""
        if self.app.settings.sound:
            self.bell()

    def _update_game_menu(self) -> None:
        match, game = self.editor.match, self.editor.state.game
        if (game, match.state.game, match.state.score) != self._drawn_game:
            self._drawn_game = game, match.state.game, match.state.score
            title = gettext("Game {number}")
            games = match.timeline.get_game_tips()
            self.game_menu.set_options({game: title.format(number=game) for game in games})
            self.game_menu.set_value(game)
            self.show_heading(match.timeline)

    def _format_option(self, option: Option) -> Cell:
        text = texts.format_option(option, self.editor.state, self.player_names)
        return Cell(text, "" if option.command else "muted")

    def _create_action(self, text: str, key: str, key_hint: str = "") -> MenuAction:
        return MenuAction(text, partial(self._press_key, key), key_hint=key_hint or key.title())

    def _list_cube_actions(self) -> list[MenuAction]:
        if self.editor.state.phase in ("doubled", "beavered"):
            return [
                self._create_action(gettext("Take"), "t"),
                self._create_action(gettext("Refuse"), "p"),
            ]
        return [
            self._create_action(gettext("Double"), "d"),
            self._create_action(gettext("Resign"), "r"),
        ]

    def _list_menu_items(self) -> list[MenuItem]:
        editor, create_action = self.editor, self._create_action
        can_beaver = editor.state.is_doubled and editor.state.scoring_context.can_beaver
        edit_details = partial(
            self.app.show_screen, ScreenId.TRANSCRIPTION_FORM, match_id=editor.match.id
        )
        return [
            create_action(gettext("Accept the selected play"), "Return", "Enter"),
            *self._list_cube_actions(),
            *([create_action(gettext("Beaver"), "b")] if can_beaver else []),
            create_action(gettext("An illegal play stood"), "i"),
            create_action(gettext("The other player starts"), "s"),
            None,
            create_action(gettext("Insert a turn before this one"), "Insert"),
            create_action(gettext("Delete this turn"), "Delete"),
            create_action(gettext("Undo the correction"), "Control-z", "Ctrl+Z")._replace(
                is_enabled=editor.can_revert
            ),
            None,
            MenuAction(gettext("Flip the board"), self.flip_board, key_hint="F"),
            MenuAction(gettext("Players, rules and event"), edit_details),
        ]

    def _handle_key(self, event: TkEvent) -> Optional[str]:
        key, editor = get_transcription_key(event), self.editor
        if key is None:
            return None
        if (
            key == "Return"
            and editor.cursor is None
            and editor.state.finished
            and editor.state.config.length
        ):
            self._open_review()
        else:
            self.interpreter.press_key(key)
        return "break"

    def _press_key(self, key: str) -> None:
        """Act as if `key` were typed, in place of any half-typed roll."""
        self.focus_set()
        self.interpreter.run_action(lambda: None)
        self.interpreter.press_key(key)

    def _handle_roll_click(self, dice: Dice) -> None:
        self.focus_set()
        self.interpreter.run_action(partial(self.editor.enter_roll, dice))

    def _handle_option_click(self) -> None:
        self.focus_set()
        if draft := self.editor.draft:
            offset = (self.option_table.selected_index or 0) - draft.selected_index
            self.interpreter.run_action(partial(draft.move_selection, offset))

    def _handle_sheet_click(self, index: int) -> None:
        self.focus_set()
        self.interpreter.run_action(
            partial(self.editor.select_version, self._sheet_versions[index])
        )

    def _select_game(self) -> None:
        self.interpreter.run_action(partial(self.editor.select_game, self.game_menu.value))
        self.game_menu.set_value(self.editor.state.game)

    def _handle_board_click(self, click: BoardClick) -> None:
        if isinstance(click.target, int):
            self.interpreter.click_point(click.target)
        elif click.target:
            self._press_key("d" if click.target == "cube" else "Return")

    def _handle_drop(self, source: int, target: Optional[BoardTarget]) -> None:
        if isinstance(target, int) and target != source:
            self.interpreter.drag_checker(source, target)

    def _open_review(self) -> None:
        action = self.editor.selected_action
        self.app.review_match(self.editor.match.id, action.version if action else None)


def _format_loss(option: Option) -> Cell:
    return build_loss_cell(option.loss)._replace(colour="muted") if option.loss else Cell("")
