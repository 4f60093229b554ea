import pytest

from gammon.errors import CommandRejectedError
from gammon.play.commands import (
    AnswerDouble,
    AnswerResignation,
    Beaver,
    Double,
    Resign,
    Roll,
    StartNextGame,
)
from gammon.play.computer import choose_computer_command
from gammon.rules.variants import TAVLA
from tests.helpers.matches import create_move, create_position, start_match


def offer_double(log, me={6: 5}, opp={6: 5}, side=0, level=None, **scoring_fields):
    position = create_position(
        me, opp, **{"owner": "centre", "allows_beavers": True, **scoring_fields}
    )
    match = start_match(log, position, side, level=level)
    match.execute_command(Double(), "auto")
    return match


@pytest.mark.parametrize("takes", [True, False])
def test_doubler_takes_or_refuses_a_beaver(log, takes):
    match = offer_double(log, cube_limit=4, jacoby=True)
    match.execute_command(Beaver())
    assert (match.state.phase, match.state.actor) == ("beavered", 0)
    for command in (Beaver(), Roll()):
        with pytest.raises(CommandRejectedError):
            match.execute_command(command)
    match.execute_command(AnswerDouble(takes))
    state = match.state
    expected_values = (4, 1, "rolling", (0, 0)) if takes else (2, 1, "over", (0, 2))
    assert (state.cube, state.cube_owner, state.phase, state.score) == expected_values


@pytest.mark.parametrize(
    "scoring_fields, message",
    [
        ({"allows_beavers": False}, "without beavers"),
        ({"length": 7}, "without beavers"),
        ({"cube_limit": 2}, "stops at 2"),
    ],
)
def test_beaver_needs_the_option_money_play_and_room_on_the_cube(log, scoring_fields, message):
    match = offer_double(log, **scoring_fields)
    assert not match.state.scoring_context.can_beaver
    with pytest.raises(CommandRejectedError, match=message):
        match.execute_command(Beaver())


def test_computer_beavers_a_double_from_far_behind(log, engine):
    match = offer_double(log, {6: 8}, {2: 4}, level="expert")
    assert choose_computer_command(engine, match.state, match.id) == Beaver()


@pytest.mark.parametrize("me, opp, takes", [({6: 4}, {6: 4}, True), ({6: 12}, {1: 3}, False)])
def test_computer_answers_a_beaver(log, engine, me, opp, takes):
    match = offer_double(log, me, opp, side=1, level="expert")
    match.execute_command(Beaver())
    assert choose_computer_command(engine, match.state, match.id) == AnswerDouble(takes)


def test_tavla_rolls_afresh_has_no_cube_and_is_started_by_the_last_winner(log):
    match = start_match(log, variant="tavla", dice="typed", length=5, doubling=True)
    match.execute_command(Roll((5, 2)))
    assert (match.state.phase, match.state.side) == ("rolling", 0)
    assert match.state.scoring_context.owner is None
    with pytest.raises(CommandRejectedError, match="no win of that size"):
        match.execute_command(Resign(3))
    for command in (Resign(2), AnswerResignation(True), StartNextGame()):
        match.execute_command(command)
    assert (match.state.phase, match.state.side, match.state.score) == ("rolling", 1, (0, 2))


def test_tavla_has_no_triple_win(log):
    match = start_match(log, create_position({1: 1}, {25: 1, 6: 14}, (2, 1), TAVLA))
    match.execute_command(create_move((1, 2)))
    assert match.state.score == (2, 0)
