"""Compares rollouts and standard errors with gnubg's: `python -m bench.rollout [--short]`."""

import argparse
import os
import re
import resource
import statistics
import time

from bench import common, gnubg
from bench.strength import create_position
from gammon.analysis.rollout_runner import advance_rollout
from gammon.analysis.rollouts import NO_DOUBLE_INDEX, Rollout
from gammon.events.rollouts import RolloutSettings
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


def roll_out(position, boards=(), thread_count=None, **settings):
    rollout = Rollout(position, boards, RolloutSettings(**settings))
    *_, rollout = advance_rollout(rollout, thread_count=thread_count)
    return rollout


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
        results = roll_out(position, thread_count=1, trial_count=trial_count).statistics
        own_seconds += time.process_time() - start_time
        print(xgid)
        gnubg_results = GNUBG_RESULT_PATTERN.findall(output)[-2:]
        for index, action_name in enumerate(("no double", "double/take")):
            equity, standard_error = results.equities[index], results.compute_standard_error(index)
            gnubg_result = gnubg_results[index]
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
        samples = [
            roll_out(position, seed=seed, trial_count=trial_count).statistics
            for seed in range(seed_count)
        ]
        observed_deviation = statistics.stdev(
            sample.equities[NO_DOUBLE_INDEX] for sample in samples
        )
        errors = [sample.compute_standard_error(NO_DOUBLE_INDEX) for sample in samples]
        reported_error = statistics.fmean(error**2 for error in errors) ** 0.5
        print(
            f"{position.variant.name}: stated SE {reported_error:.4f}, "
            f"spread between seeds {observed_deviation:.4f}"
        )


def measure_scaling(position, trial_count):
    for thread_count in sorted({1, os.cpu_count()}):
        start_time = time.perf_counter()
        roll_out(position, thread_count=thread_count, trial_count=trial_count)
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
    cases = list(
        map(create_position, common.load_cases("backgammon-cubes")[: 3 if is_short else 5])
    )
    roll_out(openings[0], trial_count=2)  # loads the compiled code
    compare_with_gnubg([openings[0], *cases], 72 if is_short else 432)
    measure_error_coverage([cases[0], openings[1]], 12 if is_short else 60)
    for opening in openings:
        measure_scaling(opening, 216 if is_short else 1296)


if __name__ == "__main__":
    run_benchmark()
