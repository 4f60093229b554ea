"""Fills the bear-off databases."""

from gammon.engine.arrays import BoardArray, FloatArray, IntegerArray, RecordArray
from gammon.engine.cube_model import CENTRED, OWNED, OWNERSHIP_COUNT, UNAVAILABLE
from gammon.engine.kernels.bearoff import get_bearoff_index
from gammon.engine.kernels.jit import compile_kernel
from gammon.engine.kernels.memory import FIRST_OFF_ROLL_COUNT, LAST_OFF_ROLL_COUNT
from gammon.engine.kernels.plays import NO_PRUNING, apply_play, generate_plays, load_board
from gammon.engine.kernels.vectors import copy_board
from gammon.rules.movement import OFF, RuleSet


@compile_kernel
def fill_one_sided_database(
    rule_set: RuleSet,
    boards: BoardArray,
    database: FloatArray,
    mean_roll_counts: FloatArray,
    successors: IntegerArray,
    weights_array: RecordArray,
    workspace_array: RecordArray,
) -> None:
    """`boards` are all home boards in database order. Plays minimise the mean roll count.

    `objective` 0 is bearing off the last checker, and 1 the first. For each row of `successors`
    and each pair of dice, also write the database row that results from each play.
    """
    weights, workspace = weights_array[0], workspace_array[0]
    database[0, 0] = 1
    for index in range(1, len(boards)):
        copy_board(workspace.base_board, boards[index])
        load_board(rule_set, weights, workspace)
        for high_die in range(1, 7):
            for low_die in range(1, high_die + 1):
                play_count = generate_plays(
                    rule_set, high_die, low_die, NO_PRUNING, weights, workspace, 0
                )
                probability = (1 if high_die == low_die else 2) / 36
                for objective in range(1 if boards[index, OFF] else 2):
                    best_row = -1
                    for play_index in range(play_count):
                        apply_play(rule_set, workspace, play_index)
                        board = workspace.boards[play_index]
                        row = 0 if objective and board[OFF] else get_bearoff_index(board, 0)
                        if index < len(successors):
                            successors[index, high_die - 1, low_die - 1, play_index] = row
                        if (
                            best_row < 0
                            or mean_roll_counts[row, objective]
                            < mean_roll_counts[best_row, objective]
                        ):
                            best_row = row
                    mean_roll_counts[index, objective] += probability * (
                        1 + mean_roll_counts[best_row, objective]
                    )
                    column = objective * LAST_OFF_ROLL_COUNT
                    if best_row == 0:
                        database[index, column + 1] += probability
                        continue
                    for roll_count in range(
                        1, FIRST_OFF_ROLL_COUNT if objective else LAST_OFF_ROLL_COUNT
                    ):
                        successor_probability = database[best_row, column + roll_count - 1]
                        database[index, column + roll_count] += probability * successor_probability


@compile_kernel
def fill_two_sided_database(
    successors: IntegerArray, no_double_equities: FloatArray, cube_action_equities: FloatArray
) -> None:
    """Compute exact money equities by the row on turn, the other side's row and cube ownership.

    `successors` is padded with -1. `cube_action_equities` includes an immediate double.
    """
    row_count = len(successors)
    for row in range(row_count):
        for ownership in range(OWNERSHIP_COUNT):
            cube_action_equities[row, 0, ownership] = -1
    for row_sum in range(2, 2 * row_count - 1):
        for row in range(max(1, row_sum - row_count + 1), min(row_sum, row_count)):
            opponent_row = row_sum - row
            equities, reply_equities = (
                no_double_equities[row, opponent_row],
                cube_action_equities[opponent_row],
            )
            for high_die in range(6):
                for low_die in range(high_die + 1):
                    # The opponent's equities, by its own ownership.
                    owned_equity = centred_equity = unavailable_equity = 1.0
                    for successor in successors[row, high_die, low_die]:
                        if successor < 0:
                            break
                        owned_equity = min(owned_equity, reply_equities[successor, OWNED])
                        centred_equity = min(centred_equity, reply_equities[successor, CENTRED])
                        unavailable_equity = min(
                            unavailable_equity, reply_equities[successor, UNAVAILABLE]
                        )
                    probability = (1 if high_die == low_die else 2) / 36
                    equities[OWNED] -= probability * unavailable_equity
                    equities[CENTRED] -= probability * centred_equity
                    equities[UNAVAILABLE] -= probability * owned_equity
            double_equity = min(2 * equities[UNAVAILABLE], 1.0)
            for ownership in range(OWNERSHIP_COUNT):
                equity = equities[ownership]
                cube_action_equities[row, opponent_row, ownership] = (
                    equity if ownership == UNAVAILABLE else max(equity, double_equity)
                )
