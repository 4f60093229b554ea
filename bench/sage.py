"""PR on Open Sage's benchmark: `python -m bench.sage CLONE [--level LEVEL | --depth DEPTH]`.

CLONE is a clone of https://github.com/markbgsage/bgsage. PR is 500 times the mean loss of a
decision, and ± is its standard error. The time is this process's CPU time for one position.
"""

import argparse
import gzip
import json
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from gammon.engine.opponent import ComputerPlayer
from gammon.engine.warmup import warm_up_engine
from gammon.rules.board import create_board
from gammon.rules.movement import BAR
from gammon.rules.players import LEVELS
from gammon.rules.position import Position, ScoringContext
from gammon.rules.variants import BACKGAMMON

FAMILY_DIRECTORY = "backgame_ref_positions/benchmark"
PATH_PATTERNS = {
    "money": "data/money_benchmark/benchmark.json*",
    "match": "data/match_benchmark/5pt/benchmark.json*",
    "back-games": f"{FAMILY_DIRECTORY}/[1-6][1-6] backgame rollout.jsonl",
    "containment": f"{FAMILY_DIRECTORY}/containment rollout.jsonl",
    "massive-back-games": f"{FAMILY_DIRECTORY}/massive backgame rollout.jsonl",
    "snake": f"{FAMILY_DIRECTORY}/snake rollout.jsonl",
}
OWNERS = {"centered": "centre", "player": "me", "opponent": "opp"}
MATCH_LENGTH = 5
# A double is no decision if it loses more, differs less, or the doubler's equity is lower.
MAX_DOUBLE_LOSS, MIN_DOUBLE_DIFFERENCE, MIN_DOUBLER_EQUITY = 0.2, 0.001, -0.9


class Score(NamedTuple):
    losses: list[float]  # one for each decision of the position
    is_play: bool
    cpu_seconds: float


def load_cases(clone_directory, set_name):
    paths = sorted(clone_directory.glob(PATH_PATTERNS[set_name]))
    if not paths:
        raise SystemExit(f"{clone_directory} has no {PATH_PATTERNS[set_name]}")
    if paths[0].suffix == ".jsonl":
        lines = [line for path in paths for line in path.read_bytes().splitlines()]
        return [json.loads(line) for line in lines if line.strip()]
    with (gzip.open if paths[0].suffix == ".gz" else open)(paths[0], "rb") as file:
        return json.load(file)["decisions"]


def parse_board(counts):
    """Points 1-24 are signed for the mover; 25 is its bar, and 0 the opponent's."""
    points = range(1, BAR)
    return create_board(
        {point: max(counts[point], 0) for point in points} | {BAR: counts[BAR]},
        {BAR - point: max(-counts[point], 0) for point in points} | {BAR: abs(counts[0])},
    )


def create_position(case):
    context = ScoringContext(case["cube_value"], OWNERS[case["cube_owner"]])
    if "away1" in case:
        score = MATCH_LENGTH - case["away1"], MATCH_LENGTH - case["away2"]
        context = context._replace(length=MATCH_LENGTH, score=score, crawford=case["is_crawford"])
    else:
        context = context._replace(jacoby=True, allows_beavers=True)
    dice = tuple(sorted(case["dice"], reverse=True)) if case["kind"] == "checker" else None
    return Position(BACKGAMMON, parse_board(case["board"]), dice, context)


def compute_play_loss(case, board):
    """A play that is not listed gets the worst listed loss."""
    equities = {parse_board(play["board"]): play["equity"] for play in reversed(case["moves"])}
    return case["moves"][0]["equity"] - equities.get(board, min(equities.values()))


def compute_cube_losses(case, decision):
    no_double, take, refusal = case["equity_nd"], case["equity_dt"], case["equity_dp"]
    double = min(take, refusal)
    if case["cube_owner"] == "opponent":  # the mover cannot double, so nobody has a decision
        return []
    is_double_decision = (
        no_double - double <= MAX_DOUBLE_LOSS
        and abs(no_double - double) >= MIN_DOUBLE_DIFFERENCE
        and no_double >= MIN_DOUBLER_EQUITY
    )
    losses = []
    if case.get("has_double", is_double_decision):
        losses.append(max(no_double, double) - (double if decision.should_double else no_double))
    if case.get("has_take", case["should_double_ref"]):
        losses.append((take if decision.should_take else refusal) - double)
    return losses


def score_case(player, case):
    position, start_time = create_position(case), time.process_time()
    answer = player.choose_play(position) if position.dice else player.evaluate_cube(position)
    cpu_seconds = time.process_time() - start_time
    if position.dice:
        return Score([compute_play_loss(case, answer.board)], True, cpu_seconds)
    return Score(compute_cube_losses(case, answer), False, cpu_seconds)


def format_rating(scores):
    ratings = [500 * loss for score in scores for loss in score.losses]
    if len(ratings) < 2:
        return "-"
    standard_error = statistics.stdev(ratings) / len(ratings) ** 0.5
    milliseconds = 1000 * statistics.fmean(score.cpu_seconds for score in scores)
    rating = f"{statistics.fmean(ratings):.2f} ± {standard_error:.2f}"
    return f"{rating} (n={len(ratings)}, {milliseconds:.1f} ms)"


def format_scores(scores):
    plays = format_rating([score for score in scores if score.is_play])
    cubes = format_rating([score for score in scores if not score.is_play])
    return f"PR {format_rating(scores)}; plays {plays}; cubes {cubes}"


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone_directory", metavar="CLONE", type=Path)
    parser.add_argument("--level", choices=LEVELS, default="grandmaster")
    parser.add_argument("--depth", type=int, choices=range(4), help="overrides --level")
    parser.add_argument("--sets", nargs="+", choices=PATH_PATTERNS, default=PATH_PATTERNS)
    parser.add_argument("--stride", type=int, default=1, help="use every nth position")
    options = parser.parse_args()
    player = ComputerPlayer(warm_up_engine(), options.level, "balanced", depth=options.depth)
    for set_name in options.sets:
        cases = load_cases(options.clone_directory, set_name)[:: options.stride]
        scores = [score_case(player, case) for case in cases]
        print(f"{set_name}: {format_scores(scores)}", flush=True)


if __name__ == "__main__":
    run_benchmark()
