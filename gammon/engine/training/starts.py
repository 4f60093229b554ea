"""Start and end positions of training games. A board is seen by the side that has just played."""

import numpy as np
from numpy.typing import NDArray

from gammon.engine.arrays import BoardArray, FloatArray, IntegerArray
from gammon.engine.training.generated_starts import GENERATED_START_SHARES
from gammon.rules.movement import BAR, CHECKER_COUNT, HOME, OFF, OPPONENT
from gammon.rules.variants import VARIANTS, Variant

MAX_GAME_TURNS = 400  # an untrained network can repeat positions indefinitely
MAX_CHECKERS_SENT_TO_BAR = 5
RESTART_SHARE = 0.15
BACK_GAME_SHARE = 0.05
ALTERNATIVE_SETUP_SHARE = 0.04


def has_exact_value(boards: BoardArray) -> NDArray[np.bool_]:
    """Return a mask of the games that are over, or that the bear-off database covers."""
    outside_counts = boards[:, HOME + 1 : BAR + 1] | boards[:, OPPONENT + HOME + 1 :]
    return ~outside_counts.any(1) | (boards[:, OFF] == CHECKER_COUNT)


def repeat_start_board(variant: Variant, board_count: int) -> BoardArray:
    return np.tile(np.frombuffer(variant.start, np.int8), (board_count, 1))


def sample_back_games(
    source_boards: BoardArray, board_count: int, generator: np.random.Generator
) -> BoardArray:
    """Return `board_count` of `source_boards`, each with 1-5 of the mover's checkers on the bar.

    Play from them produces back games and containment games, which self-play seldom reaches.
    """
    boards = source_boards[generator.integers(len(source_boards), size=board_count)]
    hit_counts = generator.integers(1, MAX_CHECKERS_SENT_TO_BAR + 1, board_count)
    for hit_index in range(MAX_CHECKERS_SENT_TO_BAR):
        is_occupied = boards[:, 1:BAR] > 0
        points = 1 + (generator.random(is_occupied.shape) + is_occupied).argmax(1)
        rows = np.flatnonzero((hit_index < hit_counts) & is_occupied.any(1))
        boards[rows, points[rows]] -= 1
        boards[rows, BAR] += 1
    return boards


def sample_restarts(
    boards: BoardArray, errors: FloatArray, board_count: int, generator: np.random.Generator
) -> BoardArray:
    """Return `board_count` of `boards`, drawn in proportion to their squared equity `errors`."""
    weights = np.square(errors, dtype=float) + 1e-12
    return boards[generator.choice(len(boards), board_count, p=weights / weights.sum())]


def sample_starts(
    variant: Variant,
    recent_boards: BoardArray,
    errors: FloatArray,
    board_count: int,
    generator: np.random.Generator,
) -> BoardArray:
    """Return `board_count` start boards. `recent_boards` may be empty; `errors` has one for each.

    Those not generated or derived from `recent_boards` are the setups that share the weights.
    """
    starts = repeat_start_board(variant, board_count)
    draws = generator.random(board_count)

    def select_rows(share: float) -> IntegerArray:
        """Return a random `share` of the rows, disjoint from those of earlier calls."""
        draws[:] -= share
        return np.flatnonzero((-share <= draws) & (draws < 0))

    for setup in {v.start for v in VARIANTS.values() if v.weights_name == variant.weights_name}:
        if setup != variant.start:
            starts[select_rows(ALTERNATIVE_SETUP_SHARE)] = list(setup)
    if variant.has_bar:
        for create_board, share in GENERATED_START_SHARES.items():
            for row in select_rows(share):
                starts[row] = np.roll(create_board(generator), OPPONENT * generator.integers(2))
    if len(recent_boards):
        rows = select_rows(RESTART_SHARE)
        starts[rows] = sample_restarts(recent_boards, errors, len(rows), generator)
        if variant.has_bar:
            rows = select_rows(BACK_GAME_SHARE)
            starts[rows] = sample_back_games(recent_boards, len(rows), generator)
    return starts
