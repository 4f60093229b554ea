"""The Lesson screen, which displays one exercise at a time."""

import tkinter as tk
from functools import partial
from typing import Callable

from gammon.events.profile import LEARNING, LessonCompleted
from gammon.i18n import gettext, pgettext
from gammon.lessons.attempt import ExerciseAttempt
from gammon.lessons.course import get_course, load_courses, load_lessons
from gammon.lessons.progress import load_completed_lessons
from gammon.play import commands
from gammon.play.commands import Command
from gammon.play.profile import append_event
from gammon.rules.movement import BAR, HOME, OFF
from gammon.rules.players import WHITE
from gammon.text.glossary import get_glossary
from gammon.ui.board.scene import BoardClick, PlayerLabel, Scene
from gammon.ui.board_screen import BoardScreen
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.prompts import Prompt
from gammon.ui.scenes import build_arrows, format_player_statistics
from gammon.ui.screen import create_button_row
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, set_visible
from gammon.ui.widgets.controls import Action
from gammon.ui.widgets.feedback import FeedbackBox
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms

_PIP_COUNTING_TASKS = ("count_pips", "count_opponent_pips")


class LessonScreen(BoardScreen):
    section = ScreenId.LEARN
    panel_width = 310
    attempt: ExerciseAttempt

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.player_names = gettext("You"), gettext("Black")
        self._shows_solution = False
        self.instruction_label = Label(self.panel, size=15, wrap=True)
        self.instruction_label.grid(row=2, sticky="new", pady=(0, scale_pixels(10)))
        self.message_label.grid(row=3)
        self.feedback_box = FeedbackBox(self.panel, app.settings.appearance)
        self.feedback_box.grid(row=3, sticky="ew", padx=scale_pixels(2), pady=(0, scale_pixels(6)))
        self.terms_label = Label(self.panel, size=12, muted=True, wrap=True)
        self.terms_label.grid(row=8, sticky="ew", pady=(0, scale_pixels(6)))
        Tooltip(self.terms_label, lambda x, y: format_glossary_terms(*self._lesson.glossary_terms))
        footer_actions: dict[str, Callable[[], object]] = {
            gettext("Back"): partial(self._advance_exercise, -1),
            gettext("Retry"): self._restart_exercise,
            gettext("Show me"): self._show_solution,
            gettext("Next"): partial(self._advance_exercise, 1),
        }
        buttons = create_button_row(self.footer, footer_actions)
        self._back_button, _, self._solution_button, _ = buttons.values()
        self.set_arguments(next(iter(load_lessons())))

    def set_arguments(self, lesson_id: str) -> None:
        self._lesson, self._exercise_index = load_lessons()[lesson_id], 0

    def on_show(self) -> None:
        self._restart_exercise()

    def get_initial_focus(self) -> tk.Misc:
        if not self.can_act() and self.get_actions():
            return self.action_bar.first_button
        return self.board

    def can_act(self) -> bool:
        return self.attempt.outcome is None and self.attempt.accepts_commands

    def uses_one_click(self) -> bool:
        """Return False in rules lessons, which require a die that one-click input cannot select."""
        return self._lesson.topic == "strategy" and super().uses_one_click()

    def submit_command(self, command: Command) -> None:
        self.attempt.submit_command(command)
        self._show_outcome()

    def handle_click(self, click: BoardClick) -> None:
        if not self._is_finding_point():
            super().handle_click(click)
        elif isinstance(click.target, int):
            self._submit_number(click.target)

    def get_prompt(self) -> Prompt:
        lesson, course = self._lesson, get_course(self._lesson)
        caption = gettext("{course} · Lesson {number} · {step} of {total}").format(
            course=gettext(course.title),
            number=course.lessons.index(lesson) + 1,
            step=self._exercise_index + 1,
            total=len(lesson.exercises),
        )
        return Prompt(caption, gettext(lesson.title), "")

    def get_actions(self) -> list[Action]:
        attempt = self.attempt
        if attempt.outcome == "correct":
            return self._get_continuation_actions()
        if attempt.outcome == "incorrect" and not self._is_finding_point():
            return [Action(gettext("Try again"), self._restart_exercise, primary=True)]
        if attempt.exercise.choices:
            return [
                Action(str(choice), partial(self._submit_number, choice))
                for choice in attempt.exercise.choices
            ]
        return super().get_actions()

    def create_action(self, text: str, command: Command, is_primary: bool = False) -> Action:
        """Set `primary` only if `command` is the expected command and the solution is visible."""
        is_revealed = self._lesson.topic == "rules" or self._shows_solution
        is_expected = command == self.attempt.expected_command
        return super().create_action(text, command, is_primary=is_revealed and is_expected)

    def build_scene(self) -> Scene:
        exercise, scene = self.attempt.exercise, super().build_scene()
        scene = scene._replace(
            bottom_side=WHITE,
            active_side=WHITE,
            shows_point_numbers=True,
            player_labels=self._build_player_labels(scene),
            dice_groups=scene.dice_groups if exercise.dice else (),
            last_play=(),
            route_side=WHITE if exercise.shows_route else None,
        )
        if exercise.task == "double" and self._lesson.topic == "rules":
            # The expected command is a double, so the dice are not highlighted.
            dice_groups = tuple(group._replace(is_clickable=False) for group in scene.dice_groups)
            scene = scene._replace(dice_groups=dice_groups)
        is_solved = self.attempt.outcome == "correct"
        if exercise.shows_home_board and (is_solved or exercise.task != "find"):
            scene = scene._replace(
                highlighted_points=tuple(range(1, HOME + 1)),
                highlight_label=gettext("Your home board"),
            )
        if exercise.task == "find":
            return scene._replace(
                focus_targets=() if is_solved else tuple(range(BAR, OFF - 1, -1)),
                target_points=exercise.find if self._shows_solution or is_solved else (),
            )
        command = self.attempt.expected_command if self._shows_solution and self.can_act() else None
        if isinstance(command, commands.Move):
            return scene._replace(arrows=build_arrows(WHITE, command.steps))
        return scene

    def refresh_view(self) -> None:
        super().refresh_view()
        exercise, outcome = self.attempt.exercise, self.attempt.outcome
        has_feedback = outcome is not None and exercise.task != "read"
        if outcome == "correct" and has_feedback:
            self.feedback_box.set_verdict(True, gettext(exercise.right))
        elif has_feedback:
            self.feedback_box.set_verdict(False, gettext(exercise.wrong) or gettext("Try again."))
        set_visible(self.feedback_box, has_feedback)
        set_visible(self.message_label, self.message_label.cget("text"))
        set_visible(self.terms_label, self._lesson.glossary_terms and not has_feedback)
        self._solution_button.set_enabled(outcome != "correct")

    def _build_player_labels(self, scene: Scene) -> tuple[PlayerLabel, ...]:
        """Return the labels of `scene`, omitting scores and pip counts where they do not apply."""
        exercise = self.attempt.exercise
        if exercise.match:
            return scene.player_labels
        shows_pips = self._lesson.topic == "strategy" or self.app.settings.pip_counts
        if exercise.task in _PIP_COUNTING_TASKS and self.attempt.outcome != "correct":
            shows_pips = False
        settings = self.app.settings.copy(update={"pip_counts": shows_pips})
        return tuple(
            label._replace(statistics=format_player_statistics(scene.board, side, settings))
            for side, label in enumerate(scene.player_labels)
        )

    def _get_continuation_actions(self) -> list[Action]:
        course = get_course(self._lesson)
        if self._lesson is not course.lessons[-1] or not self._is_last_exercise():
            return [Action(gettext("Continue"), partial(self._advance_exercise, 1), primary=True)]
        show_screen = self.app.show_screen
        level = "beginner" if self._lesson.topic == "rules" else None
        play_game = partial(
            show_screen, ScreenId.NEW_GAME, variant=self._lesson.variant, level=level
        )
        actions = [Action(gettext("Play a game"), play_game, primary=True)]
        for next_course in load_courses()[load_courses().index(course) + 1 :][:1]:
            open_course = partial(show_screen, ScreenId.LESSON, lesson_id=next_course.lessons[0].id)
            actions.append(Action(gettext("Next course"), open_course))
        return actions

    def _is_finding_point(self) -> bool:
        return self.attempt.exercise.task == "find" and self.attempt.outcome != "correct"

    def _is_last_exercise(self) -> bool:
        return self._exercise_index == len(self._lesson.exercises) - 1

    def _advance_exercise(self, offset: int) -> None:
        """Add `offset` to the course-wide exercise index; after the last, show the Learn screen."""
        exercises = [
            (lesson, index)
            for lesson in get_course(self._lesson).lessons
            for index in range(len(lesson.exercises))
        ]
        target_index = exercises.index((self._lesson, self._exercise_index)) + offset
        if target_index == len(exercises):
            self.app.show_screen(ScreenId.LEARN)
        else:
            self._lesson, self._exercise_index = exercises[target_index]
            self._restart_exercise()

    def _restart_exercise(self) -> None:
        lesson = self._lesson
        self.attempt = ExerciseAttempt(lesson, lesson.exercises[self._exercise_index])
        self.match, self._shows_solution = self.attempt.match, False
        self.board.clear_scene()
        self.board.focus_set()
        self.instruction_label.set_text(gettext(self.attempt.exercise.say))
        term_titles = ", ".join(get_glossary()[term].title for term in lesson.glossary_terms)
        self.terms_label.set_text(pgettext("glossary", "Terms: {terms}").format(terms=term_titles))
        is_first_lesson = lesson is get_course(lesson).lessons[0]
        self._back_button.set_enabled(self._exercise_index or not is_first_lesson)
        self._show_outcome()

    def _submit_number(self, answer_value: int) -> None:
        self.attempt.submit_number(answer_value)
        self._show_outcome()

    def _show_outcome(self) -> None:
        if self.attempt.outcome == "correct" and self._is_last_exercise():
            self._record_completion()
        self.clear_selection()
        if not self.can_act():
            self.get_initial_focus().focus_set()

    def _record_completion(self) -> None:
        if self._lesson.id not in load_completed_lessons(self.app.log):
            append_event(self.app.log, LEARNING, LessonCompleted(lesson=self._lesson.id))

    def _show_solution(self) -> None:
        """Display the solution: arrows for a play, a highlight for a point or a button."""
        if self.attempt.outcome or self.attempt.expected_command is None:
            self._restart_exercise()
        self._shows_solution = True
        exercise = self.attempt.exercise
        self.board.focus_set()
        if exercise.answer is not None:
            self._submit_number(exercise.answer)
        elif exercise.task == "play" and not self.state.dice:
            self.submit_command(commands.Roll())
        else:
            self.clear_selection()
