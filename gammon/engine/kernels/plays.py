"""Move generation, by the step rules of `gammon.rules.movement`.

A play is stored as its steps, one byte each (die << 5 | source), with the first step lowest.
"""

import numpy as np

from gammon.engine.arrays import BoardArray, Record
from gammon.engine.kernels.jit import register_helper
from gammon.engine.kernels.memory import MAX_PLAY_COUNT, ROW_KEYS, ROWS_PER_SLOT
from gammon.engine.kernels.vectors import (
    apply_changes,
    copy_board,
    count_trailing_zeros,
    score_change,
)
from gammon.rules.movement import (
    BAR,
    HEAD,
    OFF,
    OPPONENT,
    SLOT_COUNT,
    RuleSet,
    get_closed_mask,
    get_head_minimum,
    get_movable_mask,
    get_occupied_mask,
    get_opponent_point,
    get_prime_rule_mask,
    is_hit,
    is_illegal_prime,
    update_occupied_mask,
)

NO_PRUNING = -1  # as a `margin`
STEP_BITS = 8
SOURCE_BITS = 5
_MAX_SCORE = 1 << 40


@register_helper
def load_board(rule_set: RuleSet, weights: Record, workspace: Record) -> None:
    """Compute the masks, key and input-layer sums of `workspace.base_board`."""
    board, changes = workspace.base_board, workspace.changes
    workspace.occupied_mask = get_occupied_mask(board)
    workspace.closed_mask = get_closed_mask(rule_set, board)
    workspace.prime_rule_mask = get_prime_rule_mask(rule_set, board)
    row_count = key = 0
    for slot in range(SLOT_COUNT):
        for row in range(slot * ROWS_PER_SLOT + 1, slot * ROWS_PER_SLOT + board[slot] + 1):
            changes[row_count], changes[row_count + 1] = 0, row
            key += ROW_KEYS[row]
            row_count += 2
    workspace.base_key = key
    apply_changes(
        workspace.base_sums,
        weights.input_bias,
        weights.input_rows,
        changes,
        row_count,
        weights.widths[0],
    )
    apply_changes(
        workspace.pruning_sums[0],
        weights.pruning_bias,
        weights.pruning_rows,
        changes,
        row_count,
        weights.pruning_width,
    )


@register_helper
def get_step_rows(
    rule_set: RuleSet, board: BoardArray, source: int, die: int
) -> tuple[int, int, int, int]:
    """Return a step's two changes: the mover's checker, then the blot that it hits or zeros."""
    target = max(source - die, OFF)
    source_row = source * ROWS_PER_SLOT + board[source]
    target_row = target * ROWS_PER_SLOT + board[target] + 1
    if not is_hit(rule_set, board, target):
        return source_row, target_row, 0, 0
    blot_row = (OPPONENT + get_opponent_point(rule_set, target)) * ROWS_PER_SLOT + 1
    bar_row = (OPPONENT + BAR) * ROWS_PER_SLOT + board[OPPONENT + BAR] + 1
    return source_row, target_row, blot_row, bar_row


@register_helper
def move_between_rows(board: BoardArray, removed_row: int, added_row: int) -> None:
    # Unsigned indices avoid numba's wraparound check for negative indices.
    board[np.uint16(removed_row) // np.uint16(ROWS_PER_SLOT)] -= 1
    board[np.uint16(added_row) // np.uint16(ROWS_PER_SLOT)] += 1


@register_helper
def decode_first_step(steps: int) -> tuple[int, int, int]:
    """Return the source point and die of the first of `steps`, and the remaining steps."""
    step = steps & ((1 << STEP_BITS) - 1)
    return step & ((1 << SOURCE_BITS) - 1), step >> SOURCE_BITS, steps >> STEP_BITS


@register_helper
def apply_play(rule_set: RuleSet, workspace: Record, play: int) -> int:
    """Fill `workspace.boards[play]` and `workspace.changes`. Return the number of rows changed."""
    board, changes, steps = workspace.boards[play], workspace.changes, workspace.steps[play]
    copy_board(board, workspace.base_board)
    row_count = 0
    while steps:
        source, die, steps = decode_first_step(steps)
        source_row, target_row, blot_row, bar_row = get_step_rows(rule_set, board, source, die)
        move_between_rows(board, source_row, target_row)
        changes[row_count], changes[row_count + 1] = source_row, target_row
        row_count += 2
        if blot_row:
            move_between_rows(board, blot_row, bar_row)
            changes[row_count], changes[row_count + 1] = blot_row, bar_row
            row_count += 2
    return row_count


@register_helper
def _append_play(
    workspace: Record, start_index: int, end_index: int, key: int, steps: int, score: int
) -> int:
    """Append a play unless `key` is in `start_index:end_index`. Return the new end index."""
    slot = key & (MAX_PLAY_COUNT - 1)
    # The table is never cleared: an entry is valid if its play points back to it.
    while start_index <= workspace.hash_table[slot] < end_index:
        play = workspace.hash_table[slot]
        if workspace.hash_slots[play] != slot:
            break
        if workspace.keys[play] == key:
            return end_index
        slot = (slot + 1) & (MAX_PLAY_COUNT - 1)
    workspace.hash_table[slot], workspace.hash_slots[end_index] = end_index, slot
    workspace.keys[end_index], workspace.steps[end_index], workspace.scores[end_index] = (
        key,
        steps,
        score,
    )
    return end_index + 1


@register_helper
def generate_plays(
    rule_set: RuleSet,
    high_die: int,
    low_die: int,
    margin: int,
    weights: Record,
    workspace: Record,
    start_index: int,
) -> int:
    """Write a roll's distinct plays from index `start_index`, and return the end index.

    A roll that cannot be played has one play, with no steps. Unless `margin` is NO_PRUNING, the
    pruning network scores each play, and one more than `margin` below an earlier one is omitted.

    Sources are tried in descending order, which reaches every result unless the prime rule
    rejects a step. The order of the steps then matters, so every order is tried.
    """
    board, stack, pruning_sums = workspace.base_board, workspace.stack, workspace.pruning_sums
    pruning_rows, pruning_width = weights.pruning_rows, weights.pruning_width
    closed_mask, prime_rule_mask = workspace.closed_mask, workspace.prime_rule_mask
    head_minimum = get_head_minimum(rule_set, board, high_die, low_die)
    last_depth = 3 if high_die == low_die else 1
    workspace.keys[start_index] = workspace.steps[start_index] = workspace.scores[start_index] = 0
    end_index, best_rank, min_score = start_index + 1, 0, -_MAX_SCORE
    is_order_relevant = False
    for pass_index in range(4):
        is_unordered = pass_index >= 2
        first_die, second_die = (low_die, high_die) if pass_index & 1 else (high_die, low_die)
        if (is_unordered and not is_order_relevant) or (pass_index & 1 and high_die == low_die):
            continue
        depth = parent_key = parent_steps = 0
        parent_mask = workspace.occupied_mask
        source_mask = get_movable_mask(parent_mask, closed_mask, first_die, True)
        while source_mask or depth:
            if not source_mask:
                depth -= 1
                source_mask, parent_mask = stack[depth, 0], stack[depth, 1]
                parent_key, parent_steps = stack[depth, 2], stack[depth, 3]
                changes = workspace.step_changes[depth]
                move_between_rows(board, changes[1], changes[0])
                move_between_rows(board, changes[3], changes[2])
                continue
            source = count_trailing_zeros(source_mask) & 31  # tells LLVM that it is not negative
            source_mask &= source_mask - 1
            die = second_die if depth else first_die
            occupied_mask = update_occupied_mask(parent_mask, board[source] - 1, source, die)
            if prime_rule_mask and is_illegal_prime(occupied_mask, prime_rule_mask):
                is_order_relevant = True
                continue

            source_row, target_row, blot_row, bar_row = get_step_rows(rule_set, board, source, die)
            key = parent_key + ROW_KEYS[target_row] - ROW_KEYS[source_row]
            if blot_row:
                key += ROW_KEYS[bar_row] - ROW_KEYS[blot_row]
            steps = parent_steps | (die << SOURCE_BITS | source) << (STEP_BITS * depth)
            is_leaf = depth == last_depth
            changes = workspace.step_changes[depth]
            sums, removed_row, added_row = pruning_sums[depth], source_row, target_row
            if blot_row or not is_leaf:
                changes[0], changes[1] = source_row, target_row
                changes[2], changes[3] = blot_row, bar_row
                if margin != NO_PRUNING:
                    row_count = 4 if blot_row else 2
                    output = pruning_sums[depth + 1]
                    apply_changes(output, sums, pruning_rows, changes, row_count, pruning_width)
                    sums, removed_row, added_row = output, 0, 0

            # `rank` increases with the number of dice played, then with the value of a single die.
            played_depth = depth if occupied_mask else last_depth
            rank = played_depth * 8 if played_depth else die
            if rank > best_rank:
                best_rank, end_index, min_score = rank, start_index, -_MAX_SCORE
            if rank == best_rank:
                score = _MAX_SCORE
                if margin != NO_PRUNING and occupied_mask:
                    signs = weights.pruning_signs
                    score = score_change(
                        sums, pruning_rows, removed_row, added_row, signs, pruning_width
                    )
                if score >= min_score:
                    min_score = max(min_score, score - max(margin, 0))
                    end_index = _append_play(workspace, start_index, end_index, key, steps, score)
            if is_leaf:
                continue

            stack[depth, 0], stack[depth, 1] = source_mask, parent_mask
            stack[depth, 2], stack[depth, 3] = parent_key, parent_steps
            move_between_rows(board, source_row, target_row)
            move_between_rows(board, blot_row, bar_row)
            depth += 1
            parent_mask, parent_key, parent_steps = occupied_mask, key, steps
            can_leave_head = board[HEAD] > head_minimum
            source_mask = get_movable_mask(occupied_mask, closed_mask, second_die, can_leave_head)
            if not is_unordered:
                source_mask &= (2 << source) - 1
    return end_index


@register_helper
def select_best_scored(
    workspace: Record, start_index: int, end_index: int, max_count: int, margin: int
) -> int:
    """Keep at most `max_count` plays, within `margin` of the best score. Return the end index."""
    keys, steps, scores = workspace.keys, workspace.steps, workspace.scores
    end_limit = min(end_index, start_index + max_count)
    for index in range(start_index, end_limit):
        best_index = index
        for play in range(index + 1, end_index):
            if scores[play] > scores[best_index]:
                best_index = play
        keys[index], keys[best_index] = keys[best_index], keys[index]
        steps[index], steps[best_index] = steps[best_index], steps[index]
        scores[index], scores[best_index] = scores[best_index], scores[index]
        if scores[index] < scores[start_index] - margin:
            return index
    return end_limit
