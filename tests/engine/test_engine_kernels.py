"""Tests of the compiled kernels against reference implementations, and of their cache."""

import ast
import shutil
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

import gammon
from gammon.engine import cache, network, warmup
from gammon.engine.evaluator import OUTCOME_POINTS, NetworkEvaluator, Pruning
from gammon.engine.kernels.features import compute_features
from gammon.engine.kernels.memory import FEATURE_COUNT
from gammon.errors import GammonError
from gammon.rules.board import ROLLS
from gammon.rules.movement import OFF, OPPONENT
from gammon.rules.notation import format_play
from gammon.rules.position import Position
from gammon.rules.turn import find_steps
from gammon.rules.variants import BACKGAMMON, NACKGAMMON, NARDE, VARIANTS
from tests.helpers.matches import load_cases, parse_board

PACKAGE_DIRECTORY = Path(gammon.__file__).parent
BOARDS = np.array(
    [np.frombuffer(parse_board(case), np.int8) for case in load_cases("backgammon-moves.jsonl.gz")]
)
# Every outcome is possible on these boards, so none is masked.
EARLY_BOARDS = BOARDS[(BOARDS[:, [OFF, OPPONENT + OFF]] == 0).all(axis=1) & (BOARDS[:, 13] > 0)]


def create_random_layers(value_widths, pruning_width, feature_count=FEATURE_COUNT):
    generator = np.random.default_rng(0)
    return [
        generator.normal(0, 2 / shape[0] ** 0.5, shape).astype(np.float32)
        for shape in network.get_layer_shapes(value_widths, pruning_width, feature_count)
    ]


def compute_outputs(layers, boards):
    activations = network.encode_boards(boards)
    features = np.empty((len(boards), FEATURE_COUNT), np.float32)
    compute_features(boards.copy(), features)
    for layer in layers:
        activations = np.hstack([activations, features])[:, : len(layer) - 1]
        pre_activations = activations @ layer[:-1] + layer[-1]
        activations = np.maximum(pre_activations, 0)
    return pre_activations


@pytest.mark.parametrize(
    "value_widths, pruning_width, feature_count",
    [((64, 64, 64), 64, 0), ((1024, 384, 192), 256, FEATURE_COUNT), (None, None, None)],
)
def test_kernels_match_numpy_for_any_layer_widths(
    tmp_path, value_widths, pruning_width, feature_count
):
    path = network.get_weights_path(BACKGAMMON)
    if value_widths:
        path = tmp_path / "weights.npz"
        network.save_layers(create_random_layers(value_widths, pruning_width, feature_count), path)
    layers = network.load_layers(path)
    evaluator = NetworkEvaluator(BACKGAMMON, network.pack_weights(layers))
    logits, cube_parameters = np.hsplit(
        compute_outputs(layers[network.VALUE_LAYERS], EARLY_BOARDS), [6]
    )
    expected = np.exp(logits - logits.max(axis=1, keepdims=True))
    expected /= expected.sum(axis=1, keepdims=True)
    evaluations = evaluator.evaluate_boards(EARLY_BOARDS)
    assert np.abs(evaluations.probabilities - expected).max() < 2e-3
    assert np.abs(evaluations.cube_parameters - cube_parameters).max() < 1e-2

    for board in EARLY_BOARDS[:10]:
        pruned_plays = evaluator.find_best_plays(
            board[None], OUTCOME_POINTS, Pruning(1, 0.0)
        ).boards
        for roll, play in zip(ROLLS, pruned_plays):
            plays = np.vstack([play, evaluator.evaluate_legal_plays(board, roll).boards])
            scores = compute_outputs(layers[network.PRUNING_LAYERS], plays)[:, 0]
            assert scores[0] == pytest.approx(scores.max(), abs=0.05)


def test_results_are_independent_of_the_cache_and_the_batch():
    first_evaluator, second_evaluator = (
        NetworkEvaluator(BACKGAMMON, network.load_weights(BACKGAMMON)) for _ in "12"
    )
    plays = first_evaluator.find_best_plays(BOARDS[:300], OUTCOME_POINTS, Pruning(9, 5.0))
    reversed_plays = plays.select_rows(slice(None, None, -1))
    assert all(
        map(np.array_equal, second_evaluator.evaluate_boards(reversed_plays.boards), reversed_plays)
    )
    assert all(map(np.array_equal, first_evaluator.evaluate_boards(plays.boards), plays))


@pytest.mark.parametrize("variant_name", ["backgammon", "narde"])
def test_compiled_plays_and_steps_match_the_rules(engine, variant_name):
    variant = VARIANTS[variant_name]
    for case in load_cases(f"{variant_name}-moves.jsonl.gz"):
        position = Position(variant, parse_board(case), tuple(case["dice"]))
        boards = engine.list_plays(position)
        assert sorted(boards) == sorted(map(parse_board, case["results"]))
        steps = engine.get_evaluator(variant).find_steps(position, boards[-1])
        assert format_play(steps) == format_play(find_steps(position.turn, boards[-1]))


def test_weights_are_loaded_once_for_each_file():
    assert network.load_weights(NACKGAMMON) is network.load_weights(BACKGAMMON)
    assert network.load_weights(NARDE) is not network.load_weights(BACKGAMMON)


@pytest.mark.parametrize("value_widths", [(100, 64, 64), (4096, 64, 64), (64, 64)])
def test_unsupported_layer_widths_are_rejected(tmp_path, value_widths):
    network.save_layers(create_random_layers(value_widths, 64), tmp_path / "weights.npz")
    with pytest.raises(GammonError, match="missing or damaged"):
        network.load_layers(tmp_path / "weights.npz")


def test_cache_key_covers_every_module_that_kernels_import():
    hashed_paths = {
        path
        for pattern in cache.COMPILED_SOURCE_PATTERNS
        for path in PACKAGE_DIRECTORY.glob(pattern)
    }
    imported_paths = {
        PACKAGE_DIRECTORY.parent / f"{node.module.replace('.', '/')}.py"
        for path in PACKAGE_DIRECTORY.glob("engine/kernels/*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("gammon.")
    }
    unhashed_names = {path.stem for path in imported_paths - hashed_paths if path.exists()}
    assert unhashed_names == {"arrays", "cache"}  # type aliases, and the cache's location


def test_cache_key_depends_on_contents_and_not_on_location(tmp_path):
    for name in ("engine", "rules"):
        shutil.copytree(PACKAGE_DIRECTORY / name, tmp_path / name)
    cache_keys = [cache.hash_sources(tmp_path)]
    assert cache_keys == [cache.hash_sources(PACKAGE_DIRECTORY)]
    for name in ("rules/movement.py", "engine/cube_model.py", "engine/kernels/plays.py"):
        with open(tmp_path / name, "a") as file:
            file.write("#")
        cache_keys.append(cache.hash_sources(tmp_path))
    assert len(set(cache_keys)) == len(cache_keys)


def test_cache_is_filled_once_for_each_processor(engine, monkeypatch):
    for marker_path in cache.get_compiled_code_directory().glob("ready-*"):
        marker_path.unlink()
    assert warmup.needs_compiling()
    warmup.compile_in_subprocess()
    assert not warmup.needs_compiling()

    create_pool = Mock(side_effect=OSError)
    monkeypatch.setattr(warmup, "ProcessPool", create_pool)
    warmup.compile_in_subprocess()
    assert create_pool.call_count == 0
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")
    warmup.compile_in_subprocess()
    assert create_pool.call_count == 1
