"""Depth 0 against gnubg 0-ply, cubeless: `python -m bench.duel [GAMES] [--weights FILE]`."""

import argparse
import functools
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bench import common, gnubg
from gammon.engine.network import get_weights_path
from gammon.engine.training.duel import create_network_player, load_evaluator, play_duplicate_games
from gammon.rules.variants import BACKGAMMON

PROCESS_COUNT = 2


def play_pairs(weights_path, seeds):
    evaluator = load_evaluator(BACKGAMMON, weights_path)
    player = create_network_player(evaluator)
    with gnubg.Player(plies=0) as opponent:
        return [
            play_duplicate_games(BACKGAMMON, player, opponent.choose_play, seed, evaluator)
            for seed in seeds
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game_count", metavar="GAMES", type=int, nargs="?", default=4000)
    parser.add_argument("--weights", type=Path, default=get_weights_path(BACKGAMMON))
    options = parser.parse_args()
    gnubg.run_script("")  # concurrent first runs race to create ~/.gnubg
    seeds = range(options.game_count // 2)
    seed_ranges = [seeds[offset::PROCESS_COUNT] for offset in range(PROCESS_COUNT)]
    with ProcessPoolExecutor(PROCESS_COUNT) as executor:
        scores = sum(executor.map(functools.partial(play_pairs, options.weights), seed_ranges), [])
    print(f"{2 * len(scores):,} games: {common.format_mean(scores)} points a game, luck-adjusted")
