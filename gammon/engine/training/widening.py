"""Widens a trained value network, with almost no change to its outputs."""

from typing import Sequence

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.network import VALUE_LAYERS, Layers
from gammon.engine.training.model import compute_activations, compute_target_densities

MIN_ACTIVATION_RATE = 0.001  # a unit that is active less often is replaced
CONNECTION_PROBABILITY = 0.15
OUTPUT_WEIGHT_STDDEV = 1e-3


def widen_layers(
    layers: Layers, hidden_sizes: Sequence[int], boards: BoardArray, generator: np.random.Generator
) -> Layers:
    """Return `layers` widened to `hidden_sizes`. `boards` is a sample of the inputs."""
    layers = list(layers)
    for index, density in enumerate(compute_target_densities(hidden_sizes)):
        if layers[index].shape[1] == hidden_sizes[index]:
            continue
        inputs, activations = compute_activations(layers[VALUE_LAYERS], boards)[index : index + 2]
        unit_count = layers[index].shape[1]
        activations = activations[:, :unit_count]
        is_retained = (activations > 0).mean(axis=0) > MIN_ACTIVATION_RATE
        added_count = hidden_sizes[index] - is_retained.sum()
        units = _create_units(inputs, added_count, density / 2, generator)
        units *= activations[activations > 0].mean() / 2
        layers[index] = np.hstack([layers[index][:, is_retained], units]).astype(np.float32)
        weights, other_rows = np.vsplit(layers[index + 1], [unit_count])
        added_rows = generator.normal(0, OUTPUT_WEIGHT_STDDEV, (added_count, weights.shape[1]))
        rows = weights[is_retained], added_rows, other_rows
        layers[index + 1] = np.vstack(rows).astype(np.float32)
    return layers


def _create_units(
    inputs: FloatArray, unit_count: int, activation_rate: float, generator: np.random.Generator
) -> FloatArray:
    """Return random units with `activation_rate` on `inputs`, and a mean of 1 when active."""
    shape = inputs.shape[1], unit_count
    weights = generator.normal(size=shape) * (generator.random(shape) < CONNECTION_PROBABILITY)
    sums = inputs @ weights
    thresholds = np.quantile(sums, 1 - activation_rate, axis=0)
    mean_activations = np.maximum(sums - thresholds, 0).mean(axis=0) / activation_rate
    return np.vstack([weights, -thresholds]) / np.maximum(mean_activations, 0.1)
