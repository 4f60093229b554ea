"""A matrix product for training, in which most elements of the left factor are zero."""

import numpy as np

from gammon.engine.arrays import FloatArray, IntegerArray
from gammon.engine.kernels.jit import compile_kernel
from gammon.engine.kernels.memory import BLOCK_WIDTH
from gammon.engine.kernels.vectors import sum_scaled_rows


def multiply_sparse(left: FloatArray, right: FloatArray) -> FloatArray:
    """Return `left @ right`, in a time proportional to the nonzero elements of `left`."""
    if right.shape[1] % BLOCK_WIDTH or not left.dtype == right.dtype == np.float32:
        return left @ right
    product = np.empty((len(left), right.shape[1]), np.float32)
    _multiply_blocks(
        left,
        np.ascontiguousarray(right),
        np.zeros((len(right) + 1, BLOCK_WIDTH), np.float32),
        np.zeros(len(left) + 1, np.uint64),
        np.empty(left.size + 1, np.uint32),
        np.empty(left.size + 1, np.float32),
        product,
    )
    return product


@compile_kernel
def _multiply_blocks(
    left: FloatArray,
    right: FloatArray,
    block: FloatArray,
    offsets: IntegerArray,
    indices: IntegerArray,
    values: FloatArray,
    product: FloatArray,
) -> None:
    """Compress the rows of `left`, then multiply by one contiguous `block` of `right` at a time."""
    end_index = np.uint64(0)
    for row in range(len(left)):
        for column in range(left.shape[1]):
            value = left[row, column]
            indices[end_index], values[end_index] = column, value
            end_index += np.uint64(value != 0)
        offsets[row + 1] = end_index
    for first_column in range(0, right.shape[1], BLOCK_WIDTH):
        for row in range(len(right)):
            for column in range(BLOCK_WIDTH):
                block[row, column] = right[row, np.uint64(first_column + column)]
        for row in range(len(left)):
            start_index, end_index = offsets[row], offsets[row + 1]
            sum_scaled_rows(
                product[row],
                first_column,
                block,
                len(right),
                indices,
                values,
                start_index,
                end_index,
            )
