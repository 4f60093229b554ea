"""Measures analysis.

    python -m bench.analysis gnubg DIRECTORY [CACHE]   speed and error rates versus gnubg's 2-ply
    python -m bench.analysis queries [FILE]            queries on 10,000 analysed games

gnubg takes about four minutes, so its results are cached in the JSON file CACHE. FILE is a history
from `bench.analysed_history`; it is built if it does not exist.
"""

import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from bench import gnubg
from bench.analysed_history import PLAYER_NAME, build_analysed_history
from gammon.analysis import statistics as ratings
from gammon.analysis.batch import list_pending_games
from gammon.analysis.mistakes import MistakeFilter, count_mistakes, search_mistakes
from gammon.analysis.report import build_match_report
from gammon.application.exporter import save_match
from gammon.engine.warmup import compile_in_subprocess
from gammon.events.log import EventLog
from gammon.importing.importer import import_paths
from gammon.lessons.progress import LearningProgress
from gammon.lessons.puzzles import count_own_puzzles
from gammon.paths import get_cache_directory
from gammon.play.profile import set_match_removed
from gammon.projections.history import list_matches
from gammon.projections.profile import PlayerRegistry
from gammon.projections.results import GameFilter
from gammon.projections.timeline import Timeline

GNUBG_SETTINGS = "".join(
    f"set analysis {decision} evaluation {setting}\n"
    for decision in ("chequerplay", "cubedecision")
    for setting in ("plies 2", "prune on")
)
MIN_ROLL_COUNT = 20
PAGE_SIZE = 200
REPETITION_COUNT = 5


def get_child_cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def analyse_with_gnubg(log, match_id, scratch_directory):
    """Run gnubg on an export of `match_id`, because it cannot parse every site's notation."""
    export_path = scratch_directory / "match.mat"
    save_match(log, match_id, export_path)
    start_seconds = get_child_cpu_seconds()
    report = gnubg.run_script(
        f"{GNUBG_SETTINGS}import mat {export_path}\nanalyse match\nshow statistics match\n"
    )
    return {"report": report, "cpu_seconds": get_child_cpu_seconds() - start_seconds}


def parse_gnubg_statistics(report, label):
    """Return each player's (normalised, unnormalised) value in the last row with `label`."""
    row = re.findall(rf"{label}.*", report)[-1]
    return [
        tuple(map(float, pair)) for pair in re.findall(r"([-+]?[\d.]+) +\( *([-+]?[\d.]+)", row)
    ]


def import_matches(log, match_directory):
    """Return match ids by file name. Remove matches with fewer than `MIN_ROLL_COUNT` rolls."""
    match_ids = {}
    for path in sorted(match_directory.glob("*.mat")):
        for match_id in import_paths(log, [path]).added_ids:
            match_ids[path.name] = match_id
    short_match_ids = {match.id for match in list_matches(log) if match.rolls < MIN_ROLL_COUNT}
    for match_id in short_match_ids:
        set_match_removed(log, match_id, True)
    return {
        file_name: match_id
        for file_name, match_id in match_ids.items()
        if match_id not in short_match_ids
    }


def compare_with_gnubg(scratch_directory, match_directory, cache_path=None):
    cache_path = cache_path or get_cache_directory() / "gnubg-analysis.json"
    gnubg_results = json.loads(cache_path.read_text()) if cache_path.exists() else {}
    log = EventLog(scratch_directory / "gammon.db")
    match_ids = import_matches(log, match_directory)
    compile_in_subprocess()
    start_time, start_seconds = time.perf_counter(), get_child_cpu_seconds()
    command = [sys.executable, "-m", "gammon", "--db", log.path, "analyse", "--all"]
    subprocess.run(command, check=True)
    elapsed_seconds, cpu_seconds = (
        time.perf_counter() - start_time,
        get_child_cpu_seconds() - start_seconds,
    )

    differences = []
    for file_name, match_id in match_ids.items():
        if file_name not in gnubg_results:
            gnubg_results[file_name] = analyse_with_gnubg(log, match_id, scratch_directory)
            cache_path.write_text(json.dumps(gnubg_results))
        gnubg_report = gnubg_results[file_name]["report"]
        for player, (gnubg_rate, _), (_, gnubg_luck) in zip(
            build_match_report(log, Timeline.load_match(log, match_id)).players,
            parse_gnubg_statistics(gnubg_report, "Error rate mEMG"),
            parse_gnubg_statistics(gnubg_report, "Luck total"),
            strict=True,
        ):
            error_rate = player.overall.error_rate
            luck = 100 * player.luck if player.is_match else player.luck
            differences.append(error_rate - abs(gnubg_rate))
            print(
                f"{file_name:20} error rate {error_rate:5.1f} (gnubg {abs(gnubg_rate):5.1f}), "
                f"luck {luck:+6.1f} (gnubg {gnubg_luck:+6.1f})"
            )
    absolute_differences = [abs(difference) for difference in differences]
    print(
        f"Error rates differ by {statistics.fmean(absolute_differences):.2f} on average and "
        f"{statistics.median(absolute_differences):.2f} at the median; "
        f"bias {statistics.fmean(differences):+.2f}"
    )
    core_count = os.cpu_count()
    gnubg_seconds = sum(gnubg_results[file_name]["cpu_seconds"] for file_name in match_ids)
    print(
        f"analyse --all: {elapsed_seconds:.1f} s, {cpu_seconds:.1f} s of CPU, "
        f"{cpu_seconds / elapsed_seconds:.2f} of {core_count} cores busy"
    )
    print(
        f"gnubg: {gnubg_seconds:.0f} s of CPU, {gnubg_seconds / cpu_seconds:.1f} times ours; "
        f"{gnubg_seconds / core_count / elapsed_seconds:.1f} times by the clock on equal threads"
    )


def measure_queries(scratch_directory, path=None):
    path = path or scratch_directory / "gammon.db"
    if not path.exists():
        build_analysed_history(path)
    log = EventLog(path)
    players = PlayerRegistry(log)
    player = players.find_player(PLAYER_NAME)
    queries = {
        "PR of every match": lambda: ratings.query_match_prs(log),
        "PR of every player": lambda: ratings.query_player_statistics(log, players),
        "one player's report": lambda: ratings.query_skill_report(log, players, player),
        "one player's luck": lambda: ratings.query_total_luck(log, players, player, "app"),
        "drill counts": lambda: count_own_puzzles(log, players, LearningProgress(log)),
        "pending games": lambda: list_pending_games(log),
    }
    mistake_filters = {
        "all": MistakeFilter(),
        "of any size": MistakeFilter(min_loss=0),
        "one player's": MistakeFilter(player),
        "cube, this year": MistakeFilter(player, "cube", games=GameFilter(period="year")),
        "none found": MistakeFilter(player, min_loss=0, score="crawford"),
    }
    for title, mistake_filter in mistake_filters.items():
        for order in ("worst", "newest"):
            queries[
                f"mistakes, {title}, {order} first"
            ] = lambda query_filter=mistake_filter, order=order: (
                search_mistakes(log, players, query_filter, PAGE_SIZE, order),
                count_mistakes(log, players, query_filter),
            )
    for title, run_query in queries.items():
        durations = timeit.repeat(run_query, "gc.enable()", time.process_time, REPETITION_COUNT, 1)
        print(f"{title}: {1000 * statistics.median(durations):.0f} ms of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_measurement = {"gnubg": compare_with_gnubg, "queries": measure_queries}[sys.argv[1]]
        run_measurement(Path(temporary_directory), *map(Path, sys.argv[2:]))
