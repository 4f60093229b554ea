"""Sample match files, and helper functions to import them and inspect the history."""

import io
import itertools
import json
import zipfile
from pathlib import Path

from click.testing import CliRunner

from gammon.application.maintenance import find_integrity_errors
from gammon.cli import gammon
from gammon.formats.record import Play, UnplayedRoll
from gammon.formats.record_builder import build_match_record
from gammon.importing.importer import import_paths
from gammon.projections.history import list_matches

SAMPLE_DIRECTORY = Path(__file__).parent.parent / "import_samples"
PLAIN = """\
 5 point match

 Game 1
 Ann : 0                          Bob : 0
  1) 41: 13/9 24/23               64: 24/18 13/9
  2) 11: 8/7* 8/7 24/23 23/22     41: 25/21 9/8
  3) 65: 22/16 16/11               Doubles => 2
  4)  Takes                       21: 13/11 11/10
      Wins 2 points

 Game 2
 Ann : 2                          Bob : 0
  1)                              31: 8/5 6/5
  2)  Doubles => 2                 Drops
      Wins 1 point
"""
FIRST_GAME_OF_PLAIN = PLAIN[: PLAIN.index("\n Game 2")]
_file_numbers = itertools.count()


def format_tags(**tags):
    return "".join(f'; [{name.replace("_", " ")} "{value}"]\n' for name, value in tags.items())


def format_game(*rows, length=5):
    return f"{length} point match\nGame 1\nAnn : 0   Bob : 0\n" + "\n".join(rows)


def write_file(directory, content, encoding="utf-8"):
    path = directory / f"{next(_file_numbers)}.any"
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def pack_zip(contents_by_name, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in contents_by_name.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def import_content(log, directory, *contents, **options):
    return import_paths(log, [write_file(directory, content) for content in contents], **options)


def get_messages(report):
    return "\n".join(report.list_lines())


def invoke_command(log_path, *arguments):
    arguments = ["--db", str(log_path), *map(str, arguments)]
    return CliRunner(mix_stderr=False).invoke(gammon, arguments, catch_exceptions=False)


def query_json(log_path, command):
    return json.loads(invoke_command(log_path, command, "--json").stdout)


def get_only_record(log):
    """Assert that `log` has one match and no integrity errors, and return its record."""
    assert list(find_integrity_errors(log)) == []
    [row] = list_matches(log)
    return build_match_record(log, row.id)


def describe_games(record):
    """Return the games of `record`, normalised for notation and side assignment."""

    def describe_action(action):
        name = record.names[action.side]
        if isinstance(action, (Play, UnplayedRoll)):
            return name, sorted(action.dice), getattr(action, "result", None)
        return name, action[1]

    return [
        (
            game.number,
            dict(zip(record.names, game.score)),
            game.is_crawford,
            [describe_action(action) for action in game.actions],
            game.result and (record.names[game.result.winner], game.result.points),
        )
        for game in record.games
    ]


def list_comments(record):
    items = (item for game in record.games for item in (game, *game.actions, game.result))
    return [item.comment for item in items if item and item.comment]
