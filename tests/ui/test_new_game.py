import pytest

from gammon.errors import GammonError
from gammon.play.profile import rename_player
from gammon.projections.history import list_matches
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import NACKGAMMON, VARIANTS
from gammon.ui.context import ScreenId
from tests.helpers.matches import create_position, start_match
from tests.helpers.tables import run_menu_action


@pytest.mark.parametrize(
    "field, text, message",
    [
        ("name_entry", " ", "A name needs"),
        ("stake_entry", "²", "whole number"),
        ("bank_entry", "0:00", "The bank"),
        ("bank_entry", "2:60", "The bank"),
        ("delay_entry", "-1", "The delay"),
    ],
)
def test_invalid_form_does_not_start_game(window, field, text, message):
    window.click_button("New game")
    window.choose_option("Custom")
    getattr(window.screen.form, field).set_value(text)
    window.click_button("Start the game")
    assert message in window.banner and list_matches(window.app.log) == []


def test_form_shows_renamed_player_and_play_skips_removed_match(window):
    window.start_game()
    app = window.app
    rename_player(app.log, app.players, app.players.find_player("Player"), "Dee")
    window.click_button("History")
    run_menu_action(window, window.screen.menu_button, "Remove")
    window.click_button("Play")
    assert window.screen.section is ScreenId.NEW_GAME
    assert window.screen.form.name_entry.value == "Dee"


def test_invalid_start_position_is_refused(window):
    with pytest.raises(GammonError, match="owner"):
        window.app.play_from_position(
            PositionRecord(create_position(cube=2, owner="opp"), is_doubled=True)
        )


def toggle_switches(window, *names):
    for name in names:
        window.screen.form.controls[name].focus_set()
        window.press_keys("space")


@pytest.mark.parametrize(
    "variant_title, switch_names, has_cube, has_sport_rules",
    [
        ("Backgammon", ["cube"], True, None),
        ("Long narde", ["sport_rules"], True, True),
        ("Long narde", ["sport_rules", "cube"], False, None),
    ],
)
def test_switches_set_the_rules(window, variant_title, switch_names, has_cube, has_sport_rules):
    window.click_button("New game")
    window.click_button(variant_title)
    toggle_switches(window, *switch_names)
    window.click_button("Start the game")
    config = window.state.config
    assert (config.doubling, config.sport_rules) == (has_cube, has_sport_rules)


def test_every_variant_is_offered_with_its_description_and_rules(window):
    window.click_button("New game")
    for variant in VARIANTS.values():
        window.click_button(variant.title)
        assert variant.description in window.get_text()
        assert ("Cube" in window.get_text()) == variant.allows_cube
        assert ("Sport rules" in window.get_text()) == variant.has_sport_rules


def test_form_reopens_as_left_after_a_computer_game_a_play_out_and_a_restart(open_window):
    window = open_window()
    window.click_button("New game")
    for text in ("Long narde", "A friend on this device", "Real dice", "Custom"):
        window.choose_option(text)
    toggle_switches(window, "sport_rules")
    window.screen.form.friend_entry.set_value("Boris")
    window.screen.form.bank_entry.set_value("2:30")
    window.start_game("The computer")
    assert window.state.config.clock.bank_seconds == 150
    window.click_button("New game")
    window.click_button("A friend on this device")
    expected_choices = window.screen.form.read_choices()
    window.app.play_from_position(PositionRecord(create_position()))
    window.click_button("Start the game")
    window.close_window()
    window = open_window()
    window.click_button("New game")
    choices = window.screen.form.read_choices()
    assert choices == expected_choices and choices.friend_name == "Boris" and choices.sport_rules


def test_nackgammon_starts_against_the_grandmaster(window):
    window.start_game("Nackgammon", "Grandmaster")
    assert window.screen.board.scene.board == NACKGAMMON.start
    assert window.screen.board.scene.player_labels[1].name == "Computer (grandmaster)"


def test_form_mentions_tutor_only_when_enabled(window):
    for tutor, level, expected in (
        ("off", "Beginner", False),
        ("by_level", "Beginner", True),
        ("by_level", "Master", False),
        ("on", "Master", True),
    ):
        window.app.change_settings(tutor=tutor)
        window.click_button("New game")
        window.choose_option(level)
        assert ("tutor" in window.get_text()) == expected


def test_unfinished_game_lists_full_names_and_resumes_by_keyboard(window):
    names = "Vladimir Georgievich {x} $y", "Alexandra [z]"
    match_id = start_match(window.app.log, names=names).id
    start_match(window.app.log)
    window.click_button("New game")
    table = window.screen.unfinished_list
    assert " v ".join(names) in [text for text, in table.iterate_cells()]
    table.select_row(1)
    table.focus_set()
    window.press_keys("Return")
    assert window.screen.match.id == match_id
