"""The analysis panel's buttons, and the progress of its deeper search or rollout."""

import tkinter as tk
from functools import partial
from typing import Callable

from gammon.application.position_study import PositionStudy, count_trials
from gammon.application.tasks import Callback
from gammon.i18n import gettext, pgettext
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, ProgressBar, get_background_colour
from gammon.ui.widgets.controls import Action, Button
from gammon.ui.widgets.flow_row import FlowRow
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms


class RefinementProgress(tk.Frame):
    def __init__(self, parent: tk.Misc, study: PositionStudy) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._study = study
        self._label = Label(self, size=12, muted=True, wrap=True)
        self._progress_bar = ProgressBar(self)
        stop_button = Button(self, gettext("Stop"), study.stop_refinement, is_compact=True)
        self._label.grid(row=0, column=0, sticky="ew")
        self._progress_bar.grid(row=1, column=0, sticky="ew")
        stop_button.grid(row=0, column=1, rowspan=2, padx=(scale_pixels(8), 0))
        self.columnconfigure(0, weight=1)

    def update_progress(self) -> None:
        """Update the label and progress bar. Precondition: `study.refinements` is not empty."""
        refinement = self._study.refinement or self._study.refinements[0]
        if refinement is not self._study.refinement:
            template = gettext("Working on another position...")
        elif refinement.target_trial_count:
            template = gettext("Rolling out: {count:,} of {total:,} games")
        else:
            template = gettext("Looking three turns ahead...")
        trial_count, target_count = refinement.trial_count, refinement.target_trial_count
        self._label.set_text(template.format(count=trial_count, total=target_count))
        # A search reports no progress, so the bar shows 50% until it completes.
        self._progress_bar.set_progress(*((trial_count, target_count) if target_count else (1, 2)))


class AnalysisToolbar(FlowRow):
    """`buttons_by_key` maps each shortcut key to its button."""

    def __init__(
        self,
        parent: tk.Misc,
        study: PositionStudy,
        on_play: Callback,
        on_toggle_mwc: Callback,
        on_toggle_table: Callback,
    ) -> None:
        super().__init__(parent)
        self.buttons_by_key: dict[str, Button] = {}
        self._study = study
        self.play_button = Button(self, gettext("Play it"), on_play, is_compact=True)
        self._deeper_button = self._create_button(
            gettext("Deeper"),
            "e",
            partial(study.start_refinement, is_rollout=False),
            gettext("Look three turns ahead from the selected rows."),
        )
        self._rollout_button = self._create_button(
            gettext("Roll out"),
            "o",
            partial(study.start_refinement, is_rollout=True),
            format_glossary_terms("rollout"),
        )
        self.result_button = self._create_button(
            pgettext("show the position after a play", "After"),
            "a",
            study.toggle_result,
            gettext("Show the position after the selected play."),
        )
        self._rolls_button = self._create_button(
            gettext("Next roll"),
            "x",
            partial(study.toggle_view, "rolls"),
            gettext("Show what each next roll is worth."),
        )
        self._scores_button = self._create_button(
            gettext("Scores"),
            "w",
            partial(study.toggle_view, "scores"),
            gettext("Show the cube action at every score of a match to 7."),
        )
        self._mwc_button = self._create_button(
            gettext("MWC"), "m", on_toggle_mwc, format_glossary_terms("mwc")
        )
        self.table_button = self._create_button(
            gettext("Show table"), "t", on_toggle_table, gettext("Show or hide the full analysis.")
        )

    def update_buttons(self, shows_table: bool, shows_mwc: bool, can_play: bool) -> None:
        """Update each button's state. Precondition: `study.analysis` is not None."""
        study = self._study
        assert study.analysis
        is_extension = count_trials(study.analysis, study.refinement_boards) > 0
        text_by_button = {
            self._rollout_button: gettext("Extend") if is_extension else gettext("Roll out"),
            self.table_button: gettext("Hide table") if shows_table else gettext("Show table"),
        }
        for button, is_visible, is_enabled, is_selected in (
            (self.play_button, can_play and not shows_table, True, False),
            (self._deeper_button, shows_table, study.can_refine and not is_extension, False),
            (self._rollout_button, shows_table, study.can_refine, False),
            (self.result_button, shows_table, study.plays, study.shows_result),
            (self._rolls_button, shows_table, study.can_show_view("rolls"), study.view == "rolls"),
            (
                self._scores_button,
                shows_table,
                study.can_show_view("scores"),
                study.view == "scores",
            ),
            (self._mwc_button, shows_table, study.analysis.scale, shows_mwc),
            (self.table_button, True, True, False),
        ):
            button.set_action(
                Action(text_by_button.get(button, button.text), button.run, is_selected)
            )
            button.set_enabled(is_enabled)
            self.set_child_visible(button, is_visible)
        self.update_layout()

    def _create_button(
        self, text: str, key: str, run: Callable[[], object], explanation: str
    ) -> Button:
        button = self.buttons_by_key[key] = Button(self, text, run, is_compact=True)
        template = gettext("{explanation}\nKey: {key}")
        Tooltip(button, lambda x, y: template.format(explanation=explanation, key=key.upper()))
        return button
