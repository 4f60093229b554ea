"""The questions that are answered by typing numbers: pip counts and take points."""

import re
from typing import NamedTuple, Sequence

from gammon.engine.match_equity import compute_take_point
from gammon.errors import CommandRejectedError
from gammon.i18n import gettext
from gammon.lessons.puzzles import Puzzle
from gammon.rules.board import count_pips, swap_sides
from gammon.rules.movement import BAR, CHECKER_COUNT

MAX_PIP_COUNT = CHECKER_COUNT * BAR
TAKE_POINT_TOLERANCE = 2  # percentage points
_NUMBER_PATTERN = re.compile(r"\s*([0-9]+([.,][0-9]*)?)\s*")


class NumberResult(NamedTuple):
    answers: tuple[float, ...]  # White's and Black's pip counts, or a take point in percent
    expected_values: tuple[float, ...]
    tolerance: float = 0

    @property
    def is_correct(self) -> bool:
        return all(
            round(abs(answer - expected), 6) <= self.tolerance
            for answer, expected in zip(self.answers, self.expected_values)
        )


class InvalidNumberError(CommandRejectedError):
    def __init__(self, message: str, field_index: int) -> None:
        super().__init__(message)
        self.field_index = field_index


def grade_numbers(puzzle: Puzzle, texts: Sequence[str]) -> NumberResult:
    """Raises `InvalidNumberError` if one of `texts` is not a possible answer."""
    variant, board, _, scoring_context = puzzle.record.white_position
    if puzzle.question == "pip_count":
        pip_counts = count_pips(board), count_pips(swap_sides(board))
        return NumberResult(tuple(map(_parse_pip_count, texts, range(len(texts)))), pip_counts)
    percentage = round(100 * compute_take_point(variant, scoring_context).live_cube, 1)
    return NumberResult((_parse_percentage(texts[0]),), (percentage,), TAKE_POINT_TOLERANCE)


def _parse_pip_count(text: str, field_index: int) -> int:
    value = _parse_number(text)
    if not value.is_integer() or not 1 <= value <= MAX_PIP_COUNT:
        message = gettext("A pip count is a whole number from 1 to {limit}.")
        raise InvalidNumberError(message.format(limit=MAX_PIP_COUNT), field_index)
    return int(value)


def _parse_percentage(text: str) -> float:
    value = _parse_number(text.rstrip().removesuffix("%"))
    if not 1 <= value <= 100:
        raise InvalidNumberError(gettext("Type a percentage from 1 to 100, such as 22.5."), 0)
    return value


def _parse_number(text: str) -> float:
    """Return NaN, which is in no range, if `text` is not a number."""
    match = _NUMBER_PATTERN.fullmatch(text)
    return float(match[1].replace(",", ".") if match else "nan")
