"""Measures the study screens on 10,000 analysed games. Needs a display.

    python -m bench.study [FILE]

FILE is a history from `bench.analysed_history`, to which a few matches are added. Without it one
is built, which takes about a minute.
"""

import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.analysed_history import build_analysed_history
from gammon.analysis.batch import analyse_match
from gammon.analysis.collections import save_position
from gammon.analysis.mistakes import search_mistakes
from gammon.engine.results import MASTER_DEPTH
from gammon.lessons.puzzles import create_mistake_puzzles
from gammon.play.computer import simulate_games
from gammon.ui.context import ScreenId
from gammon.ui.desktop import get_switch_interval
from tests.helpers.driver import Driver
from tests.helpers.transcription import create_random_transcription

MATCH_LENGTH = 7
STARTUP_SECONDS = 6  # the window builds its screens while it is idle
SAVED_POSITION_COUNT = 500
STEP_COUNT = 300
STEP_INTERVAL_SECONDS = 0.03  # the key repeat interval
QUEUED_GAME_COUNT = 60


def measure_drawing(window, action):
    """Return the elapsed and the CPU milliseconds until the X server has drawn the result."""
    start_time, start_cpu_time = time.perf_counter(), time.thread_time()
    action()
    window.root.update()
    window.root.winfo_pointerx()
    return 1000 * (time.perf_counter() - start_time), 1000 * (time.thread_time() - start_cpu_time)


def format_percentiles(durations):
    sorted_durations = sorted(durations)
    median, percentile_95 = (
        sorted_durations[len(sorted_durations) * percentile // 100] for percentile in (50, 95)
    )
    return f"median {median:.1f}, 95% {percentile_95:.1f}, worst {sorted_durations[-1]:.1f}"


def measure_screens(window, match_id, mistakes):
    app = window.app
    arguments_by_screen = {
        ScreenId.MISTAKES: {},
        ScreenId.COLLECTIONS: {},
        ScreenId.REVIEW: {"match_id": match_id},
        ScreenId.MATCH_REPORT: {"match_id": match_id},
        ScreenId.TRANSCRIPTION_FORM: {},
        ScreenId.TRANSCRIPTION: {"match_id": match_id},
        ScreenId.EDITOR: {"position_record": mistakes[0].record},
        ScreenId.DRILL: {"puzzles": create_mistake_puzzles(mistakes)},
    }
    for screen_id, arguments in arguments_by_screen.items():
        duration_labels = []
        for _ in range(2):
            app.show_screen(ScreenId.ABOUT)
            window.wait_until_idle()
            durations = measure_drawing(window, partial(app.show_screen, screen_id, **arguments))
            duration_labels.append("{:.0f} ms ({:.0f} of CPU)".format(*durations))
        print("{}: first {}, again {}".format(screen_id.name.lower(), *duration_labels))


def measure_searches(window):
    window.app.show_screen(ScreenId.MISTAKES)
    screen, generator, durations = window.screen, random.Random(1), []
    options = {
        "category": [None, "checker", "cube"],
        "position_type": [None, "opening", "race"],
        "period": ["all", "year"],
    }
    for field_name, values in list(options.items()) * 12:
        screen.filter_button.set_values(**{field_name: generator.choice(values)})
        durations.append(measure_drawing(window, screen.update_view))
    print_durations("a search", durations)


def measure_steps(window, match_id, title):
    window.app.review_match(match_id)
    window.process_events()
    durations = []
    for _ in range(STEP_COUNT):
        durations.append(measure_drawing(window, window.screen.shortcuts["Right"]))
        deadline = time.perf_counter() + STEP_INTERVAL_SECONDS
        window.wait_until(lambda: time.perf_counter() > deadline)
    print_durations(title, durations)


def print_durations(title, durations):
    elapsed_summary, cpu_summary = map(format_percentiles, zip(*durations))
    print(f"{title}, in ms: {elapsed_summary} (CPU: {cpu_summary})")


def run_benchmark(path):
    sys.setswitchinterval(get_switch_interval())
    if not path.exists():
        build_analysed_history(path)
    window = Driver(path)
    app = window.app
    app.change_settings(background_analysis=False)
    match = create_random_transcription(app.log, MATCH_LENGTH, random.Random(1))
    analyse_match(app.log, match.timeline, MASTER_DEPTH)
    deadline = time.perf_counter() + STARTUP_SECONDS
    window.wait_until(lambda: time.perf_counter() > deadline)
    mistakes = search_mistakes(app.log, app.players, limit=100 * SAVED_POSITION_COUNT)[::100]
    for index, mistake in enumerate(mistakes):
        save_position(app.log, mistake.record, f"Collection {index % 10}", "A note", ["a tag"])
    measure_screens(window, match.id, mistakes)
    measure_searches(window)
    measure_steps(window, match.id, "a step in Review")
    list(simulate_games(app.log, "backgammon", "beginner", QUEUED_GAME_COUNT))
    app.change_settings(background_analysis=True)
    window.wait_until(lambda: app.analysis_queue.status.completed_count)
    measure_steps(window, match.id, "a step while the queue runs")
    print(f"games still in the queue: {app.analysis_queue.status.remaining_count}")
    window.close_window()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_benchmark(Path(sys.argv[1]) if sys.argv[1:] else Path(temporary_directory, "gammon.db"))
