"""Base class of the Mistakes and Collections screens: a list of positions and a preview."""

import tkinter as tk
from functools import partial
from typing import Optional, Sequence

from gammon.i18n import gettext
from gammon.lessons.progress import LearningProgress
from gammon.lessons.puzzles import Puzzle
from gammon.ui.board.scene import Arrow
from gammon.ui.board.view import BoardView
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.records_screen import RecordsScreen
from gammon.ui.scenes import create_board_theme
from gammon.ui.screen import pack_horizontally
from gammon.ui.study.position_tools import PositionSource, PositionTools
from gammon.ui.study.record_scene import build_record_scene, get_deciding_side
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card, create_frame
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.menu_button import IconMenuButton, MenuItem

LIST_WIDTH_FRACTION = 0.5


class BrowserScreen(RecordsScreen):
    """Subclasses populate `toolbar`, `list_frame`, `list_footer` and `text_frame`."""

    section = ScreenId.MISTAKES
    screen_id: ScreenId  # to which a drill returns

    def __init__(
        self, app: AppContext, title: str, other_title: str, other_screen: ScreenId
    ) -> None:
        super().__init__(app, title)
        self.source: Optional[PositionSource] = None
        Button(self.toolbar, other_title, partial(app.show_screen, other_screen))
        body = create_frame(self)
        body.pack(fill="both", expand=True)
        self._list_card, content = create_card(body)
        tk.Place.place_configure(self._list_card, relwidth=LIST_WIDTH_FRACTION, relheight=1)
        self.list_frame, self.list_footer = create_frame(content), create_frame(content)
        self.list_footer.pack(side="bottom", fill="x", pady=(scale_pixels(6), 0))
        self.list_frame.pack(fill="both", expand=True)
        pack_horizontally(Button(self.list_footer, gettext("Drill these"), self._start_drill, True))
        self.count_label = Label(self.list_footer, size=13, muted=True, wrap=True)
        self.count_label.pack(side="left", fill="x", expand=True, padx=scale_pixels(6))
        self._preview = create_frame(body)
        self._preview.columnconfigure(0, weight=1)
        self._preview.rowconfigure(0, weight=1)
        self.board = BoardView(self._preview, create_board_theme(app.settings))
        self._caption_label = Label(self._preview, size=12, muted=True, wrap=True)
        self.text_frame, button_row = create_frame(self._preview), create_frame(self._preview)
        for row, widget in enumerate(self._preview.winfo_children()):
            widget.grid(row=row, sticky="nsew", pady=(scale_pixels(6 if row else 0), 0))
        self._preview.rowconfigure(1, minsize=scale_pixels(36))
        self._game_button = Button(button_row, gettext("Open the game"), self.open_game)
        analyse_button = Button(button_row, gettext("Analyse"), self.open_editor)
        pack_horizontally(self._game_button, analyse_button)
        self.position_menu_button = IconMenuButton(button_row, self.list_position_items)
        self.position_menu_button.pack(side="right")
        self.tools = PositionTools(self, self.board, lambda: self.source)
        self.shortcuts |= self.tools.shortcuts | {"h": self.open_editor}

    def list_puzzles(self) -> list[Puzzle]:
        raise NotImplementedError

    def list_position_items(self) -> list[MenuItem]:
        return [*self.tools.list_menu_items()]

    def on_hide(self) -> None:
        super().on_hide()
        self.tools.close_form()

    def show_preview(
        self, source: Optional[PositionSource], caption: str = "", arrows: Sequence[Arrow] = ()
    ) -> None:
        self.source = source
        tk.Place.place_configure(self._list_card, relwidth=LIST_WIDTH_FRACTION if source else 1)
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
        self._caption_label.set_text(caption)
        self._game_button.set_enabled(source.match_id)

    def open_game(self) -> None:
        if not self.source or not self.source.match_id:
            self.open_editor()
            return
        self.app.show_screen(
            ScreenId.REVIEW,
            match_id=self.source.match_id,
            version=self.source.version,
            is_cube=self.source.record.position.dice is None,
        )

    def open_editor(self) -> None:
        if self.source:
            self.app.show_screen(
                ScreenId.EDITOR,
                position_record=self.source.record,
                requests_hint=True,
                match_id=self.source.match_id,
            )

    def _start_drill(self) -> None:
        """Open the drill screen with the due puzzles first."""
        progress = LearningProgress(self.app.log).load_new_events()
        puzzles = sorted(
            self.list_puzzles(), key=lambda puzzle: not progress.get_repetition(puzzle.id).is_due
        )
        if puzzles:
            self.app.show_screen(ScreenId.DRILL, puzzles=puzzles, return_screen=self.screen_id)
        else:
            self.app.show_message(gettext("There is nothing to drill here."))
