"""Replaces a value network's inactive units and adds new ones, with almost no change in output."""

from typing import Sequence

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.network import VALUE_LAYERS, Layers
from gammon.engine.training.model import compute_activations

MIN_ACTIVATION_RATE = 0.001  # a unit that is active less often is replaced
NEW_ACTIVATION_RATE = 0.012  # low enough to be exempt from the L1 penalty
CONNECTION_PROBABILITY = 0.6
OUTPUT_WEIGHT_STDDEV = 1e-3


def widen_layers(
    layers: Layers, hidden_sizes: Sequence[int], boards: BoardArray, generator: np.random.Generator
) -> Layers:
    """Return `layers` with `hidden_sizes` active units. `boards` is a sample of the inputs."""
    layers, boards = list(layers), np.unique(boards, axis=0)
    for index, hidden_size in enumerate(hidden_sizes):
        inputs, activations = compute_activations(layers[VALUE_LAYERS], boards)[index : index + 2]
        is_retained = (activations > 0).mean(axis=0) > MIN_ACTIVATION_RATE
        added_count = hidden_size - is_retained.sum()
        if not added_count:
            continue
        units = _create_units(inputs, added_count, generator)
        units *= activations[activations > 0].mean()
        layers[index] = np.hstack([layers[index][:, is_retained], units]).astype(np.float32)
        weights, bias = layers[index + 1][:-1], layers[index + 1][-1]
        added_rows = generator.normal(0, OUTPUT_WEIGHT_STDDEV, (added_count, len(bias)))
        layers[index + 1] = np.vstack([weights[is_retained], added_rows, bias]).astype(np.float32)
    return layers


def _create_units(
    inputs: FloatArray, unit_count: int, generator: np.random.Generator
) -> FloatArray:
    """Return units that are each active near one row of `inputs`, with a mean of 1 when active."""
    weights = (generator.choice(inputs, unit_count) - inputs.mean(axis=0)).T
    weights *= generator.random(weights.shape) < CONNECTION_PROBABILITY
    sums = inputs @ weights
    thresholds = np.quantile(sums, 1 - NEW_ACTIVATION_RATE, axis=0)
    mean_activations = np.maximum(sums - thresholds, 0).mean(axis=0) / NEW_ACTIVATION_RATE
    return np.vstack([weights, -thresholds]) / np.maximum(mean_activations, 0.1)
