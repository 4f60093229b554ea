"""A file extends or corrects the stored match, game by game, and never undoes a correction."""

import random
from datetime import datetime

import pytest

from gammon.application.exporter import export_match
from gammon.events.external_analysis import ExternalAnalysisImported
from gammon.events.log import EventLog
from gammon.importing import preparation
from gammon.play.aggregate import MatchAggregate
from gammon.projections.actions import list_actions
from tests.helpers.exchange import (
    change_last_play,
    change_last_result,
    correct_play,
    create_record,
    describe_match,
    import_records,
    select_games,
    swap_record_sides,
    transfer_match,
)
from tests.helpers.importing import (
    PLAIN,
    describe_games,
    format_tags,
    get_messages,
    get_only_record,
    import_content,
    invoke_command,
    list_comments,
    query_json,
    write_file,
)


@pytest.fixture
def match(log, tmp_path):
    return MatchAggregate(log, *import_records(log, tmp_path, create_record()).added_ids)


def list_event_types(log):
    return {
        stored_event.event.type for stored_event in log.read_stream(get_only_record(log).gammon_id)
    }


def test_longer_file_only_appends(log, tmp_path):
    part = create_record([22])
    part.games[0].result = None
    import_records(log, tmp_path, part, swap_record_sides(create_record()))
    assert describe_games(get_only_record(log)) == describe_games(create_record())
    assert list_event_types(log).isdisjoint({"head_moved", "line_corrected"})


def test_corrected_game_keeps_later_games_and_notes(log, tmp_path, match):
    for index in (24, 40):
        match.write_note(list_actions(match.timeline)[index].version, f"Note {index}")
    corrected_record = change_last_play(create_record())
    report = import_records(log, tmp_path, select_games(corrected_record, 0, 1))
    assert "Game 1 differs in the file, and was corrected" in get_messages(report)
    record = get_only_record(log)
    assert describe_games(record) == describe_games(corrected_record)
    assert record.games[0].actions[23].comment == "Note 24"
    assert record.games[1].actions[13].comment == "Note 40"
    assert not record.source.timeline.assisted_games
    assert list_event_types(log).isdisjoint({"undone", "redone"})


def test_edited_result_corrects_the_match_once(log, tmp_path, match):
    records = create_record(), change_last_result(create_record(), 1)
    assert "was corrected" in get_messages(import_records(log, tmp_path, *records))
    report = import_records(log, tmp_path, *records[::-1])
    assert report.known_count == 2 and "the stored one is kept" in get_messages(report)
    assert get_only_record(log).games[-1].result.winner == 1


def test_unfinished_game_does_not_replace_a_finished_one(log, tmp_path, match):
    record = change_last_play(create_record(), -1)
    record.games[-1].result = None
    assert import_records(log, tmp_path, record).known_count == 1


@pytest.mark.parametrize("format_name", ["mat", "sgf"])
def test_original_file_does_not_undo_an_early_correction(log, tmp_path, format_name):
    record = create_record([24])
    match = MatchAggregate(log, *import_records(log, tmp_path, record).added_ids)
    match.rebase_line(3, 5, [])
    record.metadata = record.metadata._replace(started=None)
    assert import_records(log, tmp_path, record, format_name=format_name).known_count == 1


def test_later_of_two_corrections_wins_in_both_histories(log, tmp_path, match):
    other_log = EventLog(None)
    other_match = MatchAggregate(
        other_log, *import_records(other_log, tmp_path, create_record()).added_ids
    )
    correct_play(match, random.Random(1), min_index=75)
    import_records(other_log, tmp_path, change_last_result(create_record(), 1))
    expected_games = describe_match(other_match)
    transfer_match(tmp_path, match, other_match)
    transfer_match(tmp_path, other_match, match)
    assert describe_match(match) == describe_match(other_match) == expected_games


def test_comment_is_added_once_beside_a_note(log, tmp_path, match):
    version, record = list_actions(match.timeline)[3].version, create_record()
    match.write_note(version, "mistake")
    record.games[0].actions[2] = record.games[0].actions[2]._replace(comment="take")
    import_records(log, tmp_path, swap_record_sides(record), format_name="sgf")
    assert list_comments(get_only_record(log)) == ["mistake\ntake"]
    match.load_new_events()
    match.write_note(version, "")
    assert import_records(log, tmp_path, record, format_name="sgf").known_count == 1


def test_own_export_adds_no_notes(log, tmp_path, match):
    for action in list_actions(match.timeline)[23:28]:
        for node in action.nodes:
            match.write_note(node.version, f"On {node.version}:\ta [long]  one")
    assert import_content(log, tmp_path, export_match(log, match.id, "sgf")).known_count == 1


def test_stored_analysis_is_added_once_by_a_later_file(log, tmp_path, match, monkeypatch):
    decisions = "0123abcd,equity ply:3 0.500 0.100 0.010 0.100 0.010 0.0000 0.1000\n"
    analysis = ExternalAnalysisImported(program="xg", decisions=decisions)
    build_stream = preparation._build_stream

    def build_analysed_stream(record, warnings):
        record.analyses = [analysis]
        return build_stream(record, warnings)

    monkeypatch.setattr(preparation, "_build_stream", build_analysed_stream)
    report = import_records(log, tmp_path, create_record(), create_record())
    assert (report.updated_ids, report.known_count) == ([match.id], 1)
    assert get_only_record(log).source.timeline.external_analyses == [analysis]


def test_missing_details_are_added_and_given_ones_kept(log, tmp_path):
    date_only = {"started": datetime(2021, 3, 4, 12), "has_time": False}
    first = create_record(names=("Ann", ""), event="Open", ratings=(1600, 1700), **date_only)
    second = create_record(names=("A. Smith", "Bob"), event="Cup", round="2", ratings=(1550, 1750))
    report = import_records(log, tmp_path, first, second, format_name="sgf")
    record = get_only_record(log)
    assert record.names == ("Ann", "Bob") and "taken to be Ann" in get_messages(report)
    assert record.metadata[1:5] == ("Open", "2", "", (1550, 1700))
    assert record.source.timeline.start_time == "2021-03-04T19:08:00"


def test_stored_placeholder_rating_is_dropped(log, tmp_path, match):
    match.describe_match(match.timeline.description.copy(update={"ratings": (1600, 1600)}))
    import_records(log, tmp_path, create_record(ratings=(1550, None)))
    assert get_only_record(log).metadata.ratings == (1550, None)


@pytest.mark.parametrize("step", [1, -1])
def test_length_comes_from_the_copy_with_more_games(log, tmp_path, step):
    part = create_record([24])
    part.config = part.config._replace(length=9)
    report = import_records(log, tmp_path, *[part, create_record()][::step])
    assert get_only_record(log).config.length == 7 and "length" in get_messages(report)


def test_only_the_first_game_at_match_point_is_crawford(log, tmp_path):
    record = create_record([20, 20, 20])
    record.config = record.config._replace(length=3)
    for game, score in zip(record.games, [(1, 0), (2, 0), (2, 1)]):
        game.score = score
    record.games[1].result = record.games[1].result._replace(winner=1)
    import_records(log, tmp_path, select_games(record, 2), select_games(record, 0, 2))
    assert [game.is_crawford for game in get_only_record(log).games] == [False, True, False]


@pytest.mark.parametrize("name, encoding", [("Γιώργος", "cp1253"), ("Işık", "windows-1254")])
def test_encoding_option_corrects_the_names(path, tmp_path, name, encoding):
    text = format_tags(Event=name) + PLAIN.replace("Ann", name)
    file_path, stored_texts = write_file(tmp_path, text, encoding), []
    for options in ((), ("--encoding", encoding), ()):
        invoke_command(path, "import", file_path, *options)
        [match] = query_json(path, "history")
        stored_texts.append({match["players"][0], get_only_record(EventLog(path)).metadata.event})
    assert name not in stored_texts[0] and stored_texts[1:] == [{name}, {name}]
