"""Base class of the Mistakes and Collections screens: filters, position list and preview."""

import tkinter as tk
from functools import partial
from typing import Optional, Sequence

from gammon.i18n import gettext
from gammon.lessons.progress import LearningProgress
from gammon.lessons.puzzles import Puzzle
from gammon.ui.board.scene import Arrow
from gammon.ui.board.view import BoardView
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.scenes import create_board_theme
from gammon.ui.screen import Screen
from gammon.ui.study.position_tools import PositionSource, PositionTools
from gammon.ui.study.record_scene import build_record_scene, get_deciding_side
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card, create_frame
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.flow_row import FlowRow

LIST_WIDTH_FRACTION = 0.58


class BrowserScreen(Screen):
    """Subclasses populate `filter_row`, `list_frame`, `list_buttons` and `preview_buttons`."""

    section = ScreenId.MISTAKES
    tools: PositionTools

    def __init__(
        self, app: AppContext, title: str, other_title: str, other_screen: ScreenId
    ) -> None:
        super().__init__(app)
        self.source: Optional[PositionSource] = None
        self.heading_row = self.create_heading(title)
        Button(self.heading_row, other_title, partial(app.show_screen, other_screen)).pack(
            side="right"
        )
        self.filter_row = FlowRow(self)
        self.filter_row.pack(fill="x", pady=(0, scale_pixels(8)))
        body = create_frame(self)
        body.pack(fill="both", expand=True)
        list_card, self.list_frame = create_card(body)
        tk.Place.place_configure(list_card, relwidth=LIST_WIDTH_FRACTION, relheight=1)
        self.list_frame.columnconfigure(0, weight=1)
        self.list_frame.rowconfigure(0, weight=1)
        self.count_label = Label(self.list_frame, size=12, muted=True, wrap=True)
        self.count_label.grid(row=1, sticky="ew", pady=scale_pixels(4))
        self.list_buttons = FlowRow(self.list_frame, stretch=False)
        self.list_buttons.grid(row=2, sticky="ew")
        self._preview = create_frame(body)
        self._preview.columnconfigure(0, weight=1)
        self._preview.rowconfigure(0, weight=1)
        self.board = BoardView(self._preview, create_board_theme(app.settings))
        self.caption_label = Label(self._preview, size=12, muted=True, wrap=True)
        self.text_frame = create_frame(self._preview)
        self.preview_buttons = FlowRow(self._preview)
        for row, widget in enumerate(self._preview.winfo_children()):
            widget.grid(row=row, sticky="nsew", pady=(scale_pixels(4 if row else 0), 0))
        self._preview.rowconfigure(1, minsize=scale_pixels(36))
        self._game_button = Button(
            self.preview_buttons, gettext("Open the game"), self.open_game, True, True
        )
        Button(self.preview_buttons, gettext("Analyse"), self.open_editor, is_compact=True)

    def create_tools(self) -> None:
        self.tools = PositionTools(self, self.preview_buttons, self.board, lambda: self.source)
        self.shortcuts |= self.tools.shortcuts | {"h": self.open_editor}

    def on_hide(self) -> None:
        self.tools.close_form()

    def show_preview(
        self, source: Optional[PositionSource], caption: str = "", arrows: Sequence[Arrow] = ()
    ) -> None:
        self.source = source
        if not source:
            self._preview.place_forget()
            return
        gap_pixels = scale_pixels(12)
        self._preview.place(
            relx=LIST_WIDTH_FRACTION,
            x=gap_pixels,
            relwidth=1 - LIST_WIDTH_FRACTION,
            width=-gap_pixels,
            relheight=1,
        )
        actor = get_deciding_side(source.record)
        scene = build_record_scene(source.record, source.player_names, self.app.settings, actor)
        self.board.show_scene(scene._replace(arrows=tuple(arrows)))
        self.caption_label.set_text(caption)
        self.preview_buttons.set_child_visible(self._game_button, source.match_id)
        self.preview_buttons.update_layout()

    def open_game(self) -> None:
        if not self.source or not self.source.match_id:
            self.open_editor()
            return
        record, _, match_id, version = self.source
        is_cube = record.position.dice is None
        self.app.show_screen(ScreenId.REVIEW, match_id=match_id, version=version, is_cube=is_cube)

    def open_editor(self) -> None:
        if self.source:
            self.app.show_screen(
                ScreenId.EDITOR,
                position_record=self.source.record,
                requests_hint=True,
                match_id=self.source.match_id,
            )

    def start_drill(self, puzzles: list[Puzzle], return_screen: ScreenId) -> None:
        """Open the drill screen with `puzzles`, sorted so that due puzzles come first."""
        progress = LearningProgress(self.app.log).load_new_events()
        puzzles = sorted(puzzles, key=lambda puzzle: not progress.get_repetition(puzzle.id).is_due)
        if puzzles:
            self.app.show_screen(ScreenId.DRILL, puzzles=puzzles, return_screen=return_screen)
        else:
            self.app.show_message(gettext("There is nothing to drill here."))
