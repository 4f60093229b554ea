"""Measures Learn's screens and trainers on 10,000 analysed games. Needs a display.

    python -m bench.learn [FILE]

FILE is a history from `bench.analysed_history`, to which answers are added. Without it one is
built, which takes about a minute.
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.analysed_history import build_analysed_history
from bench.study import STARTUP_SECONDS, measure_drawing, print_durations
from gammon.analysis.mistakes import search_mistakes
from gammon.events.log import EventLog
from gammon.events.profile import LEARNING, DrillAnswered
from gammon.events.training import TrainerAnswered
from gammon.lessons.puzzles import OWN_MISTAKES, create_mistake_puzzles
from gammon.lessons.trainers import list_trainers
from gammon.projections.profile import PlayerRegistry
from gammon.rules.variants import BACKGAMMON, NARDE
from gammon.ui.context import ScreenId
from gammon.ui.desktop import get_switch_interval
from tests.helpers.driver import Driver

ANSWER_COUNT = 1000  # in drills, and again in a trainer
PUZZLE_COUNT = 20


def add_answers(log):
    mistakes = search_mistakes(log, PlayerRegistry(log), OWN_MISTAKES, ANSWER_COUNT)
    events = [
        DrillAnswered(puzzle=puzzle.id, right=True) for puzzle in create_mistake_puzzles(mistakes)
    ]
    fields = dict(trainer="pip_count", variant="backgammon", score="money", right=True)
    events += [
        TrainerAnswered(**fields, puzzle=number, milliseconds=number)
        for number in range(ANSWER_COUNT)
    ]
    with log.begin_transaction():
        log.append_events(LEARNING, log.get_stream_version(LEARNING), events)


def measure_screens(window):
    for title, screen_id, arguments in (
        ("learn", ScreenId.LEARN, {}),
        ("lesson", ScreenId.LESSON, {"lesson_id": "opening"}),
        *((page, ScreenId.REFERENCE, {"page": page}) for page in ("rules", "scores", "glossary")),
        ("trainer", ScreenId.DRILL, {"trainer": list_trainers(BACKGAMMON)[0]}),
    ):
        labels = []
        for _ in range(2):
            window.app.show_screen(ScreenId.ABOUT)
            window.wait_until_idle()
            show_screen = partial(window.app.show_screen, screen_id, **arguments)
            labels.append("{:.0f} ms ({:.0f} of CPU)".format(*measure_drawing(window, show_screen)))
        print("{}: first {}, again {}".format(title, *labels))


def measure_trainer(window, trainer):
    window.app.show_screen(ScreenId.DRILL, trainer=trainer)
    durations = []
    for _ in range(PUZZLE_COUNT):
        window.wait_until_idle()
        durations.append(measure_drawing(window, window.screen.shortcuts["n"]))
    print_durations(f"the next {trainer.variant.name} {trainer.kind}", durations)


def run_benchmark(path):
    sys.setswitchinterval(get_switch_interval())
    if not path.exists():
        build_analysed_history(path)
    log = EventLog(path)
    if not log.get_stream_version(LEARNING):
        add_answers(log)
    log.close()
    window = Driver(path)
    window.app.change_settings(background_analysis=False)
    deadline = time.perf_counter() + STARTUP_SECONDS
    window.wait_until(lambda: time.perf_counter() > deadline)
    measure_screens(window)
    for trainer in list_trainers(BACKGAMMON) + list_trainers(NARDE):
        measure_trainer(window, trainer)
    window.close_window()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_benchmark(Path(sys.argv[1]) if sys.argv[1:] else Path(temporary_directory, "gammon.db"))
