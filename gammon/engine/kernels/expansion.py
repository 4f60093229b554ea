"""One turn of look-ahead: the kernel used by search, rollouts and self-play."""

from gammon.engine.arrays import BoardArray, FloatArray, Record, RecordArray
from gammon.engine.cube_model import CUBE_PARAMETER_COUNT
from gammon.engine.kernels.bearoff import are_both_sides_home
from gammon.engine.kernels.inference import evaluate_generated_plays
from gammon.engine.kernels.jit import compile_kernel, register_helper
from gammon.engine.kernels.memory import MAX_PRUNED_COUNT, OUTCOME_COUNT, ROLL_COUNT
from gammon.engine.kernels.plays import NO_PRUNING, generate_plays, load_board, select_best_scored
from gammon.engine.kernels.vectors import copy_board
from gammon.rules.movement import CHECKER_COUNT, OFF, OPPONENT, RuleSet

# Values of `roll_index` other than an index into ROLLS.
NO_ROLL = -1
EVERY_ROLL = -2


@compile_kernel
def expand_boards(
    rule_set: RuleSet,
    parent_boards: BoardArray,
    roll_index: int,
    payoffs: FloatArray,
    max_count: int,
    logit_margin: float,
    rank_count: int,
    weights_array: RecordArray,
    database: FloatArray,
    workspace_array: RecordArray,
    boards: BoardArray,
    probabilities: FloatArray,
    cube_parameters: FloatArray,
) -> int:
    """Write plays' `boards`, `probabilities` and `cube_parameters`, and return the row count.

    With an index into ROLLS, write every play of that roll. With NO_ROLL, write each parent as
    if it had just played. With EVERY_ROLL, write each roll's best `rank_count` plays by
    `payoffs`, of at most `max_count` that the pruning network scores within `logit_margin` of its
    best. A finished game stays unchanged. The modes share a kernel to keep compilation short.
    """
    weights, workspace = weights_array[0], workspace_array[0]
    row = 0
    offsets = workspace.roll_offsets
    for parent_index in range(len(parent_boards)):
        board = workspace.base_board
        copy_board(board, parent_boards[parent_index])
        load_board(rule_set, weights, workspace)
        is_finished = board[OFF] == CHECKER_COUNT or board[OPPONENT + OFF] == CHECKER_COUNT
        margin = NO_PRUNING
        if roll_index == EVERY_ROLL and not are_both_sides_home(board):
            margin = int(logit_margin * weights.pruning_scale)
        roll = play_count = 0
        for high_die in range(1, 7):
            for low_die in range(1, high_die + 1):
                start_index = play_count
                if roll_index == EVERY_ROLL or roll == max(roll_index, 0):
                    if is_finished or roll_index == NO_ROLL:
                        workspace.keys[start_index] = workspace.steps[start_index] = 0
                        play_count += 1
                    else:
                        play_count = generate_plays(
                            rule_set, high_die, low_die, margin, weights, workspace, start_index
                        )
                    if margin != NO_PRUNING:
                        play_count = select_best_scored(
                            workspace,
                            start_index,
                            play_count,
                            min(max_count, MAX_PRUNED_COUNT),
                            margin,
                        )
                roll += 1
                offsets[roll] = play_count
        evaluate_generated_plays(rule_set, play_count, weights, database, workspace)

        for index in range(ROLL_COUNT * rank_count if roll_index == EVERY_ROLL else play_count):
            play = index
            if roll_index == EVERY_ROLL:
                roll, rank = divmod(index, rank_count)
                play = _find_ranked_play(workspace, offsets[roll], offsets[roll + 1], rank, payoffs)
            copy_board(boards[row], workspace.boards[play])
            for outcome in range(OUTCOME_COUNT):
                probabilities[row, outcome] = workspace.outputs[play, outcome]
            for column in range(CUBE_PARAMETER_COUNT):
                cube_parameters[row, column] = workspace.outputs[play, OUTCOME_COUNT + column]
            row += 1
    return row


@register_helper
def _find_ranked_play(
    workspace: Record, start_index: int, end_index: int, rank: int, payoffs: FloatArray
) -> int:
    """Return the play at `rank`, or `start_index` if none. Calls must increment `rank` from 0."""
    best_play, best_equity = start_index, -1e30
    for play in range(start_index, end_index):
        if rank == 0:
            workspace.is_ranked[play] = False
        equity = 0.0
        for outcome in range(OUTCOME_COUNT):
            equity += workspace.outputs[play, outcome] * payoffs[outcome]
        if equity > best_equity and not workspace.is_ranked[play]:
            best_play, best_equity = play, equity
    workspace.is_ranked[best_play] = True
    return best_play
