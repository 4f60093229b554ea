"""A card that recomputes the rolls of a finished match from its seed."""

import tkinter as tk

from gammon.application.maintenance import verify_rolls
from gammon.events.dice import hash_seed
from gammon.i18n import gettext, ngettext
from gammon.projections.history import MatchRow, list_matches_with_revealed_seeds
from gammon.projections.timeline import Timeline
from gammon.text.records import format_start_time
from gammon.ui.context import AppContext
from gammon.ui.screen import pack_horizontally
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_card
from gammon.ui.widgets.controls import Button, Dropdown

MAX_LISTED_MATCH_COUNT = 50  # `gammon verify` checks all of them
SHOWN_HASH_LENGTH = 12


class SeedCheckCard:
    def __init__(self, parent: tk.Misc, app: AppContext) -> None:
        self._app = app
        self.frame, content = create_card(parent)
        self._match_menu: Dropdown[str] = Dropdown(content, {"": ""}, width=320)
        self._check_button = Button(content, gettext("Check its dice"), self._verify_seed)
        pack_horizontally(self._match_menu, self._check_button)
        self._outcome_label = Label(content, size=13, muted=True, wrap=True)
        self._outcome_label.pack(side="left", fill="x", expand=True, padx=(scale_pixels(8), 0))

    def update_matches(self) -> None:
        rows = list_matches_with_revealed_seeds(self._app.log, MAX_LISTED_MATCH_COUNT)
        match_labels = {row.id: self._format_match(row) for row in rows}
        self._match_menu.set_options(match_labels or {"": gettext("No finished match yet")})
        self._check_button.set_enabled(rows)
        self._outcome_label.set_text(
            gettext(
                "Is the computer cheating? A match's dice are sealed before its first move, and "
                "the computer never sees them. Recompute every roll from the seed."
            )
        )

    def _format_match(self, row: MatchRow) -> str:
        white_name, black_name = row.get_player_names(self._app.players)
        label = gettext("{time}  {white} v {black}")
        return label.format(time=format_start_time(row.started), white=white_name, black=black_name)

    def _verify_seed(self) -> None:
        timeline = Timeline.load_match(self._app.log, self._match_menu.value)
        roll_count, mismatched_versions = verify_rolls(timeline)
        seed = timeline.state.config.seed or ""
        if mismatched_versions:
            message = gettext("Rolls that differ from the seed: {wrong_count} of {count}!")
            message = message.format(wrong_count=len(mismatched_versions), count=roll_count)
        else:
            message = ngettext(
                "Its {count} roll comes from the seed {seed}..., whose hash is the seal "
                "{seal}... that was shown from the start.",
                "All {count} throws and rolls come from the seed {seed}..., whose hash is the seal "
                "{seal}... that was shown from the start.",
                roll_count,
            ).format(
                count=roll_count,
                seed=seed[:SHOWN_HASH_LENGTH],
                seal=hash_seed(seed)[:SHOWN_HASH_LENGTH],
            )
        self._outcome_label.set_text(
            message, theme.colours.bad if mismatched_versions else theme.colours.accent
        )
