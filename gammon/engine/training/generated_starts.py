"""Generates the position types that self-play from the setup seldom reaches."""

from typing import Callable, Iterable

import numpy as np
from numpy.random import Generator

from gammon.engine.arrays import BoardArray
from gammon.rules.movement import BAR, CHECKER_COUNT, OFF, OPPONENT, SLOT_COUNT

BoardFactory = Callable[[Generator], BoardArray]


def create_containment(generator: Generator) -> BoardArray:
    """One side has a prime anywhere, and up to two anchors; the other has stragglers."""
    board = np.zeros(SLOT_COUNT, np.int8)
    anchor_count = generator.choice([0, 0, 1, 1, 2])
    _add_points(board, generator.choice(range(20, BAR), anchor_count, False))
    straggler_count = generator.choice([1, 1, 1, 2, 2, 3])
    off_count = generator.integers(CHECKER_COUNT - straggler_count + 1) * (generator.random() < 0.8)
    board[OPPONENT + OFF] = off_count
    home_count = CHECKER_COUNT - off_count - straggler_count
    _add_checkers(
        board, OPPONENT, range(1, generator.integers(2 + anchor_count, 7)), home_count, generator
    )
    front_point = min(generator.integers(2, 15, 2))
    prime_points = range(front_point, front_point + generator.integers(3, 7 - anchor_count))
    _add_points(board, [point for point in prime_points if generator.random() < 0.8])
    straggler_points = [BAR] * 3 + list(range(BAR - front_point + 1, BAR))
    _add_checkers(board, OPPONENT, straggler_points, straggler_count, generator)
    _add_checkers(board, 0, range(1, 4), generator.choice([0, 0, 0, 0, 1, 2]), generator)
    _add_remaining_checkers(board, 0, range(front_point, BAR + 1), generator)
    return board


def create_late_hit(generator: Generator) -> BoardArray:
    """A back game has hit during the bear-off, before its own home board is ready."""
    board = np.zeros(SLOT_COUNT, np.int8)
    _add_points(board, generator.choice(range(19, BAR), generator.integers(1, 4), False))
    straggler_count = generator.choice([1, 1, 2, 2, 3])
    board[OPPONENT + OFF] = generator.integers(2, CHECKER_COUNT - straggler_count + 1)
    board[OPPONENT + BAR] = straggler_count
    _add_remaining_checkers(board, OPPONENT, range(1, generator.integers(4, 7)), generator)
    _add_points(board, 6 - np.flatnonzero(generator.random(4) < [0.8, 0.6, 0.4, 0.3]))
    _add_remaining_checkers(board, 0, range(generator.integers(1, 14), BAR), generator)
    return board


def create_far_side_prime(generator: Generator) -> BoardArray:
    """One side must roll a prime home around stragglers, whose own home board has collapsed."""
    board = np.zeros(SLOT_COUNT, np.int8)
    prime_length = generator.integers(4, 7)
    front_point = generator.integers(7, BAR - prime_length)
    rear_point = front_point + prime_length - 1
    _add_points(board, range(front_point, rear_point + 1))
    straggler_points = range(BAR - front_point + 1, BAR + 1)
    _add_checkers(board, OPPONENT, straggler_points, generator.choice([1, 1, 2, 3]), generator)
    home_points = range(1, generator.choice([3, 4, 4, 4, 7, 9]))
    _add_remaining_checkers(board, OPPONENT, home_points, generator)
    spare_points = range(front_point - generator.integers(7), min(rear_point + 3, BAR))
    _add_remaining_checkers(board, 0, spare_points, generator)
    return board


def create_deep_back_game(generator: Generator) -> BoardArray:
    """One side holds two to four points of the other's home board, with up to 12 checkers back."""
    board = np.zeros(SLOT_COUNT, np.int8)
    _add_points(board, generator.choice(range(20, BAR), generator.choice([2, 2, 3, 3, 4]), False))
    _add_checkers(board, OPPONENT, range(6, 9), 6, generator)
    _add_remaining_checkers(board, OPPONENT, range(3, generator.integers(9, 19)), generator)
    _add_checkers(board, 0, range(18, BAR + 1), generator.integers(5), generator)
    _add_points(board, generator.choice(range(4, 9), generator.integers(2), False))
    _add_remaining_checkers(board, 0, range(4, generator.integers(9, 17)), generator)
    return board


def create_scattered_position(generator: Generator) -> BoardArray:
    board = np.zeros(SLOT_COUNT, np.int8)
    for offset in (0, OPPONENT) * 5:
        point = generator.integers(3, BAR)
        _add_checkers(board, offset, [point, point + 1], 3, generator)
    return board


def _is_free(board: BoardArray, offset: int, point: int) -> bool:
    return point == BAR or not board[OPPONENT - offset + BAR - point]


def _add_points(board: BoardArray, points: Iterable[int]) -> None:
    """Add two checkers of the first side to each of `points` that is free."""
    board[[point for point in points if _is_free(board, 0, point)]] += 2


def _add_checkers(
    board: BoardArray, offset: int, points: Iterable[int], checker_count: int, generator: Generator
) -> None:
    """Add `checker_count` checkers of the side at `offset` to free `points`, or else to the bar."""
    free_points = [point for point in points if _is_free(board, offset, point)]
    np.add.at(board, offset + generator.choice(free_points or [BAR], checker_count), 1)


def _add_remaining_checkers(
    board: BoardArray, offset: int, points: Iterable[int], generator: Generator
) -> None:
    checker_count = CHECKER_COUNT - board[offset : offset + OPPONENT].sum()
    _add_checkers(board, offset, points, checker_count, generator)


# The share of all starts, for a variant with hits.
GENERATED_START_SHARES: dict[BoardFactory, float] = {
    create_containment: 0.05,
    create_late_hit: 0.04,
    create_far_side_prime: 0.02,
    create_deep_back_game: 0.07,
    create_scattered_position: 0.01,
}
