"""The Learn screen: one game's courses, trainers and reference, and the player's own drills."""

import tkinter as tk
from functools import partial
from typing import Optional

from gammon.i18n import gettext, pgettext
from gammon.lessons.course import Course, Lesson, Topic, find_course, find_current_topic
from gammon.lessons.progress import load_completed_lessons
from gammon.lessons.trainer_progress import TrainerProgress
from gammon.lessons.trainers import Trainer, list_trainers
from gammon.projections.history import find_latest_match
from gammon.rules.variants import VARIANTS, Variant, VariantName
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.learn.own_drills import OwnDrills
from gammon.ui.learn.reference import ReferencePage, get_page_titles
from gammon.ui.learn.trainer_text import format_speed, format_tally, get_trainer_text
from gammon.ui.screen import Screen, create_button_row, get_variant_titles
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import (
    Label,
    ProgressBar,
    configure_equal_columns,
    create_card,
    create_frame,
)
from gammon.ui.widgets.controls import Action, Button, Dropdown, SegmentedButton
from gammon.ui.widgets.table import Cell, Column, Table

TRAINER_ROW_HEIGHT = 32


class LearnScreen(Screen):
    section = ScreenId.LEARN

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._trainer_progress = TrainerProgress(app.log)
        self._completed_ids: set[str] = set()
        self._followed_match_id: Optional[str] = None
        self._variant_dropdown: Dropdown[VariantName] = Dropdown(
            self.create_heading(gettext("Learn")), get_variant_titles(), self._show_variant
        )
        self._variant_dropdown.pack(side="right")
        body = create_frame(self)
        body.pack(fill="both", expand=True)
        configure_equal_columns(body, 2)
        body.rowconfigure(0, weight=1)
        gap = scale_pixels(12)
        self._create_lessons_card(body).grid(
            row=0, column=0, rowspan=3, sticky="nsew", padx=(0, gap)
        )
        self._create_trainers_card(body).grid(row=0, column=1, sticky="nsew")
        card, content = create_card(body, gettext("Drills from your own mistakes"))
        card.grid(row=1, column=1, sticky="nsew", pady=gap)
        self._own_drills = OwnDrills(content, app)
        self._own_drills.pack(fill="x")
        card, content = create_card(body, gettext("Reference"))
        card.grid(row=2, column=1, sticky="nsew")
        create_button_row(
            content,
            {title: partial(self._open_page, page) for page, title in get_page_titles().items()},
        )

    @property
    def variant(self) -> Variant:
        return VARIANTS[self._variant_dropdown.value]

    def get_initial_focus(self) -> tk.Misc:
        return self.start_button

    def on_show(self) -> None:
        # A game chosen in the dropdown stays until another match is played.
        match = find_latest_match(self.app.log)
        if match and match.id != self._followed_match_id:
            self._followed_match_id = match.id
            self._variant_dropdown.set_value(VARIANTS[match.variant].name)
        self._completed_ids = load_completed_lessons(self.app.log)
        self._own_drills.load_counts()
        self._show_variant()

    def _create_lessons_card(self, parent: tk.Misc) -> tk.Frame:
        card, content = create_card(parent, gettext("Lessons"))
        topics: dict[Topic, str] = {
            "rules": pgettext("course", "Rules"),
            "strategy": pgettext("course", "Strategy"),
        }
        self._topic_selector: SegmentedButton[Topic] = SegmentedButton(
            content, topics, "rules", self._show_course, is_compact=True, column_count=len(topics)
        )
        self._topic_selector.pack(fill="x")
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
        self.lesson_table.pack(fill="both", expand=True, pady=scale_pixels(8))
        progress_row = create_frame(content)
        progress_row.pack(fill="x", padx=scale_pixels(2))
        self.start_button = Button(progress_row, gettext("Start"), lambda: None)
        self._count_label = Label(progress_row, size=13, muted=True)
        self._progress_bar = ProgressBar(progress_row)
        self.start_button.grid(row=0, column=0, sticky="ew")
        self._progress_bar.grid(row=0, column=1, sticky="ew", padx=scale_pixels(10))
        self._count_label.grid(row=0, column=2)
        progress_row.columnconfigure(0, minsize=scale_pixels(110))
        progress_row.columnconfigure(1, weight=1)
        return card

    def _create_trainers_card(self, parent: tk.Misc) -> tk.Frame:
        card, content = create_card(parent, gettext("Trainers"))
        self.trainer_table: Table[Trainer] = Table(
            content,
            [
                Column("", _format_trainer_title, min_width=100),
                Column("", self._format_trainer_status, align_right=True),
            ],
            on_activate=self._start_trainer,
            activates_on_click=True,
            row_height=TRAINER_ROW_HEIGHT,
        )
        self.trainer_table.pack(fill="both", expand=True)
        return card

    @property
    def _course(self) -> Course:
        return find_course(self.variant, self._topic_selector.value)

    def _is_completed(self, lesson: Lesson) -> bool:
        return lesson.id in self._completed_ids

    def _show_variant(self) -> None:
        self.trainer_table.set_rows(list_trainers(self.variant))
        self._topic_selector.set_value(find_current_topic(self.variant, self._completed_ids))
        self._show_course()

    def _show_course(self) -> None:
        course = self._course
        self.lesson_table.set_rows(course.lessons)
        count, total = course.count_completed_lessons(self._completed_ids), len(course.lessons)
        self._count_label.set_text(
            gettext("{count} of {total} done").format(count=count, total=total)
        )
        self._progress_bar.set_progress(count, total)
        next_lesson = course.find_next_lesson(self._completed_ids)
        if next_lesson is None:
            text = gettext("Start again")
        else:
            text = gettext("Continue") if count else gettext("Start")
        open_lesson = partial(self._open_lesson, next_lesson or course.lessons[0])
        self.start_button.set_action(Action(text, open_lesson, primary=True))

    def _format_trainer_status(self, trainer: Trainer) -> Cell:
        statistics = self._trainer_progress.compute_statistics(trainer)
        return Cell(
            format_tally(statistics.correct_count, statistics.answer_count),
            detail=format_speed(trainer, statistics),
        )

    def _open_lesson(self, lesson: Lesson) -> None:
        self.app.show_screen(ScreenId.LESSON, lesson_id=lesson.id)

    def _start_trainer(self, trainer: Trainer) -> None:
        self.app.show_screen(ScreenId.DRILL, trainer=trainer)

    def _open_page(self, page: ReferencePage) -> None:
        self.app.show_screen(ScreenId.REFERENCE, page=page, variant=self.variant)


def _format_trainer_title(trainer: Trainer) -> Cell:
    title, description = get_trainer_text(trainer)
    return Cell(title, "accent", is_bold=True, detail=description)
