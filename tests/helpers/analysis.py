"""Helper functions for the analysis tests."""

import itertools
import json
import sys
import time

import psutil
from click.testing import CliRunner

from gammon.analysis.batch import analyse_match
from gammon.analysis.cache import load_match_analyses
from gammon.analysis.report import build_match_report
from gammon.analysis.trial_statistics import TrialStatistics
from gammon.cli import gammon
from gammon.engine.results import Probabilities
from gammon.play.commands import AnswerResignation, Resign
from gammon.processes import BACKGROUND_NICENESS
from gammon.projections.timeline import Timeline

TIMEOUT_SECONDS = 240  # allows for compiling the engine
# A race in which White trails; the correct cube action is no double.
LOST_RACE = {"me": {13: 5, 8: 5, 6: 5}, "opp": {6: 5, 5: 5, 4: 3}, "owner": "centre"}
# A race in which White trails by enough for a beaver, but might still win.
TRAILING_RACE = {"me": {8: 5, 6: 10}, "opp": {6: 10, 5: 5}, "owner": "centre"}


def analyse_decisions(match, depth=2):
    timeline = Timeline.load_match(match.log, match.id)
    analyse_match(match.log, timeline, depth)
    analyses = load_match_analyses(match.log, timeline, with_details=True)
    return [decision for analysis in analyses for decision in analysis.decisions]


def analyse_report(match, depth=2):
    analyse_decisions(match, depth)
    return build_match_report(match.log, Timeline.load_match(match.log, match.id))


def execute_commands(match, *commands):
    for command in commands:
        match.execute_command(command)
    return match


def resign_game(match, size=1):
    return execute_commands(match, Resign(size), AnswerResignation(True))


def invoke_cli(path, *arguments):
    arguments = ["--db", str(path), *map(str, arguments)]
    return CliRunner(mix_stderr=False).invoke(gammon, arguments, catch_exceptions=False)


def invoke_json(path, *arguments):
    result = invoke_cli(path, *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def is_background_priority(priority):
    if sys.platform == "win32":
        return priority == psutil.BELOW_NORMAL_PRIORITY_CLASS
    return priority >= BACKGROUND_NICENESS


def create_statistics(equities, standard_error, trial_count=324):
    """Return the statistics of independent alternatives."""
    comoment = standard_error**2 * trial_count * (trial_count - 1)
    indices = range(len(equities))
    return TrialStatistics(
        trial_count,
        tuple(equities),
        (Probabilities(0.5, 0, 0, 0.5, 0, 0),) * len(equities),
        tuple(tuple(comoment * (row == column) for column in indices) for row in indices),
    )


class ImmediateScheduler:
    """Runs every timer callback at the next poll, ignoring `delay_ms`."""

    def __init__(self):
        self._callbacks = {}
        self._timer_ids = map(str, itertools.count())

    def call_later(self, delay_ms, callback):
        timer_id = next(self._timer_ids)
        self._callbacks[timer_id] = callback
        return timer_id

    def cancel_timer(self, timer_id):
        del self._callbacks[timer_id]

    def run_until(self, condition):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)
            for timer_id in list(self._callbacks):
                self._callbacks.pop(timer_id, lambda: None)()
