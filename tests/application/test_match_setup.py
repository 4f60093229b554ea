import pytest

from gammon.application import match_setup
from gammon.errors import CommandRejectedError
from gammon.events.settings import NewGameChoices, Settings
from gammon.play import commands
from gammon.projections.profile import PlayerRegistry
from gammon.rules.position_record import PositionRecord
from tests.helpers.matches import create_position, start_match

FRIENDS = {"is_against_computer": False}


def start_chosen_match(log, record=None, **values):
    choices = NewGameChoices(**{"player_name": "Ann", "friend_name": "Bob", **values})
    return match_setup.start_chosen_match(log, PlayerRegistry(log), Settings(), choices, record)


@pytest.mark.parametrize(
    "values, expected",
    [
        ({"level": "beginner"}, {"doubling": False}),
        ({"level": "beginner", "cube": True}, {"doubling": True}),
        ({"level": "intermediate"}, {"doubling": True}),
        (FRIENDS, {"doubling": True, "clock": None, "is_play_out": None}),
        (FRIENDS | {"variant": "narde"}, {"doubling": False, "sport_rules": None}),
        ({"variant": "narde", "sport_rules": True}, {"doubling": True, "sport_rules": True}),
        ({"sport_rules": True}, {"doubling": False, "sport_rules": None}),
        ({"variant": "tavla", "cube": True}, {"doubling": False}),
        (FRIENDS | {"beavers": True, "stake": 5}, {"allows_beavers": True, "stake": 5}),
        (
            FRIENDS | {"beavers": True, "stake": 5, "length": 3},
            {"allows_beavers": None, "stake": 1},
        ),
        (
            {"clock": "tournament", "length": 7},
            {"clock": {"delay_seconds": 12, "bank_seconds": 840}},
        ),
        ({"dice": "typed"}, {"seed": None}),
    ],
)
def test_choices_give_the_rules(log, values, expected):
    assert start_chosen_match(log, **values).state.config.dict(include=set(expected)) == expected


@pytest.mark.parametrize(
    "level, style, expected",
    [
        ("master", None, "adventurous"),
        ("grandmaster", None, "balanced"),
        ("grandmaster", "adventurous", "adventurous"),
    ],
)
def test_style_follows_the_level_unless_chosen(log, level, style, expected):
    assert start_chosen_match(log, level=level, style=style).state.config.seats[1].style == expected


@pytest.mark.parametrize("name, message", [("ANN", "different names"), ("Computer", "computer's")])
def test_friend_needs_a_name_of_their_own(log, name, message):
    with pytest.raises(CommandRejectedError, match=message):
        start_chosen_match(log, friend_name=name, **FRIENDS)


@pytest.mark.parametrize("is_doubled", [False, True])
def test_restart_repeats_only_a_double_that_is_part_of_the_setup(log, is_doubled):
    position = create_position({6: 15}, {8: 15}, owner="centre", length=5, score=(1, 2))
    match = start_chosen_match(log, PositionRecord(position, 1, is_doubled), side=1, cube=True)
    first_state = match.state
    if not is_doubled:
        match.execute_command(commands.Double())
    match.execute_command(commands.AnswerDouble(take=False), by="computer")
    new_state = match_setup.restart_match(match, swaps_sides=True).state
    assert new_state._replace(config=first_state.config) == first_state
    assert new_state.config.seats == first_state.config.seats[::-1]
    assert new_state.config.seed != first_state.config.seed


def test_history_without_stored_choices_offers_its_latest_match(log):
    start_match(log, names=("Anna", "Boris"), variant="narde", length=3, dice="typed")
    choices = match_setup.load_choices(log, PlayerRegistry(log), Settings())
    assert choices == NewGameChoices(
        variant="narde", player_name="Anna", friend_name="Boris", length=3, dice="typed", **FRIENDS
    )


def test_known_names_begin_with_the_latest_players(log):
    start_match(log, names=("Ann", "Bob"), dice="imported")
    start_match(log, names=("Zoe", "Cy"), level="expert")
    assert match_setup.list_known_names(log, PlayerRegistry(log)) == ["Zoe", "Ann", "Bob", "Cy"]
