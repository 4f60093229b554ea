import pytest

from gammon.errors import CommandRejectedError
from gammon.play.profile import (
    get_or_create_imported_player,
    get_or_create_player,
    merge_players,
    rename_player,
    unmerge_player,
)
from gammon.projections.profile import COMPUTER, PlayerRegistry
from tests.helpers.history import invoke_json_command
from tests.helpers.matches import create_won_game


@pytest.fixture
def players(log):
    return PlayerRegistry(log)


def get_win_counts(path):
    return {row["player"]: row["won"] for row in invoke_json_command(path, "results")}


@pytest.mark.parametrize("get_player", [get_or_create_player, get_or_create_imported_player])
@pytest.mark.parametrize(
    "name, other_name, is_same",
    [
        ("IŞIK", "ışık", True),
        ("İpek", "ipek", True),
        ("Zoë", "Zoe\u0308", True),
        ("STRASSE", "Straße", True),
        ("ΟΔΥΣΣΕΥΣ", "οδυσσευς", True),
        ("Ann  Lee", " ann\u00a0lee", True),
        ("Zoë", "Zoe", False),
        ("Андрей", "Андреи", False),
    ],
)
def test_name_lookup_ignores_case_and_unicode_normalization_form(
    log, players, get_player, name, other_name, is_same
):
    assert (get_player(log, players, name) == get_player(log, players, other_name)) == is_same


def test_imported_computer_is_a_separate_player(log, players):
    player = get_or_create_imported_player(log, players, "computer")
    assert player != COMPUTER and get_or_create_imported_player(log, players, "Computer") == player
    assert players.find_player("Computer") == COMPUTER


def test_import_resolves_renamed_and_merged_players(log, players):
    ann, annie = (get_or_create_player(log, players, name) for name in ("Ann", "Annie"))
    rename_player(log, players, ann, "Anna")
    merge_players(log, players, annie, ann)
    imported_ids = [get_or_create_imported_player(log, players, name) for name in ("ANN", "Annie")]
    assert imported_ids == [ann, annie] and players.resolve_id(annie) == ann
    assert set(players.load_new_events().names.values()) == {"Computer", "Anna"}


def test_player_is_not_merged_into_an_opponent_of_any_of_its_names(log, players):
    create_won_game(log)
    ann, bob, rob = (get_or_create_player(log, players, name) for name in ("Ann", "Bob", "Rob"))
    merge_players(log, players, bob, rob)
    with pytest.raises(CommandRejectedError, match="Ann and Rob have played each other"):
        merge_players(log, players, ann, rob)


def test_renaming_merging_and_unmerging_change_every_table(log, path, players):
    create_won_game(log)
    create_won_game(log, names=("Annie", "Bob"))
    ann, annie = map(players.load_new_events().find_player, ("Ann", "Annie"))
    with pytest.raises(CommandRejectedError, match="merge"):
        rename_player(log, players, annie, "ann")
    merge_players(log, players, annie, ann)
    rename_player(log, players, ann, "Аня")
    assert get_win_counts(path) == {"Аня": 2, "Bob": 0}
    assert [row["players"] for row in invoke_json_command(path, "history")] == [["Аня", "Bob"]] * 2
    unmerge_player(log, players, annie)
    assert get_win_counts(path) == {"Аня": 1, "Annie": 1, "Bob": 0}
    with pytest.raises(CommandRejectedError, match="not merged"):
        unmerge_player(log, players, annie)
