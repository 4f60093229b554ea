"""Runs one puzzle and grades the answer."""

import functools
from typing import TYPE_CHECKING, NamedTuple, Optional, Sequence

from gammon.analysis.cache import load_refinements
from gammon.analysis.choices import compute_loss, get_best_choice
from gammon.analysis.models import Choice, PositionAnalysis, merge_analyses
from gammon.events.log import EventLog
from gammon.lessons.practice import create_practice_match
from gammon.lessons.puzzles import Puzzle
from gammon.rules.board import Board
from gammon.rules.turn import Steps

if TYPE_CHECKING:
    from gammon.engine.search import Engine

MAX_CORRECT_LOSS = 0.02


class GradedChoice(NamedTuple):
    choice: Choice
    best: Choice
    loss: float

    @property
    def is_correct(self) -> bool:
        return self.loss <= MAX_CORRECT_LOSS


class DrillResult(NamedTuple):
    analysis: PositionAnalysis
    answers: tuple[GradedChoice, ...]  # the play, or the doubler's action and the taker's
    original: Optional[GradedChoice]  # the choice made in the original game

    @property
    def is_correct(self) -> bool:
        return all(answer.is_correct for answer in self.answers)


class Drill:
    """The `grade_` methods read no log, so they can run on the engine's thread."""

    def __init__(self, log: EventLog, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self._position = puzzle.record.position
        self._refinements = load_refinements(log, self._position)
        self.match = create_practice_match(self._position, puzzle.record.side)

    @property
    def is_cube(self) -> bool:
        return self._position.dice is None

    def grade_play(self, engine: "Engine", steps: Steps) -> DrillResult:
        return self._grade_choices(engine, [Choice("play", steps)])

    def grade_cube(self, engine: "Engine", doubles: bool, takes: bool) -> DrillResult:
        choices = [
            Choice("double" if doubles else "no_double"),
            Choice("take" if takes else "pass"),
        ]
        return self._grade_choices(engine, choices)

    def _grade_choices(self, engine: "Engine", choices: Sequence[Choice]) -> DrillResult:
        original_choice = self.puzzle.original
        analysis = self._analyse_choices(
            engine, [*choices, original_choice] if original_choice else choices
        )

        def grade_choice(choice: Choice) -> GradedChoice:
            best_choice = get_best_choice(analysis, choice.kind == "take")
            return GradedChoice(choice, best_choice, compute_loss(analysis, choice))

        return DrillResult(
            analysis,
            tuple(map(grade_choice, choices)),
            grade_choice(original_choice) if original_choice else None,
        )

    def _analyse_choices(self, engine: "Engine", choices: Sequence[Choice]) -> PositionAnalysis:
        from gammon.analysis.positions import analyse_position

        position = self._position
        boards: list[Optional[Board]] = [
            position.turn.apply_steps(choice.steps).board for choice in choices if position.dice
        ]
        analyses = [
            analyse_position(engine, position, required_board=board) for board in boards or [None]
        ]
        analysis = functools.reduce(merge_analyses, analyses)
        return functools.reduce(self._refinements.refine_analysis, choices, analysis)
