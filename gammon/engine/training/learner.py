"""Fits one network to a window of recent examples, with numpy."""

from typing import Optional, Sequence

import numpy as np

from gammon.engine.arrays import FloatArray
from gammon.engine.evaluator import OUTCOME_POINTS
from gammon.engine.kernels.sparse import multiply_sparse
from gammon.engine.network import Layers
from gammon.engine.training.model import (
    IMPOSSIBLE_LOGIT,
    center_logits,
    compute_activations,
    compute_softmax,
    find_penalized_units,
)
from gammon.engine.training.optimizer import SoapOptimizer, update_moving_average
from gammon.engine.training.selfplay import Examples, concatenate_rows
from gammon.rules.movement import SLOT_COUNT

WEIGHT_DECAY = 0.01
LOGIT_PENALTY = 1e-6
# In equity. Past it, the loss grows linearly, as does the cost of the wrong plays that it causes.
HUBER_THRESHOLD = 0.01
CUBE_WEIGHT = 0.3  # small, so that the outcome probabilities decide the hidden layers
MIN_L1_PENALTY, INITIAL_L1_PENALTY, MAX_L1_PENALTY = 1e-7, 1e-5, 2e-3
L1_PENALTY_STEP = 0.005
CHUNK_BOARD_COUNT = 512  # keeps the activations in the processor's cache
MIN_PROBABILITY = 1e-12  # keeps gradients out of the slow subnormal range
MIN_AVERAGING_RATE = 0.01
_PAIR_SIGNS = np.array([1, -1], np.float32)


def _compute_cube_loss(parameters: FloatArray, examples: Examples) -> tuple[float, FloatArray]:
    """Return the weighted squared error of the cubeful equities, and its gradient."""
    terms = examples.cube_terms.reshape(len(parameters), -1, parameters.shape[1])
    errors = np.einsum("bep,bp->be", terms, parameters)
    errors -= examples.cube_targets.reshape(errors.shape)
    loss = CUBE_WEIGHT / 2 * np.square(errors).sum()
    return loss, CUBE_WEIGHT * np.einsum("bep,be->bp", terms, errors)


def compute_gradients(
    layers: Layers, examples: Examples, l1_penalties: Sequence[FloatArray]
) -> tuple[float, Layers, list[FloatArray]]:
    """Return the summed loss, its gradients, and the activation rate of each hidden unit.

    The loss is the cross-entropy, the weighted Huber loss of each pair's equity difference, the
    squared error of the cubeful equities, an L2 penalty on logits and an L1 penalty on activations.
    """
    *inputs, outputs = compute_activations(layers, examples.boards.reshape(-1, SLOT_COUNT))
    targets = examples.targets
    logit_count = targets.size // len(outputs)
    logits = outputs[:, :logit_count].reshape(targets.shape)
    probabilities = compute_softmax(np.where(examples.is_masked, IMPOSSIBLE_LOGIT, logits))
    probabilities += MIN_PROBABILITY
    loss = LOGIT_PENALTY / 2 * np.square(logits).sum() - (targets * np.log(probabilities)).sum()
    # Each row sums to zero even if its targets do not sum to 1, so no logit offset accumulates.
    errors = probabilities * targets.sum(axis=-1, keepdims=True) - targets
    if examples.difference_weights.any():
        equities = probabilities @ OUTCOME_POINTS
        differences = (equities - targets @ OUTCOME_POINTS) @ _PAIR_SIGNS
        clipped_differences = differences.clip(-HUBER_THRESHOLD, HUBER_THRESHOLD)
        weighted_differences = examples.difference_weights * clipped_differences
        loss += weighted_differences @ (differences - clipped_differences / 2)
        equity_gradients = probabilities * (OUTCOME_POINTS - equities[..., None])
        errors += np.outer(weighted_differences, _PAIR_SIGNS)[..., None] * equity_gradients
    errors = (errors + LOGIT_PENALTY * logits).reshape(len(outputs), logit_count)
    if logit_count < outputs.shape[1]:
        cube_loss, cube_errors = _compute_cube_loss(outputs[:, logit_count:], examples)
        loss, errors = loss + cube_loss, np.hstack([errors, cube_errors])
    gradients, activation_rates = [], []
    for index in reversed(range(len(layers))):
        gradients.append(np.vstack([multiply_sparse(inputs[index].T, errors), errors.sum(axis=0)]))
        if index:
            unit_count = layers[index - 1].shape[1]  # the other inputs are features
            activations = inputs[index][:, :unit_count]
            is_active = activations > 0
            activation_rates.append(is_active.sum(axis=0, dtype=np.int32) / len(is_active))
            loss += l1_penalties[index - 1] @ activations.sum(axis=0)
            errors = multiply_sparse(errors, layers[index][:unit_count].T)
            errors += l1_penalties[index - 1]
            errors *= is_active
    return float(loss), gradients[::-1], activation_rates[::-1]


class Learner:
    """Updates `layers` in place, and keeps their moving `averages`, which have less noise.

    Each example is used `sample_reuse` times on average.
    """

    def __init__(
        self,
        layers: Layers,
        batch_size: int,
        sample_reuse: float,
        target_densities: Sequence[float],
    ) -> None:
        self._layers, self._batch_size, self._sample_reuse = layers, batch_size, sample_reuse
        self.averages = [layer.copy() for layer in layers]
        self._target_densities = np.array(target_densities)
        self._l1_penalties = np.full(len(target_densities), INITIAL_L1_PENALTY)
        self._activation_rates = [np.zeros(layer.shape[1]) for layer in layers[:-1]]
        self._optimizers = [SoapOptimizer(layer, WEIGHT_DECAY) for layer in layers]
        self._window: Optional[Examples] = None
        self._example_count = self._step_count = 0

    def fit_examples(
        self, examples: Examples, learning_rate: float, generator: np.random.Generator
    ) -> None:
        """Add `examples` to the window, and run steps on batches sampled from it."""
        added_count = len(examples.boards)
        if not added_count:
            return
        self._example_count += added_count
        # Targets become stale fastest early in training, so the window grows.
        window_size = min(max(2 * added_count, self._example_count // 20), 40 * added_count)
        window = concatenate_rows([examples, self._window] if self._window else [examples])
        self._window = window = window.select_rows(slice(window_size))
        for _ in range(max(1, round(added_count * self._sample_reuse / self._batch_size))):
            indices = generator.integers(len(window.boards), size=self._batch_size)
            self._run_step(window.select_rows(indices), learning_rate)

    def _run_step(self, batch: Examples, learning_rate: float) -> None:
        gradients = [np.zeros_like(layer) for layer in self._layers]
        chunk_count = max(1, batch.boards.size // SLOT_COUNT // CHUNK_BOARD_COUNT)
        for indices in np.array_split(np.arange(self._batch_size), chunk_count):
            _, chunk_gradients, self._activation_rates = compute_gradients(
                self._layers, batch.select_rows(indices), self._compute_unit_penalties()
            )
            self._adjust_l1_penalties()
            for gradient, chunk_gradient in zip(gradients, chunk_gradients):
                gradient += chunk_gradient
        for optimizer, gradient in zip(self._optimizers, gradients):
            optimizer.apply_gradient(gradient / self._batch_size, learning_rate)
        if self._layers[-1].shape[1] > 1:  # a pruner has only one logit for each board
            center_logits(self._layers[-1])
        self._step_count += 1
        decay = 1 - max(MIN_AVERAGING_RATE, 50 / (self._step_count + 50))
        for average, layer in zip(self.averages, self._layers):
            update_moving_average(average, layer, decay)

    def _compute_unit_penalties(self) -> list[FloatArray]:
        return [
            (penalty * find_penalized_units(rates, target_density)).astype(np.float32)
            for penalty, rates, target_density in zip(
                self._l1_penalties, self._activation_rates, self._target_densities
            )
        ]

    def _adjust_l1_penalties(self) -> None:
        densities = np.array([rates.mean() for rates in self._activation_rates])
        factors = 1 + L1_PENALTY_STEP * np.sign(densities - self._target_densities)
        self._l1_penalties = (self._l1_penalties * factors).clip(MIN_L1_PENALTY, MAX_L1_PENALTY)
