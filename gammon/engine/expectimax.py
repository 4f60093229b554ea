"""Fixed-depth cubeful search, one ply of many boards at a time."""

import threading
from concurrent.futures import CancelledError
from typing import NamedTuple, Optional

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.bearoff import load_bearoff_databases
from gammon.engine.cube_model import CUBE_LEVEL_COUNT, OWNERSHIP_COUNT
from gammon.engine.evaluator import Pruning, swap_array_sides
from gammon.engine.kernels.cube import apply_cube_action, average_over_rolls, evaluate_leaves
from gammon.engine.match_equity import PayoffMatrix, get_payoff_matrices
from gammon.engine.pool import EvaluatorPool
from gammon.engine.results import MAX_DEPTH
from gammon.rules.board import ROLLS
from gammon.rules.position import ScoringContext
from gammon.rules.variants import Variant

_BOARDS_PER_TASK = 3


class ReplyPolicy(NamedTuple):
    """Parameters of play selection at the inner nodes of the search tree."""

    pruning: Pruning
    rank_count: int = 1  # the best plays by cubeless equity, which cubeful equity then compares
    selection_depth: int = 0  # the search depth of the cubeful comparison


# Keyed by remaining depth, from 1. The last ply has most nodes, and uses `last_ply_policy`.
_INNER_POLICIES = {
    1: ReplyPolicy(Pruning(12, 6.0), rank_count=3),
    2: ReplyPolicy(Pruning(12, 6.0), rank_count=3, selection_depth=1),
}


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
    last_ply_policy: ReplyPolicy

    def swap_sides(self) -> "Expectimax":
        return self._replace(own_matrix=self.opponent_matrix, opponent_matrix=self.own_matrix)

    def get_equities(self, values: NodeValues) -> FloatArray:
        """Return the equities in `values` for the current cube level and ownership."""
        return values.equities[:, 0, self.own_matrix.ownership]

    def evaluate_after_play(
        self, boards: BoardArray, depth: int, probabilities: Optional[FloatArray] = None
    ) -> NodeValues:
        """Evaluate `boards` after this side's play. `probabilities` are precomputed at depth 0."""
        if depth:
            equities, probabilities = self.swap_sides().evaluate_before_roll(
                swap_array_sides(boards), depth
            )
            probabilities = swap_array_sides(probabilities)
        else:
            if probabilities is None:
                probabilities = self.pool.get_evaluator(self.variant).evaluate_boards(boards)
            equities = self._evaluate_leaves(boards, probabilities, self.opponent_matrix)
        apply_cube_action(equities, self.opponent_matrix.payoffs, self.opponent_matrix.can_double)
        return NodeValues(equities, probabilities)

    def evaluate_before_roll(self, boards: BoardArray, depth: int) -> NodeValues:
        """Evaluate `boards` on which this side rolls without doubling."""
        if depth:
            return average_values(self.expand_rolls(boards, depth - 1)[1])
        boards = swap_array_sides(boards)
        probabilities = self.pool.get_evaluator(self.variant).evaluate_boards(boards)
        equities = self._evaluate_leaves(boards, probabilities, self.own_matrix)
        return NodeValues(equities, swap_array_sides(probabilities))

    def expand_rolls(self, boards: BoardArray, depth: int) -> tuple[BoardArray, NodeValues]:
        """Return the best play for each of `boards` and each of ROLLS, evaluated at `depth`."""
        if self.cancel_event.is_set():
            raise CancelledError
        pruning, rank_count, selection_depth = _INNER_POLICIES.get(depth, self.last_ply_policy)
        plays, probabilities = self.pool.get_evaluator(self.variant).find_best_plays(
            boards, self.own_matrix.payoffs[0], pruning, rank_count
        )
        if rank_count > 1:
            values = self.evaluate_after_play(plays, selection_depth, probabilities)
            rows = self.get_equities(values).reshape(-1, rank_count).argmax(axis=1)
            rows += np.arange(0, len(plays), rank_count)
            plays, probabilities = plays[rows], probabilities[rows]
        if depth < MAX_DEPTH - 1:
            return plays, self.evaluate_after_play(plays, depth, probabilities)
        task_values = self.pool.map_items(
            lambda start: self.evaluate_after_play(plays[start : start + _BOARDS_PER_TASK], depth),
            range(0, len(plays), _BOARDS_PER_TASK),
        )
        return plays, NodeValues(*map(np.concatenate, zip(*task_values)))

    def _evaluate_leaves(
        self, boards: BoardArray, probabilities: FloatArray, payoff_matrix: PayoffMatrix
    ) -> FloatArray:
        equities = np.empty((len(boards), CUBE_LEVEL_COUNT, OWNERSHIP_COUNT), np.float32)
        evaluate_leaves(
            self.variant.rule_set,
            boards,
            probabilities,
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
    """Reduce the rows of each board's ROLLS to their weighted mean."""
    return NodeValues(_average_rows(values.equities), _average_rows(values.probabilities))


def _average_rows(rows: FloatArray) -> FloatArray:
    means = np.empty((len(rows) // len(ROLLS), *rows.shape[1:]), np.float32)
    average_over_rolls(rows.reshape(len(rows), -1), means.reshape(len(means), -1))
    return means
