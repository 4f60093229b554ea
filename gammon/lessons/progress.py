"""Completed lessons, and the spaced repetition of puzzles."""

import json
import re
from collections import defaultdict
from datetime import datetime, timedelta, timezone
from typing import Iterable, NamedTuple, Optional

from gammon.analysis.projection import update_ratings
from gammon.events.base import CorruptStreamError
from gammon.events.log import EventLog
from gammon.events.profile import LEARNING, DrillAnswered, LessonCompleted
from gammon.events.times import parse_local_time
from gammon.projections.timeline import Timeline

RETRY_INTERVAL = timedelta(minutes=10)
# Indexed by `streak_length`, the number of consecutive correct answers.
REVIEW_INTERVALS = [timedelta(days) for days in (1, 3, 7, 16, 35, 80, 180)]
_MISTAKE_ID_PATTERN = re.compile(r"(.+)-([0-9]{1,9})")


class RepetitionState(NamedTuple):
    streak_length: int = 0
    due_time: Optional[datetime] = None  # None: never answered, so due now

    def add_answer(self, is_correct: bool, answer_time: datetime) -> "RepetitionState":
        """A correct answer before `due_time` changes nothing."""
        if not is_correct:
            return RepetitionState(0, answer_time + RETRY_INTERVAL)
        if self.due_time and answer_time < self.due_time:
            return self
        interval = REVIEW_INTERVALS[min(self.streak_length, len(REVIEW_INTERVALS) - 1)]
        return RepetitionState(self.streak_length + 1, answer_time + interval)

    @property
    def is_due(self) -> bool:
        return self.due_time is None or self.due_time <= datetime.now(timezone.utc)


class LearningProgress:
    """The schedule of the drills. `load_new_events` updates it, and the table `mistakes`."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self._version = 0
        self._answers: dict[str, list[tuple[datetime, bool]]] = defaultdict(list)  # by puzzle id
        self.repetitions: dict[str, RepetitionState] = {}  # of the answered puzzles, by id
        self.answer_count = self.correct_count = 0
        self.load_new_events()

    def load_new_events(self) -> "LearningProgress":
        stored_events = self._log.read_stream(LEARNING, self._version, True, ["drill_answered"])
        for self._version, timestamp, event in stored_events:
            assert isinstance(event, DrillAnswered)
            self.answer_count += 1
            self.correct_count += event.right
            self._add_answer(event.puzzle, parse_local_time(timestamp), event.right)
        self._follow_corrections()
        return self

    def get_repetition(self, puzzle_id: str) -> RepetitionState:
        return self.repetitions.get(puzzle_id, RepetitionState())

    def _add_answer(self, puzzle_id: str, answer_time: datetime, is_correct: bool) -> None:
        self._answers[puzzle_id].append((answer_time, is_correct))
        repetition = self.get_repetition(puzzle_id)
        self.repetitions[puzzle_id] = repetition.add_answer(is_correct, answer_time)

    def _follow_corrections(self) -> None:
        """Move the answers of each mistake to the id that it has after corrections of its match."""
        for match_id, versions in self._find_missing_mistakes().items():
            if not any(self._log.read_stream(match_id, 0, True, ["line_corrected"])):
                continue
            try:
                timeline = Timeline.load_match(self._log, match_id)
            except CorruptStreamError:  # such a match has no puzzles
                continue
            for version in versions:
                answers = []
                puzzle_id = format_mistake_id(match_id, timeline.resolve_version(version))
                for answered_id in (format_mistake_id(match_id, version), puzzle_id):
                    answers += self._answers.pop(answered_id, [])
                    self.repetitions.pop(answered_id, None)
                for answer_time, is_correct in sorted(answers):
                    self._add_answer(puzzle_id, answer_time, is_correct)

    def _find_missing_mistakes(self) -> dict[str, list[int]]:
        """Return, by match id, the answered versions that have no row in `mistakes`."""
        update_ratings(self._log)
        versions_by_match = defaultdict(list)
        for match_id, version in self._log.query_rows(
            "SELECT json_extract(value, '$[0]') AS match_id, json_extract(value, '$[1]') AS "
            "answered FROM json_each(?) WHERE NOT EXISTS "
            "(SELECT 1 FROM mistakes WHERE match = match_id AND decision_version = answered)",
            [json.dumps(parse_mistake_ids(self.repetitions))],
        ):
            versions_by_match[match_id].append(version)
        return versions_by_match


def format_mistake_id(match_id: str, decision_version: int) -> str:
    return f"{match_id}-{decision_version}"


def parse_mistake_ids(puzzle_ids: Iterable[str]) -> list[tuple[str, int]]:
    """Return the match id and the version of those `puzzle_ids` that identify a mistake."""
    matches = filter(None, map(_MISTAKE_ID_PATTERN.fullmatch, puzzle_ids))
    return [(match[1], int(match[2])) for match in matches]


def load_completed_lessons(log: EventLog) -> set[str]:
    stored_events = log.read_stream(LEARNING, 0, True, ["lesson_completed"])
    return {event.lesson for *_, event in stored_events if isinstance(event, LessonCompleted)}
