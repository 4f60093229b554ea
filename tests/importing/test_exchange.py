"""Two histories exchange a match that was played in Gammon."""

import json
import random
import re

import pytest
from freezegun import freeze_time

from gammon.analysis.cache import store_rollout
from gammon.analysis.rollouts import request_rollout
from gammon.application.exporter import export_match
from gammon.application.maintenance import verify_rolls
from gammon.engine.version import get_engine_version
from gammon.events.log import EventLog
from gammon.events.match_config import TimeControl
from gammon.events.rollouts import RolloutSettings
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.profile import rename_player, set_match_removed
from gammon.projections.actions import list_actions, list_pending_actions
from gammon.projections.clock import compute_decision_times
from gammon.projections.history import list_matches
from gammon.projections.profile import PlayerRegistry
from tests.helpers.analysis import analyse_decisions, analyse_report, create_statistics
from tests.helpers.exchange import describe_match, play_actions, transfer_match
from tests.helpers.importing import get_messages, get_only_record, import_content, list_comments
from tests.helpers.matches import (
    choose_random_command,
    create_blundered_game,
    play_random_match,
    start_match,
)

pytestmark = pytest.mark.usefixtures("seeded_dice")


@pytest.fixture
def copy_match(tmp_path):
    def import_into_new_history(match, format_name="jsonl"):
        log = EventLog(None)
        import_content(log, tmp_path, export_match(match.log, match.id, format_name))
        return MatchAggregate(log, match.id)

    return import_into_new_history


@pytest.fixture
def match_copies(log, copy_match):
    """A match in progress, and its copy in another history."""
    match = play_actions(start_match(log, length=2), random.Random(5), 30, 0)
    return match, copy_match(match)


@pytest.fixture
def synchronise_matches(tmp_path):
    def transfer_both_ways(first, second):
        transfer_match(tmp_path, first, second)
        transfer_match(tmp_path, second, first)
        assert transfer_match(tmp_path, first, second).known_count == 1
        assert describe_match(first) == describe_match(second)

    return transfer_both_ways


@pytest.mark.parametrize("format_name", ["mat", "sgf", "jsonl"])
def test_own_export_is_already_here(log, tmp_path, format_name):
    match = play_random_match(start_match(log, length=2), random.Random(1), 0.03, 0.02)
    match.write_note(match.timeline.head, "On the result")
    text = export_match(log, match.id, format_name)
    players = PlayerRegistry(log)
    rename_player(log, players, players.find_player("Ann"), "Zed")
    for _ in range(8):
        match.undo_action()
    assert import_content(log, tmp_path, text).summary == "Imported 0 matches; 1 already here."


@pytest.mark.parametrize("dice", ["app", "typed"])
@pytest.mark.parametrize("format_name", ["mat", "sgf", "jsonl"])
def test_match_continued_elsewhere_is_extended(log, tmp_path, copy_match, format_name, dice):
    match = play_actions(start_match(log, length=3, dice=dice), random.Random(5), 30, 0)
    remote_match = play_random_match(copy_match(match), random.Random(1))
    assert transfer_match(tmp_path, remote_match, match, format_name).updated_ids == [match.id]
    assert describe_match(match) == describe_match(remote_match)
    assert not match.timeline.assisted_games and verify_rolls(match.timeline)[1] == []


def test_file_never_gives_a_played_match_other_dice(tmp_path, match_copies, copy_match):
    match = match_copies[0]
    typed_match = play_actions(copy_match(match, "mat"), random.Random(1), 40, 0)
    report = transfer_match(tmp_path, typed_match, match, "mat")
    assert report.known_count == 1 and "the one that was played is kept" in get_messages(report)


def list_statistics(match):
    return [(player.overall, player.luck) for player in analyse_report(match, 0).players]


def test_diverged_copies_end_unassisted_and_equally_rated(
    tmp_path, match_copies, synchronise_matches
):
    local_match, remote_match = match_copies
    play_actions(remote_match, random.Random(2), 25, 0)
    remote_match.write_note(remote_match.timeline.head, "From there")
    play_random_match(local_match, random.Random(3), 0.1)
    expected_games, expected_statistics = describe_match(local_match), list_statistics(local_match)
    assert "Both lines are kept" in get_messages(
        transfer_match(tmp_path, remote_match, local_match)
    )
    synchronise_matches(*match_copies)
    for match in match_copies:
        assert describe_match(match) == expected_games and not match.timeline.assisted_games
        assert list(match.timeline.notes.values()) == ["From there"]
        assert list_statistics(match) == expected_statistics


def test_remote_undo_and_hint_are_applied(match_copies, synchronise_matches):
    local_match, remote_match = match_copies
    local_match.record_hint()
    for _ in range(6):
        remote_match.undo_action()
    expected_games = describe_match(remote_match)
    synchronise_matches(remote_match, local_match)
    assert describe_match(local_match) == expected_games
    assert [len(match.timeline.help_records) for match in match_copies] == [1, 1]


@pytest.mark.parametrize(
    "texts", [("mistake", "take"), ("a" * 3000, "b" * 3000)], ids=["short", "long"]
)
def test_concurrent_notes_both_survive(match_copies, synchronise_matches, texts):
    for match, text in zip(match_copies, texts):
        match.write_note(4, text)
    synchronise_matches(*match_copies)
    assert [match.timeline.notes for match in match_copies] == [{4: "\n".join(texts)}] * 2


def test_repeatedly_edited_note_holds_each_line_once(match_copies, synchronise_matches):
    for round_index in range(3):
        for side, match in enumerate(match_copies):
            match.write_note(4, f"{match.timeline.notes.get(4, 'first')}\n{round_index} {side}")
        synchronise_matches(*match_copies)
    lines = match_copies[0].timeline.notes[4].split("\n")
    assert len(lines) == len(set(lines)) == 7


@pytest.mark.parametrize("is_removal_later", [True, False])
def test_later_removal_or_restoration_wins(match_copies, synchronise_matches, is_removal_later):
    local_match, remote_match = match_copies
    for match, hour, is_removed in [
        (local_match, 1, True),
        (local_match, 3, False),
        (remote_match, 4 if is_removal_later else 2, True),
    ]:
        with freeze_time(f"2030-01-01 {hour}:00"):
            set_match_removed(match.log, match.id, is_removed)
    synchronise_matches(local_match, remote_match)
    assert [match.timeline.is_removed for match in match_copies] == [is_removal_later] * 2


def test_restoration_after_an_exchange_wins_despite_a_slow_clock(match_copies, synchronise_matches):
    for match, is_removed, year in zip(match_copies, (True, False), (2031, 2030)):
        match.load_new_events()
        for each_match in match_copies:  # so that neither stream merely continues the other
            each_match.write_note(4, f"{year} {each_match is match}")
        with freeze_time(f"{year}-01-01"):
            set_match_removed(match.log, match.id, is_removed)
        synchronise_matches(*match_copies)
    assert not any(match.timeline.is_removed for match in match_copies)


def test_original_replaces_its_export_and_keeps_its_notes(log, tmp_path, copy_match):
    match = start_match(log, level="expert")
    while not match.state.finished:
        command = choose_random_command(match.state, random.Random(match.timeline.version), 0.05)
        match.execute_command(command, "computer" if match.state.actor_config.level else "human")
    other_match = copy_match(match, "mat")
    other_match.write_note(4, "Kept")
    transfer_match(tmp_path, match, other_match)
    config = other_match.state.config
    assert (config.seed, config.seats[1].level) == (match.state.config.seed, "expert")
    assert transfer_match(tmp_path, other_match, match).updated_ids == [match.id]
    for each_match in (match, other_match):
        assert list_comments(get_only_record(each_match.log)) == ["Kept"]


def test_original_absorbs_a_removed_copy_and_stays_removed(log, tmp_path):
    match, other_log = play_actions(start_match(log), random.Random(1), 150, 0), EventLog(None)
    text = export_match(log, match.id, "mat").replace("Gammon ID", "Other ID")
    set_match_removed(other_log, *import_content(other_log, tmp_path, text).added_ids, True)
    import_content(other_log, tmp_path, export_match(log, match.id, "jsonl"))
    assert other_log.query_rows("SELECT match, removed FROM matches") == [(match.id, True)]


def test_removed_original_does_not_absorb_a_listed_copy(log, tmp_path):
    match, other_log = play_actions(start_match(log), random.Random(1), 150, 0), EventLog(None)
    text = export_match(log, match.id, "mat").replace("Gammon ID", "Other ID")
    [copy_id] = import_content(other_log, tmp_path, text).added_ids
    log.append_stored_events(copy_id, 0, other_log.read_stream(copy_id))
    set_match_removed(log, match.id, True)
    assert import_content(log, tmp_path, export_match(log, match.id, "jsonl")).known_count == 1
    assert len(list_matches(log)) == 1


def test_merged_note_past_the_limit_is_exported_whole(tmp_path, match_copies, copy_match):
    for match, letter in zip(match_copies, "ab"):
        match.write_note(4, letter * 3000)
    transfer_match(tmp_path, *match_copies)
    assert list(map(len, copy_match(match_copies[1], "sgf").timeline.notes.values())) == [6001]


def test_clock_readings_survive_a_union(log, copy_match, synchronise_matches):
    match = start_match(log, length=3, clock=TimeControl(delay_seconds=2, bank_seconds=600))
    remote_match, rng = copy_match(match), random.Random(1)
    match.write_note(2, "So that the streams differ")
    with freeze_time() as clock:
        remote_match.start_clock()
        for _ in range(30):
            clock.tick(rng.randrange(1, 5))
            play_actions(remote_match, rng, 1, 0)
    synchronise_matches(remote_match, match)
    times, remote_times = (compute_decision_times(each.timeline) for each in (match, remote_match))
    assert times and list(times.values()) == list(remote_times.values())


def test_transcription_survives_with_its_pending_actions(log, copy_match, synchronise_matches):
    match = start_match(log, dice="imported", is_transcribed=True)
    remote_match = copy_match(play_actions(match, random.Random(1), 40, 0))
    match.rebase_line(2, 3, [])
    synchronise_matches(match, remote_match)
    assert (
        remote_match.state.config.is_transcribed and len(list_actions(remote_match.timeline)) == 2
    )
    assert len(list_pending_actions(remote_match.timeline)) > 5


def test_rollout_survives_an_exchange(log, tmp_path, copy_match):
    match = create_blundered_game(log)
    remote_match, blunder = copy_match(match), analyse_decisions(match, 0)[0]
    boards = [blunder.analysis.best.board, blunder.played_board]
    rollout = request_rollout(log, blunder.record.position, boards, RolloutSettings(), [match.id])
    statistics = create_statistics((0.0, -0.6), 0.01, 324)
    store_rollout(
        log,
        rollout._replace(
            statistics=statistics, engine_version=get_engine_version(), is_pending=False
        ),
    )
    assert transfer_match(tmp_path, match, remote_match).updated_ids == [match.id]
    assert transfer_match(tmp_path, match, remote_match).known_count == 1
    assert analyse_decisions(remote_match, 0)[0].loss == analyse_decisions(match, 0)[0].loss == 0.6
    text = export_match(log, match.id, "jsonl").replace('"cube":1', '"cube":3')
    other_log = EventLog(None)
    assert "power of two" in import_content(other_log, tmp_path, text).failures[0]
    assert other_log.get_last_position() == 0


def test_json_lines_of_format_1_import_with_other_timestamps(log, tmp_path):
    match = start_match(log, dice="typed")
    match.execute_command(commands.Roll((3, 1)))
    header, *lines = map(json.loads, export_match(log, match.id, "jsonl").splitlines())
    times = ["2021-03-04T12:20:30+02:00", "2021-03-04 10:20:31Z", 1614853232, "2021-03-04T10:20:33"]
    lines = [{**line, "time": time} for line, time in zip(lines, times)]
    text = "\r\n".join(map(json.dumps, [{**header, "gammon": 1}, *lines]))
    other_log = EventLog(None)
    assert "taken as local time" in get_messages(import_content(other_log, tmp_path, text))
    stored_times = [stored_event.time[:19] for stored_event in other_log.read_stream(match.id)]
    assert stored_times == [f"2021-03-04T10:20:{second}" for second in range(30, 34)]
    assert import_content(log, tmp_path, text).known_count == 1


@pytest.mark.parametrize("dice", ["app", "imported"])
def test_edited_export_is_merged_or_refused(log, tmp_path, dice):
    rng = random.Random(1)
    match = play_actions(start_match(log, length=3, dice=dice), rng, 12, 0)
    match.write_note(4, "A note")
    match.undo_action()
    play_actions(match, rng, 12, 0.3).write_note(match.timeline.head, "Another")
    if dice == "imported":
        match.rebase_line(3, 4, [])
    lines, refused_count = export_match(log, match.id, "jsonl").splitlines(), 0
    for _ in range(40):
        edited_lines, index = list(lines), rng.randrange(1, len(lines))
        edited_line = re.sub(r"(?<=\":)\d+(?=[,}])", lambda _: rng.choice("01249"), lines[index], 1)
        edited_lines[index : index + 1] = rng.choice([[], [lines[index]] * 2, [edited_line]])
        other_log = EventLog(None)
        contents = rng.sample(["\n".join(lines), "\n".join(edited_lines)], 2)
        refused_count += len(import_content(other_log, tmp_path, *contents).failures)
        assert MatchAggregate(other_log, match.id).state.game and len(list_matches(other_log)) == 1
    assert 0 < refused_count < 40
