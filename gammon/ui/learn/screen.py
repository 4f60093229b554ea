"""The Learn screen: the courses, the drills and the rules."""

import tkinter as tk
from functools import partial

from gammon.i18n import gettext, ngettext, pgettext
from gammon.lessons.course import Course, Lesson, load_courses
from gammon.lessons.progress import LearningProgress
from gammon.lessons.puzzles import Puzzle, PuzzleCounts, count_own_puzzles, list_own_puzzles
from gammon.lessons.reference_pages import load_reference
from gammon.rules.variants import VARIANTS, VariantName
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.screen import Screen, get_variant_titles, pack_horizontally
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import (
    Article,
    Label,
    ProgressBar,
    configure_equal_columns,
    create_card,
    create_frame,
    set_visible,
)
from gammon.ui.widgets.controls import Action, Button, Dropdown, SegmentedButton
from gammon.ui.widgets.table import Column, Table

COURSE_COLUMN_COUNT = 2
LEARNED_STREAK_LENGTH = 3  # consecutive correct answers after which a puzzle counts as learned


class LearnScreen(Screen):
    section = ScreenId.LEARN

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._progress = LearningProgress(app.log)
        self._puzzle_counts: dict[str, PuzzleCounts] = {}
        heading = self.create_heading(gettext("Learn"))
        show_glossary = partial(app.show_screen, ScreenId.GLOSSARY)
        Button(heading, gettext("Glossary"), show_glossary).pack(side="right")
        body = create_frame(self)
        body.pack(fill="both", expand=True)
        configure_equal_columns(body, 2)
        body.rowconfigure(1, weight=1)
        gap = scale_pixels(12)
        self._create_lessons_card(body).grid(
            row=0, column=0, rowspan=2, sticky="nsew", padx=(0, gap)
        )
        self._create_drills_card(body).grid(row=0, column=1, sticky="nsew", pady=(0, gap))
        self._create_rules_card(body).grid(row=1, column=1, sticky="nsew")

    def get_initial_focus(self) -> tk.Misc:
        return self.start_button

    def on_show(self) -> None:
        self._progress.load_new_events()
        self._show_course(self._find_current_course())
        self._puzzle_counts = count_own_puzzles(self.app.log, self.app.players, self._progress)
        player_names = {player: self.app.players.get_name(player) for player in self._puzzle_counts}
        self.player_dropdown.set_options(player_names or {"": ""})
        self._show_drill_status()

    def _create_lessons_card(self, parent: tk.Misc) -> tk.Frame:
        card, content = create_card(parent, gettext("Lessons"))
        course_grid, progress_row = create_frame(content), create_frame(content)
        course_grid.pack(fill="x")
        configure_equal_columns(course_grid, COURSE_COLUMN_COUNT)
        self._course_buttons = [
            Button(
                course_grid,
                course.translated_title,
                partial(self._show_course, course),
                is_compact=True,
            )
            for course in load_courses()
        ]
        for index, button in enumerate(self._course_buttons):
            row, column = divmod(index, COURSE_COLUMN_COUNT)
            button.grid(
                row=row, column=column, sticky="ew", padx=scale_pixels(2), pady=scale_pixels(2)
            )
        progress_row.pack(fill="x", padx=scale_pixels(2), pady=scale_pixels(10))
        self.start_button = Button(progress_row, gettext("Start"), lambda: None)
        self._count_label = Label(progress_row, muted=True)
        self._progress_bar = ProgressBar(progress_row)
        self.start_button.grid(row=0, column=0, sticky="ew")
        self._progress_bar.grid(row=0, column=1, sticky="ew", padx=scale_pixels(10))
        self._count_label.grid(row=0, column=2)
        progress_row.columnconfigure(0, minsize=scale_pixels(110))
        progress_row.columnconfigure(1, weight=1)
        completed_text = pgettext("lesson", "done")
        self.lesson_table: Table[Lesson] = Table(
            content,
            [
                Column("", lambda row: str(self._course.lessons.index(row) + 1), align_right=True),
                Column("", lambda lesson: gettext(lesson.title), min_width=100),
                Column("", lambda row: completed_text * self._is_completed(row), align_right=True),
            ],
            on_activate=self._open_lesson,
            get_colour=lambda lesson: "muted" if self._is_completed(lesson) else "",
            activates_on_click=True,
        )
        self.lesson_table.pack(fill="both", expand=True)
        return card

    def _create_drills_card(self, parent: tk.Misc) -> tk.Frame:
        card, content = create_card(parent, gettext("Drills from your own mistakes"))
        content.columnconfigure(0, weight=1)
        self._drill_label = Label(content, muted=True, wrap=True)
        self._drill_label.grid(row=0, sticky="ew", padx=scale_pixels(2))
        self._drill_controls = row = create_frame(content)
        row.grid(row=1, sticky="ew", pady=(scale_pixels(8), 0))
        self.player_dropdown: Dropdown[str] = Dropdown(row, {"": ""}, self._show_drill_status, 200)
        self.practise_button = Button(row, gettext("Practise"), self._start_drill, primary=True)
        pack_horizontally(self.player_dropdown, self.practise_button)
        return card

    def _create_rules_card(self, parent: tk.Misc) -> tk.Frame:
        card, content = create_card(parent, gettext("The rules"))
        self._variant_selector: SegmentedButton[VariantName] = SegmentedButton(
            content, get_variant_titles(), "backgammon", self._show_rules, is_compact=True
        )
        self._variant_selector.pack(fill="x", pady=(scale_pixels(2), scale_pixels(6)))
        self.rules_article = Article(content)
        self.rules_article.pack(fill="both", expand=True)
        self._show_rules()
        return card

    def _show_rules(self) -> None:
        self.rules_article.set_text(load_reference(VARIANTS[self._variant_selector.value]))

    def _is_completed(self, lesson: Lesson) -> bool:
        return lesson.id in self._progress.completed_lessons

    def _find_current_course(self) -> Course:
        """Return the first course that is started but unfinished, or else the first unfinished."""
        completed_ids = self._progress.completed_lessons
        unfinished_courses = [
            course for course in load_courses() if course.find_next_lesson(completed_ids)
        ]
        started_courses = [
            course for course in unfinished_courses if course.count_completed_lessons(completed_ids)
        ]
        return (started_courses or unfinished_courses or load_courses())[0]

    def _show_course(self, course: Course) -> None:
        self._course, completed_ids = course, self._progress.completed_lessons
        for button, button_course in zip(self._course_buttons, load_courses()):
            button.set_style(button_course is course)
        self.lesson_table.set_rows(course.lessons)
        completed_count, lesson_count = course.count_completed_lessons(completed_ids), len(
            course.lessons
        )
        self._count_label.set_text(
            gettext("{count} of {total} done").format(count=completed_count, total=lesson_count)
        )
        self._progress_bar.set_progress(completed_count, lesson_count)
        next_lesson = course.find_next_lesson(completed_ids)
        if next_lesson is None:
            text = gettext("Start again")
        else:
            text = gettext("Continue") if completed_count else gettext("Start")
        open_lesson = partial(self._open_lesson, next_lesson or course.lessons[0])
        self.start_button.set_action(Action(text, open_lesson, primary=True))

    def _open_lesson(self, lesson: Lesson) -> None:
        self.app.show_screen(ScreenId.LESSON, lesson_id=lesson.id)

    def _list_player_puzzles(self) -> list[Puzzle]:
        return list_own_puzzles(self.app.log, self.app.players, self.player_dropdown.value)

    def _show_drill_status(self) -> None:
        puzzle_counts = self._puzzle_counts.get(self.player_dropdown.value)
        set_visible(self._drill_controls, puzzle_counts)
        if puzzle_counts is None:
            text = gettext("Once a game has been analysed, each bad play becomes a puzzle here.")
        else:
            self.practise_button.set_enabled(puzzle_counts.due_count)
            text = " ".join(
                filter(
                    None,
                    (self._format_puzzle_counts(puzzle_counts), self._format_answer_statistics()),
                )
            )
        self._drill_label.set_text(text)

    def _format_puzzle_counts(self, puzzle_counts: PuzzleCounts) -> str:
        puzzle_count = puzzle_counts.total_count
        if puzzle_counts.due_count:
            return ngettext(
                "{count} puzzle, {due} due now.", "{count} puzzles, {due} due now.", puzzle_count
            ).format(count=puzzle_count, due=puzzle_counts.due_count)
        repetitions = (
            self._progress.get_repetition(puzzle.id) for puzzle in self._list_player_puzzles()
        )
        due_time = min(repetition.due_time for repetition in repetitions if repetition.due_time)
        return ngettext(
            "{count} puzzle, none due before {time}.",
            "{count} puzzles, none due before {time}.",
            puzzle_count,
        ).format(count=puzzle_count, time=f"{due_time:%Y-%m-%d %H:%M}")

    def _format_answer_statistics(self) -> str:
        repetitions = self._progress.repetitions.values()
        answer_count = sum(repetition.answer_count for repetition in repetitions)
        if not answer_count:
            return ""
        return ngettext(
            "In all drills: {correct} of {count} answer right, and {learned} learned.",
            "In all drills: {correct} of {count} answers right, and {learned} learned.",
            answer_count,
        ).format(
            correct=sum(repetition.correct_count for repetition in repetitions),
            count=answer_count,
            learned=sum(
                repetition.streak_length >= LEARNED_STREAK_LENGTH for repetition in repetitions
            ),
        )

    def _start_drill(self) -> None:
        if puzzles := self._progress.select_due_puzzles(self._list_player_puzzles()):
            self.app.show_screen(ScreenId.DRILL, puzzles=puzzles)
