"""Plays out cubeful rollout trials, many at a time, with variance reduction.

At each turn the best play of all 21 rolls is evaluated. Their mean determines the cube action,
and the actual roll's difference from it (its luck) is subtracted from the result. Luck has a
mean of zero for any network, so the subtraction removes most of the variance and adds no bias.
"""

import threading
from collections import defaultdict
from typing import Callable, NamedTuple, Optional, Sequence

import numpy as np

from gammon.engine.arrays import BoardArray, FloatArray, IntegerArray
from gammon.engine.cube_model import UNAVAILABLE
from gammon.engine.evaluator import ROLL_INDICES, Pruning, swap_array_sides
from gammon.engine.expectimax import NodeValues, ReplyPolicy, average_values, create_expectimax
from gammon.engine.kernels.memory import OUTCOME_COUNT
from gammon.engine.match_equity import convert_equity_to_mwc, get_mwc_per_equity
from gammon.engine.pool import EvaluatorPool
from gammon.engine.results import TIE_TOLERANCE
from gammon.rules.board import ROLLS, Board, has_won
from gammon.rules.movement import CHECKER_COUNT, OFF, SLOT_COUNT
from gammon.rules.position import Position, ScoringContext

PERMUTATION_COUNT = 36
_PERMUTATION_ROLLS = np.array(
    [ROLL_INDICES[first_die, second_die] for first_die in range(1, 7) for second_die in range(1, 7)]
)
_REPLY_POLICY = ReplyPolicy(Pruning(3, 1.8), rank_count=2)


class TrialStart(NamedTuple):
    """A position without dice. `has_cube_action` is false if its side has declined to double."""

    position: Position
    has_cube_action: bool


def generate_rolls(seed: int, trials: range, turn_count: int) -> IntegerArray:
    """Return indices into ROLLS, by trial and turn. They depend only on `seed` and the trial.

    Each 36 trials have every throw once in each of the first three turns, and each 1,296 have
    every pair of first two throws.
    """
    throws = np.array(
        [
            np.random.default_rng((seed, 1, trial)).integers(PERMUTATION_COUNT, size=turn_count)
            for trial in trials
        ]
    )
    group_indices, offsets = np.divmod(np.array(trials), PERMUTATION_COUNT)
    generator = np.random.default_rng((seed, 0))
    first_order, second_order = (generator.permutation(PERMUTATION_COUNT) for _ in range(2))
    # A new order for each group. A fixed one would pair each second throw with a single third
    # throw, an error that no number of trials reduces and that the standard error omits.
    third_orders = {
        group: np.random.default_rng((seed, 2, group)).permutation(PERMUTATION_COUNT)
        for group in set(group_indices.tolist())
    }
    stratified_throws = (
        first_order[offsets],
        second_order[(offsets + group_indices) % PERMUTATION_COUNT],
        [third_orders[group][offset] for group, offset in zip(group_indices, offsets)],
    )
    throws[:, :3] = np.column_stack(stratified_throws)[:, :turn_count]
    return _PERMUTATION_ROLLS[throws]


class TrialBatch:
    """The trials of `rolls` from each of `starts`. `choose_play` replaces the depth-0 choice.

    They run in lockstep, so a position that several starts reach is evaluated once.
    """

    def __init__(
        self,
        starts: Sequence[TrialStart],
        rolls: IntegerArray,
        pool: EvaluatorPool,
        cancel_event: threading.Event,
        choose_play: Optional[Callable[[Position], Board]] = None,
    ) -> None:
        self._variant = starts[0].position.variant
        self._scoring_context = starts[0].position.scoring_context
        self._trial_count = len(rolls)
        self._rolls = np.tile(rolls, (len(starts), 1))
        self._pool = pool
        self._cancel_event = cancel_event
        self._choose_play = choose_play
        start_boards = [np.frombuffer(start.position.board, np.int8) for start in starts]
        self._boards = np.repeat(start_boards, len(rolls), axis=0)
        # Each row is a value (MWC, or points for money), then the outcome probabilities.
        self._luck, self._latest_values = np.zeros((2, len(self._rolls), 1 + OUTCOME_COUNT))
        self._turn = 0
        # The unfinished trials, by the next player's view of the score, and `has_cube_action`.
        self._next_groups: dict[tuple[ScoringContext, bool], list[IntegerArray]] = defaultdict(list)
        for index, (position, has_cube_action) in enumerate(starts):
            trials = index * len(rolls) + np.arange(len(rolls))
            self._next_groups[position.scoring_context, has_cube_action].append(trials)

    def run_trials(self, turn_count: int) -> FloatArray:
        """Play on to a total of `turn_count` turns. An unfinished trial has the network's value.

        Return (equity, *probabilities) by start and trial, for the side on turn at the start.
        Every equity is normalised to the cube of the first start.
        """
        while self._turn < turn_count and (groups := self._next_groups):
            self._next_groups = defaultdict(list)
            for (scoring_context, has_cube_action), index_arrays in groups.items():
                self._play_turn(scoring_context, np.concatenate(index_arrays), has_cube_action)
            self._turn += 1
        results = self._latest_values - self._luck
        results[:, 0] -= convert_equity_to_mwc(self._variant, self._scoring_context, 0.0)
        results[:, 0] /= get_mwc_per_equity(self._variant, self._scoring_context)
        return results.reshape(-1, self._trial_count, 1 + OUTCOME_COUNT)

    def _play_turn(
        self, scoring_context: ScoringContext, trials: IntegerArray, has_cube_action: bool
    ) -> None:
        search = create_expectimax(
            self._variant, scoring_context, self._pool, self._cancel_event, _REPLY_POLICY
        )
        distinct_boards, board_indices = _find_distinct_boards(self._boards[trials])
        plays, values = search.expand_rolls(distinct_boards, 0)
        mean_values = NodeValues(*(array[board_indices] for array in average_values(values)))
        rows = board_indices * len(ROLLS) + self._rolls[trials, self._turn]
        mean_equities, mean_probabilities = (
            search.get_equities(mean_values),
            mean_values.probabilities,
        )
        if has_cube_action and scoring_context.find_double_violation() is None:
            is_rolling = ~self._play_doubles(scoring_context, trials, mean_equities, mean_values)
            trials, rows = trials[is_rolling], rows[is_rolling]
            mean_equities = mean_equities[is_rolling]
            mean_probabilities = mean_probabilities[is_rolling]

        equities, probabilities = search.get_equities(values)[rows], values.probabilities[rows]
        luck = (equities - mean_equities).astype(float) * get_mwc_per_equity(
            self._variant, scoring_context
        )
        self._luck[trials] += self._convert_to_start_side(luck, probabilities - mean_probabilities)

        boards = plays[rows]
        if self._choose_play and len(trials):
            boards = self._choose_plays(self._choose_play, scoring_context, trials)
            values = search.evaluate_after_play(boards, 0)
            equities, probabilities = search.get_equities(values), values.probabilities
        self._boards[trials] = swap_array_sides(boards)
        self._set_latest_values(scoring_context, trials, equities, probabilities)
        trials = trials[boards[:, OFF] < CHECKER_COUNT]
        if len(trials):
            self._next_groups[scoring_context.swap_sides(), True].append(trials)

    def _play_doubles(
        self,
        scoring_context: ScoringContext,
        trials: IntegerArray,
        no_double_equities: FloatArray,
        mean_values: NodeValues,
    ) -> IntegerArray:
        """Play the turn of each trial that doubles, and return their mask."""
        double_take_equities = mean_values.equities[:, 1, UNAVAILABLE]
        is_double = np.minimum(double_take_equities, 1) > no_double_equities - TIE_TOLERANCE
        if is_double.any():
            is_take, is_pass = is_double & (double_take_equities < 1), is_double & (
                double_take_equities >= 1
            )
            self._set_latest_values(
                scoring_context,
                trials[is_pass],
                np.ones(is_pass.sum()),
                mean_values.probabilities[is_pass],
            )
            if is_take.any():
                self._play_turn(
                    double_stakes(scoring_context), trials[is_take], has_cube_action=False
                )
        return is_double

    def _choose_plays(
        self,
        choose_play: Callable[[Position], Board],
        scoring_context: ScoringContext,
        trials: IntegerArray,
    ) -> BoardArray:
        positions = (
            Position(self._variant, board.tobytes(), ROLLS[int(roll)], scoring_context)
            for board, roll in zip(self._boards[trials], self._rolls[trials, self._turn])
        )
        return np.array([np.frombuffer(choose_play(position), np.int8) for position in positions])

    def _set_latest_values(
        self,
        scoring_context: ScoringContext,
        trials: IntegerArray,
        equities: FloatArray,
        probabilities: FloatArray,
    ) -> None:
        values = convert_equity_to_mwc(self._variant, scoring_context, equities.astype(float))
        # The two sides' MWC sum to 1, and their points to 0.
        offset = 1 if scoring_context.length and self._turn % 2 else 0
        self._latest_values[trials] = self._convert_to_start_side(values - offset, probabilities)

    def _convert_to_start_side(self, values: FloatArray, probabilities: FloatArray) -> FloatArray:
        """`values` and `probabilities` are those of the side now on turn."""
        if self._turn % 2:
            values, probabilities = -values, swap_array_sides(probabilities)
        return np.concatenate([values[:, None], probabilities], axis=1)


def _find_distinct_boards(boards: BoardArray) -> tuple[BoardArray, IntegerArray]:
    """Return the distinct rows of `boards`, and the index of each row among them."""
    records, indices = np.unique(boards.view(f"V{SLOT_COUNT}"), return_inverse=True)
    return records.view(np.int8).reshape(-1, SLOT_COUNT), indices


def list_play_starts(position: Position, boards: Sequence[Board]) -> list[TrialStart]:
    """Return the opponent's start after each of `boards`."""
    return [TrialStart(position.pass_turn(board), not has_won(board)) for board in boards]


def list_cube_starts(position: Position) -> list[TrialStart]:
    """Return the starts after no double, and after double/take."""
    return [
        TrialStart(position._replace(dice=None, scoring_context=context), False)
        for context in (position.scoring_context, double_stakes(position.scoring_context))
    ]


def swap_result_sides(results: FloatArray) -> FloatArray:
    """Convert rows of (equity, *probabilities) to the opponent's view."""
    return np.concatenate([-results[..., :1], swap_array_sides(results[..., 1:])], axis=-1)


def double_stakes(scoring_context: ScoringContext) -> ScoringContext:
    """Return the doubler's `scoring_context` after a take."""
    return scoring_context._replace(
        cube=2 * scoring_context.cube, owner=scoring_context.owner and "opp"
    )
