"""The records that kernels read and write. A record is passed as one pointer.

A network's input layer has one *row* for the nth checker on each slot of a board, at index
slot * ROWS_PER_SLOT + n. Row 0 is all zeros. A *change* is a pair of rows: one removed and one
added. The arrays have fixed capacities, so that one compilation serves networks of every size.
"""

import numpy as np

from gammon.engine.arrays import RecordArray
from gammon.engine.cube_model import CUBE_PARAMETER_COUNT
from gammon.rules.movement import SLOT_COUNT

ROWS_PER_SLOT = 16
ROW_COUNT = SLOT_COUNT * ROWS_PER_SLOT
OUTCOME_COUNT = 6  # in the order of `Probabilities`
OUTPUT_COUNT = OUTCOME_COUNT + CUBE_PARAMETER_COUNT
FEATURE_COUNT = 10  # see `features`
ROLL_COUNT = 21
MAX_STEP_COUNT = 4
BLOCK_WIDTH = 64  # units that are summed in registers; every hidden width is a multiple
MAX_VALUE_WIDTHS = (2048, 1024, 512)
MAX_PRUNING_WIDTH = 512
DEFAULT_PRUNING_WIDTH = 128
MAX_PLAY_COUNT = 4096  # one roll has at most 3,060 plays
MAX_PRUNED_COUNT = 32  # plays of each roll that pruning can keep
BATCH_SIZE = 48
CACHE_SIZE = 1 << 16
LAST_OFF_ROLL_COUNT = 24  # the two parts of a bear-off database row
FIRST_OFF_ROLL_COUNT = 8
TWO_SIDED_ROW_COUNT = 924  # the first rows of that database: those with at most six checkers
MAX_SUCCESSOR_COUNT = 126  # plays of one roll from such a row

# Zobrist keys, combined by addition. The sum of 30 keys of 56 bits does not overflow int64.
ROW_KEYS = np.random.RandomState(0).randint(1, 1 << 56, ROW_COUNT, np.int64)
ROW_KEYS[0] = 0

_FIRST_WIDTH, _SECOND_WIDTH, _THIRD_WIDTH = MAX_VALUE_WIDTHS
_SECOND_INPUT_COUNT = _FIRST_WIDTH + FEATURE_COUNT
_DENSE_SIZE = (
    (_SECOND_INPUT_COUNT + 1) * _SECOND_WIDTH
    + (_SECOND_WIDTH + 1) * _THIRD_WIDTH
    + (_THIRD_WIDTH + 1) * BLOCK_WIDTH
)
_PADDING = 16  # for vector stores past the end, and to spread rows over the CPU's cache sets

WEIGHTS = np.dtype(
    [
        # Input layers are 16-bit integers, so their sums do not depend on the order of addition.
        ("input_rows", "i2", (ROW_COUNT * _FIRST_WIDTH,)),
        ("input_bias", "i2", (_FIRST_WIDTH,)),
        ("pruning_rows", "i2", (ROW_COUNT * MAX_PRUNING_WIDTH,)),
        ("pruning_bias", "i2", (MAX_PRUNING_WIDTH,)),
        ("pruning_signs", "i2", (MAX_PRUNING_WIDTH,)),
        # For each later layer and each block of its units: a row for each input, then the bias.
        # The outputs are padded to one block.
        ("dense_rows", "f4", (_DENSE_SIZE // BLOCK_WIDTH, BLOCK_WIDTH)),
        ("widths", "i8", (len(MAX_VALUE_WIDTHS),)),  # of the hidden layers
        ("feature_count", "i8"),  # FEATURE_COUNT, or 0 for a network without features
        ("pruning_width", "i8"),
        ("pruning_scale", "f8"),  # integer score units for one logit
    ]
)

WORKSPACE = np.dtype(
    [
        ("cache_keys", "i8", (CACHE_SIZE,)),
        ("cache_outputs", "f4", (CACHE_SIZE, OUTPUT_COUNT)),
        # Network state. The base is the board from which the plays start.
        ("base_sums", "i2", (_FIRST_WIDTH,)),
        ("input_sums", "i2", (_FIRST_WIDTH,)),
        ("pruning_sums", "i2", (MAX_STEP_COUNT + 1, MAX_PRUNING_WIDTH)),
        ("features", "f4", (FEATURE_COUNT,)),
        ("hidden_sums", "f4", (BATCH_SIZE, _SECOND_WIDTH + _PADDING)),
        ("activations", "f4", (BATCH_SIZE * _SECOND_INPUT_COUNT,)),
        ("active_units", "u2", (BATCH_SIZE * _SECOND_INPUT_COUNT + _PADDING,)),
        ("active_offsets", "i8", (BATCH_SIZE + 1,)),
        ("batch_plays", "i8", (BATCH_SIZE,)),
        ("trained_win_multiplier", "i8"),  # the largest win that the network has learned
        # Move generation.
        ("base_key", "i8"),
        ("occupied_mask", "i8"),
        ("closed_mask", "i8"),
        ("prime_rule_mask", "i8"),
        ("stack", "i8", (MAX_STEP_COUNT, 4)),
        ("roll_offsets", "i8", (ROLL_COUNT + 1,)),
        ("step_changes", "u2", (MAX_STEP_COUNT, 4)),
        ("changes", "u2", (64,)),
        ("hash_table", "u2", (MAX_PLAY_COUNT,)),
        # One entry for each generated play.
        ("keys", "i8", (MAX_PLAY_COUNT,)),
        ("steps", "i8", (MAX_PLAY_COUNT,)),
        ("scores", "i8", (MAX_PLAY_COUNT,)),
        ("outputs", "f4", (MAX_PLAY_COUNT, OUTPUT_COUNT)),
        ("hash_slots", "u2", (MAX_PLAY_COUNT,)),
        ("is_ranked", "u1", (MAX_PLAY_COUNT,)),
        ("boards", "i1", (MAX_PLAY_COUNT, SLOT_COUNT)),
        ("base_board", "i1", (SLOT_COUNT,)),
    ]
)

_ALIGNMENT = 64


def allocate_record(record_dtype: np.dtype) -> RecordArray:
    """Return a zeroed record that is cache-line aligned. Unused pages are not committed."""
    buffer = np.zeros(record_dtype.itemsize + _ALIGNMENT, np.uint8)
    offset = -buffer.ctypes.data % _ALIGNMENT
    return buffer[offset : offset + record_dtype.itemsize].view(record_dtype)
