"""Measures one side's checkers, in a player's terms."""

from functools import cached_property
from itertools import accumulate
from typing import Collection, Iterable

from gammon.analysis.position_types import measure_longest_prime
from gammon.rules.board import ROLLS, Board, count_permutations, count_pips, swap_sides
from gammon.rules.movement import BAR, HOME, OFF, count_checkers_to_close
from gammon.rules.turn import (
    Turn,
    begin_turn,
    generate_plays,
    generate_possible_steps,
    get_legal_steps,
    is_complete,
)
from gammon.rules.variants import Variant

POINTS = range(1, BAR)
HOME_POINTS = range(1, HOME + 1)
BACK_POINTS = range(BAR - HOME, BAR + 1)  # the last quarter of the route, and the bar
DIE_FACES = range(1, 7)
MIDPOINT = 13
MIN_LOST_RACE_DEFICIT = 40  # pips
ADVANCED_ANCHORS = (20, 21, 18)  # the best first


class Layout:
    """The checkers of `me` on `board`. Points are in that side's numbering."""

    def __init__(self, variant: Variant, board: Board) -> None:
        self.variant, self.board = variant, board
        self.pip_count = count_pips(board)
        self.rear_point = next((point for point in range(BAR, OFF, -1) if board[point]), OFF)
        closing_count = count_checkers_to_close(variant.rule_set)
        self.held_points = {point for point in POINTS if board[point] >= closing_count}
        self.home_point_count = len(self.held_points.intersection(HOME_POINTS))

    @cached_property
    def opponent(self) -> "Layout":
        return Layout(self.variant, swap_sides(self.board))

    @cached_property
    def has_contact(self) -> bool:
        return self.variant.has_contact(self.board)

    @property
    def race_lead(self) -> int:
        return self.opponent.pip_count - self.pip_count

    @property
    def must_hit(self) -> bool:
        """Whether the race is lost, so that the plan is to catch a checker and contain it."""
        return (
            self.race_lead <= -MIN_LOST_RACE_DEFICIT
            or self.opponent.board[OFF] > self.board[OFF] + 2
        )

    @property
    def race_values(self) -> dict[str, int]:
        return {"pips": self.pip_count, "opponent_pips": self.opponent.pip_count}

    @cached_property
    def prime_length(self) -> int:
        """The longest run of held points that an opposing checker has yet to pass."""
        return measure_longest_prime(self.variant, self.board, self.opponent.rear_point)

    @cached_property
    def exposed_blots(self) -> list[int]:
        return [
            point for point in POINTS if self.board[point] == 1 and self.is_before_opponent(point)
        ]

    def count_checkers(self, points: Iterable[int]) -> int:
        return sum(self.board[point] for point in points)

    def count_opposing_checkers(self, point: int) -> int:
        return self.opponent.board[self.variant.get_opponent_point(point)]

    def is_before_opponent(self, point: int) -> bool:
        """Return whether an opposing checker has yet to pass `point`."""
        return self.variant.get_opponent_point(point) < self.opponent.rear_point

    def is_blocked(self, point: int) -> bool:
        return self.variant.get_opponent_point(point) in self.opponent.held_points

    def count_shots(self, blots: Collection[int]) -> int:
        """Count the opponent's rolls, out of 36, that can legally hit one of `blots`."""
        targets = {self.variant.get_opponent_point(point) for point in blots}
        return sum(
            count_permutations(roll)
            for roll in ROLLS
            if targets
            and _can_hit(begin_turn(self.variant.rule_set, self.opponent.board, roll), targets)
        )

    def count_blotting_rolls(self) -> int:
        """Count the own rolls, out of 36, that must expose a blot if the opponent stays."""
        return sum(
            count_permutations(roll)
            for roll in ROLLS
            if all(
                Layout(self.variant, board).exposed_blots
                for _, board in generate_plays(begin_turn(self.variant.rule_set, self.board, roll))
            )
        )


def _can_hit(turn: Turn, targets: Collection[int]) -> bool:
    """Follows only the steps that enter or approach `targets`, for speed."""
    for step, next_turn in generate_possible_steps(turn):
        if step.target in targets:
            # Only a step that leaves a die unplayable can be illegal.
            if not next_turn.dice or not is_complete(next_turn) or step in get_legal_steps(turn):
                return True
        elif step.source == BAR or any(
            step.target - distance in targets for distance in accumulate(next_turn.dice)
        ):
            if _can_hit(next_turn, targets):
                return True
    return False
