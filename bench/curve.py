"""Evaluates weight files against the shipped weights: `python -m bench.curve VARIANT FILE...`."""

import argparse
from pathlib import Path

import numpy as np

from bench import common
from gammon.engine.evaluator import swap_array_sides
from gammon.engine.network import get_weights_path
from gammon.engine.training.duel import load_evaluator, play_against_shipped
from gammon.engine.training.selfplay import play_games
from gammon.engine.training.starts import repeat_start_board, sample_back_games
from gammon.rules.variants import VARIANTS

SOURCE_GAME_COUNT = 200


def generate_back_games(variant, board_count):
    generator = np.random.default_rng(0)
    evaluator = load_evaluator(variant, get_weights_path(variant))
    experience = play_games(evaluator, repeat_start_board(variant, SOURCE_GAME_COUNT), generator)
    boards = sample_back_games(experience.value_examples.boards[:, 0], board_count, generator)
    return [bytes(board) for board in swap_array_sides(boards)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variant", choices=VARIANTS)
    parser.add_argument("paths", metavar="FILE", type=Path, nargs="+")
    parser.add_argument("--games", dest="game_count", type=int, default=2000)
    parser.add_argument("--back-games", action="store_true", help="start from back games")
    options = parser.parse_args()
    variant, pair_count = VARIANTS[options.variant], options.game_count // 2
    if options.back_games and not variant.has_bar:
        parser.error(f"--back-games needs a bar, which {variant.name} does not have")
    start_boards = generate_back_games(variant, pair_count) if options.back_games else ()
    for path in options.paths:
        scores = play_against_shipped(variant, path, pair_count, start_boards)
        print(f"{path.name}: {common.format_mean(scores)} points a game, luck-adjusted", flush=True)
