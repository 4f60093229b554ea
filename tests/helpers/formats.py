"""Match generators and parsing helpers for the reader and writer tests."""

import random

from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.formats.decoding import TextDecoder
from gammon.formats.record import MatchRecord, Play
from gammon.formats.record_builder import build_match_record
from gammon.formats.registry import find_reader
from gammon.importing.conversion import convert_record
from gammon.rules.notation import format_play
from gammon.rules.position import Position, ScoringContext
from gammon.rules.variants import BACKGAMMON
from tests.helpers.matches import load_cases, parse_board, play_random_match, start_match


def read_records(data):
    data = data.encode() if isinstance(data, str) else data
    if not (reader := find_reader(data)):
        raise GammonError("data is in no known format")
    return list(reader.read_matches(data, TextDecoder()))


def read_record(data):
    (record,) = read_records(data)
    return record


def get_score(record):
    return record.source.timeline.state.score


def list_plays(record):
    return [
        "illegal" if action.is_illegal else format_play(action.steps)
        for game in record.games
        for action in game.actions
        if isinstance(action, Play)
    ]


def is_accepted(data):
    """Return whether `data` is read and converted; any error but `GammonError` propagates."""
    try:
        for record in read_records(data):
            if isinstance(record, MatchRecord):
                convert_record(record)
    except GammonError:
        return False
    return True


def generate_matches(match_count, seed):
    """Yield `match_count` random finished matches of varied length, variant, rules and position."""
    generator, log = random.Random(seed), EventLog(None)
    boards = [parse_board(case) for case in load_cases("backgammon-moves.jsonl.gz")[:300]]
    for index in range(match_count):
        match_length, side, position = (
            generator.choice([0, 0, 1, 3, 5]),
            generator.randrange(2),
            None,
        )
        if index % 3 == 2:
            owner, score = generator.choice(["centre", "me", "opp"]), (
                match_length // 2,
                match_length // 3,
            )
            scoring_context = ScoringContext(
                1 if owner == "centre" else 2, owner, match_length, score
            )
            position = Position(
                BACKGAMMON,
                generator.choice(boards),
                generator.choice([None, (5, 2)]),
                scoring_context,
            )
        options = dict(
            length=match_length,
            dice="typed",
            variant="nackgammon" if index % 6 == 1 else "backgammon",
            jacoby=not match_length and not position and generator.random() < 0.5,
            doubling=index % 6 != 3,
            first_move="white" if index % 12 == 4 else "opening_roll",
        )
        match = start_match(log, position, side if position else 0, **options)
        yield play_random_match(match, generator, generator.choice([0.002, 0.01, 0.05]))


def generate_records(match_count, seed):
    return [
        build_match_record(match.log, match.id) for match in generate_matches(match_count, seed)
    ]
