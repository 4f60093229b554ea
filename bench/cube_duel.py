"""A weight file against the shipped weights, for money with the cube, at depth 0.

`python -m bench.cube_duel VARIANT FILE`. Each dice sequence is played from both sides, and the
shipped network's cubeful luck is subtracted.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from bench import common
from gammon.engine.cube_model import UNAVAILABLE
from gammon.engine.evaluator import OUTCOME_POINTS, ROLL_PROBABILITIES, Pruning, swap_array_sides
from gammon.engine.expectimax import compute_no_double_equities
from gammon.engine.kernels.cube import apply_cube_action
from gammon.engine.match_equity import get_payoff_matrix
from gammon.engine.network import get_weights_path
from gammon.engine.training.duel import load_evaluator
from gammon.engine.trials import double_stakes
from gammon.rules.board import ROLLS, has_won
from gammon.rules.position import ScoringContext
from gammon.rules.variants import VARIANTS


def compute_play_equities(variant, plays, context):
    own_matrix, matrix = (get_payoff_matrix(variant, c) for c in (context, context.swap_sides()))
    equities = compute_no_double_equities(plays, matrix)
    apply_cube_action(equities, matrix.payoffs, matrix.can_double)
    return equities[:, 0, own_matrix.ownership]


def evaluate_cube(evaluator, board, context):
    """Return the equities of no double and of double/take."""
    matrix = get_payoff_matrix(evaluator.variant, context)
    evaluations = evaluator.evaluate_boards(swap_array_sides(board[None]))
    (equities,) = compute_no_double_equities(evaluations, matrix)
    return equities[0, matrix.ownership], equities[1, UNAVAILABLE]


def play_game(evaluators, luck_evaluator, seed):
    """Return the luck-adjusted points of the first of `evaluators`."""
    variant, generator = luck_evaluator.variant, random.Random(seed)
    board, context = np.frombuffer(variant.start, np.int8), ScoringContext(1, "centre")
    player, opponent = evaluators
    points, sign = 0.0, 1
    while True:
        if context.find_double_violation() is None:
            no_double, double_take = evaluate_cube(player, board, context)
            if min(double_take, 1) > no_double:
                if evaluate_cube(opponent, board, context)[1] >= 1:
                    return points + sign * context.cube
                context = double_stakes(context)
        (roll,) = generator.choices(range(len(ROLLS)), ROLL_PROBABILITIES.tolist())
        best_plays = luck_evaluator.find_best_plays(board[None], OUTCOME_POINTS, Pruning(2, 1.5))
        equities = compute_play_equities(variant, best_plays, context)
        points -= sign * context.cube * float(equities[roll] - equities @ ROLL_PROBABILITIES)
        plays = player.evaluate_legal_plays(board, ROLLS[roll])
        equities = compute_play_equities(variant, plays, context)
        # Cubeless equity decides between plays that the cube makes equal.
        board = plays.boards[np.argmax(equities + 1e-4 * plays.probabilities @ OUTCOME_POINTS)]
        if has_won(bytes(board)):
            return points + sign * context.cube * float(equities.max())
        board, context, sign = swap_array_sides(board), context.swap_sides(), -sign
        player, opponent = opponent, player


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variant", choices=VARIANTS)
    parser.add_argument("path", metavar="FILE", type=Path)
    parser.add_argument("--games", dest="game_count", type=int, default=4000)
    options = parser.parse_args()
    variant = VARIANTS[options.variant]
    new, shipped = (load_evaluator(variant, p) for p in (options.path, get_weights_path(variant)))
    scores = [
        (play_game((new, shipped), shipped, seed) - play_game((shipped, new), shipped, seed)) / 2
        for seed in range(options.game_count // 2)
    ]
    print(f"{2 * len(scores):,} games: {common.format_mean(scores)} points a game, luck-adjusted")


if __name__ == "__main__":
    run_benchmark()
