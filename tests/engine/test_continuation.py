"""Tests of the sampled continuations that complete a search at depth 3."""

import numpy as np
import pytest

from gammon.engine import continuation
from gammon.engine.results import CubeDecision, Probabilities
from gammon.engine.rollout import TrialOptions, generate_trial_blocks
from gammon.rules.position import Position
from gammon.rules.variants import NARDE
from tests.helpers.matches import create_position, load_cases, parse_board

HOLDING_GAME = {13: 2, 8: 3, 7: 2, 6: 4, 4: 2, 3: 2}, {20: 2, 13: 3, 8: 3, 6: 3, 5: 2, 4: 2}


def roll_out(position, boards, truncation, trial_count=continuation.TRIAL_COUNT, seed=0):
    options = TrialOptions(truncation=truncation, seed=seed)
    blocks = generate_trial_blocks(position, boards, range(trial_count), options)
    return np.concatenate(list(blocks), axis=1)[..., 0].mean(axis=1)


@pytest.mark.parametrize("score", [{}, dict(length=7, score=(4, 1))], ids=["money", "match"])
def test_correction_is_the_change_of_a_rollout_after_its_second_turn(engine, monkeypatch, score):
    position = create_position(*HOLDING_GAME, (4, 2), owner="centre", **score)
    cube_position, boards = position._replace(dice=None), engine.list_plays(position)[:2]

    def compute_equities():
        plays = engine.evaluate_plays(position, boards, 3)
        return [*(play.equity for play in plays), *engine.evaluate_cube(cube_position, 3)[:2]]

    def compute_rollout_equities(truncation):
        cube_equities = roll_out(cube_position, (), truncation)[:2]
        return np.concatenate([roll_out(position, boards, truncation), cube_equities])

    changes = compute_rollout_equities(continuation.TURN_COUNT) - compute_rollout_equities(2)
    expected = continuation.CORRECTION_WEIGHT * changes
    equities = compute_equities()
    monkeypatch.setattr(continuation, "CORRECTION_WEIGHT", 0)
    assert np.subtract(equities, compute_equities()) == pytest.approx(expected, abs=1e-5)
    assert np.abs(expected).max() > 1e-3


def test_exact_values_stay_exact(engine):
    position = create_position({6: 2, 5: 2, 3: 2}, {6: 2, 4: 2, 3: 2}, owner="centre")
    expected, decision = (engine.evaluate_cube(position, depth) for depth in (0, 3))
    assert decision[:2] == pytest.approx(expected[:2], abs=1e-3)


def test_winning_play_needs_no_correction(engine):
    position = create_position({2: 1, 1: 1}, {6: 15}, (2, 1), owner="centre")
    best_play = engine.rank_plays(position, 3, min_searched_count=2)[0]
    assert (best_play.equity, best_play.probabilities.gammon_win, best_play.depth) == (2, 1, 3)


@pytest.mark.parametrize("equities", [(0.2, 0.2), (0.999, 1.8)], ids=["optional", "cash"])
@pytest.mark.parametrize("rules", [dict(jacoby=True), dict(length=5, score=(3, 3))])
def test_sampling_noise_does_not_reverse_a_double(monkeypatch, equities, rules):
    corrections = np.zeros((2, 7))
    corrections[0, 0] = 0.004
    monkeypatch.setattr(continuation.Continuation, "_compute_corrections", lambda *_: corrections)
    gammon_probability = 0.1 if "jacoby" in rules else 0
    probabilities = Probabilities(0.9 - gammon_probability, gammon_probability, 0, 0.1, 0, 0)
    position = create_position(owner="centre", **rules)
    decision = CubeDecision(*equities, True, probabilities, 3)
    assert (
        continuation.Continuation(position, None, None)
        .correct_cube_decision(decision)
        .should_double
    )


def test_corrected_probabilities_are_a_distribution():
    probabilities = continuation.clip_probabilities(np.array([0.503, -0.002, 0, 0.499, 0, 0]))
    assert probabilities.min() == 0 and probabilities.sum() == pytest.approx(1)


def test_depth_3_is_closer_than_depth_2_to_an_independent_rollout_in_narde(engine):
    errors = []
    for case in load_cases("narde-moves.jsonl.gz")[:600:30]:
        position = Position(NARDE, parse_board(case), tuple(case["dice"]))
        boards = [engine.find_best_play(position, 0).board]
        (expected,) = roll_out(position, boards, 10, trial_count=72, seed=1)
        plays = [engine.evaluate_plays(position, boards, depth)[0] for depth in (2, 3)]
        errors.append([abs(play.equity - expected) for play in plays])
    depth_2_error, depth_3_error = np.mean(errors, axis=0)
    assert depth_3_error < 0.8 * depth_2_error
