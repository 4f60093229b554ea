"""The match report screen: ratings, errors, luck and the win probability chart."""

import math
import tkinter as tk
from itertools import groupby
from operator import attrgetter
from typing import Optional

from gammon.analysis.models import DecisionAnalysis
from gammon.analysis.report import GameReport, MatchReport, build_match_report
from gammon.application.exporter import suggest_file_name
from gammon.files import write_text
from gammon.i18n import gettext, pgettext
from gammon.projections.timeline import Timeline
from gammon.reports.html.page import render_page
from gammon.rules.players import BLACK, WHITE
from gammon.text.advice import format_luck_summary
from gammon.text.analysis_names import format_best_choice, format_choice, format_pr
from gammon.text.match_report import ReportRow, build_report_rows
from gammon.ui.analysis_panel.tables import build_loss_cell
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.review.probability_chart import ChartPoint, ProbabilityChart
from gammon.ui.screen import Screen
from gammon.ui.study.match_heading import (
    format_match_details,
    format_match_title,
    format_win_labels,
)
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, ProgressBar, create_card, create_frame, set_visible
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.table import Cell, Column, Table
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms

MIN_NAME_WIDTH = 80
MIN_LABEL_WIDTH = 150
SUMMARY_WIDTH_FRACTION = 0.46
MAX_SUMMARY_WIDTH = 540


class MatchReportScreen(Screen):
    section = ScreenId.HISTORY

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.report: MatchReport
        self._timeline: Timeline
        self._player_names = ("", "")
        self._create_heading()
        self._progress_bar = ProgressBar(self)
        self._progress_bar.grid(
            row=1, column=0, columnspan=2, sticky="ew", pady=(0, scale_pixels(6))
        )
        summary_card, summary_frame = create_card(self)
        summary_card.grid(row=2, column=0, rowspan=3, sticky="nsew", padx=(0, scale_pixels(10)))
        self.summary_table: Table[ReportRow] = Table(summary_frame, [], takes_focus=False)
        self.summary_table.pack(fill="both", expand=True)
        Tooltip(self.summary_table, self._explain_summary_row)
        chart_card, chart_frame = create_card(self)
        self.luck_label = Label(chart_frame, size=12, muted=True, wrap=True)
        self.luck_label.pack(side="bottom", fill="x")
        self.chart = ProbabilityChart(chart_frame, self._open_chart_point, height=100)
        self.chart.pack(fill="both", expand=True)
        Tooltip(self.chart, lambda x, y: self._format_chart_tooltip(x))
        games_card, games_frame = create_card(self)
        self.game_table = self._create_game_table(games_frame)
        mistakes_card, mistakes_frame = create_card(self)
        self.mistake_table = self._create_mistake_table(mistakes_frame)
        for row, card in enumerate((chart_card, games_card, mistakes_card), 2):
            card.grid(
                row=row, column=1, sticky="nsew", pady=(scale_pixels(10 if row > 2 else 0), 0)
            )
            self.rowconfigure(row, weight=1, uniform="cards")
        self.bind("<Configure>", lambda event: self._update_summary_width(event.width))
        self.columnconfigure(1, weight=1)
        self.shortcuts = {"Control-s": self.export_report}

    def _update_summary_width(self, screen_width: int) -> None:
        width = min(round(screen_width * SUMMARY_WIDTH_FRACTION), scale_pixels(MAX_SUMMARY_WIDTH))
        self.columnconfigure(0, minsize=width)

    def _create_heading(self) -> None:
        heading = create_frame(self)
        heading.grid(row=0, column=0, columnspan=2, sticky="ew", pady=(0, scale_pixels(10)))
        self._title_label = Label(heading, size=22, bold=True, wrap=True)
        self._details_label = Label(heading, size=13, muted=True, wrap=True)
        self._title_label.grid(row=0, column=0, sticky="ew")
        self._details_label.grid(row=1, column=0, columnspan=3, sticky="ew")
        heading.columnconfigure(0, weight=1)
        Button(heading, gettext("Export as HTML"), self.export_report).grid(
            row=0, column=1, padx=scale_pixels(6)
        )
        Button(heading, gettext("Review"), self._open_review, primary=True).grid(row=0, column=2)

    def _create_game_table(self, parent: tk.Misc) -> Table[GameReport]:
        table: Table[GameReport] = Table(
            parent, [], gettext("Analysing..."), on_activate=self._open_game
        )
        table.pack(fill="both", expand=True)
        return table

    def _build_game_columns(self) -> list[Column]:
        def create_pr_column(side: int) -> Column:
            return Column(
                gettext("{player}: PR").format(player=self._player_names[side]),
                lambda game: format_pr(game.players[side].overall.pr),
                lambda game: game.players[side].overall.pr or 0.0,
                align_right=True,
                min_width=MIN_NAME_WIDTH,
                glossary_term="pr",
            )

        return [
            Column(
                pgettext("game number", "Game"), lambda game: str(game.game), attrgetter("game")
            ),
            Column(gettext("Score"), lambda game: "{}-{}".format(*game.score_before), drop_order=1),
            Column(gettext("Winner"), self._format_winner, min_width=MIN_NAME_WIDTH),
            *map(create_pr_column, (WHITE, BLACK)),
        ]

    def _create_mistake_table(self, parent: tk.Misc) -> Table[DecisionAnalysis]:
        def format_player(row: DecisionAnalysis) -> str:
            return self._player_names[row.side]

        columns = [
            Column(pgettext("game number", "Game"), lambda row: str(row.game), attrgetter("game")),
            Column(gettext("Player"), format_player, format_player, min_width=MIN_NAME_WIDTH),
            Column(pgettext("column", "Played"), lambda row: format_choice(row.choice)),
            Column(
                pgettext("column", "Best"),
                lambda row: format_best_choice(row.best, row.cube_action),
                drop_order=1,
            ),
            Column(
                gettext("Loss"),
                lambda row: build_loss_cell(row.loss),
                attrgetter("loss"),
                align_right=True,
            ),
        ]
        table: Table[DecisionAnalysis] = Table(
            parent,
            columns,
            gettext("No mistakes have been found."),
            on_activate=lambda row: self._open_review(row.version, row.category == "cube"),
        )
        table.pack(fill="both", expand=True)
        return table

    def set_arguments(self, match_id: str) -> None:
        self._timeline = Timeline.load_match(self.app.log, match_id)
        self._player_names = self.app.players.get_player_names(self._timeline.state.config)
        self._title_label.set_text(format_match_title(self._player_names))
        self._details_label.set_text(format_match_details(self._timeline, self._player_names))
        self.summary_table.set_columns(self._build_summary_columns())
        self.game_table.set_columns(self._build_game_columns())

    def on_show(self) -> None:
        self._show_report()
        if self.report.missing_tips:
            self._task = self.app.analysis_queue.analyse_games(
                self._timeline, self.report.missing_tips, lambda _: self._show_report()
            )

    def get_initial_focus(self) -> tk.Misc:
        return self.game_table

    def export_report(self) -> None:
        if len(self.report.games) < len(self._timeline.get_game_tips()):
            self.app.show_message(
                gettext("The analysis is running. Export the report when it ends.")
            )
        elif path := self.ask_save_path(
            suggest_file_name(self.app.log, self._timeline.id, ".html"), ("HTML", "*.html")
        ):
            self.app.log.reject_overwrite(path)
            write_text(path, render_page(self.app.log, self._timeline))
            self.app.show_message(gettext("Saved {path}.").format(path=path))

    def _show_report(self) -> None:
        report = self.report = build_match_report(self.app.log, self._timeline)
        game_count = len(self._timeline.get_game_tips())
        self._progress_bar.set_progress(game_count - len(report.missing_tips) + 1, game_count + 2)
        set_visible(self._progress_bar, report.missing_tips)
        self.summary_table.set_rows(build_report_rows(report.players))
        self._show_chart()
        self.luck_label.set_text(
            format_luck_summary(report.players, self._player_names) if report.games else ""
        )
        self.game_table.set_rows(report.games)
        self.mistake_table.set_rows(sorted(report.mistakes, key=attrgetter("loss"), reverse=True))

    def _build_summary_columns(self) -> list[Column]:
        return [
            Column("", lambda row: Cell(row.label, "muted"), min_width=MIN_LABEL_WIDTH),
            *(
                Column(name, attrgetter(field_name), align_right=True, min_width=MIN_NAME_WIDTH)
                for name, field_name in zip(self._player_names, ("white", "black"))
            ),
        ]

    def _explain_summary_row(self, x: int, y: int) -> str:
        index = self.summary_table.find_row(y)
        term = "" if index is None else self.summary_table.rows[index].glossary_term
        return (
            format_glossary_terms(term) if term and self.summary_table.find_column(x) == 0 else ""
        )

    def _show_chart(self) -> None:
        chart_points, labels = self.report.chart, format_win_labels(self._player_names)
        values = [point.value for point in chart_points]
        if not self.report.config.length:
            axis_limit = max(1, math.ceil(max((abs(value) for value in values), default=0.0)))
            values = [0.5 + value / (2 * axis_limit) for value in values]
            white_label, black_label = (f"{name} +{axis_limit}" for name in self._player_names)
            labels = white_label, black_label
        titles = [
            "" if index or len(self.report.games) == 1 else str(game)
            for game, points in groupby(chart_points, attrgetter("game"))
            for index, _ in enumerate(points)
        ]
        self.chart.set_points(
            list(map(ChartPoint, values, (point.loss for point in chart_points), titles)), labels
        )

    def _format_chart_tooltip(self, x: int) -> str:
        if not self.report.chart:
            return ""
        point = self.report.chart[self.chart.find_point_index(x)]
        template = (
            gettext("Game {game}: {player} wins the match {value:.1%} of the time.")
            if self.report.config.length
            else gettext("Game {game}: {player} expects {value:+.2f} points.")
        )
        return template.format(game=point.game, player=self._player_names[WHITE], value=point.value)

    def _format_winner(self, game: GameReport) -> str:
        result = game.result
        return (
            f"{self._player_names[result.winner]} +{result.points}"
            if result and result.points
            else ""
        )

    def _open_review(self, version: Optional[int] = None, is_cube: bool = False) -> None:
        self.app.show_screen(
            ScreenId.REVIEW, match_id=self._timeline.id, version=version, is_cube=is_cube
        )

    def _open_game(self, game: GameReport) -> None:
        self._open_review(self._timeline.get_game_line(game.tip)[0].version)

    def _open_chart_point(self, index: int) -> None:
        self._open_review(self.report.chart[index].version)
