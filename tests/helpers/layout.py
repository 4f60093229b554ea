"""Detects clipped widgets."""

import tkinter as tk

from gammon.ui.widgets.controls import Button, Dropdown, Entry, Switch
from gammon.ui.widgets.table import Table
from tests.helpers.driver import iterate_descendants

CHECKED_TYPES = (Button, Entry, Dropdown, Switch, Table, tk.Label)
MIN_FLEXIBLE_SIZE = 40
TOLERANCE_PIXELS = 2


def list_clipped_widgets(screen):
    """Return the path and text of each visible widget that is too small or outside `screen`."""
    widgets = [
        widget
        for widget in iterate_descendants(screen)
        if isinstance(widget, CHECKED_TYPES)
        and widget.winfo_manager()
        and widget.master.winfo_viewable()
    ]
    assert widgets
    return [
        (str(widget), widget.cget("text") if isinstance(widget, tk.Label) else "")
        for widget in widgets
        if is_clipped(widget, screen)
    ]


def is_clipped(widget, screen):
    right = widget.winfo_rootx() - screen.winfo_rootx() + widget.winfo_width()
    bottom = widget.winfo_rooty() - screen.winfo_rooty() + widget.winfo_height()
    has_fixed_width = isinstance(widget, (Button, tk.Label))
    min_width = widget.winfo_reqwidth() if has_fixed_width else MIN_FLEXIBLE_SIZE
    min_height = widget.winfo_reqheight()
    if isinstance(widget, Table):  # it scrolls
        min_height = min(min_height, MIN_FLEXIBLE_SIZE)
    return (
        right > screen.winfo_width()
        or bottom > screen.winfo_height()
        or widget.winfo_height() + TOLERANCE_PIXELS < min_height
        or widget.winfo_width() + TOLERANCE_PIXELS < min_width
    )
