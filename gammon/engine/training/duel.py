"""Cubeless games between two players, for the learning curve and the benchmarks."""

import itertools
import random
from dataclasses import replace
from pathlib import Path
from typing import Callable, Iterator, Optional, Sequence

import numpy as np

from gammon.engine.evaluator import OUTCOME_POINTS, NetworkEvaluator
from gammon.engine.luck import compute_luck
from gammon.engine.network import get_weights_path, load_layers, pack_weights
from gammon.engine.training.selfplay import PRUNING
from gammon.engine.training.starts import MAX_GAME_TURNS
from gammon.rules.board import Board, Dice, has_won, swap_sides
from gammon.rules.movement import OPPONENT, get_win_multiplier
from gammon.rules.variants import Variant

Player = Callable[[Board, Dice], Board]


def load_evaluator(variant: Variant, weights_path: Path) -> NetworkEvaluator:
    return NetworkEvaluator(variant, pack_weights(load_layers(weights_path)))


def create_network_player(evaluator: NetworkEvaluator) -> Player:
    """Return a player that maximizes cubeless equity at depth 0."""

    def choose_play(board: Board, dice: Dice) -> Board:
        plays = evaluator.evaluate_legal_plays(np.frombuffer(board, np.int8), dice)
        return bytes(plays.boards[(plays.probabilities @ OUTCOME_POINTS).argmax()])

    return choose_play


def generate_turns(
    variant: Variant, players: Sequence[Player], seed: int
) -> Iterator[tuple[int, Board, Dice, Board]]:
    """Yield each turn of a game: the player's index, the board, the dice and the next board."""
    generator, board, turn = random.Random(f"duel {seed}"), variant.start, 0
    while turn < MAX_GAME_TURNS:
        low_die, high_die = sorted((generator.randint(1, 6), generator.randint(1, 6)))
        if turn == 0 and variant.plays_opening_throw and high_die == low_die:
            continue
        next_board = players[turn % 2](board, (high_die, low_die))
        yield turn % 2, board, (high_die, low_die), next_board
        if has_won(next_board):
            return
        board, turn = swap_sides(next_board), turn + 1


def play_duplicate_games(
    variant: Variant,
    first_player: Player,
    second_player: Player,
    seed: int,
    luck_evaluator: Optional[NetworkEvaluator] = None,
) -> float:
    """Return the points per game of `first_player`, over one dice sequence played from both sides.

    With `luck_evaluator`, the luck of each roll is subtracted. It is a control variate: the
    mean is unchanged, and most of the variance is removed.
    """
    total_points = 0.0
    for first_index, players in enumerate(
        ((first_player, second_player), (second_player, first_player))
    ):
        for player_index, board, dice, next_board in generate_turns(variant, players, seed):
            points = -_compute_cubeless_luck(luck_evaluator, board, dice) if luck_evaluator else 0
            if has_won(next_board):
                points += get_win_multiplier(variant.rule_set, next_board, OPPONENT)
            total_points += points if player_index == first_index else -points
    return total_points / 2


def play_against_shipped(
    variant: Variant, weights_path: Path, pair_count: int, starts: Sequence[Board] = ()
) -> list[float]:
    """Return the luck-adjusted points per game of the file `weights_path`, for each pair.

    Pairs begin from each of `starts` in turn, seen by the side on roll, or else from the setup.
    """
    shipped_evaluator = load_evaluator(variant, get_weights_path(variant))
    first_player, second_player = map(
        create_network_player, (load_evaluator(variant, weights_path), shipped_evaluator)
    )
    variants = [replace(variant, start=start, plays_opening_throw=False) for start in starts]
    return [
        play_duplicate_games(pair_variant, first_player, second_player, seed, shipped_evaluator)
        for seed, pair_variant in zip(range(pair_count), itertools.cycle(variants or [variant]))
    ]


def _compute_cubeless_luck(evaluator: NetworkEvaluator, board: Board, dice: Dice) -> float:
    boards = np.frombuffer(board, np.int8).reshape(1, -1).copy()
    plays = evaluator.find_best_plays(boards, OUTCOME_POINTS, PRUNING)
    return compute_luck((plays.probabilities @ OUTCOME_POINTS).tolist(), dice)
