"""What grandmaster gains over master: `python -m bench.deepening VARIANT [--games N]`.

The two seldom differ, so a duel needs thousands of games to separate them. This rolls out both
plays wherever they do differ, for TRUNCATION turns, and reports the gain in points a game.
"""

import argparse

import numpy as np

from bench import common
from gammon.engine.results import GRANDMASTER_DEPTH, MASTER_DEPTH
from gammon.engine.rollout import TrialOptions, generate_trial_blocks
from gammon.engine.search import Engine
from gammon.engine.training.duel import create_network_player, generate_turns
from gammon.rules.position import Position
from gammon.rules.variants import VARIANTS

TRIAL_COUNT = 36
TRUNCATION = 32


def measure_gain(engine, position, seed):
    """Return the rolled-out equity of the grandmaster's play minus that of the master's."""
    depths = GRANDMASTER_DEPTH, MASTER_DEPTH
    boards = [engine.find_best_play(position, depth).board for depth in depths]
    if boards[0] == boards[1]:
        return 0.0
    options = TrialOptions(truncation=TRUNCATION, seed=seed, thread_count=1)
    blocks = generate_trial_blocks(position, boards, range(TRIAL_COUNT), options)
    equities = np.concatenate(list(blocks), axis=1)[..., 0].mean(axis=1)
    return float(equities[0] - equities[1])


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variant", choices=VARIANTS)
    parser.add_argument("--games", dest="game_count", type=int, default=40)
    options = parser.parse_args()
    variant, engine = VARIANTS[options.variant], Engine(thread_count=1)
    players = [create_network_player(engine.get_evaluator(variant))] * 2
    positions = [
        Position(variant, board, dice)
        for seed in range(options.game_count)
        for _, board, dice, _ in generate_turns(variant, players, seed)
    ]
    turns_per_side = len(positions) / options.game_count / 2
    gains = [
        turns_per_side * measure_gain(engine, position, seed)
        for seed, position in enumerate(positions, 1)  # the grandmaster itself samples with seed 0
    ]
    print(f"The plays differ in {np.count_nonzero(gains)} of {len(gains):,} turns")
    print(f"Grandmaster gains {common.format_mean(gains)} points a game")


if __name__ == "__main__":
    run_benchmark()
