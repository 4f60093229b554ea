import pytest

from gammon.application.move_input import (
    find_bear_off_steps,
    find_one_click_steps,
    find_point_making_steps,
)
from gammon.rules.notation import format_play
from gammon.rules.variants import BACKGAMMON, NARDE
from tests.helpers.matches import START, create_position


def format_steps(steps):
    return format_play(steps) if steps else None


@pytest.mark.parametrize(
    "dice, source, prefers_lower_die, expected",
    [
        ((3, 1), 8, False, "8/5"),
        ((1, 3), 8, True, "8/7"),
        ((5, 2), 24, False, "24/22"),  # the 19 point is closed
        ((4, 1), 13, True, "13/9"),  # the 12 point is closed
        ((5, 5), 24, False, None),
    ],
)
def test_one_click_plays_preferred_die_with_fallback_to_other_die(
    dice, source, prefers_lower_die, expected
):
    turn = create_position(dice=dice).turn
    assert format_steps(find_one_click_steps(turn, source, prefers_lower_die)) == expected


@pytest.mark.parametrize(
    "own_points, opponent_points, dice, variant, target, expected",
    [
        (START, START, (3, 1), BACKGAMMON, 5, "8/5 6/5"),
        (START, START, (4, 4), BACKGAMMON, 9, "13/9(2)"),
        (START, START, (4, 4), BACKGAMMON, 5, "13/5(2)"),
        (START, {20: 1, 6: 14}, (3, 1), BACKGAMMON, 5, "8/5* 6/5"),
        (START, START, (3, 1), BACKGAMMON, 10, None),
        (START, START, (5, 5), BACKGAMMON, 8, None),  # already occupied
        ({25: 1, 8: 7, 6: 7}, START, (3, 1), BACKGAMMON, 5, None),
        ({24: 15}, {24: 15}, (6, 5), NARDE, 13, "24/13"),
        ({24: 14, 22: 1}, {24: 15}, (5, 3), NARDE, 19, "24/19"),
    ],
)
def test_point_is_made_with_the_fewest_steps(
    own_points, opponent_points, dice, variant, target, expected
):
    turn = create_position(own_points, opponent_points, dice, variant).turn
    assert format_steps(find_point_making_steps(turn, target, False)) == expected


@pytest.mark.parametrize(
    "own_points, dice, expected",
    [
        ({6: 2, 3: 2}, (6, 3), "6/off 3/off"),
        ({4: 1, 2: 5}, (4, 4), "4/off 2/off(3)"),
        ({6: 2, 3: 2}, (5, 3), "3/off"),
        ({7: 1, 3: 2}, (3, 2), None),
    ],
)
def test_bear_off_steps_remove_maximum_checker_count(own_points, dice, expected):
    turn = create_position(own_points, {6: 15}, dice).turn
    assert format_steps(find_bear_off_steps(turn)) == expected
