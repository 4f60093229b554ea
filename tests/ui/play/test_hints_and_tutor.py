import pytest

from gammon.text.glossary import get_glossary
from tests.helpers.matches import create_position
from tests.helpers.play import format_current_play, get_bounding_box, open_match


def test_hint_shows_arrows_and_can_be_played(window):
    match = open_match(window, create_position(dice=(3, 1)))
    window.press_keys("h")
    window.wait_until_idle()
    assert {(arrow.source, arrow.target) for arrow in window.screen.board.scene.arrows} == {
        (8, 5),
        (6, 5),
    }
    assert "5 point" in window.get_text() and match.timeline.assisted_games == {1}
    window.press_keys("Return")
    assert window.state.current_board[5] == 2


def test_tutor_intercepts_blunder_and_allows_retry(window):
    window.app.change_settings(tutor="by_level")
    open_match(window, create_position(dice=(3, 1)), level="beginner")
    window.click_targets(6, 3, 6, 5, "dice")
    window.wait_until(lambda: "Are you sure?" in window.get_text())
    assert "better play" in window.get_text()
    window.click_button("Try again")
    assert window.state.side == 0 and not window.state.steps
    window.click_targets(8, 5, 6, 5, "dice")
    window.wait_until(lambda: window.state.turn_number > 1)


def test_tutor_buttons_do_not_overlap_end_turn_button(window):
    window.app.change_settings(tutor="on")
    open_match(window, create_position(dice=(3, 1)), level="beginner")
    window.click_targets(6, 3, 6, 5)
    _, top, _, bottom = get_bounding_box(window.find_button("End turn"))
    window.click_button("End turn")
    window.wait_until(lambda: "Are you sure?" in window.get_text())
    assert get_bounding_box(window.find_button("Try again"))[1] > (top + bottom) / 2


@pytest.mark.parametrize("level, term_id", [("beginner", "blot"), ("expert", "shot")])
def test_tutors_terms_have_a_tooltip(window, level, term_id):
    window.app.change_settings(tutor="on")
    open_match(window, create_position(dice=(3, 1)), level=level)
    window.click_targets(6, 3, 6, 5, "dice")
    window.wait_until(lambda: "Are you sure?" in window.get_text())
    window.screen.message_label.event_generate("<Motion>", x=5, y=5)
    definition = get_glossary()[term_id].definition
    window.wait_until(
        lambda: any(
            definition in widget.cget("text")
            for widget in window.root.place_slaves()
            if widget.winfo_class() == "Label"
        )
    )


@pytest.mark.parametrize("level", ["beginner", "expert"])
def test_enter_immediately_after_hint_shortcut_plays_hint(window, level):
    open_match(window, create_position(dice=(3, 1)), level=level)
    window.press_keys("h", "Return")
    window.wait_until(lambda: window.state.steps)
    assert format_current_play(window) == "8/5 6/5"
    window.press_keys("Return")
    window.wait_until(lambda: window.state.turn_number > 1)


def test_enter_plays_a_hint_that_arrived_while_the_key_was_queued(window):
    open_match(window, create_position(dice=(3, 1)))
    window.press_keys("h")
    window.wait_until_idle()
    window.screen.board.focus_set()
    window.press_keys("Return")
    assert format_current_play(window) == "8/5 6/5"


def test_roll_shortcut_rolls_when_hint_is_double(window):
    open_match(window, create_position({2: 1, 3: 1}, {1: 1}, owner="centre"))
    window.press_keys("h", "r")
    window.wait_until_idle()
    assert window.state.dice and not window.state.is_doubled


def test_tutor_stops_a_blunder_made_after_a_hint(window):
    window.app.change_settings(tutor="on")
    open_match(window, create_position(dice=(3, 1)), level="beginner")
    window.press_keys("h")
    window.wait_until_idle()
    window.press_keys("Escape")
    window.click_targets(6, 3, 6, 5, "dice")
    window.wait_until(lambda: "Are you sure?" in window.get_text())


def test_hint_between_friends_is_a_sentence_in_the_printed_numbers(window):
    open_match(window, create_position(dice=(3, 1)), side=1)
    window.press_keys("h")
    window.wait_until_idle()
    scene = window.screen.board.scene
    assert "8/5 6/5" in window.get_text() and not window.screen.hint_panel.shows_table
    assert (scene.active_side, scene.numbered_side) == (1, None)
