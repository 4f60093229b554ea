"""The result card's figures: three columns of wrapping text, in sections."""

import tkinter as tk
from typing import NamedTuple, Sequence

from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label
from gammon.ui.widgets.tooltip import add_glossary_tooltip

FigureRow = tuple[str, str, str]
COLUMN_WEIGHTS = (5, 6, 4)


class FigureSection(NamedTuple):
    headings: FigureRow
    rows: Sequence[FigureRow]
    glossary_terms: tuple[str, ...] = ("pr", "luck")  # of the headings from the second on


class FigureGrid(tk.Frame):
    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, bg=theme.colours.page, padx=scale_pixels(10), pady=scale_pixels(4))
        for column, weight in enumerate(COLUMN_WEIGHTS):
            self.columnconfigure(column, weight=weight, uniform="cells")

    def show_sections(self, sections: Sequence[FigureSection], footnote: str) -> None:
        for label in self.winfo_children():
            label.destroy()
        for headings, rows, glossary_terms in sections:
            heading_labels = [Label(self, text, 12, muted=True, wrap=True) for text in headings]
            self._add_row(heading_labels, 4)
            for label, term in zip(heading_labels[1:], glossary_terms):
                add_glossary_tooltip(label, term)
            for name, *figures in rows:
                figure_labels = [Label(self, text, wrap=True) for text in figures]
                self._add_row([Label(self, name, bold=True, wrap=True), *figure_labels], 0)
        if footnote:
            Label(self, footnote, 12, muted=True, wrap=True).grid(columnspan=3, sticky="ew")

    def _add_row(self, labels: Sequence[Label], top_padding: int) -> None:
        _, row = self.grid_size()
        for column, label in enumerate(labels):
            padding = scale_pixels(top_padding), scale_pixels(3)
            label.grid(row=row, column=column, sticky="new", pady=padding)
