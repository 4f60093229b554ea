import pytest

from gammon.errors import CommandRejectedError
from gammon.events.dice import derive_dice, hash_seed
from gammon.events.settings import Settings
from gammon.play import commands
from gammon.play.automation import choose_automatic_command
from gammon.play.commands import AnswerDouble, AnswerResignation, Double, EndTurn, Resign, Roll
from gammon.rules.variants import NARDE
from tests.helpers.matches import create_move, create_position, start_match


def assert_rejected(match, command, expected_message):
    version = match.log.get_stream_version(match.id)
    with pytest.raises(CommandRejectedError, match=expected_message):
        match.execute_command(command)
    assert match.log.get_stream_version(match.id) == version


def test_higher_die_starts_and_plays_opening_roll(log):
    match = start_match(log, dice="typed")
    match.execute_command(Roll((4, 4)))
    assert match.state.phase == "opening"
    match.execute_command(Roll((2, 5)))
    assert (match.state.side, match.state.dice) == (1, (2, 5))


def test_narde_first_player_rerolls_and_cannot_double(log):
    match = start_match(log, variant="narde", dice="typed", first_move="white")
    match.execute_command(Roll((2, 5)))
    assert (match.state.side, match.state.phase) == (1, "rolling")
    assert_rejected(match, Double(), "first play")


def test_sport_rules_use_opening_roll_and_enable_cube(log):
    match = start_match(log, variant="narde", dice="typed", doubling=False, sport_rules=True)
    match.execute_command(Roll((2, 5)))
    assert (match.state.side, match.state.dice) == (1, (2, 5))
    match.execute_command(create_move((24, 5), (19, 2), end_turn=True))
    match.execute_command(Double())
    assert match.state.is_doubled


def test_first_move_option_makes_white_start(log):
    match = start_match(log, dice="typed", first_move="white")
    match.execute_command(Roll((3, 3)))
    assert (match.state.side, match.state.turn.dice) == (0, (3, 3, 3, 3))


def test_illegal_commands_are_rejected_and_append_no_events(log):
    match = start_match(log, create_position(dice=(4, 1), owner="centre"))
    assert_rejected(match, create_move((13, 1)), "closed")
    assert_rejected(match, create_move((13, 4), (13, 4)), "no 4 left")
    assert_rejected(match, EndTurn(), "as many dice")
    assert_rejected(match, Roll(), "already rolled")
    assert_rejected(match, Double(), "before rolling")
    assert_rejected(match, AnswerDouble(True), "Nobody has doubled")
    assert_rejected(match, commands.StartNextGame(), "not over")


def test_explicit_roll_is_rejected_with_generated_dice(log):
    assert_rejected(start_match(log), Roll((6, 6)), "app's dice")


def test_taker_owns_the_cube(log):
    match = start_match(log, create_position(owner="centre"))
    match.execute_command(Double())
    match.execute_command(AnswerDouble(True))
    assert (match.state.cube, match.state.cube_owner, match.state.side) == (2, 1, 0)
    assert_rejected(match, Double(), "owner")


def test_passing_double_loses_current_cube_value(log):
    match = start_match(log, create_position(cube=4, owner="me"))
    match.execute_command(Double())
    match.execute_command(AnswerDouble(False))
    assert match.state.score == (4, 0) and match.state.finished


@pytest.mark.parametrize(
    "opponent_points, scoring_options, expected_points",
    [
        ({3: 14}, {}, 1),
        ({3: 15}, {}, 2),
        ({18: 1, 3: 14}, {}, 2),
        ({19: 1, 3: 14}, {}, 3),
        ({25: 1, 3: 14}, {"cube": 2, "owner": "me"}, 6),
        ({3: 15}, {"owner": "centre", "jacoby": True}, 1),
        ({3: 15}, {"cube": 2, "owner": "opp", "jacoby": True}, 4),
        ({24: 15}, {"variant": NARDE}, 2),
    ],
)
def test_game_result_scores_expected_points(log, opponent_points, scoring_options, expected_points):
    match = start_match(log, create_position({1: 1}, opponent_points, (2, 1), **scoring_options))
    match.execute_command(create_move((1, 1)))
    assert match.state.score == (expected_points, 0)


def test_resignation_can_be_declined_and_is_multiplied_by_the_cube(log):
    match = start_match(log, create_position(dice=(2, 1), cube=2, owner="me"))
    match.execute_command(Resign(1))
    match.execute_command(AnswerResignation(False))
    assert match.state.phase == "moving"
    match.execute_command(Resign(2))
    match.execute_command(AnswerResignation(True))
    assert match.state.score == (0, 4)
    assert_rejected(
        start_match(log, create_position({24: 15}, {24: 15}, variant=NARDE)), Resign(3), "size"
    )


def test_crawford_game_occurs_once(log):
    match = start_match(log, length=3, first_move="white", dice="typed")
    crawford_flags = []
    for winner in (0, 0, 1, 1):
        match.execute_command(Roll((2, 1)))
        match.execute_command(create_move((13, 2), (6, 1), end_turn=True))
        if match.state.crawford:
            assert_rejected(match, Double(), "Crawford")
        if winner == 1:
            match.execute_command(Roll((2, 1)))
            match.execute_command(create_move((13, 2), (6, 1), end_turn=True))
        match.execute_command(Resign(1))
        match.execute_command(AnswerResignation(True))
        match.execute_command(commands.StartNextGame())
        crawford_flags.append(match.state.crawford)
    assert crawford_flags == [False, True, False, False] and match.state.score == (2, 2)


def test_automatic_commands_are_suspended_after_undo(log):
    start_position = create_position({24: 15}, {24: 15}, (6, 5), NARDE)
    match, settings = start_match(log, start_position), Settings(
        play_forced=True, auto_roll="human"
    )
    assert choose_automatic_command(match.timeline, Settings()) is None
    match.execute_command(choose_automatic_command(match.timeline, settings))
    assert choose_automatic_command(match.timeline, settings) == Roll()
    match.undo_action()
    assert choose_automatic_command(match.timeline, settings) is None


def test_dice_derivation_is_stable_and_uniform():
    seed = "00" * 32
    assert hash_seed(seed).startswith("60e05bd1b195af2f")
    faces = [face for turn in range(6000) for face in derive_dice(seed, "roll", 1, turn)]
    assert all(1850 < faces.count(face) < 2150 for face in range(1, 7))
