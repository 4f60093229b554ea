"""The position editor's menus for the variant, side on turn, dice, cube and score."""

import tkinter as tk
from typing import Callable, NamedTuple, Optional

from gammon.i18n import gettext
from gammon.projections.history import format_match_length
from gammon.rules.board import ROLLS, Board, Dice
from gammon.rules.notation import format_dice
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position import MAX_CUBE_VALUE, Owner, Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS, Variant
from gammon.ui.screen import get_variant_titles
from gammon.ui.widgets.basic import configure_equal_columns, get_background_colour, set_visible
from gammon.ui.widgets.controls import Dropdown

PENDING_DOUBLE = (0, 0)  # the dice menu's value for a double that has not been answered
MAX_OFFERED_CUBE_VALUE = 64
MAX_OFFERED_LENGTH = 25
CubeState = tuple[Optional[Owner], int]  # the owner as White sees it, and the value


class _Rules(NamedTuple):
    crawford: bool = False
    jacoby: bool = False
    allows_beavers: bool = False


class PositionForm(tk.Frame):
    """Shows only the menus that apply. A loaded value that no menu offers is added to its menu."""

    def __init__(
        self,
        parent: tk.Misc,
        on_change: Callable[[], object],
        on_variant_change: Callable[[], object],
    ) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._cube_limit = MAX_CUBE_VALUE  # of a loaded record; no menu edits it
        dice_labels: dict[Optional[Dice], str] = {
            None: gettext("Not rolled"),
            PENDING_DOUBLE: gettext("Has doubled"),
            **{roll: gettext("Rolled {dice}").format(dice=format_dice(roll)) for roll in ROLLS},
        }
        side_labels = {WHITE: gettext("White on turn"), BLACK: gettext("Black on turn")}

        def handle_change() -> None:
            self._update_menus()
            on_change()

        self.variant_menu = Dropdown(self, get_variant_titles(), on_variant_change)
        self.length_menu = Dropdown(self, _get_length_labels(0), handle_change)
        self.side_menu = Dropdown(self, side_labels, on_change)
        self.dice_menu = Dropdown(self, dice_labels, on_change)
        self.score_menus = [Dropdown(self, {0: ""}, handle_change) for _ in (WHITE, BLACK)]
        self.cube_menu = Dropdown(self, _get_cube_labels(("centre", 1)), handle_change)
        self.rule_menu = Dropdown(self, {_Rules(): ""}, on_change)
        configure_equal_columns(self, 2)
        for index, menu in enumerate(self.winfo_children()):
            menu.grid(row=index // 2, column=index % 2, sticky="ew")
        self._update_menus()

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.variant_menu.value]

    def select_variant(self, variant: Variant) -> None:
        """Select `variant`, with the cube that its games start with."""
        self.variant_menu.set_value(variant.name)
        self.cube_menu.set_value(("centre" if variant.has_cube_by_default else None, 1))
        self._update_menus()

    def build_record(self, white_board: Board) -> PositionRecord:
        (owner, cube), dice = self.cube_menu.value, self.dice_menu.value
        scoring_context = ScoringContext(
            cube,
            owner,
            self.length_menu.value,
            (self.score_menus[WHITE].value, self.score_menus[BLACK].value),
            cube_limit=self._cube_limit,
            **self.rule_menu.value._asdict(),
        )
        is_doubled = dice == PENDING_DOUBLE
        position = Position(
            self.variant, white_board, None if is_doubled else dice, scoring_context
        )
        return PositionRecord.create_from_white(position, self.side_menu.value, is_doubled)

    def load_record(self, record: PositionRecord) -> None:
        variant, _, dice, context = record.white_position
        self._cube_limit = context.cube_limit
        self.variant_menu.set_value(variant.name)
        self.side_menu.set_value(record.side)
        self.dice_menu.set_value(
            PENDING_DOUBLE if record.is_doubled else dice and (max(dice), min(dice))
        )
        self.cube_menu.set_options(_get_cube_labels((context.owner, context.cube)))
        self.cube_menu.set_value((context.owner, context.cube))
        self.length_menu.set_options(_get_length_labels(context.length))
        self.length_menu.set_value(context.length)
        self._update_menus()
        for menu, score in zip(self.score_menus, context.score):
            menu.set_value(score if context.length else 0)
        self._update_menus()
        is_match = context.length > 0
        rules = _Rules(context.crawford, context.jacoby, context.allows_beavers)
        self.rule_menu.set_value(
            _Rules(crawford=rules.crawford) if is_match else rules._replace(crawford=False)
        )

    def _update_menus(self) -> None:
        match_length = self.length_menu.value
        templates = gettext("White has {score}"), gettext("Black has {score}")
        for menu, template in zip(self.score_menus, templates):
            menu.set_options(
                {score: template.format(score=score) for score in range(max(match_length, 1))}
            )
            set_visible(menu, match_length)
        self.rule_menu.set_options(_get_rule_labels(match_length > 0))
        if match_length and match_length - 1 not in [menu.value for menu in self.score_menus]:
            self.rule_menu.set_value(_Rules())
            set_visible(self.rule_menu, False)
        else:
            set_visible(self.rule_menu, self.cube_menu.value[0])
        set_visible(self.cube_menu, self.variant.allows_cube)


def _get_length_labels(loaded_length: int) -> dict[int, str]:
    lengths = [*range(MAX_OFFERED_LENGTH + 1), loaded_length]
    return {length: format_match_length(length) for length in lengths}


def _get_cube_labels(loaded_cube: CubeState) -> dict[CubeState, str]:
    templates: dict[Optional[Owner], str] = {
        "centre": gettext("Cube centred at {value}"),
        "me": gettext("White's cube at {value}"),
        "opp": gettext("Black's cube at {value}"),
    }
    labels: dict[CubeState, str] = {
        ("centre", 1): gettext("Cube centred"),
        (None, 1): gettext("No cube"),
    }
    values = [1 << exponent for exponent in range(1, MAX_OFFERED_CUBE_VALUE.bit_length())]
    owners: tuple[Owner, ...] = "me", "opp"
    for owner, value in [*((owner, value) for owner in owners for value in values), loaded_cube]:
        labels.setdefault((owner, value), templates.get(owner, "").format(value=value))
    return labels


def _get_rule_labels(is_match: bool) -> dict[_Rules, str]:
    if is_match:
        return {
            _Rules(): gettext("After Crawford"),
            _Rules(crawford=True): gettext("Crawford game"),
        }
    return {
        _Rules(): gettext("Plain rules"),
        _Rules(jacoby=True): gettext("Jacoby"),
        _Rules(allows_beavers=True): gettext("Beavers"),
        _Rules(jacoby=True, allows_beavers=True): gettext("Jacoby, beavers"),
    }
