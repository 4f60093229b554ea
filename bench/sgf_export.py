"""Exported .sgf files checked by gnubg: `python -m bench.sgf_export [MATCH_COUNT]`.

gnubg loads each random match, reports its score and saves it again; that copy must convert to
the same events, with the same notes on plays and cube actions.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from bench import gnubg
from gammon.formats.record import Play, PositionSetup
from gammon.formats.record_builder import build_match_record
from gammon.formats.writers.sgf import WRITER
from gammon.importing.conversion import convert_record
from tests.helpers.formats import generate_matches, read_record

DEFAULT_MATCH_COUNT = 300
SETTINGS = "set display off\nset confirm default yes\nset automatic game off\n"
SEPARATOR_COMMAND, SEPARATOR_OUTPUT = "show delay\n", "The delay is set"
WARNING_PATTERN = re.compile(r"(?i)warning|invalid|unrecogni|illegal|error|critical|assert|\.sgf:")
NOTE = "A note with [brackets], a \\ and «Юникод»\non two lines"


def annotate_record(record, rng):
    """Add notes and metadata to `record`, and mark 1% of its plays as illegal."""
    record.metadata = record.metadata._replace(event=NOTE[:24], ratings=(1612.5, None))
    for game in record.games:
        for index, action in enumerate(game.actions[:-1]):
            if isinstance(action, Play) and action.hops and rng.random() < 0.01:
                action = action._replace(is_illegal=True)
            if not isinstance(action, PositionSetup) and rng.random() < 0.05:
                action = action._replace(comment=NOTE)
            game.actions[index] = action


def check_exports(match_count, directory):
    rng, cases, commands = random.Random(1), [], SETTINGS + SEPARATOR_COMMAND
    for index, match in enumerate(generate_matches(match_count, seed=1)):
        record = build_match_record(match.log, match.id)
        annotate_record(record, rng)
        path, copy_path = directory / f"{index}.sgf", directory / f"{index}-copy.sgf"
        path.write_text(WRITER.write_match(record), encoding="utf-8")
        # gnubg opens a file with a single play at that play, so `next` steps to the end.
        commands += f"load match {path}\nsave match {copy_path}\nnext 9\nshow score\n"
        commands += SEPARATOR_COMMAND
        cases.append((record, match.state.score, copy_path))
    _, *reports = gnubg.run_script(commands).split(SEPARATOR_OUTPUT)
    matching_count = identical_count = 0
    for (record, score, copy_path), report in zip(cases, reports):
        scores = re.findall(r"is: Ann (\d+), Bob (\d+)", report)
        if scores[-1:] == [tuple(map(str, score))] and not WARNING_PATTERN.search(report):
            matching_count += 1
        else:
            print(f"{WRITER.write_match(record)}Expected {score}, got: {report}")
        converted_copy, converted_original = convert_record(
            read_record(copy_path.read_bytes())
        ), convert_record(record)
        identical_count += (converted_copy.events, converted_copy.notes) == (
            converted_original.events,
            converted_original.notes,
        )
    print(
        f"gnubg reads {matching_count} of {match_count} matches with no warning and the same score"
    )
    print(f"{identical_count} of {match_count} come back from gnubg with the same events and notes")
    return matching_count == match_count


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        requested_match_count = int(sys.argv[1]) if sys.argv[1:] else DEFAULT_MATCH_COUNT
        sys.exit(not check_exports(requested_match_count, Path(temporary_directory)))
