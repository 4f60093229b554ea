"""Which of two accounts of a game prevails."""

import random

from gammon.application.exporter import export_match
from gammon.events.log import EventLog
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from tests.helpers import xg
from tests.helpers.exchange import create_record, play_actions, transfer_match
from tests.helpers.history import modify_events
from tests.helpers.importing import get_only_record, import_content
from tests.helpers.matches import start_match


def test_settlement_that_release_2_stored_as_a_resignation_is_corrected(path, log, tmp_path):
    records = xg.pack_match(create_record((24,)))
    records[-2] = xg.pack_game_footer(0, 1, ending_code=1000)
    content = xg.pack_archive(records)
    import_content(log, tmp_path, content)
    sql = "UPDATE events SET schema = 2, data = replace(data, 'settled', 'resigned')"
    modify_events(path, sql)
    import_content(log, tmp_path, content)
    assert get_only_record(log).games[0].result.ending == "settled"


def test_finished_line_prevails_over_a_longer_unfinished_one(log, tmp_path, seeded_dice):
    finished_match, other_log = start_match(log, first_side=0), EventLog(None)
    import_content(other_log, tmp_path, export_match(log, finished_match.id, "jsonl"))
    longer_match = MatchAggregate(other_log, finished_match.id)
    play_actions(longer_match, random.Random(1), 12, double_probability=0)
    for command in (commands.Resign(1), commands.AnswerResignation(True)):
        finished_match.execute_command(command)
    transfer_match(tmp_path, longer_match, finished_match)
    transfer_match(tmp_path, finished_match, longer_match)
    assert finished_match.state.score == longer_match.state.score == (0, 1)
