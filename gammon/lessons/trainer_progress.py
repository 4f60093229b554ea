"""The answers given in the trainers, and the choice of each trainer's next puzzle."""

from collections import defaultdict
from random import Random
from statistics import median
from typing import Container, NamedTuple, Optional

from gammon.events.log import EventLog
from gammon.events.profile import LEARNING
from gammon.events.times import parse_local_time
from gammon.events.training import TrainerAnswered
from gammon.lessons.progress import RepetitionState
from gammon.lessons.trainers import Trainer
from gammon.rules.variants import VARIANTS

MAX_PUZZLE_NUMBER = 10**9
RECENT_ANSWER_COUNT = 20


class TrainerStatistics(NamedTuple):
    answer_count: int
    correct_count: int
    recent_seconds: Optional[float]  # the median time of the latest correct answers


class TrainerProgress:
    """A projection of the learning stream, updated incrementally by `load_new_events`."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self._version = 0
        self._repetitions: dict[Trainer, dict[int, RepetitionState]] = defaultdict(dict)
        self._answers: dict[Trainer, list[TrainerAnswered]] = defaultdict(list)  # at all scores

    def load_new_events(self) -> None:
        stored_events = self._log.read_stream(LEARNING, self._version, True, ["trainer_answered"])
        for self._version, timestamp, event in stored_events:
            assert isinstance(event, TrainerAnswered)
            trainer = Trainer(event.trainer, VARIANTS[event.variant], event.score)
            self._answers[Trainer(trainer.kind, trainer.variant)].append(event)
            repetitions = self._repetitions[trainer]
            repetitions[event.puzzle] = repetitions.get(event.puzzle, RepetitionState()).add_answer(
                event.right, parse_local_time(timestamp)
            )

    def compute_statistics(self, trainer: Trainer) -> TrainerStatistics:
        """Count the answers to `trainer` at every score."""
        self.load_new_events()
        answers = self._answers[Trainer(trainer.kind, trainer.variant)]
        seconds = [answer.milliseconds / 1000 for answer in answers if answer.right]
        recent_seconds = median(seconds[-RECENT_ANSWER_COUNT:]) if seconds else None
        return TrainerStatistics(len(answers), len(seconds), recent_seconds)

    def select_number(self, trainer: Trainer, excluded: Container[int], random: Random) -> int:
        """Return a due puzzle of `trainer`, else a new one, else any that is not `excluded`.

        Where there is no end to the puzzles, only a missed one is repeated.
        """
        self.load_new_events()
        repetitions, puzzle_count = self._repetitions[trainer], trainer.puzzle_count
        numbers = [
            number
            for number in (range(puzzle_count) if puzzle_count else repetitions)
            if number not in excluded
        ]
        due_numbers = [
            number
            for number in numbers
            if (repetition := repetitions.get(number))
            and (puzzle_count or not repetition.streak_length)
            and repetition.is_due
        ]
        if not due_numbers and not puzzle_count:
            return random.randrange(MAX_PUZZLE_NUMBER)
        new_numbers = [number for number in numbers if number not in repetitions]
        return random.choice(due_numbers or new_numbers or numbers)
