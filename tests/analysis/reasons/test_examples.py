"""The reasons that are selected and worded for known positions."""

import pytest

from gammon.analysis.models import Choice, CubeAnalysis, RankedPlay
from gammon.analysis.positions import analyse_choice, analyse_position
from gammon.analysis.reasons.cubes import find_cube_reasons
from gammon.analysis.reasons.layout import Layout
from gammon.analysis.reasons.plays import compare_plays
from gammon.engine.results import CubeDecision, Probabilities
from gammon.rules.board import create_board
from gammon.rules.notation import format_play
from gammon.rules.turn import generate_plays
from gammon.rules.variants import BACKGAMMON, NARDE
from gammon.text.advice import explain_choice, explain_position, list_glossary_terms
from tests.helpers.analysis import TRAILING_RACE
from tests.helpers.matches import START, create_position

EVEN_CHANCES = Probabilities(0.5, 0, 0, 0.5, 0, 0)
SPLIT_START = {24: 1, 18: 1, 13: 5, 8: 3, 6: 5}
HOME_BOARD = {6: 3, 5: 3, 4: 3, 3: 2, 2: 2}


def find_play(position, text):
    return next(
        RankedPlay(steps, board, 0.0, 0.0, EVEN_CHANCES, 0)
        for steps, board in generate_plays(position.turn)
        if format_play(steps) == text
    )


def list_kinds(position, better_text, worse_text):
    """A cost is prefixed with a minus sign."""
    plays = find_play(position, better_text), find_play(position, worse_text)
    return [
        "-" * reason.is_opposing + reason.kind.value for reason in compare_plays(position, *plays)
    ]


@pytest.mark.parametrize(
    "me, opp, dice, better_text, worse_text, expected_kind",
    [
        (START, SPLIT_START, (6, 2), "13/11 13/7*", "24/16", "hits"),
        (
            START,
            {24: 1, 20: 1, 13: 4, 8: 4, 6: 5},
            (4, 2),
            "8/4 6/4",
            "24/20 13/11",
            "makes_home_point",
        ),
        ({24: 2} | HOME_BOARD, {4: 1, 2: 5}, (3, 1), "24/21* 6/5", "6/5 6/3", "hits_to_contain"),
        ({20: 1, 13: 14}, {1: 3}, (2, 1), "20/17", "13/10", "saves_backgammon"),
        (START, START, (4, 4), "24/20(2) 13/9(2)", "13/9(2) 8/4(2)", "makes_anchor"),
        (START, START, (6, 5), "24/13", "13/8 13/7", "runs_with_lead"),
        ({6: 2, 5: 2}, {6: 4}, (6, 1), "6/5 6/off", "6/off 5/4", None),
        ({6: 2, 1: 2}, {6: 4}, (6, 1), "6/off 1/off", "6/5 6/off", "bears_off_more"),
        ({8: 2, 6: 13}, {6: 15}, (2, 3), "8/6 8/5", "8/3", "brings_more_home"),
        ({20: 1} | HOME_BOARD, {13: 2, 6: 13}, (6, 5), "20/9", "20/14 6/1", "no_shots"),
        ({13: 2, 8: 4, 3: 9}, {15: 2, 6: 13}, (4, 4), "13/9(2) 8/4(2)", "8/4(4)", "breaks_contact"),
        ({24: 1, 13: 2} | {6: 12}, {6: 5, 5: 5}, (6, 5), "13/8 13/7", "24/13", "stays_back"),
    ],
)
def test_most_important_feature_comes_first(me, opp, dice, better_text, worse_text, expected_kind):
    kinds = list_kinds(create_position(me, opp, dice), better_text, worse_text)
    assert next(iter(kinds), None) == expected_kind


def test_empty_point_above_every_checker_is_no_gap():
    position = create_position({3: 1, 2: 2, 1: 2}, {6: 4}, (2, 1))
    assert list_kinds(position, "2/off 1/off", "3/1 2/1") == ["bears_off_more"]


def test_backgammon_comes_before_the_gammon():
    position = create_position({24: 2, 10: 1, 6: 12}, {2: 4}, (5, 4))
    kinds = list_kinds(position, "24/20 24/19", "10/1")
    assert kinds[0] == "saves_backgammon" and "saves_gammon" not in kinds


@pytest.mark.parametrize("opponent_checker_count, can_save", [(2, False), (12, True)])
def test_only_a_gammon_within_reach_is_saved(opponent_checker_count, can_save):
    position = create_position({13: 4, 6: 11}, {2: opponent_checker_count}, (2, 1))
    assert ("saves_gammon" in list_kinds(position, "13/10", "6/3")) == can_save


def test_narde_leads_with_the_head():
    position = create_position({24: 13, 23: 1, 13: 1}, {24: 14, 22: 1}, (3, 1), NARDE)
    assert list_kinds(position, "24/20", "23/19")[0] == "leaves_head"


def test_narde_omits_a_point_that_the_opponent_cannot_reach():
    position = create_position({15: 2, 14: 1, 6: 12}, {1: 4}, (6, 5), NARDE)
    assert not any("point" in kind for kind in list_kinds(position, "15/9 14/9", "15/4"))


def test_shots_count_only_legal_hits():
    assert Layout(BACKGAMMON, create_board({7: 1}, {24: 1})).count_shots([7]) == 17
    # With two checkers on the bar, only 4-4 enters both and goes on to hit.
    assert Layout(BACKGAMMON, create_board({8: 1}, {25: 2})).count_shots([8]) == 1


def test_mistake_names_both_plays_and_the_cost(engine):
    position = create_position(START, SPLIT_START, (6, 5))
    choice = Choice("play", find_play(position, "24/13").steps)
    analysis = analyse_choice(engine, position, choice)
    text = explain_choice(analysis, choice)
    assert f"{format_play(analysis.best.steps)} is better than 24/13. It hits" in text
    assert "That justifies" in text or "24/13 runs from the back, but" in text
    assert "hit" in list_glossary_terms(analysis, choice)


@pytest.mark.parametrize(
    "score_fields, expected_kinds",
    [({}, ["more_gammon_wins"]), ({"length": 1}, []), ({"jacoby": True, "owner": "centre"}, [])],
)
def test_gammons_are_a_reason_only_where_they_count(score_fields, expected_kinds):
    position = create_position(dice=(2, 1), **score_fields)
    play = find_play(position, "13/10")
    gammonish_play = play._replace(probabilities=Probabilities(0.4, 0.1, 0, 0.5, 0, 0))
    reasons = compare_plays(position, gammonish_play, play)
    assert [reason.kind.value for reason in reasons] == expected_kinds


def test_market_losers_of_a_two_roll_position_are_exact(engine):
    """Only the opponent's doubles keep it in the game, unless a double of ours has won."""
    position = create_position({1: 4}, {1: 4}, owner="centre")
    assert engine.compute_market_loss(position) == pytest.approx(1 / 6 + 5 / 6 * 5 / 6)


def test_double_gives_the_race_market_losers_and_the_take_point(engine):
    position = create_position({2: 1, 3: 1}, {1: 1}, owner="centre")
    analysis = analyse_position(engine, position)
    assert explain_position(analysis).endswith(
        "Double now, as 69% of the next exchanges lose your market; "
        "it is still a take, with 30.6% wins against a take point of 25.0%."
    )
    assert explain_position(analysis, is_doubled=True).startswith(
        "You lead the race, 1 to 5, and you have fewer checkers left, 1 to 2. Take:"
    )


@pytest.mark.parametrize("cube, expected_kind", [(1, "trailing"), (4, "small_risk")])
def test_early_double_is_explained_by_the_score(cube, expected_kind):
    position = create_position(cube=cube, owner="me", length=11, score=(0, 5))
    decision = CubeDecision(0.3, 0.4, True, Probabilities(0.4, 0.15, 0, 0.45, 0, 0), 2)
    reasons = find_cube_reasons(CubeAnalysis(position, decision, None), is_doubled=False)
    assert reasons.score.kind.value == expected_kind


def test_beaver_is_explained(engine):
    analysis = analyse_position(engine, create_position(**TRAILING_RACE, allows_beavers=True))
    assert "so beaver" in explain_position(analysis, is_doubled=True)


@pytest.mark.parametrize(
    "score, equities, expected_verdict, expected_score",
    [
        ((0, 0), (0.5, 0.4), "too_early", None),
        ((0, 0), (1.2, 1.5), "too_good", None),
        ((0, 0), (0.9, 1.5), "double_pass", None),
        ((0, 10), (0.5, 0.9), "free_double", None),
        ((0, 9), (0.5, 0.9), "double_take", "dead_cube"),
        ((9, 0), (0.5, 0.9), "double_take", "automatic_redouble"),
        ((8, 8), (0.5, 0.9), "double_take", "harder_take"),
        ((8, 0), (0.5, 0.4), "too_early", "easier_take"),
        ((8, 0), (0.5, 0.9), "double_take", None),
    ],
)
def test_verdict_and_score(score, equities, expected_verdict, expected_score):
    position = create_position(owner="centre", length=11, score=score)
    cube = CubeDecision(*equities, True, Probabilities(0.5, 0.2, 0, 0.3, 0, 0), 2)
    reasons = find_cube_reasons(CubeAnalysis(position, cube, None), is_doubled=False)
    assert reasons.verdict.kind.value == expected_verdict
    assert (reasons.score and reasons.score.kind.value) == expected_score
