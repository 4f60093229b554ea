"""The analysis that XG and GNU Backgammon store in their files."""

import random

import pytest

from gammon.application.exporter import export_match
from gammon.events.external_analysis import ExternalCubeAnalysis, Level, collect_external_analyses
from gammon.events.log import EventLog
from gammon.formats.record import ReadIssue
from gammon.rules.board import create_board, swap_sides
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position import Position, ScoringContext
from gammon.rules.variants import BACKGAMMON
from tests.helpers import xg
from tests.helpers.formats import read_record
from tests.helpers.importing import get_messages, import_content
from tests.helpers.matches import START, mutate_text

CONTEXT = ScoringContext(1, "centre", 5, (2, 1))
BOARD_AFTER_31 = create_board({24: 2, 13: 5, 8: 2, 6: 4, 5: 2}, START)
BOARD_AFTER_SPLIT = create_board({24: 1, 20: 1, 13: 5, 8: 3, 6: 5}, START)
OPENING = Position(BACKGAMMON, BACKGAMMON.start, (1, 3), CONTEXT)
CUBE_POSITION = OPENING.pass_turn(BOARD_AFTER_SPLIT)
PROBABILITIES = (0.55, 0.17, 0.008, 0.12, 0.005)
XG_PROBABILITIES = (0.005, 0.12, 0.45, 0.55, 0.17, 0.008)
OUTPUTS = "0.550000 0.170000 0.008000 0.120000 0.005000"
SGF_FILLER = f"[mjxw E ver 3 {OUTPUTS} 0.000000 2C 0 1 0.000000 1]"
SGF_CUBE = f"DA[E ver 3 2C 1 0.000000 1 {OUTPUTS} 0.2 0.483192 {OUTPUTS} 0.2 0.446986]"
SGF = (
    "(;FF[4]GM[6]MI[length:5][game:2][ws:2][bs:1]PW[Ann]PB[Bob]RE[B+1];W[31xt]A[7]"
    f"[hefe X ver 3 Score 0.25 0.1 Trials 1296 Output {OUTPUTS} 0.1 0.52 StdDev 0.001]"
    f"{SGF_FILLER * 6}[xuut E ver 3 {OUTPUTS} -0.125000 0C 0 1 0.000000 1]{SGF_FILLER}"
    f";B[double]{SGF_CUBE};W[drop]{SGF_CUBE})"
)


def pack_analysed_match(played_equity=-0.125, candidate_count=9):
    """The rollout of 8/5 6/5 comes first, and the play that was made, 24/20, is the eighth."""
    candidates = [(100, (7, 4, 5, 4, -1), 0.25), *[(3, (12, 9, 23, 22, -1), 0.0)] * 8]
    candidates[7] = (0, (23, 19, -1), played_equity)
    fields = [
        (188, "i", candidate_count),
        (192 + 26 * 7, "26b", *xg.encode_board(BOARD_AFTER_SPLIT)),
    ]
    for index, (level, points, equity) in enumerate(candidates):
        fields.append((1024 + 8 * index, f"{len(points)}b", *points))
        fields.append((1280 + 4 * index, "h", level))
        fields.append((1408 + 28 * index, "7f", *XG_PROBABILITIES, equity))
    play = xg.pack_play_entry(WHITE, BACKGAMMON.start, (3, 1), BOARD_AFTER_SPLIT)
    cube = xg.pack_cube_entry(BLACK, BOARD_AFTER_SPLIT, answers=["drop"])
    entries = [
        *(xg.pack_match_header(), xg.pack_game_header(3, (2, 1)), xg.pack_cube_entry(WHITE)),
        xg.update_record(play, *fields, (2344, "i", 1)),
        xg.update_record(cube, (92, "i", 1002), (124, "10f", *XG_PROBABILITIES, 0, 0.5, 0.25, 1)),
        xg.pack_game_footer(BLACK, 1, ending_code=0),
    ]
    rollouts = xg.update_record(bytes(2 * 2184), (2184 + 84, "i", 1296))
    return xg.pack_archive(entries, rollouts=rollouts)


def read_analysis(data):
    [analysis] = collect_external_analyses(read_record(data).analyses)
    return analysis


@pytest.mark.parametrize(
    "data, program, played_level",
    [(pack_analysed_match(), "xg", Level("ply", 1)), (SGF, "gnubg", Level("ply", 0))],
    ids=["xg", "sgf"],
)
def test_best_candidates_and_the_play_made_are_kept(data, program, played_level):
    analysis = read_analysis(data)
    best, *others, played = analysis.find_candidates(OPENING)
    assert (analysis.program, len(others)) == (program, 4)
    assert best == (BOARD_AFTER_31, (Level("rollout", 1296), PROBABILITIES, 0.25))
    assert played == (BOARD_AFTER_SPLIT, (played_level, PROBABILITIES, -0.125))


def test_black_candidates_are_in_the_movers_orientation():
    text = f"(;GM[6]MI[ws:9]RE[W+1];B[31qtst]A[0][qtst E ver 3 {OUTPUTS} 0.200000 2C])"
    [candidate] = read_analysis(text).find_candidates(
        Position(BACKGAMMON, BACKGAMMON.start, (3, 1))
    )
    assert candidate.board == BOARD_AFTER_31


def test_cube_analysis_is_keyed_by_the_doublers_position():
    assert read_analysis(pack_analysed_match()).find_cube_analysis(
        CUBE_POSITION
    ) == ExternalCubeAnalysis(Level("roller", 2), PROBABILITIES, 0.5, 0.25, False)
    assert read_analysis(SGF).find_cube_analysis(CUBE_POSITION) == ExternalCubeAnalysis(
        Level("ply", 2), PROBABILITIES, 0.483192, 0.446986, True
    )


def test_cube_rollout_is_read():
    rollout = (
        f"DA[X ver 3 Eq Trials 36 NoDouble Output {OUTPUTS} 0.2 0.52 StdDev 0.1 "
        f"DoubleTake Output {OUTPUTS} 0.2 0.51 StdDev 0.1]"
    )
    analysis = read_analysis(SGF.replace(SGF_CUBE, rollout)).find_cube_analysis(CUBE_POSITION)
    assert analysis[:4] == (Level("rollout", 36), PROBABILITIES, 0.52, 0.51)


@pytest.mark.parametrize(
    "position",
    [
        OPENING._replace(dice=(2, 1)),
        OPENING._replace(scoring_context=CONTEXT.swap_sides()),
        OPENING._replace(scoring_context=CONTEXT._replace(cube=2)),
        OPENING._replace(board=swap_sides(BOARD_AFTER_31)),
    ],
)
def test_other_position_has_no_analysis(position):
    analysis = read_analysis(SGF)
    assert (analysis.find_candidates(position), analysis.find_cube_analysis(position)) == ([], None)


@pytest.mark.parametrize(
    "data",
    [
        pack_analysed_match(played_equity=float("nan")),
        pack_analysed_match(played_equity=1e30),
        pack_analysed_match(candidate_count=999),
        SGF.replace("Trials 1296", "Trials"),
        SGF.replace("-0.125", "x"),
        SGF.replace("[hefe X", "[h X"),
    ],
    ids=range(6),
)
def test_damaged_decision_is_reported_and_skipped(log, tmp_path, data):
    analysis = read_analysis(data)
    assert read_record(data).issues == [ReadIssue("damaged_analysis", 1)]
    assert not analysis.find_candidates(OPENING) and analysis.find_cube_analysis(CUBE_POSITION)
    report = import_content(log, tmp_path, data)
    assert len(report.added_ids) == 1 and "analysis in the file is damaged" in get_messages(report)


def test_illegal_candidate_is_not_returned():
    candidates = read_analysis(SGF.replace("[hefe X", "[hbfe X")).find_candidates(OPENING)
    assert len(candidates) == 5 and candidates[0].evaluation.equity == 0


def test_mutated_analysis_never_refuses_the_match():
    rng, start, end = random.Random(1), SGF.index("[hefe") + 1, SGF.index("]" + SGF_FILLER)
    for _ in range(300):
        value = mutate_text(SGF[start:end], rng).replace("]", "").replace("\\", "")
        record = read_record(SGF[:start] + value + SGF[end:])
        assert len(record.games[0].actions) == 3
        assert collect_external_analyses(record.analyses)[0].find_cube_analysis(CUBE_POSITION)


def test_analysis_is_stored_once_and_survives_json_lines(log, tmp_path):
    [match_id] = import_content(log, tmp_path, SGF, SGF).added_ids
    other_log = EventLog(None)
    import_content(other_log, tmp_path, export_match(log, match_id, "jsonl"))
    events = [event for _, _, event in other_log.read_stream(match_id)]
    assert [event for event in events if hasattr(event, "decisions")] == read_record(SGF).analyses
