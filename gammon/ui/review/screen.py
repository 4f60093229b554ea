"""The Review screen: navigation through a match, with the analysis of each decision."""

import tkinter as tk
from functools import partial
from typing import Callable, Optional

from gammon.analysis.models import DecisionAnalysis, PositionAnalysis
from gammon.analysis.ratings import classify_luck
from gammon.application.position_study import StudySubject
from gammon.application.review import MatchReview, NoteBuffer
from gammon.application.review_rows import ReviewRow
from gammon.errors import GammonError
from gammon.i18n import gettext, pgettext
from gammon.play.aggregate import MatchAggregate
from gammon.rules.position_record import PositionRecord
from gammon.text.advice import explain_decision
from gammon.text.analysis_names import format_equity, format_luck
from gammon.ui.analysis_panel.panel import AnalysisPanel
from gammon.ui.board.view import BoardView
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.review.lists import ReviewLists
from gammon.ui.review.probability_chart import ChartPoint, ProbabilityChart
from gammon.ui.scenes import build_arrows, build_match_scene, create_board_theme
from gammon.ui.screen import Screen
from gammon.ui.study.match_heading import (
    format_match_comment,
    format_match_details,
    format_match_title,
    format_win_labels,
)
from gammon.ui.study.note_editor import NoteEditor
from gammon.ui.study.position_tools import PositionSource, PositionTools
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card, create_frame, set_visible
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.flow_row import FlowRow
from gammon.ui.widgets.keyboard import has_focus
from gammon.ui.widgets.tooltip import Tooltip

MIN_CARD_WIDTH, MAX_CARD_WIDTH = 380, 480
CARD_WIDTH_FRACTION = 0.3
TABLE_HEIGHT_FRACTION = 0.58
MAX_TABLE_HEIGHT = 540
MIN_SUMMARY_HEIGHT = 56
SUMMARY_CARD_EXTRA_HEIGHT = 60  # the card's padding and button
PADDING = 12
GAP = 10


class ReviewScreen(Screen):
    section = ScreenId.HISTORY

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.configure(padx=scale_pixels(PADDING), pady=scale_pixels(PADDING))
        self.review: MatchReview
        self._player_names = ("", "")
        self._is_flipped = False
        self._notes = NoteBuffer()
        self._note_target: Optional[tuple[MatchAggregate, int]] = None
        self._applied_geometries: object = None
        self._board_column = create_frame(self)
        self._list_card, list_frame = create_card(self)
        self._panel_card, panel_frame = create_card(self)
        self.lists = ReviewLists(list_frame, self._show_selection)
        self.note_editor = NoteEditor(
            list_frame, app, gettext("Write a note on this move"), self._finish_note_editing
        )
        self.note_editor.bind("<FocusOut>", lambda _: self._save_note(), "+")
        self.lists.grid(row=0, sticky="nsew")
        self.note_editor.grid(row=1, sticky="ew")
        list_frame.columnconfigure(0, weight=1)
        list_frame.rowconfigure(0, weight=1)
        self.panel = AnalysisPanel(panel_frame, app, self._draw_board)
        self.panel.study.on_refined = self._reload_analyses
        self.panel.pack(fill="both", expand=True)
        self._create_board_column(self._board_column)
        self._board_column.lift()  # last in the Tab order, after the lists and the panel
        self.shortcuts |= self.panel.shortcuts | self.tools.shortcuts
        self.bind("<Configure>", lambda _: self._update_layout())

    def _create_board_column(self, column: tk.Frame) -> None:
        heading = create_frame(column)
        self._title_label = Label(heading, size=16, bold=True, wrap=True)
        self._details_label = Label(heading, size=12, muted=True, wrap=True)
        return_to_drill = partial(self.app.show_screen, ScreenId.DRILL)
        self._drill_button = Button(
            heading, gettext("Back to the drill"), return_to_drill, True, True
        )
        report_button = Button(heading, gettext("Match report"), self._show_report, is_compact=True)
        self._title_label.grid(row=0, column=0, sticky="ew")
        self._drill_button.grid(row=0, column=1, padx=scale_pixels(4))
        report_button.grid(row=0, column=2)
        self._details_label.grid(row=1, column=0, columnspan=3, sticky="ew")
        heading.columnconfigure(0, weight=1)
        Tooltip(self._details_label, lambda x, y: format_match_comment(self.review.timeline))
        self.board = BoardView(column, create_board_theme(self.app.settings))
        self.board.on_click = lambda _: self.lists.focus_set()  # keeps arrow key navigation
        self.chart = ProbabilityChart(column, self._select_index, height=64)
        self.chart.enable_dragging()
        step_row, tool_row = FlowRow(column), FlowRow(column)
        actions: list[tuple[FlowRow, str, str, Callable[[], object]]] = [
            (step_row, "Home", pgettext("first move", "Start"), partial(self._select_index, 0)),
            (step_row, "Left", gettext("Back"), partial(self._select_adjacent_row, -1)),
            (step_row, "Right", gettext("Forward"), partial(self._select_adjacent_row, 1)),
            (step_row, "End", gettext("End"), lambda: self._select_index(len(self.review.rows))),
            (step_row, "p", gettext("Last mistake"), partial(self._select_mistake, -1)),
            (step_row, "n", gettext("Next mistake"), partial(self._select_mistake, 1)),
            (tool_row, "f", gettext("Flip"), self._flip_board),
            (tool_row, "", gettext("Play from here"), self._play_from_position),
            (tool_row, "", gettext("Edit position"), self._edit_position),
        ]
        for row, key, text, callback in actions:
            Button(row, text, callback, is_compact=True)
            if key:
                self.shortcuts[key] = callback
        self.shortcuts |= {
            "P": partial(self._select_adjacent_game, -1),
            "N": partial(self._select_adjacent_game, 1),
        }
        self.tools = PositionTools(
            self, tool_row, self.board, self._get_position_source, self.panel
        )
        for index, widget in enumerate(column.winfo_children()):
            widget.grid(row=index, sticky="nsew", pady=(scale_pixels(4 if index > 2 else 0), 0))
        column.columnconfigure(0, weight=1)
        column.rowconfigure(1, weight=1)

    def set_arguments(
        self,
        match_id: str,
        version: Optional[int] = None,
        is_cube: bool = False,
        is_from_drill: bool = False,
    ) -> None:
        """Select the first game, or the row of event `version`."""
        review = MatchReview(
            self.app.log, self.app.analysis_queue, match_id, self._handle_analysis_update
        )
        if version:
            review.select_version(version, is_cube)
        self.review, self._is_flipped = review, False
        set_visible(self._drill_button, is_from_drill)
        config = review.timeline.state.config
        self._player_names = self.app.players.get_player_names(config)
        self.panel.player_names = self._player_names
        self.panel.set_level(config.computer_level)
        self.lists.set_review(review, self._player_names)
        self.panel.clear_analysis()
        self._title_label.set_text(format_match_title(self._player_names))
        self._details_label.set_text(format_match_details(review.timeline, self._player_names))

    def on_show(self) -> None:
        self.board.clear_scene()
        self._show_selection()
        self.review.start_analysis()

    def on_hide(self) -> None:
        self.review.stop_analysis()
        self._save_note()
        self.tools.close_form()

    def get_initial_focus(self) -> tk.Misc:
        return self.lists

    def _update_layout(self) -> None:
        """Apply fixed card sizes, so that changing the selected row causes no layout shift."""
        margin, gap = 2 * scale_pixels(PADDING), scale_pixels(GAP)
        width, height = self.winfo_width() - margin, self.winfo_height() - margin
        card_width = min(
            max(round(width * CARD_WIDTH_FRACTION), scale_pixels(MIN_CARD_WIDTH)),
            scale_pixels(MAX_CARD_WIDTH),
        )
        if self.panel.shows_table:
            panel_height = min(
                round(height * TABLE_HEIGHT_FRACTION), scale_pixels(MAX_TABLE_HEIGHT)
            )
        else:
            text_height = max(
                self.panel.summary_label.winfo_reqheight(), scale_pixels(MIN_SUMMARY_HEIGHT)
            )
            panel_height = text_height + scale_pixels(SUMMARY_CARD_EXTRA_HEIGHT)
        card_x, panel_y = width - card_width, height - panel_height
        geometries: dict[tk.Frame, tuple[int, ...]] = {
            self._board_column: (0, 0, card_x - gap, height),
            self._list_card: (card_x, 0, card_width, panel_y - gap),
            self._panel_card: (card_x, panel_y, card_width, panel_height),
        }
        if width > 1 and geometries != self._applied_geometries:
            self._applied_geometries = geometries
            for widget, geometry in geometries.items():
                tk.Place.place_configure(widget, dict(zip(("x", "y", "width", "height"), geometry)))

    def _select_index(self, index: int) -> None:
        self.review.select_index(index)
        self._show_selection()

    def _select_adjacent_row(self, direction: int) -> None:
        self.review.step_row(direction)
        self._show_selection()

    def _select_adjacent_game(self, direction: int) -> None:
        if self.review.game + direction in self.review.game_tips:
            self.review.select_game(self.review.game + direction)
            self._show_selection()

    def _select_mistake(self, direction: int) -> None:
        search_status = self.review.select_mistake(direction)
        if search_status == "not_found" and direction > 0:
            self.app.show_message(gettext("No later mistake in this match."))
        elif search_status == "not_found":
            self.app.show_message(gettext("No earlier mistake in this match."))
        self._show_selection()

    def _handle_analysis_update(self) -> None:
        self.lists.update_lists(force=True)
        if self.review.waiting_direction:
            self._select_mistake(self.review.waiting_direction)
        else:
            self._show_selection()

    def _reload_analyses(self) -> None:
        self.review.reload_analyses()
        if self.winfo_ismapped():
            self._show_selection()

    def _show_selection(self) -> None:
        review, row = self.review, self.review.row
        self._show_note(row)
        self.lists.update_lists()
        points = [
            ChartPoint(review_row.white_win_probability, review_row.loss)
            for review_row in review.rows
        ]
        self.chart.set_points(
            points if review.game_analysis else [], format_win_labels(self._player_names)
        )
        self.chart.set_cursor(review.index)
        decision = row.decision if row else None
        if review.waiting_direction:
            self.panel.show_message(
                gettext("The analysis is running. The mistake will open when it is found.")
            )
        elif decision and decision.analysis:
            subject = StudySubject(decision.record, decision.choice, review.match.id)
            self.panel.show_analysis(
                subject, decision.analysis, partial(self._format_decision_summary, decision)
            )
        else:
            self.panel.show_message(self._format_row_message(row))

    @staticmethod
    def _format_decision_summary(
        decision: DecisionAnalysis, _: PositionAnalysis, uses_plain_language: bool
    ) -> str:
        if decision.kind != "play":
            return explain_decision(decision, uses_plain_language)
        luck_category = classify_luck(decision.luck)
        template = (
            gettext("Luck {luck}: {size}.")
            if luck_category
            else ""
            if uses_plain_language
            else gettext("Luck {luck}.")
        )
        luck_text = template.format(
            luck=format_equity(decision.luck, 2), size=format_luck(luck_category)
        )
        return f"{explain_decision(decision, uses_plain_language)} {luck_text}".strip()

    def _format_row_message(self, row: Optional[ReviewRow]) -> str:
        """Return the panel's message for a `row` without an analysis table."""
        if not row:
            return ""
        if row.entry and row.entry.kind == "illegal":
            return gettext("This play broke the rules, but it stood.")
        if row.decision:
            return explain_decision(row.decision, not self.panel.shows_table)
        if row.is_result:
            return gettext("{player} wins the game.").format(player=self._player_names[row.side])
        return "" if self.review.game_analysis else gettext("Analysing...")

    def _draw_board(self) -> None:
        row = self.review.row
        state = row.state if row else self.review.timeline.nodes[self.review.tip].state
        entry = row.entry if row else None
        if entry and entry.kind == "result":
            state = entry.after
        played_steps = entry.after.steps if entry and entry.kind == "play" else ()
        scene = build_match_scene(state, self._player_names, self.app.settings)._replace(
            viewpoint=state.side,
            last_play=(),
            arrows=build_arrows(state.side, played_steps, "played"),
        )
        scene = self.panel.decorate_scene(scene._replace(dice_groups=scene.dice_groups[-1:]))
        self.board.show_scene(scene.flip_sides() if self._is_flipped else scene)
        if self.lists.shows_numbers != self.panel.shows_table:
            self.lists.shows_numbers = self.panel.shows_table
            self.lists.update_lists(force=True)
        self._update_layout()

    def _flip_board(self) -> None:
        self._is_flipped = not self._is_flipped
        self._draw_board()

    def _show_note(self, row: Optional[ReviewRow]) -> None:
        """Load the note of `row` only if the selection changed, to preserve unsaved input."""
        note_target = (self.review.match, row.note_version) if row else None
        if note_target != self._note_target:
            self._save_note()
            self._note_target = note_target
            self.note_editor.load_text(self._notes.get_note(*note_target) if note_target else "")
            set_visible(self.note_editor, note_target)
            if not note_target and has_focus(self.note_editor):
                self.lists.focus_set()

    def _finish_note_editing(self) -> None:
        self._save_note()
        self.lists.focus_set()

    def _save_note(self) -> None:
        if self._note_target and self.note_editor.is_edited:
            self._notes.set_note(*self._note_target, self.note_editor.value.strip())
            self.note_editor.mark_saved()
        try:
            if self._notes.write_notes():
                self.lists.move_list.redraw_rows()
        except GammonError as error:  # the buffer keeps the note for the next attempt
            self.app.show_message(str(error), is_error=True)

    def _get_record(self) -> PositionRecord:
        if row := self.review.row:
            return row.record
        state = self.review.timeline.nodes[self.review.tip].state
        return PositionRecord(state.position, state.side, state.doubled)

    def _get_position_source(self) -> PositionSource:
        row = self.review.row
        version = row.version if row else None
        return PositionSource(self._get_record(), self._player_names, self.review.match.id, version)

    def _play_from_position(self) -> None:
        self.app.play_from_position(self._get_record())

    def _edit_position(self) -> None:
        self.app.show_screen(
            ScreenId.EDITOR, position_record=self._get_record(), match_id=self.review.match.id
        )

    def _show_report(self) -> None:
        self.app.show_screen(ScreenId.MATCH_REPORT, match_id=self.review.match.id)
