"""Tests of the torch trainer on the CPU."""

import itertools

import numpy as np
import pytest
import torch
from click.testing import CliRunner

from gammon.cli import gammon
from gammon.engine.evaluator import OUTCOME_POINTS, ROLL_PROBABILITIES, Pruning, swap_array_sides
from gammon.engine.network import PRUNING_LAYERS, VALUE_LAYERS, get_weights_path, load_layers
from gammon.engine.training.distillation import learner, stages
from gammon.engine.training.distillation.dispatch import select_plays
from gammon.engine.training.distillation.kernels import MAX_SELECTED_PLAYS
from gammon.engine.training.distillation.losses import StudentLoss
from gammon.engine.training.distillation.networks import ReluNetwork, create_tensor, load_teacher
from gammon.engine.training.distillation.selfplay import (
    BEST_PLAY_COUNT,
    LOOKAHEAD_MARGIN,
    ROLL_DICE,
    BatchEvaluator,
    SelfPlay,
)
from gammon.engine.training.duel import load_evaluator
from gammon.engine.training.model import create_random_layers, get_hidden_sizes
from gammon.engine.training.optimizer import SoapOptimizer
from gammon.engine.training.starts import repeat_start_board
from gammon.rules.board import ROLLS
from gammon.rules.variants import BACKGAMMON, NARDE

TEST_SIZES = stages.RunSizes(
    teacher_width=16,
    teacher_game_count=8,
    teacher_batch_size=8,
    student_game_count=16,
    student_batch_size=8,
    bootstrap_segment_count=1,
    warmup_turn_count=5,
    duel_pair_count=8,
)


class ShippedNetworks:
    """A variant's shipped weights as engine and torch networks, with self-play boards."""

    def __init__(self, variant):
        torch.set_num_threads(1)
        torch.manual_seed(0)
        path = get_weights_path(variant)
        self.variant, self.engine_evaluator = variant, load_evaluator(variant, path)
        self.network = stages.load_value_network(path)
        self.pruner = ReluNetwork.from_layers(load_layers(path)[PRUNING_LAYERS])
        self.evaluator = BatchEvaluator(variant, self.pruner)
        self_play, boards = SelfPlay(self.evaluator, 4, np.random.default_rng(0)), []
        for turn in range(120):
            boards.append(self_play.boards)
            self_play.play_turn(self.network)
            if turn == 30:
                self_play.update_start_pool(torch.cat(boards), torch.ones(4 * len(boards)), 0.2)
        self.boards = torch.cat(boards)


@pytest.fixture(scope="module", params=[BACKGAMMON, NARDE], ids=lambda variant: variant.name)
def shipped_networks(request):
    return ShippedNetworks(request.param)


@pytest.mark.parametrize("seed", [0, 12345], ids=["pruned", "random"])
def test_selected_plays_are_the_engines_legal_plays(shipped_networks, seed):
    parent_boards = create_tensor(swap_array_sides(shipped_networks.boards.cpu().numpy()))
    child_boards, is_valid = select_plays(
        shipped_networks.variant.rule_set,
        parent_boards,
        ROLL_DICE.repeat(len(parent_boards), 1),
        shipped_networks.pruner.compute_incremental_weights(parent_boards),
        MAX_SELECTED_PLAYS,
        seed=seed,
    )
    tasks = itertools.product(parent_boards.cpu().numpy(), ROLLS)
    for (parent_board, dice), boards, mask in zip(
        tasks, child_boards.cpu().numpy(), is_valid.cpu().numpy()
    ):
        expected = set(
            map(
                bytes, shipped_networks.engine_evaluator.evaluate_legal_plays(parent_board, dice)[0]
            )
        )
        selected_boards = set(map(bytes, boards[mask]))
        assert selected_boards <= expected
        assert len(selected_boards) == mask.sum() == min(len(expected), MAX_SELECTED_PLAYS)


def test_reply_values_match_engine_evaluator(shipped_networks):
    parent_boards = swap_array_sides(shipped_networks.boards.cpu().numpy())
    pruning = Pruning(BEST_PLAY_COUNT, LOOKAHEAD_MARGIN)
    replies = shipped_networks.engine_evaluator.find_best_plays(
        parent_boards, OUTCOME_POINTS, pruning
    )[1]
    expected = swap_array_sides(
        ROLL_PROBABILITIES @ replies.reshape(len(parent_boards), len(ROLLS), -1)
    )
    actual = (
        shipped_networks.evaluator.evaluate_replies(
            shipped_networks.network, shipped_networks.boards
        )
        .cpu()
        .numpy()
    )
    assert actual == pytest.approx(expected, abs=0.01)


def test_stronger_network_wins_duel_in_either_argument_order(shipped_networks):
    layers = create_random_layers((64, 64, 64), np.random.default_rng(0))
    networks = [shipped_networks.network, ReluNetwork.from_layers(layers[VALUE_LAYERS])]
    start_boards = create_tensor(repeat_start_board(shipped_networks.variant, 8))
    assert shipped_networks.evaluator.run_duel(networks, start_boards)[0] > 0.5
    assert shipped_networks.evaluator.run_duel(networks[::-1], start_boards)[0] < -0.5


def test_distillation_decreases_the_students_loss(shipped_networks, monkeypatch):
    monkeypatch.setattr(learner, "WARMUP_STEP_COUNT", 1)
    layers = create_random_layers((64, 64, 64), np.random.default_rng(0))
    student = ReluNetwork.from_layers(layers[VALUE_LAYERS])
    reply_groups = shipped_networks.evaluator.sample_replies(
        shipped_networks.network, shipped_networks.boards[::8], 6, 2
    )
    loss = StudentLoss(shipped_networks.variant.rule_set, student)
    initial_loss = loss(*reply_groups).item()
    tensor_learner = learner.TensorLearner(student.matrices, loss, weight_decay=0)
    tensor_learner.queue_steps([reply_groups] * 40, 3e-3)
    tensor_learner.wait_for_steps()
    assert loss(*reply_groups).item() < initial_loss / 5


def test_stacked_tensor_optimization_matches_separate_arrays():
    gradients = np.random.default_rng(0).normal(size=(30, 2, 5, 3))
    stacked_optimizer = SoapOptimizer(torch.ones((2, 5, 3), dtype=torch.float64), 0.1, torch)
    separate_optimizer = SoapOptimizer(np.ones((5, 3)), 0.1, np)
    for step, gradient in enumerate(gradients):
        for optimizer, typed_gradient in (
            (stacked_optimizer, torch.tensor(gradient)),
            (separate_optimizer, gradient[1]),
        ):
            optimizer.apply_gradient(typed_gradient, 0.01)
            if step % 10 == 9:
                optimizer.update_bases()
    assert stacked_optimizer.matrix[1].numpy() == pytest.approx(separate_optimizer.matrix)


def test_stages_write_a_teacher_and_students_that_the_engine_loads(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "SIZES", TEST_SIZES)
    monkeypatch.setattr(stages, "iterate_schedule", lambda _: [(1, False), (0.5, True)])

    def run_stage(*options):
        arguments = ["train", "--folder", tmp_path, "--threads", "1", "--seconds", "1", "--stage"]
        return CliRunner().invoke(gammon, [*arguments, *options])

    assert "--stage teacher creates one" in str(run_stage("student").exception)
    assert "in 4 back games" in run_stage("teacher").output
    teacher_path = tmp_path / "backgammon-teacher.npz"
    first_matrix = load_teacher(teacher_path)[0].matrices[0]
    assert run_stage("teacher", "--seed", "2").exit_code == 0
    assert 0 < (load_teacher(teacher_path)[0].matrices[0] - first_matrix).abs().max() < 0.05

    result = run_stage("student", "--hidden-sizes", "64-64-64", "--hidden-sizes", "128-64-64")
    assert result.output.count("in 16 games from the start position") == 2
    student_path = tmp_path / "backgammon-128-64-64.npz"
    assert get_hidden_sizes(load_layers(student_path)) == (128, 64, 64)
    start_board = repeat_start_board(BACKGAMMON, 1)[0]
    probabilities = load_evaluator(BACKGAMMON, student_path).evaluate_legal_plays(
        start_board, (3, 1)
    )[1]
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_schedule_decays_linearly_with_periodic_checkpoints(monkeypatch):
    monkeypatch.setattr(stages.time, "monotonic", itertools.count(0, 20).__next__)
    assert list(stages.iterate_schedule(80)) == [
        (1, False),
        (0.75, False),
        (0.5, True),
        (0.25, False),
    ]
