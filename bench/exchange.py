"""Measures import speed, and validates position ids and exports against GNU Backgammon.

Usage: python -m bench.exchange [--short] [--matches DIRECTORY] [--only {imports,moves,gnubg}]

Generating 1,000 matches takes minutes, so --matches keeps them in DIRECTORY for the next run.
"""

import argparse
import contextlib
import itertools
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from bench import gnubg
from bench.common import GAMMON_COMMAND, format_durations, load_cases, parse_board
from gammon.application.exporter import export_match
from gammon.engine.search import Engine
from gammon.events.log import EventLog
from gammon.events.match_config import MatchConfig, PlayerConfig
from gammon.formats.position_ids import format_gnubg_id, format_xgid, parse_position_id
from gammon.importing.importer import import_paths
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import StartNextGame
from gammon.play.computer import choose_computer_command
from gammon.rules.position import Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import BACKGAMMON
from gammon.ui.desktop import get_switch_interval
from tests.helpers.matches import choose_random_command, play_random_match, start_match

LARGE_FILE_SIZE = 9_700_000
MOVE_INTERVAL_SECONDS = 0.05
# Prints the peak memory of the command's process and of its largest worker process.
MEASURED_COMMAND = """
import atexit, resource, sys, bench.common, gammon.cli
atexit.register(lambda: print(bench.common.read_memory_megabytes(),
    resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024, file=sys.stderr))
gammon.cli.main()
"""


def check_position_ids(rng):
    records = []
    for case in load_cases("backgammon-plays"):
        match_length, cube_owner = rng.choice([0, 7, 25]), rng.choice(["centre", "me", "opp"])
        score = rng.randrange(match_length or 1), rng.randrange(match_length or 1)
        is_crawford = cube_owner == "centre" and match_length - 1 in score and score[0] != score[1]
        is_jacoby = not match_length and rng.random() < 0.5
        cube_value = 1 if cube_owner == "centre" else 2
        scoring_context = ScoringContext(
            cube_value, cube_owner, match_length, score, is_crawford, is_jacoby
        )
        dice = rng.choice([None, (max(case["dice"]), min(case["dice"]))])
        position = Position(BACKGAMMON, parse_board(case), dice, scoring_context)
        records.append(PositionRecord(position, rng.randrange(2)))
    commands = "".join(f"set xgid {format_xgid(record)}\nshow delay\n" for record in records)
    setup_commands = (
        "set player 0 human\nset player 1 human\nset automatic roll off\nset confirm default no\n"
    )
    matching_count = 0
    for record, output in zip(
        records, gnubg.run_script(setup_commands + commands).split("The delay is set")
    ):
        gnubg_id = ":".join(re.findall(r"Position ID: (\S+)\s+Match ID   : (\S+)", output)[-1])
        matching_count += (
            gnubg_id == format_gnubg_id(record) and parse_position_id(gnubg_id) == record
        )
    print(f"{matching_count} of {len(records)} positions agree with gnubg in both formats")


def check_exports(rng, directory, match_count):
    log, matching_counts = EventLog(None), {"mat": 0, "sgf": 0}
    for index in range(match_count):
        match = play_random_match(start_match(log, length=[0, 3, 5, 7][index % 4]), rng, 0.01)
        for format_name, load_command in (("mat", "import mat"), ("sgf", "load match")):
            path = directory / f"match.{format_name}"
            path.write_text(export_match(log, match.id, format_name))
            output = gnubg.run_script(f"{load_command} {path}\nshow score\n")
            score = tuple(map(int, re.findall(r"is: Ann (\d+), Bob (\d+)", output)[-1]))
            has_warning = re.search(r"(?i)warning|invalid|unrecogni|illegal", output)
            matching_counts[format_name] += score == match.state.score and not has_warning
    for format_name, matching_count in matching_counts.items():
        print(
            f"gnubg reads {matching_count} of {match_count} .{format_name} exports: "
            "no warning, same score"
        )


def generate_match_texts(match_count):
    """Yield `match_count` five-point computer-versus-computer matches as .mat text."""
    log, engine = EventLog(None), Engine()
    seats = tuple(PlayerConfig(player=name, level="intermediate") for name in ("ann", "bob"))
    for _ in range(match_count):
        match = MatchAggregate.start_match(
            log, MatchConfig(variant="backgammon", seats=seats, length=5)
        )
        while not (state := match.state).finished:
            command = (
                StartNextGame()
                if state.result
                else choose_computer_command(engine, state, match.id)
            )
            match.execute_command(command, by="computer")
        yield re.sub(r"; \[Gammon ID.*\n", "", export_match(log, match.id, "mat"))


def load_match_texts(directory, match_count):
    """Read `match_count` matches from `directory`, after generating those that it lacks."""
    directory.mkdir(parents=True, exist_ok=True)
    paths = [directory / f"{index}.mat" for index in range(match_count)]
    missing_paths = [path for path in paths if not path.exists()]
    for path, text in zip(missing_paths, generate_match_texts(len(missing_paths))):
        path.write_text(text)
    return [path.read_text() for path in paths]


def measure_import(label, log_path, path):
    start_time = time.perf_counter()
    command = [sys.executable, "-c", MEASURED_COMMAND, "--db", log_path, "import", path]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - start_time
    main_megabytes, worker_megabytes = map(float, process.stderr.split()[-2:])
    with contextlib.closing(EventLog(log_path)) as log:
        event_count = log.get_last_position()
    print(
        f"{label}: {process.stdout.strip()} {event_count:,} events, {seconds:.1f} s, "
        f"{main_megabytes:.0f} MB and {worker_megabytes:.0f} MB a worker"
    )


def measure_moves(label, log_path, is_importing):
    """Time each move of a game that is played until `is_importing` returns False."""
    rng, durations = random.Random(1), []
    with contextlib.closing(EventLog(log_path)) as log:
        match = start_match(log, length=25)
        while is_importing():
            if match.state.finished:
                match = start_match(log, length=25)
            command = choose_random_command(match.state, rng)
            due_time = time.perf_counter() + MOVE_INTERVAL_SECONDS
            time.sleep(MOVE_INTERVAL_SECONDS)
            match.execute_command(command)
            durations.append(time.perf_counter() - due_time)
    print(f"A move during an import {label}: {format_durations(durations)}")


def measure_imports(directory, match_texts):
    (match_directory := directory / "matches").mkdir()
    for file_count in sorted({100, len(match_texts)}):
        for index in range(file_count):
            (match_directory / f"{index}.mat").write_text(match_texts[index])
        measure_import(f"{file_count} files", directory / f"{file_count}.db", match_directory)
    measure_import("The same again", directory / f"{file_count}.db", match_directory)
    zip_path = shutil.make_archive(str(match_directory), "zip", match_directory)
    measure_import("The same as a zip", directory / "zip.db", zip_path)


def measure_large_file(directory, match_texts):
    path = directory / "large.mat"
    sizes = itertools.accumulate(map(len, match_texts))
    path.write_text(
        "".join(text for text, size in zip(match_texts, sizes) if size < LARGE_FILE_SIZE)
    )
    measure_import(f"One file of {path.stat().st_size / 1e6:.1f} MB", directory / "large.db", path)

    def import_in_thread():
        with contextlib.closing(EventLog(directory / "thread.db")) as log:
            import_paths(log, [path])

    for name in ("thread", "process"):
        EventLog(directory / f"{name}.db").close()
    sys.setswitchinterval(get_switch_interval())
    thread = threading.Thread(target=import_in_thread)
    thread.start()
    measure_moves("in a thread, as the window runs it", directory / "thread.db", thread.is_alive)
    command = [*GAMMON_COMMAND, "--db", directory / "process.db", "import", path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        measure_moves("by the command", directory / "process.db", lambda: process.poll() is None)


def run_benchmarks():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true")
    parser.add_argument("--matches", type=Path)
    parser.add_argument("--only", choices=["imports", "moves", "gnubg"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        match_directory = options.matches or directory / "generated"
        match_count = 100 if options.short else 1000
        if options.only in (None, "imports"):
            measure_imports(directory, load_match_texts(match_directory, match_count))
        if options.only in (None, "moves"):
            measure_large_file(directory, load_match_texts(match_directory, match_count))
        if options.only in (None, "gnubg"):
            check_position_ids(random.Random(1))
            check_exports(random.Random(2), directory, 8 if options.short else 200)


if __name__ == "__main__":
    run_benchmarks()
