"""The Dice screen: observed and expected distributions for two players, and seed verification."""

from functools import partial
from typing import Iterator

from gammon.application.maintenance import verify_rolls
from gammon.events.dice import hash_seed
from gammon.i18n import gettext, ngettext
from gammon.projections.dice import DiceCounts, query_dice_counts
from gammon.projections.fairness import (
    FairnessStatistic,
    compute_fairness_statistics,
    compute_significance_threshold,
)
from gammon.projections.history import MatchRow, list_matches_with_revealed_seeds
from gammon.projections.timeline import Timeline
from gammon.text.records import format_dice_owner, format_start_time, format_statistic
from gammon.ui import plots
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.dice.card import NO_OWNER, DiceCard, OwnerKey
from gammon.ui.screen import Screen, create_right_frame, pack_horizontally
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, configure_equal_columns, create_card, create_frame
from gammon.ui.widgets.controls import Button, Dropdown, SegmentedButton

MAX_LISTED_MATCH_COUNT = 50  # `gammon verify` checks all of them
SHOWN_HASH_LENGTH = 12


class DiceScreen(Screen):
    section = ScreenId.DICE

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._counts_by_owner: dict[OwnerKey, DiceCounts] = {}
        toolbar = create_right_frame(self.create_heading(gettext("Dice")))
        chart_titles = {"rolls": gettext("The 21 rolls"), "faces": gettext("Each face")}
        self.chart_selector = SegmentedButton(toolbar, chart_titles, "rolls", self._update_cards)
        legend = Label(toolbar, gettext("Bars: seen. Lines: fair dice."), 13, muted=True)
        legend.pack(side="left", padx=scale_pixels(10))
        pack_horizontally(
            self.chart_selector,
            Button(
                toolbar,
                gettext("Save as CSV..."),
                lambda: self.save_table("dice", self._iterate_cells()),
            ),
        )
        row = create_frame(self)
        row.rowconfigure(0, weight=1)
        configure_equal_columns(row, 2)
        self.cards = [DiceCard(row, app, self._update_cards) for _ in range(2)]
        for column, card in enumerate(self.cards):
            card.frame.grid(
                row=0, column=column, sticky="nsew", padx=(scale_pixels(12) * column, 0)
            )
        self._build_seed_check()
        row.pack(fill="both", expand=True)

    def on_show(self) -> None:
        app = self.app
        self._counts_by_owner = {
            (dice_counts.id, dice_counts.source): dice_counts
            for dice_counts in query_dice_counts(app.log, app.players)
        }
        labels = {
            key: format_dice_owner(dice_counts)
            for key, dice_counts in self._counts_by_owner.items()
        }
        for index, card in enumerate(self.cards):
            has_selection = card.owner_menu.value in labels
            card.owner_menu.set_options(labels or {NO_OWNER: gettext("Nobody yet")})
            if not has_selection and index < len(labels):
                card.owner_menu.set_value(list(labels)[index])
        rows = list_matches_with_revealed_seeds(app.log, MAX_LISTED_MATCH_COUNT)
        match_labels = {row.id: self._format_match(row) for row in rows}
        self.match_menu.set_options(match_labels or {"": gettext("No finished match yet")})
        self._check_button.set_enabled(rows)
        self._outcome_label.set_text(
            gettext(
                "Is the computer cheating? A match's dice are sealed before its first move, and "
                "the computer never sees them. Recompute every roll from the seed."
            )
        )
        self._update_cards()

    def _build_seed_check(self) -> None:
        card, content = create_card(self)
        card.pack(side="bottom", fill="x", pady=(scale_pixels(12), 0))
        self.match_menu: Dropdown[str] = Dropdown(content, {"": ""}, width=320)
        self._check_button = Button(content, gettext("Check its dice"), self._verify_seed)
        pack_horizontally(self.match_menu, self._check_button)
        self._outcome_label = Label(content, size=13, muted=True, wrap=True)
        self._outcome_label.pack(side="left", fill="x", expand=True, padx=(scale_pixels(8), 0))

    def _format_match(self, row: MatchRow) -> str:
        white_name, black_name = row.get_player_names(self.app.players)
        label = gettext("{time}  {white} v {black}")
        return label.format(time=format_start_time(row.started), white=white_name, black=black_name)

    def _update_cards(self) -> None:
        self._cancel_task()
        selected_counts = [
            self._counts_by_owner[card.owner_menu.value]
            for card in self.cards
            if self._counts_by_owner
        ]
        if not selected_counts:
            for card in self.cards:
                card.table.set_rows([])
        # Run on a worker thread, because importing scipy would block the UI thread.
        self._task = self.app.chart_executor.submit(
            lambda _: list(map(compute_fairness_statistics, selected_counts)),
            partial(self._show_statistics, selected_counts),
        )

    def _show_statistics(
        self, selected_counts: list[DiceCounts], statistics_by_card: list[list[FairnessStatistic]]
    ) -> None:
        threshold = compute_significance_threshold(statistics_by_card)
        plot_function = (
            plots.plot_rolls if self.chart_selector.value == "rolls" else plots.plot_faces
        )
        for card, dice_counts, statistics, colour in zip(
            self.cards, selected_counts, statistics_by_card, theme.colours.series
        ):
            card.show_statistics(dice_counts, statistics, threshold)
            card.chart.set_plot(partial(plot_function, dice_counts, colour))

    def _verify_seed(self) -> None:
        timeline = Timeline.load_match(self.app.log, self.match_menu.value)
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

    def _iterate_cells(self) -> Iterator[tuple[object, ...]]:
        yield (
            *(gettext("Player"), gettext("Source"), gettext("Rolls")),
            *(gettext("Figure"), gettext("Seen"), gettext("Fair dice")),
        )
        for dice_counts in self._counts_by_owner.values():
            owner_cells = dice_counts.player, dice_counts.source, dice_counts.roll_count
            for statistic in compute_fairness_statistics(dice_counts):
                yield *owner_cells, *format_statistic(statistic)
