"""The running score, above the board and on the result card."""

import tkinter as tk
from typing import NamedTuple

from gammon.application.running_score import RunningScore
from gammon.i18n import gettext
from gammon.rules.scoring import Score
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, get_background_colour


class ScoreLine(NamedTuple):
    names: tuple[str, str]
    score: Score
    caption: str


class Scoreboard(tk.Frame):
    """`Anna 3 : 2 Boris`, over a caption that says what is counted."""

    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._name_labels = [Label(self, size=15, bold=True, wrap=True) for _ in range(2)]
        self._name_labels[0].configure(anchor="e", justify="right")
        self._name_labels[1].configure(anchor="w")
        self._score_label = Label(self, size=22, bold=True)
        self._caption_label = Label(self, size=12, muted=True)
        for column, label in zip((0, 2), self._name_labels):
            label.grid(row=0, column=column, sticky="ew")
            self.columnconfigure(column, weight=1, uniform="names")
        self._score_label.grid(row=0, column=1, padx=scale_pixels(10))
        self._caption_label.grid(row=1, columnspan=3)

    def show_score(self, line: ScoreLine) -> None:
        for label, name in zip(self._name_labels, line.names):
            label.set_text(name)
        self._score_label.set_text(format_score_pair(line.score), theme.colours.accent)
        self._caption_label.set_text(line.caption)


def format_score_pair(score: Score) -> str:
    return "{} : {}".format(*score)


def build_running_score_line(names: tuple[str, str], running_score: RunningScore) -> ScoreLine:
    caption = gettext("Points this sitting  ·  all time {score}")
    return ScoreLine(
        names,
        running_score.sitting,
        caption.format(score=format_score_pair(running_score.all_time)),
    )
