"""The Review screen: navigation through a match, with the analysis of each decision."""

import tkinter as tk
from functools import partial
from typing import Callable, Optional

from gammon.analysis.external import list_verdicts
from gammon.application.position_study import StudySubject
from gammon.application.review import MatchReview
from gammon.application.transcription.play_filter import find_hops
from gammon.errors import CommandRejectedError
from gammon.events.rollouts import RolloutSettings
from gammon.i18n import gettext, ngettext
from gammon.rules.position_record import PositionRecord
from gammon.ui.analysis_panel.panel import AnalysisPanel
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.review.lists import ReviewLists
from gammon.ui.review.move_note import MoveNoteEditor
from gammon.ui.review.probability_chart import ChartPoint, ProbabilityChart
from gammon.ui.review.row_text import (
    format_decision_summary,
    format_disagreement_title,
    format_row_message,
)
from gammon.ui.scenes import build_arrows
from gammon.ui.study.match_heading import format_win_labels
from gammon.ui.study.match_screen import MatchScreen, build_hop_arrows
from gammon.ui.study.position_tools import PositionSource, PositionTools
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import create_frame, set_visible
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.icon_button import IconButton
from gammon.ui.widgets.menu_button import IconMenuButton, MenuAction, MenuItem

# The panel's fraction of the height, and its maximum height. The score sheet gets the rest.
TABLE_HEIGHT = 0.47, 320
ROLLOUT_HEIGHT = 0.57, 440
MAP_HEIGHT = 0.68, 560
MIN_SUMMARY_HEIGHT = 56
SUMMARY_CARD_EXTRA_HEIGHT = 60  # the card's padding and button


class ReviewScreen(MatchScreen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.review: MatchReview
        self.lists = ReviewLists(self.upper_frame, self._show_selection)
        self.note_editor = MoveNoteEditor(
            self.upper_frame, app, self._handle_notes_stored, self.lists.focus_set
        )
        self.lists.grid(row=0, sticky="nsew")
        self.note_editor.grid(row=1, sticky="ew")
        self.upper_frame.columnconfigure(0, weight=1)
        self.upper_frame.rowconfigure(0, weight=1)
        self.panel = AnalysisPanel(self.lower_frame, app, self.draw_board)
        self.panel.study.on_refined = self._reload_analyses
        self.panel.menu.item_providers.append(self._list_match_analysis_items)
        self.panel.pack(fill="both", expand=True)
        show_drill = partial(app.show_screen, ScreenId.DRILL)
        self._drill_button = Button(
            self.heading_buttons, gettext("Back to the drill"), show_drill, True, True
        )
        report_button = Button(
            self.heading_buttons, gettext("Match report"), self._show_report, is_compact=True
        )
        self._drill_button.grid(row=0, column=0, padx=scale_pixels(4))
        report_button.grid(row=0, column=1)
        self.board.on_click = lambda _: self.lists.focus_set()  # keeps arrow key navigation
        self.chart = ProbabilityChart(self.board_footer, self._select_index, height=56)
        self.chart.enable_dragging()
        self.chart.pack(fill="x", pady=(0, scale_pixels(4)))
        self._create_step_row()
        self.tools = PositionTools(self, self.board, self._get_position_source, self.panel)
        self.shortcuts |= self.panel.shortcuts | self.tools.shortcuts

    def _create_step_row(self) -> None:
        row = create_frame(self.board_footer)
        row.pack(fill="x")
        step_back, step_forward = (partial(self._select_adjacent_row, step) for step in (-1, 1))
        steps: list[tuple[str, str, str, Callable[[], object]]] = [
            (
                "previous_mistake",
                "p",
                gettext("Previous mistake (P)"),
                partial(self._select_mistake, -1),
            ),
            ("first", "Home", gettext("Start of the game (Home)"), partial(self._select_index, 0)),
            ("previous", "Left", gettext("Previous move (Left)"), step_back),
            ("next", "Right", gettext("Next move (Right)"), step_forward),
            (
                "last",
                "End",
                gettext("End of the game (End)"),
                lambda: self._select_index(len(self.review.rows)),
            ),
            ("next_mistake", "n", gettext("Next mistake (N)"), partial(self._select_mistake, 1)),
        ]
        for column, (icon_name, key, description, callback) in enumerate(steps, 1):
            button = IconButton(row, icon_name, description, callback)
            if icon_name not in ("previous", "next"):
                button.set_style(False, theme.colours.page)
            button.grid(row=0, column=column, sticky="ew", padx=scale_pixels(2))
            row.columnconfigure(column, minsize=scale_pixels(54))
            self.shortcuts[key] = callback
        self.menu_button = IconMenuButton(row, self._list_menu_items, "menu")
        self.menu_button.grid(row=0, column=len(steps) + 1, sticky="e")
        for column in (0, len(steps) + 1):
            row.columnconfigure(column, weight=1, uniform="margins")
        self.lists.bind("<Up>", lambda _: step_back())
        self.lists.bind("<Down>", lambda _: step_forward())
        self.shortcuts |= {
            "P": partial(self._select_adjacent_game, -1),
            "N": partial(self._select_adjacent_game, 1),
            "f": self.flip_board,
            "c": self._correct_turn,
        }

    def _list_menu_items(self) -> list[MenuItem]:
        return [
            MenuAction(gettext("Flip the board"), self.flip_board, key_hint="F"),
            None,
            MenuAction(
                gettext("Play it out"), lambda: self.app.play_from_position(self._get_record())
            ),
            MenuAction(gettext("Edit position"), self._edit_position),
            MenuAction(
                gettext("Correct this turn"),
                self._correct_turn,
                key_hint="C",
                is_enabled=self.review.timeline.state.config.is_recorded,
            ),
            None,
            *self.tools.list_menu_items(),
        ]

    def _list_match_analysis_items(self) -> list[MenuItem]:
        title = gettext("Roll out the match's mistakes")
        open_form = partial(self.panel.menu.open_rollout_form, title, self._queue_mistakes)
        items: list[MenuItem] = [MenuAction(f"{title}...", open_form, self.review.is_analysed)]
        if self.review.external_analyses:
            show_list = partial(self.lists.view_menu.select_value, "disagreements")
            items.append(MenuAction(format_disagreement_title(self.review), show_list))
        return items

    def _queue_mistakes(self, settings: RolloutSettings) -> None:
        count = self.app.analysis_queue.rollouts.queue_mistakes(self.review.timeline, settings)
        message = ngettext("{count} rollout is queued.", "{count} rollouts are queued.", count)
        self.app.show_message(message.format(count=count))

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
        self.show_heading(review.timeline)
        self.panel.player_names = self.player_names
        self.panel.set_level(review.timeline.state.config.computer_level)
        self.lists.set_review(review, self.player_names)
        self.panel.clear_analysis()

    def on_show(self) -> None:
        self.board.clear_scene()
        self._show_selection()
        self.review.start_analysis()
        if self.review.timeline.pending_tips:
            message = gettext(
                "Later turns are waiting for a correction. Press C, then End, to finish it."
            )
            self.app.show_message(message, is_error=True)

    def on_hide(self) -> None:
        self.review.stop_analysis()
        self.note_editor.store_notes()
        self.tools.close_form()

    def get_initial_focus(self) -> tk.Misc:
        return self.lists

    def get_lower_card_height(self, available_height: int) -> int:
        if not self.panel.shows_table:
            text_height = self.panel.summary_label.winfo_reqheight()
            return max(text_height, scale_pixels(MIN_SUMMARY_HEIGHT)) + scale_pixels(
                SUMMARY_CARD_EXTRA_HEIGHT
            )
        study, (fraction, max_height) = self.panel.study, TABLE_HEIGHT
        if study.view != "candidates":
            fraction, max_height = MAP_HEIGHT
        elif study.rollout or study.progress is not None:
            fraction, max_height = ROLLOUT_HEIGHT
        return min(round(available_height * fraction), scale_pixels(max_height))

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
        self.note_editor.show_note(review.match, row.note_version if row else None)
        self.lists.update_lists()
        points = [
            ChartPoint(review_row.white_win_probability, review_row.loss)
            for review_row in review.rows
        ]
        self.chart.set_points(
            points if review.game_analysis else [], format_win_labels(self.player_names)
        )
        self.chart.set_cursor(review.index)
        decision = row.decision if row else None
        if review.waiting_direction:
            self.panel.show_message(
                gettext("The analysis is running. The mistake will open when it is found.")
            )
        elif row and decision and decision.analysis:
            subject = StudySubject(decision.record, decision.choice, review.match.id)
            self.panel.show_analysis(
                subject,
                decision.analysis,
                partial(format_decision_summary, row),
                list_verdicts(review.external_analyses, decision),
            )
        else:
            self.panel.show_message(
                format_row_message(review, self.player_names, not self.panel.shows_table)
            )

    def draw_board(self) -> None:
        row = self.review.row
        state = row.state if row else self.review.timeline.nodes[self.review.tip].state
        entry = row.entry if row else None
        if entry and entry.kind == "result":
            state = entry.after
        played_steps = entry.after.steps if entry and entry.kind == "play" else ()
        arrows = build_arrows(state.side, played_steps, "played")
        scene = self.panel.decorate_scene(self.build_scene(state)._replace(arrows=arrows))
        if entry and entry.kind == "illegal" and scene.board == state.white_board:
            hops = find_hops(state.board, entry.after.current_board)
            scene = scene._replace(arrows=build_hop_arrows(state.side, hops) + scene.arrows)
        self.show_scene(scene)
        self.update_layout()

    def _handle_notes_stored(self) -> None:
        self.lists.update_lists(force=True)

    def _get_record(self) -> PositionRecord:
        if row := self.review.row:
            return row.record
        state = self.review.timeline.nodes[self.review.tip].state
        return PositionRecord(state.position, state.side, state.is_doubled)

    def _get_position_source(self) -> PositionSource:
        row = self.review.row
        version = row.version if row else None
        return PositionSource(
            self._get_record(),
            self.player_names,
            self.review.match.id,
            version,
            self.note_editor.value,
        )

    def _edit_position(self) -> None:
        self.app.show_screen(
            ScreenId.EDITOR, position_record=self._get_record(), match_id=self.review.match.id
        )

    def _correct_turn(self) -> None:
        if not self.review.timeline.state.config.is_recorded:
            raise CommandRejectedError(
                gettext("Only a transcribed or imported match can be corrected.")
            )
        version = self.review.row.version if self.review.row else None
        self.app.show_screen(ScreenId.TRANSCRIPTION, match_id=self.review.match.id, version=version)

    def _show_report(self) -> None:
        self.app.show_screen(ScreenId.MATCH_REPORT, match_id=self.review.match.id)
