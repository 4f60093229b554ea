"""Compares the hit counts of the adventurous and balanced styles: `python -m bench.style`."""

from bench import common
from bench.players import create_level_player
from gammon.engine.search import Engine
from gammon.engine.training.duel import generate_turns
from gammon.rules.movement import BAR, OPPONENT
from gammon.rules.variants import BACKGAMMON

GAME_COUNT = 400


def count_hits(players, seed):
    """Return the hit count of each of `players` over all turns of the game with `seed`."""
    turns = [(board, dice) for _, board, dice, _ in generate_turns(BACKGAMMON, players, seed)]
    return [
        sum(player(board, dice)[OPPONENT + BAR] - board[OPPONENT + BAR] for board, dice in turns)
        for player in players
    ]


def run_benchmark():
    engine = Engine()
    styles = ("adventurous", "balanced")
    players = [create_level_player(engine, BACKGAMMON, "expert", style) for style in styles]
    hit_counts = [count_hits(players, seed) for seed in range(GAME_COUNT)]
    balanced_mean = sum(balanced_count for _, balanced_count in hit_counts) / GAME_COUNT
    percentage_gains = [
        100 * (adventurous_count - balanced_count) / balanced_mean
        for adventurous_count, balanced_count in hit_counts
    ]
    print(f"{common.format_mean(percentage_gains, 1)}% more hits")


if __name__ == "__main__":
    run_benchmark()
