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
MAX_TRIAL_COUNT = continuation.TRIAL_COUNTS[-1]


def roll_out(position, boards, truncation, trial_count=MAX_TRIAL_COUNT, seed=0):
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
    expected = changes * MAX_TRIAL_COUNT / (MAX_TRIAL_COUNT + continuation.PRIOR_TRIAL_COUNT)
    equities = compute_equities()
    monkeypatch.setattr(continuation, "PRIOR_TRIAL_COUNT", np.inf)
    assert np.subtract(equities, compute_equities()) == pytest.approx(expected, abs=1e-5)
    assert np.abs(expected).max() > 1e-3


def create_changes(*standard_errors):
    """Return 64 trials for each of `standard_errors`, which count the 36 of the prior too."""
    return np.outer(standard_errors, [10, -10] * 32)


@pytest.mark.parametrize(
    "opponent_equities, standard_errors, expected",
    [
        ((0.13, 0.1, 0.11), (0.01, 0, 0.01), [False, True, True]),
        ((0.13, 0.1, 0.11), (0.02, 0, 0.001), [True, True, False]),
        ((0.1, 0.1, 0.1), (0, 0.001, 0.001), [False] * 3),
        ((0.1, 0.101), (0.05, 0.05), [False] * 2),
    ],
    ids=["close", "noisy", "immaterial", "common-noise"],
)
def test_undecided_plays_are_selected(opponent_equities, standard_errors, expected):
    mask = continuation.select_plays(np.array(opponent_equities), create_changes(*standard_errors))
    assert mask.tolist() == expected


@pytest.mark.parametrize(
    "equities, expected",
    [
        ((0.6, 0.61), True),
        ((0.8, 0.98), True),
        ((0.99, 1.5), True),
        ((0.4, 0.2), False),
        ((0.7, 0.85), False),
        ((0.96, 1.5), False),
    ],
)
def test_undecided_cube_actions_are_selected(equities, expected):
    mask = continuation.select_cube_actions(np.array(equities), create_changes(0.01, 0.02))
    assert mask.tolist() == [expected] * 2


def test_decided_play_keeps_the_correction_of_its_last_stage(engine, monkeypatch):
    trial_counts = []

    def compute_changes(_, starts, rolls):
        trial_counts.append((len(starts), len(rolls)))
        changes = np.zeros((len(starts), len(rolls), 7))
        changes[-1, :, 0] = np.resize([0.1, -0.1], len(rolls))
        changes[..., 0] += 0.02
        return changes

    monkeypatch.setattr(continuation.Continuation, "_compute_changes", compute_changes)
    position = create_position(dice=(2, 1))
    boards = np.array(list(map(list, engine.list_plays(position)[:3])), np.int8)
    equities, _ = continuation.Continuation(position, None, None, is_selective=True).correct_plays(
        boards, np.array([0, -0.03, 0]), np.full((3, 6), 1 / 6)
    )
    assert trial_counts == [(3, 36), (2, 72), (2, 108), (2, 216)]
    assert equities == pytest.approx([-0.02 * 12 / 13, -0.03 - 0.02 / 2, -0.02 * 12 / 13])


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
        continuation.Continuation(position, None, None, is_selective=False)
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
