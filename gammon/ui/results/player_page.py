"""One player's results and skill, or those of two players side by side."""

import tkinter as tk
from functools import partial
from itertools import accumulate
from typing import Any, Callable, Literal, Sequence

from gammon.analysis.position_types import PositionType
from gammon.analysis.ratings import MIN_RATED_DECISION_COUNT, ErrorStatistics, compute_pr
from gammon.analysis.statistics import GameRating, PlayerProfile, get_reliable_pr
from gammon.i18n import gettext
from gammon.text import player_figures
from gammon.text.analysis_names import format_position_type
from gammon.text.player_figures import Figure, format_count, format_reliable_pr
from gammon.ui.context import AppContext
from gammon.ui.results.score_card import ScoreCard
from gammon.ui.results.tally_table import create_tally_table
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_card, get_background_colour, set_visible
from gammon.ui.widgets.chart import LineChart, Series
from gammon.ui.widgets.table import Cell, Column, Table

Tab = Literal["results", "skill"]
MIN_CHART_HEIGHT = 140
MAX_VISIBLE_ROW_COUNT = 10
MIN_TREND_GAME_COUNT = 10
TREND_WINDOWS_PER_CHART = 20
SERIES_COLOUR_NAMES = ("accent", "secondary")


class PlayerPage(tk.Frame):
    def __init__(
        self,
        parent: tk.Misc,
        app: AppContext,
        on_opponent: Callable[[str], object],
        on_position_type: Callable[[PositionType], object],
    ) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        gap = scale_pixels(10)
        self._score_card = ScoreCard(self)
        self._score_card.frame.grid(columnspan=2, sticky="ew", pady=(0, gap))
        self._figure_card, content = create_card(self)
        self._figure_card.grid(row=1, column=0, sticky="nsew", pady=(0, gap))
        self.figure_table: Table[Figure] = Table(content, [], row_height=24)
        self.figure_table.pack(fill="both", expand=True)
        self._list_card, content = create_card(self)
        self._list_card.grid(row=1, column=1, sticky="nsew", padx=(gap, 0), pady=(0, gap))
        self.opponent_table = create_tally_table(content, app, gettext("Opponent"), on_opponent)
        self.position_table: Table[PositionType] = Table(
            content,
            [],
            gettext("This appears once a game has been analysed."),
            on_activate=on_position_type,
            activates_on_click=True,
            row_height=24,
        )
        card, content = create_card(self)
        card.grid(row=2, columnspan=2, sticky="nsew")
        self._chart_title = Label(content, size=12, bold=True, muted=True)
        self._chart_title.pack(fill="x", padx=scale_pixels(6))
        self.chart = LineChart(content)
        self.chart.pack(fill="both", expand=True, padx=scale_pixels(6))
        self.columnconfigure(0, weight=4, uniform="columns")
        self.columnconfigure(1, weight=5, uniform="columns")
        # The chart takes all spare height, and the tables shrink once it is at its minimum.
        self.rowconfigure(1, weight=1)
        self.rowconfigure(2, weight=100, minsize=scale_pixels(MIN_CHART_HEIGHT))

    def show_profiles(self, profiles: Sequence[PlayerProfile], tab: Tab) -> None:
        results, opponent_results = profiles[0].results, profiles[-1].results
        opponent_name = opponent_results.player if len(profiles) > 1 else gettext("Opponents")
        self._score_card.set_score(
            (results.player, opponent_name), (results.points, results.points_lost), results.played
        )
        self.figure_table.set_columns(_create_figure_columns(profiles))
        self.opponent_table.pack_forget()
        self.position_table.pack_forget()
        (self._show_results if tab == "results" else self._show_skill)(profiles)
        self.figure_table.set_visible_row_count(len(self.figure_table.rows))
        has_list = tab == "skill" or len(profiles) == 1
        set_visible(self._list_card, has_list)
        tk.Grid.grid_configure(self._figure_card, columnspan=1 if has_list else 2)

    def _show_results(self, profiles: Sequence[PlayerProfile]) -> None:
        profile = profiles[0]
        self.figure_table.set_rows(player_figures.list_result_figures(profiles))
        self.opponent_table.set_rows(profile.opponents)
        self._show_table(self.opponent_table)
        self._chart_title.set_text(
            gettext("Lead in points: {name}").format(name=profile.results.player)
        )
        self.chart.set_series(
            [Series([0, *profile.net_points], theme.colours.accent)],
            gettext("from the first game to the last"),
            gettext("No games to chart."),
            is_filled=True,
        )

    def _show_skill(self, profiles: Sequence[PlayerProfile]) -> None:
        self.figure_table.set_rows(player_figures.list_skill_figures(profiles))
        self.position_table.set_columns(_create_position_columns(profiles))
        self.position_table.set_rows(player_figures.list_position_types(profiles))
        self._show_table(self.position_table)
        self._chart_title.set_text(gettext("PR over time"))
        self.chart.set_series(
            [
                Series(compute_pr_trend(profile.skill.by_game), colour)
                for profile, colour in zip(profiles, theme.colours.series)
            ],
            gettext("from the first game to the last; lower is better"),
            gettext("This appears once a few games have been analysed."),
        )

    def _show_table(self, table: Table[Any]) -> None:
        table.set_visible_row_count(min(len(table.rows), MAX_VISIBLE_ROW_COUNT) or 2)
        table.pack(fill="both", expand=True)


def compute_pr_trend(games: Sequence[GameRating]) -> list[float]:
    """Return the PR of each moving window over `games` that has enough decisions."""
    window_size = max(MIN_TREND_GAME_COUNT, len(games) // TREND_WINDOWS_PER_CHART)
    losses = [0.0, *accumulate(game.pr_loss for game in games)]
    counts = [0, *accumulate(game.pr_decision_count for game in games)]
    windows = ((max(end - window_size, 0), end) for end in range(1, len(games) + 1))
    return [
        compute_pr(losses[end] - losses[start], counts[end] - counts[start]) or 0.0
        for start, end in windows
        if counts[end] - counts[start] >= MIN_RATED_DECISION_COUNT
    ]


def _create_figure_columns(profiles: Sequence[PlayerProfile]) -> list[Column]:
    def format_title(figure: Figure) -> Cell:
        return Cell(f"    {figure.title}", "muted") if figure.is_detail else Cell(figure.title)

    def format_value(index: int, figure: Figure) -> Cell:
        return Cell(figure.texts[index], is_bold=not figure.is_detail)

    return [Column("", format_title, min_width=110)] + [
        Column(
            profile.results.player if len(profiles) > 1 else "",
            partial(format_value, index),
            align_right=True,
            min_width=60,
        )
        for index, profile in enumerate(profiles)
    ]


def _create_position_columns(profiles: Sequence[PlayerProfile]) -> list[Column]:
    """The bars of all `profiles` have one scale."""

    def get_statistics(index: int, position_type: PositionType) -> ErrorStatistics:
        return profiles[index].skill.by_position_type.get(position_type, ErrorStatistics())

    def create_bar(index: int, position_type: PositionType) -> Cell:
        pr = get_reliable_pr(get_statistics(index, position_type))
        return Cell("", SERIES_COLOUR_NAMES[index], bar=pr / max_pr if pr else None)

    def format_pr(index: int, position_type: PositionType) -> Cell:
        return Cell(format_reliable_pr(get_statistics(index, position_type)), is_bold=True)

    def format_sample_size(index: int, position_type: PositionType) -> Cell:
        text = format_count(get_statistics(index, position_type).pr_decision_count)
        return Cell(f"({text})" if is_pair else text, "muted")

    is_pair = len(profiles) > 1
    max_pr = max(
        (
            get_reliable_pr(statistics) or 0
            for profile in profiles
            for statistics in profile.skill.by_position_type.values()
        ),
        default=0,
    )
    columns = [Column(gettext("Kind of position"), format_position_type, min_width=130)]
    for index in range(len(profiles)):
        columns += [
            Column(gettext("PR"), partial(format_pr, index), align_right=True, glossary_term="pr"),
            Column("", partial(create_bar, index), min_width=30),
        ]
        if is_pair:  # there is no room for a heading, so the count follows its PR
            columns.insert(-1, Column("", partial(format_sample_size, index)))
        else:
            title = gettext("Decisions")
            columns.append(Column(title, partial(format_sample_size, index), align_right=True))
    return columns
