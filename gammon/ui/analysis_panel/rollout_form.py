"""The form for a rollout's settings."""

from typing import Any, Callable, Iterable, Optional

from gammon.analysis.rollouts import get_last_settings
from gammon.engine.results import DEFAULT_TRIAL_COUNT, MAX_DEPTH
from gammon.events.rollouts import RolloutSettings
from gammon.i18n import format_number, gettext, ngettext
from gammon.text.analysis_names import format_precision
from gammon.ui.screen import Screen
from gammon.ui.study.overlay_form import OverlayForm
from gammon.ui.widgets.basic import Label
from gammon.ui.widgets.controls import Dropdown

TRIAL_COUNTS = [DEFAULT_TRIAL_COUNT * multiple // 4 for multiple in (1, 4, 8, 16, 32, 144, 576)]
TRUNCATIONS = (None, 5, 7, 10, 15, 20)
CONFIDENCES = (0.9, 0.95, 0.99, 0.999, None)


class RolloutForm(OverlayForm):
    """Opens at once with the last settings, and is destroyed when it closes."""

    def __init__(
        self, screen: Screen, title: str, on_submit: Callable[[RolloutSettings], object]
    ) -> None:
        super().__init__(screen, title)
        self._on_submit = on_submit
        self._last_settings = get_last_settings(screen.app.log)
        self.menus: dict[str, Dropdown[Any]] = {}
        self._add_menu(
            "depth", gettext("Play inside a trial"), range(MAX_DEPTH + 1), format_precision
        )
        self._add_menu("trial_count", gettext("Most trials"), TRIAL_COUNTS, _format_trial_count)
        self._add_menu("truncation", gettext("Length of a trial"), TRUNCATIONS, _format_truncation)
        self._add_menu("confidence", gettext("Stop early"), CONFIDENCES, _format_confidence)
        self._show_form(self._add_buttons(gettext("Roll out"), self._submit_form))

    def close_form(self) -> None:
        super().close_form()
        self.destroy()

    def _add_menu(
        self, field_name: str, title: str, values: Iterable[Any], format_value: Callable[[Any], str]
    ) -> None:
        last_value = getattr(self._last_settings, field_name)
        Label(self, title, 12, muted=True)
        self.menus[field_name] = Dropdown(
            self, {value: format_value(value) for value in (*values, last_value)}
        )
        self.menus[field_name].set_value(last_value)

    def _submit_form(self) -> None:
        settings = RolloutSettings(**{name: menu.value for name, menu in self.menus.items()})
        self.close_form()
        self._on_submit(settings)


def _format_trial_count(trial_count: int) -> str:
    return format_number(trial_count, ",")


def _format_truncation(turn_count: Optional[int]) -> str:
    if not turn_count:
        return gettext("To the end of the game")
    return ngettext("{count} turn", "{count} turns", turn_count).format(count=turn_count)


def _format_confidence(confidence: Optional[float]) -> str:
    if not confidence:
        return gettext("Never")
    return gettext("At a confidence of {percentage:g}%").format(percentage=100 * confidence)
