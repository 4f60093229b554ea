"""A variant's value network and pruning network: their inputs, their file and their packing."""

import functools
import zipfile
import zlib
from pathlib import Path

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray, IntegerArray, RecordArray
from gammon.engine.kernels import memory
from gammon.errors import GammonError
from gammon.files import open_replacement
from gammon.i18n import gettext
from gammon.paths import WEIGHTS_DIRECTORY
from gammon.rules.movement import CHECKER_COUNT, SLOT_COUNT
from gammon.rules.variants import Variant

# A slot's inputs by its checker count: at least 1, 2, 3 and 4, and the excess.
SLOT_ENCODINGS = np.array(
    [
        [count >= 1, count >= 2, count >= 3, count >= 4, max(count - 4, 0) / 3]
        for count in range(CHECKER_COUNT + 1)
    ],
    np.float32,
)
INPUT_COUNT = SLOT_COUNT * SLOT_ENCODINGS.shape[1]

# One matrix for each layer, whose last row is the bias. In the value network's second layer, the
# rows of the features, if it has them, precede the bias.
Layers = list[FloatArray]
VALUE_LAYERS, PRUNING_LAYERS = slice(0, 4), slice(4, 6)
_INT16_LIMIT = 32_700  # prevents int16 overflow from the rounding of 31 terms


def encode_boards(boards: BoardArray) -> FloatArray:
    return SLOT_ENCODINGS.take(boards, axis=0).reshape(len(boards), INPUT_COUNT)


def get_layer_shapes(
    value_widths: tuple[int, ...], pruning_width: int, feature_count: int
) -> list[tuple[int, int]]:
    """Return the shapes of `Layers` for the hidden widths `value_widths` and `pruning_width`."""
    networks = (INPUT_COUNT, *value_widths, memory.OUTPUT_COUNT), (INPUT_COUNT, pruning_width, 1)
    shapes = [
        (input_width + 1, output_width)
        for widths in networks
        for input_width, output_width in zip(widths, widths[1:])
    ]
    shapes[1] = shapes[1][0] + feature_count, shapes[1][1]
    return shapes


def get_feature_count(layers: Layers) -> int:
    """Return how many inputs the second layer has beside the units of the first."""
    return len(layers[1]) - 1 - len(layers[0].T)


def get_weights_path(variant: Variant) -> Path:
    return WEIGHTS_DIRECTORY / f"{variant.weights_name}.npz"


def save_layers(layers: Layers, path: Path) -> None:
    with open_replacement(path) as file:
        np.savez_compressed(file, *(layer.astype(np.float16) for layer in layers))


def load_layers(path: Path) -> Layers:
    try:
        with np.load(path) as archive:
            layers = [archive[name].astype(np.float32) for name in archive.files]
        _validate_layers(layers)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        message = gettext(
            "The computer's weights in {path} are missing or damaged; "
            "installing Gammon again restores them."
        )
        raise GammonError(message.format(path=path)) from error
    return layers


def load_weights(variant: Variant) -> RecordArray:
    """Return the packed weights. They are cached, and shared by all threads."""
    return _load_packed_weights(get_weights_path(variant))


@functools.lru_cache(maxsize=None)
def _load_packed_weights(path: Path) -> RecordArray:
    return pack_weights(load_layers(path))


def pack_weights(layers: Layers) -> RecordArray:
    """Convert `layers` to the layout of `memory.WEIGHTS`."""
    _validate_layers(layers)
    input_layer, second_layer, third_layer, output_layer = layers[VALUE_LAYERS]
    pruning_input_layer, pruning_output_layer = layers[PRUNING_LAYERS]
    weights_array = memory.allocate_record(memory.WEIGHTS)
    weights = weights_array[0]
    output_layer = np.pad(output_layer, [(0, 0), (0, memory.BLOCK_WIDTH - memory.OUTPUT_COUNT)])
    weights["widths"] = [layer.shape[1] for layer in (input_layer, second_layer, third_layer)]
    weights["feature_count"] = get_feature_count(layers)

    # Each input unit is scaled to the int16 range, and the next layer divides by that scale.
    rows = _compute_checker_rows(input_layer)
    scales = _INT16_LIMIT / _compute_sum_bounds(rows, input_layer[-1])
    _write_prefix(weights["input_rows"], np.rint(rows * scales))
    _write_prefix(weights["input_bias"], np.rint(input_layer[-1] * scales))
    second_layer = np.vstack(
        [second_layer[: len(scales)] / scales[:, None], second_layer[len(scales) :]]
    )
    blocks = [
        block
        for layer in (second_layer, third_layer, output_layer)
        for block in np.hsplit(layer, layer.shape[1] // memory.BLOCK_WIDTH)
    ]
    _write_prefix(weights["dense_rows"], np.concatenate(blocks))

    # ReLU commutes with a positive factor, so only the sign of each output weight remains.
    output_weights = pruning_output_layer[:-1, 0]
    pruning_layer = pruning_input_layer * np.abs(output_weights)
    rows = _compute_checker_rows(pruning_layer)
    scale = _INT16_LIMIT / _compute_sum_bounds(rows, pruning_layer[-1]).max()
    _write_prefix(weights["pruning_rows"], np.rint(rows * scale))
    _write_prefix(weights["pruning_bias"], np.rint(pruning_layer[-1] * scale))
    _write_prefix(weights["pruning_signs"], np.sign(output_weights))
    weights["pruning_width"], weights["pruning_scale"] = len(output_weights), scale
    return weights_array


def _validate_layers(layers: Layers) -> None:
    shapes = [layer.shape for layer in layers]
    if [len(shape) for shape in shapes] != [2] * PRUNING_LAYERS.stop:
        raise ValueError(f"expected {PRUNING_LAYERS.stop} matrices, got shapes {shapes}")
    *value_widths, _, pruning_width, _ = (width for _, width in shapes)
    max_widths = (*memory.MAX_VALUE_WIDTHS, memory.MAX_PRUNING_WIDTH)
    feature_count = memory.FEATURE_COUNT if get_feature_count(layers) else 0
    if shapes != get_layer_shapes(tuple(value_widths), pruning_width, feature_count) or any(
        width % memory.BLOCK_WIDTH or not 0 < width <= max_width
        for width, max_width in zip((*value_widths, pruning_width), max_widths)
    ):
        raise ValueError(f"unsupported layer shapes {shapes}")
    if not all(np.isfinite(layer).all() for layer in layers):
        raise ValueError("layers contain a NaN or infinite weight")


def _compute_checker_rows(layer: FloatArray) -> FloatArray:
    """Return the increment of the sums of input `layer` for the nth checker on each slot."""
    increments = np.diff(SLOT_ENCODINGS, axis=0, prepend=SLOT_ENCODINGS[:1])
    slot_weights = layer[:-1].reshape(SLOT_COUNT, SLOT_ENCODINGS.shape[1], -1)
    return (increments @ slot_weights).reshape(memory.ROW_COUNT, -1)


def _compute_sum_bounds(rows: FloatArray, bias: FloatArray) -> FloatArray:
    """Return an upper bound on the magnitude of each unit's sum, for any board."""
    sorted_rows = np.sort(rows.reshape(2, len(rows) // 2, -1), axis=1)
    lower_bounds = bias + sorted_rows[:, :CHECKER_COUNT].sum(axis=(0, 1))
    upper_bounds = bias + sorted_rows[:, -CHECKER_COUNT:].sum(axis=(0, 1))
    return (
        np.maximum.reduce([-lower_bounds, upper_bounds, np.abs(bias), np.abs(rows).max(axis=0)])
        + 1e-3
    )


def _write_prefix(target: IntegerArray, values: FloatArray) -> None:
    target.reshape(-1)[: values.size] = values.reshape(-1)
