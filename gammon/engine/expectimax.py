"""Fixed-depth cubeful search, one ply of many boards at a time."""

import threading
from concurrent.futures import CancelledError
from typing import NamedTuple

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.bearoff import load_bearoff_databases
from gammon.engine.cube_model import CUBE_LEVEL_COUNT, OWNERSHIP_COUNT
from gammon.engine.evaluator import Evaluations, NetworkEvaluator, Pruning, swap_array_sides
from gammon.engine.kernels.cube import apply_cube_action, average_over_rolls, evaluate_leaves
from gammon.engine.match_equity import PayoffMatrix, get_payoff_matrices
from gammon.engine.pool import EvaluatorPool
from gammon.rules.board import ROLLS
from gammon.rules.position import ScoringContext
from gammon.rules.variants import Variant


class ReplyPolicy(NamedTuple):
    """Parameters of play selection at the inner nodes of the search tree."""

    pruning: Pruning
    rank_count: int = 1  # the best plays by cubeless equity, which cubeful equity then compares
    selection_depth: int = 0  # the search depth of the cubeful comparison


INNER_POLICY = ReplyPolicy(Pruning(12, 6.0), rank_count=3)


class NodeValues(NamedTuple):
    """Node values from one side's perspective, with one row for each board."""

    equities: FloatArray  # by row, cube level and ownership
    probabilities: FloatArray


class Expectimax(NamedTuple):
    """A search for the side that `own_matrix` belongs to."""

    variant: Variant
    own_matrix: PayoffMatrix
    opponent_matrix: PayoffMatrix
    pool: EvaluatorPool
    cancel_event: threading.Event
    last_ply_policy: ReplyPolicy  # the last ply has most nodes
    inner_policy: ReplyPolicy = INNER_POLICY

    def swap_sides(self) -> "Expectimax":
        return self._replace(own_matrix=self.opponent_matrix, opponent_matrix=self.own_matrix)

    def get_equities(self, values: NodeValues) -> FloatArray:
        """Return the equities in `values` for the current cube level and ownership."""
        return values.equities[:, 0, self.own_matrix.ownership]

    def evaluate_after_play(self, boards: BoardArray, depth: int) -> NodeValues:
        """Evaluate `boards` after this side's play."""
        if not depth:
            return self.evaluate_leaves(self._get_evaluator().evaluate_boards(boards))
        equities, probabilities = self.swap_sides().evaluate_before_roll(
            swap_array_sides(boards), depth
        )
        apply_cube_action(equities, self.opponent_matrix.payoffs, self.opponent_matrix.can_double)
        return NodeValues(equities, swap_array_sides(probabilities))

    def evaluate_leaves(self, plays: Evaluations) -> NodeValues:
        """Evaluate this side's `plays` at depth 0."""
        equities = compute_no_double_equities(plays, self.opponent_matrix)
        apply_cube_action(equities, self.opponent_matrix.payoffs, self.opponent_matrix.can_double)
        return NodeValues(equities, plays.probabilities)

    def evaluate_before_roll(self, boards: BoardArray, depth: int) -> NodeValues:
        """Evaluate `boards` on which this side rolls without doubling."""
        if depth:
            return average_values(self.expand_rolls(boards, depth - 1)[1])
        evaluations = self._get_evaluator().evaluate_boards(swap_array_sides(boards))
        equities = compute_no_double_equities(evaluations, self.own_matrix)
        return NodeValues(equities, swap_array_sides(evaluations.probabilities))

    def expand_rolls(self, boards: BoardArray, depth: int) -> tuple[BoardArray, NodeValues]:
        """Return the best play for each of `boards` and each of ROLLS, evaluated at `depth`."""
        if self.cancel_event.is_set():
            raise CancelledError
        pruning, rank_count, selection_depth = self.inner_policy if depth else self.last_ply_policy
        plays = self._get_evaluator().find_best_plays(
            boards, self.own_matrix.payoffs[0], pruning, rank_count
        )
        values = self._evaluate_plays(plays, selection_depth)
        if rank_count > 1:
            rows = self.get_equities(values).reshape(-1, rank_count).argmax(axis=1)
            rows += np.arange(0, len(plays.boards), rank_count)
            plays = plays.select_rows(rows)
            values = NodeValues(values.equities[rows], values.probabilities[rows])
        if depth == selection_depth:
            return plays.boards, values
        return plays.boards, self.evaluate_after_play(plays.boards, depth)

    def _evaluate_plays(self, plays: Evaluations, depth: int) -> NodeValues:
        if depth:
            return self.evaluate_after_play(plays.boards, depth)
        return self.evaluate_leaves(plays)

    def _get_evaluator(self) -> NetworkEvaluator:
        return self.pool.get_evaluator(self.variant)


def compute_no_double_equities(evaluations: Evaluations, payoff_matrix: PayoffMatrix) -> FloatArray:
    """Return the depth-0 equities of the side on turn, to which `payoff_matrix` belongs."""
    equities = np.empty((len(evaluations.boards), CUBE_LEVEL_COUNT, OWNERSHIP_COUNT), np.float32)
    evaluate_leaves(
        *evaluations,
        payoff_matrix.payoffs,
        payoff_matrix.can_double,
        payoff_matrix.is_jacoby_active,
        payoff_matrix.has_money_cube,
        load_bearoff_databases().two_sided,
        equities,
    )
    return equities


def create_expectimax(
    variant: Variant,
    scoring_context: ScoringContext,
    pool: EvaluatorPool,
    cancel_event: threading.Event,
    last_ply_policy: ReplyPolicy,
) -> Expectimax:
    return Expectimax(
        variant, *get_payoff_matrices(variant, scoring_context), pool, cancel_event, last_ply_policy
    )


def average_values(values: NodeValues) -> NodeValues:
    return NodeValues(average_rows(values.equities), average_rows(values.probabilities))


def average_rows(rows: FloatArray) -> FloatArray:
    """Reduce the rows of each board's ROLLS to their weighted mean."""
    means = np.empty((len(rows) // len(ROLLS), *rows.shape[1:]), np.float32)
    average_over_rolls(rows.reshape(len(rows), -1), means.reshape(len(means), -1))
    return means
