"""SIMD operations in target-independent LLVM IR, because numba does not vectorise them.

Each function's `width` is a multiple of BLOCK_WIDTH. Kernels call them without `builder`.
"""

import contextlib
from typing import Any, Iterator

from llvmlite import ir
from numba import types

from gammon.engine.kernels.jit import define_intrinsic
from gammon.engine.kernels.memory import BLOCK_WIDTH, OUTPUT_COUNT
from gammon.rules.movement import SLOT_COUNT

_INDEX = ir.IntType(64)
_INT16 = ir.IntType(16)
_INT32 = ir.IntType(32)
_MASK_BITS = 8


def _get_vector_pointer(builder: Any, data: Any, offset: Any, lane_count: int) -> Any:
    vector_type = ir.VectorType(data.type.pointee, lane_count)
    return builder.bitcast(builder.gep(data, [offset]), vector_type.as_pointer())


def _load_vector(builder: Any, data: Any, offset: Any, lane_count: int = BLOCK_WIDTH) -> Any:
    return builder.load(_get_vector_pointer(builder, data, offset, lane_count), align=1)


def _store_vector(builder: Any, vector: Any, data: Any, offset: Any) -> None:
    builder.store(vector, _get_vector_pointer(builder, data, offset, vector.type.count), align=1)


def _load_index(builder: Any, data: Any, offset: Any) -> Any:
    return builder.zext(builder.load(builder.gep(data, [offset])), _INDEX)


def _select_lanes(builder: Any, vector: Any, lanes: Any) -> Any:
    mask = ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, mask)


def _broadcast_scalar(builder: Any, scalar: Any, lane_count: int) -> Any:
    zeros = ir.Constant(ir.VectorType(scalar.type, lane_count), None)
    return _select_lanes(
        builder, builder.insert_element(zeros, scalar, _INT32(0)), [0] * lane_count
    )


def _fold_lanes(builder: Any, vector: Any, lane_count: int) -> Any:
    """Add the halves of `vector` until `lane_count` lanes remain."""
    while (current_lane_count := vector.type.count) > lane_count:
        low_half = _select_lanes(builder, vector, range(current_lane_count // 2))
        vector = builder.add(
            low_half,
            _select_lanes(builder, vector, range(current_lane_count // 2, current_lane_count)),
        )
    return vector


def _compare_positive(builder: Any, vector: Any) -> Any:
    if isinstance(vector.type.element, ir.IntType):
        return builder.icmp_signed(">", vector, vector.type(None))
    return builder.fcmp_ordered(">", vector, vector.type(None), flags=["fast"])


def _apply_relu(builder: Any, vector: Any) -> Any:
    return builder.select(_compare_positive(builder, vector), vector, vector.type(None))


def _multiply_add(builder: Any, left: Any, right: Any, accumulator: Any) -> Any:
    function_type = ir.FunctionType(accumulator.type, [accumulator.type] * 3)
    name = f"llvm.fmuladd.v{accumulator.type.count}f32"
    function = builder.module.declare_intrinsic(name, fnty=function_type)
    return builder.call(function, [left, right, accumulator])


def _create_variable(builder: Any, initial_value: Any) -> Any:
    with builder.goto_entry_block():  # LLVM keeps only the entry block's variables in registers
        pointer = builder.alloca(initial_value.type)
    builder.store(initial_value, pointer)
    return pointer


@contextlib.contextmanager
def _iterate_range(builder: Any, start: Any, stop: Any, step: int) -> Iterator[Any]:
    """Emit a loop around the body of the `with` statement, which receives the index."""
    counter = _create_variable(builder, start)
    condition_block, body_block, exit_block = (builder.append_basic_block() for _ in range(3))
    builder.branch(condition_block)
    builder.position_at_end(condition_block)
    index = builder.load(counter)
    builder.cbranch(builder.icmp_signed("<", index, stop), body_block, exit_block)
    builder.position_at_end(body_block)
    yield index
    builder.store(builder.add(index, _INDEX(step)), counter)
    builder.branch(condition_block)
    builder.position_at_end(exit_block)


def _add_change(
    builder: Any, sums: Any, rows: Any, removed_row: Any, added_row: Any, width: Any, column: Any
) -> Any:
    removed_vector, added_vector = (
        _load_vector(builder, rows, builder.add(builder.mul(row, width), column))
        for row in (removed_row, added_row)
    )
    return builder.add(builder.sub(sums, removed_vector), added_vector)


@define_intrinsic(types.void)
def apply_changes(
    builder: Any, output: Any, sums: Any, rows: Any, changes: Any, row_count: Any, width: Any
) -> None:
    """Set `output` to `sums`, minus and plus alternate `rows` indexed by `changes[:row_count]`."""
    accumulator = _create_variable(builder, ir.VectorType(_INT16, BLOCK_WIDTH)(None))
    with _iterate_range(builder, _INDEX(0), width, BLOCK_WIDTH) as column:
        builder.store(_load_vector(builder, sums, column), accumulator)
        with _iterate_range(builder, _INDEX(0), row_count, 2) as index:
            removed_row = _load_index(builder, changes, index)
            added_row = _load_index(builder, changes, builder.add(index, _INDEX(1)))
            builder.store(
                _add_change(
                    builder, builder.load(accumulator), rows, removed_row, added_row, width, column
                ),
                accumulator,
            )
        _store_vector(builder, builder.load(accumulator), output, column)


@define_intrinsic(types.int64)
def score_change(
    builder: Any, sums: Any, rows: Any, removed_row: Any, added_row: Any, signs: Any, width: Any
) -> Any:
    """Return the sum of `signs * relu(sums - rows[removed_row] + rows[added_row])`."""
    accumulator = _create_variable(builder, ir.VectorType(_INT16, 16)(None))
    with _iterate_range(builder, _INDEX(0), width, BLOCK_WIDTH) as column:
        block = _load_vector(builder, sums, column)
        block = _add_change(builder, block, rows, removed_row, added_row, width, column)
        block = builder.mul(_apply_relu(builder, block), _load_vector(builder, signs, column))
        block = _fold_lanes(builder, block, 16)
        builder.store(builder.add(builder.load(accumulator), block), accumulator)
    lanes = builder.sext(builder.load(accumulator), ir.VectorType(_INT32, 16))
    score = builder.extract_element(_fold_lanes(builder, lanes, 1), _INT32(0))
    return builder.sext(score, _INDEX)


@define_intrinsic(types.int64)
def list_positive_units(builder: Any, sums: Any, width: Any, units: Any, offset: Any) -> Any:
    """Write the indices of the positive `sums` to `units[offset:]`, and return the end offset.

    It has no data-dependent branch: a lookup table maps each 8-bit mask to its indices.
    """
    masks = range(1 << _MASK_BITS)
    bit_lists = [[bit for bit in range(_MASK_BITS) if mask >> bit & 1] for mask in masks]
    index_table = _define_table(
        builder,
        "mask_indices",
        [_MASK_BITS * bit for bits in bit_lists for bit in (bits + [0] * _MASK_BITS)[:_MASK_BITS]],
    )
    count_table = _define_table(builder, "mask_counts", [len(bits) for bits in bit_lists])
    vector_type = ir.VectorType(_INT16, _MASK_BITS)
    end = _create_variable(builder, offset)
    with _iterate_range(builder, _INDEX(0), width, BLOCK_WIDTH) as column:
        # Lane j has bit k set if unit 8k + j is positive, which needs no horizontal operation.
        lane_masks = vector_type(None)
        for bit in range(_MASK_BITS):
            element_offset = builder.add(column, _INDEX(bit * _MASK_BITS))
            is_positive = _compare_positive(
                builder, _load_vector(builder, sums, element_offset, _MASK_BITS)
            )
            bits = builder.and_(
                builder.sext(is_positive, vector_type), vector_type([1 << bit] * _MASK_BITS)
            )
            lane_masks = builder.or_(lane_masks, bits)
        first_units = _broadcast_scalar(builder, builder.trunc(column, _INT16), _MASK_BITS)
        for lane in range(_MASK_BITS):
            mask = builder.zext(builder.extract_element(lane_masks, _INT32(lane)), _INDEX)
            indices = _load_vector(
                builder, index_table, builder.mul(mask, _INDEX(_MASK_BITS)), _MASK_BITS
            )
            element_offset = builder.load(end)
            _store_vector(builder, builder.add(indices, first_units), units, element_offset)
            builder.store(builder.add(element_offset, _load_index(builder, count_table, mask)), end)
            first_units = builder.add(first_units, vector_type([1] * _MASK_BITS))
    return builder.load(end)


def _define_table(builder: Any, name: str, values: list[int]) -> Any:
    if not (table := builder.module.globals.get(name)):
        table_type = ir.ArrayType(_INT16, len(values))
        table = ir.GlobalVariable(builder.module, table_type, name)
        table.linkage, table.global_constant = "internal", True
        table.initializer = table_type(values)
    return builder.bitcast(table, _INT16.as_pointer())


def _define_row_sum(lane_count: int) -> Any:
    """Return an intrinsic that sums the first `lane_count` columns of a block."""

    @define_intrinsic(types.void)
    def sum_rows(
        builder: Any,
        output: Any,
        column: Any,
        rows: Any,
        bias_row: Any,
        units: Any,
        scales: Any,
        start: Any,
        end: Any,
    ) -> None:
        """Set `output[column:]` to `rows[bias_row]` plus each `scales[i] * rows[units[i]]`."""
        bias = _load_vector(builder, rows, builder.mul(bias_row, _INDEX(BLOCK_WIDTH)), lane_count)
        accumulator = _create_variable(builder, bias)
        with _iterate_range(builder, start, end, 1) as index:
            offset = builder.mul(_load_index(builder, units, index), _INDEX(BLOCK_WIDTH))
            # If `row` is loaded before `scale`, LLVM spills an accumulator register on Arm.
            scale = builder.load(builder.gep(scales, [index]))
            scale = _broadcast_scalar(builder, scale, lane_count)
            row = _load_vector(builder, rows, offset, lane_count)
            sums = _multiply_add(builder, row, scale, builder.load(accumulator))
            builder.store(sums, accumulator)
        _store_vector(builder, builder.load(accumulator), output, column)

    return sum_rows


sum_scaled_rows = _define_row_sum(BLOCK_WIDTH)
sum_scaled_output_rows = _define_row_sum(1 << (OUTPUT_COUNT - 1).bit_length())


@define_intrinsic(types.void)
def copy_board(builder: Any, target: Any, source: Any) -> None:
    size = _INDEX(SLOT_COUNT)
    memcpy = builder.module.declare_intrinsic("llvm.memcpy", [target.type, source.type, size.type])
    builder.call(memcpy, [target, source, size, ir.IntType(1)(0)])


@define_intrinsic(types.int64)
def count_trailing_zeros(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, ir.IntType(1)(1))


@define_intrinsic(types.int64)
def find_highest_bit(builder: Any, mask: Any) -> Any:
    """Return the index of the highest set bit of `mask`, which must not be 0."""
    return builder.sub(_INDEX(63), builder.ctlz(mask, ir.IntType(1)(1)))
