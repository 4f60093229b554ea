"""Ranks the plays of a roll and evaluates cube decisions, with selective deepening."""

import threading
from typing import Callable, Iterator, NamedTuple, Optional, Sequence

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray
from gammon.engine.continuation import Continuation
from gammon.engine.cube_model import UNAVAILABLE
from gammon.engine.evaluator import Evaluations, NetworkEvaluator, Pruning, swap_array_sides
from gammon.engine.expectimax import INNER_POLICY, Expectimax, ReplyPolicy, create_expectimax
from gammon.engine.kernels.cube import compute_tiebreaks
from gammon.engine.pool import EvaluatorPool
from gammon.engine.results import MASTER_DEPTH, Candidate, CubeDecision, Probabilities
from gammon.rules.board import ROLLS, Board, count_permutations, has_won
from gammon.rules.movement import SLOT_COUNT
from gammon.rules.position import Position
from gammon.rules.turn import Turn, find_steps
from gammon.rules.variants import Variant

# Maps (boards, probabilities) to an equity bonus for each board.
EquityBias = Callable[[BoardArray, FloatArray], FloatArray]


class MoveFilter(NamedTuple):
    """Selects the plays that are searched one ply deeper."""

    max_count: int
    margin: float  # the largest equity loss against the best play


# Keyed by search depth: the filter applied before each ply.
MOVE_FILTERS = {
    0: (),
    1: (MoveFilter(12, 0.2),),
    2: (MoveFilter(16, 0.24), MoveFilter(5, 0.06)),
    3: (MoveFilter(16, 0.24), MoveFilter(8, 0.08), MoveFilter(4, 0.03)),
}
# Keyed by depth: the equity distance from both cube thresholds that stops a selective search.
CUBE_MARGINS = {0: 0.35, MASTER_DEPTH: 0.04}
# Pruning biases an equity against the last mover, by up to 0.003 with the narrow policy. That
# cancels between plays, but not between cube actions or rolls.
_NARROW_POLICY = ReplyPolicy(Pruning(3, 2.0))
_WIDE_POLICY = ReplyPolicy(Pruning(4, 2.5))
# At MAX_DEPTH: a continuation corrects the values of the leaves, but not the choice of them.
_DEEP_INNER_POLICY = INNER_POLICY._replace(selection_depth=1)
_DEEP_LAST_PLY_POLICY = ReplyPolicy(Pruning(6, 3.5), rank_count=2)


class Engine:
    """Setting `cancelled` stops a search with CancelledError.

    A search at MAX_DEPTH is one at MASTER_DEPTH, corrected by a `Continuation` on `thread_count`
    threads (None: one for each core). Results do not depend on that number.
    """

    def __init__(self, thread_count: Optional[int] = None) -> None:
        self.cancelled = threading.Event()
        self._pool = EvaluatorPool(thread_count)

    def get_evaluator(self, variant: Variant) -> NetworkEvaluator:
        """Return the calling thread's evaluator."""
        return self._pool.get_evaluator(variant)

    def rank_plays(
        self,
        position: Position,
        depth: int = MASTER_DEPTH,
        equity_bias: Optional[EquityBias] = None,
        required_board: Optional[Board] = None,
        min_searched_count: int = 1,
        partial_turn: Optional[Turn] = None,
    ) -> list[Candidate]:
        """Return every play, best first; with `partial_turn`, those that complete it.

        Only plays that pass MOVE_FILTERS reach `depth`, along with `required_board` and the
        best `min_searched_count`. If that is 1, the search stops once the best play is decided.
        """
        return list(
            self._generate_ranked_plays(
                position, depth, equity_bias, required_board, min_searched_count, partial_turn
            )
        )

    def find_best_play(
        self,
        position: Position,
        depth: int = MASTER_DEPTH,
        equity_bias: Optional[EquityBias] = None,
    ) -> Candidate:
        """Return the first of `rank_plays`."""
        return next(self._generate_ranked_plays(position, depth, equity_bias))

    def evaluate_plays(
        self, position: Position, boards: Sequence[Board], depth: int = MASTER_DEPTH
    ) -> list[Candidate]:
        """Evaluate the plays of `position` that result in `boards`, in that order, at `depth`."""
        validate_plays(position, boards)
        if not boards:
            return []
        equities, probabilities = self._search_plays(
            position, _convert_boards(boards), depth, is_selective=False
        )
        return _create_candidates(boards, equities, probabilities, depth)

    def evaluate_cube(
        self, position: Position, depth: int = MASTER_DEPTH, is_selective: bool = False
    ) -> CubeDecision:
        """Evaluate `position` for the side on turn, before it rolls.

        If `is_selective`, stop at a lower depth if both equity gaps exceed CUBE_MARGINS, and
        stop a continuation once it has decided both.
        """
        position.validate()
        for lower_depth, margin in CUBE_MARGINS.items():
            if is_selective and lower_depth < depth:
                decision = self._evaluate_cube(position, lower_depth)
                double_gap = abs(decision.no_double - decision.double_equity)
                if min(double_gap, abs(decision.double_take - decision.double_pass)) > margin:
                    return decision
        decision = self._evaluate_cube(position, depth)
        if depth <= MASTER_DEPTH:
            return decision
        continuation = Continuation(position, self._pool, self.cancelled, is_selective)
        return continuation.correct_cube_decision(decision)

    def evaluate_rolls(self, position: Position, depth: int = 0) -> list[Candidate]:
        """Return the best play of each of ROLLS, evaluated at `depth`."""
        return [
            self.rank_plays(position._replace(dice=roll), depth, min_searched_count=2)[0]
            for roll in ROLLS
        ]

    def compute_roll_equities(self, position: Position) -> FloatArray:
        """Return the best depth-0 equity of each of ROLLS. It prunes, unlike `evaluate_rolls`."""
        position.validate()
        search = self._create_search(position, _WIDE_POLICY)
        _, values = search.expand_rolls(_convert_boards([position.board]), 0)
        return search.get_equities(values)

    def list_plays(self, position: Position) -> list[Board]:
        """Return the board after each distinct legal play."""
        return [board.tobytes() for board in self._evaluate_legal_plays(position).boards]

    def compute_market_loss(self, position: Position) -> float:
        """Return the probability that, after a roll by each side, a double would be a pass."""
        position.validate()
        search = self._create_search(position, _NARROW_POLICY)
        boards, _ = search.expand_rolls(_convert_boards([position.board]), 0)
        boards, _ = search.swap_sides().expand_rolls(swap_array_sides(boards), 0)
        values = search.evaluate_before_roll(swap_array_sides(boards), 0)
        is_pass = values.equities[:, 1, UNAVAILABLE] >= 1
        weights = np.array([count_permutations(roll) for roll in ROLLS]) / 36
        return float(weights @ is_pass.reshape(len(ROLLS), -1) @ weights)

    def _generate_ranked_plays(
        self,
        position: Position,
        depth: int,
        equity_bias: Optional[EquityBias],
        required_board: Optional[Board] = None,
        min_searched_count: int = 1,
        partial_turn: Optional[Turn] = None,
    ) -> Iterator[Candidate]:
        plays = self._evaluate_legal_plays(position)
        if partial_turn:
            is_reachable = [
                find_steps(partial_turn, board.tobytes()) is not None for board in plays.boards
            ]
            plays = plays.select_rows(np.flatnonzero(is_reachable))
        boards, probabilities = plays.boards, plays.probabilities
        search = self._create_search(position, _NARROW_POLICY)
        equities = search.get_equities(search.evaluate_leaves(plays))
        bonuses = np.empty(len(boards))
        compute_tiebreaks(boards, probabilities, bonuses)
        if equity_bias:
            bonuses += equity_bias(boards, probabilities)

        # Each row's depth is the number of filters that it has passed.
        rows_by_depth = []
        scores = (equities + bonuses).tolist()
        rows = sorted(range(len(boards)), key=scores.__getitem__, reverse=True)
        for ply, move_filter in enumerate(MOVE_FILTERS[depth], 1):
            min_score = scores[rows[0]] - move_filter.margin
            selected_rows = [
                row
                for rank, row in enumerate(rows)
                if (rank < move_filter.max_count and scores[row] >= min_score)
                or rank < min_searched_count
                or (required_board and boards[row].tobytes() == required_board)
            ]
            if len(selected_rows) == 1 == min_searched_count:
                break
            rows_by_depth.append([row for row in rows if row not in selected_rows])
            equities[selected_rows], probabilities[selected_rows] = self._search_plays(
                position, boards[selected_rows], ply, is_selective=min_searched_count == 1
            )
            scores = (equities + bonuses).tolist()
            rows = sorted(selected_rows, key=scores.__getitem__, reverse=True)
        rows_by_depth.append(rows)

        for ply in reversed(range(len(rows_by_depth))):
            for row in rows_by_depth[ply]:
                outcomes = Probabilities._make(probabilities[row].tolist())
                yield Candidate(boards[row].tobytes(), float(equities[row]), outcomes, ply)

    def _search_plays(
        self, position: Position, boards: BoardArray, depth: int, is_selective: bool
    ) -> tuple[FloatArray, FloatArray]:
        """Return the equities and the probabilities of the plays that result in `boards`."""
        search = self._create_search(position, _NARROW_POLICY, depth)
        values = search.evaluate_after_play(boards, min(depth, MASTER_DEPTH))
        equities, probabilities = search.get_equities(values), values.probabilities
        if depth > MASTER_DEPTH:
            continuation = Continuation(position, self._pool, self.cancelled, is_selective)
            return continuation.correct_plays(boards, equities, probabilities)
        return equities, probabilities

    def _evaluate_legal_plays(self, position: Position) -> Evaluations:
        assert position.dice
        position.validate()
        board = np.frombuffer(position.board, np.int8)
        return self.get_evaluator(position.variant).evaluate_legal_plays(board, position.dice)

    def _evaluate_cube(self, position: Position, depth: int) -> CubeDecision:
        search = self._create_search(position, _WIDE_POLICY, depth)
        boards = _convert_boards([position.board])
        values = search.evaluate_before_roll(boards, min(depth, MASTER_DEPTH))
        return CubeDecision(
            float(search.get_equities(values)[0]),
            float(values.equities[0, 1, UNAVAILABLE]),
            position.scoring_context.find_double_violation() is None,
            Probabilities._make(values.probabilities[0].tolist()),
            depth,
            allows_beaver=position.scoring_context.can_beaver,
        )

    def _create_search(self, position: Position, policy: ReplyPolicy, depth: int = 0) -> Expectimax:
        search = create_expectimax(
            position.variant, position.scoring_context, self._pool, self.cancelled, policy
        )
        if depth <= MASTER_DEPTH:
            return search
        return search._replace(
            inner_policy=_DEEP_INNER_POLICY, last_ply_policy=_DEEP_LAST_PLY_POLICY
        )


def validate_plays(position: Position, boards: Sequence[Board]) -> None:
    """Kernels check no bounds, so every board is validated before it reaches them."""
    position.validate()
    for board in boards:
        if not has_won(board):
            position.variant.validate(board)
        elif not position.dice or find_steps(position.turn, board) is None:
            raise ValueError(f"board {list(board)} is not the result of a legal play")


def _convert_boards(boards: Sequence[Board]) -> BoardArray:
    return np.frombuffer(bytearray().join(boards), np.int8).reshape(-1, SLOT_COUNT)


def _create_candidates(
    boards: Sequence[Board], equities: FloatArray, probabilities: FloatArray, depth: int
) -> list[Candidate]:
    return [
        Candidate(board, equity, Probabilities._make(outcomes), depth)
        for board, equity, outcomes in zip(boards, equities.tolist(), probabilities.tolist())
    ]
