"""Compares rollouts and standard errors with gnubg's: `python -m bench.rollout [--short]`."""

import argparse
import os
import re
import resource
import statistics
import time

from bench import common, gnubg
from bench.strength import create_position
from gammon.engine.rollout import RolloutEvaluator
from gammon.formats.position_ids import format_xgid
from gammon.rules.position import Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import BACKGAMMON, NARDE

# Cubeful, at 0-ply, with variance reduction and no truncation.
GNUBG_SETTINGS = """\
set rollout trials {trial_count}
set rollout cubeful on
set rollout varredn on
set rollout truncation enable off
set rollout later enable off
set rollout chequerplay plies 0
set rollout cubedecision plies 0
set xgid {xgid}
"""
GNUBG_RESULT_PATTERN = re.compile(r"CF +([-+][\d.]+)\s+\[.*?CF +([\d.]+)\]", re.DOTALL)


def run_gnubg_script(script):
    """Run `script` in gnubg; return the output and the CPU time in seconds."""
    start_usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = gnubg.run_script(script)
    return output, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(start_usage[:2])


def compare_with_gnubg(positions, trial_count):
    """Both programs play `trial_count` trials of no double and of double/take."""
    own_seconds = gnubg_seconds = 0
    for position in positions:
        xgid = format_xgid(PositionRecord(position))
        settings = GNUBG_SETTINGS.format(trial_count=trial_count, xgid=xgid)
        output, seconds = run_gnubg_script(
            f"{settings}hint\ncmark cube set rollout\nanalyse rollout cube\nhint\n"
        )
        gnubg_seconds += seconds - run_gnubg_script(f"{settings}hint\n")[1]
        start_time = time.process_time()
        decision = RolloutEvaluator(thread_count=1).evaluate_cube(position, trial_count)
        own_seconds += time.process_time() - start_time
        print(xgid)
        own_results = (
            ("no double", decision.no_double, decision.no_double_standard_error),
            ("double/take", decision.double_take, decision.double_take_standard_error),
        )
        for (action_name, equity, standard_error), gnubg_result in zip(
            own_results, GNUBG_RESULT_PATTERN.findall(output)[-2:]
        ):
            print(
                f"  {action_name}: {equity:+.3f} (SE {standard_error:.3f}); "
                f"gnubg {gnubg_result[0]} (SE {gnubg_result[1]})"
            )
    own_rate, gnubg_rate = (
        2 * trial_count * len(positions) / seconds for seconds in (own_seconds, gnubg_seconds)
    )
    print(f"Trials a CPU second: {own_rate:.0f}; gnubg {gnubg_rate:.1f}")


def measure_error_coverage(positions, seed_count, trial_count=72):
    for position in positions:
        decisions = [
            RolloutEvaluator(seed=seed).evaluate_cube(position, trial_count)
            for seed in range(seed_count)
        ]
        observed_deviation = statistics.stdev(decision.no_double for decision in decisions)
        reported_error = (
            statistics.fmean(decision.no_double_standard_error**2 for decision in decisions)
            ** 0.5
        )
        print(
            f"{position.variant.name}: stated SE {reported_error:.4f}, "
            f"spread between seeds {observed_deviation:.4f}"
        )


def measure_scaling(position, trial_count):
    for thread_count in sorted({1, os.cpu_count()}):
        start_time = time.perf_counter()
        RolloutEvaluator(thread_count=thread_count).evaluate_cube(position, trial_count)
        trials_per_second = 2 * trial_count / (time.perf_counter() - start_time)
        print(
            f"{position.variant.name}, {thread_count} threads: "
            f"{trials_per_second:.0f} trials a second"
        )


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="use fewer trials and seeds")
    is_short = parser.parse_args().short
    scoring_context = ScoringContext(owner="centre")
    openings = [
        Position(variant, variant.start, None, scoring_context) for variant in (BACKGAMMON, NARDE)
    ]
    cases = list(map(create_position, common.load_cases("xg-cubes")[: 3 if is_short else 5]))
    RolloutEvaluator().evaluate_cube(openings[0], 2)  # loads the compiled code
    compare_with_gnubg([openings[0], *cases], 72 if is_short else 432)
    measure_error_coverage([cases[0], openings[1]], 12 if is_short else 60)
    for opening in openings:
        measure_scaling(opening, 216 if is_short else 1296)


if __name__ == "__main__":
    run_benchmark()
