"""A match rates the same whether it was transcribed, corrected or imported."""

import random

import pytest

from gammon.analysis.batch import analyse_match
from gammon.analysis.report import build_match_report
from gammon.application.exporter import export_match
from gammon.events.log import EventLog
from gammon.play.commands import AnswerDouble, Concede, Double, Move, Roll, StartNextGame
from gammon.play.decide import find_double_violation
from gammon.projections.timeline import Timeline
from gammon.rules.turn import generate_plays
from tests.helpers.importing import import_content
from tests.helpers.matches import start_match

TURN_COUNT = 8  # in each game, before a resignation


def choose_command(state, generator):
    if state.result:
        return StartNextGame()
    if state.is_doubled:
        return AnswerDouble(generator.random() < 0.7)
    if state.dice:
        steps, _ = generator.choice(list(generate_plays(state.turn)))
        return Move(steps, end_turn=True)
    if state.turn_number > TURN_COUNT:
        return Concede(state.side, 1)
    if not find_double_violation(state) and generator.random() < 0.1:
        return Double()
    return Roll(tuple(generator.sample(range(1, 7), 2)))


def compute_figures(log, match_id):
    timeline = Timeline.load_match(log, match_id)
    analyse_match(log, timeline, depth=0)
    players = build_match_report(log, timeline).players
    return [player._replace(worst_mistake=player.worst_mistake.loss) for player in players]


@pytest.mark.parametrize("seed", range(3))
def test_transcription_with_slips_rates_as_its_file_does(log, tmp_path, seed):
    match = start_match(EventLog(None), dice="imported", is_transcribed=True, length=3)
    generator = random.Random(seed)
    while not match.state.finished:
        command = choose_command(match.state, generator)
        match.execute_command(command)
        if isinstance(command, Move) and generator.random() < 0.3:
            match.undo_action()
            match.undo_turn_steps()
    [imported_id] = import_content(
        log, tmp_path, export_match(match.log, match.id, "mat")
    ).added_ids
    assert compute_figures(log, imported_id) == compute_figures(match.log, match.id)
