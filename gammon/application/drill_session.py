"""The state machine of a drill session: question, answer, grading and next puzzle."""

from collections import deque
from functools import partial
from typing import TYPE_CHECKING, Callable, Iterable, Literal, Optional

from gammon.application.tasks import Callback, EngineExecutor, Task
from gammon.events.log import EventLog
from gammon.lessons.drills import Drill, DrillResult
from gammon.lessons.puzzles import Puzzle
from gammon.play import commands
from gammon.play.commands import Command
from gammon.play.decide import decide_events
from gammon.rules.position_record import PositionRecord

if TYPE_CHECKING:
    from gammon.engine.search import Engine

DrillStage = Literal["play", "double", "take", "marking", "marked"]


class DrillSession:
    """`puzzles` must not be empty. `on_marked` is called when a result arrives."""

    def __init__(
        self,
        log: EventLog,
        executor: EngineExecutor,
        puzzles: Iterable[Puzzle],
        on_marked: Callback,
    ) -> None:
        self.remaining_puzzles = deque(puzzles)
        self.answer_count = self.correct_count = 0
        self.result: Optional[DrillResult] = None
        self._log, self._executor, self._on_marked = log, executor, on_marked
        self._task: Optional[Task] = None
        self._is_double_chosen: Optional[bool] = None  # the doubler's answer, once it is given
        self.drill = Drill(log, self.remaining_puzzles.popleft())

    @property
    def stage(self) -> DrillStage:
        if self.result:
            return "marked"
        if self._task:
            return "marking"
        if not self.drill.is_cube:
            return "play"
        return "double" if self._is_double_chosen is None else "take"

    @property
    def record(self) -> PositionRecord:
        """The position of the current question."""
        return self.drill.puzzle.record._replace(doubled=self.stage == "take")

    def start_next_drill(self) -> None:
        self.cancel_marking()
        self.drill = Drill(self._log, self.remaining_puzzles.popleft())
        self.result = self._is_double_chosen = None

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

    def undo_step(self) -> None:
        if self.stage == "take":
            self._is_double_chosen = None
        elif self.stage == "play" and self.drill.match.state.steps:
            self.drill.match.undo_action()

    def cancel_marking(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None

    def _start_grading(self, grade_answer: Callable[["Engine"], DrillResult]) -> None:
        self._task = self._executor.submit_engine_task(
            grade_answer, self._record_result, self.cancel_marking
        )

    def _record_result(self, result: DrillResult) -> None:
        self._task = None
        self.drill.record_answer(self._log, result)
        self.result = result
        self.answer_count += 1
        self.correct_count += result.is_correct
        self._on_marked()
