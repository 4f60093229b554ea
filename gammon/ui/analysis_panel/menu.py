"""The analysis panel's menu, and the keys of its items."""

from functools import partial
from typing import Callable, Sequence

from gammon.application.position_study import PositionStudy
from gammon.application.tasks import Callback
from gammon.events.rollouts import RolloutSettings
from gammon.i18n import gettext
from gammon.ui.analysis_panel.rollout_form import RolloutForm
from gammon.ui.screen import Screen
from gammon.ui.widgets.menu_button import MenuAction, MenuItem

_TABLE_KEYS = "xwmeo"  # their effect is visible only in the table
_OTHER_KEYS = "ta"


class AnalysisMenu:
    """A screen appends to `item_providers` to add its own items at the end."""

    def __init__(
        self,
        screen: Screen,
        study: PositionStudy,
        is_table_shown: Callable[[], bool],
        toggle_table: Callback,
    ) -> None:
        self.item_providers: list[Callable[[], Sequence[MenuItem]]] = []
        self.shortcuts: dict[str, Callback] = {
            key: partial(self._run_shortcut, key) for key in _TABLE_KEYS + _OTHER_KEYS
        }
        self._screen, self._app, self._study = screen, screen.app, study
        self._is_table_shown, self._toggle_table = is_table_shown, toggle_table

    def list_items(self) -> list[MenuItem]:
        study = self._study
        if not study.subject or not study.analysis:
            return []
        items = [*self._list_view_items(), None, *self._list_search_items(), None]
        for list_items in self.item_providers:
            items += list_items()
        play_out = partial(self._app.play_from_position, study.subject.record)
        return [*items, MenuAction(gettext("Play it out"), play_out)]

    def open_rollout_form(self, title: str, on_submit: Callable[[RolloutSettings], object]) -> None:
        RolloutForm(self._screen, title, on_submit)

    def _list_view_items(self) -> list[MenuItem]:
        study = self._study
        return [
            MenuAction(gettext("Hide table"), self._toggle_table, key_hint="T"),
            MenuAction(
                gettext("Position after the play"),
                study.toggle_result,
                key_hint="A",
                is_enabled=bool(study.plays),
                is_checked=study.shows_result,
            ),
            MenuAction(
                gettext("Next roll"),
                partial(study.toggle_view, "rolls"),
                key_hint="X",
                is_enabled=study.can_show_view("rolls"),
            ),
            MenuAction(
                gettext("At other scores"),
                partial(study.toggle_view, "scores"),
                key_hint="W",
                is_enabled=study.can_show_view("scores"),
            ),
            MenuAction(
                gettext("Match-winning chances"),
                self._toggle_mwc,
                key_hint="M",
                is_enabled=bool(study.analysis and study.analysis.scale),
                is_checked=self._app.settings.show_match_winning_chances,
            ),
        ]

    def _list_search_items(self) -> list[MenuItem]:
        study, queue = self._study, self._app.analysis_queue.rollouts
        open_form = partial(
            self.open_rollout_form, gettext("Rollout settings"), study.start_rollout
        )
        items: list[MenuItem] = [
            MenuAction(
                gettext("Search deeper"), study.start_deeper_search, study.can_deepen, key_hint="E"
            ),
            MenuAction(
                gettext("Extend the rollout") if study.rollout else gettext("Roll out"),
                study.start_rollout,
                study.can_roll_out,
                key_hint="O",
            ),
            MenuAction(gettext("Roll out with other settings..."), open_form, study.can_roll_out),
        ]
        if study.rollout:
            items.append(MenuAction(gettext("Discard the rollout"), study.discard_rollout))
        if len(queue.pending) > 1:
            items.append(MenuAction(gettext("Stop all rollouts"), queue.stop_all))
        return items

    def _toggle_mwc(self) -> None:
        is_enabled = self._app.settings.show_match_winning_chances
        self._app.change_settings(show_match_winning_chances=not is_enabled)
        self._study.select_rows(self._study.current_index, self._study.selected_indices)

    def _run_shortcut(self, key: str) -> None:
        for item in self.list_items():
            if isinstance(item, MenuAction) and item.key_hint == key.upper() and item.is_enabled:
                if key in _TABLE_KEYS and not self._is_table_shown():
                    self._toggle_table()
                item.run()
