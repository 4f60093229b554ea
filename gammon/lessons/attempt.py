"""The state of one attempt at an exercise, validated by the game rules."""

from typing import Literal, Optional

from gammon.lessons.course import Exercise, Lesson, Task
from gammon.lessons.practice import create_practice_match
from gammon.play import commands
from gammon.play.commands import Command
from gammon.rules.board import Board
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position import Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Step, find_steps, is_complete
from gammon.rules.variants import VARIANTS

Outcome = Literal["correct", "incorrect"]

_EXPECTED_COMMANDS: dict[Task, Command] = {
    "end_turn": commands.EndTurn(),
    "double": commands.Double(),
    "roll": commands.Roll(),
    "take": commands.AnswerDouble(take=True),
    "refuse": commands.AnswerDouble(take=False),
}
_ANSWER_TASKS = ("take", "refuse")
_CUBE_TASKS = ("double", "roll", *_ANSWER_TASKS)


def build_position_record(lesson: Lesson, exercise: Exercise) -> PositionRecord:
    """Return the position that `exercise` starts from."""
    variant = VARIANTS[lesson.variant]
    scoring_context = ScoringContext(owner="centre" if exercise.task in _CUBE_TASKS else None)
    if exercise.match:
        scoring_context = scoring_context._replace(
            length=exercise.match.length, score=exercise.match.score
        )
    board = exercise.checkers.board if exercise.checkers else variant.start
    position = Position(
        variant, board, None if exercise.press_to_roll else exercise.dice, scoring_context
    )
    is_doubled = exercise.task in _ANSWER_TASKS
    return PositionRecord.create_from_white(position, BLACK if is_doubled else WHITE, is_doubled)


def compute_expected_board(lesson: Lesson, exercise: Exercise) -> Board:
    """Return the board after the steps in `exercise.play`."""
    turn = build_position_record(lesson, exercise).position._replace(dice=exercise.dice).turn
    return turn.apply_steps(Step(*step) for step in exercise.play).board


class ExerciseAttempt:
    def __init__(self, lesson: Lesson, exercise: Exercise) -> None:
        self.lesson, self.exercise = lesson, exercise
        self.outcome: Optional[Outcome] = "correct" if exercise.task == "read" else None
        record = build_position_record(lesson, exercise)
        self.match = create_practice_match(record.position, record.side, record.is_doubled)

    @property
    def accepts_commands(self) -> bool:
        """False in exercises that are answered with a point or a number."""
        return self.exercise.task == "play" or self.exercise.task in _EXPECTED_COMMANDS

    @property
    def expected_command(self) -> Optional[Command]:
        """The command that leads to the solution from the current state, if there is one."""
        if self.exercise.task != "play":
            return _EXPECTED_COMMANDS.get(self.exercise.task)
        turn = self.match.state.turn
        if not turn:
            return commands.Roll()
        steps = find_steps(turn, compute_expected_board(self.lesson, self.exercise), whole=False)
        return None if steps is None else commands.Move(steps)

    def submit_number(self, answer_value: int) -> None:
        """Check `answer_value`: a point in a `find` task, or a count in a counting task."""
        self._set_outcome(
            answer_value in self.exercise.find or answer_value == self.exercise.answer
        )

    def submit_command(self, command: Command) -> None:
        """Execute `command` and update `outcome`. Raises `CommandRejectedError` if illegal."""
        is_roll = isinstance(command, commands.Roll)
        self.match.execute_command(commands.Roll(self.exercise.dice) if is_roll else command)
        if self.exercise.task != "play":
            self._set_outcome(command == self.expected_command)
            return
        turn = self.match.state.turn
        if not turn or turn.board == compute_expected_board(self.lesson, self.exercise):
            self._set_outcome(turn is not None)
        elif self.expected_command is None:
            # A strategy exercise waits for the whole play, so as not to reveal its first step.
            if self.lesson.topic == "rules" or is_complete(turn):
                self._set_outcome(False)

    def _set_outcome(self, is_correct: bool) -> None:
        self.outcome = "correct" if is_correct else "incorrect"
