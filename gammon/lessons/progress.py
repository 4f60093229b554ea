"""Completed lessons, and the spaced repetition of puzzles."""

from datetime import datetime, timedelta
from typing import Iterable, NamedTuple, Optional, Protocol, TypeVar

from gammon.events.log import EventLog
from gammon.events.profile import LEARNING, DrillAnswered, LessonCompleted
from gammon.events.times import parse_local_time

RETRY_INTERVAL = timedelta(minutes=10)
# Indexed by `streak_length`, the number of consecutive correct answers.
REVIEW_INTERVALS = [timedelta(days) for days in (1, 3, 7, 16, 35, 80, 180)]


class _HasId(Protocol):
    @property
    def id(self) -> str:
        ...


PuzzleType = TypeVar("PuzzleType", bound=_HasId)


class RepetitionState(NamedTuple):
    answer_count: int = 0
    correct_count: int = 0
    streak_length: int = 0
    due_time: Optional[datetime] = None  # None: never answered, so due now

    def add_answer(self, is_correct: bool, answer_time: datetime) -> "RepetitionState":
        if not is_correct:
            return RepetitionState(
                self.answer_count + 1, self.correct_count, 0, answer_time + RETRY_INTERVAL
            )
        interval = REVIEW_INTERVALS[min(self.streak_length, len(REVIEW_INTERVALS) - 1)]
        return RepetitionState(
            self.answer_count + 1,
            self.correct_count + 1,
            self.streak_length + 1,
            answer_time + interval,
        )

    @property
    def is_due(self) -> bool:
        return self.due_time is None or self.due_time <= datetime.now().astimezone()


class LearningProgress:
    """A projection of the learning stream, updated incrementally by `load_new_events`."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self._version = 0
        self.repetitions: dict[str, RepetitionState] = {}  # of the answered puzzles, by id
        self.completed_lessons: set[str] = set()
        self.load_new_events()

    def load_new_events(self) -> "LearningProgress":
        stored_events = self._log.read_stream(LEARNING, self._version, skips_corrupt_events=True)
        for self._version, timestamp, event in stored_events:
            if isinstance(event, LessonCompleted):
                self.completed_lessons.add(event.lesson)
            elif isinstance(event, DrillAnswered):
                repetition = self.get_repetition(event.puzzle)
                self.repetitions[event.puzzle] = repetition.add_answer(
                    event.right, parse_local_time(timestamp)
                )
        return self

    def get_repetition(self, puzzle_id: str) -> RepetitionState:
        return self.repetitions.get(puzzle_id, RepetitionState())

    def select_due_puzzles(self, puzzles: Iterable[PuzzleType]) -> list[PuzzleType]:
        """Return the due `puzzles`, stably sorted with previously answered ones first."""
        self.load_new_events()
        due_puzzles = (puzzle for puzzle in puzzles if self.get_repetition(puzzle.id).is_due)
        return sorted(due_puzzles, key=lambda puzzle: puzzle.id not in self.repetitions)
