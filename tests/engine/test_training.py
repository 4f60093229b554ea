"""Tests of the numpy trainer, its checkpoints and the command `gammon train`."""

import shutil
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from click.testing import CliRunner

from gammon.cli import gammon
from gammon.engine.evaluator import OUTCOME_POINTS, ROLL_PROBABILITIES, swap_array_sides
from gammon.engine.kernels.memory import FEATURE_COUNT
from gammon.engine.kernels.sparse import multiply_sparse
from gammon.engine.network import (
    PRUNING_LAYERS,
    VALUE_LAYERS,
    get_feature_count,
    get_weights_path,
    load_layers,
    save_layers,
)
from gammon.engine.training import checkpoint, starts, trainer
from gammon.engine.training.duel import (
    create_network_player,
    load_evaluator,
    play_against_shipped,
    play_duplicate_games,
)
from gammon.engine.training.generated_starts import GENERATED_START_SHARES
from gammon.engine.training.learner import Learner, compute_gradients
from gammon.engine.training.model import compute_activations, create_random_layers, get_hidden_sizes
from gammon.engine.training.selfplay import PRUNING, play_games
from gammon.engine.training.starts import repeat_start_board, sample_restarts
from gammon.engine.training.widening import widen_layers
from gammon.errors import GammonError
from gammon.rules.board import create_board
from gammon.rules.movement import BAR, OPPONENT
from gammon.rules.variants import BACKGAMMON, NACKGAMMON, NARDE

SMALL_HIDDEN_SIZES = (64, 64, 64)
# The layers of each network, and the index of its examples in an `Experience`.
PARAMETRIZE_NETWORKS = pytest.mark.parametrize(
    "layer_slice, example_index", [(VALUE_LAYERS, 0), (PRUNING_LAYERS, 1)], ids=["value", "pruner"]
)


def approximate_share(share):
    return pytest.approx(share, abs=0.025)


@pytest.fixture(scope="module")
def evaluator():
    return load_evaluator(BACKGAMMON, get_weights_path(BACKGAMMON))


@pytest.fixture(scope="module")
def experience(evaluator):
    return play_games(evaluator, repeat_start_board(BACKGAMMON, 20), np.random.default_rng(0))


@pytest.fixture
def generator():
    return np.random.default_rng(1)


@pytest.fixture
def run_train(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "CURVE_PAIR_COUNT", 2)
    return lambda *options: CliRunner().invoke(gammon, ["train", "--folder", tmp_path, *options])


def test_luck_adjusted_result_measures_only_skill_difference(evaluator):
    network_player = create_network_player(evaluator)

    def choose_first_play(board, dice):
        return bytes(evaluator.evaluate_legal_plays(np.frombuffer(board, np.int8), dice)[0][0])

    assert play_duplicate_games(
        BACKGAMMON, network_player, network_player, 1, evaluator
    ) == pytest.approx(0, abs=1e-6)
    for seed in range(5):
        assert (
            play_duplicate_games(BACKGAMMON, network_player, choose_first_play, seed, evaluator) > 0
        )


@PARAMETRIZE_NETWORKS
def test_gradients_match_finite_differences(experience, generator, layer_slice, example_index):
    layers = [
        layer.astype(float) for layer in create_random_layers((16, 12, 8), FEATURE_COUNT, generator)
    ]
    layers = [layer + generator.normal(0, 0.01, layer.shape) for layer in layers[layer_slice]]
    examples = experience[example_index].select_rows(slice(None, None, 11))
    penalties = [generator.uniform(0, 0.02, layer.shape[1]) for layer in layers[:-1]]
    epsilon = 1e-7
    gradients = compute_gradients(layers, examples, penalties)[1]
    for layer, gradient in zip(layers, gradients):
        direction = generator.normal(size=layer.shape)
        layer += epsilon * direction
        upper_loss = compute_gradients(layers, examples, penalties)[0]
        layer -= 2 * epsilon * direction
        lower_loss = compute_gradients(layers, examples, penalties)[0]
        expected = (upper_loss - lower_loss) / (2 * epsilon)
        assert (gradient * direction).sum() == pytest.approx(expected, rel=1e-3)


@PARAMETRIZE_NETWORKS
def test_fitting_decreases_the_loss(experience, generator, layer_slice, example_index):
    layers = create_random_layers(SMALL_HIDDEN_SIZES, FEATURE_COUNT, generator)[layer_slice]
    examples, densities = experience[example_index], [0.5] * (len(layers) - 1)
    entropy = -(examples.targets * np.log(examples.targets.clip(1e-9))).sum()
    penalties = [np.zeros(layer.shape[1]) for layer in layers[:-1]]

    def compute_divergence():
        return compute_gradients(layers, examples, penalties)[0] - entropy

    initial_divergence = compute_divergence()
    learner = Learner(layers, 64, 64 * 80 / len(examples.boards), densities)
    learner.fit_examples(examples, 3e-3, generator)
    assert compute_divergence() < initial_divergence * 0.6


def test_l1_penalty_exempts_rarely_active_units(experience, generator):
    examples = experience.value_examples
    input_layer = create_random_layers(SMALL_HIDDEN_SIZES, FEATURE_COUNT, generator)[0]
    sums = compute_activations([input_layer], examples.boards[:, 0])[1]
    input_layer[-1, :32] = -np.quantile(sums[:, :32], 0.98, axis=0)
    input_layer[-1, 32:] = -np.median(sums[:, 32:], axis=0)
    initial_biases = input_layer[-1].copy()
    # With a zero output layer, the first step's gradient of `input_layer` is that of the penalty.
    layers = [input_layer, np.zeros((65, 6), np.float32)]
    Learner(layers, 1024, 0, [0.5]).fit_examples(examples, 1e-2, generator)
    assert (initial_biases - input_layer[-1] > 1e-3).tolist() == [False] * 32 + [True] * 32


def test_fitting_keeps_the_logits_centered(experience, generator):
    layers = create_random_layers(SMALL_HIDDEN_SIZES, FEATURE_COUNT, generator)[VALUE_LAYERS]
    layers[-1] += 5
    examples = experience.value_examples.select_rows(slice(128))
    Learner(layers, 64, 1, [0.5] * 3).fit_examples(examples, 3e-3, generator)
    assert np.abs(layers[-1][:, :6].mean(axis=1)).max() < 1e-5


def test_targets_are_distributions_and_approximate_self_play_network(experience):
    boards, targets, is_masked = map(np.concatenate, experience.value_examples[:3])
    assert targets.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert is_masked.any() and np.abs(targets[is_masked]).max() < 1e-6
    layers = load_layers(get_weights_path(BACKGAMMON))
    equities = checkpoint.compute_equities(layers, BACKGAMMON.rule_set, boards)
    assert np.abs(equities - targets @ OUTCOME_POINTS).mean() < 0.03


def test_sibling_targets_differ_by_their_depth_1_values(evaluator, experience):
    examples = experience.value_examples
    assert 0.4 < np.mean(examples.difference_weights > 0) < 0.9
    boards, targets, *_ = examples.select_rows(np.flatnonzero(examples.difference_weights))
    assert (boards[:, 0] != boards[:, 1]).any(axis=1).all()
    parents = swap_array_sides(np.concatenate(boards))
    replies = evaluator.find_best_plays(parents, OUTCOME_POINTS, PRUNING)
    reply_equities = replies.probabilities @ OUTCOME_POINTS
    expected_equities = -reply_equities.reshape(len(boards), 2, -1) @ ROLL_PROBABILITIES
    errors = np.diff(targets @ OUTCOME_POINTS) - np.diff(expected_equities)
    assert np.quantile(np.abs(errors), 0.95) < 1e-5


def test_game_continues_with_the_better_sibling_at_depth_1(evaluator, experience):
    examples = experience.value_examples
    boards, targets, *_ = examples.select_rows(np.flatnonzero(examples.difference_weights))
    assert np.quantile(np.diff(targets @ OUTCOME_POINTS), 0.99) < 1e-5
    equities = evaluator.evaluate_boards(np.concatenate(boards)).probabilities @ OUTCOME_POINTS
    assert 0.05 < np.mean(np.diff(equities.reshape(-1, 2)) > 0) < 0.4


@pytest.mark.parametrize("column_count", [6, 64, 192])
def test_sparse_product_equals_dense_product(generator, column_count):
    left = generator.normal(size=(70, 70)).astype(np.float32) * (generator.random((70, 70)) < 0.2)
    left[3], left[4] = 0, 1
    right = generator.normal(size=(column_count, 70)).astype(np.float32).T
    for factor in (left, left.T, left[:0]):
        assert multiply_sparse(factor, right) == pytest.approx(factor @ right, abs=1e-4)


def test_restarts_are_drawn_in_proportion_to_squared_errors(generator):
    rows = sample_restarts(np.arange(3), np.array([0, -0.1, 0.3], np.float32), 5000, generator)
    assert np.bincount(rows) / 5000 == pytest.approx([0, 0.1, 0.9], abs=0.02)


@pytest.mark.parametrize("create_board", GENERATED_START_SHARES)
def test_generated_boards_are_valid_and_have_contact(generator, create_board):
    boards = [bytes(create_board(generator)) for _ in range(500)]
    for board in boards:
        BACKGAMMON.validate(board)
    assert len(set(boards)) > 490 and fmean(map(BACKGAMMON.has_contact, boards)) > 0.95


def test_backgammon_starts_have_their_shares(generator):
    recent_board = np.frombuffer(create_board({6: 14}, {3: 15}), np.int8)
    boards = starts.sample_starts(BACKGAMMON, recent_board[None], np.ones(1), 2000, generator)
    is_derived = boards[:, OPPONENT + 3] == 15
    assert np.mean(is_derived & (boards[:, BAR] == 0)) == approximate_share(starts.RESTART_SHARE)
    assert np.mean(is_derived & (boards[:, BAR] > 0)) == approximate_share(starts.BACK_GAME_SHARE)
    board_counts = Counter(map(bytes, boards[~is_derived]))
    assert board_counts.pop(NACKGAMMON.start) / 2000 == approximate_share(
        starts.ALTERNATIVE_SETUP_SHARE
    )
    assert board_counts.pop(BACKGAMMON.start) > 500
    assert len(board_counts) / 2000 == approximate_share(sum(GENERATED_START_SHARES.values()))


def test_narde_starts_from_its_setup(generator):
    boards = starts.sample_starts(NARDE, repeat_start_board(NARDE, 5), np.ones(5), 200, generator)
    assert set(map(bytes, boards)) == {NARDE.start}


@pytest.mark.parametrize(
    "logit_offset, expected_message", [(3000, "changes an equity by"), (1e6, "not finite")]
)
def test_saving_rejects_weights_that_rounding_changes(
    tmp_path, experience, generator, logit_offset, expected_message
):
    layers, path = (
        create_random_layers(SMALL_HIDDEN_SIZES, FEATURE_COUNT, generator),
        tmp_path / "weights.npz",
    )
    arguments = path, BACKGAMMON.rule_set, experience.value_examples.boards[:, 0]
    checkpoint.save_verified_layers(layers, *arguments)
    saved_bytes = path.read_bytes()
    layers[VALUE_LAYERS][-1][-1, :6] += logit_offset + generator.random(6)
    with pytest.raises(GammonError, match=expected_message):
        checkpoint.save_verified_layers(layers, *arguments)
    assert path.read_bytes() == saved_bytes


def test_training_resumes_and_its_curve_measures_the_saved_file(tmp_path, run_train):
    weights_path, curve_path = tmp_path / "backgammon.npz", tmp_path / "backgammon.csv"
    assert "After 16 games" in run_train("--games", "16").output
    first_bytes = weights_path.read_bytes()
    assert "After 64 games" in run_train("--games", "64", "--threads", "1", "--seed", "2").output
    assert weights_path.read_bytes() != first_bytes
    header, *rows = (line.split(",") for line in curve_path.read_text().splitlines())
    assert header == ["games", "core_minutes", "points_against_shipped"]
    assert [row[0] for row in rows] == ["16", "64"]
    assert float(rows[-1][2]) == round(fmean(play_against_shipped(BACKGAMMON, weights_path, 2)), 3)


@pytest.mark.parametrize("variant", [BACKGAMMON, NARDE], ids=lambda variant: variant.name)
def test_training_continues_from_the_shipped_weights(tmp_path, run_train, monkeypatch, variant):
    monkeypatch.setattr(trainer, "MAX_GAMES_PER_TASK", 1)
    weights_path = shutil.copy(get_weights_path(variant), tmp_path)
    curve_path = tmp_path / f"{variant.name}.csv"
    curve_path.write_text("\ufeff660000,0,0", "utf-8")
    assert run_train("--variant", variant.name, "--games", "660012").exit_code == 0
    progress = checkpoint.read_last_curve_row(curve_path)
    assert progress.game_count == 660012 and abs(progress.points_against_shipped) < 0.02
    assert np.abs(load_layers(weights_path)[VALUE_LAYERS][-1][:, :6].mean(axis=1)).max() < 0.01


@pytest.mark.parametrize("variant_name, expected_count", [("tavla", FEATURE_COUNT), ("narde", 0)])
def test_new_network_has_features_only_in_a_variant_with_hits(
    tmp_path, run_train, variant_name, expected_count
):
    run_train("--variant", variant_name, "--games", "16", "--hidden-sizes", "64-64-64")
    (path,) = tmp_path.glob("*.npz")
    assert get_feature_count(load_layers(path)) == expected_count


def test_training_preserves_checkpoint_layer_sizes(tmp_path, run_train, generator):
    save_layers(
        create_random_layers((128, 64, 64), FEATURE_COUNT, generator), tmp_path / "backgammon.npz"
    )
    (tmp_path / "backgammon.csv").write_text("0,0,0\n")
    assert run_train("--games", "32").exit_code == 0
    assert get_hidden_sizes(load_layers(tmp_path / "backgammon.npz")) == (128, 64, 64)


def test_hidden_sizes_create_and_widen_but_never_narrow_a_checkpoint(
    tmp_path, run_train, monkeypatch
):
    monkeypatch.setattr(trainer, "WIDENING_GAME_COUNT", 4)
    path = tmp_path / "backgammon.npz"
    assert run_train("--games", "16", "--hidden-sizes", "64-64-64").exit_code == 0
    assert get_hidden_sizes(load_layers(path)) == (64, 64, 64)
    assert run_train("--games", "32", "--hidden-sizes", "128-64-128").exit_code == 0
    result = run_train("--games", "48", "--hidden-sizes", "192-64-64")
    assert "widths 128-64-128, and cannot be narrowed" in str(result.exception)
    assert get_hidden_sizes(load_layers(path)) == (128, 64, 128)


def test_widening_preserves_equities_and_replaces_inactive_units(experience, generator):
    layers = checkpoint.load_checkpoint_layers(get_weights_path(BACKGAMMON))
    layers[0][-1, :8] = -1000
    boards = np.concatenate(experience.value_examples.boards)
    hidden_sizes = tuple(size + 64 for size in get_hidden_sizes(layers))
    widened_layers = widen_layers(layers, hidden_sizes, boards, generator)
    assert get_hidden_sizes(widened_layers) == hidden_sizes
    assert (compute_activations(widened_layers[VALUE_LAYERS], boards)[1] > 0).any(axis=0).all()
    expected_equities, equities = (
        checkpoint.compute_equities(network_layers, BACKGAMMON.rule_set, boards)
        for network_layers in (layers, widened_layers)
    )
    assert np.abs(equities - expected_equities).mean() < 0.005


@pytest.mark.parametrize(
    "curve_text, expected_message",
    [
        ("games", "does not end in a row"),
        ("", "does not end in a row"),
        ("-5,0,0", "does not end in a row"),
        ("5,0,0", "backgammon.npz is missing or damaged"),
    ],
)
def test_corrupt_checkpoint_is_reported(tmp_path, run_train, curve_text, expected_message):
    (tmp_path / "backgammon.csv").write_text(curve_text)
    assert expected_message in str(run_train("--games", "16").exception)


@pytest.mark.parametrize(
    "options, expected_message",
    [
        ("", "--games"),
        ("--games 5 --hidden-sizes 100-64-64", "multiples of 64"),
        ("--games 5 --hidden-sizes 64-64-1024", "at most 2048-1024-512"),
        ("--games 5 --hidden-sizes 64-64", "multiples of 64"),
    ],
)
def test_invalid_options_are_reported(run_train, options, expected_message):
    result = run_train(*options.split())
    assert result.exit_code == 2 and expected_message in result.output
