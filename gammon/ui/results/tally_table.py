"""A table of players with their games, wins and points."""

import tkinter as tk
from operator import attrgetter
from typing import Callable

from gammon.i18n import gettext, pgettext
from gammon.projections.results import Tally
from gammon.text.player_figures import format_count
from gammon.text.records import format_player_label
from gammon.ui.context import AppContext
from gammon.ui.widgets.table import Cell, Column, Table

MIN_NAME_WIDTH = 110


def create_tally_table(
    parent: tk.Misc,
    app: AppContext,
    title: str,
    on_activate: Callable[[str], object],
    row_height: int = 24,
) -> Table[Tally]:
    """`title` heads the column of names. `on_activate` receives a player id."""

    def format_name(tally: Tally) -> str:
        return format_player_label(tally.id, app.players.get_name(tally.id))

    def create_count_column(title: str, get_count: Callable[[Tally], int]) -> Column:
        return Column(title, lambda row: format_count(get_count(row)), get_count, True, 70)

    def format_points(tally: Tally) -> Cell:
        text = f"{format_count(tally.points)} : {format_count(tally.points_lost)}"
        return Cell(text, is_bold=tally.points > tally.points_lost)

    columns = [
        Column(title, format_name, lambda row: format_name(row).casefold(), False, MIN_NAME_WIDTH),
        create_count_column(gettext("Games"), attrgetter("game_count")),
        create_count_column(pgettext("games", "Won"), attrgetter("won_count")),
        Column(
            gettext("Points"), format_points, lambda row: row.points - row.points_lost, True, 90
        ),
    ]
    return Table(
        parent,
        columns,
        gettext("No finished games here yet. Play one, import some, or widen the filters."),
        on_activate=lambda tally: on_activate(tally.id),
        activates_on_click=True,
        row_height=row_height,
    )
