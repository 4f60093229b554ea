"""Tests of single-position analysis and its explanation text."""

import re

import pytest

from gammon.analysis.models import CubeAction
from gammon.analysis.position_types import classify_position
from gammon.analysis.positions import analyse_position, compute_roll_map
from gammon.analysis.refinement import deepen_analysis
from gammon.analysis.scores import generate_score_grids
from gammon.analysis.take_points import compute_taker_take_point
from gammon.analysis.tutor import find_blunder
from gammon.events.settings import Settings
from gammon.formats.position_ids import parse_position_id
from gammon.play.commands import Double, EndTurn
from gammon.rules.board import count_permutations
from gammon.rules.notation import format_play
from gammon.rules.position import ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import Step
from gammon.rules.variants import BACKGAMMON, NARDE
from gammon.text.advice import explain_blunder, explain_position
from gammon.text.position_text import describe_take_points, format_position_text
from gammon.text.scores import describe_score_cell
from tests.helpers.analysis import LOST_RACE
from tests.helpers.matches import START, create_move, create_position, start_match

CRAWFORD_SCORE = ScoringContext(1, "centre", 5, (4, 2), True)


def test_hint_for_partial_turn_returns_remaining_steps(engine):
    position = create_position(dice=(3, 1))
    analysis = analyse_position(
        engine, position, partial_turn=position.turn.apply_steps([Step(6, 1)])
    )
    assert (format_play(analysis.best.steps), analysis.is_partial) == ("8/5", True)


def test_tie_omits_reasons_and_plain_language_names_one_play(engine):
    analysis = analyse_position(engine, create_position(dice=(3, 1)))
    best_play, second_play = analysis.plays[:2]
    tied_analysis = analysis._replace(plays=(best_play, second_play._replace(loss=0.0)))
    assert explain_position(tied_analysis).endswith("about equally good.")
    assert explain_position(tied_analysis, use_plain_language=True) == "The best play is 8/5 6/5."


def test_plays_are_ordered_by_descending_search_depth(engine):
    position = create_position(dice=(2, 1))
    depths = [play.depth for play in analyse_position(engine, position, "grandmaster").plays]
    assert depths == sorted(depths, reverse=True) and (depths[0], depths[-1]) == (3, 2)
    analysis = analyse_position(engine, create_position(dice=(3, 1)))
    deepened_analysis = deepen_analysis(engine, analysis, [analysis.plays[-1].board])
    assert [play.depth for play in deepened_analysis.plays[:3]] == [3, 3, 2]
    assert deepened_analysis.best.board == analysis.best.board


@pytest.mark.parametrize("own_points, expected_depth", [({6: 4, 5: 4}, 3), ({6: 12}, 2)])
def test_grandmaster_deepens_only_a_close_cube_decision(engine, own_points, expected_depth):
    position = create_position(own_points, {6: 6, 5: 2}, owner="centre")
    assert analyse_position(engine, position, "grandmaster").cube.depth == expected_depth


def test_cube_action_is_computed_for_every_score_of_the_match(engine):
    analysis = analyse_position(engine, create_position({6: 8}, {6: 8}, owner="centre", length=9))
    *_, grid = generate_score_grids(engine, analysis)
    assert len(grid.analyses) == 81
    assert grid.analyses[9, 9].cube == analysis.cube
    assert grid.analyses[5, 1].action is CubeAction.DOUBLE_TAKE
    assert grid.analyses[1, 5].action is CubeAction.UNAVAILABLE
    assert describe_score_cell(grid, 5, 1).startswith("5 away against 1 away, after the Crawford")


def test_plays_are_compared_at_every_score(engine):
    """Running saves the backgammon, which costs nothing at double match point."""
    position = create_position({24: 1, 6: 14}, {2: 4}, dice=(4, 3))
    analysis = analyse_position(engine, position._replace(scoring_context=CRAWFORD_SCORE))
    *_, grid = generate_score_grids(engine, analysis)
    assert format_play(grid.analyses[1, 1].best.steps) == "6/3 6/2"
    assert format_play(grid.analyses[7, 7].best.steps) == "24/17"
    assert "in the Crawford game" in describe_score_cell(grid, 1, 2)


@pytest.mark.parametrize("score_fields", ["0:0:0:7", "0:0:0:0", "3:5:0:7", "5:3:0:7"])
def test_take_point_includes_gammons_and_agrees_with_the_verdict(engine, score_fields):
    xgid = f"XGID=aB-B--CaA---dEa--c-e----B-:0:0:1:00:{score_fields}:10"
    analysis = analyse_position(engine, parse_position_id(xgid, BACKGAMMON).position)
    take_point = compute_taker_take_point(analysis)
    assert (analysis.probabilities.lose > take_point) == analysis.cube.should_take
    assert take_point > 0.3 or score_fields == "5:3:0:7"
    lines = describe_take_points(analysis, ("White", "Black"))
    assert ["without gammons" in line for line in lines] == [False, True][: len(lines)]


def test_take_point_of_a_last_roll_is_a_quarter(engine):
    analysis = analyse_position(engine, create_position({2: 1, 3: 1}, {1: 1}, owner="centre"))
    assert compute_taker_take_point(analysis) == pytest.approx(0.25, abs=0.001)


def test_no_double_is_possible_at_the_cube_limit(engine):
    position = create_position({1: 1}, {6: 3}, cube=4, owner="me", cube_limit=4)
    assert analyse_position(engine, position).action is CubeAction.UNAVAILABLE


def test_roll_map_has_the_best_play_and_the_luck_of_each_roll(engine):
    outcomes = {outcome.dice: outcome for outcome in compute_roll_map(engine, create_position())}
    assert format_play(outcomes[3, 1].steps) == "8/5 6/5"
    assert outcomes[6, 6].luck > 0 > outcomes[4, 1].luck
    total_luck = sum(count_permutations(dice) * outcome.luck for dice, outcome in outcomes.items())
    assert total_luck == pytest.approx(0, abs=1e-5)


def test_tutor_applies_threshold_and_omits_best_play(log, engine):
    match = start_match(log, create_position(dice=(3, 1)))
    match.execute_command(create_move((6, 3), (6, 1)))
    blunder = find_blunder(engine, match.state, EndTurn(), Settings())
    assert "of a point" in explain_blunder(blunder) and "8/5" not in explain_blunder(blunder)
    assert not re.search(
        r"of a point|shot|\d\.\d", explain_blunder(blunder, use_plain_language=True)
    )

    match = start_match(log, create_position(dice=(6, 5)))
    match.execute_command(create_move((13, 6), (13, 5)))
    assert find_blunder(engine, match.state, EndTurn(), Settings()) is None
    assert find_blunder(engine, match.state, EndTurn(), Settings(tutor_threshold="doubtful"))

    blunder = find_blunder(
        engine, start_match(log, create_position(**LOST_RACE)).state, Double(), Settings()
    )
    assert "would raise the stake for your opponent" in explain_blunder(
        blunder, use_plain_language=True
    )


def test_position_text_includes_analysis(engine):
    position = create_position({25: 1, 6: 7, 5: 2}, {24: 2, 2: 3}, (6, 2), owner="me", cube=2)
    analysis = analyse_position(engine, position)
    record = PositionRecord(position, 1)
    lines = format_position_text(record, ("Ann", "Bob"), analysis, note="Mine").splitlines()
    assert lines[-1] == "Mine"
    assert lines[0].split() == [*map(str, range(13, 25))]
    assert lines[2] == "|                  | O |             X    |"
    assert lines[8] == "|                  |   | 7                |"
    assert lines[12] == "|                  |   | O  O           X |"
    assert {"Bob owns the cube at 2.", "Bob to play 6-2.", explain_position(analysis)} <= set(lines)


@pytest.mark.parametrize(
    "expected, own_points, opponent_points, variant",
    [
        ("middle_game", START, START, BACKGAMMON),
        ("race", {12: 5, 6: 10}, {11: 5, 5: 10}, BACKGAMMON),
        ("blitz", {24: 2, 13: 3, 8: 2, 6: 4, 3: 2, 1: 2}, {25: 2, 13: 5, 8: 3, 6: 5}, BACKGAMMON),
        ("priming", {24: 2, 8: 3, 7: 2, 6: 3, 5: 3, 4: 2}, START, BACKGAMMON),
        ("holding", {20: 2, 13: 4, 8: 4, 6: 5}, {13: 3, 8: 4, 6: 5, 4: 3}, BACKGAMMON),
        ("back_game", {24: 2, 22: 2, 13: 4, 8: 3, 6: 4}, {13: 2, 8: 4, 6: 5, 5: 4}, BACKGAMMON),
        ("contact_bearoff", {6: 4, 5: 4, 4: 4}, {24: 2, 6: 6, 5: 7}, BACKGAMMON),
        ("head_play", {24: 9, 20: 3, 18: 3}, {24: 10, 19: 5}, NARDE),
        ("priming", {24: 9, 11: 1, 10: 1, 9: 1, 8: 1, 7: 1, 6: 1}, {24: 10, 16: 5}, NARDE),
        ("bearing_in", {11: 5, 6: 10}, {24: 1, 14: 4, 4: 10}, NARDE),
    ],
)
def test_position_classification_is_symmetric(expected, own_points, opponent_points, variant):
    position = create_position(own_points, opponent_points, variant=variant)
    position.validate()
    assert (
        classify_position(position)
        == classify_position(position.pass_turn(position.board))
        == expected
    )
