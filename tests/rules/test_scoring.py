import pytest

from gammon.rules.board import create_board
from gammon.rules.scoring import (
    add_points,
    compute_resignation_size,
    compute_win_size,
    is_crawford_game,
    is_match_over,
)
from gammon.rules.variants import BACKGAMMON, NARDE, TAVLA


def test_points_go_to_the_winner():
    assert [add_points((3, 1), winner, 2) for winner in (0, 1)] == [(5, 1), (3, 3)]


@pytest.mark.parametrize(
    "length, score, is_over",
    [(5, (4, 4), False), (5, (0, 5), True), (5, (8, 0), True), (0, (0, 0), True)],
)
def test_match_ends_when_a_score_reaches_its_length(length, score, is_over):
    assert is_match_over(length, score) == is_over


@pytest.mark.parametrize(
    "length, score, previous_score, is_crawford",
    [
        (5, (4, 2), (3, 2), True),
        (5, (2, 4), None, True),
        (2, (1, 0), (0, 0), True),
        (5, (4, 3), (4, 2), False),
        (5, (4, 4), (4, 2), False),
        (5, (3, 2), (2, 2), False),
        (1, (0, 0), None, False),
    ],
)
def test_crawford_game_is_the_first_at_match_point(length, score, previous_score, is_crawford):
    assert is_crawford_game(length, score, previous_score) == is_crawford


@pytest.mark.parametrize(
    "variant, loser_points, expected_size",
    [
        (BACKGAMMON, {24: 14}, 1),
        (BACKGAMMON, {18: 15}, 2),
        (BACKGAMMON, {19: 1, 6: 14}, 3),
        (BACKGAMMON, {25: 1, 6: 14}, 3),
        (TAVLA, {25: 1, 6: 14}, 2),
        (NARDE, {24: 15}, 2),
        (NARDE, {1: 14}, 1),
    ],
)
def test_win_size(variant, loser_points, expected_size):
    assert compute_win_size(variant.rule_set, create_board({}, loser_points)) == expected_size


@pytest.mark.parametrize("points, expected_size", [(0, 1), (2, 1), (3, 2), (4, 2), (5, 3), (9, 3)])
def test_resignation_size_is_the_smallest_that_covers_the_points(points, expected_size):
    assert compute_resignation_size(BACKGAMMON.rule_set, points, 2) == expected_size
