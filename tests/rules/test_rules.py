import numpy as np
import pytest

from gammon.errors import GammonError
from gammon.rules.board import create_board, get_own_points, swap_sides
from gammon.rules.editing import set_checker_count
from gammon.rules.messages import format_violations
from gammon.rules.notation import format_play
from gammon.rules.position import Position
from gammon.rules.turn import (
    Step,
    find_forced_play,
    find_routes,
    find_steps,
    generate_plays,
    get_legal_steps,
    is_complete,
)
from gammon.rules.variants import BACKGAMMON, NARDE, VARIANTS
from gammon.rules.violations import find_move_violations, find_selection_violations
from tests.helpers.matches import START, create_position, load_cases, parse_board

CASE_FILES = ["backgammon-moves.jsonl.gz", "narde-moves.jsonl.gz", "narde-rules.jsonl"]


def create_turn(case):
    return Position(VARIANTS[case["variant"]], parse_board(case), tuple(case["dice"])).turn


@pytest.mark.parametrize("file_name", CASE_FILES)
def test_generate_plays_returns_exactly_the_legal_plays(file_name):
    for case in load_cases(file_name):
        boards = {board for _, board in generate_plays(create_turn(case))}
        assert boards == set(map(parse_board, case["results"])), case


@pytest.mark.parametrize("file_name", CASE_FILES)
def test_engine_lists_exactly_the_legal_plays(engine, file_name):
    for case in load_cases(file_name):
        evaluator = engine.get_evaluator(VARIANTS[case["variant"]])
        boards, *_ = evaluator.evaluate_legal_plays(
            np.frombuffer(parse_board(case), np.int8), tuple(case["dice"])
        )
        assert set(map(bytes, boards)) == set(map(parse_board, case["results"])), case


@pytest.mark.parametrize("file_name", CASE_FILES)
def test_legal_steps_are_found_for_each_play(file_name):
    for case in load_cases(file_name):
        for target_board in map(parse_board, case["results"][:4]):
            turn = create_turn(case)
            for step in find_steps(turn, target_board):
                turn = get_legal_steps(turn)[step]
            assert turn.board == target_board and is_complete(turn), case


def test_find_steps_rejects_play_with_unused_die():
    turn = create_position(dice=(3, 1)).turn
    assert find_steps(turn, turn.apply_steps([Step(8, 3)]).board) is None
    assert find_steps(turn, turn.apply_steps([Step(8, 3)]).board, whole=False) == (Step(8, 3),)


def test_last_checker_can_be_borne_off_with_one_die():
    assert Step(3, 6) in get_legal_steps(create_position({3: 1}, {1: 1}, (6, 1)).turn)


def test_find_routes_deduplicates_equivalent_routes():
    assert len(find_routes(create_position(dice=(3, 2)).turn, 13)) == 3
    hitting_turn = create_position(START, {15: 1, 6: 14}, (3, 2)).turn
    assert {format_play(steps) for steps in find_routes(hitting_turn, 13)[2:]} == {
        "13/10*/8",
        "13/8",
    }


def test_forced_play_is_detected():
    assert find_forced_play(
        create_position(dice=(6, 5), me={24: 15}, opp={24: 15}, variant=NARDE).turn
    )
    assert find_forced_play(create_position(dice=(6, 5)).turn) is None


@pytest.mark.parametrize(
    "steps, expected_text",
    [
        ([(6, 1), (8, 3)], "8/5 6/5"),
        ([(24, 6), (18, 5)], "24/13"),
        ([(25, 4, True), (21, 1)], "bar/21*/20"),
        ([(8, 3, True), (8, 3), (6, 3), (6, 3)], "8/5*(2) 6/3(2)"),
        ([(8, 3, True), (6, 1)], "8/5* 6/5"),
        ([(3, 6), (2, 5)], "3/off 2/off"),
        ([], "no play"),
    ],
)
def test_format_play_merges_steps_and_marks_hits(steps, expected_text):
    assert format_play(Step(*step) for step in steps) == expected_text


@pytest.mark.parametrize(
    "position, source, target, expected_text",
    [
        (create_position(dice=(4, 1)), 13, 12, "closed"),
        (create_position(dice=(4, 1)), 13, 14, "forwards"),
        (create_position(dice=(4, 1)), 13, 7, "6 pips away"),
        (create_position(dice=(6, 1)), 6, 0, "all your checkers"),
        (create_position({5: 1, 2: 2}, START, (6, 1)), 2, 0, "farthest"),
        (create_position({25: 1, 1: 14}, {3: 2, 6: 13}, (2, 1)), 25, 24, "higher"),
        (create_position({24: 1, 3: 14}, {7: 2, 6: 13}, (6, 1)), 3, 2, "as many dice"),
        (
            create_position({24: 9, 13: 1, 11: 1, 9: 1, 8: 1, 7: 1, 6: 1}, {24: 15}, (3, 2), NARDE),
            *(13, 10, "Six points"),
        ),
    ],
)
def test_illegal_move_reports_violated_rule(position, source, target, expected_text):
    assert expected_text in format_violations(*find_move_violations(position.turn, source, target))


def test_illegal_selection_reports_violated_rule():
    assert "bar" in format_violations(
        *find_selection_violations(create_position({25: 1, 6: 14}, dice=(2, 1)).turn, 6)
    )
    turn = create_position({24: 15}, {24: 15}, (2, 1), NARDE).turn.apply_steps([Step(24, 2)])
    assert "head" in format_violations(*find_selection_violations(turn, 24))


@pytest.mark.parametrize(
    "position",
    [
        create_position({24: 1}, {1: 1}),
        create_position({}, START),
        create_position({25: 1}, {24: 1}, variant=NARDE),
        create_position(dice=(0, 7)),
        create_position(cube=3),
        create_position(length=5, score=(5, 0)),
        create_position(length=5, crawford=True),
    ],
)
def test_invalid_position_is_rejected(position):
    with pytest.raises(GammonError):
        position.validate()


def test_editing_preserves_15_checkers_per_side():
    board = set_checker_count(BACKGAMMON, create_board({}, {20: 2}), 5, 1)
    assert (get_own_points(board), get_own_points(swap_sides(board))) == ({5: 1}, {})
    assert set_checker_count(BACKGAMMON, board, 5, 0) == create_board({}, {})
    assert set_checker_count(BACKGAMMON, BACKGAMMON.start, 5, 1) == BACKGAMMON.start
