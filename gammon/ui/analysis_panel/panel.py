"""The analysis panel of Play, Review, Position and the drills."""

import tkinter as tk
from functools import partial
from typing import Callable, Optional

from gammon.analysis.models import CubeAnalysis, MatchEquityScale, PositionAnalysis
from gammon.analysis.tutor import BEGINNER_LEVELS
from gammon.application.position_study import PositionStudy, StudySubject
from gammon.i18n import gettext, pgettext
from gammon.play.commands import Command
from gammon.rules.notation import format_play
from gammon.rules.position_record import PositionRecord
from gammon.text.advice import explain_position, list_glossary_terms
from gammon.ui.analysis_panel import tables
from gammon.ui.analysis_panel.candidate_list import CandidateList
from gammon.ui.analysis_panel.heat_map import HeatMap
from gammon.ui.analysis_panel.tables import EquityFormatter
from gammon.ui.analysis_panel.toolbar import AnalysisToolbar, RefinementProgress
from gammon.ui.board.scene import Scene
from gammon.ui.context import AppContext
from gammon.ui.scenes import build_arrows, build_rolled_dice
from gammon.ui.study.record_scene import get_side_names, replace_scene_board
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, get_background_colour, set_visible
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms

MIN_HEIGHT_FOR_LIST_AND_MAP = 660
SummaryFormatter = Callable[[PositionAnalysis, bool], str]  # (analysis, use_plain_language)


class AnalysisPanel(tk.Frame):
    """A summary label and a toggleable table. The owner applies `decorate_scene` to its scene.

    `on_view_changed` is the redraw callback; `on_activate` receives the command of a row.
    """

    def __init__(
        self,
        parent: tk.Misc,
        app: AppContext,
        on_view_changed: Callable[[], object],
        on_activate: Optional[Callable[[Command], object]] = None,
    ) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self.study = PositionStudy(
            app.log, app.engine_executor, app.analysis_executor, self._redraw_panel
        )
        self.player_names = get_side_names()
        self.choice_badge = pgettext("the play that was made", "played")
        self._app, self._on_view_changed, self._on_activate = app, on_view_changed, on_activate
        self._level: Optional[str] = None
        self._format_summary: Optional[SummaryFormatter] = None
        self._message = ""
        self._is_table_toggled = False
        self._view_settings: object = None
        self.summary_label = Label(self, size=13, wrap=True)
        Tooltip(self.summary_label, lambda x, y: self._explain_summary_terms())
        self.candidate_list = CandidateList(self, self._handle_selection, self._activate_row)
        self.heat_map = HeatMap(self, self._handle_cell_selection)
        self.detail_label = Label(self, size=12, wrap=True)
        self._progress = RefinementProgress(self, self.study)
        self._toolbar = AnalysisToolbar(
            self, self.study, self._activate_row, self._toggle_mwc, self._toggle_table
        )
        self.shortcuts: dict[str, Callable[[], object]] = {
            key: partial(self._run_shortcut, button)
            for key, button in self._toolbar.buttons_by_key.items()
        }
        for row, widget in enumerate(self.winfo_children()):
            widget.grid(row=row, column=0, sticky="nsew", pady=(scale_pixels(4 if row else 0), 0))
            if row:
                widget.grid_remove()
        self.columnconfigure(0, weight=1)

    @property
    def is_active(self) -> bool:
        return self.study.subject is not None

    @property
    def shows_table(self) -> bool:
        view = self._app.settings.analysis_view
        is_default = self._level not in BEGINNER_LEVELS if view == "by_level" else view == "table"
        return is_default != self._is_table_toggled

    def request_analysis(self, record: PositionRecord, match_id: Optional[str] = None) -> None:
        """A refinement of `record` updates the ratings of `match_id`."""
        self._format_summary, self._message = None, gettext("Thinking...")
        subject = StudySubject(record, match_id=match_id)
        self.study.request_analysis(subject, self._app.settings.analysis_level)

    def show_analysis(
        self,
        subject: StudySubject,
        analysis: PositionAnalysis,
        format_summary: Optional[SummaryFormatter] = None,
    ) -> None:
        self._format_summary = format_summary
        self.study.show_analysis(subject, analysis)

    def show_message(self, text: str) -> None:
        """Show `text` instead of an analysis."""
        self._message = text
        self.study.show_analysis(None, None)

    def clear_analysis(self) -> None:
        self.show_message("")

    def set_level(self, level: Optional[str]) -> None:
        """Set `level`, which selects the default view if `analysis_view` is "by_level"."""
        self._level = level
        view_settings = level in BEGINNER_LEVELS, self._app.settings.analysis_view
        if view_settings != self._view_settings:
            self._view_settings, self._is_table_toggled = view_settings, False

    def focus_set(self) -> None:
        if self.heat_map.winfo_manager():
            self.heat_map.focus_set()
        elif self.shows_table:
            self.candidate_list.canvas.focus_set()
        elif self._on_activate:
            self._toolbar.play_button.focus_set()
        else:
            self._toolbar.table_button.focus_set()

    def destroy(self) -> None:
        self.study.cancel_tasks()
        super().destroy()

    def decorate_scene(self, scene: Scene) -> Scene:
        """Add the arrows of the selected row, or replace the board with the position after it."""
        study, play = self.study, self.study.current_play
        if not study.subject:
            return scene
        side, choice = study.subject.record.side, study.subject.choice
        if study.view == "rolls" and (record := study.next_record):
            scene = replace_scene_board(scene, record, self._app.settings)
            outcome = study.selected_roll
            return scene._replace(
                viewpoint=record.side,
                dice_groups=(build_rolled_dice(record.side, outcome.dice),) if outcome else (),
                arrows=build_arrows(record.side, outcome.steps if outcome else ()),
            )
        if play and study.shows_result and (record := study.next_record):
            scene = replace_scene_board(scene, record, self._app.settings)
            return scene._replace(last_play=build_arrows(side, play.steps))
        arrows = build_arrows(side, choice.steps if choice else (), "played")
        if play and study.current_index != study.choice_index:
            arrows += build_arrows(side, play.steps)
        return scene._replace(arrows=arrows)

    def _handle_cell_selection(self, row: int, column: int) -> None:
        if self.study.view == "rolls":
            self.study.select_roll((row + 1, column + 1))
        else:
            self._redraw_panel()

    def _handle_selection(self) -> None:
        self.study.select_rows(
            self.candidate_list.current_index, self.candidate_list.selected_indices
        )

    def _activate_row(self) -> None:
        if not self._on_activate:
            self.study.toggle_result()
        elif command := self.study.current_command:
            self._on_activate(command)

    def _run_shortcut(self, button: Button) -> None:
        if self.study.analysis and button.is_enabled:
            # The effect of the other buttons is visible only in the table.
            if (
                button not in (self._toolbar.table_button, self._toolbar.result_button)
                and not self.shows_table
            ):
                self._is_table_toggled = not self._is_table_toggled
            button.run()

    def _toggle_table(self) -> None:
        self._is_table_toggled = not self._is_table_toggled
        self.study.toggle_view("candidates")

    def _toggle_mwc(self) -> None:
        is_enabled = self._app.settings.show_match_winning_chances
        self._app.change_settings(show_match_winning_chances=not is_enabled)
        self._redraw_panel()

    def _redraw_panel(self) -> None:
        study = self.study
        has_table = study.analysis is not None and self.shows_table
        shows_map = has_table and study.view != "candidates"
        fits_list_and_map = self.winfo_height() >= scale_pixels(MIN_HEIGHT_FOR_LIST_AND_MAP)
        shows_list = has_table and (fits_list_and_map or not shows_map)
        focused_widget = self.focus_lastfor()
        self.summary_label.set_text(self._build_summary())
        if shows_list:
            self._draw_candidates()
        if shows_map:
            self.detail_label.set_text(self._draw_map())
        self.rowconfigure(1, weight=int(shows_list))
        self.rowconfigure(2, weight=int(shows_map))
        set_visible(self.candidate_list, shows_list)
        set_visible(self.heat_map, shows_map)
        set_visible(self.detail_label, shows_map)
        set_visible(self._progress, study.refinements)
        set_visible(self._toolbar, study.analysis)
        if study.refinements:
            self._progress.update_progress()
        if study.analysis:
            self._toolbar.update_buttons(
                self.shows_table, self._get_scale() is not None, self._on_activate is not None
            )
            self._restore_focus(focused_widget)
        self._on_view_changed()

    def _restore_focus(self, widget: Optional[tk.Misc]) -> None:
        """Reset the focus if `widget` is a hidden or disabled descendant of the panel."""
        is_disabled = isinstance(widget, Button) and not widget.is_enabled
        is_hidden = False
        while widget and widget is not self:
            is_hidden, widget = is_hidden or not widget.winfo_manager(), widget.master
        if widget and (is_hidden or is_disabled):
            self.focus_set()

    def _build_summary(self) -> str:
        subject, analysis, use_plain_language = (
            self.study.subject,
            self.study.analysis,
            not self.shows_table,
        )
        if not subject or not analysis:
            return self._message
        if self._format_summary:
            return self._format_summary(analysis, use_plain_language)
        return explain_position(analysis, subject.record.doubled, use_plain_language)

    def _explain_summary_terms(self) -> str:
        subject, analysis = self.study.subject, self.study.analysis
        if not subject or not analysis:
            return ""
        return format_glossary_terms(
            *list_glossary_terms(analysis, subject.choice, not self.shows_table)
        )

    def _get_scale(self) -> Optional[MatchEquityScale]:
        """Return None if the table shows equities."""
        analysis, shows_mwc = self.study.analysis, self._app.settings.show_match_winning_chances
        return analysis.scale if analysis and shows_mwc else None

    def _draw_map(self) -> str:
        """Update the heat map and return its caption."""
        study, scale = self.study, self._get_scale()
        record, play = study.next_record, study.current_play
        assert record
        names_by_role = {
            "player": self.player_names[record.side],
            "opponent": self.player_names[1 - record.side],
        }
        if study.view == "scores":
            self.heat_map.set_cells(*tables.build_score_cells(study.score_analyses))
            legend = gettext("Points still needed by {player} (rows) and {opponent} (columns).")
        else:
            formatter = EquityFormatter(scale.swap_sides() if scale and play else scale)
            self.heat_map.set_cells(*tables.build_roll_cells(study.roll_outcomes, formatter))
            legend = (
                gettext("What each roll is worth to {player} after {play}.")
                if play
                else gettext("What each roll is worth to {player}.")
            )
        if cell := self.heat_map.selected_cell:
            return cell.description
        if not self.heat_map.cells:
            return gettext("Thinking...")
        return legend.format(play=format_play(play.steps if play else ()), **names_by_role)

    def _draw_candidates(self) -> None:
        study, analysis, detail_text = self.study, self.study.analysis, ""
        assert study.subject and analysis
        record, formatter = study.subject.record, EquityFormatter(self._get_scale())
        if isinstance(analysis, CubeAnalysis):
            doubler, taker = self.player_names[record.side], self.player_names[1 - record.side]
            titles, selected_indices = (
                gettext("For the doubler"),
                pgettext("difference, abbreviated", "Diff."),
            ), None
            rows = tables.build_cube_rows(analysis, study.best_index, formatter)
            detail_text = tables.format_cube_details(analysis, doubler, taker)
        else:
            titles, selected_indices = (
                pgettext("column", "Play"),
                gettext("Loss"),
            ), study.selected_indices
            rows = tables.build_play_rows(analysis, formatter)
        if (index := study.choice_index) is not None and index < len(rows):
            rows[index] = rows[index]._replace(badge=self.choice_badge)
        header = tables.build_header(*titles, record.position.variant, formatter)
        self.candidate_list.set_rows(
            header, rows, study.current_index, selected_indices, detail_text
        )
