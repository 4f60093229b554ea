"""The dropdown menus that edit a `MistakeFilter`."""

from typing import Callable, Optional, Union

from gammon.analysis.mistakes import SCORE_FILTERS, MistakeFilter, ScoreFilter
from gammon.analysis.position_types import POSITION_TYPES, PositionType
from gammon.i18n import gettext
from gammon.projections.profile import PlayerRegistry, fold_name
from gammon.text.analysis_names import format_position_type, format_score_filter
from gammon.text.records import get_period_labels
from gammon.ui.screen import get_variant_filter_titles
from gammon.ui.study.filter_labels import get_category_labels, get_size_labels
from gammon.ui.widgets.controls import Dropdown
from gammon.ui.widgets.flow_row import FlowRow

MAX_AWAY_SCORE = 25
EXACT_SCORE = True  # the score menu's value that shows the two menus of away scores


class MistakeFilterMenus:
    def __init__(self, row: FlowRow, on_change: Callable[[], object]) -> None:
        self._row, self._on_change = row, on_change
        self._loaded_filter = MistakeFilter()  # supplies the fields that no menu edits
        type_labels: dict[Optional[PositionType], str] = {None: gettext("Any position")}
        type_labels |= {
            position_type: format_position_type(position_type) for position_type in POSITION_TYPES
        }
        score_labels: dict[Union[ScoreFilter, bool, None], str] = {None: gettext("Any score")}
        score_labels |= {
            score_filter: format_score_filter(score_filter) for score_filter in SCORE_FILTERS
        }
        score_labels[EXACT_SCORE] = gettext("An exact score")
        self.player_menu: Dropdown[Optional[str]] = Dropdown(row, {None: ""}, on_change, width=180)
        self.category_menu = Dropdown(row, get_category_labels(), on_change)
        self.size_menu = Dropdown(row, get_size_labels(), on_change)
        self.type_menu = Dropdown(row, type_labels, on_change, width=230)
        self.period_menu = Dropdown(row, get_period_labels(), on_change, width=150)
        self.variant_menu = Dropdown(row, get_variant_filter_titles(), on_change, width=150)
        self.score_menu = Dropdown(row, score_labels, self._handle_score_change, width=200)
        self.away_menus: list[Dropdown[int]] = []

    @property
    def mistake_filter(self) -> MistakeFilter:
        score = self.score_menu.value
        game_filter = self._loaded_filter.games._replace(
            period=self.period_menu.value, variant=self.variant_menu.value or None
        )
        return self._loaded_filter._replace(
            player=self.player_menu.value,
            category=self.category_menu.value,
            min_loss=self.size_menu.value,
            position_type=self.type_menu.value,
            score=score if isinstance(score, str) else None,
            away=(self.away_menus[0].value, self.away_menus[1].value)
            if score is EXACT_SCORE
            else None,
            games=game_filter,
        )

    @property
    def has_hidden_conditions(self) -> bool:
        """True if the loaded filter sets a field that has no menu, such as the opponent."""
        loaded_filter, default_filter = self._loaded_filter, MistakeFilter()
        game_filter = loaded_filter.games._replace(period=default_filter.games.period, variant=None)
        return game_filter != default_filter.games or loaded_filter.humans_only

    def update_players(self, players: PlayerRegistry) -> None:
        selected_player = self.player_menu.value
        names = sorted(players.names.items(), key=lambda id_and_name: fold_name(id_and_name[1]))
        self.player_menu.set_options({None: gettext("All players"), **dict(names)})
        if selected_player and players.resolve_id(selected_player) in players.names:
            self.player_menu.set_value(players.resolve_id(selected_player))

    def load_filter(self, mistake_filter: MistakeFilter) -> None:
        self._loaded_filter = mistake_filter
        self.player_menu.set_value(mistake_filter.player)
        self.category_menu.set_value(mistake_filter.category)
        self.size_menu.set_value(mistake_filter.min_loss)
        self.type_menu.set_value(mistake_filter.position_type)
        self.period_menu.set_value(mistake_filter.games.period)
        self.variant_menu.set_value(mistake_filter.games.variant or "")
        self.score_menu.set_value(EXACT_SCORE if mistake_filter.away else mistake_filter.score)
        self._update_away_menus()
        for menu, away in zip(self.away_menus, mistake_filter.away or ()):
            menu.set_value(away)

    def _handle_score_change(self) -> None:
        self._update_away_menus()
        self._on_change()

    def _update_away_menus(self) -> None:
        is_exact = self.score_menu.value is EXACT_SCORE
        if is_exact and not self.away_menus:
            for template in (gettext("Player needs {count}"), gettext("Opponent needs {count}")):
                labels = {
                    away: template.format(count=away) for away in range(1, MAX_AWAY_SCORE + 1)
                }
                self.away_menus.append(Dropdown(self._row, labels, self._on_change, width=180))
        for menu in self.away_menus:
            self._row.set_child_visible(menu, is_exact)
        self._row.update_layout()
