import random

import pytest

from gammon.errors import GammonError
from gammon.formats.position_ids import format_gnubg_id, format_xgid, parse_position_id
from gammon.rules.position import Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import BACKGAMMON, NACKGAMMON, NARDE, TAVLA
from tests.helpers.formats import read_records
from tests.helpers.matches import create_position, load_cases, mutate_text, parse_board

# ID pairs that GNU Backgammon 1.07 outputs for the same position.
EQUIVALENT_IDS = [
    ("XGID=aa----E-C---eE---c-e----AA:1:1:1:52:1:3:0:7:10", "4HPwAVDgc/ABUA:UYnqADAACAAE"),
    ("XGID=aa----E-C---eE---c-e----AA:1:1:-1:52:1:3:0:7:10", "4HPwAVDgc/ABUA:EYHqADAACAAE"),
]
XGID, GNUBG_ID = EQUIVALENT_IDS[1]
POSITION_ID, MATCH_ID = GNUBG_ID.split(":")
START_CHECKERS = "-b----E-C---eE---c-e----B-"


@pytest.mark.parametrize("xgid, gnubg_id", EQUIVALENT_IDS)
def test_xgid_and_gnubg_id_match_gnubg_output(xgid, gnubg_id):
    assert format_gnubg_id(parse_position_id(xgid)) == gnubg_id
    assert format_xgid(parse_position_id(gnubg_id)) == xgid


def test_scoring_context_is_oriented_to_side_on_turn():
    record = parse_position_id(XGID)
    assert (record.side, record.position.scoring_context) == (
        1,
        ScoringContext(2, "opp", 7, (3, 1)),
    )


@pytest.mark.parametrize(
    "text", ["4HPwATDgc/ABMA", "Position ID: 4HPwATDgc/ABMA", f"{START_CHECKERS}:0:0:1:00:0:0:0:0"]
)
def test_optional_fields_have_defaults(text):
    assert parse_position_id(text) == PositionRecord(create_position(owner="centre"))


@pytest.mark.parametrize(
    "text",
    [
        f"{XGID}\r\n\r\nX:Ann   O:Bob\r\n +13-14-15-16-17-18------19-20-21-22-23-24-+\r\n",
        f"\ufeffWhat would you play here ({XGID})? Responsibility is yours.",
        f'"{XGID.lower()[:5]}{XGID[5:]}".',
        f"{XGID}\n{EQUIVALENT_IDS[0][0]}",
        f" GNU Backgammon  Position ID: {POSITION_ID}\n    Match ID   : {MATCH_ID}\n +13-14-+ O: x",
        f"Position ID: {POSITION_ID} Match ID: {MATCH_ID}",
        f"Match ID: {MATCH_ID}\nPosition ID:\u00a0{POSITION_ID}",
        f"{POSITION_ID}\nMatch ID: {MATCH_ID}",
        f"GNUBGID {GNUBG_ID}",
        f"GNUBG ID: {POSITION_ID} {MATCH_ID}",
        f"Responsibility aside, look at {GNUBG_ID}.",
        f" {POSITION_ID} {MATCH_ID}\n",
    ],
)
def test_id_is_found_in_pasted_text(text):
    assert format_xgid(parse_position_id(text)) == XGID


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "neither an XGID nor"),
        ("It is my responsibility", "neither an XGID nor"),
        (" " * 200_000 + "x" + " " * 200_000 + "x", "neither an XGID nor"),
        (XGID[:-12], "XGID is incomplete"),
        (f"XGID={START_CHECKERS}:0:0:1:00:0:0:0:1234567:10", "XGID is incomplete"),
        (f"Position ID: {POSITION_ID}\nMatch ID: {MATCH_ID[:-1]}", "match ID is incomplete"),
        (f"GNUBGID {GNUBG_ID[:-1]}", "match ID is incomplete"),
        (f"XGID={START_CHECKERS}:1:1:1:B:0:0:2:0:10", "middle of a beaver"),
    ],
    ids=range(8),
)
def test_invalid_text_is_rejected_with_cause(text, message):
    with pytest.raises(GammonError, match=message):
        parse_position_id(text)


@pytest.mark.parametrize(
    "fields", ["0:0:0:0:10", "0:0:1:0:10", "0:0:2:0:8", "0:0:3:0:10", "6:2:1:7:3"]
)
def test_xgid_rule_fields_survive_round_trip(fields):
    xgid = f"XGID={START_CHECKERS}:0:0:-1:31:{fields}"
    assert format_xgid(parse_position_id(xgid)) == xgid


def test_positions_round_trip_in_both_formats():
    generator = random.Random(1)
    for case in load_cases("backgammon-moves.jsonl.gz")[:300]:
        match_length, cube_owner = generator.choice([0, 5, 25]), generator.choice(
            ["centre", "me", "opp"]
        )
        score = generator.randrange(match_length or 1), generator.randrange(match_length or 1)
        jacoby = not match_length and generator.random() < 0.5
        scoring_context = ScoringContext(
            1 if cube_owner == "centre" else 4, cube_owner, match_length, score, False, jacoby
        )
        dice = generator.choice([None, (max(case["dice"]), min(case["dice"]))])
        position = Position(BACKGAMMON, parse_board(case), dice, scoring_context)
        record = PositionRecord(
            position, generator.randrange(2), not dice and generator.random() < 0.3
        )
        assert parse_position_id(format_xgid(record)) == record
        assert parse_position_id(format_gnubg_id(record)) == record


def test_mutated_id_is_parsed_or_rejected():
    generator, rejected_count = random.Random(2), 0
    for _ in range(3000):
        text = mutate_text(generator.choice(generator.choice(EQUIVALENT_IDS)), generator)
        try:
            parse_position_id(text).position.validate()
        except GammonError:
            rejected_count += 1
    assert 0 < rejected_count < 3000


@pytest.mark.parametrize("format_id", [format_xgid, format_gnubg_id])
def test_nackgammon_survives_round_trip(format_id):
    scoring_context = ScoringContext(owner="centre")
    record = PositionRecord(Position(NACKGAMMON, NACKGAMMON.start, (2, 1), scoring_context))
    assert parse_position_id(format_id(record), NACKGAMMON) == record


def test_tavla_has_no_cube_in_its_ids():
    record = PositionRecord(Position(TAVLA, TAVLA.start, (2, 1)))
    assert parse_position_id(format_xgid(record), TAVLA) == record
    assert parse_position_id(format_gnubg_id(record), TAVLA) == record
    assert parse_position_id(format_xgid(record)).position.scoring_context.find_double_violation()


def test_limit_below_the_cube_is_ignored():
    record = parse_position_id(f"XGID={START_CHECKERS}:2:1:1:00:0:0:0:0:1")
    assert record.position.scoring_context.find_double_violation() is None


@pytest.mark.parametrize("line", [XGID, XGID[5:], GNUBG_ID, f"Position ID: {GNUBG_ID}"])
def test_long_list_of_ids_is_read(line):
    positions = read_records(f"{line}\r\n" * 1500)
    assert [format_xgid(position.position_record) for position in positions] == [XGID] * 1500


def test_narde_has_no_ids():
    assert parse_position_id(XGID, NARDE).position.variant is BACKGAMMON
    with pytest.raises(GammonError, match="Long narde has no position ids"):
        format_xgid(PositionRecord(Position(NARDE, NARDE.start)))
