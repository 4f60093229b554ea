"""A card with the points of two sides, such as "Anna 12 : 9 Boris"."""

import tkinter as tk

from gammon.i18n import ngettext
from gammon.text.player_figures import format_count
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_card


class ScoreCard:
    def __init__(self, parent: tk.Misc) -> None:
        self.frame, content = create_card(parent)
        self._name_labels = [Label(content, size=20, bold=True, wrap=True) for _ in range(2)]
        self._name_labels[0].configure(anchor="e", justify="right")
        self._name_labels[1].configure(anchor="w")
        for column, label in zip((0, 2), self._name_labels):
            label.grid(row=0, column=column, sticky="ew")
            content.columnconfigure(column, weight=1, uniform="names")
        self._score_label = Label(content, size=30, bold=True)
        self._score_label.grid(row=0, column=1, padx=scale_pixels(20))
        self._caption_label = Label(content, size=13, muted=True)
        self._caption_label.grid(row=1, columnspan=3)

    def set_score(self, names: tuple[str, str], points: tuple[int, int], game_count: int) -> None:
        for label, name, colour in zip(self._name_labels, names, theme.colours.series):
            label.set_text(name, colour)
        self._score_label.set_text(" : ".join(map(format_count, points)))
        caption = ngettext("Points in {count:,} game", "Points in {count:,} games", game_count)
        self._caption_label.set_text(caption.format(count=game_count))
