"""An icon button whose menu edits a set of filters."""

import tkinter as tk
from functools import partial
from typing import Any, Callable, Mapping, NamedTuple

from gammon.i18n import gettext
from gammon.ui.theme import theme
from gammon.ui.widgets.basic import Label
from gammon.ui.widgets.menu_button import IconMenuButton, MenuAction, MenuItem, Submenu

SEPARATOR = "  ·  "


class Filter(NamedTuple):
    title: str
    labels: Mapping[Any, str]  # by value; the first is the default


class FilterButton(IconMenuButton):
    """`values` has the keys of `filters`. `summary_label` names those that are not the default."""

    def __init__(
        self,
        parent: tk.Misc,
        filters: Mapping[str, Filter],
        summary_label: Label,
        on_change: Callable[[], object],
    ) -> None:
        super().__init__(parent, self._list_items, "filter", gettext("Filters"))
        self._summary_label, self._on_change = summary_label, on_change
        self.values: dict[str, Any] = {}
        self.set_filters(filters)

    def set_filters(self, filters: Mapping[str, Filter]) -> None:
        """Keep the values that `filters` still offer."""
        self._filters = filters
        self._default_values = {key: next(iter(labels)) for key, (_, labels) in filters.items()}
        values = self.values.items()
        self.set_values(**{key: value for key, value in values if value in filters[key].labels})

    def set_values(self, **values: Any) -> None:
        """Set `values`, and the other filters to their defaults, without calling `on_change`."""
        self.values = self._default_values | values
        active_labels = [
            self._filters[key].labels[value]
            for key, value in self.values.items()
            if value != self._default_values[key]
        ]
        self._summary_label.set_text(SEPARATOR.join(active_labels), theme.colours.accent)
        if self.primary != bool(active_labels):
            self.set_style(bool(active_labels))

    def select_values(self, **values: Any) -> None:
        self.set_values(**self.values | values)
        self._on_change()

    def _list_items(self) -> list[MenuItem]:
        def create_action(key: str, value: object, label: str) -> MenuAction:
            select_value = partial(self.select_values, **{key: value})
            return MenuAction(label, select_value, is_checked=value == self.values[key])

        clear_filters = partial(self.select_values, **self._default_values)
        return [
            *(
                Submenu(title, [create_action(key, *option) for option in labels.items()])
                for key, (title, labels) in self._filters.items()
                if len(labels) > 1
            ),
            None,
            MenuAction(gettext("Clear the filters"), clear_filters, is_enabled=self.primary),
        ]
