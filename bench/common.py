"""Helpers that the benchmarks share."""

import gzip
import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from gammon.rules.board import create_board

os.environ["OPENBLAS_NUM_THREADS"] = "1"
GAMMON_COMMAND = [sys.executable, "-m", "gammon"]
CASES_DIRECTORY = Path(__file__).parent / "cases"
_MEASURED_MAIN_SCRIPT = """
import atexit, sys, bench.common, gammon.cli
atexit.register(lambda: print(bench.common.read_memory_megabytes(), file=sys.stderr))
gammon.cli.main()
"""


def load_cases(dataset_name, directory=CASES_DIRECTORY):
    with gzip.open(directory / f"{dataset_name}.jsonl.gz", "rt") as file:
        return [json.loads(line) for line in file]


def parse_board(checkers_by_side):
    return create_board(
        *(
            {int(point): checker_count for point, checker_count in checkers_by_side[side].items()}
            for side in ("me", "opp")
        )
    )


def format_mean(values, decimal_count=4):
    """Format the mean of `values` with its 95% confidence interval."""
    margin_of_error = 1.96 * statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.fmean(values):.{decimal_count}f} ± {margin_of_error:.{decimal_count}f}"


def format_durations(durations_seconds):
    sorted_milliseconds = sorted(1000 * duration for duration in durations_seconds)
    median, percentile_99 = (
        sorted_milliseconds[len(sorted_milliseconds) // 2],
        sorted_milliseconds[len(sorted_milliseconds) * 99 // 100],
    )
    percentiles = f"median {median:.1f} ms, 99% {percentile_99:.1f}"
    return f"{percentiles}, worst {sorted_milliseconds[-1]:.1f} (n={len(sorted_milliseconds)})"


def measure_seconds(action, *arguments):
    start_time = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start_time


def read_memory_megabytes(field="VmHWM"):
    """Return this process's peak memory, or its current memory if `field` is VmRSS."""
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure_command(*arguments):
    """Run `gammon` with `arguments`; return elapsed seconds, peak memory in MB, and stdout."""
    start_time = time.perf_counter()
    command_line = [sys.executable, "-c", _MEASURED_MAIN_SCRIPT, *map(str, arguments)]
    completed_process = subprocess.run(command_line, capture_output=True, text=True, check=True)
    return (
        time.perf_counter() - start_time,
        float(completed_process.stderr.split()[-1]),
        completed_process.stdout,
    )
