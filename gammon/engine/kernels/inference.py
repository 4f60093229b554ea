"""Evaluates generated plays for the side that makes them.

Plays are evaluated in batches. Sibling nodes activate mostly the same units, so one block
of a layer's weights stays in the CPU's first-level cache for a whole batch.
"""

import math

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray, Record
from gammon.engine.kernels.bearoff import are_both_sides_home, compute_bearoff_probabilities
from gammon.engine.kernels.features import write_features
from gammon.engine.kernels.jit import register_helper
from gammon.engine.kernels.memory import (
    BATCH_SIZE,
    BLOCK_WIDTH,
    CACHE_SIZE,
    FEATURE_COUNT,
    OUTCOME_COUNT,
    OUTPUT_COUNT,
)
from gammon.engine.kernels.plays import apply_play
from gammon.engine.kernels.vectors import (
    apply_changes,
    list_positive_units,
    sum_scaled_output_rows,
    sum_scaled_rows,
)
from gammon.rules.movement import CHECKER_COUNT, OFF, OPPONENT, RuleSet, get_win_multiplier

_MIN_LOGIT = np.float32(-80)  # exp() of it is still a normal float32


@register_helper
def evaluate_generated_plays(
    rule_set: RuleSet, play_count: int, weights: Record, database: FloatArray, workspace: Record
) -> None:
    """Fill the first `play_count` rows of `workspace.boards` and `workspace.outputs`."""
    batch_size = 0
    for play in range(play_count):
        row_count = apply_play(rule_set, workspace, play)
        board, outputs = workspace.boards[play], workspace.outputs[play]
        for column in range(OUTPUT_COUNT):
            outputs[column] = 0
        key = workspace.base_key + workspace.keys[play]
        cache_index = key & (CACHE_SIZE - 1)
        if board[OFF] == CHECKER_COUNT:
            outputs[get_win_multiplier(rule_set, board, OPPONENT) - 1] = 1
        elif board[OPPONENT + OFF] == CHECKER_COUNT:
            outputs[get_win_multiplier(rule_set, board, 0) + 2] = 1
        elif are_both_sides_home(board):
            compute_bearoff_probabilities(board, database, outputs)
        elif workspace.cache_keys[cache_index] == key:
            for column in range(OUTPUT_COUNT):
                outputs[column] = workspace.cache_outputs[cache_index, column]
        else:
            # Until its batch has run, a negative first outcome refers to this play.
            workspace.cache_keys[cache_index], workspace.cache_outputs[cache_index, 0] = (
                key,
                -1 - play,
            )
            sums, width = workspace.input_sums, weights.widths[0]
            apply_changes(
                sums, workspace.base_sums, weights.input_rows, workspace.changes, row_count, width
            )
            _append_activations(sums, width, workspace, batch_size)
            if weights.feature_count:
                _append_features(board, width, workspace, batch_size)
            workspace.batch_plays[batch_size] = play
            batch_size += 1
        if batch_size == BATCH_SIZE or play == play_count - 1:
            _evaluate_batch(rule_set, batch_size, weights, workspace)
            batch_size = 0
    for play in range(play_count):
        if workspace.outputs[play, 0] < 0:
            original_play = -1 - int(workspace.outputs[play, 0])
            for column in range(OUTPUT_COUNT):
                workspace.outputs[play, column] = workspace.outputs[original_play, column]


@register_helper
def _append_activations(sums: FloatArray, width: int, workspace: Record, batch_index: int) -> None:
    """Append the positive `sums` of item `batch_index` as sparse input for the next layer."""
    start_index = workspace.active_offsets[batch_index]
    end_index = list_positive_units(sums, width, workspace.active_units, start_index)
    workspace.active_offsets[batch_index + 1] = end_index
    for index in range(np.uint64(start_index), np.uint64(end_index)):
        workspace.activations[index] = sums[workspace.active_units[index]]


@register_helper
def _append_features(board: BoardArray, width: int, workspace: Record, batch_index: int) -> None:
    """Append the nonzero features of `board`, as the units that follow the first `width`."""
    write_features(board, workspace.features)
    end_index = np.uint64(workspace.active_offsets[batch_index + 1])
    for index in range(FEATURE_COUNT):
        value = workspace.features[index]
        workspace.active_units[end_index], workspace.activations[end_index] = width + index, value
        end_index += np.uint64(value != 0)
    workspace.active_offsets[batch_index + 1] = end_index


@register_helper
def _evaluate_batch(rule_set: RuleSet, batch_size: int, weights: Record, workspace: Record) -> None:
    first_row, input_width = 0, weights.widths[0] + weights.feature_count
    for width in weights.widths[1:]:
        for column in range(0, width, BLOCK_WIDTH):
            for batch_index in range(batch_size):
                sum_scaled_rows(
                    workspace.hidden_sums[batch_index],
                    column,
                    weights.dense_rows[first_row],
                    input_width,
                    workspace.active_units,
                    workspace.activations,
                    workspace.active_offsets[batch_index],
                    workspace.active_offsets[batch_index + 1],
                )
            first_row += input_width + 1
        input_width = width
        for batch_index in range(batch_size):
            _append_activations(workspace.hidden_sums[batch_index], width, workspace, batch_index)
    for batch_index in range(batch_size):
        sum_scaled_output_rows(
            workspace.hidden_sums[batch_index],
            0,
            weights.dense_rows[first_row],
            input_width,
            workspace.active_units,
            workspace.activations,
            workspace.active_offsets[batch_index],
            workspace.active_offsets[batch_index + 1],
        )
        _compute_outputs(rule_set, batch_index, workspace)


@register_helper
def _compute_outputs(rule_set: RuleSet, batch_index: int, workspace: Record) -> None:
    """Apply a softmax over the outcomes that are still possible."""
    play = workspace.batch_plays[batch_index]
    board, outputs = workspace.boards[play], workspace.outputs[play]
    for column in range(OUTPUT_COUNT):
        outputs[column] = workspace.hidden_sums[batch_index, column]
    max_logit = np.float32(-1e30)
    for outcome in range(OUTCOME_COUNT):
        win_multiplier, loser_offset = (outcome + 1, OPPONENT) if outcome < 3 else (outcome - 2, 0)
        if win_multiplier > (1 if board[loser_offset + OFF] else workspace.trained_win_multiplier):
            outputs[outcome] = -1e30
        max_logit = max(max_logit, outputs[outcome])
    exponential_sum = np.float32(0)
    for outcome in range(OUTCOME_COUNT):
        logit = outputs[outcome] - max_logit
        outputs[outcome] = math.exp(logit) if logit > _MIN_LOGIT else np.float32(0)
        exponential_sum += outputs[outcome]
    key = workspace.base_key + workspace.keys[play]
    cache_index = key & (CACHE_SIZE - 1)
    workspace.cache_keys[cache_index] = key
    for outcome in range(OUTCOME_COUNT):
        outputs[outcome] /= exponential_sum
    if rule_set.max_win_multiplier < 3:  # a backgammon counts as a gammon
        for outcome in (2, 5):
            outputs[outcome - 1] += outputs[outcome]
            outputs[outcome] = 0
    for column in range(OUTPUT_COUNT):
        workspace.cache_outputs[cache_index, column] = outputs[column]
