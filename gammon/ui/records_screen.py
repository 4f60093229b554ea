"""The base class of History, Results, Dice, Mistakes and Collections, and their shared filters."""

from typing import Mapping

from gammon.i18n import gettext, pgettext
from gammon.text.level_names import get_level_names
from gammon.text.records import get_period_labels
from gammon.ui.context import AppContext
from gammon.ui.screen import Screen, create_right_frame, get_variant_titles
from gammon.ui.study.queue_status import QueueStatusView
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_frame
from gammon.ui.widgets.filter_button import Filter, FilterButton
from gammon.ui.widgets.menu_button import IconMenuButton, MenuItem
from gammon.ui.widgets.prompt_bar import PromptBar


def get_variant_filter() -> Filter:
    return Filter(
        gettext("Game"), dict([(None, gettext("All games")), *get_variant_titles().items()])
    )


def get_game_filters() -> dict[str, Filter]:
    """Return a filter for each field of `GameFilter` but `opponent`."""
    origin_labels = {
        "all": gettext("All sources"),
        "played": gettext("Played here"),
        "imported": gettext("Imported or transcribed"),
    }
    level_labels = dict([(None, gettext("Any level")), *get_level_names().items()])
    assisted_labels = {True: gettext("Count assisted games"), False: gettext("No assisted games")}
    return {
        "variant": get_variant_filter(),
        "period": Filter(gettext("Period"), get_period_labels()),
        "level": Filter(gettext("Computer's level"), level_labels),
        "origin": Filter(gettext("Source"), origin_labels),
        "assisted": Filter(pgettext("filter", "Hints and undo"), assisted_labels),
    }


class RecordsScreen(Screen):
    """A subclass creates its controls in `toolbar`, and then calls `complete_toolbar`."""

    def __init__(self, app: AppContext, title: str) -> None:
        super().__init__(app)
        self.heading = create_frame(self)
        self.heading.pack(fill="x", pady=(0, scale_pixels(10)))
        self.title_label = Label(self.heading, title, 24, bold=True)
        self.title_label.pack(side="left")
        self.toolbar = create_right_frame(self.heading)
        self._summary_label = Label(self.heading, size=13, wrap=True)
        self._summary_label.pack(side="left", fill="x", expand=True, padx=scale_pixels(14))
        self.prompt = PromptBar(self.heading)
        self._queue_view = QueueStatusView(self, app, self.update_ratings)

    def complete_toolbar(self, filters: Mapping[str, Filter]) -> None:
        self.filter_button = FilterButton(
            self.toolbar, filters, self._summary_label, self.update_view
        )
        self.menu_button = IconMenuButton(self.toolbar, self.list_menu_items)
        for column, widget in enumerate(self.toolbar.winfo_children()):
            widget.grid(row=0, column=column, padx=(scale_pixels(6), 0))

    def update_view(self) -> None:
        """Called when the screen is shown, and when a filter changes."""
        raise NotImplementedError

    def update_ratings(self) -> None:
        """Called after the analysis queue has stored games."""

    def list_menu_items(self) -> list[MenuItem]:
        raise NotImplementedError

    def on_show(self) -> None:
        self._queue_view.start_listening()
        self.update_view()

    def on_hide(self) -> None:
        super().on_hide()
        self._queue_view.stop_listening()
        self.prompt.close_prompt()
