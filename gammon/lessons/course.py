"""The lessons. Each is a JSON file in `data`; they are sorted by file name.

Their texts are in the source language: pass each through `gettext` when it is displayed.
"""

import functools
from pathlib import Path
from typing import Container, Literal, NamedTuple, Optional, get_args

from gammon.events.base import Count, Die, Id, Length, Model, Point
from gammon.events.match_config import Checkers
from gammon.i18n import gettext_noop
from gammon.rules.variants import VARIANTS, Variant, VariantName

DATA_DIRECTORY = Path(__file__).parent / "data"

Topic = Literal["rules", "strategy"]
Task = Literal[
    "read",
    "find",
    "play",
    "end_turn",
    "double",
    "roll",  # instead of doubling
    "take",
    "refuse",
    "count_pips",
    "count_opponent_pips",
    "count_shots",
]

_COURSE_TITLES: dict[tuple[VariantName, Topic], str] = {
    ("backgammon", "rules"): gettext_noop("Backgammon rules"),
    ("backgammon", "strategy"): gettext_noop("Backgammon strategy"),
    ("narde", "rules"): gettext_noop("Narde rules"),
    ("narde", "strategy"): gettext_noop("Narde strategy"),
}


class MatchScore(Model):
    length: Length
    score: tuple[Count, Count]  # White's, Black's


class Exercise(Model):
    """The learner is White, and every point is in White's numbering."""

    say: str
    task: Task
    checkers: Optional[Checkers] = None  # None: the starting position
    match: Optional[MatchScore] = None  # None: a single game
    dice: Optional[tuple[Die, Die]] = None
    press_to_roll: bool = False  # False: the dice are already on the board
    find: tuple[int, ...] = ()  # any of these points; 25 is the bar and 0 the tray
    play: tuple[tuple[Point, Die], ...] = ()
    choices: tuple[Count, ...] = ()  # offered by the counting tasks
    answer: Optional[Count] = None  # one of `choices`
    shows_route: bool = False
    shows_home_board: bool = False
    right: str = ""
    wrong: str = ""


class Lesson(Model):
    id: Id
    title: str
    variant: VariantName
    topic: Topic = "rules"  # rules lessons name the expected action; strategy lessons ask for it
    glossary_terms: tuple[str, ...] = ()
    exercises: tuple[Exercise, ...]

    def __eq__(self, other: object) -> bool:
        """Compare ids only: pydantic's comparison converts every exercise to a dict."""
        return isinstance(other, Lesson) and self.id == other.id


class Course(NamedTuple):
    title: str
    lessons: tuple[Lesson, ...]

    def count_completed_lessons(self, completed_ids: Container[str]) -> int:
        return sum(lesson.id in completed_ids for lesson in self.lessons)

    def find_next_lesson(self, completed_ids: Container[str]) -> Optional[Lesson]:
        return next((lesson for lesson in self.lessons if lesson.id not in completed_ids), None)


@functools.lru_cache(maxsize=None)
def load_lessons() -> dict[str, Lesson]:
    """Return the lessons by id, in order."""
    lessons = map(Lesson.parse_file, sorted(DATA_DIRECTORY.glob("*.json")))
    return {lesson.id: lesson for lesson in lessons}


@functools.lru_cache(maxsize=None)
def load_courses() -> tuple[Course, ...]:
    lessons = load_lessons().values()
    return tuple(
        Course(title, tuple(lesson for lesson in lessons if (lesson.variant, lesson.topic) == key))
        for key, title in _COURSE_TITLES.items()
    )


def find_course(variant: Variant, topic: Topic) -> Course:
    title = _COURSE_TITLES[variant.family.name, topic]
    return next(course for course in load_courses() if course.title == title)


def find_current_topic(variant: Variant, completed_ids: Container[str]) -> Topic:
    """Return the first topic that is started but unfinished, or else the first unfinished."""

    def get_priority(topic: Topic) -> tuple[bool, bool]:
        course = find_course(variant, topic)
        is_unfinished = course.find_next_lesson(completed_ids) is not None
        return is_unfinished, course.count_completed_lessons(completed_ids) > 0

    topics: tuple[Topic, ...] = get_args(Topic)
    return max(topics, key=get_priority)


def get_course(lesson: Lesson) -> Course:
    return find_course(VARIANTS[lesson.variant], lesson.topic)
