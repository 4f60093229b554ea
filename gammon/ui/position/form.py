"""The position editor's menus for the variant, side on turn, dice, cube and score."""

import tkinter as tk
from typing import Callable, Optional

from gammon.i18n import gettext
from gammon.projections.history import format_match_length
from gammon.rules.board import ROLLS, Board, Dice
from gammon.rules.notation import format_dice
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position import MAX_CUBE_VALUE, MAX_MATCH_LENGTH, Owner, Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import BACKGAMMON, VARIANTS, Variant
from gammon.ui.screen import get_variant_titles
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import configure_equal_columns, get_background_colour
from gammon.ui.widgets.controls import Dropdown

PENDING_DOUBLE = (0, 0)  # the dice menu's value for a double that has not been answered


class PositionForm(tk.Frame):
    def __init__(
        self,
        parent: tk.Misc,
        on_change: Callable[[], object],
        on_variant_change: Callable[[], object],
    ) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        # Supplies the fields that no menu edits, such as an XGID's beaver rule.
        self._loaded_record = PositionRecord(Position(BACKGAMMON, BACKGAMMON.start))
        dice_labels: dict[Optional[Dice], str] = {
            None: gettext("Not rolled"),
            PENDING_DOUBLE: gettext("Has doubled"),
            **{roll: gettext("Rolled {dice}").format(dice=format_dice(roll)) for roll in ROLLS},
        }
        owner_labels: dict[Optional[Owner], str] = {
            "centre": gettext("Cube centred"),
            "me": gettext("White's cube"),
            "opp": gettext("Black's cube"),
            None: gettext("No cube"),
        }
        cube_values = [1 << exponent for exponent in range(MAX_CUBE_VALUE.bit_length())]
        cube_labels = {
            value: gettext("Cube at {value}").format(value=value) for value in cube_values
        }
        side_labels = {WHITE: gettext("White on turn"), BLACK: gettext("Black on turn")}
        length_labels = {
            match_length: format_match_length(match_length)
            for match_length in range(MAX_MATCH_LENGTH + 1)
        }

        def handle_length_change() -> None:
            self._update_score_options()
            on_change()

        self.variant_menu = Dropdown(self, get_variant_titles(), on_variant_change)
        self.length_menu = Dropdown(self, length_labels, handle_length_change)
        self.side_menu = Dropdown(self, side_labels, on_change)
        self.dice_menu = Dropdown(self, dice_labels, on_change)
        self.owner_menu = Dropdown(self, owner_labels, on_change)
        self.cube_menu = Dropdown(self, cube_labels, on_change)
        self.score_menus = [Dropdown(self, {0: ""}, on_change) for _ in (WHITE, BLACK)]
        self.rule_menu = Dropdown(self, {False: ""}, on_change)
        configure_equal_columns(self, 2)
        for index, menu in enumerate(self.winfo_children()):
            menu.grid(row=index // 2, column=index % 2, sticky="ew", pady=scale_pixels(0))
        self._update_score_options()

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.variant_menu.value]

    def build_record(self, white_board: Board) -> PositionRecord:
        match_length, dice, is_rule_enabled = (
            self.length_menu.value,
            self.dice_menu.value,
            self.rule_menu.value,
        )
        scoring_context = ScoringContext(
            self.cube_menu.value,
            self.owner_menu.value,
            match_length,
            (self.score_menus[WHITE].value, self.score_menus[BLACK].value),
            crawford=is_rule_enabled and match_length > 0,
            jacoby=is_rule_enabled and match_length == 0,
        )
        is_doubled = dice == PENDING_DOUBLE
        position = Position(
            self.variant, white_board, None if is_doubled else dice, scoring_context
        )
        record = PositionRecord.create_from_white(position, self.side_menu.value, is_doubled)
        return self._loaded_record._replace(
            position=record.position, side=record.side, doubled=record.doubled
        )

    def load_record(self, record: PositionRecord) -> None:
        self._loaded_record = record
        variant, _, dice, scoring_context = record.white_position
        self.variant_menu.set_value(variant.name)
        self.side_menu.set_value(record.side)
        self.dice_menu.set_value(
            PENDING_DOUBLE if record.doubled else dice and (max(dice), min(dice))
        )
        self.owner_menu.set_value(scoring_context.owner)
        self.cube_menu.set_value(scoring_context.cube)
        self.length_menu.set_value(scoring_context.length)
        self._update_score_options()
        for menu, score in zip(self.score_menus, scoring_context.score):
            menu.set_value(score if scoring_context.length else 0)
        self.rule_menu.set_value(scoring_context.crawford or scoring_context.jacoby)

    def _update_score_options(self) -> None:
        match_length = self.length_menu.value
        templates = gettext("White has {score}"), gettext("Black has {score}")
        for menu, template in zip(self.score_menus, templates):
            menu.set_options(
                {score: template.format(score=score) for score in range(max(match_length, 1))}
            )
        self.rule_menu.set_options(
            {False: gettext("Not Crawford"), True: gettext("Crawford")}
            if match_length
            else {False: gettext("Not Jacoby"), True: gettext("Jacoby")}
        )
