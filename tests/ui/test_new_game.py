import pytest

from gammon.play.profile import rename_player
from gammon.projections.history import list_matches
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import NACKGAMMON
from gammon.ui.context import ScreenId
from tests.helpers.matches import create_position, start_match


@pytest.mark.parametrize(
    "field, text, message",
    [("name_entry", " ", "A name needs"), ("stake_entry", "²", "whole number")],
)
def test_invalid_form_does_not_start_game(window, field, text, message):
    window.click_button("New game")
    getattr(window.screen, field).set_value(text)
    window.click_button("Start the game")
    assert message in window.banner and list_matches(window.app.log) == []


def test_form_shows_renamed_player_and_play_skips_removed_match(window):
    window.start_game()
    app = window.app
    rename_player(app.log, app.players, app.players.find_player("Player"), "Dee")
    window.click_button("History")
    window.click_button("Remove")
    window.click_button("Play")
    assert window.screen.section is ScreenId.NEW_GAME
    window.start_game()
    rename_player(app.log, app.players, app.players.load_new_events().find_player("Player"), "Eve")
    window.click_button("New game")
    assert window.screen.name_entry.value == "Eve"


def test_invalid_start_position_does_not_start_match(window):
    window.app.show_screen(
        ScreenId.EDITOR,
        position_record=PositionRecord(create_position(cube=2, owner="opp"), doubled=True),
    )
    window.click_button("Play from here")
    assert "owner" in window.banner and list_matches(window.app.log) == []


def toggle_switch(window, switch):
    switch.focus_set()
    window.press_keys("space")


@pytest.mark.parametrize(
    "variant_title, switch_name, has_cube, has_sport_rules",
    [
        ("Backgammon", None, True, None),
        ("Backgammon", "cube_switch", False, None),
        ("Long narde", None, False, None),
        ("Long narde", "cube_switch", True, None),
        ("Long narde", "sport_switch", True, True),
    ],
)
def test_switches_set_the_rules(window, variant_title, switch_name, has_cube, has_sport_rules):
    window.click_button("New game")
    window.click_button(variant_title)
    assert ("Narde (Feuga)" in window.get_text()) == (variant_title == "Long narde")
    if switch_name:
        toggle_switch(window, getattr(window.screen, switch_name))
    window.click_button("Start the game")
    config = window.state.config
    assert (config.doubling, config.sport_rules) == (has_cube, has_sport_rules)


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
        window.click_button(level)
        assert ("tutor" in window.get_text()) == expected


def test_unfinished_game_lists_full_names_and_resumes_by_keyboard(window):
    names = "Vladimir Georgievich {x} $y", "Alexandra [z]"
    match_id = start_match(window.app.log, names=names).id
    start_match(window.app.log)
    window.click_button("New game")
    text_widget = window.screen.unfinished_list.text
    assert " v ".join(names) in text_widget.get("1.0", "end")
    text_widget.focus_set()
    window.press_keys("Down", "Return")
    assert window.screen.match.id == match_id
