"""Checks between seeds that a rollout's confidence is honest: `python -m bench.rollout_confidence`.

Each close play is rolled out with many seeds, and examined after every block of trials. All the
seeds' trials together say which play is best. A rollout that stops at a confidence of P should
name another play in at most 1 - P of the runs. A fixed-sample z-test is run on the same trials,
to show what repeated examination does to that.
"""

import argparse
import functools
import itertools
import statistics
from collections import Counter

from bench import common
from bench.strength import create_position
from gammon.analysis.positions import analyse_position
from gammon.analysis.rollout_runner import advance_rollout
from gammon.analysis.rollouts import Rollout
from gammon.analysis.trial_statistics import TrialStatistics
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


def compute_fixed_sample_confidence(rollout):
    trial_count, (first_equity, second_equity), _, comoments = rollout.statistics
    comoment = comoments[0][0] + comoments[1][1] - 2 * comoments[0][1]
    standard_error = (max(comoment, 1e-12) / trial_count / (trial_count - 1)) ** 0.5
    return statistics.NormalDist().cdf(abs(first_equity - second_equity) / standard_error)


def find_best_index(trial_statistics):
    return trial_statistics.equities.index(max(trial_statistics.equities))


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=12)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--trials", type=int, default=1296)
    parser.add_argument("--truncate", type=int)
    arguments = parser.parse_args()
    methods = {
        "stated": lambda rollout: rollout.confidence,
        "fixed-sample": compute_fixed_sample_confidence,
    }
    stop_counts, wrong_counts = Counter(), Counter()
    for position, boards in itertools.islice(generate_close_plays(), arguments.positions):
        runs = []
        for seed in range(arguments.seeds):
            settings = RolloutSettings(
                trial_count=arguments.trials, truncation=arguments.truncate, seed=seed
            )
            runs.append(list(advance_rollout(Rollout(position, boards, settings))))
        total = functools.reduce(TrialStatistics.add_trials, (run[-1].statistics for run in runs))
        print(f"Difference {total.equities[0] - total.equities[1]:+.4f}", flush=True)
        for run, method, confidence in itertools.product(runs, methods, CONFIDENCES):
            if stop := next((look for look in run if methods[method](look) >= confidence), None):
                stop_counts[method, confidence] += 1
                is_wrong = find_best_index(stop.statistics) != find_best_index(total)
                wrong_counts[method, confidence] += is_wrong
    for key in itertools.product(methods, CONFIDENCES):
        print(
            f"{key[0]} {key[1]:.0%}: {stop_counts[key]} of {arguments.positions * arguments.seeds} "
            f"runs stopped, {wrong_counts[key]} with the wrong play"
        )


if __name__ == "__main__":
    run_benchmark()
