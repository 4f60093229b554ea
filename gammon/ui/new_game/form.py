"""The fields of New game. They display a `NewGameChoices`, and only those that apply are shown."""

import re
import tkinter as tk
from functools import partial
from typing import Any, Callable, Optional, Union

from gammon.analysis.tutor import is_tutor_enabled
from gammon.application import match_setup
from gammon.errors import CommandRejectedError
from gammon.events.base import MAX_STAKE
from gammon.events.match_config import TimeControl
from gammon.events.settings import NewGameChoices
from gammon.i18n import gettext, pgettext
from gammon.projections.history import format_match_length
from gammon.rules.players import SIDE_NAMES
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS
from gammon.text.clock import describe_time_control, format_bank
from gammon.text.glossary import get_glossary
from gammon.text.level_names import get_level_descriptions, get_level_names, get_style_names
from gammon.ui.context import AppContext
from gammon.ui.screen import get_variant_titles
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_frame, get_background_colour, set_visible
from gammon.ui.widgets.controls import Dropdown, Entry, SegmentedButton, Switch
from gammon.ui.widgets.name_entry import NameEntry
from gammon.ui.widgets.tooltip import Tooltip, add_glossary_tooltip, format_glossary_terms

Control = Union[SegmentedButton[Any], Dropdown[Any], Switch]
MAX_OFFERED_LENGTH = 25
MAX_DELAY_SECONDS = 600
COLUMN_WIDTH = 190
VARIANT_COLUMN_COUNT = 4
_BANK_PATTERN = re.compile(r"([0-9]{1,3})(?::([0-5][0-9]))?")
_GLOSSARY_TERMS = {
    "length": "crawford",
    **{name: name for name in ("cube", "jacoby", "sport_rules")},
    "beavers": "beaver",
}


class NewGameForm(tk.Frame):
    """A grid of four columns: a title and a field, twice. A wide field spans the last three."""

    def __init__(self, parent: tk.Misc, app: AppContext) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self.controls: dict[str, Control] = {}  # by the field of `NewGameChoices`
        self._app = app
        self._choices = NewGameChoices()
        self._record: Optional[PositionRecord] = None
        self._title_labels: dict[tk.Widget, Label] = {}
        for column in (1, 3):
            self.columnconfigure(
                column, minsize=scale_pixels(COLUMN_WIDTH), weight=1, uniform="fields"
            )
        self._create_player_rows()
        self._create_rule_rows()
        for name, term in _GLOSSARY_TERMS.items():
            add_glossary_tooltip(self.controls[name], term)

    def show_choices(self, choices: NewGameChoices, record: Optional[PositionRecord]) -> None:
        """With a `record`, which fixes the game and its rules, those fields are hidden."""
        self._choices = choices.copy(update={"length": min(choices.length, MAX_OFFERED_LENGTH)})
        self._record = record
        self.name_entry.set_value(choices.player_name)
        self.friend_entry.set_value(choices.friend_name)
        self.stake_entry.set_value(str(choices.stake))
        self.bank_entry.set_value(format_bank(choices.custom_clock.bank_seconds))
        self.delay_entry.set_value(str(choices.custom_clock.delay_seconds))
        self._update_fields()

    def read_choices(self, ignores_errors: bool = False) -> NewGameChoices:
        """An invalid entry raises CommandRejectedError, unless it is hidden or `ignores_errors`."""
        values: dict[str, object] = {
            "player_name": self.name_entry.value,
            "friend_name": self.friend_entry.value,
        }
        parsers: list[tuple[str, Entry, Callable[[], object]]] = [
            ("stake", self.stake_entry, self._parse_stake),
            ("custom_clock", self.bank_entry, self._parse_custom_clock),
        ]
        for name, entry, parse_value in parsers:
            try:
                values[name] = parse_value()
            except CommandRejectedError:
                if entry.winfo_manager() and not ignores_errors:
                    raise
        return self._choices.copy(update=values)

    def _create_player_rows(self) -> None:
        self._add_buttons("variant", gettext("Game"), get_variant_titles(), VARIANT_COLUMN_COUNT)
        self._variant_label = self._add_note()
        Tooltip(self._variant_label, lambda x, y: self._format_win_name_tooltip())
        opponent_labels = {True: gettext("The computer"), False: gettext("A friend on this device")}
        self._add_buttons("is_against_computer", gettext("Opponent"), opponent_labels, 2)
        self._add_dropdown("level", gettext("Level"), get_level_names(), 1)
        self._add_dropdown("style", gettext("Style"), get_style_names(), 3)
        self._level_label = self._add_note()
        list_names = partial(match_setup.list_known_names, self._app.log, self._app.players)
        self.name_entry = NameEntry(self, list_names)
        self._add_field(gettext("Your name"), self.name_entry, 1)
        self._add_dropdown("side", gettext("Colour"), dict(enumerate(map(gettext, SIDE_NAMES))), 3)
        self.friend_entry = NameEntry(self, list_names)
        self._add_field(gettext("Their name"), self.friend_entry, 1)

    def _create_rule_rows(self) -> None:
        lengths = {length: format_match_length(length) for length in range(MAX_OFFERED_LENGTH + 1)}
        self._add_dropdown("length", gettext("Length"), lengths, 1)
        self.stake_entry = Entry(self)
        self._add_field(gettext("Stake"), self.stake_entry, 3)
        dice_labels = {"app": gettext("The app's"), "typed": gettext("Real dice")}
        self._add_dropdown("dice", gettext("Dice"), dice_labels, 1)
        clock_labels = {
            "none": pgettext("clock", "None"),
            "tournament": pgettext("clock", "Tournament"),
            "speed": pgettext("clock", "Speed"),
            "custom": pgettext("clock", "Custom"),
        }
        self._add_dropdown("clock", gettext("Clock"), clock_labels, 3)
        self.bank_entry = Entry(self)
        self._add_field(pgettext("clock", "Bank"), self.bank_entry, 1)
        self.delay_entry = Entry(self)
        self._add_field(pgettext("clock", "Delay"), self.delay_entry, 3)
        self._clock_label = self._add_note()
        self._rules_row = create_frame(self)
        self._add_field(gettext("Rules"), self._rules_row, 1, is_wide=True)
        switch_titles = {
            "cube": gettext("Cube"),
            "sport_rules": gettext("Sport rules"),
            "jacoby": gettext("Jacoby"),
            "beavers": gettext("Beavers"),
        }
        for column, (name, title) in enumerate(switch_titles.items()):
            switch = Switch(self._rules_row, title, False, partial(self._handle_change, name))
            switch.grid(row=0, column=column, padx=(0, scale_pixels(8)))
            self.controls[name] = switch

    def _add_buttons(
        self, name: str, title: str, labels: dict[Any, str], column_count: int
    ) -> None:
        on_change, value = partial(self._handle_change, name), getattr(self._choices, name)
        buttons = SegmentedButton(self, labels, value, on_change, column_count=column_count)
        self.controls[name] = buttons
        self._add_field(title, buttons, 1, is_wide=True)

    def _add_dropdown(self, name: str, title: str, labels: dict[Any, str], column: int) -> None:
        dropdown = self.controls[name] = Dropdown(self, labels, partial(self._handle_change, name))
        self._add_field(title, dropdown, column)

    def _add_field(self, title: str, field: tk.Widget, column: int, is_wide: bool = False) -> None:
        """Add `field` to a new row if `column` is 1, and otherwise to the last row."""
        row, padding_y = self.grid_size()[1] - (column > 1), (scale_pixels(8), 0)
        label = self._title_labels[field] = Label(self, title, muted=True)
        padding_x = scale_pixels(14 if column > 1 else 0), scale_pixels(8)
        label.grid(row=row, column=column - 1, sticky="w", padx=padding_x, pady=padding_y)
        field.grid(row=row, column=column, columnspan=3 if is_wide else 1, sticky="ew")
        field.grid(padx=scale_pixels(2 if isinstance(field, Entry) else 0), pady=padding_y)

    def _add_note(self) -> Label:
        label = Label(self, size=12, muted=True, wrap=True)
        label.grid(column=1, columnspan=3, sticky="ew", padx=scale_pixels(2), pady=scale_pixels(2))
        return label

    def _handle_change(self, name: str) -> None:
        value = self.controls[name].value
        changes = {name: value}
        if name == "variant" and value != self._choices.variant:
            changes["cube"] = None  # each variant has its own default
        elif name == "cube" and not value and match_setup.has_sport_rules(self._choices):
            changes["sport_rules"] = False  # they include the cube
        self._choices = self._choices.copy(update=changes)
        self._update_fields()

    def _update_fields(self) -> None:
        choices, variant = self._choices, VARIANTS[self._choices.variant]
        defaults = {"style": match_setup.get_style(choices), "cube": match_setup.has_cube(choices)}
        for name, control in self.controls.items():
            if control.value != (value := defaults.get(name, getattr(choices, name))):
                control.set_value(value)  # type: ignore[arg-type]
        sentences = [get_level_descriptions()[choices.level]]
        if is_tutor_enabled(self._app.settings, choices.level):
            sentences.append(gettext("A tutor watches your moves."))
        self._level_label.set_text(" ".join(sentences))
        self._variant_label.set_text(gettext(variant.description))
        if choices.clock == "custom":
            self._clock_label.set_text(
                gettext("Each move has a delay in seconds; then the player's bank of minutes runs.")
            )
        elif time_control := match_setup.get_time_control(choices):
            self._clock_label.set_text(describe_time_control(time_control))
        for field, is_visible in self._get_field_visibility().items():
            set_visible(field, is_visible)
            if field in self._title_labels:
                set_visible(self._title_labels[field], is_visible)

    def _get_field_visibility(self) -> dict[tk.Widget, object]:
        choices, record, controls = self._choices, self._record, self.controls
        variant, is_money_game = VARIANTS[choices.variant], not record and not choices.length
        has_money_cube = is_money_game and match_setup.has_cube(choices)
        return {
            controls["variant"]: not record,
            self._variant_label: not record,
            controls["level"]: choices.is_against_computer,
            controls["style"]: choices.is_against_computer,
            self._level_label: choices.is_against_computer,
            self.friend_entry: not choices.is_against_computer,
            controls["length"]: not record,
            self.stake_entry: is_money_game,
            controls["clock"]: not record,
            self.bank_entry: choices.clock == "custom",
            self.delay_entry: choices.clock == "custom",
            self._clock_label: choices.clock != "none",
            self._rules_row: match_setup.can_choose_cube(record) if record else variant.allows_cube,
            controls["sport_rules"]: variant.has_sport_rules and not record,
            controls["jacoby"]: has_money_cube,
            controls["beavers"]: has_money_cube,
        }

    def _format_win_name_tooltip(self) -> str:
        win_names = VARIANTS[self._choices.variant].win_names
        return format_glossary_terms(*(name for name in win_names if name in get_glossary()))

    def _parse_stake(self) -> int:
        message = gettext("The stake is a whole number from 1 to {maximum:,}.")
        return _parse_integer(self.stake_entry.value, 1, MAX_STAKE, message)

    def _parse_custom_clock(self) -> TimeControl:
        regex_match = _BANK_PATTERN.fullmatch(self.bank_entry.value.strip())
        minutes, seconds = map(int, regex_match.groups("0")) if regex_match else (0, 0)
        if not minutes and not seconds:
            raise CommandRejectedError(
                gettext("The bank is from 0:01 to 999 minutes, written as 5 or as 2:30.")
            )
        message = gettext("The delay is a whole number of seconds from 0 to {maximum}.")
        delay_seconds = _parse_integer(self.delay_entry.value, 0, MAX_DELAY_SECONDS, message)
        return TimeControl(delay_seconds=delay_seconds, bank_seconds=60 * minutes + seconds)


def _parse_integer(text: str, minimum: int, maximum: int, error_template: str) -> int:
    text = text.strip()
    if not (text.isdecimal() and len(text) < 10 and minimum <= int(text) <= maximum):
        raise CommandRejectedError(error_template.format(maximum=maximum))
    return int(text)
