"""A match has one identity in every format, and importing it again only adds or corrects."""

import copy
import json
import random
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from freezegun import freeze_time

from gammon.application.exporter import export_match
from gammon.application.maintenance import find_integrity_errors, verify_rolls
from gammon.events.log import EventLog, VersionConflictError
from gammon.events.profile import PLAYERS, PlayerNamed
from gammon.formats.record import UnplayedRoll
from gammon.formats.record_builder import build_match_record
from gammon.formats.registry import load_writers
from gammon.importing.importer import import_paths
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.profile import append_event, rename_player, set_match_removed
from gammon.projections.history import list_matches
from gammon.projections.profile import PlayerRegistry
from tests.helpers import xg as xg_samples
from tests.helpers.importing import (
    FIRST_GAME_OF_PLAIN,
    PLAIN,
    SAMPLE_DIRECTORY,
    describe_games,
    format_tags,
    get_messages,
    get_only_record,
    import_content,
    invoke_command,
    list_comments,
    query_json,
)
from tests.helpers.matches import (
    choose_random_command,
    create_won_game,
    play_random_match,
    start_match,
)

START_TIME = datetime(2021, 3, 4, 19, 8, 30)
NAMES = ("José Díaz", "Оля")
SPELLINGS = (("José Díaz", "JOSE DIAZ"), ("Оля", "ОЛЯ"))
FROZEN_DIRECTORY = Path(__file__).parent.parent / "frozen"

pytestmark = pytest.mark.usefixtures("seeded_dice")


def list_other_tips(timeline):
    nodes = timeline.list_nodes()
    inner_versions = {timeline.head, *(node.parent for node in nodes)}
    return [node.version for node in nodes if node.version not in inner_versions]


def play_actions(match, rng, action_count):
    for _ in range(action_count):
        if not match.state.finished:
            match.execute_command(choose_random_command(match.state, rng, 0.08))
    return match


def write_record(record, format_name):
    if format_name != "xg":
        return load_writers()[format_name].write_match(record)
    started = record.metadata.started
    day_number = (started.replace(tzinfo=None) - datetime(1899, 12, 30)) / timedelta(days=1)
    header = xg_samples.pack_match_header(record.names, record.config.length, day_number=day_number)
    return xg_samples.pack_archive([header, *xg_samples.pack_match(record)[1:]])


def swap_record_sides(record):
    record.names = record.names[::-1]
    for game in record.games:
        game.score = game.score[::-1]
        game.actions = [action._replace(side=1 - action.side) for action in game.actions]
        game.result = game.result and game.result._replace(winner=1 - game.result.winner)


def copy_record(record):
    record = copy.copy(record)
    record.games = [copy.copy(game) for game in record.games]
    return record


def write_variation(record, rng):
    """Serialise `record`, or a part of it, with format and names chosen by `rng`."""
    record = copy_record(record)
    record.names = tuple(map(rng.choice, SPELLINGS))
    record.gammon_id = rng.choice([record.gammon_id, ""])
    last_game = record.games[-1]
    if rng.random() < 0.3:
        last_game.result = None
    for game in record.games:
        if game.actions and isinstance(game.actions[-1], UnplayedRoll) and rng.random() < 0.5:
            game.actions = game.actions[:-1]
    if rng.random() < 0.3:
        record.games = record.games[rng.randrange(len(record.games)) :]
    if not record.gammon_id and rng.random() < 0.5:
        swap_record_sides(record)
    has_empty_game = not all(game.actions for game in record.games)
    is_too_short = sum(len(game.actions) for game in record.games) < 4  # it would be a position
    return write_record(
        record, "mat" if has_empty_game or is_too_short else rng.choice(["mat", "sgf", "xg"])
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_import_order_stores_each_game_once(tmp_path, seed):
    rng, source_log, contents = random.Random(seed), EventLog(None), []
    with freeze_time(START_TIME):
        match = start_match(source_log, names=NAMES, length=5, dice=rng.choice(["app", "typed"]))
    while not match.state.finished:
        play_actions(match, rng, rng.randrange(40, 200))
        record = build_match_record(source_log, match.id)
        contents += [write_variation(record, rng) for _ in range(2)]
        contents += [export_match(source_log, match.id, "jsonl")] * (rng.random() < 0.3)
    contents = rng.choices(contents, k=5)
    contents.insert(rng.randrange(6), write_record(record, rng.choice(["mat", "jsonl"])))
    log = EventLog(None)
    for batch in (contents[:1], contents[1:4], contents[4:]):
        assert not import_content(log, tmp_path, *batch).failures
    imported_record = get_only_record(log)
    imported_record.names = [NAMES[name in SPELLINGS[1]] for name in imported_record.names]
    assert describe_games(imported_record) == describe_games(record)
    assert imported_record.metadata.started.date() == START_TIME.date()
    last_position = log.get_last_position()
    assert import_content(log, tmp_path, *contents).known_count == len(contents)
    assert log.get_last_position() == last_position


@pytest.fixture
def long_record(log):
    with freeze_time(START_TIME):
        match = start_match(log, names=("Ann Smith", "Bob"), length=3, dice="typed")
    record = build_match_record(log, play_random_match(match, random.Random(1), 0.02).id)
    record.gammon_id = ""
    assert len(record.games) > 1 and len(record.games[0].actions) > 20
    return record


@pytest.mark.parametrize(
    "name, expected_count",
    [
        *((name, 1) for name in ("Smith", "A. Smith", "Anne Smith", "Анна Смит", "")),
        *((name, 2) for name in ("Cy Jones", "Ann Smith 2")),
    ],
)
def test_long_match_is_recognised_under_a_similar_name(tmp_path, long_record, name, expected_count):
    log, text = EventLog(None), write_record(long_record, "mat")
    report = import_content(log, tmp_path, text, text.replace("Ann Smith", name))
    assert len(list_matches(log)) == expected_count
    assert ("both are kept" in get_messages(report)) == (expected_count == 2)


@pytest.mark.parametrize(
    "first_tags, second_tags",
    [
        ({"EventDate": "2024.06.01", "Match_ID": 1}, {"EventDate": "2024.06.02", "Match_ID": 2}),
        ({"Match_ID": 1}, {"Match_ID": 2}),
        ({"EventDate": "2024.06.01"}, {"EventDate": "2024.06.02"}),
        (
            {"EventDate": "2024.06.01", "EventTime": "9.00"},
            {"EventDate": "2024.06.01", "EventTime": "9.05"},
        ),
    ],
)
def test_matches_with_same_moves_and_different_tags_are_not_merged(
    log, tmp_path, first_tags, second_tags
):
    file_contents = [format_tags(**tags) + PLAIN for tags in (first_tags, second_tags)]
    assert len(import_content(log, tmp_path, *file_contents).added_ids) == 2
    assert import_content(log, tmp_path, *file_contents[::-1], FIRST_GAME_OF_PLAIN).known_count == 3
    assert len(list_matches(log)) == 2


def test_local_games_with_same_moves_are_not_merged(log, tmp_path):
    file_contents = [
        export_match(log, create_won_game(log, dice="typed").id, "jsonl") for _ in range(2)
    ]
    assert len(import_content(EventLog(None), tmp_path, *file_contents).added_ids) == 2


def test_import_does_not_extend_unrelated_local_match(log, tmp_path):
    start_match(log, length=5)
    assert len(import_content(log, tmp_path, PLAIN).added_ids) == 1


@pytest.mark.parametrize("format_name", ["mat", "sgf", "jsonl"])
def test_reimported_export_is_detected_as_duplicate(log, tmp_path, format_name):
    match = play_random_match(start_match(log, length=2, level=None), random.Random(1), 0.03, 0.02)
    match.write_note(match.timeline.head, "On the result")
    text = export_match(log, match.id, format_name)
    players = PlayerRegistry(log)
    rename_player(log, players, players.find_player("Ann"), "Zed")
    assert import_content(log, tmp_path, text).summary == "Imported 0 matches; 1 already here."


@pytest.fixture
def match_copies(log, tmp_path):
    """A match in progress, and its copy in another history."""
    match = play_actions(start_match(log, length=3), random.Random(5), 30)
    other_log = EventLog(None)
    import_content(other_log, tmp_path, export_match(log, match.id, "jsonl"))
    return match, MatchAggregate(other_log, match.id)


@pytest.fixture
def sync_match(tmp_path):
    def transfer_match(source, target, format_name="jsonl"):
        text = export_match(source.log, source.id, format_name)
        report = import_content(target.log, tmp_path, text)
        target.load_new_events()
        assert list(find_integrity_errors(target.log)) == []
        return report

    return transfer_match


def get_games(match):
    return describe_games(build_match_record(match.log, match.id))


@pytest.mark.parametrize("format_name", ["mat", "sgf", "jsonl"])
def test_remotely_continued_match_is_extended(match_copies, sync_match, format_name):
    local_match, remote_match = match_copies
    play_random_match(remote_match, random.Random(1))
    assert sync_match(remote_match, local_match, format_name).updated_ids == [local_match.id]
    assert (
        get_games(local_match) == get_games(remote_match)
        and not local_match.timeline.assisted_games
    )
    assert verify_rolls(local_match.timeline)[1] == []


def test_merge_preserves_both_diverging_lines(match_copies, sync_match):
    local_match, remote_match = match_copies
    play_actions(remote_match, random.Random(2), 25).record_hint()
    remote_match.write_note(remote_match.timeline.head, "From there")
    play_random_match(local_match, random.Random(3))
    expected_games = get_games(local_match)
    assert "Both lines are kept" in get_messages(sync_match(local_match, remote_match))
    assert sync_match(remote_match, local_match).updated_ids == [local_match.id]
    for match in match_copies:
        assert get_games(match) == expected_games and len(list_other_tips(match.timeline)) == 1
        assert list(match.timeline.notes.values()) == ["From there"] and match.timeline.help_records
    assert (
        sync_match(local_match, remote_match).known_count
        == sync_match(remote_match, local_match).known_count
        == 1
    )


def test_remote_undo_is_applied(match_copies, sync_match):
    local_match, remote_match = match_copies
    local_match.write_note(5, "Here")
    for _ in range(6):
        remote_match.undo_action()
    sync_match(remote_match, local_match)
    assert get_games(local_match) == get_games(remote_match) and local_match.timeline.assisted_games


@pytest.mark.parametrize("seed", range(6))
def test_copies_converge_after_random_operations(match_copies, sync_match, seed):
    rng, written_notes = random.Random(seed), set()
    for step in range(14):
        match, other_match = rng.sample(match_copies, 2)
        action = rng.choice(["play", "play", "undo", "note", "hint", "send"])
        if action == "play":
            play_actions(match, rng, rng.randrange(20))
        elif action == "undo":
            match.undo_action()
        elif action == "note":
            version = rng.choice([node.version for node in match.timeline.iterate_ancestors()][:-1])
            written_notes.add(f"<{step}>")
            match.write_note(version, match.timeline.notes.get(version, "") + f"<{step}>")
        elif action == "hint":
            match.record_hint()
        else:
            sync_match(match, other_match)
    local_match, remote_match = match_copies
    for _ in range(2):
        sync_match(local_match, remote_match), sync_match(remote_match, local_match)
    assert (
        sync_match(local_match, remote_match).known_count
        == sync_match(remote_match, local_match).known_count
        == 1
    )
    assert get_games(local_match) == get_games(remote_match)
    for match in match_copies:
        assert all(note in " ".join(match.timeline.notes.values()) for note in written_notes)


def test_notes_and_removals_of_an_imported_match_merge(log, tmp_path, sync_match):
    other_log = EventLog(None)
    local_match, remote_match = (
        MatchAggregate(event_log, *import_content(event_log, tmp_path, PLAIN).added_ids)
        for event_log in (log, other_log)
    )
    local_match.write_note(4, "Ours")
    remote_match.write_note(4, "Theirs")
    remote_match.write_note(8, "Another")
    set_match_removed(other_log, remote_match.id, True)
    assert sync_match(remote_match, local_match).updated_ids == [local_match.id]
    assert (
        local_match.timeline.notes == {4: "Ours\nTheirs", 8: "Another"}
        and local_match.timeline.is_removed
    )
    local_match.write_note(8, "")
    set_match_removed(log, local_match.id, False)
    assert sync_match(remote_match, local_match).known_count == 1
    sync_match(local_match, remote_match)
    assert (
        remote_match.timeline.notes == {4: "Ours\nTheirs", 8: ""}
        and not remote_match.timeline.is_removed
    )


def test_original_replaces_its_export_and_preserves_notes(log, tmp_path):
    match = start_match(log, level="expert")
    while not match.state.finished:
        command = choose_random_command(match.state, random.Random(match.timeline.version), 0.05)
        match.execute_command(command, "computer" if match.state.actor_config.level else "human")
    other_log = EventLog(None)
    [match_id] = import_content(other_log, tmp_path, export_match(log, match.id, "mat")).added_ids
    MatchAggregate(other_log, match_id).write_note(4, "Kept")
    import_content(other_log, tmp_path, export_match(log, match.id, "jsonl"))
    record = get_only_record(other_log)
    config = record.source.timeline.state.config
    assert (config.seed, config.seats[1].level) == (match.state.config.seed, "expert")
    assert list_comments(record) == ["Kept"]
    assert import_content(
        log, tmp_path, export_match(other_log, match_id, "jsonl")
    ).updated_ids == [match.id]
    assert list_comments(get_only_record(log)) == ["Kept"]


def test_edited_result_corrects_the_match_once(tmp_path, long_record):
    log, edited_record = EventLog(None), copy_record(long_record)
    for record, points in ((long_record, 1), (edited_record, 2)):
        record.games = record.games[:1]
        record.games[0].actions = record.games[0].actions[:21]
        record.games[0].result = record.games[0].result._replace(winner=points - 1, points=1)
    file_contents = [write_record(record, "mat") for record in (long_record, edited_record)]
    assert "was corrected" in get_messages(import_content(log, tmp_path, *file_contents))
    assert "the stored one is kept" in get_messages(import_content(log, tmp_path, *file_contents))
    assert get_only_record(log).games[0].result.winner == 1


def test_conflicting_transcription_is_stored_as_second_line(tmp_path, long_record):
    log, other_record = EventLog(None), copy_record(long_record)
    game = other_record.games[0]
    index = next(index for index in range(21, 99) if getattr(game.actions[index], "steps", ()))
    game.actions = [
        *game.actions[:index],
        UnplayedRoll(game.actions[index].side, (7 - max(game.actions[index].dice), 1)),
    ]
    game.result, other_record.games = None, [game]
    file_contents = [write_record(record, "mat") for record in (other_record, long_record)]
    assert "Both lines are kept" in get_messages(import_content(log, tmp_path, *file_contents))
    record = get_only_record(log)
    assert describe_games(record) == describe_games(long_record)
    assert len(list_other_tips(record.source.timeline)) == 1
    assert import_content(log, tmp_path, *file_contents).known_count == 2


def test_reimport_corrects_release_1_parsing_errors(path):
    """The frozen history is Gammon 1.0.0's import of these files, with a note per match."""
    shutil.copy(FROZEN_DIRECTORY / "misread-imports-1.db", path)
    directory = SAMPLE_DIRECTORY / "misread"
    old_events = EventLog(path).query_rows("SELECT * FROM events")
    old_ids = [match["id"] for match in query_json(path, "history")]
    reference_path = path.with_name("fresh.db")
    for log_path in (path, reference_path):
        invoke_command(log_path, "import", directory)
        invoke_command(log_path, "import", directory / "greek.mat", "--encoding", "cp1253")
    for command in ("history", "results", "dice"):
        corrected_rows, reference_rows = (
            sorted(json.dumps({**row, "id": None}) for row in query_json(log_path, command))
            for log_path in (path, reference_path)
        )
        assert corrected_rows == reference_rows
    matches = {match["players"][0]: match for match in query_json(path, "history")}
    assert matches["Wanda"]["score"] == [1, 0] and matches["Gail"]["length"] == 0
    assert (matches["Dora"]["started"][:10], matches["Una"]["started"]) == ("2024-06-23", None)
    assert "Γιώργος" in matches and {match["id"] for match in matches.values()} < set(old_ids)
    log = EventLog(path)
    assert log.query_rows("SELECT * FROM events")[: len(old_events)] == old_events
    records = [build_match_record(log, match["id"]) for match in matches.values()]
    notes = "\n".join(record.games[0].actions[0].comment for record in records)
    assert sorted(notes.splitlines()) == sorted(f"Note {match_id}" for match_id in old_ids)
    assert list(find_integrity_errors(log)) == []
    assert not import_paths(log, [directory]).has_changes


def test_json_lines_of_format_1_import_with_other_timestamps(log, tmp_path):
    match = start_match(log, dice="typed")
    match.execute_command(commands.Roll((3, 1)))
    header, *lines = map(json.loads, export_match(log, match.id, "jsonl").splitlines())
    timestamps = [
        "2021-03-04T12:20:30.125+02:00",
        "2021-03-04 10:20:31Z",
        1614853232,
        "2021-03-04T10:20:33",
    ]
    lines = [{**line, "time": timestamp} for line, timestamp in zip(lines, timestamps)]
    lines.append({"type": "second_try_offered", "time": timestamps[-1], "data": {}})
    text = "\r\n".join(map(json.dumps, [{**header, "gammon": 1}, *lines]))
    other_log = EventLog(None)
    assert "taken as local time" in get_messages(import_content(other_log, tmp_path, text))
    stored_times = [stored_event.time for stored_event in other_log.read_stream(match.id)]
    assert stored_times == [f"2021-03-04T10:20:{second}Z" for second in (30, 31, 32, 33, 33)]


@pytest.mark.parametrize("format_name", ["mat", "sgf"])
def test_export_of_imported_copy_merges_into_original(log, tmp_path, format_name):
    match = play_actions(start_match(log, length=5), random.Random(3), 12)
    other_log = EventLog(None)
    import_content(other_log, tmp_path, export_match(log, match.id, format_name))
    assert get_only_record(other_log).gammon_id == match.id
    for _ in range(6):
        match.undo_action()
    play_actions(match, random.Random(1), 20)
    import_content(log, tmp_path, export_match(other_log, match.id, format_name))
    assert get_only_record(log).gammon_id == match.id


def test_invalid_gammon_id_is_not_used_as_stream_id(log, tmp_path):
    import_content(log, tmp_path, format_tags(Gammon_ID="settings") + PLAIN)
    assert get_only_record(log).gammon_id != "settings"


def test_note_on_node_replaced_by_import_is_rejected(log, tmp_path):
    match, other_log = play_actions(start_match(log), random.Random(3), 40), EventLog(None)
    import_content(other_log, tmp_path, export_match(log, match.id, "mat"))
    stale_match = MatchAggregate(other_log, match.id)
    stale_version = stale_match.timeline.head
    import_content(other_log, tmp_path, export_match(log, match.id, "jsonl"))
    with pytest.raises(VersionConflictError):
        stale_match.write_note(stale_version, "Too late")
    stale_match.write_note(stale_match.timeline.head, "On the current line")
    assert list_comments(get_only_record(other_log)) == ["On the current line"]


def test_reimport_merges_equivalent_player_names_from_release_1(log, tmp_path):
    import_content(log, tmp_path, PLAIN.replace("Ann", "IŞIK"))
    match_events = list(log.read_stream(get_only_record(log).gammon_id))
    old_log = EventLog(None)
    old_log.append_stored_events(PLAYERS, 0, log.read_stream(PLAYERS))
    append_event(old_log, PLAYERS, PlayerNamed(player="other", name="ışık"))
    old_log.append_stored_events("abc", 0, [match_events[0], *match_events[2:]])  # not described
    import_content(old_log, tmp_path, PLAIN.replace("Ann", "IŞIK"))
    players = PlayerRegistry(old_log)
    assert players.get_merged_names(players.find_player("ışık")) == {"other": "ışık"}


def test_exports_with_same_id_and_different_players_are_not_merged(log, tmp_path):
    match, other_log = play_actions(start_match(log), random.Random(3), 40), EventLog(None)
    text = export_match(log, match.id, "mat")
    import_content(other_log, tmp_path, text, text.replace("Bob", "Bob2"))
    assert len(list_matches(other_log)) == 2
