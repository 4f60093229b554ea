"""The Review screen's lists: a game's moves and ratings, and the match's mistakes."""

import tkinter as tk
from operator import itemgetter
from typing import Any, Callable, Literal, Optional

from gammon.analysis.external import Disagreement, measure_disagreement
from gammon.analysis.models import DecisionAnalysis
from gammon.analysis.report import build_game_report
from gammon.application.review import MatchReview
from gammon.application.review_rows import ReviewFilter, ReviewRow
from gammon.events.external_analysis import PROGRAM_TITLES
from gammon.i18n import format_number, gettext, ngettext, pgettext
from gammon.text.advice import format_luck_summary
from gammon.text.analysis_names import format_choice, format_pr, format_rating
from gammon.text.match_report import format_player_luck
from gammon.ui.analysis_panel.tables import build_loss_cell
from gammon.ui.review.row_text import (
    build_sheet_entry,
    format_disagreement_title,
    format_row_action,
)
from gammon.ui.study.filter_labels import get_category_labels, get_size_labels
from gammon.ui.study.score_sheet import ROW_HEIGHT, ScoreSheet
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import (
    Label,
    ProgressBar,
    configure_equal_columns,
    create_frame,
    get_background_colour,
    set_visible,
)
from gammon.ui.widgets.controls import Dropdown
from gammon.ui.widgets.flow_row import FlowRow
from gammon.ui.widgets.table import Cell, Column, Table

View = Literal["moves", "mistakes", "ratings", "disagreements"]
MIN_NAME_WIDTH = 60
MIN_ACTION_WIDTH = 120


class ReviewLists(tk.Frame):
    """Updates the selection of its `MatchReview`, then calls `on_change`."""

    def __init__(self, parent: tk.Misc, on_change: Callable[[], object]) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._review: MatchReview
        self._on_change = on_change
        self._player_names = ("", "")
        self._drawn_rows: object = None
        self._drawn_line: object = None
        menu_row = create_frame(self)
        self.game_menu: Dropdown[tuple[int, int]] = Dropdown(
            menu_row, {(0, 0): ""}, self._handle_game_change
        )
        self.view_menu: Dropdown[View] = Dropdown(
            menu_row, {"moves": ""}, lambda: self.update_lists(force=True)
        )
        configure_equal_columns(menu_row, 2)
        for column, menu in enumerate(menu_row.winfo_children()):
            menu.grid(row=0, column=column, sticky="ew")
        self._progress_bar = ProgressBar(self)
        self._filter_row = FlowRow(self)
        self.filter_menus: list[Dropdown[Any]] = []
        self.score_sheet = ScoreSheet(
            self, self._handle_move_click, gettext("Nothing has been played in this game.")
        )
        self.mistake_table: Table[ReviewRow] = Table(
            self,
            self._build_mistake_columns(),
            on_select=self._handle_mistake_selection,
            row_height=ROW_HEIGHT,
        )
        self.disagreement_table: Table[Disagreement] = Table(
            self,
            _build_disagreement_columns(),
            on_select=self._handle_disagreement_selection,
            row_height=ROW_HEIGHT,
        )
        self._create_ratings()
        for row, widget in zip((0, 1, 2, 3, 3, 3, 3), self.winfo_children()):
            widget.grid(row=row, column=0, sticky="nsew", pady=(0, scale_pixels(4)))
            if row:
                widget.grid_remove()
        self.columnconfigure(0, weight=1)
        self.rowconfigure(3, weight=1)
        self.grid_propagate(False)

    def set_review(self, review: MatchReview, player_names: tuple[str, str]) -> None:
        self._review, self._player_names = review, player_names
        self._drawn_rows = self._drawn_line = None
        self.score_sheet.set_player_names(player_names)
        self.view_menu.set_options(self._get_view_labels())
        self.view_menu.set_value("moves")
        if self.filter_menus:
            self.filter_menus[0].set_options(self._get_side_labels())
            for menu, value in zip(self.filter_menus, review.mistake_filter):
                menu.set_value(value)

    def update_lists(self, force: bool = False) -> None:
        """Display the review's state. Rebuild the rows only if they changed or `force` is True."""
        review = self._review
        if review.tip != self._drawn_line:
            self._drawn_line = review.tip
            self._update_game_menu()
        if force or review.rows is not self._drawn_rows:
            self._drawn_rows = review.rows
            self._update_view()
        self.score_sheet.select_entry(review.index)
        decision = review.row.decision if review.row else None
        _select_decision(self.mistake_table, decision)
        _select_decision(self.disagreement_table, decision)

    def _get_view_labels(self) -> dict[View, str]:
        labels: dict[View, str] = {
            "moves": gettext("Moves"),
            "mistakes": gettext("Mistakes"),
            "ratings": gettext("Ratings"),
        }
        if self._review.external_analyses:
            labels["disagreements"] = format_disagreement_title(self._review)
        return labels

    def _get_side_labels(self) -> dict[Optional[int], str]:
        return {None: gettext("Both"), **dict(enumerate(self._player_names))}

    def _build_mistake_columns(self) -> list[Column]:
        return [
            Column(pgettext("game number", "Game"), lambda row: Cell(str(row.state.game), "muted")),
            Column(
                gettext("Player"),
                lambda row: self._player_names[row.side],
                min_width=MIN_NAME_WIDTH,
            ),
            Column(pgettext("column", "Played"), format_row_action, min_width=MIN_ACTION_WIDTH),
            Column(gettext("Loss"), lambda row: build_loss_cell(row.loss), align_right=True),
        ]

    def _create_ratings(self) -> None:
        self._ratings_frame = create_frame(self)
        self.rating_table: Table[tuple[str, ...]] = Table(
            self._ratings_frame, [], gettext("Analysing..."), visible_row_count=4, takes_focus=False
        )
        self._summary_label = Label(self._ratings_frame, size=12, muted=True, wrap=True)
        self.rating_table.pack(fill="x")
        self._summary_label.pack(fill="x", padx=scale_pixels(4), pady=scale_pixels(6))

    def _update_game_menu(self) -> None:
        """List every game, and after the selected one its lines that were taken back."""
        review, labels = self._review, {}
        for game, game_tip in review.game_tips.items():
            labels[game, game_tip] = gettext("Game {number}").format(number=game)
            for tip in [*review.list_abandoned_tips(), review.tip] if game == review.game else ():
                turn = review.timeline.nodes[tip].state.turn_number
                labels.setdefault((game, tip), gettext("Taken back, turn {turn}").format(turn=turn))
        self.game_menu.set_options(labels)
        self.game_menu.set_value((review.game, review.tip))

    def _update_view(self) -> None:
        review, view = self._review, self.view_menu.value
        if view == "moves":
            self.score_sheet.set_entries([build_sheet_entry(review, row) for row in review.rows])
        elif view == "ratings":
            self._update_ratings()
        elif view == "disagreements":
            self.disagreement_table.set_rows(review.list_disagreements())
        else:
            self._create_filter_menus()
        self.mistake_table.set_rows(review.list_mistakes() if view == "mistakes" else [])
        analysed_count, game_count = review.analysed_game_count, len(review.game_tips)
        if is_analysing := analysed_count < game_count or not review.game_analysis:
            self._progress_bar.set_progress(analysed_count + 1, game_count + 2)
        waiting_text = gettext("Analysing...") if is_analysing else ""
        self.mistake_table.set_empty_text(waiting_text or gettext("No such mistakes."))
        self.disagreement_table.set_empty_text(waiting_text or gettext("The two analyses agree."))
        set_visible(self._progress_bar, is_analysing)
        set_visible(self._filter_row, view == "mistakes")
        set_visible(self.score_sheet, view == "moves")
        set_visible(self.mistake_table, view == "mistakes")
        set_visible(self.disagreement_table, view == "disagreements")
        set_visible(self._ratings_frame, view == "ratings")

    def _create_filter_menus(self) -> None:
        options: tuple[dict[Any, str], ...] = (
            self._get_side_labels(),
            get_size_labels(),
            get_category_labels(),
        )
        self.filter_menus = self.filter_menus or [
            Dropdown(self._filter_row, labels, self._handle_filter_change, width=100)
            for labels in options
        ]

    def _update_ratings(self) -> None:
        review, analysis = self._review, self._review.game_analysis
        if not analysis:
            self.rating_table.set_rows([])
            self._summary_label.set_text("")
            return
        players = build_game_report(review.timeline, analysis).players
        self.rating_table.set_columns(
            [
                Column("", lambda row: Cell(row[0], "muted")),
                *(
                    Column(name, itemgetter(index), align_right=True, min_width=MIN_NAME_WIDTH)
                    for index, name in enumerate(self._player_names, 1)
                ),
            ]
        )
        statistics = [player.overall for player in players]
        self.rating_table.set_rows(
            [
                (gettext("Rating"), *(format_rating(overall.rating) for overall in statistics)),
                (gettext("PR"), *(format_pr(overall.pr) for overall in statistics)),
                (gettext("Error rate"), *(format_pr(overall.error_rate) for overall in statistics)),
                (gettext("Luck"), *map(format_player_luck, players)),
            ]
        )
        summary_texts = [format_luck_summary(players, self._player_names)]
        if excluded_count := sum(overall.excluded_count for overall in statistics):
            template = ngettext(
                "{count} decision was made with help, and is not rated.",
                "{count} decisions were made with help, and are not rated.",
                excluded_count,
            )
            summary_texts.append(template.format(count=excluded_count))
        self._summary_label.set_text(" ".join(summary_texts))

    def _handle_game_change(self) -> None:
        self._review.select_game(*self.game_menu.value)
        self._on_change()

    def _handle_filter_change(self) -> None:
        self._review.mistake_filter = ReviewFilter._make(menu.value for menu in self.filter_menus)
        self.update_lists(force=True)

    def _handle_move_click(self, index: int) -> None:
        self.focus_set()
        self._review.select_index(index)
        self._on_change()

    def _handle_mistake_selection(self) -> None:
        if row := self.mistake_table.selected_row:
            self._review.select_version(row.version, is_cube=row.entry is None)
            self._on_change()

    def _handle_disagreement_selection(self) -> None:
        if row := self.disagreement_table.selected_row:
            self._review.select_version(row.decision.version, row.decision.category == "cube")
            self._on_change()


def _select_decision(table: Table[Any], decision: Optional[DecisionAnalysis]) -> None:
    indices = (
        index
        for index, row in enumerate(table.rows)
        if decision
        and (row.decision.version, row.decision.kind) == (decision.version, decision.kind)
    )
    table.select_row(next(indices, None), notify=False)


def _build_disagreement_columns() -> list[Column]:
    def format_external_choice(row: Disagreement) -> str:
        return f"{PROGRAM_TITLES[row.verdict.program]}: {format_choice(row.verdict.best)}"

    return [
        Column(pgettext("game number", "Game"), lambda row: Cell(str(row.decision.game), "muted")),
        Column(
            "Gammon",
            lambda row: format_choice(row.decision.best),
            min_width=MIN_NAME_WIDTH,
            wraps=True,
        ),
        Column(gettext("The file"), format_external_choice, min_width=MIN_NAME_WIDTH, wraps=True),
        Column(
            pgettext("difference, abbreviated", "Diff."),
            lambda row: format_number(measure_disagreement(*row), ".3f"),
            lambda row: measure_disagreement(*row),
            align_right=True,
        ),
    ]
