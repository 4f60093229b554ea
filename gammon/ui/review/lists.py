"""The Review screen's side panel: move list, mistake list and rating table."""

import tkinter as tk
from functools import partial
from operator import itemgetter
from typing import Any, Callable, Literal, Optional

from gammon.analysis.ratings import classify_error
from gammon.analysis.report import build_game_report
from gammon.application.review import MatchReview
from gammon.application.review_rows import ReviewFilter, ReviewRow
from gammon.i18n import gettext, ngettext
from gammon.projections.move_list import format_move_list_entry
from gammon.rules.notation import format_dice
from gammon.text.advice import format_luck_summary
from gammon.text.analysis_names import format_choice, format_error_size, format_pr, format_rating
from gammon.ui.analysis_panel.tables import get_error_colour_name
from gammon.ui.study.filter_labels import get_category_labels, get_size_labels
from gammon.ui.study.record_scene import get_side_names
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import (
    Label,
    ProgressBar,
    create_frame,
    get_background_colour,
    measure_text,
    set_visible,
)
from gammon.ui.widgets.controls import Button, Dropdown
from gammon.ui.widgets.fitted_table import FittedTableView
from gammon.ui.widgets.flow_row import FlowRow
from gammon.ui.widgets.keyboard import has_focus
from gammon.ui.widgets.table_view import Column

Tab = Literal["moves", "mistakes", "ratings"]
MAX_NAME_WIDTH = 70  # wider player names are replaced by the side names
MIN_ACTION_WIDTH = 120
MIN_HEIGHT_WITH_RATINGS = 360  # below this height, the ratings have a separate tab


def format_row_action(row: ReviewRow) -> str:
    if row.entry or not row.decision:
        return format_move_list_entry(row.entry) if row.entry else ""
    text = format_choice(row.decision.choice)
    if row.state.dice and row.decision.kind == "play":
        text = f"{format_dice(row.state.dice)}  {text}"
    return (
        text if row.decision.is_on_main_line else gettext("({action}), undone").format(action=text)
    )


class ReviewLists(tk.Frame):
    """Updates the selection of its `MatchReview`, then calls `on_change`."""

    def __init__(self, parent: tk.Misc, on_change: Callable[[], object]) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self.tab: Tab = "moves"
        self.shows_numbers = True  # False shows the error size label instead of the loss
        self._review: MatchReview
        self._on_change = on_change
        self._player_names = self._short_names = get_side_names()
        self._drawn_rows: object = None
        self._drawn_game: object = None
        self._is_updating = False
        self._create_menus()
        self._create_ratings()
        self._progress_bar = ProgressBar(self)
        self._filter_row = FlowRow(self)
        self.filter_menus: list[Dropdown[Any]] = []
        columns = {
            "player": Column("", 0, lambda row: self._short_names[row.side]),
            "action": Column("", MIN_ACTION_WIDTH, format_row_action),
            "mark": Column("", 0, self._format_error_label, align_right=True),
        }
        self.move_list: FittedTableView[ReviewRow] = FittedTableView(
            self,
            columns,
            empty_text=gettext("Nothing has been played in this game."),
            sortable=False,
            on_select=self._handle_move_selection,
            get_style=lambda row: get_error_colour_name(row.loss) or "muted" * row.side,
        )
        self.mistake_list: FittedTableView[ReviewRow] = FittedTableView(
            self,
            {"game": Column("", 0, lambda row: row.state.game), **columns},
            empty_text=gettext("No such mistakes."),
            sortable=False,
            on_select=self._handle_mistake_selection,
            get_style=lambda row: get_error_colour_name(row.loss),
        )
        for row, widget in zip((0, 1, 2, 3, 4, 4), self.winfo_children()):
            widget.grid(row=row, column=0, sticky="nsew", pady=(0, scale_pixels(4)))
            if row:
                widget.grid_remove()
        self.columnconfigure(0, weight=1)
        self.rowconfigure(4, weight=1)
        self.grid_propagate(False)
        self.move_list.tree.bind("<Configure>", lambda _: self._scroll_to_selection())
        self.bind("<Configure>", lambda _: self._update_visibility())

    def _create_menus(self) -> None:
        row = self._menu_row = FlowRow(self)
        self.game_menu: Dropdown[int] = Dropdown(row, {0: ""}, self._handle_game_change, width=98)
        titles: dict[Tab, str] = {
            "moves": gettext("Moves"),
            "mistakes": gettext("Mistakes"),
            "ratings": gettext("Ratings"),
        }
        self._tab_buttons = {
            tab: Button(row, title, partial(self.select_tab, tab), tab == self.tab, is_compact=True)
            for tab, title in titles.items()
        }
        self.line_menu: Dropdown[int] = Dropdown(row, {0: ""}, self._handle_line_change, width=260)

    def _create_ratings(self) -> None:
        self._ratings_frame = create_frame(self)
        columns = {
            "player": Column(gettext("Player"), 0, itemgetter(0)),
            "rating": Column(gettext("Rating"), 0, itemgetter(1)),
            "error_rate": Column(gettext("Error"), 0, itemgetter(2), None, True, "error_rate"),
            "pr": Column(gettext("PR"), 0, itemgetter(3), None, True, "pr"),
            "luck": Column(gettext("Luck"), 0, itemgetter(4), None, True, "luck"),
        }
        self.rating_table: FittedTableView[tuple[str, ...]] = FittedTableView(
            self._ratings_frame,
            columns,
            ["error_rate"],
            empty_text=gettext("Analysing..."),
            height=2,
        )
        self._summary_label = Label(self._ratings_frame, size=12, muted=True, wrap=True)
        self.rating_table.pack(fill="x")
        self._summary_label.pack(fill="x")

    def set_review(self, review: MatchReview, player_names: tuple[str, str]) -> None:
        self._review, self._player_names = review, player_names
        name_width = max(measure_text(self, name, 13) for name in player_names)
        names_fit_column = name_width <= scale_pixels(MAX_NAME_WIDTH)
        self._short_names = player_names if names_fit_column else get_side_names()
        self._drawn_rows = self._drawn_game = None
        title = gettext("Game {number}")
        self.game_menu.set_options({game: title.format(number=game) for game in review.game_tips})
        if self.filter_menus:
            self.filter_menus[0].set_options(self._get_side_labels())
            for menu, value in zip(self.filter_menus, review.mistake_filter):
                menu.set_value(value)
        self._set_tab("moves")

    def select_tab(self, tab: Tab) -> None:
        if tab == "mistakes" and not self.filter_menus:
            options: tuple[dict[Any, str], ...] = (
                self._get_side_labels(),
                get_size_labels(),
                get_category_labels(),
            )
            self.filter_menus = [
                Dropdown(self._filter_row, labels, self._handle_filter_change, width=100)
                for labels in options
            ]
        had_focus = any(map(has_focus, (self, self.move_list.tree, self.mistake_list.tree)))
        self._set_tab(tab)
        self.update_lists(force=True)
        if had_focus:
            self.focus_set()

    def focus_set(self) -> None:
        """Focus the visible list if it has a selected row, otherwise this frame."""
        table = self.mistake_list if self.tab == "mistakes" else self.move_list
        if self.tab != "ratings" and table.selected_row:
            table.tree.focus_set()
        else:
            super().focus_set()

    def update_lists(self, force: bool = False) -> None:
        """Display the review's state. Redraw the rows only if they changed or `force` is True."""
        review, self._is_updating = self._review, True
        try:
            if (review.game, review.tip) != self._drawn_game:
                self._drawn_game = review.game, review.tip
                self._update_line_menu()
            if force or review.rows is not self._drawn_rows:
                self._drawn_rows = review.rows
                self.move_list.set_rows(review.rows, draw_all=True)
                self._update_ratings()
                if self.tab == "mistakes":
                    self.mistake_list.set_rows(review.list_mistakes())
                self._update_visibility()
            self._scroll_to_selection()
            self.move_list.select_row(review.index)
            if self.tab == "mistakes":
                self._select_current_mistake()
        finally:
            self._is_updating = False

    def _scroll_to_selection(self) -> None:
        """Scroll the selected row and its adjacent rows into view."""
        for offset in (-1, 1, 0):
            if self.move_list.rows and 0 <= self._review.index + offset < len(self.move_list.rows):
                self.move_list.tree.see(str(self._review.index + offset))

    def _get_side_labels(self) -> dict[Optional[int], str]:
        return {None: gettext("Both"), **dict(enumerate(self._short_names))}

    def _set_tab(self, tab: Tab) -> None:
        if tab != self.tab:
            self._tab_buttons[self.tab].set_style(False)
            self._tab_buttons[tab].set_style(True)
        self.tab = tab

    def _format_error_label(self, row: ReviewRow) -> str:
        error_size = classify_error(row.loss)
        error_label = (
            ""
            if not error_size
            else f"{-row.loss:.3f}"
            if self.shows_numbers
            else format_error_size(error_size)
        )
        return (
            f"{error_label} *" if self._review.timeline.notes.get(row.note_version) else error_label
        )

    def _select_current_mistake(self) -> None:
        keys, row = [row.key for row in self.mistake_list.rows], self._review.row
        if row and row.key in keys:
            self.mistake_list.select_row(keys.index(row.key))
        else:
            self.mistake_list.tree.selection_set([])

    def _update_line_menu(self) -> None:
        review, abandoned_tips = self._review, self._review.list_abandoned_tips()
        title = ngettext(
            "As played ({count} line undone)",
            "As played ({count} lines undone)",
            len(abandoned_tips),
        )
        labels = {review.game_tips[review.game]: title.format(count=len(abandoned_tips))}
        for tip in dict.fromkeys([*abandoned_tips, review.tip]):
            turn = review.timeline.nodes[tip].state.turn_number
            labels.setdefault(tip, gettext("Taken back, turn {turn}").format(turn=turn))
        self.game_menu.set_value(review.game)
        self._menu_row.set_child_visible(self.line_menu, len(labels) > 1)
        self.line_menu.set_options(labels)
        self.line_menu.set_value(review.tip)

    def _update_ratings(self) -> None:
        review, analysis = self._review, self._review.game_analysis
        if not analysis:
            self.rating_table.set_rows([])
            self._summary_label.set_text("")
            return
        players = build_game_report(review.timeline, analysis).players
        self.rating_table.set_rows(
            [
                (
                    name,
                    format_rating(player.overall.rating),
                    format_pr(player.overall.error_rate),
                    format_pr(player.overall.pr),
                    f"{round(player.luck, 2) or 0:+.2f}",
                )
                for name, player in zip(self._short_names, players)
            ]
        )
        summary_texts = [format_luck_summary(players, self._player_names)]
        if excluded_count := sum(player.overall.excluded_count for player in players):
            template = ngettext(
                "{count} decision was made with help, and is not rated.",
                "{count} decisions were made with help, and are not rated.",
                excluded_count,
            )
            summary_texts.append(template.format(count=excluded_count))
        self._summary_label.set_text(" ".join(summary_texts))

    def _update_visibility(self) -> None:
        if self._drawn_game is None:
            return
        review = self._review
        has_min_height = self.winfo_height() >= scale_pixels(MIN_HEIGHT_WITH_RATINGS)
        if has_min_height and self.tab == "ratings":
            self._set_tab("moves")
        self._menu_row.set_child_visible(self._tab_buttons["ratings"], not has_min_height)
        self._menu_row.update_layout()
        analysed_count, game_count = review.analysed_game_count, len(review.game_tips)
        if is_analysing := analysed_count < game_count or not review.game_analysis:
            self._progress_bar.set_progress(analysed_count + 1, game_count + 2)
        set_visible(self._progress_bar, is_analysing)
        set_visible(self._ratings_frame, self.tab == ("moves" if has_min_height else "ratings"))
        set_visible(self._filter_row, self.tab == "mistakes")
        set_visible(self.move_list, self.tab == "moves")
        set_visible(self.mistake_list, self.tab == "mistakes")

    def _handle_game_change(self) -> None:
        self._review.select_game(self.game_menu.value)
        self._on_change()

    def _handle_line_change(self) -> None:
        self._review.select_game(self._review.game, self.line_menu.value)
        self._on_change()

    def _handle_filter_change(self) -> None:
        self._review.mistake_filter = ReviewFilter._make(menu.value for menu in self.filter_menus)
        self.update_lists(force=True)

    def _handle_move_selection(self) -> None:
        index = self.move_list.selected_index
        if not self._is_updating and index is not None and index != self._review.index:
            self._review.select_index(index)
            self._on_change()

    def _handle_mistake_selection(self) -> None:
        if not self._is_updating and (row := self.mistake_list.selected_row):
            self._review.select_version(row.version, is_cube=row.entry is None)
            self._on_change()
