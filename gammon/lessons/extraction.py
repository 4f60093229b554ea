"""Babel extraction methods for the lesson files and the reference pages.

Both have the signature that `babel.messages.extract` calls; only `file` is used.
"""

import json
from typing import BinaryIO, Iterator

from gammon.lessons.course import Lesson
from gammon.lessons.reference_pages import parse_paragraphs

# Line number, function name, message, comments for the translator.
ExtractedMessage = tuple[int, str, str, list[str]]


def extract_lesson(file: BinaryIO, *_: object, **__: object) -> Iterator[ExtractedMessage]:
    source = file.read().decode("utf-8")
    lesson = Lesson.parse_raw(source)
    exercise_texts = (
        text
        for exercise in lesson.exercises
        for text in (exercise.say, exercise.right, exercise.wrong)
    )
    for message in filter(None, (lesson.title, *exercise_texts)):
        offset = max(source.find(json.dumps(message, ensure_ascii=False)), 0)
        yield source.count("\n", 0, offset) + 1, "gettext", message, []


def extract_reference(file: BinaryIO, *_: object, **__: object) -> Iterator[ExtractedMessage]:
    for paragraph in parse_paragraphs(file.read().decode("utf-8")):
        yield paragraph.line_number, "gettext", paragraph.message, []
