"""Says why one play beats another, in facts computed from the two positions."""

from typing import Iterator, Optional

import numpy as np

from gammon.engine.evaluator import swap_array_sides
from gammon.engine.search import Candidate, Engine
from gammon.rules.board import ROLLS, Board, count_permutations
from gammon.rules.movement import BAR, HEAD, HOME, OFF, OPPONENT, count_checkers_to_close
from gammon.rules.position import Position
from gammon.rules.variants import Variant

NOTICEABLE = 0.005  # a difference in chances that is worth a mention
MOST_FACTS = 3


def count_shots(engine: Engine, variant: Variant, board: Board) -> int:
    """With how many of the 36 rolls the opponent can legally hit me."""
    theirs = swap_array_sides(np.frombuffer(board, np.int8))
    evaluator = engine.get_evaluator(variant)
    return sum(
        count_permutations(roll)
        for roll in ROLLS
        if evaluator.plays(theirs, roll)[0][:, OPPONENT + BAR].max() > board[BAR]
    )


def compare_candidates(
    engine: Engine, position: Position, better: Candidate, worse: Candidate
) -> str:
    """A phrase such as "hits, makes the 5 point and wins 4.1% more games", or nothing."""
    facts = [*_board_facts(engine, position, better.board, worse.board)][: MOST_FACTS - 1]
    facts += _chance_facts(position.variant, better, worse)[: MOST_FACTS - len(facts)]
    return " and ".join(filter(None, [", ".join(facts[:-1]), *facts[-1:]]))


def measure_longest_prime(variant: Variant, board: Board) -> int:
    """Of points closed to the opponent, along its route."""
    needed = count_checkers_to_close(variant.rule_set)
    route = "".join(
        "x" if board[variant.get_opponent_point(p)] >= needed else " " for p in range(1, BAR)
    )
    return max(map(len, route.split()), default=0)


def _board_facts(engine: Engine, position: Position, good: Board, bad: Board) -> Iterator[str]:
    variant, before = position.variant, position.board
    if good[OPPONENT + BAR] > bad[OPPONENT + BAR]:
        hits = good[OPPONENT + BAR] - before[OPPONENT + BAR]
        yield "hits" if hits == 1 else f"hits {hits} checkers"
    if good[OFF] > bad[OFF]:
        yield f"bears off {good[OFF] - before[OFF]} instead of {bad[OFF] - before[OFF]}"
    if not variant.has_contact(before):
        if sum(good[: HOME + 1]) > sum(bad[: HOME + 1]):
            yield "brings more checkers home"
        return
    if point := _point_gained(variant, good, bad):
        verb = "keeps" if before[point] >= count_checkers_to_close(variant.rule_set) else "makes"
        yield f"{verb} the {point} point"
    if variant.rule_set.allows_hits:
        fewer, more = count_shots(engine, variant, good), count_shots(engine, variant, bad)
        if fewer < more:
            yield f"leaves {fewer or 'no'} shot{'s' * (fewer != 1)} instead of {more}"
    elif good[HEAD] < bad[HEAD]:
        yield "takes a checker off the head"
    if (row := measure_longest_prime(variant, good)) > max(measure_longest_prime(variant, bad), 2):
        yield f"holds {row} points in a row"


def _point_gained(variant: Variant, good: Board, bad: Board) -> Optional[int]:
    needed = count_checkers_to_close(variant.rule_set)
    gained = [point for point in range(1, BAR) if good[point] >= needed > bad[point]]
    gained.sort(key=lambda point: min(abs(point - 5), abs(point - 20)))  # the best points first
    return gained[0] if gained else None


def _chance_facts(variant: Variant, better: Candidate, worse: Candidate) -> list[str]:
    change = [good - bad for good, bad in zip(better.chances, worse.chances)]
    double_wins = "gammons" if variant.rule_set.allows_hits else "games by mars"
    gains = [
        (2 * sum(change[:3]), f"wins {sum(change[:3]):.1%} more games"),
        (sum(change[1:3]), f"wins {sum(change[1:3]):.1%} more {double_wins}"),
        (-sum(change[4:]), f"loses {-sum(change[4:]):.1%} fewer {double_wins}"),
    ]
    return [fact for gain, fact in sorted(gains, reverse=True) if gain >= NOTICEABLE]
