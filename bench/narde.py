"""Narde's levels against a heuristic player and each other: `python -m bench.narde [--short]`."""

import argparse
import functools

from bench import common
from bench.players import create_level_player
from gammon.analysis.position_types import measure_longest_prime
from gammon.engine.search import Engine
from gammon.engine.training.duel import create_network_player, play_duplicate_games
from gammon.rules.board import get_own_points, has_won, swap_sides
from gammon.rules.movement import HEAD, HOME, OFF
from gammon.rules.players import LEVELS
from gammon.rules.position import Position
from gammon.rules.variants import NARDE

NETWORK_NAME = "depth 0"


def compute_heuristic_score(board, has_contact):
    """Reward blocking points, primes, clearing the head and moving home."""
    points = get_own_points(board)
    outside_pips = sum(
        checker_count * (point - HOME) for point, checker_count in points.items() if point > HOME
    )
    if not has_contact:
        return 20 * board[OFF] - outside_pips + len(points) / 10
    opponent_rearmost_point = max(get_own_points(swap_sides(board)))
    block_count = sum(NARDE.get_opponent_point(point) < opponent_rearmost_point for point in points)
    stacked_count = sum(
        max(checker_count - 3, 0) for point, checker_count in points.items() if HOME < point < HEAD
    )
    bonus = 3 * block_count + measure_longest_prime(NARDE, board) ** 2 / 2 + len(points)
    return bonus - 5 * board[HEAD] - stacked_count - outside_pips / 2 - max(points, default=0) / 4


def choose_heuristic_play(engine, board, dice):
    has_contact = NARDE.has_contact(board)
    return max(
        engine.list_plays(Position(NARDE, board, dice)),
        key=lambda result_board: (
            has_won(result_board),
            compute_heuristic_score(result_board, has_contact),
        ),
    )


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="play a tenth of the games")
    parser.add_argument("--grandmaster", metavar="GAMES", type=int, help="play only it and master")
    options = parser.parse_args()
    pair_count = 5 if options.short else 50
    engine = Engine()
    evaluator = engine.get_evaluator(NARDE)
    players = {level: create_level_player(engine, NARDE, level) for level in LEVELS}
    players[NETWORK_NAME] = create_network_player(evaluator)

    def print_duel(stronger_name, weaker_name, pair_count):
        scores = [
            play_duplicate_games(
                NARDE, players[stronger_name], players[weaker_name], seed, evaluator
            )
            for seed in range(pair_count)
        ]
        summary = f"{2 * pair_count} games, luck-adjusted: {common.format_mean(scores, 3)}"
        print(f"{stronger_name} against {weaker_name}, {summary}", flush=True)

    if options.grandmaster:
        print_duel("grandmaster", "master", options.grandmaster // 2)
        return
    heuristic_player = functools.partial(choose_heuristic_play, engine)
    scores = [
        play_duplicate_games(NARDE, players[NETWORK_NAME], heuristic_player, seed)
        for seed in range(10 * pair_count)
    ]
    print(
        f"depth 0 against the heuristic, {2 * len(scores)} games: {common.format_mean(scores, 3)}"
    )
    player_names = list(LEVELS)
    player_names.insert(LEVELS.index("expert"), NETWORK_NAME)
    for weaker_name, stronger_name in [
        *zip(player_names, player_names[1:]),
        (NETWORK_NAME, "master"),
    ]:
        print_duel(stronger_name, weaker_name, pair_count)


if __name__ == "__main__":
    run_benchmark()
