import random
import tracemalloc
from datetime import datetime

import pytest

from gammon.errors import GammonError
from gammon.formats.position_ids import format_xgid
from gammon.formats.readers.xg_comments import convert_rtf_to_text
from gammon.formats.record import CubeAction, Play, PositionSetup, UnplayedRoll
from gammon.formats.record_builder import build_match_record
from gammon.formats.writers.sgf import WRITER as SGF_WRITER
from gammon.importing.conversion import convert_record
from gammon.importing.importer import import_paths
from gammon.projections.history import list_matches
from gammon.rules.board import create_board, swap_sides
from gammon.rules.players import BLACK, WHITE
from gammon.rules.variants import BACKGAMMON
from tests.helpers.formats import generate_records, is_accepted, read_record
from tests.helpers.matches import START
from tests.helpers.xg import (
    pack_archive,
    pack_cube_entry,
    pack_game_footer,
    pack_game_header,
    pack_match,
    pack_match_header,
    pack_play_entry,
    pack_record,
)

BOARD_AFTER_31 = create_board({24: 2, 13: 5, 8: 2, 6: 4, 5: 2}, START)
RACE_BOARD = create_board({6: 2, 5: 1}, {4: 1, 3: 3})
OPENING_TURN = [
    pack_cube_entry(WHITE),
    pack_play_entry(WHITE, BACKGAMMON.start, (3, 1), BOARD_AFTER_31),
]
SHORT_GAME = [pack_game_header(), *OPENING_TURN, pack_game_footer(WHITE, 1)]
SHORT_MATCH = [pack_match_header(), *SHORT_GAME, pack_record(5)]
RTF_PREFIX = (
    rb"{\rtf1\ansi\ansicpg1252\uc1\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 A;}}"
)


@pytest.fixture(scope="module")
def records():
    return generate_records(9, seed=1)


def import_bytes(log, directory, data):
    """Import `data` from a file in `directory`; return the stored match's `MatchRecord`."""
    (directory / "match.bin").write_bytes(data)
    assert not import_paths(log, [directory / "match.bin"]).failures
    (row,) = list_matches(log)
    return build_match_record(log, row.id)


def test_generated_matches_convert_to_identical_events(records):
    for record in records:
        converted_match = convert_record(read_record(pack_archive(pack_match(record))))
        expected = convert_record(record)
        assert (converted_match.events, converted_match.config.setup) == (
            expected.events,
            expected.config.setup,
        )
        assert converted_match.config.variant == record.config.variant


def test_xg_and_sgf_duplicates_import_as_one_match(log, tmp_path, records):
    (tmp_path / "duplicates").mkdir()
    (tmp_path / "duplicates/a.xg").write_bytes(pack_archive(pack_match(records[0])))
    duplicate_record = read_record(pack_archive(pack_match(records[0])))
    duplicate_record.games = records[0].games
    (tmp_path / "duplicates/b.sgf").write_text(SGF_WRITER.write_match(duplicate_record))
    assert not import_paths(log, [tmp_path / "duplicates"]).failures
    assert len(list_matches(log)) == 1


@pytest.mark.parametrize("version, names", [(30, ("Оля", "José 🎲")), (20, ("Léa Left", "Rïght"))])
def test_header_fields_are_read(version, names):
    metadata_fields, ratings = ("Open", "Zürich", "Final"), (1712.5, 1600.0)
    header = pack_match_header(
        names, 7, version=version, metadata_fields=metadata_fields, ratings=ratings
    )
    record = read_record(pack_archive([header, *SHORT_GAME], is_compressed=version > 20))
    metadata = record.metadata
    assert (record.names, record.config.length) == (names, 7)
    assert (metadata.event, metadata.place, metadata.round) == metadata_fields
    assert (metadata.started, metadata.ratings) == (datetime(2023, 11, 26, 9, 30), (1712.5, None))


@pytest.mark.parametrize(
    "day_number, expected",
    [(45256.0, datetime(2023, 11, 26, 12)), (0.0, None), (float("nan"), None), (1e300, None)],
)
def test_day_number_is_converted(day_number, expected):
    data = pack_archive([pack_match_header(day_number=day_number), *SHORT_GAME])
    assert read_record(data).metadata.started == expected


@pytest.mark.parametrize(
    "answers, cube_code",
    [(["take"], 1), (["beaver", "take"], 2), (["beaver", "beaver", "take"], 3)],
)
def test_beavers_and_automatic_doubles_multiply_the_stake(log, tmp_path, answers, cube_code):
    points = 2 << cube_code
    entries = [
        *(pack_match_header(match_length=0, jacoby=True), pack_game_header(automatic_doubles=1)),
        *OPENING_TURN,
        pack_cube_entry(BLACK, BOARD_AFTER_31, answers=answers),
        pack_play_entry(BLACK, BOARD_AFTER_31, (6, 5), cube_code=cube_code),
        pack_game_footer(WHITE, points),
    ]
    _, *cube_actions, roll = read_record(pack_archive(entries)).games[0].actions
    assert [action.kind for action in cube_actions] == ["double", *answers]
    assert roll == UnplayedRoll(BLACK, (6, 5))
    record = import_bytes(log, tmp_path, pack_archive(entries))
    assert (record.config.length, record.config.jacoby) == (0, True)
    assert record.games[0].result[:4] == (WHITE, points, "resigned", 1)


def test_illegal_play_and_edit_are_stored(log, tmp_path):
    entries = [
        *(pack_match_header(), pack_game_header(), pack_cube_entry(WHITE)),
        pack_play_entry(WHITE, BACKGAMMON.start, (6, 5), BOARD_AFTER_31),
        pack_record(7),
        pack_cube_entry(BLACK, RACE_BOARD, cube_code=-1, answers=["drop"]),
        pack_game_footer(BLACK, 2, ending_code=0),
    ]
    (game,) = import_bytes(log, tmp_path, pack_archive(entries)).games
    play, setup, *cube_actions = game.actions
    assert (play.is_illegal, play.result) == (True, BOARD_AFTER_31)
    assert setup == PositionSetup(BLACK, swap_sides(RACE_BOARD), 2, BLACK)
    assert cube_actions == [CubeAction(BLACK, "double"), CubeAction(WHITE, "drop")]
    assert game.result[:3] == (BLACK, 2, "refused")


def test_unfinished_match_is_not_a_position():
    data = pack_archive([pack_match_header(), pack_game_header(is_in_progress=True), *OPENING_TURN])
    (game,) = read_record(data).games
    assert (game.actions, game.result) == ([Play(WHITE, (3, 1), result=BOARD_AFTER_31)], None)


@pytest.mark.parametrize("points", [0, 3])
def test_settlement_is_stored_as_one(log, tmp_path, points):
    entries = [*SHORT_MATCH[:-2], pack_game_footer(BLACK, points, ending_code=1001)]
    result = import_bytes(log, tmp_path, pack_archive(entries)).games[0].result
    assert (result.points, result.ending) == (points, "settled")


@pytest.mark.parametrize("version, expected", [(30, (4, 8)), (25, (1, 8)), (7, (1, 4096))])
def test_fields_are_ignored_before_their_version(version, expected):
    header = pack_match_header(match_length=0, version=version, cube_limit_exponent=3, beavers=True)
    record = read_record(
        pack_archive([header, pack_game_header(automatic_doubles=2), *SHORT_GAME[1:]])
    )
    assert (record.games[0].initial_cube, record.config.cube_limit) == expected
    assert record.config.beavers


@pytest.mark.parametrize("place, expected", [("BackgammonGalaxy", (0, 8)), ("Club", (8, 0))])
def test_galaxy_single_game_is_a_money_game(place, expected):
    header = pack_match_header(match_length=8, metadata_fields=("", place, ""))
    config = read_record(pack_archive([header, *SHORT_GAME])).config
    assert (config.length, config.point_limit) == expected


@pytest.mark.parametrize(
    "entries, expected_fields",
    [
        ([pack_cube_entry(BLACK, RACE_BOARD, -1)], "1:-1:-1:00"),
        ([pack_cube_entry(WHITE, RACE_BOARD, answers=["take"])], "0:0:1:00"),
        ([pack_cube_entry(WHITE, RACE_BOARD, answers=[])], "0:0:1:D"),
        (
            [pack_cube_entry(WHITE, RACE_BOARD), pack_play_entry(WHITE, RACE_BOARD, (0, 0))],
            "0:0:1:00",
        ),
        (
            [
                pack_cube_entry(WHITE, RACE_BOARD, answers=["take"]),
                pack_play_entry(WHITE, RACE_BOARD, (4, 3), cube_code=-1),
            ],
            "1:-1:1:43",
        ),
    ],
)
def test_position_file_is_parsed_with_its_decision(entries, expected_fields):
    data = pack_archive([pack_match_header(), pack_game_header(3, (2, 1)), *entries])
    expected = f"XGID=-----AB--------------ac---:{expected_fields}:2:1:0:5:10"
    assert format_xgid(read_record(data).position_record) == expected


def test_comments_are_converted_to_notes(log, tmp_path):
    comments = [RTF_PREFIX + text + b"\\par\x01\x02}" for text in (b"no cube", b"\\'e0 voir", b"x")]
    entries = [
        *(pack_match_header(), pack_game_header(), pack_cube_entry(WHITE, comment_index=0)),
        pack_play_entry(WHITE, BACKGAMMON.start, (3, 1), BOARD_AFTER_31, comment_index=1),
        pack_cube_entry(BLACK, BOARD_AFTER_31, answers=["drop"], comment_index=99),
        pack_game_footer(BLACK, 1, ending_code=0),
    ]
    (game,) = import_bytes(log, tmp_path, pack_archive(entries, comments)).games
    assert [action.comment for action in game.actions] == ["no cube\nà voir", "", ""]


@pytest.mark.parametrize(
    "body, expected",
    [
        (rb"{\colortbl;\red0;}{\*\generator Riched;}\pard\fs20 one\par two\line 3", "one\ntwo\n3"),
        (rb"\f1\'c4\'e0\f0  caf\'e9", "Да café"),
        (rb"\ansicpg1253\'e1", "α"),
        (rb"\ansicpg99999\'e9", "é"),
        (rb"\u1044?\u1072\'3f!\u-10180?\u-8270?{\uc0\u8364 5}", "Да!🎲€5"),
        (rb"\u-10180?a\{b\}\\\emdash c", "\ufffda{b}\\—c"),
    ],
)
def test_rtf_is_converted_to_text(body, expected):
    assert convert_rtf_to_text(RTF_PREFIX + body + b"}") == expected


def flip_byte(data, offset):
    return data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :]


INVALID_FILES = {
    "cut short": pack_archive(SHORT_MATCH)[:-50],
    "end is missing": b"RGMH",
    "checksum": flip_byte(pack_archive(SHORT_MATCH), 8300),
    "unpacks to 2048 MB, and the limit is 64": pack_archive(SHORT_MATCH, declared_size=2**31 - 1),
    "not of the size": pack_archive(SHORT_MATCH, declared_size=-1),
    "no match header": pack_archive(SHORT_GAME),
    "no game": pack_archive(SHORT_MATCH[:1]),
    "over 1000 games": pack_archive([SHORT_MATCH[0], *[pack_game_header()] * 1001]),
    "record 2 is not": pack_archive([SHORT_MATCH[0], *OPENING_TURN]),
    "record 7 is not": pack_archive([*SHORT_MATCH, b"partial"]),
    "record 3 is not": pack_archive(
        [*SHORT_MATCH[:2], pack_play_entry(0, RACE_BOARD, (7, 1), RACE_BOARD)]
    ),
    "does not play Hypergammon": pack_archive([pack_match_header(variant_code=2), *SHORT_GAME]),
    "nested more than 100": pack_archive(
        [pack_match_header(comment_index=0), *SHORT_GAME], [RTF_PREFIX + b"{" * 100_000]
    ),
}


@pytest.mark.parametrize("message", INVALID_FILES)
def test_invalid_file_is_rejected_with_cause_and_stores_nothing(log, tmp_path, message):
    (tmp_path / "match.xg").write_bytes(INVALID_FILES[message])
    (failure,) = import_paths(log, [tmp_path / "match.xg"]).failures
    assert message in str(failure)
    assert list_matches(log) == []


@pytest.mark.parametrize("declared_size", [0, 2560])
def test_decompression_stops_at_declared_size(declared_size):
    data = pack_archive([bytes(30 << 20)], declared_size=declared_size)
    tracemalloc.start()
    try:
        with pytest.raises(GammonError, match="not of the size"):
            read_record(data)
        _, peak_size = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_size < 3 << 20


def test_mutated_container_is_parsed_or_rejected():
    generator, data = random.Random(3), pack_archive(SHORT_MATCH)
    for truncated_size in range(8200, len(data), 3):
        assert not is_accepted(data[:truncated_size])
    acceptance_results = [
        is_accepted(flip_byte(data, generator.randrange(8000, len(data)))) for _ in range(1000)
    ]
    assert set(acceptance_results) == {False, True}


def test_mutated_records_are_parsed_or_rejected(records):
    """The checksums are valid, so the mutations reach the record decoder."""
    generator, acceptance_results = random.Random(4), set()
    offsets = [*range(8, 136), *range(292, 296), *range(552, 556), 576, 2308, 2524]
    samples = [pack_match(record) for record in records]
    for _ in range(600):
        sample = generator.choice(samples)
        entries = [*sample[: generator.choice([3, 4, 12])], *sample[-2:][: generator.randrange(3)]]
        for _ in range(generator.randint(1, 3)):
            index = generator.randrange(len(entries))
            entry = bytearray(entries[index])
            entry[generator.choice(offsets)] = generator.choice(
                [0, 1, 2, 127, 255, generator.randrange(256)]
            )
            entries[index] = bytes(entry)
        comment = bytes(generator.choices(rb"\\\{}'ufc0123-* ", k=40))
        acceptance_results.add(is_accepted(pack_archive(entries, [RTF_PREFIX + comment] * 3)))
    assert acceptance_results == {False, True}
