"""Builds long match files, and moves matches between histories."""

import copy
import functools
import random
from datetime import datetime, timedelta

from gammon.application.exporter import export_match
from gammon.application.maintenance import find_integrity_errors
from gammon.events.log import EventLog
from gammon.formats.record import ClaimedResult, MatchMetadata, Play
from gammon.formats.record_builder import build_match_record
from gammon.formats.registry import load_writers
from gammon.play import commands
from gammon.projections.actions import list_actions
from gammon.rules.board import swap_sides
from gammon.rules.turn import begin_turn, generate_plays
from gammon.rules.variants import BACKGAMMON
from tests.helpers import xg as xg_samples
from tests.helpers.importing import describe_games, import_content
from tests.helpers.matches import choose_random_command, start_match

START_TIME = datetime(2021, 3, 4, 19, 8)


def play_actions(match, rng, action_count, double_probability=0.08):
    for _ in range(action_count):
        if not match.state.finished:
            match.execute_command(choose_random_command(match.state, rng, double_probability))
    return match


def create_record(play_counts=(24, 24, 24), seed=1, names=("Ann", "Bob"), **metadata):
    """Return a match to 7 in which White wins a point by resignation after each count of plays."""
    record = copy_record(_play_record(tuple(play_counts), seed))
    record.names, record.gammon_id = names, ""
    record.metadata = MatchMetadata(**{"started": START_TIME, **metadata})
    return record


@functools.cache
def _play_record(play_counts, seed):
    log = EventLog(None)
    match = start_match(log, length=7, dice="imported")
    for index, play_count in enumerate(play_counts):
        rng = random.Random(f"{seed} {index}")  # a longer game continues a shorter one
        if index:
            match.execute_command(commands.StartNextGame())
        for turn_index in range(play_count):
            dice = tuple(rng.sample(range(1, 7), 2))
            match.execute_command(commands.Roll(dice, side=turn_index % 2))
            plays = [steps for steps, _ in generate_plays(match.state.turn)]
            match.execute_command(commands.Move(min(plays, key=_count_hits), end_turn=True))
        match.execute_command(commands.Concede(1, 1))
    return build_match_record(log, match.id)


def _count_hits(steps):
    return sum(step.hit for step in steps)


def copy_record(record):
    record = copy.copy(record)
    record.games = [copy.copy(game) for game in record.games]
    for game in record.games:
        game.actions = list(game.actions)
    return record


def select_games(record, start, stop=None):
    record = copy_record(record)
    record.games = record.games[start:stop]
    return record


def change_last_play(record, game_index=0):
    """Return `record` with another legal play at the end of one game."""
    record = copy_record(record)
    *_, previous_play, play = record.games[game_index].actions
    turn = begin_turn(BACKGAMMON.rule_set, swap_sides(previous_play.result), play.dice)
    steps, board = next(other for other in generate_plays(turn) if other[1] != play.result)
    hops = tuple((step.source, step.target) for step in steps)
    record.games[game_index].actions[-1] = Play(play.side, play.dice, hops, board, steps=steps)
    return record


def change_last_result(record, winner, points=1):
    record = copy_record(record)
    record.games[-1].result = ClaimedResult(winner, points, "resigned", points)
    return record


def swap_record_sides(record):
    record = copy_record(record)
    record.names = record.names[::-1]
    for game in record.games:
        game.score = game.score[::-1]
        game.actions = [action._replace(side=1 - action.side) for action in game.actions]
        game.result = game.result and game.result._replace(winner=1 - game.result.winner)
    return record


def write_record(record, format_name="mat"):
    if format_name != "xg":
        return load_writers()[format_name].write_match(record)
    started = record.metadata.started
    day_number = (started.replace(tzinfo=None) - datetime(1899, 12, 30)) / timedelta(days=1)
    header = xg_samples.pack_match_header(record.names, record.config.length, day_number=day_number)
    return xg_samples.pack_archive([header, *xg_samples.pack_match(record)[1:]])


def import_records(log, directory, *records, format_name="mat"):
    contents = [write_record(record, format_name) for record in records]
    return import_content(log, directory, *contents)


def transfer_match(directory, source, target, format_name="jsonl"):
    """Import the export of the aggregate `source` into the history of the aggregate `target`."""
    report = import_content(target.log, directory, export_match(source.log, source.id, format_name))
    target.load_new_events()
    assert not report.failures and list(find_integrity_errors(target.log)) == []
    return report


def describe_match(match):
    return describe_games(build_match_record(match.log, match.id))


def correct_play(match, rng, min_index=0):
    """Replace a random play of `match` by another legal one, as a transcriber would."""
    alternatives = [
        (index, action, steps)
        for index, action in enumerate(list_actions(match.timeline))
        if index >= min_index
        and action.event.type == "rolled"
        and action.nodes[-1].event.type == "turn_ended"
        for steps, board in list(generate_plays(action.nodes[0].state.turn))[:2]
        if board != action.nodes[-2].state.current_board
    ]
    if alternatives:
        index, action, steps = rng.choice(alternatives)
        roll = commands.Roll(action.event.dice, action.event.side)
        match.rebase_line(index, index + 1, [[roll, commands.Move(steps, end_turn=True)]])
