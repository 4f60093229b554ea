"""The state machine of a drill session: question, answer, grading and next puzzle."""

import time
from collections import deque
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Callable, Iterable, Literal, Optional, Sequence, Union

from gammon.application.tasks import Callback, EngineExecutor, Task
from gammon.events.base import Event
from gammon.events.log import EventLog
from gammon.events.profile import LEARNING, DrillAnswered
from gammon.events.training import TrainerAnswered
from gammon.lessons.drills import Drill, DrillResult
from gammon.lessons.number_questions import NumberResult, grade_numbers
from gammon.lessons.puzzles import Puzzle
from gammon.lessons.trainer_progress import TrainerProgress
from gammon.lessons.trainers import Trainer
from gammon.play import commands
from gammon.play.commands import Command
from gammon.play.decide import decide_events
from gammon.play.profile import append_event
from gammon.rules.position_record import PositionRecord

if TYPE_CHECKING:
    from gammon.engine.search import Engine

DrillStage = Literal["loading", "play", "double", "take", "numbers", "grading", "graded"]
Result = Union[DrillResult, NumberResult]
EXCLUDED_PUZZLE_COUNT = 8  # a trainer repeats none of its latest puzzles
MAX_ANSWER_SECONDS = 86_400


class DrillSession:
    """`puzzles` must not be empty. `on_graded` is called when a result arrives."""

    def __init__(
        self,
        log: EventLog,
        executor: EngineExecutor,
        puzzles: Iterable[Puzzle],
        on_graded: Callback,
    ) -> None:
        self.remaining_puzzles = deque(puzzles)
        self.answer_count = self.correct_count = 0
        self.result: Optional[Result] = None
        self._log, self._executor, self._on_graded = log, executor, on_graded
        self._task: Optional[Task] = None
        self._is_double_chosen: Optional[bool] = None  # the doubler's answer, once it is given
        self.drill = Drill(log, self.remaining_puzzles.popleft())
        self._start_time = time.monotonic()
        self._answer_seconds: Optional[float] = None

    @property
    def has_next_drill(self) -> bool:
        return bool(self.remaining_puzzles)

    @property
    def elapsed_seconds(self) -> float:
        """The time from the question to its answer, or to now."""
        if self._answer_seconds is None:
            return time.monotonic() - self._start_time
        return self._answer_seconds

    @property
    def stage(self) -> DrillStage:
        if self.result:
            return "graded"
        if self._task:
            return "grading"
        if self.drill.puzzle.question != "decision":
            return "numbers"
        if not self.drill.is_cube:
            return "play"
        return "double" if self._is_double_chosen is None else "take"

    @property
    def record(self) -> PositionRecord:
        """The position of the current question."""
        puzzle = self.drill.puzzle
        is_doubled = self.stage == "take" or puzzle.question == "take_point"
        return puzzle.record._replace(is_doubled=is_doubled)

    def start_next_drill(self) -> None:
        self._cancel_grading()
        self.drill = Drill(self._log, self.remaining_puzzles.popleft())
        self.result = self._is_double_chosen = self._answer_seconds = None
        self._start_time = time.monotonic()

    def submit_command(self, command: Command) -> None:
        """Answer the question with `command`, or raise `CommandRejectedError`."""
        match = self.drill.match
        if self.stage == "double" and isinstance(command, (commands.Double, commands.Roll)):
            self._is_double_chosen = isinstance(command, commands.Double)
        elif self.stage == "take" and isinstance(command, commands.AnswerDouble):
            self._start_grading(
                partial(self.drill.grade_cube, doubles=self._is_double_chosen, takes=command.take)
            )
        elif self.stage == "play":
            if isinstance(command, commands.Move):
                match.execute_command(command)
            else:  # the end of the turn is validated, but not executed
                decide_events(match.state, command, "human")
            if match.state.result or isinstance(command, commands.EndTurn):
                self._start_grading(partial(self.drill.grade_play, steps=match.state.steps))

    def submit_numbers(self, texts: Sequence[str]) -> None:
        """Answer the question with the numbers in `texts`, or raise `InvalidNumberError`."""
        if self.stage == "numbers":
            result = grade_numbers(self.drill.puzzle, texts)
            self._answer_seconds = self.elapsed_seconds
            self._record_result(result)

    def undo_step(self) -> None:
        if self.stage == "take":
            self._is_double_chosen = None
        elif self.stage == "play" and self.drill.match.state.steps:
            self.drill.match.undo_action()

    def cancel_tasks(self) -> None:
        self._cancel_grading()

    def _cancel_grading(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None

    def _start_grading(self, grade_answer: Callable[["Engine"], DrillResult]) -> None:
        self._answer_seconds = self.elapsed_seconds
        self._task = self._executor.submit_engine_task(
            grade_answer, self._record_result, self._cancel_grading
        )

    def _record_result(self, result: Result) -> None:
        self._task = None
        append_event(self._log, LEARNING, self._create_answer_event(result.is_correct))
        self.result = result
        self.answer_count += 1
        self.correct_count += result.is_correct
        self._on_graded()

    def _create_answer_event(self, is_correct: bool) -> Event:
        return DrillAnswered(puzzle=self.drill.puzzle.id, right=is_correct)


class TrainerSession(DrillSession):
    """Generates each puzzle while the previous one is being answered.

    Until a puzzle is ready the stage is "loading"; `on_loaded` is called when that ends.
    """

    def __init__(
        self,
        log: EventLog,
        executor: EngineExecutor,
        trainer: Trainer,
        progress: TrainerProgress,
        on_graded: Callback,
        on_loaded: Callback,
    ) -> None:
        placeholder = Puzzle("", PositionRecord(trainer.start_position))
        super().__init__(log, executor, [placeholder], on_graded)
        self.trainer, self._progress, self._on_loaded = trainer, progress, on_loaded
        self._is_loading = True
        self._random = Random()
        self._recent_numbers: deque[int] = deque(maxlen=EXCLUDED_PUZZLE_COUNT)
        self._generation_task = self._request_puzzle()

    @property
    def has_next_drill(self) -> bool:
        return True

    @property
    def stage(self) -> DrillStage:
        return "loading" if self._is_loading else super().stage

    def start_next_drill(self) -> None:
        self._is_loading = not self.remaining_puzzles
        if self._is_loading:
            self._cancel_grading()
            self.result = None
        else:
            super().start_next_drill()
            self._generation_task = self._request_puzzle()

    def cancel_tasks(self) -> None:
        super().cancel_tasks()
        self._generation_task.cancel()

    def _request_puzzle(self) -> Task:
        number = self._progress.select_number(self.trainer, self._recent_numbers, self._random)
        self._recent_numbers.append(number)
        create_puzzle = partial(self.trainer.create_puzzle, number=number)
        return self._executor.submit_engine_task(create_puzzle, self._add_puzzle)

    def _add_puzzle(self, puzzle: Puzzle) -> None:
        self.remaining_puzzles.append(puzzle)
        if self._is_loading:
            self.start_next_drill()
            self._on_loaded()

    def _create_answer_event(self, is_correct: bool) -> Event:
        return TrainerAnswered(
            trainer=self.trainer.kind,
            variant=self.trainer.variant.name,
            score=self.trainer.score,
            puzzle=int(self.drill.puzzle.id),
            right=is_correct,
            milliseconds=round(1000 * min(self.elapsed_seconds, MAX_ANSWER_SECONDS)),
        )
