"""The window's latency: launch, clicks, frames, hints, undo and memory. Needs a display.

Usage: python -m bench.window [clicks] [memory] [hints] [undo] [screens]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.common import (
    format_durations,
    load_cases,
    measure_seconds,
    parse_board,
    read_memory_megabytes,
)
from gammon.events.log import EventLog
from gammon.play.commands import AnswerResignation, Resign, Roll
from gammon.projections.tables import update_projections
from gammon.rules.position import Position, ScoringContext
from gammon.rules.variants import BACKGAMMON
from gammon.ui.context import ScreenId
from gammon.ui.desktop import get_switch_interval
from tests.helpers.driver import Driver
from tests.helpers.matches import choose_random_command, start_match

FRAME_INTERVAL_MS = 4
HINT_COUNT = 300
GAME_COUNT, PLAYER_COUNT = 10_000, 500


def measure_launch(path, **environment):
    arguments = [sys.executable, "-m", "bench.launch", str(time.time()), "--db", path]
    return json.loads(subprocess.check_output(arguments, env=os.environ | environment))


def measure_until_drawn(window, action, *arguments):
    """Return the seconds until the X server has drawn the result of `action`."""

    def run_and_flush():
        action(*arguments)
        window.root.update_idletasks()
        window.root.winfo_pointerx()

    return measure_seconds(run_and_flush)


def measure_clicks(window):
    click_durations, frame_gaps, timer_ids = [], [], []

    def click_targets(*targets):
        for target in targets:
            board, coordinates = window.screen.board, window.get_target_pixel(target)

            def send_click():
                board.event_generate("<Button-1>", **coordinates)
                board.event_generate("<ButtonRelease-1>", **coordinates)

            click_durations.append(measure_until_drawn(window, send_click))

    def record_frame(previous_time):
        current_time = time.perf_counter()
        if window.screen.controller.is_computer_deciding or window.screen.board.is_animating:
            frame_gaps.append(current_time - previous_time)
        timer_ids.append(window.root.after(FRAME_INTERVAL_MS, record_frame, current_time))

    for variant_title in ("Backgammon", "Long narde"):
        window.start_game(variant_title, "The computer", "Master", animation="fast")
        window.wait_until_idle()
        record_frame(time.perf_counter())
        window.play_to_end(click_targets, click_targets, window.click_button)
        window.root.after_cancel(timer_ids[-1])
    print(f"a click is drawn: {format_durations(click_durations)}")
    print(
        f"gaps between frames while the computer searches and moves: {format_durations(frame_gaps)}"
    )


def measure_hints(window):
    first_durations, final_durations = [], []
    for case in load_cases("backgammon-plays")[:HINT_COUNT]:
        scoring_context = ScoringContext(owner="centre")
        position = Position(BACKGAMMON, parse_board(case), tuple(case["dice"]), scoring_context)
        window.app.play_match(start_match(window.app.log, position).id)
        window.process_events()
        start_time = time.perf_counter()
        window.screen.request_hint()
        window.wait_until(lambda: window.screen.view_state.hint.analysis)
        first_durations.append(time.perf_counter() - start_time)
        window.wait_until(lambda: window.screen.view_state.hint.is_final)
        final_durations.append(time.perf_counter() - start_time)
    print(f"a hint's first answer: {format_durations(first_durations)}")
    print(f"its final answer: {format_durations(final_durations)}")


def measure_undo(window):
    log, generator = window.app.log, random.Random(1)
    match = start_match(log, length=25)
    with log.begin_transaction():
        for _ in range(5000):
            for _ in range(2):
                may_advance = max(match.state.score) < 20 or generator.random() < 0.5
                if not match.state.finished and may_advance:
                    match.execute_command(choose_random_command(match.state, generator, 0))
            match.undo_action()
    duration = measure_until_drawn(window, window.app.play_match, match.id)
    print(f"opening a match of {match.timeline.version:,} events: {1000 * duration:.0f} ms")
    window.wait_until_idle()
    undo_action = window.screen.controller.undo_action
    durations = [measure_until_drawn(window, undo_action) for _ in range(300)]
    print(f"undo there: {format_durations(durations)}")


def measure_memory(window):
    generator, memory_samples = random.Random(2), []
    window.app.change_settings(animation="instant", tutor="off")
    for game_index in range(201):
        window.app.play_match(start_match(window.app.log, level="intermediate").id)
        while not window.state.result:
            window.wait_for_human_turn()
            if not window.state.result:
                window.screen.submit_command(choose_random_command(window.state, generator, 0.2))
        if game_index % 50 == 0:
            memory_samples.append(round(read_memory_megabytes("VmRSS")))
    print(f"megabytes after every 50 games: {memory_samples}")
    window.app.review_match(window.screen.match.id)
    for section in (ScreenId.RESULTS, ScreenId.DICE):
        window.wait_until_idle()
        window.app.show_section(section)
    window.wait_until_idle()
    print(f"and after a review and the charts: {read_memory_megabytes():.0f}")


def measure_screens(window):
    """Half of the games are between the two players whose running score is shown."""
    app, log = window.app, window.app.log
    app.change_settings(background_analysis=False)
    with log.begin_transaction():
        samples = [start_match(log, names=("Ann", "Bob"), first_side=0)] * PLAYER_COUNT
        samples += [
            start_match(log, names=("Ann", f"Player {index}"), first_side=0)
            for index in range(PLAYER_COUNT)
        ]
        for match in set(samples):
            match.execute_command(Resign(1))
            match.execute_command(AnswerResignation(True))
        for index in range(GAME_COUNT):
            stored_events = log.read_stream(samples[index % len(samples)].id)
            log.append_stored_events(f"{index:010}", 0, list(stored_events))
    update_projections(log)
    window.wait_until_idle()
    for name, show_screen in {
        "New game": partial(app.show_screen, ScreenId.NEW_GAME),
        "Play": partial(app.play_match, start_match(log).id),
        "Settings": partial(app.show_screen, ScreenId.SETTINGS),
        "Welcome": partial(app.show_screen, ScreenId.WELCOME),
    }.items():
        start_seconds = time.thread_time()
        duration = measure_until_drawn(window, show_screen)
        cpu_seconds = time.thread_time() - start_seconds
        print(
            f"{name} first shows in {1000 * duration:.0f} ms ({1000 * cpu_seconds:.0f} ms of CPU)"
        )
        window.wait_until_idle()


MEASUREMENTS = {
    "clicks": measure_clicks,
    "memory": measure_memory,
    "hints": measure_hints,
    "undo": measure_undo,
    "screens": measure_screens,
}


def run_benchmark(directory):
    sys.setswitchinterval(get_switch_interval())
    path, environment = directory / "gammon.db", {"XDG_CACHE_HOME": str(directory / "cache")}
    print(f"first launch ever: {measure_launch(path, **environment)}")
    start_match(EventLog(path)).execute_command(Roll())
    for _ in range(3):
        print(f"a later launch, into a game: {measure_launch(path, **environment)}")
    window = Driver(path)
    window.wait_until_idle()
    for name in sys.argv[1:] or MEASUREMENTS:
        MEASUREMENTS[name](window)
    window.close_window()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_benchmark(Path(temporary_directory))
