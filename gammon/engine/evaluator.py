"""The Python interface to a network's kernels."""

from typing import NamedTuple, Union

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray, IntegerArray, RecordArray
from gammon.engine.bearoff import load_bearoff_databases
from gammon.engine.cube_model import CUBE_PARAMETER_COUNT
from gammon.engine.kernels import memory
from gammon.engine.kernels.expansion import EVERY_ROLL, NO_ROLL, expand_boards
from gammon.engine.kernels.plays import decode_first_step
from gammon.rules.board import ROLLS, Board, Dice, count_permutations
from gammon.rules.movement import OFF, SLOT_COUNT, move_checker
from gammon.rules.position import Position
from gammon.rules.turn import Step, Steps
from gammon.rules.variants import VARIANTS, Variant

ROLL_PROBABILITIES = np.array([count_permutations(roll) / 36 for roll in ROLLS], np.float32)
OUTCOME_POINTS = np.array([1, 2, 3, -1, -2, -3], np.float32)
ROLL_INDICES = {dice: index for index, roll in enumerate(ROLLS) for dice in (roll, roll[::-1])}


class Pruning(NamedTuple):
    """Selects the plays of a roll that the value network evaluates."""

    max_count: int
    margin: float  # in logits of the pruning network


class Evaluations(NamedTuple):
    """Boards after a play, and the network's outputs, seen by the side that has played."""

    boards: BoardArray
    probabilities: FloatArray
    cube_parameters: FloatArray  # see `cube_model`; they describe the side on turn

    def select_rows(self, rows: Union[IntegerArray, list[int], slice]) -> "Evaluations":
        return Evaluations(self.boards[rows], self.probabilities[rows], self.cube_parameters[rows])


class _LegalPlays(NamedTuple):
    board: Board
    dice: Dice
    encoded_steps: list[int]
    result_boards: bytes  # concatenated


def swap_array_sides(rows: BoardArray) -> BoardArray:
    """Convert boards or probabilities to the opponent's view."""
    half_width = rows.shape[-1] // 2
    return np.concatenate((rows[..., half_width:], rows[..., :half_width]), axis=-1)


class NetworkEvaluator:
    """Not thread-safe: each thread creates its own, and they may share `weights`.

    Kernels check no bounds, so every board must be valid. A result does not depend on earlier
    calls, or on the other boards of a call.
    """

    def __init__(self, variant: Variant, weights: RecordArray) -> None:
        self.variant = variant
        self._weights = weights
        self._database = load_bearoff_databases().one_sided
        self._workspace = memory.allocate_record(memory.WORKSPACE)
        trained_rules = VARIANTS[variant.weights_name].rule_set
        self._workspace["trained_win_multiplier"] = trained_rules.max_win_multiplier
        self._encoded_steps = self._workspace["steps"][0]
        self._play_buffers = _allocate_rows(memory.MAX_PLAY_COUNT)
        self._last_plays = _LegalPlays(b"", ROLLS[0], [], b"")

    def evaluate_boards(self, boards: BoardArray) -> Evaluations:
        """Evaluate `boards` for the side that has just played."""
        output = _allocate_rows(len(boards))
        self._expand_boards(boards, NO_ROLL, output)
        return output

    def evaluate_legal_plays(self, board: BoardArray, dice: Dice) -> Evaluations:
        """Evaluate the board after each distinct legal play."""
        play_count = self._expand_boards(board[None], ROLL_INDICES[dice], self._play_buffers)
        encoded_steps = self._encoded_steps[:play_count].tolist()
        self._last_plays = _LegalPlays(
            board.tobytes(), dice, encoded_steps, self._play_buffers.boards[:play_count].tobytes()
        )
        return Evaluations(*[array[:play_count].copy() for array in self._play_buffers])

    def find_steps(self, position: Position, result_board: Board) -> Steps:
        """Return the steps of a legal play. It is fastest after `evaluate_legal_plays`."""
        assert position.dice
        if self._last_plays[:2] != (position.board, position.dice):
            self.evaluate_legal_plays(np.frombuffer(position.board, np.int8), position.dice)
        offset = -1
        while offset % SLOT_COUNT:
            offset = self._last_plays.result_boards.index(result_board, offset + 1)
        encoded_steps = self._last_plays.encoded_steps[offset // SLOT_COUNT]
        board, steps = bytearray(position.board), []
        while encoded_steps:
            source, die, encoded_steps = decode_first_step(encoded_steps)
            hit = move_checker(self.variant.rule_set, board, source, max(source - die, OFF))
            steps.append(Step(source, die, hit))
        return tuple(steps)

    def find_best_plays(
        self, boards: BoardArray, payoffs: FloatArray, pruning: Pruning, rank_count: int = 1
    ) -> Evaluations:
        """Like `evaluate_legal_plays`, but for the best `rank_count` plays by `payoffs`.

        The rows are ordered by board, roll and rank. A roll with too few plays repeats one.
        """
        output = _allocate_rows(len(boards) * len(ROLLS) * rank_count)
        self._expand_boards(boards, EVERY_ROLL, output, payoffs, pruning, rank_count)
        return output

    def _expand_boards(
        self,
        boards: BoardArray,
        roll_index: int,
        output: Evaluations,
        payoffs: FloatArray = OUTCOME_POINTS,
        pruning: Pruning = Pruning(1, 0.0),
        rank_count: int = 1,
    ) -> int:
        return expand_boards(
            self.variant.rule_set,
            boards.copy(),  # a read-only or strided array would be compiled as another type
            roll_index,
            payoffs,
            *pruning,
            rank_count,
            self._weights,
            self._database,
            self._workspace,
            *output,
        )


def _allocate_rows(row_count: int) -> Evaluations:
    return Evaluations(
        np.empty((row_count, SLOT_COUNT), np.int8),
        np.empty((row_count, memory.OUTCOME_COUNT), np.float32),
        np.empty((row_count, CUBE_PARAMETER_COUNT), np.float32),
    )
