"""The running score, above the board and on the result card."""

import tkinter as tk
from typing import NamedTuple

from gammon.application.match_setup import get_setup_record
from gammon.application.running_score import query_running_score
from gammon.i18n import gettext
from gammon.play.aggregate import MatchAggregate
from gammon.projections.practice import query_practice_tally
from gammon.projections.profile import PlayerRegistry
from gammon.rules.players import WHITE
from gammon.rules.scoring import Score
from gammon.ui.scenes import find_only_human_side
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, get_background_colour


class ScoreLine(NamedTuple):
    names: tuple[str, str]
    score: Score
    caption: str


class Scoreboard(tk.Frame):
    """`Anna 3 : 2 Boris`, over a caption that says what is counted."""

    line: ScoreLine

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
        self.line = line
        for label, name in zip(self._name_labels, line.names):
            label.set_text(name)
        self._score_label.set_text(format_score_pair(line.score), theme.colours.accent)
        self._caption_label.set_text(line.caption)


def format_score_pair(score: Score) -> str:
    return "{} : {}".format(*score)


def query_score_line(match: MatchAggregate, players: PlayerRegistry) -> ScoreLine:
    """Return the running score; in practice, which it does not count, the tally of play-outs."""
    config = match.state.config
    names, human_side = players.get_player_names(config), find_only_human_side(config)
    if not config.is_practice:
        sitting, all_time = query_running_score(match.log, players, config)
        caption = gettext("Points this sitting  ·  all time {score}")
        return ScoreLine(names, sitting, caption.format(score=format_score_pair(all_time)))
    if human_side is None:
        return ScoreLine(names, match.state.score, gettext("Practice does not count in Results"))
    tallies = query_practice_tally(match.log, get_setup_record(match.timeline))
    won_count = sum(tally.won_count for tally in tallies)
    lost_count = sum(tally.game_count for tally in tallies) - won_count
    score = (won_count, lost_count) if human_side == WHITE else (lost_count, won_count)
    return ScoreLine(names, score, gettext("Games won from this position"))
