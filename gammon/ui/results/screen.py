"""The Results screen: every player, one player's page, or two players side by side."""

import tkinter as tk
from functools import partial
from typing import Optional

from gammon.analysis.mistakes import MistakeFilter
from gammon.analysis.position_types import PositionType
from gammon.analysis.statistics import PlayerProfile, query_player_profile, query_player_statistics
from gammon.events.log import EventLog
from gammon.i18n import gettext
from gammon.projections.profile import PlayerRegistry
from gammon.projections.results import GameFilter, find_latest_players, query_results, query_tallies
from gammon.text.player_figures import build_results_table
from gammon.text.records import map_labels_to_players
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.records_screen import RecordsScreen, get_game_filters
from gammon.ui.results.player_actions import PlayerActions
from gammon.ui.results.player_page import PlayerPage, Tab
from gammon.ui.results.score_card import ScoreCard
from gammon.ui.results.tally_table import create_tally_table
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import create_card, create_frame, set_visible
from gammon.ui.widgets.controls import SegmentedButton
from gammon.ui.widgets.icon_button import IconButton
from gammon.ui.widgets.menu_button import MenuAction, MenuItem
from gammon.ui.widgets.name_entry import NameEntry


class ResultsScreen(RecordsScreen):
    section = ScreenId.RESULTS

    def __init__(self, app: AppContext) -> None:
        super().__init__(app, gettext("Results"))
        self.player_ids: list[str] = []  # none, the page's player, or the two compared players
        self.page: Optional[PlayerPage] = None  # created when first needed
        self._profiles: list[PlayerProfile] = []
        self._player_actions = PlayerActions(app, self.prompt, self.update_view)
        self._back_button = IconButton(self.heading, "back", gettext("Back"), self._go_back)
        tab_labels: dict[Tab, str] = {"results": gettext("Results"), "skill": gettext("Skill")}
        self.tab_selector: SegmentedButton[Tab] = SegmentedButton(
            self.toolbar, tab_labels, "results", self._draw_page
        )
        self.name_entry = NameEntry(
            self.toolbar, self._list_names, gettext("Find a player"), self._choose_name, False
        )
        self.complete_toolbar(get_game_filters())
        self._overview = create_frame(self)
        self._overview.columnconfigure(0, weight=1)
        self._overview.rowconfigure(1, weight=1)
        self._score_card = ScoreCard(self._overview)
        self._score_card.frame.grid(row=0, sticky="ew", pady=(0, scale_pixels(10)))
        card, content = create_card(self._overview)
        card.grid(row=1, sticky="nsew")
        self.table = create_tally_table(content, app, gettext("Player"), self._add_player, 32)
        self.table.pack(fill="both", expand=True)
        self.shortcuts = {"Escape": self._go_back, "BackSpace": self._go_back}

    @property
    def game_filter(self) -> GameFilter:
        return GameFilter(**self.filter_button.values)

    def on_show(self) -> None:
        self.player_ids = []
        super().on_show()

    def show_players(self, *player_ids: str) -> None:
        self.prompt.close_prompt()
        self.player_ids = list(player_ids)
        self.update_view()
        self.focus_set()

    def update_view(self) -> None:
        players = self.app.players.load_new_events()
        self.player_ids = list(dict.fromkeys(map(players.resolve_id, self.player_ids)))
        if self.player_ids:
            self.update_ratings()
        else:
            self._cancel_task()
            self._show_overview()

    def update_ratings(self) -> None:
        if self.player_ids:
            query = partial(_query_profiles, self.player_ids, self.game_filter)
            self.run_query(query, self._show_profiles)

    def list_menu_items(self) -> list[MenuItem]:
        items: list[MenuItem] = []
        if len(self.player_ids) == 1:
            items += [*self._player_actions.list_actions(self.player_ids[0]), None]
        if len(self.player_ids) == 2:
            swap_players = partial(self.show_players, *self.player_ids[::-1])
            items += [MenuAction(gettext("Swap the players"), swap_players), None]
        return [*items, MenuAction(gettext("Save as CSV..."), self._save_csv)]

    def _add_player(self, player: str) -> None:
        self.show_players(*self.player_ids[:1], player)

    def _go_back(self) -> None:
        self.show_players(*self.player_ids[:-1])

    def _list_names(self) -> list[str]:
        """Return the opponents of the page's player, or else every player."""
        players_by_label = map_labels_to_players(self.app.players)
        if not self.player_ids:
            return list(players_by_label)
        tallies = query_tallies(self.app.log, self.app.players, player=self.player_ids[0])
        opponents = {tally.id for tally in tallies}
        return [label for label, player in players_by_label.items() if player in opponents]

    def _choose_name(self, label: str) -> None:
        self.name_entry.set_value("")
        self._add_player(map_labels_to_players(self.app.players)[label])

    def _show_overview(self) -> None:
        log, players, game_filter = self.app.log, self.app.players, self.game_filter
        self.table.set_rows(query_tallies(log, players, game_filter))
        latest_players = find_latest_players(log, players, game_filter)
        set_visible(self._score_card.frame, latest_players)
        if latest_players:
            white, black = latest_players
            [tally] = query_tallies(log, players, game_filter._replace(opponent=black), white)
            self._score_card.set_score(
                (players.get_name(white), players.get_name(black)),
                (tally.points, tally.points_lost),
                tally.game_count,
            )
        self._show_frame(self._overview, gettext("Results"), gettext("Find a player"))

    def _show_profiles(self, profiles: list[PlayerProfile]) -> None:
        self._profiles = profiles
        self._draw_page()

    def _draw_page(self) -> None:
        self.page = self.page or PlayerPage(self, self.app, self._add_player, self._show_mistakes)
        self.page.show_profiles(self._profiles, self.tab_selector.value)
        self._show_frame(self.page, "", gettext("Compare with..."))

    def _show_frame(self, frame: tk.Frame, title: str, placeholder: str) -> None:
        is_page = frame is self.page
        if not frame.winfo_manager():
            for other_frame in filter(None, (self._overview, self.page)):
                other_frame.pack_forget()
            frame.pack(fill="both", expand=True)
        self.title_label.set_text(title)
        self.name_entry.set_placeholder_text(placeholder)
        set_visible(self.tab_selector, is_page)
        if is_page:
            self._back_button.pack(side="left", before=self.title_label)
        else:
            self._back_button.pack_forget()

    def _show_mistakes(self, position_type: PositionType) -> None:
        player, *opponents = self.player_ids
        game_filter = self.game_filter._replace(opponent=next(iter(opponents), None))
        mistake_filter = MistakeFilter(player, position_type=position_type, games=game_filter)
        self.app.show_screen(ScreenId.MISTAKES, mistake_filter=mistake_filter)

    def _save_csv(self) -> None:
        log, players, game_filter = self.app.log, self.app.players, self.game_filter
        table = build_results_table(
            query_results(log, players, game_filter),
            query_player_statistics(log, players, game_filter),
        )
        self.save_table("results", table)


def _query_profiles(
    player_ids: list[str], game_filter: GameFilter, log: EventLog, players: PlayerRegistry
) -> list[PlayerProfile]:
    opponents = player_ids[::-1] if len(player_ids) == 2 else [""]
    return [
        query_player_profile(log, players, player, game_filter._replace(opponent=opponent or None))
        for player, opponent in zip(player_ids, opponents)
    ]
