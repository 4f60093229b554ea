"""Tests of the network inputs that count rolls."""

import numpy as np
import pytest

from gammon.engine.kernels.features import compute_features
from gammon.engine.kernels.memory import FEATURE_COUNT
from gammon.rules.board import ROLLS, count_permutations, create_board, swap_sides
from gammon.rules.movement import BAR, OPPONENT
from gammon.rules.position import Position
from gammon.rules.variants import BACKGAMMON
from tests.helpers.matches import load_cases, parse_board

FEATURE_NAMES = (
    "hits double_hits outside_hits pointing_hits blocked_rolls new_points covers new_anchors "
    "good_rolls"
).split()


def count_rolls(board):
    """Return the features of `board`, seen by the side on roll, as counts of rolls."""
    features = np.empty((1, FEATURE_COUNT), np.float32)
    compute_features(np.array([list(swap_sides(board))], np.int8), features)
    counts = dict(zip(FEATURE_NAMES, np.rint(12 * features[0]).tolist()))
    return counts | {"hit_pips": round(144 * features[0, -1])}


@pytest.mark.parametrize(
    "distance, expected_count", [(1, 11), (2, 12), (6, 17), (7, 6), (11, 2), (13, 0), (20, 1)]
)
def test_hits_match_the_table_of_shots(distance, expected_count):
    counts = count_rolls(create_board({24: 1}, {1 + distance: 1}))
    assert counts["hits"] == expected_count
    assert counts["hit_pips"] == expected_count * (24 - distance)


@pytest.mark.parametrize(
    "own_points, opponent_points, name, expected_count",
    [
        ({BAR: 2}, {3: 1, 5: 1}, "double_hits", 2),
        ({13: 1}, {13: 1}, "outside_hits", 11),
        ({7: 1}, {19: 1}, "outside_hits", 0),
        ({8: 1, 6: 1}, {20: 1}, "pointing_hits", 2),
        ({24: 1}, dict.fromkeys(range(2, 8), 2), "blocked_rolls", 36),
        ({24: 1}, {7: 2}, "blocked_rolls", 6),  # 5-1, 4-2, 3-3 and 6-6
        ({8: 3, 6: 3}, {24: 2}, "new_points", 14),
        ({8: 3, 6: 3}, {1: 2}, "new_points", 0),
        ({11: 1, 5: 1}, {BAR: 1}, "covers", 17),
        ({BAR: 1, 20: 1}, {1: 1}, "new_anchors", 15),
    ],
)
def test_rolls_are_counted(own_points, opponent_points, name, expected_count):
    assert count_rolls(create_board(own_points, opponent_points))[name] == expected_count


def test_every_roll_with_a_legal_hit_is_counted(engine):
    """A counted hit is illegal only where it would leave the other die unplayable."""
    excess_counts = []
    for case in load_cases("backgammon-moves.jsonl.gz")[:200]:
        board = parse_board(case)
        legal_count = sum(
            count_permutations(roll)
            * any(
                result[OPPONENT + BAR] > board[OPPONENT + BAR]
                for result in engine.list_plays(Position(BACKGAMMON, board, roll))
            )
            for roll in ROLLS
        )
        excess_counts.append(count_rolls(board)["hits"] - legal_count)
    assert min(excess_counts) == 0 and np.count_nonzero(excess_counts) < 5
