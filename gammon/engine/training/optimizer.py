"""SOAP (Vyas et al., 2024): Adam in the eigenbasis of each matrix's gradient covariances."""

from typing import Any

from gammon.engine.arrays import FloatArray

MOMENTUM_DECAY = 0.95
VARIANCE_DECAY = 0.99
COVARIANCE_DECAY = 0.995
EPSILON = 1e-11
MAX_NORMALIZED_STEP = 2


def _transpose(matrix: FloatArray) -> FloatArray:
    return matrix.swapaxes(-1, -2)


def update_moving_average(average: FloatArray, value: FloatArray, decay: float) -> None:
    average *= decay
    average += (1 - decay) * value


class SoapOptimizer:
    """Updates one matrix, or a stack of matrices, in place.

    `backend` is the module of the matrix's type: numpy or torch. All state is updated in
    place, so that a CUDA graph can replay `apply_gradient`.
    """

    def __init__(self, matrix: FloatArray, weight_decay: float, backend: Any) -> None:
        self.matrix, self._weight_decay, self._backend = matrix, weight_decay, backend
        self._momentum, self._variance = backend.zeros_like(matrix), backend.zeros_like(matrix)
        zeros = self._momentum
        self._covariances = [zeros @ _transpose(zeros), _transpose(zeros) @ zeros]
        self._identities = [
            backend.diag(backend.ones_like(covariance.reshape(-1)[: covariance.shape[-1]]))
            for covariance in self._covariances
        ]
        self._bases = [
            zero_matrix + identity
            for zero_matrix, identity in zip(self._covariances, self._identities)
        ]

    def apply_gradient(self, gradient: FloatArray, learning_rate: Any) -> None:
        left_basis, right_basis = self._bases
        for covariance, factor in zip(self._covariances, (gradient, _transpose(gradient))):
            update_moving_average(covariance, factor @ _transpose(factor), COVARIANCE_DECAY)
        rotated_gradient = _transpose(left_basis) @ gradient @ right_basis
        update_moving_average(self._momentum, rotated_gradient, MOMENTUM_DECAY)
        update_moving_average(self._variance, rotated_gradient * rotated_gradient, VARIANCE_DECAY)
        step = self._momentum / (self._backend.sqrt(self._variance) + EPSILON)
        step = step.clip(-MAX_NORMALIZED_STEP, MAX_NORMALIZED_STEP)
        step = left_basis @ step @ _transpose(right_basis)
        self.matrix -= learning_rate * (step + self._weight_decay * self.matrix)

    def update_bases(self) -> None:
        """Run one step of subspace iteration, and transform the moments to the new bases."""
        rotations = []
        for basis, covariance, identity in zip(self._bases, self._covariances, self._identities):
            product = covariance @ basis
            eigenvalues = (basis * product).sum(-2)
            scale = self._backend.amax(eigenvalues, -1)[..., None, None] + 1e-30
            # The multiple of `basis` preserves directions in which every gradient was zero.
            product = product / scale + 1e-7 * basis
            permutation = _transpose(identity[(-eigenvalues).argsort(-1)])
            new_basis = self._backend.linalg.qr(product @ permutation)[0]
            rotations.append(_transpose(basis) @ new_basis)
            basis[...] = new_basis
        left_rotation, right_rotation = rotations
        self._momentum[...] = _transpose(left_rotation) @ self._momentum @ right_rotation
        self._variance[...] = (
            _transpose(left_rotation * left_rotation)
            @ self._variance
            @ (right_rotation * right_rotation)
        )


def is_basis_update_due(step_count: int, last_update_step: int, max_interval: int) -> bool:
    """The interval starts at 10 steps and grows to `max_interval`."""
    return step_count - last_update_step >= min(max_interval, 10 + step_count // 5)
