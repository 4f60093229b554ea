"""Each row of the table in docs/files.md that says when a file and a stored match are one."""

import random
import subprocess
from datetime import datetime, timezone

import pytest
from freezegun import freeze_time

from gammon.analysis.collections import list_saved_positions, save_position
from gammon.application.exporter import export_match
from gammon.application.maintenance import find_integrity_errors
from gammon.events.log import EventLog
from gammon.formats.record import UnplayedRoll
from gammon.formats.record_builder import build_match_record
from gammon.importing.duplicates import find_duplicate_matches
from gammon.importing.index import IMPORT_INDEX
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.profile import (
    get_or_create_player,
    merge_players,
    rename_player,
    set_match_removed,
    unmerge_player,
)
from gammon.projections.history import list_matches
from gammon.projections.profile import PlayerRegistry
from gammon.projections.tables import find_incorrect_rows, read_checkpoint
from gammon.rules.position_record import PositionRecord
from tests.helpers.exchange import (
    START_TIME,
    change_last_play,
    change_last_result,
    create_record,
    import_records,
    play_actions,
    select_games,
    swap_record_sides,
    write_record,
)
from tests.helpers.importing import (
    FIRST_GAME_OF_PLAIN,
    PLAIN,
    describe_games,
    format_tags,
    get_messages,
    get_only_record,
    import_content,
    list_comments,
    query_json,
    write_file,
)
from tests.helpers.matches import GAMMON_COMMAND, ROOT, create_won_game, start_match

pytestmark = pytest.mark.usefixtures("seeded_dice")

OTHER_NAMES = {"names": ("Cy", "Di")}
OTHER_DAY = {"started": datetime(2021, 3, 5, 2, 30)}
DATE_ONLY = {"started": datetime(2021, 3, 4, 12), "has_time": False}


@pytest.fixture
def count_matches(tmp_path):
    """Import records in both orders, twice, and return the count of matches that they make."""

    def import_and_count(*records, format_name="mat"):
        counts = set()
        for ordered_records in (records, records[::-1]):
            log = EventLog(None)
            for _ in range(2):
                report = import_records(log, tmp_path, *ordered_records, format_name=format_name)
            assert report.known_count == len(records) and not list(find_duplicate_matches(log))
            counts.add(len(list_matches(log)))
        (match_count,) = counts
        return match_count

    return import_and_count


def test_same_gammon_id_is_one_match(count_matches):
    records = create_record([4]), create_record([5], seed=2, **OTHER_NAMES, **OTHER_DAY)
    for record in records:
        record.gammon_id = "0123456789ab"
    assert count_matches(*records) == 1


@pytest.mark.parametrize("labels", [OTHER_NAMES, OTHER_DAY, {"site_match_id": "2"}])
@pytest.mark.parametrize(
    "play_counts, expected_count", [([20], 1), ([19], 2), ([10, 10], 1), ([10, 9], 2)]
)
def test_20_common_actions_outweigh_labels(count_matches, labels, play_counts, expected_count):
    other_record = create_record(play_counts, **{"site_match_id": "1", **labels})
    record = create_record(play_counts, site_match_id="1")
    assert count_matches(record, other_record) == expected_count


@pytest.mark.parametrize(
    "play_count, labels, expected_count",
    [(21, OTHER_DAY, 1), (21, {"names": ("ANN", "Unknown")}, 1), (21, OTHER_NAMES, 2), (20, {}, 2)],
)
def test_other_plays_after_20_need_equal_names(count_matches, play_count, labels, expected_count):
    other_record = change_last_play(create_record([play_count], **labels))
    assert count_matches(create_record([play_count]), other_record) == expected_count


@pytest.mark.parametrize(
    "labels, expected_count",
    [
        *((labels, 1) for labels in ({"started": None}, DATE_ONLY, {"site_match_id": "1"})),
        ({"names": ("ANN", "bob")}, 1),
        ({"names": ("Anne", "Bob")}, 2),
        ({"names": ("Bob", "Ann")}, 2),
        ({"started": START_TIME.replace(minute=9)}, 2),
        ({**DATE_ONLY, "started": datetime(2021, 3, 5, 12)}, 2),
        ({"started": START_TIME.replace(hour=10, tzinfo=timezone.utc)}, 1),
        ({"started": START_TIME.replace(minute=9, tzinfo=timezone.utc)}, 2),
    ],
)
def test_short_match_needs_equal_labels_where_given(count_matches, labels, expected_count):
    records = create_record([6]), create_record([6], **labels)
    assert count_matches(*records, format_name="sgf") == expected_count


def test_short_match_needs_equal_actions_result_and_length(count_matches):
    record, longer_match = create_record([6]), create_record([6])
    longer_match.config = record.config._replace(length=9)
    others = create_record([7]), change_last_play(record), change_last_result(record, 1)
    assert count_matches(record, swap_record_sides(record), longer_match, *others) == 5


def test_part_that_fits_two_short_matches_does_not_join_them(log, tmp_path):
    contents = [format_tags(EventDate=date) + PLAIN for date in ("2024.06.01", "2024.06.02")]
    assert len(import_content(log, tmp_path, *contents).added_ids) == 2
    assert import_content(log, tmp_path, PLAIN, FIRST_GAME_OF_PLAIN).known_count == 2
    assert len(list_matches(log)) == 2


@pytest.mark.parametrize(
    "start, labels, expected_count",
    [
        (1, {}, 1),
        (1, OTHER_NAMES, 2),
        (1, OTHER_DAY, 2),
        (2, {}, 2),
        (2, {"site_match_id": "1", **OTHER_NAMES, **OTHER_DAY}, 1),
    ],
)
def test_parts_without_a_common_game(count_matches, start, labels, expected_count):
    first_part = select_games(create_record(site_match_id="1"), 0, 1)
    assert count_matches(first_part, select_games(create_record(**labels), start)) == expected_count


def test_part_whose_score_does_not_continue_is_another_match(count_matches):
    first_part = change_last_result(select_games(create_record(), 0, 1), 1)
    assert count_matches(first_part, select_games(create_record(), 1)) == 2


@pytest.mark.parametrize("is_part_first", [True, False])
def test_part_numbered_from_1_is_recognised(log, tmp_path, is_part_first):
    record, part = create_record(), select_games(create_record(), 2)
    part.games[0].number = 1
    import_records(log, tmp_path, *[record, part][:: -1 if is_part_first else 1])
    assert describe_games(get_only_record(log)) == describe_games(record)


@pytest.mark.parametrize("has_rolled", [True, False])
def test_file_does_not_overwrite_a_live_match(log, tmp_path, has_rolled):
    record = create_record(started=datetime.now())
    match = start_match(log, length=7, dice="typed")
    if has_rolled:
        match.execute_command(commands.Roll(record.games[0].actions[0].dice))
    assert len(import_records(log, tmp_path, record).added_ids) == 1
    assert log.get_stream_version(match.id) == match.timeline.version


def test_played_match_is_recognised_only_by_id_or_without_contradiction(log, tmp_path):
    match = play_actions(start_match(log, dice="typed"), random.Random(1), 150, 0)
    record = build_match_record(log, match.id)
    record.gammon_id, record.names = "", ("Cy", "Di")
    assert import_records(log, tmp_path, record).known_count == 1
    record.names, record.games[0].actions = ("Ann", "Bob"), record.games[0].actions[:24]
    assert len(import_records(log, tmp_path, change_last_play(record)).added_ids) == 1


def test_short_played_games_with_equal_moves_stay_apart(log, tmp_path):
    contents = [export_match(log, create_won_game(log, dice="typed").id, "jsonl") for _ in range(2)]
    assert len(import_content(EventLog(None), tmp_path, *contents).added_ids) == 2


def test_invalid_gammon_id_is_not_used_as_stream_id(log, tmp_path):
    import_content(log, tmp_path, format_tags(Gammon_ID="settings") + PLAIN)
    assert get_only_record(log).gammon_id != "settings"


def test_time_zone_changes_neither_identity_nor_the_stored_time(log, tmp_path, time_zone):
    for zone_name in ("America/Los_Angeles", "Asia/Tokyo"):
        time_zone(zone_name)
        import_records(log, tmp_path, create_record([4], round=zone_name))
    assert [row.started for row in list_matches(log)] == ["2021-03-04T19:08:00"]


def write_variation(record, rng):
    """Write `record`, or a part of it, in a format and an order of players chosen by `rng`."""
    record = select_games(record, rng.randrange(len(record.games)) * (rng.random() < 0.3))
    record.gammon_id = rng.choice([record.gammon_id, ""])
    if rng.random() < 0.3:
        record.games[-1].result = None
    for game in record.games:
        if game.actions and isinstance(game.actions[-1], UnplayedRoll) and rng.random() < 0.5:
            del game.actions[-1]
    if sum(len(game.actions) for game in record.games) < 24:
        return []  # a played match is not recognised by so few actions
    if not record.gammon_id and rng.random() < 0.5:
        record = swap_record_sides(record)
    has_empty_game = not all(game.actions for game in record.games)
    return [write_record(record, "mat" if has_empty_game else rng.choice(["mat", "sgf", "xg"]))]


@pytest.mark.parametrize("seed", range(10))
def test_any_import_order_stores_each_game_once(tmp_path, seed):
    rng, source_log, contents = random.Random(seed), EventLog(None), []
    with freeze_time(START_TIME):
        match = start_match(source_log, length=5, dice=rng.choice(["app", "typed"]))
    while not match.state.finished:
        record = build_match_record(source_log, play_actions(match, rng, 100, 0.04).id)
        contents += write_variation(record, rng) + write_variation(record, rng)
        contents += [export_match(source_log, match.id, "jsonl")] * (rng.random() < 0.3)
    contents = rng.sample(contents, min(len(contents), 5))
    contents.insert(rng.randrange(6), write_record(record, rng.choice(["mat", "jsonl"])))
    log = EventLog(None)
    for batch in (contents[:1], contents[1:4], contents[4:]):
        assert not import_content(log, tmp_path, *batch).failures
    imported_record = get_only_record(log)
    assert describe_games(imported_record) == describe_games(record)
    assert imported_record.metadata.started.date() == START_TIME.date()
    last_position = log.get_last_position()
    assert import_content(log, tmp_path, *contents).known_count == len(contents)
    assert log.get_last_position() == last_position


def test_concurrent_imports_store_each_match_once(path, tmp_path):
    (directory := tmp_path / "matches").mkdir()
    for seed in range(12):
        for format_name in ("mat", "sgf"):
            write_file(directory, write_record(create_record([20], seed), format_name))
    command = [*GAMMON_COMMAND, "--db", str(path), "import", str(directory)]
    processes = [subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(query_json(path, "history")) == 12


@pytest.fixture
def duplicate_ids(log, tmp_path):
    """Two stored copies of one match, as concurrent imports of Gammon 2 left them."""
    [match_id] = import_records(log, tmp_path, create_record()).added_ids
    log.append_stored_events("abc", 0, log.read_stream(match_id))
    MatchAggregate(log, "abc").write_note(4, "On the copy")
    return match_id, "abc"


def test_verify_finds_copies_and_an_import_joins_them(log, path, tmp_path, duplicate_ids):
    [error] = find_integrity_errors(log)
    assert all(match_id in error for match_id in duplicate_ids)
    assert "has joined it" in get_messages(import_records(log, tmp_path, create_record()))
    assert list_comments(get_only_record(log)) == ["On the copy"]
    assert sum(row["rolls"] for row in query_json(path, "dice")) == 72
    assert [entry.event.type for entry in log.read_stream("abc")][-1] == "match_absorbed"


def test_saved_position_is_linked_to_the_match_that_absorbs_its_copy(log, tmp_path):
    record = create_record()
    [match_id] = import_records(log, tmp_path, record).added_ids
    other_log = EventLog(None)
    [copy_id] = import_records(other_log, tmp_path, select_games(record, 1)).added_ids
    first_event = next(log.read_stream(match_id))  # it has this history's player ids
    log.append_stored_events("abc", 0, [first_event, *other_log.read_stream(copy_id, 1)])
    version, position = 4, MatchAggregate(log, "abc").timeline.nodes[4].state.position
    save_position(log, PositionRecord(position, 0), "Openings", "Note", ["tag"], "abc", version)
    import_records(log, tmp_path, record)
    [entry] = list_saved_positions(log)
    assert (entry.match_id, entry.note, entry.tags) == (match_id, "Note", ("tag",))
    state = MatchAggregate(log, match_id).timeline.nodes[entry.version].state
    assert (state.game, state.position) == (2, position)


def test_empty_transcriptions_with_equal_names_are_not_copies(log, tmp_path):
    for _ in range(2):
        start_match(log, length=5, dice="imported", is_transcribed=True)
    assert list(find_duplicate_matches(log)) == []


def test_index_rows_of_a_new_match_equal_rebuilt_ones(log, tmp_path):
    match_ids = import_records(log, tmp_path, create_record(), create_record(seed=2)).added_ids
    assert read_checkpoint(log, IMPORT_INDEX) == log.get_last_position()
    assert list(find_incorrect_rows(log, IMPORT_INDEX, match_ids)) == []


def test_removed_copy_does_not_remove_the_match(log, tmp_path, duplicate_ids):
    set_match_removed(log, duplicate_ids[0], True)
    assert list(find_duplicate_matches(log)) == []
    for _ in range(2):
        assert import_records(log, tmp_path, create_record()).match_ids == ["abc"]
    assert get_only_record(log).gammon_id == "abc"


def test_removed_match_stays_removed(log, tmp_path):
    set_match_removed(log, *import_content(log, tmp_path, PLAIN).added_ids, True)
    assert "among the removed" in get_messages(import_content(log, tmp_path, PLAIN))
    assert list_matches(log) == []


def test_short_match_is_recognised_through_a_rename(log, tmp_path):
    import_content(log, tmp_path, FIRST_GAME_OF_PLAIN)
    players = PlayerRegistry(log)
    rename_player(log, players, players.find_player("Ann"), "Zed")
    assert len(import_content(log, tmp_path, PLAIN).updated_ids) == 1


@pytest.fixture
def merged_players(log):
    players = PlayerRegistry(log)
    player_ids = [get_or_create_player(log, players, name) for name in ("Ann", "Maria")]
    merge_players(log, players, *player_ids)
    return players.load_new_events(), player_ids[0]


def test_undoing_a_merge_returns_the_games_imported_meanwhile(log, tmp_path, merged_players):
    import_content(log, tmp_path, PLAIN)
    assert get_only_record(log).names == ("Maria", "Bob")
    unmerge_player(log, *merged_players)
    assert get_only_record(log).names == ("Ann", "Bob")


def test_merged_players_who_play_each_other_are_separated(log, tmp_path, merged_players):
    report = import_content(log, tmp_path, PLAIN.replace("Bob", "Maria"))
    assert "merge was undone" in get_messages(report)
    assert get_only_record(log).names == ("Ann", "Maria")
