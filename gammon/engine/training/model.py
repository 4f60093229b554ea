"""The dense form of the engine's networks, and the properties that training maintains."""

from typing import Sequence

import numpy as np
from numpy.typing import NDArray

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.kernels.features import compute_features
from gammon.engine.kernels.memory import DEFAULT_PRUNING_WIDTH, FEATURE_COUNT, OUTCOME_COUNT
from gammon.engine.kernels.sparse import multiply_sparse
from gammon.engine.network import Layers, encode_boards, get_layer_shapes
from gammon.rules.movement import OFF, OPPONENT, RuleSet

IMPOSSIBLE_LOGIT = -1e4
PRUNER_TEMPERATURE = 0.015  # the equity difference that one pruner logit represents
# For each hidden layer: a width, and the target fraction of active units at that width.
_REFERENCE_DENSITIES = ((512, 0.13), (192, 0.20), (128, 0.30))


def create_random_layers(
    hidden_sizes: Sequence[int], feature_count: int, generator: np.random.Generator
) -> Layers:
    """Return the value network's layers, then the pruning network's."""
    shapes = get_layer_shapes(tuple(hidden_sizes), DEFAULT_PRUNING_WIDTH, feature_count)
    layers = [generator.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
    for layer in layers:
        layer[-1] = 0
    return layers


def get_hidden_sizes(layers: Layers) -> tuple[int, ...]:
    return tuple(layer.shape[1] for layer in layers[: len(_REFERENCE_DENSITIES)])


def compute_target_densities(hidden_sizes: Sequence[int]) -> list[float]:
    """Return each hidden layer's target fraction of active units.

    Inference time is proportional to the count of active units, which these targets make
    proportional to the cube root of the width.
    """
    return [
        min(density * (reference_size / size) ** (2 / 3), 0.5)
        for size, (reference_size, density) in zip(hidden_sizes, _REFERENCE_DENSITIES)
    ]


def find_penalized_units(activation_rates: FloatArray, target_density: float) -> NDArray[np.bool_]:
    """Return a mask without the rarely active units, which cost inference almost no time."""
    return activation_rates > 0.2 * target_density


def compute_activations(layers: Layers, boards: BoardArray) -> list[FloatArray]:
    """Return the inputs of each layer for `boards`, then the outputs."""
    activations = [encode_boards(boards)]
    for layer in layers:
        if activations[-1].shape[1] < len(layer) - 1:
            features = np.empty((len(boards), FEATURE_COUNT), np.float32)
            compute_features(np.ascontiguousarray(boards), features)
            activations[-1] = np.hstack([activations[-1], features])
        sums = multiply_sparse(activations[-1], layer[:-1])
        sums += layer[-1]
        activations.append(sums if layer is layers[-1] else np.maximum(sums, 0, out=sums))
    return activations


def compute_softmax(logits: FloatArray) -> FloatArray:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def find_impossible_outcomes(rule_set: RuleSet, boards: BoardArray) -> NDArray[np.bool_]:
    """Return a mask of the outcomes whose logits the engine ignores, one row for each board."""
    columns = []
    for loser_offset in (OPPONENT, 0):
        has_borne_off = boards[:, loser_offset + OFF] > 0
        columns += [
            has_borne_off & False,
            has_borne_off,
            has_borne_off | (rule_set.max_win_multiplier < 3),
        ]
    return np.stack(columns, 1)


def center_logits(output_layer: FloatArray) -> None:
    """Remove, in place, the offset common to all logits.

    Softmax ignores that offset, so the loss does not bound it, and a large offset leaves
    insufficient float16 precision for the differences between logits.
    """
    logit_weights = output_layer[:, :OUTCOME_COUNT]
    logit_weights -= logit_weights.mean(1)[:, None]
