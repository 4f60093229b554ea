"""Self-play with the engine's kernels, and the training examples that it produces.

A board's target is the mean, over all 21 rolls, of the best reply's outcome probabilities,
plus a decaying fraction of the temporal differences of the later boards of its game: TD(lambda)
with almost no variance from the dice. A play's closest rival gets a target too, because the
choice between them depends only on the difference of their values. That gives both a value at
depth 1, so the game continues with the better one at no cost.
"""

from typing import Callable, NamedTuple, Sequence, TypeVar, Union

import numpy as np
from numpy.typing import NDArray

from gammon.engine.arrays import BoardArray, FloatArray, IntegerArray
from gammon.engine.evaluator import (
    OUTCOME_POINTS,
    ROLL_PROBABILITIES,
    Evaluations,
    NetworkEvaluator,
    Pruning,
    swap_array_sides,
)
from gammon.engine.expectimax import average_rows
from gammon.engine.training.cube_labels import CubeLabeller, sample_scoring_context
from gammon.engine.training.model import (
    PRUNER_TEMPERATURE,
    compute_softmax,
    find_impossible_outcomes,
)
from gammon.engine.training.starts import MAX_GAME_TURNS, has_exact_value
from gammon.rules.board import ROLLS
from gammon.rules.movement import SLOT_COUNT

PRUNING = Pruning(3, 1.8)
TRACE_DECAY = 0.8
CUBE_TRACE_DECAY = 0.9
EXPLORATION_RATE = 0.08  # the fraction of turns that evaluate every play, and choose with noise
EXPLORATION_NOISE = 0.06
RANKED_PLAY_COUNT = 16
SIBLING_WEIGHT = 20.0


class Examples(NamedTuple):
    """The last axis of `targets` is a probability distribution, zero wherever `is_masked`."""

    boards: BoardArray
    targets: FloatArray
    is_masked: NDArray[np.bool_]
    difference_weights: FloatArray  # of the error in a pair's equity difference
    cube_terms: FloatArray  # see `CubeLabeller.create_regression`; empty for the pruner
    cube_targets: FloatArray

    def select_rows(self, indices: Union[IntegerArray, slice]) -> "Examples":
        return Examples(*(array[indices] for array in self))


class Experience(NamedTuple):
    value_examples: Examples  # two boards after a play, and their outcome probabilities
    ranking_examples: Examples  # some plays of one roll, and the probability that each is best


class _Turn(NamedTuple):
    """One turn of the parallel games. The last field covers only the continuing games."""

    boards: BoardArray
    prior_probabilities: FloatArray  # of the best play at depth 0, which the previous turn averaged
    has_sibling: NDArray[np.bool_]
    siblings: BoardArray  # the other one of a roll's two best plays
    replies: Evaluations  # the best play of each roll
    sibling_replies: Evaluations
    continues: NDArray[np.bool_]
    is_on_policy: NDArray[np.bool_]


Table = TypeVar("Table", Examples, Evaluations)
_NO_RANKING_EXAMPLES = Examples(
    np.empty((0, RANKED_PLAY_COUNT, SLOT_COUNT), np.int8),
    np.empty((0, RANKED_PLAY_COUNT), np.float32),
    np.empty((0, RANKED_PLAY_COUNT), bool),
    *np.empty((3, 0), np.float32),
)


def concatenate_rows(tables: Sequence[Table]) -> Table:
    return type(tables[0])(*map(np.concatenate, zip(*tables)))


def play_games(
    evaluator: NetworkEvaluator, starts: BoardArray, generator: np.random.Generator
) -> Experience:
    """Play one game from each board of `starts`, until its value is known exactly."""
    boards = siblings = starts
    prior_probabilities = evaluator.evaluate_boards(starts).probabilities
    turns: list[_Turn] = []
    ranking_examples = [_NO_RANKING_EXAMPLES]
    while len(boards) and len(turns) < MAX_GAME_TURNS:
        has_sibling = (boards != siblings).any(axis=1) & ~has_exact_value(siblings)
        plays = np.concatenate([boards, siblings[has_sibling]])
        replies = evaluator.find_best_plays(swap_array_sides(plays), OUTCOME_POINTS, PRUNING, 2)
        order = _order_by_depth_1(replies.probabilities[::2], has_sibling)
        boards, siblings = np.split(plays[order], [len(boards)])
        reply_rows = 2 * (order[:, None] * len(ROLLS) + np.arange(len(ROLLS)))
        rolls = generator.choice(len(ROLLS), len(boards), p=ROLL_PROBABILITIES)
        rows = reply_rows[np.arange(len(boards)), rolls]
        next_boards, next_siblings = replies.boards[rows], replies.boards[rows + 1]
        for game in np.flatnonzero(generator.random(len(boards)) < EXPLORATION_RATE):
            parent, roll = swap_array_sides(boards[game]), ROLLS[int(rolls[game])]
            plays, probabilities, _ = evaluator.evaluate_legal_plays(parent, roll)
            if len(plays) > 1:
                equities = probabilities @ OUTCOME_POINTS
                ranking_examples.append(_create_ranking_example(plays, equities, generator))
                noise = generator.normal(0, EXPLORATION_NOISE, len(equities))
                next_boards[game] = next_siblings[game] = plays[np.argmax(equities + noise)]
        continues = ~has_exact_value(next_boards)
        is_on_policy = (next_boards == replies.boards[rows]).all(axis=1)[continues]
        turns.append(
            _Turn(
                boards,
                prior_probabilities,
                has_sibling,
                siblings,
                replies.select_rows(reply_rows[: len(boards)].ravel()),
                replies.select_rows(reply_rows[len(boards) :].ravel()),
                continues,
                is_on_policy,
            )
        )
        boards, siblings = next_boards[continues], next_siblings[continues]
        prior_probabilities = replies.probabilities[rows[continues]]
    return Experience(
        _create_value_examples(evaluator, turns, generator), concatenate_rows(ranking_examples)
    )


def _order_by_depth_1(
    reply_probabilities: FloatArray, has_sibling: NDArray[np.bool_]
) -> IntegerArray:
    """Return the rows of the boards, then of their siblings, exchanging those that are worse."""
    reply_equities = average_rows(np.ascontiguousarray(reply_probabilities)) @ OUTCOME_POINTS
    order = np.arange(len(reply_equities))
    pairs = np.stack([np.flatnonzero(has_sibling), order[len(has_sibling) :]], axis=1)
    pairs = pairs[reply_equities[pairs[:, 0]] > reply_equities[pairs[:, 1]]]
    order[pairs] = pairs[:, ::-1]
    return order


def _compute_corrections(
    turns: list[_Turn],
    values: FloatArray,
    targets: FloatArray,
    trace_decay: float,
    back_up: Callable[[FloatArray, int], FloatArray],
) -> FloatArray:
    """Return the decayed sum of the later temporal differences, for each board of `turns`.

    `values` are the boards' at depth 0, and `targets` at depth 1. `back_up` converts those of a
    side (0 or 1) to values of the previous turn.
    """
    offsets = np.cumsum([0, *(len(turn.boards) for turn in turns)])
    corrections = np.zeros_like(targets[: offsets[-1]])
    for index in reversed(range(1, len(turns))):
        rows, previous_turn = slice(offsets[index], offsets[index + 1]), turns[index - 1]
        differences = back_up(targets[rows] + corrections[rows], index % 2)
        differences -= back_up(values[rows], index % 2)
        differences[~previous_turn.is_on_policy] = 0
        previous_rows = offsets[index - 1] + np.flatnonzero(previous_turn.continues)
        corrections[previous_rows] = trace_decay * differences
    return corrections


def _create_value_examples(
    evaluator: NetworkEvaluator, turns: list[_Turn], generator: np.random.Generator
) -> Examples:
    """Pair each board with its sibling. Those without one are paired at random, with no weight."""
    boards, prior_probabilities, has_sibling, siblings = map(np.concatenate, list(zip(*turns))[:4])
    paired_rows, single_rows = np.flatnonzero(has_sibling), np.flatnonzero(~has_sibling)
    pairs = np.concatenate(
        [
            np.stack([paired_rows, len(boards) + np.arange(len(paired_rows))], axis=1),
            np.resize(generator.permutation(single_rows), ((len(single_rows) + 1) // 2, 2)),
        ]
    )
    # Siblings share a correction, so that it cancels in their difference.
    source_rows = np.concatenate([np.arange(len(boards)), paired_rows])
    replies = concatenate_rows(
        [turn.replies for turn in turns] + [turn.sibling_replies for turn in turns]
    )
    evaluations = evaluator.evaluate_boards(np.concatenate([boards, siblings]))

    mean_probabilities = swap_array_sides(average_rows(replies.probabilities))
    corrections = _compute_corrections(
        turns,
        prior_probabilities,
        mean_probabilities,
        TRACE_DECAY,
        lambda probabilities, _: swap_array_sides(probabilities),
    )
    targets = mean_probabilities + corrections[source_rows]
    is_impossible = find_impossible_outcomes(evaluator.variant.rule_set, evaluations.boards)
    targets[is_impossible] = 0
    targets /= targets.sum(axis=1, keepdims=True)

    # With the depth-1 probabilities, the remaining error is that of the cube parameters alone.
    evaluations = evaluations._replace(probabilities=mean_probabilities)
    labeller = CubeLabeller(evaluator.variant, sample_scoring_context(generator))
    sides = np.repeat(np.arange(len(turns)) % 2, [len(turn.boards) for turn in turns])[source_rows]
    equities = labeller.average_replies(replies, sides)
    corrections = _compute_corrections(
        turns,
        labeller.compute_equities(evaluations, sides),
        equities,
        CUBE_TRACE_DECAY,
        labeller.apply_cube_action,
    )
    cube_terms, cube_targets = labeller.create_regression(
        evaluations, sides, equities + corrections[source_rows]
    )
    return Examples(
        evaluations.boards[pairs],
        targets[pairs],
        is_impossible[pairs],
        np.float32(SIBLING_WEIGHT) * (np.arange(len(pairs)) < len(paired_rows)),
        cube_terms[pairs],
        cube_targets[pairs],
    )


def _create_ranking_example(
    plays: BoardArray, equities: FloatArray, generator: np.random.Generator
) -> Examples:
    """Select the best plays and a sample of the others, padded to `RANKED_PLAY_COUNT`."""
    play_indices = np.argsort(-equities)
    generator.shuffle(play_indices[RANKED_PLAY_COUNT // 2 :])
    play_indices = np.resize(play_indices, (1, RANKED_PLAY_COUNT))
    is_padding = np.arange(RANKED_PLAY_COUNT)[None] >= len(plays)
    targets = compute_softmax(
        np.where(is_padding, -np.inf, equities[play_indices] / PRUNER_TEMPERATURE)
    )
    return Examples(plays[play_indices], targets, is_padding, *np.zeros((3, 1), np.float32))
