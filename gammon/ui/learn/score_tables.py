"""The reference tables: match equities, take points and gammon values by score."""

import tkinter as tk
from typing import Optional

from gammon.i18n import format_number, gettext
from gammon.lessons.score_table import (
    AwayScore,
    Quantity,
    compute_quantity,
    create_scoring_context,
    list_away_scores,
)
from gammon.projections.history import format_match_length
from gammon.rules.variants import BACKGAMMON, Variant
from gammon.text.scores import format_away_score
from gammon.ui.analysis_panel.heat_map import HeatMap, HeatMapCell
from gammon.ui.drawing import mix_colours
from gammon.ui.learn.score_text import describe_score, describe_table, get_table_titles
from gammon.ui.screen import pack_horizontally
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_frame, get_background_colour
from gammon.ui.widgets.controls import Dropdown

MATCH_LENGTHS = (5, 7, 11, 15, 25)
DEFAULT_MATCH_LENGTH = 11
MAX_PRECISE_LENGTH = 15  # longer matches have room for one digit less
MAX_COLOUR_FRACTION = 0.45
# The value that has no colour, and the difference from it that has the full favourable colour.
_COLOUR_SCALES: dict[Quantity, tuple[float, float]] = {
    "match_equity": (0.5, 0.5),
    "take_point": (0.2, -0.2),
    "gammon_value": (0.5, 0.5),
}


class ScoreTables(tk.Frame):
    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._variant = BACKGAMMON
        self._scores: list[AwayScore] = []
        controls = create_frame(self)
        self._table_dropdown = Dropdown(controls, get_table_titles(BACKGAMMON), self._draw_table)
        lengths = {length: format_match_length(length) for length in MATCH_LENGTHS}
        self._length_dropdown = Dropdown(controls, lengths, self._draw_table)
        self._length_dropdown.set_value(DEFAULT_MATCH_LENGTH)
        pack_horizontally(self._table_dropdown, self._length_dropdown)
        self._legend_label = Label(self, size=12, muted=True, wrap=True)
        self.heat_map = HeatMap(self, self._describe_cell)
        self._cell_label = Label(self, size=13, wrap=True)
        for row, widget in enumerate(self.winfo_children()):
            widget.grid(row=row, sticky="nsew", pady=(scale_pixels(4 if row else 0), 0))
        self.columnconfigure(0, weight=1)
        self.rowconfigure(2, weight=1)
        self.rowconfigure(3, minsize=scale_pixels(42))

    def show_variant(self, variant: Variant) -> None:
        self._variant = variant
        self._table_dropdown.set_options(get_table_titles(variant))
        self._draw_table()

    def _draw_table(self) -> None:
        variant, (quantity, cube) = self._variant, self._table_dropdown.value
        self._scores = scores = list_away_scores(variant, self._length_dropdown.value)

        def build_cell(own: AwayScore, opponent: AwayScore) -> HeatMapCell:
            context = create_scoring_context(variant, own, opponent, cube)
            return self._format_cell(quantity, compute_quantity(variant, context, quantity))

        self.heat_map.set_cells(
            [
                format_away_score(*score) if variant.allows_cube else str(score[0])
                for score in scores
            ],
            [[build_cell(own, opponent) for opponent in scores] for own in scores],
        )
        self._legend_label.set_text(describe_table(variant, quantity))
        self._cell_label.set_text(gettext("Select a cell."))
        if self.heat_map.selected_index:
            self._describe_cell(*self.heat_map.selected_index)

    def _format_cell(self, quantity: Quantity, value: Optional[float]) -> HeatMapCell:
        colours = theme.colours
        if value is None:
            return HeatMapCell("", colours.card, "")
        neutral_value, full_difference = _COLOUR_SCALES[quantity]
        advantage = (value - neutral_value) / full_difference
        colour = colours.series[0] if advantage > 0 else colours.bad
        digit_count = int(self._length_dropdown.value <= MAX_PRECISE_LENGTH)
        return HeatMapCell(
            format_number(value, f".{digit_count + 1}f")
            if quantity == "gammon_value"
            else format_number(100 * value, f".{digit_count}f"),
            mix_colours(colours.page, colour, MAX_COLOUR_FRACTION * min(abs(advantage), 1)),
            "",
        )

    def _describe_cell(self, row: int, column: int) -> None:
        _, cube = self._table_dropdown.value
        own, opponent = self._scores[row], self._scores[column]
        context = create_scoring_context(self._variant, own, opponent, cube)
        self._cell_label.set_text(describe_score(self._variant, context))
