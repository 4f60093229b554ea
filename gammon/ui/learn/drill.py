"""The Drill screen: a sequence of puzzles created from mistakes or saved positions."""

from functools import partial
from typing import Optional

from gammon.analysis.models import PositionAnalysis
from gammon.application.drill_session import DrillSession
from gammon.application.position_study import StudySubject
from gammon.i18n import gettext, pgettext
from gammon.lessons.puzzles import Puzzle
from gammon.play import commands
from gammon.play.commands import Command
from gammon.rules.players import WHITE
from gammon.text.advice import explain_position
from gammon.ui.analysis_panel.panel import AnalysisPanel
from gammon.ui.board.scene import BoardClick, Scene
from gammon.ui.board_screen import BoardScreen
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.learn.drill_text import build_drill_prompt
from gammon.ui.prompts import Prompt
from gammon.ui.study.note_editor import NoteEditor
from gammon.ui.study.position_tools import PositionSource, PositionTools
from gammon.ui.study.record_scene import build_record_scene, get_deciding_side, get_side_names
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import set_visible
from gammon.ui.widgets.controls import Action, Button
from gammon.ui.widgets.flow_row import FlowRow


class DrillScreen(BoardScreen):
    section: Optional[ScreenId] = ScreenId.LEARN
    panel_width = 380

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.session: DrillSession
        self._return_screen = ScreenId.LEARN
        self._note_view = NoteEditor(self.panel, app)
        self._note_view.grid(row=6, sticky="ew", pady=(0, scale_pixels(5)))
        self.analysis_panel = AnalysisPanel(self.panel, app, self.refresh_board)
        self.analysis_panel.choice_badge = pgettext("the answer in a drill", "yours")
        self.analysis_panel.grid(row=7, sticky="nsew")
        self._tool_row = row = FlowRow(self)
        row.grid(
            row=1, column=0, sticky="ew", padx=(0, scale_pixels(12)), pady=(scale_pixels(4), 0)
        )
        Button(row, gettext("Undo"), self._undo_step, is_compact=True)
        Button(row, gettext("Skip"), self._show_next_drill, is_compact=True)
        Button(row, pgettext("end the drills", "Stop"), self._stop_drills, is_compact=True)
        self._game_button = Button(row, gettext("Open the game"), self._open_game, is_compact=True)
        self.tools = PositionTools(
            self, row, self.board, self._get_position_source, self.analysis_panel
        )
        self.shortcuts |= self.analysis_panel.shortcuts | self.tools.shortcuts
        self.shortcuts |= dict.fromkeys(("u", "Control-z"), self._undo_step)
        self.shortcuts |= {
            "d": partial(self.handle_click, BoardClick("cube", "key")),
            "n": self._show_next_drill,
        }

    def set_arguments(
        self, puzzles: list[Puzzle], return_screen: ScreenId = ScreenId.LEARN
    ) -> None:
        self.session = DrillSession(
            self.app.log, self.app.engine_executor, puzzles, self._show_result
        )
        self._return_screen = return_screen
        self.section = ScreenId.LEARN if return_screen is ScreenId.LEARN else ScreenId.MISTAKES
        # Drills opened from Learn default to the summary view; the setting overrides this.
        self.analysis_panel.set_level("beginner" if return_screen is ScreenId.LEARN else None)
        self._show_question()

    def on_show(self) -> None:
        self.clear_selection()

    def on_hide(self) -> None:
        self.session.cancel_marking()
        self.tools.close_form()

    def on_error(self) -> None:
        self.clear_selection()

    def can_act(self) -> bool:
        return self.session.stage == "play"

    def submit_command(self, command: Command) -> None:
        self.session.submit_command(command)
        self.clear_selection()

    def handle_click(self, click: BoardClick) -> None:
        if self.session.stage == "double" and click.target in ("cube", "dice"):
            self.try_command(commands.Double() if click.target == "cube" else commands.Roll())
        else:
            super().handle_click(click)

    def get_prompt(self) -> Prompt:
        return build_drill_prompt(self.session, self.player_names)

    def get_actions(self) -> list[Action]:
        """Return the actions. No answer has `primary` set, because that would bias the choice."""
        stage = self.session.stage
        if stage == "marked":
            text = gettext("Next") if self.session.remaining_puzzles else gettext("Finish")
            return [Action(text, self._show_next_drill, primary=True)]
        if stage == "double":
            return [
                self.create_action(gettext("Roll"), commands.Roll()),
                self.create_action(gettext("Double"), commands.Double()),
            ]
        if stage == "take":
            return [
                self.create_action(gettext("Take"), commands.AnswerDouble(take=True)),
                self.create_action(gettext("Refuse"), commands.AnswerDouble(take=False)),
            ]
        return [action._replace(primary=False) for action in super().get_actions()]

    def build_scene(self) -> Scene:
        record = self.session.record
        question_scene = build_record_scene(
            record, self.player_names, self.app.settings, record.side
        )
        if self.session.stage == "marked":
            return self.analysis_panel.decorate_scene(question_scene)
        if self.session.drill.is_cube:
            return question_scene
        scene = super().build_scene()
        labels = zip(scene.player_labels, self.player_names)
        return scene._replace(
            player_labels=tuple(label._replace(name=name) for label, name in labels)
        )

    def _show_question(self) -> None:
        puzzle = self.session.drill.puzzle
        self.match, self.player_names = self.session.drill.match, get_side_names()
        if puzzle.player:
            name, (white_name, black_name) = (
                self.app.players.get_name(puzzle.player),
                self.player_names,
            )
            self.player_names = (
                (name, black_name)
                if get_deciding_side(puzzle.record) == WHITE
                else (white_name, name)
            )
        self.analysis_panel.player_names = self.player_names
        self.board.clear_scene()
        self.analysis_panel.clear_analysis()
        set_visible(self._note_view, False)
        self._tool_row.set_child_visible(self._game_button, puzzle.match_id)
        self._tool_row.update_layout()
        self.clear_selection()

    def _show_result(self) -> None:
        puzzle, result = self.session.drill.puzzle, self.session.result
        assert result
        worst_answer = max(result.answers, key=lambda candidate: candidate.loss)
        subject = StudySubject(self.session.record, worst_answer.choice, puzzle.match_id)
        self.board.clear_scene()
        self.analysis_panel.show_analysis(subject, result.analysis, _format_summary)
        self._note_view.load_text(puzzle.note)
        set_visible(self._note_view, puzzle.note)
        self.clear_selection()
        self.action_bar.first_button.focus_set()

    def _undo_step(self) -> None:
        self.session.undo_step()
        self.clear_selection()

    def _show_next_drill(self) -> None:
        if not self.session.remaining_puzzles:
            self._stop_drills()
            return
        self.session.start_next_drill()
        self._show_question()
        self.board.focus_set()

    def _stop_drills(self) -> None:
        self.app.show_screen(self._return_screen)
        if self.session.answer_count:
            message = gettext("Right answers: {correct} of {total}.")
            self.app.show_message(
                message.format(correct=self.session.correct_count, total=self.session.answer_count)
            )

    def _get_position_source(self) -> PositionSource:
        puzzle = self.session.drill.puzzle
        return PositionSource(puzzle.record, self.player_names, puzzle.match_id, puzzle.version)

    def _open_game(self) -> None:
        drill = self.session.drill
        self.app.show_screen(
            ScreenId.REVIEW,
            match_id=drill.puzzle.match_id,
            version=drill.puzzle.version,
            is_cube=drill.is_cube,
            is_from_drill=True,
        )


def _format_summary(analysis: PositionAnalysis, uses_plain_language: bool) -> str:
    """Explain only the best action in `analysis`; the prompt displays the answer's grade."""
    return explain_position(analysis, use_plain_language=uses_plain_language)
