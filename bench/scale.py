"""Benchmarks every command and screen on a large history. Requires a display.

Usage: `python -m bench.scale [--analysed] [--directory PATH] [GAME_COUNT...]`; the default is 0,
1,000 and 10,000. With `--directory`, the histories are kept there and reused by later runs.
"""

import argparse
import functools
import json
import random
import sys
import tempfile
import threading
import time
from pathlib import Path

from bench.analysed_history import build_analysed_history
from bench.common import format_durations, measure_command, measure_seconds
from bench.window import measure_launch
from gammon.application.maintenance import rebuild_tables
from gammon.events.dice import generate_seed
from gammon.events.log import EventLog
from gammon.play.computer import simulate_games
from gammon.play.profile import change_settings
from gammon.projections.tables import update_projections
from gammon.ui.context import ScreenId
from gammon.ui.desktop import get_switch_interval
from gammon.ui.navigation import SECTION_TITLES
from tests.helpers.driver import Driver
from tests.helpers.matches import choose_random_command, start_match

SAMPLE_COUNT = 100
MOVE_COUNT = 300
IDLE_WAIT_SECONDS = 0.12  # the minimum duration of Driver.wait_until_idle


@functools.cache
def simulate_samples(variant):
    """Return the event streams of SAMPLE_COUNT games, and print the size of one."""
    log = EventLog(None)
    match_ids = list(simulate_games(log, variant, "intermediate", SAMPLE_COUNT))
    [(database_size,)] = log.query_rows(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    )
    print(f"a game of {variant} takes {database_size / SAMPLE_COUNT / 1000:.1f} KB")
    return [list(log.read_stream(match_id)) for match_id in match_ids]


def build_history(path, game_count):
    """Store `game_count` copies of the samples at `path`, each with a unique id."""
    simulate_samples("narde")  # called only to print the size per game
    samples = simulate_samples("backgammon")
    log = EventLog(path)
    with log.begin_transaction():
        for index in range(game_count):
            log.append_stored_events(generate_seed()[:10], 0, samples[index % len(samples)])
    update_projections(log)
    log.close()


def measure_moves(path):
    """Print the append latency of the log at `path`, and return its event count."""
    log, rng = EventLog(path), random.Random(1)
    change_settings(log, background_analysis=False)
    match = start_match(log, length=25)
    durations = [
        measure_seconds(match.execute_command, choose_random_command(match.state, rng, 0))
        for _ in range(MOVE_COUNT)
    ]
    print(f"  storing a move: {format_durations(durations)}")
    rebuild_thread = threading.Thread(target=lambda: rebuild_tables(EventLog(path)))
    rebuild_thread.start()
    durations = []
    while not durations or (rebuild_thread.is_alive() and not match.state.finished):
        durations.append(
            measure_seconds(match.execute_command, choose_random_command(match.state, rng, 0))
        )
        time.sleep(0.05)
    rebuild_thread.join()
    print(f"  storing a move during a rebuild: {format_durations(durations)}")
    event_count = log.get_last_position()
    update_projections(log)
    log.close()
    return event_count


def measure_commands(path, event_count):
    for arguments in (
        ["history"],
        ["history", "--json"],
        ["results"],
        ["dice"],
        ["rebuild"],
        ["backup", f"{path}.copy"],
        ["verify"],
    ):
        seconds, megabytes, _ = measure_command("--db", path, *arguments)
        rate_text = (
            f", {event_count / seconds:,.0f} events a second" if arguments == ["rebuild"] else ""
        )
        label = " ".join(arguments).removesuffix(f" {path}.copy")
        print(f"  gammon {label}: {seconds:.2f} s, {megabytes:.0f} MB{rate_text}", flush=True)


def measure_screens(path):
    print(f"  window: {json.dumps(measure_launch(path))}")
    window = Driver(path)
    window.wait_until_idle()

    def show_section(section):
        window.app.show_section(section)
        window.root.update_idletasks()

    for section in SECTION_TITLES:
        timing_texts = []
        for _ in range(2):
            display_ms = 1000 * measure_seconds(show_section, section)
            background_ms = 1000 * max(
                measure_seconds(window.wait_until_idle) - IDLE_WAIT_SECONDS, 0
            )
            timing_texts.append(f"{display_ms:.0f} ms (+{background_ms:.0f} for the rest)")
            window.app.show_screen(ScreenId.ABOUT)
        print(f"  {section.name.lower()}: first {timing_texts[0]}, again {timing_texts[1]}")
    window.close_window()


def run_benchmark(directory, game_counts, is_analysed):
    sys.setswitchinterval(get_switch_interval())
    for game_count in game_counts:
        path = directory / f"{game_count}{'-analysed' * is_analysed}.db"
        if not path.exists():
            (build_analysed_history if is_analysed else build_history)(path, game_count)
        print(f"{game_count:,} games:")
        measure_commands(path, measure_moves(path))
        measure_screens(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game_counts", nargs="*", type=int, default=[0, 1000, 10_000])
    parser.add_argument("--analysed", action="store_true", help="store an analysis of every game")
    parser.add_argument("--directory", type=Path, help="an existing directory for the histories")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_benchmark(
            options.directory or Path(temporary_directory), options.game_counts, options.analysed
        )
