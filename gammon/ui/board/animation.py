"""Animates the difference between two positions, one checker at a time."""

import time
from typing import NamedTuple, Optional

from gammon.rules.movement import BAR
from gammon.rules.players import BLACK, WHITE
from gammon.ui.board.layout import Layout
from gammon.ui.board.scene import Location
from gammon.ui.board.sprites import CheckerCounts
from gammon.ui.drawing import XY

MAX_ANIMATED_MOVES = 8  # a larger difference is a new position, not a play


class MovingChecker(NamedTuple):
    side: int
    centre: XY


def find_checker_moves(
    start_counts: CheckerCounts, end_counts: CheckerCounts
) -> list[tuple[Location, Location]]:
    """Return the source and target of each moved checker, with hit checkers last."""
    moves: list[tuple[Location, Location]] = []
    for side in (WHITE, BLACK):
        sources, targets = (
            sorted(
                (location for location in count_difference.elements() if location[0] == side),
                reverse=True,
            )
            for count_difference in (start_counts - end_counts, end_counts - start_counts)
        )
        moves += zip(sources, targets)
    moves.sort(key=lambda move: move[1][1] == BAR)
    return moves if len(moves) <= MAX_ANIMATED_MOVES else []


class CheckerAnimation:
    def __init__(
        self, start_counts: CheckerCounts, end_counts: CheckerCounts, seconds_per_checker: float
    ) -> None:
        self._start_counts, self._end_counts = start_counts, end_counts
        self._moves = find_checker_moves(start_counts, end_counts) if seconds_per_checker else []
        self._seconds_per_checker = seconds_per_checker
        self._start_time = time.perf_counter()

    def get_frame(self, layout: Layout) -> tuple[CheckerCounts, Optional[MovingChecker]]:
        """Return the stationary checkers, and the moving one until the animation has ended."""
        progress = (time.perf_counter() - self._start_time) / (self._seconds_per_checker or 1)
        move_index = int(progress)
        if move_index >= len(self._moves):
            return self._end_counts, None
        checker_counts = self._start_counts.copy()
        for source, target in self._moves[:move_index]:
            checker_counts.update({source: -1, target: 1})
        source, target = self._moves[move_index]
        start_x, start_y = layout.get_checker_centre(
            source, checker_counts[source] - 1, checker_counts[source]
        )
        end_x, end_y = layout.get_checker_centre(
            target, checker_counts[target], checker_counts[target] + 1
        )
        checker_counts[source] -= 1
        fraction = progress - move_index
        eased_fraction = fraction * fraction * (3 - 2 * fraction)
        centre = (
            start_x + (end_x - start_x) * eased_fraction,
            start_y + (end_y - start_y) * eased_fraction,
        )
        return checker_counts, MovingChecker(source[0], centre)
