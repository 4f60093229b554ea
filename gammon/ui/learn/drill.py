"""The Drill screen: a sequence of puzzles from mistakes, saved positions or a trainer."""

import tkinter as tk
from functools import partial
from typing import Optional, Sequence

from gammon.analysis.models import PositionAnalysis
from gammon.application.drill_session import DrillSession, TrainerSession
from gammon.application.position_study import StudySubject
from gammon.i18n import gettext, pgettext
from gammon.lessons.drills import DrillResult, GradedChoice
from gammon.lessons.number_questions import InvalidNumberError
from gammon.lessons.puzzles import Puzzle
from gammon.lessons.trainer_progress import TrainerProgress
from gammon.lessons.trainers import Trainer
from gammon.play import commands
from gammon.play.commands import Command
from gammon.rules.players import BLACK, WHITE
from gammon.text.advice import explain_choice, explain_position
from gammon.ui.analysis_panel.panel import AnalysisPanel
from gammon.ui.board.scene import BoardClick, Scene
from gammon.ui.board_screen import BoardScreen
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.learn.drill_text import (
    build_drill_prompt,
    explain_numbers,
    format_result,
    list_field_titles,
)
from gammon.ui.learn.number_form import NumberForm
from gammon.ui.learn.trainer_text import get_score_titles
from gammon.ui.prompts import Prompt
from gammon.ui.scenes import build_arrows
from gammon.ui.study.note_editor import NoteEditor
from gammon.ui.study.position_tools import PositionSource, PositionTools
from gammon.ui.study.record_scene import build_record_scene, get_deciding_side, get_side_names
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_frame, set_visible
from gammon.ui.widgets.controls import Action, Button, Dropdown
from gammon.ui.widgets.feedback import FeedbackBox
from gammon.ui.widgets.menu_button import IconMenuButton


class DrillScreen(BoardScreen):
    section: Optional[ScreenId] = ScreenId.LEARN
    panel_width = 380

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.session: DrillSession
        self._return_screen = ScreenId.LEARN
        self._progress = TrainerProgress(app.log)
        self._timer_id: Optional[str] = None
        self._stopwatch_label = Label(self.panel, size=18, muted=True)
        self._stopwatch_label.grid(row=1, sticky="ne")
        self.feedback_box = FeedbackBox(self.panel, app.settings.appearance)
        self.number_form = NumberForm(self.panel, self._submit_numbers)
        self.number_form.lower(self.action_bar)  # for the Tab order
        for row, widget in ((2, self.feedback_box), (3, self.number_form)):
            widget.grid(row=row, sticky="ew", pady=(0, scale_pixels(6)))
        self._explanation_label = Label(self.panel, wrap=True)
        self._explanation_label.grid(row=6, sticky="ew", pady=(scale_pixels(6), 0))
        self._note_view = NoteEditor(self.panel, app)
        self._note_view.grid(row=6, sticky="ew", pady=(0, scale_pixels(5)))
        self.analysis_panel = AnalysisPanel(self.panel, app, self.refresh_board)
        self.analysis_panel.grid(row=7, sticky="nsew")
        self.tools = PositionTools(self, self.board, self._get_position_source, self.analysis_panel)
        self._create_controls()
        self.shortcuts |= self.analysis_panel.shortcuts | self.tools.shortcuts
        self.shortcuts |= dict.fromkeys(("u", "Control-z"), self._undo_step)
        self.shortcuts |= {
            "d": partial(self.handle_click, BoardClick("cube", "key")),
            "n": self._show_next_drill,
        }

    def _create_controls(self) -> None:
        row = create_frame(self)
        row.grid(
            row=1, column=0, sticky="ew", padx=(0, scale_pixels(12)), pady=(scale_pixels(4), 0)
        )
        self._undo_button = Button(row, gettext("Undo"), self._undo_step)
        Button(row, gettext("Skip"), self._show_next_drill)
        Button(row, pgettext("end the drills", "Stop"), self._stop_drills)
        self.menu_button = IconMenuButton(row, self.tools.list_menu_items)
        for column, widget in enumerate(row.winfo_children()):
            widget.grid(row=0, column=column, sticky="e", padx=scale_pixels(2))
        row.columnconfigure(column, weight=1)
        self._game_button = Button(self.footer, gettext("Open the game"), self._open_game)
        self._score_dropdown = Dropdown(self.footer, get_score_titles(), self._change_score)
        for widget in self.footer.winfo_children():
            widget.grid(row=0, sticky="w", pady=(scale_pixels(4), 0))

    def set_arguments(
        self,
        puzzles: Sequence[Puzzle] = (),
        return_screen: ScreenId = ScreenId.LEARN,
        trainer: Optional[Trainer] = None,
    ) -> None:
        """Drill `puzzles`, or else those that `trainer` generates."""
        log, executor = self.app.log, self.app.engine_executor
        if trainer:
            self._score_dropdown.set_value(trainer.score)
            self.session = TrainerSession(
                log, executor, trainer, self._progress, self._show_result, self._show_question
            )
        else:
            self.session = DrillSession(log, executor, puzzles, self._show_result)
        set_visible(self._score_dropdown, trainer and trainer.has_scores)
        self._return_screen = return_screen
        self.section = ScreenId.LEARN if return_screen is ScreenId.LEARN else ScreenId.MISTAKES
        # Learn's own drills default to the summary view; the setting overrides this.
        is_simple = return_screen is ScreenId.LEARN and not trainer
        self.analysis_panel.set_level("beginner" if is_simple else None)
        self._show_question()

    def get_initial_focus(self) -> tk.Misc:
        is_typed = self.session.stage == "numbers"
        return self.number_form.entries[0].get_input_widget() if is_typed else self.board

    def on_show(self) -> None:
        self.clear_selection()

    def on_hide(self) -> None:
        self.session.cancel_tasks()
        self._stop_timer()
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

    def answer_double(self, command: Command) -> None:
        if self.session.stage == "take" and isinstance(command, commands.AnswerDouble):
            self.try_command(command)

    def get_prompt(self) -> Prompt:
        return build_drill_prompt(self.session, self.player_names)

    def get_actions(self) -> list[Action]:
        """Return the actions. No answer has `primary` set, because that would bias the choice."""
        stage = self.session.stage
        if stage == "graded":
            text = gettext("Next") if self.session.has_next_drill else gettext("Finish")
            return [Action(text, self._show_next_drill, primary=True)]
        if stage == "numbers":
            return [Action(pgettext("an answer", "Check"), self._submit_numbers, primary=True)]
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
        puzzle, stage, settings = self.session.drill.puzzle, self.session.stage, self.app.settings
        if stage == "play":
            scene = super().build_scene()
            labels = zip(scene.player_labels, self.player_names)
            scene = scene._replace(
                player_labels=tuple(label._replace(name=name) for label, name in labels)
            )
            if puzzle.opening_play and not self.state.steps:
                arrows = build_arrows(1 - puzzle.record.side, puzzle.opening_play.steps)
                return scene._replace(last_play=arrows)
            return scene
        if puzzle.question == "pip_count":
            settings = settings.copy(update={"pip_counts": stage == "graded"})
        own_side = puzzle.record.side if puzzle.question == "decision" else WHITE
        scene = build_record_scene(self.session.record, self.player_names, settings, own_side)
        if puzzle.question != "decision":
            return scene._replace(numbered_side=own_side)
        if stage == "grading" and not self.session.drill.is_cube:
            return scene._replace(board=self.state.white_board)
        return self.analysis_panel.decorate_scene(scene)

    def refresh_view(self) -> None:
        super().refresh_view()
        stage = self.session.stage
        set_visible(self.message_label, stage != "graded")
        set_visible(self.feedback_box, stage == "graded")
        set_visible(self.number_form, stage == "numbers")
        self._undo_button.set_enabled(stage == "take" or stage == "play" and self.state.steps)

    def _show_question(self) -> None:
        puzzle = self.session.drill.puzzle
        self.match, names = self.session.drill.match, list(get_side_names())
        if puzzle.player:
            names[get_deciding_side(puzzle.record)] = self.app.players.get_name(puzzle.player)
        self.player_names = self.analysis_panel.player_names = names[WHITE], names[BLACK]
        self.board.clear_scene()
        self.analysis_panel.clear_analysis()
        self.number_form.set_fields(list_field_titles(puzzle, self.player_names))
        set_visible(self._explanation_label, False)
        set_visible(self._note_view, False)
        set_visible(self._undo_button, puzzle.question == "decision")
        set_visible(self._game_button, puzzle.match_id)
        self.clear_selection()
        self._update_stopwatch()
        self.get_initial_focus().focus_set()

    def _show_result(self) -> None:
        puzzle, result = self.session.drill.puzzle, self.session.result
        assert result
        verdict = format_result(puzzle, result, self.session.elapsed_seconds)
        self.feedback_box.set_verdict(result.is_correct, verdict)
        if isinstance(result, DrillResult):
            worst_answer = max(result.answers, key=lambda answer: answer.loss)
            subject = StudySubject(self.session.record, worst_answer.choice, puzzle.match_id)
            self.board.clear_scene()
            self.analysis_panel.show_analysis(
                subject, result.analysis, partial(_format_summary, worst_answer)
            )
        else:
            self._explanation_label.set_text(explain_numbers(puzzle, self.player_names))
            set_visible(self._explanation_label, True)
        self._note_view.load_text(puzzle.note)
        set_visible(self._note_view, puzzle.note)
        self.clear_selection()
        self._update_stopwatch()
        self.action_bar.first_button.focus_set()

    def _update_stopwatch(self) -> None:
        self._stop_timer()
        session = self.session
        is_running = session.stage == "numbers" and session.drill.puzzle.question == "pip_count"
        set_visible(self._stopwatch_label, is_running)
        if is_running:
            seconds, milliseconds = divmod(int(1000 * session.elapsed_seconds), 1000)
            self._stopwatch_label.set_text("{}:{:02}".format(*divmod(seconds, 60)))
            self._timer_id = self.app.scheduler.call_later(
                1000 - milliseconds, self._update_stopwatch
            )

    def _stop_timer(self) -> None:
        if self._timer_id:
            self.app.scheduler.cancel_timer(self._timer_id)
        self._timer_id = None

    def _submit_numbers(self) -> None:
        try:
            self.session.submit_numbers([entry.value for entry in self.number_form.entries])
        except InvalidNumberError as error:
            self.show_notice(str(error))
            self.number_form.focus_field(error.field_index)

    def _change_score(self) -> None:
        assert isinstance(self.session, TrainerSession)
        trainer = self.session.trainer._replace(score=self._score_dropdown.value)
        self.app.show_screen(ScreenId.DRILL, trainer=trainer)

    def _undo_step(self) -> None:
        self.session.undo_step()
        self.clear_selection()

    def _show_next_drill(self) -> None:
        if not self.session.has_next_drill:
            self._stop_drills()
            return
        self.session.start_next_drill()
        self._show_question()

    def _stop_drills(self) -> None:
        self.app.show_screen(self._return_screen)
        if self.session.answer_count and not isinstance(self.session, TrainerSession):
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


def _format_summary(
    answer: GradedChoice, analysis: PositionAnalysis, use_plain_language: bool
) -> str:
    """Explain why `answer` is incorrect, or else why the best choice is best."""
    if answer.choice.kind == "play" and not answer.is_correct:
        return explain_choice(analysis, answer.choice, use_plain_language)
    is_doubled = answer.choice.kind == "take" and not answer.is_correct
    return explain_position(analysis, is_doubled, use_plain_language)
