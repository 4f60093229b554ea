"""SOAP (Vyas et al., 2024): Adam in the eigenbasis of each matrix's gradient covariances."""

import numpy as np

from gammon.engine.arrays import FloatArray

MOMENTUM_DECAY = 0.95
VARIANCE_DECAY = 0.99
COVARIANCE_DECAY = 0.985
COVARIANCE_INTERVAL = 3  # in steps
MIN_BASIS_INTERVAL, MAX_BASIS_INTERVAL = 10, 80
EPSILON = 1e-11
MAX_NORMALIZED_STEP = 2


def update_moving_average(average: FloatArray, value: FloatArray, decay: float) -> None:
    average *= decay
    average += (1 - decay) * value


class SoapOptimizer:
    """Updates `matrix` in place."""

    def __init__(self, matrix: FloatArray, weight_decay: float) -> None:
        self._matrix, self._weight_decay = matrix, weight_decay
        self._momentum, self._variance = np.zeros_like(matrix), np.zeros_like(matrix)
        self._bases = [np.eye(size, dtype=matrix.dtype) for size in matrix.shape]
        self._covariances = [np.zeros_like(basis) for basis in self._bases]
        self._step_count, self._next_basis_update = 0, MIN_BASIS_INTERVAL

    def apply_gradient(self, gradient: FloatArray, learning_rate: float) -> None:
        if self._step_count % COVARIANCE_INTERVAL == 0:
            for covariance, factor in zip(self._covariances, (gradient, gradient.T)):
                update_moving_average(covariance, factor @ factor.T, COVARIANCE_DECAY)
        left_basis, right_basis = self._bases
        rotated_gradient = left_basis.T @ gradient @ right_basis
        update_moving_average(self._momentum, rotated_gradient, MOMENTUM_DECAY)
        update_moving_average(self._variance, np.square(rotated_gradient), VARIANCE_DECAY)
        step = self._momentum / (np.sqrt(self._variance) + EPSILON)
        step = left_basis @ step.clip(-MAX_NORMALIZED_STEP, MAX_NORMALIZED_STEP) @ right_basis.T
        self._matrix -= learning_rate * (step + self._weight_decay * self._matrix)
        self._step_count += 1
        if self._step_count == self._next_basis_update:
            interval = MIN_BASIS_INTERVAL + self._step_count // 4
            self._next_basis_update += min(interval, MAX_BASIS_INTERVAL)
            self._update_bases()

    def _update_bases(self) -> None:
        """Run one step of subspace iteration, and transform the moments to the new bases."""
        rotations = []
        for basis, covariance in zip(self._bases, self._covariances):
            product = covariance @ basis
            eigenvalues = (basis * product).sum(axis=0)
            # The multiple of `basis` preserves directions in which every gradient was zero.
            product = product / np.float32(eigenvalues.max() + 1e-30) + 1e-7 * basis
            new_basis = np.linalg.qr(product[:, np.argsort(-eigenvalues)])[0]
            rotations.append(basis.T @ new_basis)
            basis[...] = new_basis
        left_rotation, right_rotation = rotations
        self._momentum = left_rotation.T @ self._momentum @ right_rotation
        self._variance = np.square(left_rotation).T @ self._variance @ np.square(right_rotation)
