"""Self-play with the engine's kernels, and the training examples that it produces.

A board's target is the mean, over all 21 rolls, of the best reply's outcome probabilities,
plus a decaying fraction of the temporal differences of the later boards of its game: TD(lambda)
with almost no variance from the dice. A play's closest rival gets a target too, because the
choice between them depends only on the difference of their values.
"""

from typing import NamedTuple, Sequence, Union

import numpy as np
from numpy.typing import NDArray

from gammon.engine.arrays import BoardArray, FloatArray, IntegerArray
from gammon.engine.evaluator import (
    OUTCOME_POINTS,
    ROLL_PROBABILITIES,
    NetworkEvaluator,
    Pruning,
    swap_array_sides,
)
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
EXPLORATION_RATE = 0.08  # the fraction of turns that evaluate every play, and choose with noise
EXPLORATION_NOISE = 0.06
RANKED_PLAY_COUNT = 16
SIBLING_WEIGHT = 5.0


class Examples(NamedTuple):
    """The last axis of `targets` is a probability distribution, zero wherever `is_masked`."""

    boards: BoardArray
    targets: FloatArray
    is_masked: NDArray[np.bool_]
    difference_weights: FloatArray  # of the squared error in a pair's equity difference

    def select_rows(self, indices: Union[IntegerArray, slice]) -> "Examples":
        return Examples(*(array[indices] for array in self))


class Experience(NamedTuple):
    value_examples: Examples  # two boards after a play, and their outcome probabilities
    ranking_examples: Examples  # some plays of one roll, and the probability that each is best


class _Turn(NamedTuple):
    """One turn of the parallel games. The last two fields cover only the continuing games."""

    boards: BoardArray
    siblings: BoardArray  # the second-best play of the same roll, or a copy of the board
    reply_probabilities: FloatArray
    continues: NDArray[np.bool_]
    is_on_policy: NDArray[np.bool_]
    next_probabilities: FloatArray


_NO_RANKING_EXAMPLES = Examples(
    np.empty((0, RANKED_PLAY_COUNT, SLOT_COUNT), np.int8),
    np.empty((0, RANKED_PLAY_COUNT), np.float32),
    np.empty((0, RANKED_PLAY_COUNT), bool),
    np.empty(0, np.float32),
)


def concatenate_examples(example_batches: Sequence[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*example_batches)))


def play_games(
    evaluator: NetworkEvaluator, starts: BoardArray, generator: np.random.Generator
) -> Experience:
    """Play one game from each board of `starts`, until its value is known exactly."""
    boards = siblings = starts
    turns: list[_Turn] = []
    ranking_examples = [_NO_RANKING_EXAMPLES]
    while len(boards) and len(turns) < MAX_GAME_TURNS:
        parents = swap_array_sides(boards)
        replies, probabilities = evaluator.find_best_plays(parents, OUTCOME_POINTS, PRUNING, 2)
        replies, second_replies, probabilities = replies[::2], replies[1::2], probabilities[::2]
        rolls = generator.choice(len(ROLLS), len(boards), p=ROLL_PROBABILITIES)
        rows = np.arange(len(boards)) * len(ROLLS) + rolls
        next_boards = replies[rows]
        for game in np.flatnonzero(generator.random(len(boards)) < EXPLORATION_RATE):
            plays, play_probabilities = evaluator.evaluate_legal_plays(
                parents[game], ROLLS[int(rolls[game])]
            )
            if len(plays) > 1:
                equities = play_probabilities @ OUTCOME_POINTS
                ranking_examples.append(_create_ranking_example(plays, equities, generator))
                noise = generator.normal(0, EXPLORATION_NOISE, len(plays))
                next_boards[game] = plays[np.argmax(equities + noise)]
        continues = ~has_exact_value(next_boards)
        is_on_policy = (next_boards == replies[rows]).all(axis=1)[continues]
        mean_probabilities = _average_over_rolls(probabilities)
        next_probabilities = probabilities[rows][continues]
        turns.append(
            _Turn(boards, siblings, mean_probabilities, continues, is_on_policy, next_probabilities)
        )
        boards, siblings = next_boards[continues], second_replies[rows][continues]
    return Experience(
        _create_value_examples(evaluator, turns, generator), concatenate_examples(ranking_examples)
    )


def _average_over_rolls(probabilities: FloatArray) -> FloatArray:
    return ROLL_PROBABILITIES @ probabilities.reshape(-1, len(ROLLS), len(OUTCOME_POINTS))


def _compute_corrections(turns: list[_Turn]) -> FloatArray:
    """Return the decayed sum of the later temporal differences, for each board of `turns`."""
    corrections = [np.zeros_like(turn.reply_probabilities) for turn in turns]
    for index in reversed(range(len(turns) - 1)):
        turn = turns[index]
        next_targets = turns[index + 1].reply_probabilities + corrections[index + 1]
        differences = swap_array_sides(next_targets) - turn.next_probabilities
        corrections[index][turn.continues] = TRACE_DECAY * differences * turn.is_on_policy[:, None]
    return np.concatenate(corrections)


def _create_value_examples(
    evaluator: NetworkEvaluator, turns: list[_Turn], generator: np.random.Generator
) -> Examples:
    """Pair each board with its sibling. Those without one are paired at random, with no weight."""
    boards, siblings, probabilities = map(np.concatenate, list(zip(*turns))[:3])
    has_sibling = (boards != siblings).any(axis=1) & ~has_exact_value(siblings)
    paired_rows, single_rows = np.flatnonzero(has_sibling), np.flatnonzero(~has_sibling)
    siblings = siblings[paired_rows]
    _, sibling_replies = evaluator.find_best_plays(
        swap_array_sides(siblings), OUTCOME_POINTS, PRUNING
    )
    # Siblings share a correction, so that it cancels in their difference.
    corrections = _compute_corrections(turns)
    sibling_targets = _average_over_rolls(sibling_replies) + corrections[paired_rows]
    targets = swap_array_sides(np.concatenate([probabilities + corrections, sibling_targets]))
    pairs = np.concatenate(
        [
            np.stack([paired_rows, len(boards) + np.arange(len(siblings))], axis=1),
            np.resize(generator.permutation(single_rows), ((len(single_rows) + 1) // 2, 2)),
        ]
    )
    boards = np.concatenate([boards, siblings])
    is_impossible = find_impossible_outcomes(evaluator.variant.rule_set, boards)
    targets[is_impossible] = 0
    targets /= targets.sum(axis=1, keepdims=True)
    weights = np.float32(SIBLING_WEIGHT) * (np.arange(len(pairs)) < len(siblings))
    return Examples(boards[pairs], targets[pairs], is_impossible[pairs], weights)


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
    return Examples(plays[play_indices], targets, is_padding, np.zeros(1, np.float32))
