"""Tests of what the fold derives for scoring and for an undo."""

import pytest

from gammon.play.commands import AnswerResignation, Resign
from tests.helpers.matches import create_move, create_position, start_match


@pytest.mark.parametrize("match_length, expected_points", [(0, 1), (5, 2)])
def test_jacoby_rule_applies_only_to_a_single_game(log, match_length, expected_points):
    match = start_match(log, length=match_length, jacoby=True, first_side=0)
    for command in (Resign(2), AnswerResignation(True)):
        match.execute_command(command)
    assert match.state.score == (0, expected_points)


@pytest.mark.parametrize("checker_count, expected_games", [(1, {1}), (2, set())])
def test_undoing_a_step_is_a_take_back_if_it_ended_the_game(log, checker_count, expected_games):
    match = start_match(log, create_position({1: checker_count}, {6: 1}, (2, 1), length=5))
    match.execute_command(create_move((1, 2)))
    match.undo_action()
    assert match.timeline.assisted_games == expected_games
