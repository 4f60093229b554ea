"""Configures a new match, and lists the unfinished ones."""

import tkinter as tk
from typing import Optional, TypeVar

from gammon.analysis.tutor import is_tutor_enabled
from gammon.errors import CommandRejectedError
from gammon.events.base import MAX_NAME_LENGTH, MAX_STAKE
from gammon.events.log import parse_local_time
from gammon.events.match_config import MatchConfig, PlayerConfig
from gammon.i18n import gettext, gettext_noop
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.profile import get_or_create_player
from gammon.projections import history
from gammon.projections.history import MatchRow
from gammon.projections.profile import COMPUTER
from gammon.rules.players import BLACK, LEVELS, SIDE_NAMES, STYLES, WHITE, Level, Style
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS, Variant, VariantName
from gammon.text.glossary import get_glossary
from gammon.text.level_names import get_level_names, get_style_names
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.screen import Screen, get_variant_titles
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card, create_frame, set_visible
from gammon.ui.widgets.controls import Button, Dropdown, Entry, SegmentedButton, Switch
from gammon.ui.widgets.tooltip import Tooltip, add_glossary_tooltip, format_glossary_terms
from gammon.ui.widgets.wrapped_list import RowContent, WrappedList

WidgetT = TypeVar("WidgetT", bound=tk.Widget)
MAX_OFFERED_LENGTH = 25
VARIANT_DESCRIPTIONS = {
    "backgammon": gettext_noop("The standard game: race home, block and hit."),
    "narde": gettext_noop("No hitting; a win is oin or mars. Also sold as Narde (Feuga)."),
    "nackgammon": gettext_noop("Backgammon with four back checkers: a longer, subtler game."),
}
LEVEL_DESCRIPTIONS = {
    "beginner": gettext_noop("Makes a newcomer's mistakes."),
    "casual": gettext_noop("Plays like a friend who knows the rules."),
    "intermediate": gettext_noop("A steady club player."),
    "expert": gettext_noop("Rarely goes wrong."),
    "master": gettext_noop("Looks two turns ahead."),
    "grandmaster": gettext_noop("Looks three turns ahead, at full strength."),
}


class NewGameScreen(Screen):
    section = ScreenId.NEW_GAME

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._position_record: Optional[PositionRecord] = None
        self._requested_variant: Optional[VariantName] = None
        self._requested_level: Optional[Level] = None
        self._row_labels: dict[tk.Widget, Label] = {}
        self.create_heading(gettext("New game"))
        form_card, self._form = create_card(self)
        form_card.pack(side="left", fill="y", padx=(0, scale_pixels(12)))
        self._form.columnconfigure(1, minsize=scale_pixels(460))
        self._create_opponent_rows()
        self._create_rule_rows()
        list_card, list_frame = create_card(self, gettext("Unfinished games"))
        list_card.pack(fill="both", expand=True)
        self.unfinished_list: WrappedList[MatchRow] = WrappedList(
            list_frame,
            self._format_unfinished_match,
            on_activate=lambda row: app.play_match(row.id),
            empty_text=gettext("Games that you leave unfinished wait here."),
        )
        self.unfinished_list.pack(fill="both", expand=True)

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.variant_selector.value]

    def set_arguments(
        self,
        position_record: Optional[PositionRecord] = None,
        variant: Optional[VariantName] = None,
        level: Optional[Level] = None,
    ) -> None:
        self._requested_level = level
        self._position_record, self._requested_variant = position_record, variant
        if position_record:
            self.side_selector.set_value(position_record.side ^ position_record.doubled)
            self._requested_variant = position_record.position.variant.name

    def on_show(self) -> None:
        self._load_defaults()
        self.unfinished_list.set_rows(history.list_unfinished_matches(self.app.log))
        self._handle_variant_change()

    def on_hide(self) -> None:
        self._position_record = self._requested_variant = self._requested_level = None

    def get_initial_focus(self) -> tk.Misc:
        return self.start_button

    def _create_opponent_rows(self) -> None:
        form, on_change = self._form, self._update_form
        self._origin_label = self._add_row(
            gettext("From"), Label(form, gettext("The position that you chose, with its score."))
        )
        self.variant_selector: SegmentedButton[VariantName] = self._add_row(
            gettext("Game"),
            SegmentedButton(
                form,
                get_variant_titles(),
                "backgammon",
                self._handle_variant_change,
                column_count=3,
            ),
        )
        self.variant_label = self._add_row("", Label(form, size=12, muted=True, wrap=True))
        Tooltip(self.variant_label, lambda x, y: self._format_win_name_tooltip())
        opponent_labels = {True: gettext("The computer"), False: gettext("A friend on this device")}
        self.computer_selector = self._add_row(
            gettext("Opponent"),
            SegmentedButton(form, opponent_labels, True, on_change, column_count=2),
        )
        level_labels = {level: get_level_names()[level] for level in LEVELS}
        self.level_selector: SegmentedButton[Level] = self._add_row(
            gettext("Level"),
            SegmentedButton(form, level_labels, "casual", on_change, column_count=3),
        )
        self.level_label = self._add_row("", Label(form, size=12, muted=True, wrap=True))
        style_labels = {style: get_style_names()[style] for style in STYLES}
        self.style_selector: SegmentedButton[Style] = self._add_row(
            gettext("Style"), SegmentedButton(form, style_labels, "adventurous", column_count=2)
        )
        player_row = self._add_row(gettext("Your name"), create_frame(form))
        self.name_entry = Entry(player_row, max_length=MAX_NAME_LENGTH)
        self.name_entry.pack(side="left", fill="x", expand=True, padx=(0, scale_pixels(8)))
        side_labels = {side: gettext(name) for side, name in enumerate(SIDE_NAMES)}
        self.side_selector = SegmentedButton(player_row, side_labels, WHITE, column_count=2)
        self.side_selector.pack(side="left")
        self.friend_entry = self._add_row(
            gettext("Their name"), Entry(form, max_length=MAX_NAME_LENGTH)
        )

    def _create_rule_rows(self) -> None:
        form, on_change = self._form, self._update_form
        self._length_row = self._add_row(gettext("Length"), create_frame(form))
        length_labels = {
            match_length: history.format_match_length(match_length)
            for match_length in range(MAX_OFFERED_LENGTH + 1)
        }
        self.length_dropdown = Dropdown(self._length_row, length_labels, on_change)
        self._stake_label = Label(self._length_row, gettext("Stake"), muted=True)
        self.stake_entry = Entry(self._length_row, width=100)
        self.stake_entry.set_value("1")
        self._length_row.columnconfigure(0, weight=1)
        self.length_dropdown.grid(row=0, column=0, sticky="ew")
        self._stake_label.grid(row=0, column=1, padx=(scale_pixels(16), scale_pixels(8)))
        self.stake_entry.grid(row=0, column=2)
        self._rules_row = self._add_row(gettext("Rules"), create_frame(form))
        self.cube_switch = Switch(self._rules_row, gettext("Cube"), True, on_change)
        self.sport_switch = Switch(
            self._rules_row, gettext("Sport rules"), False, self._handle_sport_change
        )
        self.jacoby_switch = Switch(self._rules_row, gettext("Jacoby rule"), False)
        for column, switch in enumerate((self.cube_switch, self.sport_switch, self.jacoby_switch)):
            switch.grid(row=0, column=column, padx=(0, scale_pixels(6)))
        add_glossary_tooltip(self.cube_switch, "cube")
        add_glossary_tooltip(self.jacoby_switch, "jacoby")
        add_glossary_tooltip(self.length_dropdown, "crawford")
        add_glossary_tooltip(self.sport_switch, "sport_rules")
        self.start_button = Button(form, gettext("Start the game"), self._start_match, primary=True)
        self.start_button.configure(height=scale_pixels(44))
        self.start_button.grid(
            column=1, sticky="ew", padx=scale_pixels(2), pady=(scale_pixels(18), 0)
        )

    def _add_row(self, title: str, widget: WidgetT) -> WidgetT:
        row = len(self._row_labels)
        label = self._row_labels[widget] = Label(self._form, title, 14 if title else 8, muted=True)
        vertical_padding = (
            (scale_pixels(12 if row > 1 else 4), 0) if title else (scale_pixels(3), 0)
        )
        label.grid(row=row, column=0, sticky="w", padx=(0, scale_pixels(12)), pady=vertical_padding)
        horizontal_padding = 0 if isinstance(widget, SegmentedButton) else scale_pixels(2)
        widget.grid(row=row, column=1, sticky="ew", padx=horizontal_padding, pady=vertical_padding)
        return widget

    def _format_unfinished_match(self, row: MatchRow) -> RowContent:
        white_name, black_name = row.get_player_names(self.app.players)
        details = [gettext(VARIANTS[row.variant].title), history.format_match_length(row.length)]
        if row.started:
            details.append(parse_local_time(row.started).date().isoformat())
        title = gettext("{white} v {black}").format(white=white_name, black=black_name)
        return RowContent(title, " · ".join(details))

    def _load_defaults(self) -> None:
        """Copy the players, variant, length and level of the latest match."""
        latest_match = history.find_latest_match(self.app.log)
        human_names: list[str] = []
        if latest_match:
            levels = latest_match.white_level, latest_match.black_level
            player_names = latest_match.get_player_names(self.app.players)
            human_names = [name for name, level in zip(player_names, levels) if not level]
            self.variant_selector.set_value(VARIANTS[latest_match.variant].name)
            self.length_dropdown.set_value(min(latest_match.length, MAX_OFFERED_LENGTH))
            self.level_selector.set_value(
                next((level for level in LEVELS if level in levels), "casual")
            )
        self.name_entry.set_value(human_names[0] if human_names else gettext("Player"))
        self.friend_entry.set_value(human_names[1] if len(human_names) > 1 else gettext("Guest"))
        if self._requested_variant:
            self.variant_selector.set_value(self._requested_variant)
        if self._requested_level:
            self.level_selector.set_value(self._requested_level)

    def _handle_variant_change(self) -> None:
        if self.variant.plays_opening_throw or self._position_record:
            self.sport_switch.set_value(False)
        self._handle_sport_change()

    def _handle_sport_change(self) -> None:
        has_cube = self.app.settings.doubling and self.variant.has_cube_by_default
        if record := self._position_record:
            has_cube = (
                self.app.settings.doubling and record.position.scoring_context.owner is not None
            )
        self.cube_switch.set_value(has_cube or self.sport_switch.value)
        self._update_form()

    def _update_form(self) -> None:
        """Show only the fields that apply."""
        if not self.cube_switch.value:
            self.sport_switch.set_value(False)  # sport rules include the cube
        is_computer, record = self.computer_selector.value, self._position_record
        sentences = [gettext(LEVEL_DESCRIPTIONS[self.level_selector.value])]
        if is_tutor_enabled(self.app.settings, self.level_selector.value):
            sentences.append(gettext("A tutor watches your moves."))
        self.level_label.set_text(" ".join(sentences))
        self.variant_label.set_text(gettext(VARIANT_DESCRIPTIONS[self.variant.name]))
        row_visibility: dict[tk.Widget, object] = {
            self._origin_label: record,
            self.variant_selector: not record,
            self.variant_label: not record,
            self.level_selector: is_computer,
            self.level_label: is_computer,
            self.style_selector: is_computer,
            self.friend_entry: not is_computer,
            self._length_row: not record,
            self._rules_row: not record or _has_unused_cube(record),
        }
        for widget, is_visible in row_visibility.items():
            set_visible(widget, is_visible)
            set_visible(self._row_labels[widget], is_visible)
        set_visible(self._stake_label, self._is_money_game())
        set_visible(self.stake_entry, self._is_money_game())
        set_visible(self.jacoby_switch, self._is_money_game() and self.cube_switch.value)
        set_visible(self.sport_switch, not record and not self.variant.plays_opening_throw)

    def _format_win_name_tooltip(self) -> str:
        return format_glossary_terms(
            *(name for name in self.variant.win_names if name in get_glossary())
        )

    def _is_money_game(self) -> bool:
        return not self._position_record and not self.length_dropdown.value

    def _start_match(self) -> None:
        config, record = self._build_config(), self._position_record
        if not record:
            self.app.play_match(MatchAggregate.start_match(self.app.log, config).id)
            return
        position = record.position
        if _has_unused_cube(record):
            owner = (position.scoring_context.owner or "centre") if config.doubling else None
            position = position._replace(
                scoring_context=position.scoring_context._replace(owner=owner)
            )
        match = MatchAggregate.start_match(self.app.log, config, position, record.side)
        if record.doubled:
            match.execute_command(commands.Double(), by="auto")
        self.app.play_match(match.id)

    def _build_config(self) -> MatchConfig:
        settings, has_cube = self.app.settings, self.cube_switch.value
        stake = self._parse_stake() if self._is_money_game() else 1
        player = self._create_human_config(self.name_entry.value)
        if self.computer_selector.value:
            level, style = self.level_selector.value, self.style_selector.value
            opponent = PlayerConfig(player=COMPUTER, level=level, style=style)
        else:
            opponent = self._create_human_config(self.friend_entry.value)
        if player == opponent:
            raise CommandRejectedError(gettext("The two players need different names."))
        return MatchConfig(
            variant=self.variant.name,
            seats=(opponent, player) if self.side_selector.value == BLACK else (player, opponent),
            length=self.length_dropdown.value,
            stake=stake,
            doubling=has_cube,
            jacoby=self._is_money_game() and has_cube and self.jacoby_switch.value,
            first_move=settings.first_move,
            dice=settings.dice,
            sport_rules=self.sport_switch.value or None,
        )

    def _parse_stake(self) -> int:
        text = self.stake_entry.value.strip()
        if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_STAKE):
            message = gettext("The stake is a whole number from 1 to {maximum:,}.")
            raise CommandRejectedError(message.format(maximum=MAX_STAKE))
        return int(text)

    def _create_human_config(self, name: str) -> PlayerConfig:
        player_id = get_or_create_player(self.app.log, self.app.players, name)
        if player_id == COMPUTER:
            raise CommandRejectedError(gettext("That is the computer's name; choose another."))
        return PlayerConfig(player=player_id)


def _has_unused_cube(record: PositionRecord) -> bool:
    """Return whether the position can be played either with or without the cube."""
    return record.position.scoring_context.cube == 1 and not record.doubled
