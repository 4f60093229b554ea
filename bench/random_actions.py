"""Sends the window random actions, and fails on any exception. Needs a display.

Usage: python -m bench.random_actions [ACTION_COUNT] [SEED]
"""

import random
import sys
import tempfile
from pathlib import Path

from gammon.application.maintenance import find_integrity_errors
from tests.helpers.driver import Driver
from tests.helpers.matches import create_blundered_game, play_random_match, start_match
from tests.helpers.random_actions import perform_random_actions


def run_benchmark(path, action_count=20_000, seed=1):
    window, generator = Driver(path), random.Random(seed)
    log = window.app.log
    create_blundered_game(log)
    for variant in ("backgammon", "narde", "nackgammon", "tavla"):
        play_random_match(
            start_match(log, variant=variant, length=3), generator, undo_probability=0.01
        )
    window.start_game("The computer", "Casual", animation="fast", tutor="on")
    screen_counts = perform_random_actions(window, generator, action_count)
    errors = list(find_integrity_errors(log))
    print(
        f"{action_count:,} actions, {log.get_last_position():,} events, integrity errors: {errors}"
    )
    print(", ".join(f"{name} {count}" for name, count in screen_counts.most_common()))
    window.close_window()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        run_benchmark(Path(directory) / "gammon.db", *map(int, sys.argv[1:]))
