"""The analysis panel of Play, Review, Position and the drills."""

import tkinter as tk
from functools import partial
from typing import Callable, Optional, Sequence

from gammon.analysis.external import ExternalVerdict
from gammon.analysis.models import CubeAnalysis, MatchEquityScale, PositionAnalysis
from gammon.analysis.tutor import BEGINNER_LEVELS
from gammon.application.position_study import PositionStudy, StudySubject
from gammon.i18n import gettext
from gammon.play.commands import Command
from gammon.rules.notation import format_play
from gammon.rules.position_record import PositionRecord
from gammon.text.advice import explain_position, list_glossary_terms
from gammon.text.analysis_names import format_right_action
from gammon.text.external_analysis import describe_verdict
from gammon.text.position_text import describe_take_points
from gammon.ui.analysis_panel import map_cells, tables
from gammon.ui.analysis_panel.heat_map import HeatMap
from gammon.ui.analysis_panel.menu import AnalysisMenu
from gammon.ui.analysis_panel.tables import CandidateRow, EquityFormatter
from gammon.ui.board.scene import Scene
from gammon.ui.context import AppContext
from gammon.ui.scenes import build_arrows, build_rolled_dice
from gammon.ui.screen import Screen
from gammon.ui.study.record_scene import get_side_names, replace_scene_board
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import (
    Label,
    ProgressBar,
    create_frame,
    get_background_colour,
    set_visible,
)
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.icon_button import IconButton
from gammon.ui.widgets.menu_button import IconMenuButton
from gammon.ui.widgets.table import Table
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms

ROW_HEIGHT = 22
SPACER_ROW, SPACER_WEIGHT = 6, 1000  # takes the spare height, while only the table can shrink
SummaryFormatter = Callable[[PositionAnalysis, bool], str]  # (analysis, use_plain_language)


def _find_screen(widget: Optional[tk.Misc]) -> Screen:
    assert widget, "the panel has no Screen among its ancestors"
    return widget if isinstance(widget, Screen) else _find_screen(widget.master)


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
            app.log,
            app.engine_executor,
            app.analysis_executor,
            self._redraw_panel,
            app.analysis_queue.rollouts,
        )
        self.player_names = get_side_names()
        self._app, self._on_view_changed, self._on_activate = app, on_view_changed, on_activate
        self._level: Optional[str] = None
        self._format_summary: Optional[SummaryFormatter] = None
        self._external_verdicts: Sequence[ExternalVerdict] = ()
        self._message = ""
        self._is_table_toggled = False
        self._view_settings: object = None
        self.menu = AnalysisMenu(
            _find_screen(parent), self.study, lambda: self.shows_table, self._toggle_table
        )
        self.shortcuts = self.menu.shortcuts
        self._create_widgets()

    def _create_widgets(self) -> None:
        self.summary_label = Label(self, size=13, wrap=True)
        Tooltip(self.summary_label, lambda x, y: self._explain_summary_terms())
        self.table: Table[CandidateRow] = Table(
            self,
            [],
            on_activate=lambda _: self._activate_row(),
            on_select=self._handle_selection,
            allows_marking=True,
            row_height=ROW_HEIGHT,
        )
        self.heat_map = HeatMap(self, self._handle_cell_selection)
        self.detail_label = Label(self, size=12, muted=True, wrap=True)
        self._progress_row = create_frame(self)
        self._progress_bar = ProgressBar(self._progress_row)
        self._progress_bar.pack(side="left", fill="x", expand=True, padx=(0, scale_pixels(8)))
        Button(
            self._progress_row, gettext("Stop"), self.study.stop_refinement, is_compact=True
        ).pack()
        self._button_row = create_frame(self)
        for row, widget in enumerate(self.winfo_children()):
            padding = scale_pixels(4 if row else 0), 0
            widget.grid(row=row, column=0, columnspan=2 if row else 1, sticky="nsew", pady=padding)
            if row:
                widget.grid_remove()
        self.columnconfigure(0, weight=1)
        self._play_button = Button(
            self._button_row, gettext("Play it"), self._activate_row, is_compact=True
        )
        self._table_button = Button(
            self._button_row, gettext("Show table"), self._toggle_table, is_compact=True
        )
        for button in (self._play_button, self._table_button)[not self._on_activate :]:
            button.pack(side="left", fill="x", expand=True, padx=scale_pixels(2))
        self.menu_button = IconMenuButton(
            self, self.menu.list_items, description=gettext("Analysis tools"), is_compact=True
        )
        self._close_button = IconButton(
            self,
            "close",
            gettext("Back to the table"),
            partial(self.study.toggle_view, "candidates"),
            is_compact=True,
        )
        for widget in self.winfo_children()[-2:]:
            widget.grid(row=0, column=1, sticky="ne", padx=(scale_pixels(6), 0))
            widget.grid_remove()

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
        external_verdicts: Sequence[ExternalVerdict] = (),
    ) -> None:
        self._format_summary, self._external_verdicts = format_summary, external_verdicts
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
            self.table.focus_set()
        else:
            (self._play_button if self._on_activate else self._table_button).focus_set()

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
                active_side=record.side,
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
        self.study.select_rows(self.table.selected_index or 0, self.table.marked_indices)

    def _activate_row(self) -> None:
        if not self._on_activate:
            self.study.toggle_result()
        elif command := self.study.current_command:
            self._on_activate(command)

    def _toggle_table(self) -> None:
        self._is_table_toggled = not self._is_table_toggled
        self.study.toggle_view("candidates")

    def _redraw_panel(self) -> None:
        study = self.study
        is_expanded = study.analysis is not None and self.shows_table
        shows_map = is_expanded and study.view != "candidates"
        shows_list = is_expanded and not shows_map
        focused_widget = self.focus_lastfor()
        self.summary_label.set_text(self._draw_map() if shows_map else self._build_summary())
        if shows_list:
            self._draw_candidates()
        if is_expanded:
            self.detail_label.set_text(
                self._describe_map() if shows_map else self._describe_table()
            )
        self.rowconfigure(1, weight=int(shows_list))
        self.rowconfigure(2, weight=int(shows_map))
        self.rowconfigure(SPACER_ROW, weight=SPACER_WEIGHT * shows_list)
        set_visible(self.table, shows_list)
        set_visible(self.heat_map, shows_map)
        set_visible(self.detail_label, is_expanded)
        has_ended = study.rollout and not study.rollout.is_pending
        progress = study.progress if shows_list and not has_ended else None
        set_visible(self._progress_row, progress is not None)
        if progress is not None:
            self._progress_bar.set_progress(round(100 * progress), 100)
        set_visible(self._button_row, study.analysis and not is_expanded)
        set_visible(self.menu_button, shows_list)
        set_visible(self._close_button, shows_map)
        if study.analysis:
            self._restore_focus(focused_widget)
        self._on_view_changed()

    def _restore_focus(self, widget: Optional[tk.Misc]) -> None:
        """Reset the focus if `widget` is a hidden descendant of the panel."""
        is_hidden = False
        while widget and widget is not self:
            is_hidden, widget = is_hidden or not widget.winfo_manager(), widget.master
        if widget and is_hidden:
            self.focus_set()

    def _build_summary(self) -> str:
        subject, analysis, use_plain_language = (
            self.study.subject,
            self.study.verdict,
            not self.shows_table,
        )
        if not subject or not analysis:
            return self._message
        if self._format_summary:
            return self._format_summary(analysis, use_plain_language)
        return explain_position(analysis, subject.record.is_doubled, use_plain_language)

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
        play = study.current_play
        assert study.subject and study.next_record
        side = (study.subject.record if study.view == "scores" else study.next_record).side
        names_by_role = {"player": self.player_names[side], "opponent": self.player_names[1 - side]}
        if study.view == "scores":
            self.heat_map.set_cells(*map_cells.build_score_cells(study.score_grid, study.plays))
            legend = gettext("Points still needed by {player} (rows) and {opponent} (columns).")
        else:
            formatter = EquityFormatter(scale.swap_sides() if scale and play else scale)
            self.heat_map.set_cells(*map_cells.build_roll_cells(study.roll_outcomes, formatter))
            legend = (
                gettext("What each roll is worth to {player} after {play}.")
                if play
                else gettext("What each roll is worth to {player}.")
            )
        return legend.format(play=format_play(play.steps if play else ()), **names_by_role)

    def _draw_candidates(self) -> None:
        study, analysis, formatter = (
            self.study,
            self.study.analysis,
            EquityFormatter(self._get_scale()),
        )
        assert analysis
        if isinstance(analysis, CubeAnalysis):
            rows = tables.build_cube_rows(analysis, study.best_index, formatter)
        else:
            rows = tables.build_play_rows(analysis, formatter)
        if (index := study.choice_index) is not None and index < len(rows):
            rows[index] = rows[index]._replace(is_chosen=True)
        rows = tables.add_external_equities(rows, self._external_verdicts, formatter)
        if rows != self.table.rows:
            self.table.set_columns(
                tables.build_columns(
                    rows, analysis.position.variant, formatter, self._external_verdicts
                )
            )
            self.table.set_rows(rows)
            self.table.set_visible_row_count(len(rows))
        self.table.select_row(
            study.current_index, False, study.selected_indices if study.plays else None
        )

    def _describe_map(self) -> str:
        if cell := self.heat_map.selected_cell:
            return cell.description
        if not self.heat_map.cells:
            return gettext("Thinking...")
        return map_cells.format_play_legend(self.study.score_grid, self.study.plays) or gettext(
            "Select a cell."
        )

    def _describe_table(self) -> str:
        study, analysis, lines = self.study, self.study.analysis, []
        assert study.subject and analysis
        variant, side = analysis.position.variant, study.subject.record.side
        if isinstance(analysis, CubeAnalysis):
            if analysis.cube.can_double:
                action_text = format_right_action(analysis)
                lines.append(gettext("Right action: {action}").format(action=action_text))
            lines.append(tables.describe_evaluation(analysis.cube, variant))
            names = self.player_names[side], self.player_names[1 - side]
            lines += describe_take_points(analysis, names)
        elif study.current_play:
            lines.append(tables.describe_evaluation(study.current_play, variant))
        lines += map(describe_verdict, self._external_verdicts)
        return "\n".join(filter(None, (*lines, study.status_text)))
