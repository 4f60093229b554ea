"""Tests of the training targets of the cube parameters."""

import numpy as np
import pytest

from gammon.engine.cube_model import CENTRED, OWNED, UNAVAILABLE
from gammon.engine.evaluator import OUTCOME_POINTS, swap_array_sides
from gammon.engine.training import selfplay
from gammon.engine.training.cube_labels import CubeLabeller, sample_scoring_context
from gammon.engine.training.starts import repeat_start_board
from gammon.rules.position import Position, ScoringContext
from gammon.rules.variants import BACKGAMMON

CONTEXTS = [ScoringContext(1, "centre", jacoby=True), ScoringContext(1, "centre", 7, (1, 4))]


@pytest.fixture
def evaluator(engine):
    return engine.get_evaluator(BACKGAMMON)


def play_examples(evaluator, game_count):
    starts = repeat_start_board(BACKGAMMON, game_count)
    return selfplay.play_games(evaluator, starts, np.random.default_rng(0)).value_examples


@pytest.mark.parametrize("scoring_context", CONTEXTS)
def test_labels_equal_the_searchs_depth_1_equities(engine, evaluator, scoring_context):
    boards = swap_array_sides(play_examples(evaluator, 1).boards[:10, 0])
    sides = np.arange(len(boards)) % 2
    replies = evaluator.find_best_plays(boards, OUTCOME_POINTS, selfplay.PRUNING)
    labels = CubeLabeller(BACKGAMMON, scoring_context).average_replies(replies, sides)
    for board, side, equities in zip(boards, sides, labels):
        context = scoring_context.swap_sides() if side else scoring_context
        decision = engine.evaluate_cube(Position(BACKGAMMON, bytes(board), None, context), 1)
        assert equities[0, CENTRED] == pytest.approx(decision.no_double, abs=0.03)
        assert equities[1, UNAVAILABLE] == pytest.approx(decision.double_take, abs=0.05)


@pytest.mark.parametrize("scoring_context", CONTEXTS)
def test_regression_recovers_the_parameters_behind_its_equities(evaluator, scoring_context):
    evaluations = evaluator.evaluate_boards(play_examples(evaluator, 4).boards[:, 0])
    sides = np.arange(len(evaluations.boards)) % 2
    parameters = np.array([0.1, -0.2, -0.1, -0.1, 0.1, 0.2, 0.02, 0.03], np.float32)
    evaluations.cube_parameters[:] = parameters
    labeller = CubeLabeller(BACKGAMMON, scoring_context)
    equities = labeller.compute_equities(evaluations, sides)
    terms, targets = labeller.create_regression(evaluations, sides, equities)
    assert np.abs(targets).max() > 0.02
    assert np.abs(terms @ parameters - targets).max() < 5e-3


def test_cube_targets_of_a_game_have_no_drift(evaluator, monkeypatch):
    monkeypatch.setattr(selfplay, "sample_scoring_context", lambda _: CONTEXTS[0])
    examples = play_examples(evaluator, 100)
    parameters = evaluator.evaluate_boards(examples.boards[:, 0]).cube_parameters
    errors = np.einsum("bep,bp->be", examples.cube_terms[:, 0], parameters)
    errors -= examples.cube_targets[:, 0]
    assert np.abs(errors[:, [OWNED, UNAVAILABLE]].mean(axis=0)).max() < 0.01
    # The shipped parameters explain most of the error of a fixed efficiency.
    assert np.square(errors).mean() < 0.5 * np.square(examples.cube_targets).mean()


def test_sampled_contexts_are_valid_and_include_money_and_matches():
    generator = np.random.default_rng(0)
    contexts = [sample_scoring_context(generator) for _ in range(100)]
    for context in contexts:
        context.validate()
        assert context.score != (context.length - 1,) * 2
    assert 25 < sum(context.jacoby for context in contexts) < 55 and len(set(contexts)) > 20
