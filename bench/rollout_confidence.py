"""Checks a rollout's confidence between seeds: `python -m bench.rollout_confidence`.

Two close plays are rolled out with many seeds, and examined after every block of trials. The other
seeds' trials give the true difference. A rollout that stops at a confidence of P should name the
wrong play in at most 1 - P of the runs. The worst case is a near tie, which is made by subtracting
the true difference; half of the runs that stop then are wrong. A fixed-sample z-test is run on the
same trials, to show what repeated examination does to it.
"""

import argparse
import itertools
import statistics
from collections import Counter

from bench import common
from bench.strength import create_position
from gammon.analysis.positions import analyse_position
from gammon.analysis.rollout_runner import advance_rollout
from gammon.analysis.rollouts import Rollout
from gammon.engine.search import Engine
from gammon.events.rollouts import RolloutSettings

CONFIDENCES = (0.8, 0.95, 0.99)
MAX_LOSS = 0.01


def generate_close_plays():
    engine = Engine()
    for position in map(create_position, common.load_cases("backgammon-plays")):
        best_play, second_play = analyse_position(engine, position, play_count=2).plays
        if 0.0005 < second_play.loss < MAX_LOSS:
            yield position, (best_play.board, second_play.board)


def compute_stated_confidence(sample, offset):
    return 1 - sample.compute_error_probability(0, 1, offset)


def compute_fixed_sample_confidence(sample, offset):
    trial_count, _, _, comoments = sample
    comoment = comoments[0][0] + comoments[1][1] - 2 * comoments[0][1]
    standard_error = (max(comoment, 1e-12) / trial_count / (trial_count - 1)) ** 0.5
    return statistics.NormalDist().cdf(abs(get_difference(sample) - offset) / standard_error)


def get_difference(sample):
    return sample.equities[0] - sample.equities[1]


def count_errors(runs, compute_confidence, confidence):
    """`runs` has each seed's statistics after each block."""
    counts = Counter()
    for run in runs:
        true_difference = statistics.fmean(
            get_difference(other_run[-1]) for other_run in runs if other_run is not run
        )
        conclusive_samples = (
            sample for sample in run if compute_confidence(sample, 0) >= confidence
        )
        if sample := next(conclusive_samples, None):
            counts["stopped"] += 1
            counts["wrong"] += get_difference(sample) * true_difference < 0
        if any(compute_confidence(sample, true_difference) >= confidence for sample in run):
            counts["wrong at a tie"] += 0.5
    return counts


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=12)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--trials", type=int, default=1296)
    parser.add_argument("--truncate", type=int)
    arguments = parser.parse_args()
    runs_by_position = []
    for position, boards in itertools.islice(generate_close_plays(), arguments.positions):
        settings = (
            RolloutSettings(trial_count=arguments.trials, truncation=arguments.truncate, seed=seed)
            for seed in range(arguments.seeds)
        )
        runs = (advance_rollout(Rollout(position, boards, setting)) for setting in settings)
        runs_by_position.append([[rollout.statistics for rollout in run] for run in runs])
    run_count = sum(map(len, runs_by_position))
    methods = {"Stated": compute_stated_confidence, "Fixed-sample": compute_fixed_sample_confidence}
    for (title, method), confidence in itertools.product(methods.items(), CONFIDENCES):
        counts = sum(
            (count_errors(runs, method, confidence) for runs in runs_by_position), Counter()
        )
        shares = (
            f"{name} {counts[name] / run_count:.1%}"
            for name in ("stopped", "wrong", "wrong at a tie")
        )
        print(f"{title} {confidence:.0%}, of {run_count} runs: {', '.join(shares)}")


if __name__ == "__main__":
    run_benchmark()
