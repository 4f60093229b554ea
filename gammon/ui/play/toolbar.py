"""The controls at the foot of Play's side panel."""

import tkinter as tk
from typing import NamedTuple

from gammon.application.controller import ClockPause, GameViewState
from gammon.application.tasks import Callback
from gammon.i18n import gettext
from gammon.ui.play.dice_seal import DiceSealMark
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import get_background_colour, set_visible
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.flow_row import FlowRow


class ToolbarCallbacks(NamedTuple):
    on_undo: Callback
    on_redo: Callback
    on_hint: Callback
    on_resign: Callback
    on_pause: Callback
    on_show_seal: Callback


class PlayToolbar(tk.Frame):
    def __init__(self, parent: tk.Misc, callbacks: ToolbarCallbacks) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self.columnconfigure(0, weight=1)
        self.seal_mark = DiceSealMark(self, callbacks.on_show_seal)
        self.seal_mark.grid(row=0, sticky="w", pady=scale_pixels(3))
        self._pause_button = Button(self, gettext("Pause"), callbacks.on_pause, is_compact=True)
        self._pause_button.grid(row=0, sticky="e", padx=scale_pixels(2), pady=scale_pixels(4))
        button_row = FlowRow(self)
        button_row.grid(row=1, sticky="ew", padx=scale_pixels(2))
        self._undo_button = Button(button_row, gettext("Undo"), callbacks.on_undo)
        self._redo_button = Button(button_row, gettext("Redo"), callbacks.on_redo)
        self._hint_button = Button(button_row, gettext("Hint"), callbacks.on_hint)
        self._resign_button = Button(button_row, gettext("Resign"), callbacks.on_resign)

    def show_view_state(self, view_state: GameViewState, is_compact: bool) -> None:
        """`is_compact` hides the upper row, to leave room for a hint."""
        state = view_state.state
        self._undo_button.set_enabled(view_state.can_undo)
        self._redo_button.set_enabled(view_state.can_redo)
        self._hint_button.set_enabled(not state.result)
        self._resign_button.set_enabled(view_state.can_resign)
        self._pause_button.set_enabled(not isinstance(view_state.dialog, ClockPause))
        set_visible(self.seal_mark, state.config.seed and not is_compact)
        set_visible(self._pause_button, state.config.clock and not (state.result or is_compact))
