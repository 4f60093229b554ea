import pytest

from gammon.rules.notation import format_play
from gammon.rules.variants import NARDE
from tests.helpers.matches import START, create_position, start_match
from tests.helpers.play import format_current_play, open_match, send_right_click


def test_rejected_click_names_the_violated_rule(window):
    open_match(window, create_position(dice=(4, 1), owner="centre"))
    for targets, expected_message in (
        ((13, 12), "is closed"),
        (("dice",), "as many dice"),
        (("cube",), "before"),
    ):
        window.click_targets(*targets)
        assert expected_message in window.get_text()


def test_selection_marks_every_target_and_an_ambiguous_route_opens_the_list(window):
    open_match(window, create_position(START, {15: 1, 6: 14}, (3, 2)))
    window.click_targets(13)
    assert set(window.screen.board.scene.target_points) == {11, 10, 8}
    window.click_targets(8)
    assert set(map(format_play, window.screen.route_list.rows)) == {"13/8", "13/10*/8"}
    window.press_keys("Tab", "Return")
    assert len(window.state.steps) == 2


def test_enter_auto_repeat_is_ignored_after_roll(window):
    open_match(window, create_position())
    for time_ms in (1000, 1090, 1180):
        window.focus.event_generate("<KeyRelease-Return>", time=time_ms - (time_ms == 1000))
        window.focus.event_generate("<Return>", time=time_ms)
        window.process_events()
    window.focus.event_generate("<KeyRelease-Return>", time=1)
    assert window.state.dice and window.screen.board.scene.selected_point is None


def test_automove_and_auto_end_turn_complete_turn(window):
    window.app.change_settings(automove=True, auto_end_turn=True)
    open_match(window, create_position({13: 1, 1: 14}, {24: 13, 21: 1, 15: 1}, (6, 4), NARDE))
    window.click_targets(13)
    window.wait_until(lambda: window.state.side == 1)
    assert [step.target for step in window.state.last_play.steps] == [7]


def test_move_is_animated(window):
    window.app.change_settings(animation="slow")
    open_match(window, create_position(dice=(6, 5)))
    window.click_targets(24, 13)
    assert window.screen.board.is_animating
    window.wait_until(lambda: not window.screen.board.is_animating)


def test_shortcuts_work_with_caps_lock_on(window):
    open_match(window, create_position())
    window.focus.event_generate("<Lock-Key-r>")
    window.process_events()
    assert window.state.dice


@pytest.mark.parametrize(
    "click_mode, level, expected",
    [
        ("by_level", "casual", "no play"),
        ("by_level", None, "no play"),
        ("by_level", "expert", "8/5"),
        ("select", "expert", "no play"),
        ("one_click", "beginner", "8/5"),
    ],
)
def test_click_mode_depends_on_setting_and_level(window, click_mode, level, expected):
    window.app.change_settings(click_mode=click_mode)
    open_match(window, create_position(dice=(1, 3)), level=level)
    window.click_targets(8)
    assert format_current_play(window) == expected


def test_right_click_plays_the_lower_die_and_swapping_reverses_the_buttons(window):
    open_match(window, create_position(dice=(3, 1)), level="expert")
    send_right_click(window, 8)
    assert format_current_play(window) == "8/7"
    window.press_keys("u")
    window.click_targets("dice")
    assert [die.face for die in window.screen.board.scene.dice_groups[-1].dice] == [1, 3]
    window.click_targets(6)
    assert format_current_play(window) == "6/5"
    window.press_keys("u", "s")
    window.click_targets(6)
    assert format_current_play(window) == "6/3"


def test_turn_without_legal_play_shows_reason_and_ends(window):
    position = create_position({25: 1, 6: 14}, {6: 2, 5: 2, 13: 11}, (6, 5))
    window.app.play_match(start_match(window.app.log, position).id)  # no timer has run yet
    assert "cannot play 6-5" in window.get_text() and "entry is closed" in window.get_text()
    window.wait_until(lambda: window.state.side == 1)
    assert "rolled 6-5 and had no legal move" in window.get_text()
