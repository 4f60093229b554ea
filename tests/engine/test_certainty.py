import functools
import random
from collections import Counter

import pytest

from gammon.engine.certainty import find_certain_loss
from gammon.rules.board import ROLLS, has_won, swap_sides
from gammon.rules.movement import OPPONENT, get_win_multiplier
from gammon.rules.position import Position
from gammon.rules.variants import BACKGAMMON, NARDE
from tests.helpers.matches import create_position


@pytest.mark.parametrize(
    "position, expected",
    [
        (create_position(), None),
        (create_position({24: 1, 6: 14}, {2: 1}), None),  # contact
        (create_position({6: 5}, {1: 2}), 1),
        (create_position({6: 4}, {1: 2}), None),  # 6-6 wins
        (create_position({6: 5}, {2: 2}), None),  # the opponent can miss
        (create_position({6: 15}, {1: 2}), None),  # 2-1 does not save the gammon
        (create_position({1: 15}, {1: 2}), 1),
        (create_position({13: 5, 6: 10}, {1: 2}), 2),
        (create_position({13: 5, 6: 10}, {1: 2}, owner="centre", jacoby=True), 2),
        (create_position({6: 15}, {1: 2}, owner="centre", jacoby=True), 1),
        (create_position({6: 15}, {1: 2}, length=3, score=(0, 2)), 1),
        (create_position({20: 5, 6: 10}, {1: 2}), 3),
        (create_position({20: 4, 6: 11}, {1: 2}), None),
        (create_position({12: 15}, {1: 2}, variant=NARDE), 2),
    ],
)
def test_find_certain_loss_returns_expected_points(position, expected):
    assert find_certain_loss(position) == expected


def test_find_certain_loss_matches_exhaustive_search(engine):
    @functools.lru_cache(maxsize=None)
    def compute_point_range(board):
        """Return the (minimum, maximum) points over all rolls for the side on turn in `board`."""
        if has_won(opponent_board := swap_sides(board)):
            return (-get_win_multiplier(BACKGAMMON.rule_set, opponent_board, OPPONENT),) * 2
        worst_points, best_points = [], []
        for roll in ROLLS:
            next_boards = engine.list_plays(Position(BACKGAMMON, board, roll))
            point_ranges = [
                compute_point_range(swap_sides(next_board)) for next_board in next_boards
            ]
            worst_points.append(max(-upper_bound for _, upper_bound in point_ranges))
            best_points.append(max(-lower_bound for lower_bound, _ in point_ranges))
        return min(worst_points), max(best_points)

    generator, loss_sizes = random.Random(0), []
    while len(loss_sizes) < 30:
        points = generator.sample([1, 3, 6, 7, 12, 19, 20], 2)
        checker_points = generator.choices(points, k=generator.choice([5, 15, 15]))
        position = create_position(Counter(checker_points), {generator.choice([1, 1, 2]): 1})
        if loss_size := find_certain_loss(position):
            assert compute_point_range(position.board) == (-loss_size, -loss_size)
            loss_sizes.append(loss_size)
    assert set(loss_sizes) == {1, 2, 3}
