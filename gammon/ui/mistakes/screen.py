"""Searches the mistakes of every analysed game."""

import tkinter as tk
from operator import attrgetter
from typing import Any, Callable, Iterable, Mapping, Optional

from gammon.analysis.mistakes import (
    SCORE_FILTERS,
    Mistake,
    MistakeFilter,
    count_mistakes,
    search_mistakes,
)
from gammon.analysis.position_types import POSITION_TYPES
from gammon.i18n import format_number, gettext, ngettext, pgettext
from gammon.lessons.puzzles import Puzzle, create_mistake_puzzles
from gammon.play.live_hints import record_hint_if_live
from gammon.projections.history import list_likely_users
from gammon.projections.results import GameFilter
from gammon.rules.notation import format_dice
from gammon.rules.players import WHITE
from gammon.text.analysis_names import (
    format_best_choice,
    format_choice,
    format_position_type,
    format_score_filter,
)
from gammon.text.records import format_date, map_labels_to_players
from gammon.ui.analysis_panel.tables import get_error_colour_name
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.mistakes.browser import BrowserScreen
from gammon.ui.records_screen import get_game_filters
from gammon.ui.scenes import build_arrows
from gammon.ui.study.filter_labels import get_category_labels, get_size_labels
from gammon.ui.study.match_heading import SEPARATOR
from gammon.ui.study.position_tools import PositionSource
from gammon.ui.theme import theme
from gammon.ui.widgets.basic import Label
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.filter_button import Filter
from gammon.ui.widgets.menu_button import MenuAction, MenuItem
from gammon.ui.widgets.name_entry import NameEntry
from gammon.ui.widgets.table import Cell, Column, Table
from gammon.ui.widgets.table_layout import iterate_cells

PAGE_SIZE = 200
MAX_DRILL_LENGTH = 1000
MAX_AWAY_SCORE = 25
MIN_NAME_WIDTH = 90
_MENU_FIELDS = ("category", "min_loss", "position_type", "score")  # of `MistakeFilter`


class MistakesScreen(BrowserScreen):
    screen_id = ScreenId.MISTAKES

    def __init__(self, app: AppContext) -> None:
        super().__init__(app, gettext("Mistakes"), gettext("Collections"), ScreenId.COLLECTIONS)
        self._player: Optional[str] = None  # None: all players
        self._is_player_chosen = False
        self._row_limit = PAGE_SIZE
        self.name_entry = NameEntry(
            self.toolbar,
            lambda: [gettext("All players"), *map_labels_to_players(app.players)],
            on_choose=self._choose_name,
            allows_new=False,
        )
        self.complete_toolbar(_create_filters())
        self._columns = self._create_columns()
        self.table: Table[Mistake] = Table(
            self.list_frame,
            [],
            gettext(
                "No analysed game has such a mistake. Play or import a match, or widen the search."
            ),
            on_activate=lambda _: self.open_game(),
            on_select=self._show_selected_mistake,
        )
        self.table.pack(fill="both", expand=True)
        self._more_button = Button(self.list_footer, gettext("Show more"), self._show_more_rows)
        self._played_label = Label(self.text_frame, size=13, wrap=True)
        self._best_label = Label(self.text_frame, size=13, wrap=True)
        self._played_label.pack(fill="x")
        self._best_label.pack(fill="x")

    @property
    def mistake_filter(self) -> MistakeFilter:
        values = self.filter_button.values
        return MistakeFilter(
            player=self._player,
            away=(values["own_away"], values["opponent_away"]),
            games=GameFilter._make(values[field] for field in GameFilter._fields),
            **{field: values[field] for field in _MENU_FIELDS},
        )

    def set_arguments(self, mistake_filter: MistakeFilter) -> None:
        self._player, self._is_player_chosen = mistake_filter.player, True
        opponent = mistake_filter.games.opponent
        opponent_names = {opponent: self.app.players.get_name(opponent)} if opponent else {}
        self.filter_button.set_filters(_create_filters(opponent_names))
        self.filter_button.set_values(
            **mistake_filter.games._asdict(),
            **{field: getattr(mistake_filter, field) for field in _MENU_FIELDS},
        )
        self._row_limit = PAGE_SIZE
        self.table.set_rows([])

    def get_initial_focus(self) -> tk.Misc:
        return self.table

    def update_view(self) -> None:
        log, players = self.app.log, self.app.players
        if not self._is_player_chosen:
            users = list_likely_users(log, players)
            self._player = next((user for user in users if self._has_mistakes(user)), None)
        self._player = self._player and players.resolve_id(self._player)
        name = players.get_name(self._player) if self._player else gettext("All players")
        self.name_entry.set_value(name)
        rows = self._search_mistakes(self._row_limit)
        mistake_count = len(rows)
        if mistake_count == self._row_limit:
            mistake_count = count_mistakes(log, players, self.mistake_filter)
        self.table.set_columns(self._columns[1:] if self._player else self._columns)
        self.table.set_rows(rows)
        self.table.select_row(self.table.selected_index or 0, notify=False)
        self._show_selected_mistake()
        self._show_count(len(rows), mistake_count)

    def update_ratings(self) -> None:
        # The rows of a list that is being read do not move while the queue runs.
        if not (self.app.analysis_queue.status.is_running and self.table.rows):
            self.update_view()

    def list_menu_items(self) -> list[MenuItem]:
        return [MenuAction(gettext("Save as CSV..."), self._save_csv)]

    def list_puzzles(self) -> list[Puzzle]:
        return create_mistake_puzzles(self._search_mistakes(MAX_DRILL_LENGTH))

    def _create_columns(self) -> list[Column]:
        def create_column(
            title: str, format_text: Callable[[Mistake], str], **options: Any
        ) -> Column:
            return Column(title, format_text, format_text, **options)

        def format_loss(mistake: Mistake) -> Cell:
            return Cell(format_number(mistake.loss, ".3f"), get_error_colour_name(mistake.loss))

        get_name = self.app.players.get_name
        return [
            create_column(
                gettext("Player"), lambda row: get_name(row.player), min_width=MIN_NAME_WIDTH
            ),
            create_column(
                gettext("Opponent"),
                lambda row: get_name(row.opponent),
                min_width=MIN_NAME_WIDTH,
                drop_order=1,
            ),
            create_column(gettext("Date"), lambda row: format_date(row.time), drop_order=2),
            create_column(
                gettext("Kind of position"),
                lambda row: format_position_type(row.position_type),
                drop_order=3,
            ),
            create_column(pgettext("column", "Played"), _format_played_action, min_width=160),
            create_column(
                pgettext("column", "Best"),
                lambda row: format_best_choice(row.best, row.cube_action),
                min_width=140,
                drop_order=4,
            ),
            Column(gettext("Loss"), format_loss, attrgetter("loss"), align_right=True),
        ]

    def _has_mistakes(self, player: str) -> bool:
        return count_mistakes(self.app.log, self.app.players, MistakeFilter(player)) > 0

    def _choose_name(self, label: str) -> None:
        self._player = map_labels_to_players(self.app.players).get(label)
        self._is_player_chosen = True
        self.update_view()
        self.table.focus_set()

    def _search_mistakes(self, row_limit: Optional[int]) -> list[Mistake]:
        log, order = self.app.log, self.filter_button.values["order"]
        return search_mistakes(log, self.app.players, self.mistake_filter, row_limit, order)

    def _show_more_rows(self) -> None:
        self._row_limit *= 3
        self.update_view()

    def _show_count(self, shown_count: int, mistake_count: int) -> None:
        if mistake_count > shown_count:
            template = ngettext(
                "The first {shown:,} of {count:,} mistake.",
                "The first {shown:,} of {count:,} mistakes.",
                mistake_count,
            )
            self._more_button.pack(side="right")
        else:
            template = ngettext("{count:,} mistake.", "{count:,} mistakes.", mistake_count)
            self._more_button.pack_forget()
        self.count_label.set_text(template.format(shown=shown_count, count=mistake_count))

    def _show_selected_mistake(self) -> None:
        mistake = self.table.selected_row
        if not mistake:
            self.show_preview(None)
            return
        record_hint_if_live(self.app.log, mistake.record.position)
        player, opponent = map(self.app.players.get_name, (mistake.player, mistake.opponent))
        player_names = (player, opponent) if mistake.side == WHITE else (opponent, player)
        caption_parts = (
            format_position_type(mistake.position_type),
            format_date(mistake.time),
            gettext("Game {game}, turn {turn}").format(game=mistake.game, turn=mistake.turn),
        )
        self.show_preview(
            PositionSource(mistake.record, player_names, mistake.match_id, mistake.version),
            SEPARATOR.join(caption_parts),
            build_arrows(mistake.side, mistake.choice.steps, "played")
            + build_arrows(mistake.side, mistake.best.steps),
        )
        played_text = gettext("Played: {action} (loses {loss:.3f})").format(
            action=format_choice(mistake.choice), loss=mistake.loss
        )
        self._played_label.set_text(
            played_text, getattr(theme.colours, get_error_colour_name(mistake.loss))
        )
        self._best_label.set_text(
            gettext("Best: {action}").format(
                action=format_best_choice(mistake.best, mistake.cube_action)
            )
        )

    def _save_csv(self) -> None:
        self.save_table("mistakes", iterate_cells(self._columns, self._search_mistakes(None)))


def _create_filters(opponent_names: Mapping[str, str] = {}) -> dict[str, Filter]:
    """The keys are fields of `MistakeFilter` and `GameFilter`, the away scores, and the order."""

    def create_filter(
        title: str, default_label: str, values: Iterable[Any], format_value: Callable[[Any], str]
    ) -> Filter:
        return Filter(
            title, {None: default_label, **{value: format_value(value) for value in values}}
        )

    def create_away_filter(title: str, template: str) -> Filter:
        scores = range(1, MAX_AWAY_SCORE + 1)
        return create_filter(
            title, gettext("Any score"), scores, lambda away: template.format(count=away)
        )

    order_labels = {"worst": gettext("Worst first"), "newest": gettext("Newest first")}
    return {
        "category": Filter(gettext("Decision"), get_category_labels()),
        "min_loss": Filter(gettext("Loss"), get_size_labels()),
        "position_type": create_filter(
            gettext("Kind of position"),
            gettext("Any position"),
            POSITION_TYPES,
            format_position_type,
        ),
        "score": create_filter(
            gettext("Score"), gettext("Any score"), SCORE_FILTERS, format_score_filter
        ),
        "own_away": create_away_filter(
            gettext("Player's away score"), gettext("Player needs {count}")
        ),
        "opponent_away": create_away_filter(
            gettext("Opponent's away score"), gettext("Opponent needs {count}")
        ),
        "opponent": create_filter(
            gettext("Opponent"),
            gettext("Any opponent"),
            opponent_names,
            lambda player: gettext("Against {name}").format(name=opponent_names[player]),
        ),
        **get_game_filters(),
        "order": Filter(gettext("Order"), order_labels),
    }


def _format_played_action(mistake: Mistake) -> str:
    dice, text = mistake.record.position.dice, format_choice(mistake.choice)
    return f"{format_dice(dice)}  {text}" if dice and mistake.choice.kind == "play" else text
