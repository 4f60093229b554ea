"""One player's net points, PR over time and PR by kind of position."""

import contextlib
import tkinter as tk
from functools import partial
from typing import Optional

from gammon.analysis.mistakes import MistakeFilter
from gammon.analysis.position_types import PositionType
from gammon.analysis.ratings import MIN_RATED_DECISION_COUNT
from gammon.analysis.statistics import SkillReport, query_skill_report
from gammon.application.tasks import Task
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.i18n import gettext, ngettext
from gammon.projections.profile import PlayerRegistry
from gammon.projections.results import GameFilter, query_net_points
from gammon.text.analysis_names import format_position_type, format_pr, format_rating
from gammon.ui import plots
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.bar_list import Bar, BarList
from gammon.ui.widgets.basic import Label, create_card, get_background_colour
from gammon.ui.widgets.chart import Chart

CARD_WEIGHTS = 4, 4, 5  # the names of the position types need the widest card


class SkillCharts(tk.Frame):
    def __init__(self, parent: tk.Misc, app: AppContext) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._app = app
        self._task: Optional[Task] = None
        self._mistake_filter = MistakeFilter()
        self._summary = Label(self, size=13, wrap=True)
        self._summary.grid(
            row=0, column=0, columnspan=3, sticky="ew", padx=scale_pixels(4), pady=scale_pixels(7)
        )
        self.rowconfigure(1, weight=1)
        for column, weight in enumerate(CARD_WEIGHTS):
            self.columnconfigure(column, weight=weight, uniform="cards")
        titles = gettext("Net points"), gettext("PR over time"), gettext("PR by kind of position")
        frames = []
        for column, title in enumerate(titles):
            card, frame = create_card(self, title)
            card.grid(
                row=1, column=column, sticky="nsew", padx=(scale_pixels(10) * bool(column), 0)
            )
            frames.append(frame)
        self._points_chart = Chart(frames[0], app.chart_executor, height=130)
        self._pr_chart = Chart(frames[1], app.chart_executor, height=130)
        self.position_bars: BarList[PositionType] = BarList(frames[2], self._show_mistakes)
        for widget in (self._points_chart, self._pr_chart, self.position_bars):
            widget.pack(fill="both", expand=True)

    def show_player(self, player: Optional[str], game_filter: GameFilter) -> None:
        self.cancel_task()
        if player:
            self._task = self._app.chart_executor.submit(
                partial(self._query_chart_data, player, game_filter),
                partial(self._draw_charts, player, game_filter),
            )
            return
        self._summary.set_text("")
        for chart in (self._points_chart, self._pr_chart):
            chart.set_plot(None, gettext("No games to chart."))
        self.position_bars.set_bars([], gettext("No games to chart."))

    def cancel_task(self) -> None:
        if self._task:
            self._task.cancel()

    def _query_chart_data(
        self, player: str, game_filter: GameFilter, _: Task
    ) -> tuple[list[int], SkillReport]:
        with contextlib.closing(EventLog(self._app.log.path, OpenMode.EXISTING)) as log:
            players = PlayerRegistry(log)
            return (
                query_net_points(log, players, player, game_filter),
                query_skill_report(log, players, player, game_filter),
            )

    def _draw_charts(
        self, player: str, game_filter: GameFilter, chart_data: tuple[list[int], SkillReport]
    ) -> None:
        net_points, report = chart_data
        self._mistake_filter = MistakeFilter(player=player, games=game_filter)
        name = self._app.players.get_name(player)
        self._summary.set_text(format_skill_summary(name, report))
        self._points_chart.set_plot(partial(plots.plot_net_points, net_points))
        if report.total.excluded_count:
            empty_text = gettext("No unaided decisions to rate.")
        else:
            empty_text = gettext("This appears once a game has been analysed.")
        plot = partial(plots.plot_pr_over_time, report.by_game) if report.by_game else None
        self._pr_chart.set_plot(plot, empty_text)
        worst_type = report.worst_position_type
        bars = [
            (
                position_type,
                Bar(
                    format_position_type(position_type),
                    statistics.pr or 0.0,
                    format_pr(statistics.pr),
                    is_highlighted=position_type == worst_type,
                    is_muted=position_type != worst_type
                    and statistics.pr_decision_count < MIN_RATED_DECISION_COUNT,
                ),
            )
            for position_type, statistics in report.by_position_type.items()
        ]
        self.position_bars.set_bars(bars, empty_text)

    def _show_mistakes(self, position_type: PositionType) -> None:
        mistake_filter = self._mistake_filter._replace(position_type=position_type)
        self._app.show_screen(ScreenId.MISTAKES, mistake_filter=mistake_filter)


def format_skill_summary(name: str, report: SkillReport) -> str:
    """Format the PR and the worst position type in `report` for the player `name`."""
    total, excluded_count = report.total, report.total.excluded_count
    if total.pr is None and excluded_count:
        return gettext("{name}: no PR, because every analysed decision was made with help.").format(
            name=name
        )
    if total.pr is None:
        return gettext("{name}: no analysed games yet.").format(name=name)
    if total.rating:
        summary = gettext("{name}: PR {pr} ({rating}), checker play {checker_pr}, cube {cube_pr}.")
    else:
        summary = gettext("{name}: PR {pr}, from too few decisions for a rating.")
    sentences = [
        summary.format(
            name=name,
            pr=format_pr(total.pr),
            rating=format_rating(total.rating),
            checker_pr=format_pr(report.checker.pr),
            cube_pr=format_pr(report.cube.pr),
        )
    ]
    if (worst_type := report.worst_position_type) and (
        pr := report.by_position_type[worst_type].pr
    ):
        worst_type_message = gettext(
            "Weakest: {position_type} (PR {pr}); a bar opens its mistakes."
        )
        sentences.append(
            worst_type_message.format(
                position_type=format_position_type(worst_type), pr=format_pr(pr)
            )
        )
    if excluded_count:
        exclusion_message = ngettext(
            "{count:,} assisted decision is left out.",
            "{count:,} assisted decisions are left out.",
            excluded_count,
        )
        sentences.append(exclusion_message.format(count=excluded_count))
    return " ".join(sentences)
