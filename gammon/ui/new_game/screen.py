"""Configures a new match or a play-out, and lists the unfinished matches."""

import tkinter as tk
from functools import partial
from typing import Optional

from gammon.application import match_setup
from gammon.events.settings import NewGameChoices
from gammon.events.times import parse_local_time
from gammon.i18n import gettext
from gammon.projections import history
from gammon.projections.history import MatchRow
from gammon.rules.players import Level
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS, VariantName
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.new_game.form import NewGameForm
from gammon.ui.screen import Screen
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card, create_frame, set_visible
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.table import Cell, Column, Table


class NewGameScreen(Screen):
    section = ScreenId.NEW_GAME

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._record: Optional[PositionRecord] = None
        self._requested_choices: dict[str, object] = {}
        self._loaded_choices: Optional[NewGameChoices] = None
        heading = create_frame(self)
        heading.pack(fill="x", pady=(0, scale_pixels(10)))
        self._heading_label = Label(heading, size=24, bold=True)
        self._heading_label.pack(side="left")
        show_transcription = partial(app.show_screen, ScreenId.TRANSCRIPTION_FORM)
        Button(heading, gettext("Transcribe a match"), show_transcription).pack(side="right")
        form_card, content = create_card(self)
        form_card.pack(side="left", anchor="n", padx=(0, scale_pixels(12)))
        text = gettext(
            "Play this position from either side, as often as you like. It is practice, so it "
            "does not count in Results or Dice."
        )
        self._practice_label = Label(content, text, wrap=True)
        self._practice_label.grid(sticky="ew", pady=scale_pixels(4))
        self.form = NewGameForm(content, app)
        self.form.grid(sticky="ew")
        self.start_button = Button(
            content, gettext("Start the game"), self._start_match, primary=True
        )
        self.start_button.configure(height=scale_pixels(44))
        self.start_button.grid(sticky="ew", padx=scale_pixels(2), pady=(scale_pixels(16), 0))
        self._list_card, list_frame = create_card(self, gettext("Unfinished games"))
        self.unfinished_list: Table[MatchRow] = Table(
            list_frame,
            [Column("", self._format_unfinished_match, min_width=1, wraps=True)],
            on_activate=lambda row: app.play_match(row.id),
            activates_on_click=True,
        )
        self.unfinished_list.pack(fill="both", expand=True)

    def set_arguments(
        self,
        position_record: Optional[PositionRecord] = None,
        variant: Optional[VariantName] = None,
        level: Optional[Level] = None,
    ) -> None:
        """Offer to play `position_record` out, or a game of `variant` against `level`."""
        self._record = position_record
        choices: dict[str, object] = {"is_against_computer": True, "cube": None, "clock": "none"}
        if position_record:
            position = position_record.position
            variant = position.variant.name
            level = (self.app.settings.new_game or NewGameChoices()).play_out_level
            choices |= {
                "side": position_record.side ^ position_record.is_doubled,
                "cube": position.scoring_context.owner is not None,
                "sport_rules": False,
                "style": "balanced",
                "stake": 1,
                "dice": "app",
            }
        named_choices = {"variant": variant, "level": level}
        self._requested_choices = choices | {
            name: value for name, value in named_choices.items() if value
        }

    def on_show(self) -> None:
        app = self.app
        self._heading_label.set_text(
            gettext("Play it out") if self._record else gettext("New game")
        )
        set_visible(self._practice_label, self._record)
        choices = match_setup.load_choices(app.log, app.players, app.settings)
        self.form.show_choices(choices.copy(update=self._requested_choices), self._record)
        self._loaded_choices = self.form.read_choices(ignores_errors=True)
        self.unfinished_list.set_rows(history.list_unfinished_matches(app.log))
        if self.unfinished_list.rows and not self._record:
            self._list_card.pack(fill="both", expand=True)
        else:
            self._list_card.pack_forget()

    def on_hide(self) -> None:
        choices = self.form.read_choices(ignores_errors=True)
        try:
            if self._loaded_choices not in (None, choices):
                self._store_choices(choices)
        finally:  # if the log cannot be written, a second attempt to leave succeeds
            self._record, self._requested_choices, self._loaded_choices = None, {}, None

    def get_initial_focus(self) -> tk.Misc:
        return self.start_button

    def _format_unfinished_match(self, row: MatchRow) -> Cell:
        white_name, black_name = row.get_player_names(self.app.players)
        details = [gettext(VARIANTS[row.variant].title), history.format_match_length(row.length)]
        if row.started:
            details.append(parse_local_time(row.started).date().isoformat())
        title = gettext("{white} v {black}").format(white=white_name, black=black_name)
        return Cell(title, detail=" · ".join(details))

    def _start_match(self) -> None:
        app, choices = self.app, self.form.read_choices()
        match = match_setup.start_chosen_match(
            app.log, app.players, app.settings, choices, self._record
        )
        self._store_choices(choices)
        app.play_match(match.id)

    def _store_choices(self, choices: NewGameChoices) -> None:
        app = self.app
        if self._record:  # the other choices belong to the position
            values = {"player_name": choices.player_name, "play_out_level": choices.level}
            choices = match_setup.load_choices(app.log, app.players, app.settings).copy(
                update=values
            )
        app.change_settings(new_game=choices)
