"""The state of the analysis queue, with a button that pauses and resumes it."""

import tkinter as tk
from functools import partial
from typing import Callable, Optional

from gammon.application.analysis_queue import QueueStatus
from gammon.i18n import gettext, ngettext
from gammon.ui.context import AppContext
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, get_background_colour
from gammon.ui.widgets.controls import Action, Button

REFRESH_DELAY_MS = 1000


class QueueStatusView(tk.Frame):
    """A footer, hidden while the queue is idle. `on_analysed` is called at most once a second."""

    def __init__(self, parent: tk.Misc, app: AppContext, on_analysed: Callable[[], object]) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._app, self._on_analysed = app, on_analysed
        self._timer_id: Optional[str] = None
        self._button: Optional[Button] = None  # created when first needed
        self._label = Label(self, size=13, muted=True)
        self._label.pack(side="left", padx=scale_pixels(8))

    def start_listening(self) -> None:
        self.stop_listening()
        self._app.analysis_queue.add_listener(self._handle_queue_change)
        self._show_status(self._app.analysis_queue.status)

    def stop_listening(self) -> None:
        self._app.analysis_queue.remove_listener(self._handle_queue_change)
        if self._timer_id:
            self._app.scheduler.cancel_timer(self._timer_id)
        self._timer_id = None

    def _handle_queue_change(self, status: QueueStatus) -> None:
        self._show_status(status)
        if not self._timer_id:
            self._timer_id = self._app.scheduler.call_later(REFRESH_DELAY_MS, self._report_analyses)

    def _report_analyses(self) -> None:
        self._timer_id = None
        self._on_analysed()

    def _show_status(self, status: QueueStatus) -> None:
        remaining_count = status.remaining_count
        toggle_analysis = partial(self._app.change_settings, background_analysis=status.is_paused)
        if status.is_paused:
            text, action = gettext("Analysis is paused"), Action(
                gettext("Continue"), toggle_analysis
            )
        elif status.is_running:
            text = ngettext(
                "Analysing: {count:,} game left", "Analysing: {count:,} games left", remaining_count
            )
            action = Action(gettext("Pause"), toggle_analysis)
        else:
            self.pack_forget()
            return
        self._label.set_text(text.format(count=remaining_count))
        self._button = self._button or Button(self, action.text, action.run, is_compact=True)
        self._button.set_action(action)
        self._button.pack(side="left")
        first_widget = self.master.pack_slaves()[0]  # packed before it, so that it has room
        if first_widget is not self:
            self.pack(side="bottom", anchor="e", before=first_widget, pady=(scale_pixels(8), 0))
