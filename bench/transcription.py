"""Types match files into the transcription screen, and counts the keys. Needs a display.

    python -m bench.transcription FILE...

It then corrects the first turn of a random match to 25, and goes on typing at that match's end.
"""

import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.study import measure_drawing, print_durations
from gammon.application.exporter import export_match
from gammon.application.transcription.details import read_match_details, start_transcription
from gammon.events.log import EventLog
from gammon.importing.importer import import_paths
from gammon.projections.actions import list_actions
from gammon.projections.profile import PlayerRegistry
from gammon.projections.timeline import Timeline
from gammon.ui.context import ScreenId
from gammon.ui.desktop import get_switch_interval
from tests.helpers.driver import Driver
from tests.helpers.transcription import (
    create_random_transcription,
    generate_action_keys,
    generate_match_keys,
)

STARTUP_SECONDS = 6  # the window builds its screens and loads the engine
LONG_MATCH_LENGTH = 25
RETYPED_ACTION_COUNT = 60


def type_keys(window, keys):
    """Return each key's drawing time, and each roll's time until its ranked plays are drawn."""
    screen, key_durations, ranking_durations = window.screen, [], []
    for key in keys:
        start_time, start_cpu_time = time.perf_counter(), time.process_time()
        draft = screen.editor.draft
        key_durations.append(measure_drawing(window, partial(screen.interpreter.press_key, key)))
        assert not screen.interpreter.error, screen.interpreter.error
        window.wait_until(lambda: not screen.editor.is_waiting)
        if screen.editor.draft not in (draft, None):
            durations = time.perf_counter() - start_time, time.process_time() - start_cpu_time
            ranking_durations.append([1000 * duration for duration in durations])
    return key_durations, ranking_durations


def export_moves(log, match_id):
    """Return the .mat export without its tags, which name the source."""
    lines = export_match(log, match_id, "mat").splitlines()
    return [line for line in lines if not line.startswith(";")]


def measure_file(window, path):
    app, source_log = window.app, EventLog(None)
    for source_id in import_paths(source_log, [path]).match_ids:
        timeline = Timeline.load_match(source_log, source_id)
        details = read_match_details(timeline, PlayerRegistry(source_log))
        match_id = start_transcription(app.log, app.players, details)
        app.show_screen(ScreenId.TRANSCRIPTION, match_id=match_id)
        keys = generate_match_keys(timeline, window.screen.editor)
        key_durations, ranking_durations = type_keys(window, keys)
        roll_count = sum(action.event.type == "rolled" for action in list_actions(timeline))
        is_equal = export_moves(app.log, match_id) == export_moves(source_log, source_id)
        print(
            f"{path.name}: {len(key_durations)} keys for {roll_count} turns, "
            f"{len(key_durations) / roll_count:.2f} a turn; "
            f"the export is {'the same' if is_equal else 'DIFFERENT'}"
        )
        print_durations("  a key", key_durations)
        print_durations("  its ranked plays", ranking_durations)


def measure_long_match(window):
    app = window.app
    match = create_random_transcription(app.log, LONG_MATCH_LENGTH, random.Random(1))
    actions = list_actions(match.timeline)
    show_screen = partial(app.show_screen, ScreenId.TRANSCRIPTION, match_id=match.id)
    print(f"a match to {LONG_MATCH_LENGTH}, of {len(actions)} actions:")
    print_durations("  opening it", [measure_drawing(window, show_screen)])
    first_roll_keys = list(generate_action_keys(actions[1], window.screen.editor))[:2]
    type_keys(window, ["Home", *first_roll_keys])
    print_durations("  a correction of its first turn", type_keys(window, ["Return"])[0])
    match.load_new_events()
    match.rebase_line(len(actions) - RETYPED_ACTION_COUNT, len(actions), [])
    show_screen()
    keys = (
        key
        for action in actions[-RETYPED_ACTION_COUNT:]
        for key in generate_action_keys(action, window.screen.editor)
    )
    print_durations("  a key at its end", type_keys(window, keys)[0])


if __name__ == "__main__":
    sys.setswitchinterval(get_switch_interval())
    with tempfile.TemporaryDirectory() as temporary_directory:
        driver = Driver(Path(temporary_directory, "gammon.db"))
        driver.app.change_settings(background_analysis=False)
        deadline = time.perf_counter() + STARTUP_SECONDS
        driver.wait_until(lambda: time.perf_counter() > deadline)
        driver.wait_until_idle()
        for argument in sys.argv[1:]:
            measure_file(driver, Path(argument))
        measure_long_match(driver)
        driver.close_window()
