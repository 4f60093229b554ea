import random
from datetime import datetime

import pytest

from gammon.application.exporter import export_match
from gammon.errors import GammonError
from gammon.formats.position_ids import format_xgid
from gammon.formats.record import Play, UnplayedRoll
from gammon.formats.writers.sgf import WRITER
from gammon.importing.conversion import convert_record
from gammon.importing.importer import import_paths
from gammon.projections.history import list_matches
from gammon.rules.players import BLACK, WHITE
from tests.helpers.formats import generate_records, is_accepted, read_record, read_records
from tests.helpers.matches import start_match

ROOT = "(;FF[4]GM[6]CA[UTF-8]MI[length:5][game:0][ws:0][bs:0]PW[Ann]PB[Bob]RU[Crawford]"
SHORT_GAME = ROOT + "RE[W+1R]\n;W[31hefe]\n;B[65aggl])\n"
RACE_CHECKERS = "AE[a:y]AW[f][f][e]AB[u][v][v][v]"
# White's 6-5 is played as 3-1; then the position is edited, and Black beavers.
UNUSUAL_GAME = (
    "(;FF[4]GM[6]MI[length:0]PW[Ann]PB[Bob]RU[Jacoby]CV[2]RE[B+8R]"
    "EV[Open \\] 1]RO[2]PC[Köln]WR[1650.5]DT[2024-02-03]GC[About the match]"
    ";PL[W]DI[65];PL[B]AE[h][f]AW[h][h][f][f][f][f][e][e]C[Illegal]"
    f";B[65aggl]C[Runs\\\\\nfar];{RACE_CHECKERS};W[double];B[double];W[take];PL[W]DI[21];C[Over])"
)


@pytest.fixture(scope="module")
def records():
    return generate_records(12, seed=2)


def import_text(log, directory, text):
    (directory / "match.sgf").write_text(text, encoding="utf-8")
    return import_paths(log, [directory / "match.sgf"])


def test_generated_matches_round_trip(records):
    for record in records:
        parsed_record = read_record(WRITER.write_match(record))
        assert convert_record(parsed_record) == convert_record(record)
        assert (parsed_record.names, parsed_record.gammon_id) == (record.names, record.gammon_id)
        assert parsed_record.metadata.started == record.metadata.started.replace(microsecond=0)


def test_point_letters_map_to_absolute_points():
    white_play, black_play = read_record(SHORT_GAME).games[0].actions
    assert white_play[:3] == (WHITE, (3, 1), ((8, 5), (6, 5)))
    assert black_play[:3] == (BLACK, (6, 5), ((24, 18), (18, 13)))


def test_notes_metadata_and_unusual_actions_round_trip(log, tmp_path):
    assert not import_text(log, tmp_path, UNUSUAL_GAME).failures
    (row,) = list_matches(log)
    parsed_record = read_record(export_match(log, row.id, "sgf"))
    metadata, (game,) = parsed_record.metadata, parsed_record.games
    assert (metadata.event, metadata.round, metadata.place) == ("Open ] 1", "2", "Köln")
    assert (metadata.ratings, metadata.started.date().isoformat()) == ((1650.5, None), "2024-02-03")
    assert convert_record(parsed_record) == convert_record(read_record(UNUSUAL_GAME))
    notes = "\n".join(
        [parsed_record.comment, *(item.comment for item in (game, *game.actions, game.result))]
    )
    assert notes.split() == "About the match Illegal Runs\\ far Over".split()
    assert game.result[:2] == (BLACK, 8)
    event_types = {event.type for event in convert_record(parsed_record).events}
    assert {"played_illegally", "position_set", "double_taken"} <= event_types


@pytest.mark.parametrize(
    "data",
    [
        SHORT_GAME.replace("\n", "\r\n").encode("utf-16"),
        "\ufeffHere is our match (the short one):\n" + SHORT_GAME + "\x1a",
        SHORT_GAME.replace("]", "] \n").replace("(;", "( ;"),
        SHORT_GAME.replace("[length:5][game:0][ws:0][bs:0]", "[bs:0][length:5][x:y]"),
        SHORT_GAME.replace("31hefe]", "13fehe]A[0][x \\] y]LU[0.1]").replace("W+1R", "W+1"),
        SHORT_GAME.replace(";B[65aggl]", "(;B[65aggl])(;B[21lnst](;W[double])(;W[42]))"),
        SHORT_GAME.replace("RU[", "CP[Copyright Ann]RUles["),
        SHORT_GAME.replace(";W[31", ";PL[W]DI[31];W[31").replace("65aggl", "65al"),
    ],
    ids="utf-16 surrounding-text spaces match-info analysis variations old-names dice-node".split(),
)
def test_syntax_variants_of_one_game_are_equivalent(data):
    assert convert_record(read_record(data)) == convert_record(read_record(SHORT_GAME))


def test_declared_encoding_is_used():
    data = SHORT_GAME.replace("UTF-8", "ISO-8859-7").replace("Ann", "Νίκη").encode("iso-8859-7")
    assert read_record(data).names == ("Νίκη", "Bob")


@pytest.mark.parametrize(
    "date, expected", [("2024-02-03,04", datetime(2024, 2, 3, 12)), ("2024-13-45", None)]
)
def test_date_is_parsed_or_sets_date_error(date, expected):
    metadata = read_record(SHORT_GAME.replace("RE[", f"DT[{date}]RE[")).metadata
    assert (metadata.started, bool(metadata.date_error)) == (expected, expected is None)


def test_concatenated_matches_are_separated():
    second_game = SHORT_GAME.replace("[game:0][ws:0]", "[game:1][ws:1]")
    text = SHORT_GAME + second_game + SHORT_GAME + second_game.replace("Bob", "Cy")
    assert [len(record.games) for record in read_records(text)] == [2, 1, 1]


def test_final_dice_without_letters_are_unplayed_only_if_a_play_exists():
    assert isinstance(read_record(ROOT + ";W[31hefe];B[65])").games[0].actions[-1], UnplayedRoll)
    closed_board_sgf = ROOT + "RE[W+1R];AE[a:y]AW[f][f]AB[y];B[66])"
    assert isinstance(read_record(closed_board_sgf).games[0].actions[-1], Play)


@pytest.mark.parametrize(
    "nodes, expected_fields",
    [
        (f";PL[B]{RACE_CHECKERS};CV[2];CP[w];PL[B]DI[52]", "1:1:-1:52"),
        (f";PL[B]DI[52];CO[b];CV[4];PL[B]{RACE_CHECKERS};B[52]", "2:-1:-1:52"),
        (f";{RACE_CHECKERS};PL[W]DI[65];CP[c];W[65fzez]", "0:0:1:65"),
        (f";PL[B]DI[52];PL[W]{RACE_CHECKERS}", "0:0:1:00"),
        (f";PL[W]{RACE_CHECKERS};W[double]", "0:0:1:D"),
    ],
)
def test_setup_nodes_in_any_order_produce_position(nodes, expected_fields):
    position = read_record(ROOT.replace("ws:0", "ws:2") + nodes + "C[Think])")
    expected = f"XGID=-----AB--------------ac---:{expected_fields}:2:0:0:5:10"
    assert (format_xgid(position.position_record), position.comment) == (expected, "Think")


INVALID_FILES = {
    "cut short": SHORT_GAME + SHORT_GAME[:-6],
    "not closed": ROOT + "C[" + "\\]" * 500_000,
    "another game than backgammon": "(;FF[4]GM[1]SZ[19];B[pd])",
    "does not play Hypergammon": SHORT_GAME.replace("Crawford", "Hypergammon3"),
    "line 3: the SGF property B cannot have the value '75aggl'": SHORT_GAME.replace("65", "75"),
    "line 2: there is no checker on point 9": SHORT_GAME.replace("hefe", "iffe"),
    "line 3: the SGF file is damaged at '#": SHORT_GAME.replace(";B", "#B"),
    "line 5: the SGF file is damaged": SHORT_GAME + SHORT_GAME[1:],
    "property MI": SHORT_GAME.replace("length:5", "length:" + "9" * 5000),
    "property CV": SHORT_GAME.replace(";B", ";CV[3];B"),
    "from 0 to 15 checkers": ROOT + ";AW[a])",
    "nested more than 1000 deep": ROOT + "(;" * 100_000,
    "over 50000 nodes": ROOT + ";" * 1_000_000 + ")",
    "no rolls and no result": "(;GM[6])" * 100_000,
    "property AE": ROOT + ";AE" + "[a:y]" * 9000 + ")",
    "over 1000 games": "(;GM[6]MI[ws:1])" * 2000,
}


@pytest.mark.parametrize("message", INVALID_FILES)
def test_invalid_file_is_rejected_with_cause_and_not_stored(log, tmp_path, message):
    (failure,) = import_text(log, tmp_path, INVALID_FILES[message]).failures
    assert message in str(failure)
    assert list_matches(log) == []


def test_every_truncation_is_rejected():
    assert not any(
        is_accepted(UNUSUAL_GAME[:prefix_length]) for prefix_length in range(len(UNUSUAL_GAME))
    )


def test_mutated_file_is_parsed_or_rejected(records):
    rng, results = random.Random(5), set()
    samples = [UNUSUAL_GAME, *sorted(map(WRITER.write_match, records), key=len)[:4]]
    fragments = [*"()[];:\\WBayz0169 ", "", "AE[a:y]", "CV[2]", "CP[w]", "DI[66]", ";B[double]"]
    for _ in range(1500):
        text = rng.choice(samples)
        for _ in range(rng.randint(1, 3)):
            offset = rng.randrange(len(text))
            text = text[:offset] + rng.choice(fragments) + text[offset + rng.choice([0, 1, 1, 9]) :]
        results.add(is_accepted(text))
    assert results == {False, True}


def test_loss_on_time_scores_the_points_needed():
    result = (
        read_record(SHORT_GAME.replace("W+1R", "W+Time").replace("ws:0", "ws:2")).games[0].result
    )
    assert result[:3] == (WHITE, 3, "timeout")


def test_missing_cube_disables_doubling():
    position = read_record(ROOT + f";{RACE_CHECKERS}PL[W]CO[n])").position_record.position
    assert position.scoring_context.owner is None


def test_narde_cannot_be_exported(log):
    with pytest.raises(GammonError, match="cannot hold narde"):
        export_match(log, start_match(log, variant="narde").id, "sgf")


def test_game_over_pass_limit_is_rejected(log, tmp_path):
    report = import_text(log, tmp_path, ROOT + ";W[31];B[31]" * 251 + ")")
    assert "over 500 turns without a move" in "\n".join(report.list_lines())
    assert list_matches(log) == []
