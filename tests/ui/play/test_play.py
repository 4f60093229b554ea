import threading

import pytest

from gammon.application.maintenance import find_integrity_errors
from gammon.events.base import MAX_NAME_LENGTH
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import AnswerDouble, Double
from gammon.rules.variants import NARDE
from gammon.ui.context import ScreenId
from tests.helpers.matches import create_move, create_position
from tests.helpers.play import open_match, send_right_click


def test_full_game_is_playable_by_mouse(window):
    window.click_button("Play a game")
    window.start_game("Backgammon", "Expert", click_mode="select")
    window.play_to_end(window.click_targets, window.click_targets, window.click_button)
    assert "wins" in window.screen.cards.result_card.title_label.cget("text")
    assert list(find_integrity_errors(window.app.log)) == []
    window.click_button("Review")
    assert window.screen is window.app.get_screen(ScreenId.REVIEW)


def test_full_game_is_playable_by_keyboard(window):
    window.activate_by_keyboard("Play a game", "Backgammon")
    window.move_focus_to(window.screen.form.controls["side"])
    window.press_keys("Return")
    window.activate_by_keyboard("Start the game")
    window.play_to_end(
        window.activate_by_keyboard, window.activate_by_keyboard, window.activate_by_keyboard
    )
    assert window.state.finished and window.state.config.seats[0].level


def test_two_player_narde_game_is_playable_by_dragging(window):
    window.start_game("Long narde", "A friend on this device", home_side="left", bottom="black")
    window.play_to_end(window.click_targets, window.drag_checker, window.click_button)
    assert window.state.result.ending == "borne_off"


def test_restart_restores_unfinished_game_and_undo_history(open_window):
    window = open_window()
    window.app.change_settings(animation="instant", click_mode="select")
    open_match(window, create_position(dice=(3, 1)), level="expert")
    window.click_targets(8, 5, 6, 5)
    state_before_reply = window.state
    window.click_targets("dice")
    window.wait_for_human_turn()
    state_after_reply = window.state
    window.close_window()
    window = open_window()
    assert window.state == state_after_reply
    window.press_keys("Control-z")
    assert window.state == state_before_reply
    window.press_keys("y")
    assert window.state == state_after_reply


def test_undo_during_the_search_discards_the_reply(window):
    match = open_match(window, create_position(dice=(3, 1)), level="master", doubling=False)
    window.click_targets(5)
    release_event = threading.Event()
    window.app.engine_executor.submit(lambda _: release_event.wait())
    window.click_targets("dice")
    window.wait_until(lambda: window.state.dice and window.state.side == 1)
    window.click_button("Undo")
    version = match.timeline.version
    release_event.set()
    window.wait_until_idle()
    assert match.timeline.version == version and window.state.side == 0


def test_plain_keys_do_not_answer_a_double_and_a_hint_is_allowed(window):
    open_match(window, create_position(owner="centre"))
    window.activate_by_keyboard("Double")
    window.press_keys("Return", "space", "r", "t", "p", "b")
    assert window.state.is_doubled
    window.click_button("Hint")
    window.wait_until_idle()
    assert window.screen.view_state.hint.best_command == AnswerDouble(take=True)
    window.click_button("Take")
    assert window.screen.board.scene.cube[:2] == (2, 1)


def test_computers_take_is_announced(window):
    open_match(window, create_position(owner="centre"), level="expert")
    window.click_button("Double")
    window.wait_until(lambda: window.state.cube == 2)
    assert "Computer took the double" in window.get_text()


def test_typed_dice_are_entered_for_both_sides(window):
    window.start_game("Real dice")
    assert window.screen.board.scene.cube is None
    assert "Player's first" in window.screen.message_label.cget("text")
    window.press_keys("Key-9")
    assert "from 1 to 6" in window.get_text()
    window.press_keys("Key-3", "Key-1")
    window.click_targets(8, 5, 6, 5, "dice")
    assert "type the two dice" in window.screen.message_label.cget("text")
    window.press_keys("Key-6", "Key-1")
    window.wait_until(lambda: window.state.side == 0)
    assert window.state.last_play.dice == (6, 1)


def test_computer_roll_requires_click_when_auto_roll_is_disabled(window):
    window.app.change_settings(auto_roll="nobody")
    open_match(window, create_position(owner="centre"), side=1, level="expert")
    window.wait_until_idle()
    assert window.state.phase == "rolling"
    window.click_targets("dice")
    window.wait_until(lambda: window.state.side == 0)


def test_move_that_cannot_be_stored_is_not_shown(window):
    open_match(window, create_position(dice=(3, 1)))
    window.app.log.query_rows("PRAGMA query_only = ON")
    window.click_targets(8, 5)
    assert "read-only" in window.banner
    assert window.screen.board.scene.board == create_position().board


def test_version_conflict_reloads_the_match_and_shows_a_message(window, log):
    match = open_match(window, create_position(dice=(3, 1)))
    MatchAggregate(log, match.id).execute_command(create_move((8, 3)))
    window.click_targets(13, 10)
    assert "Another window" in window.banner and window.screen.board.scene.board[5] == 1


def test_engine_exception_is_reported_and_the_game_can_continue(window, monkeypatch):
    window.wait_until_idle()
    del window.app.report_unexpected_error
    with monkeypatch.context() as patch:
        patch.setattr("gammon.engine.search.Engine.evaluate_cube", lambda *_: 1 / 0)
        open_match(window, create_position(owner="centre"), level="expert").execute_command(
            Double()
        )
        window.screen.controller.dismiss_dialog()
        window.wait_until(lambda: "Something went wrong" in window.banner)
    window.click_button("Go on")
    window.wait_until(lambda: window.state.cube == 2)


def test_player_cannot_double_for_the_computer(window):
    window.app.change_settings(auto_roll="nobody")
    open_match(window, create_position(owner="centre"), side=1, level="expert")
    window.wait_for_human_turn()
    window.click_targets("cube")
    assert not window.state.is_doubled and "computer to decide" in window.get_text()


def test_unrelated_error_does_not_pause_the_computer(window):
    window.app.change_settings(animation="fast")
    open_match(window, create_position({24: 15}, {24: 15}, (6, 5), NARDE), side=1, level="expert")
    window.press_keys("Control-c", "Escape")
    assert "position ids" in window.banner
    window.wait_until(lambda: window.state.side == 0)


def test_mistyped_roll_for_the_computer_can_be_undone(window):
    open_match(window, create_position(), side=1, level="expert", dice="typed")
    window.press_keys("Key-6", "Key-1")
    window.wait_until(lambda: window.state.side == 0)
    window.press_keys("BackSpace")
    assert (window.state.side, window.state.phase) == (1, "rolling")


def test_computers_play_is_written_in_its_own_numbering(window):
    open_match(window, create_position({24: 1, 1: 14}, {6: 15}, (6, 5)), side=1, level="casual")
    window.wait_until(lambda: window.state.side == 0)
    assert "Computer played 6-5: 24/13." in window.get_text()


def test_max_length_name_is_not_truncated_and_does_not_overlap_statistics(window):
    name = ("Vladimir Georgievich " * 3)[:MAX_NAME_LENGTH].strip()
    window.root.wm_geometry("1024x640")
    open_match(window, create_position({25: 1, 6: 14}, length=25), names=(name, "Bob"))
    window.wait_until_idle()
    board = window.screen.board
    (name_id,), (statistics_id,) = (
        board.find_withtag(f"label0&&{tag}") for tag in ("name", "statistics")
    )
    _, _, right, bottom = board.bbox(name_id)
    assert name in board.itemcget(name_id, "text")
    assert right <= board.bbox(statistics_id)[0] and bottom <= board.winfo_height()


@pytest.mark.parametrize("is_enabled, expected", [(True, ["dice", "checker"]), (False, [])])
def test_sounds_play_only_when_enabled(window, monkeypatch, is_enabled, expected):
    sounds = []
    monkeypatch.setattr("gammon.ui.sounds.playback.play_sound", sounds.append)
    window.app.change_settings(sound=is_enabled)
    open_match(window, create_position({13: 15}, {6: 15}))
    window.click_targets("dice")
    send_right_click(window, 13)
    window.press_keys("u", "u")
    window.wait_until_idle()
    assert sounds == expected


@pytest.mark.parametrize(
    "keys, cube, cube_owner, points, expected_text",
    [
        (["Control-t"], 2, 1, 0, "Bob took the double"),
        (["Control-p"], 1, None, 1, "Bob refused"),
        (["Control-b"], 2, 1, 0, "Bob beavers to 4"),
        (["Control-b", "Control-t"], 4, 1, 0, "Ann took the beaver"),
        (["Control-b", "Control-b", "Control-p"], 2, 1, 2, "Bob wins 2 points"),
    ],
)
def test_chords_answer_a_double(window, keys, cube, cube_owner, points, expected_text):
    open_match(window, create_position(owner="centre", allows_beavers=True))
    window.press_keys("Control-t", "d")
    assert window.find_button("Beaver")
    window.press_keys(*keys)
    state = window.state
    assert (state.cube, state.cube_owner, sum(state.score)) == (cube, cube_owner, points)
    assert expected_text in window.get_text()


def test_computer_beavers_a_hopeless_double(window):
    position = create_position({6: 14}, {4: 11}, owner="centre", allows_beavers=True)
    open_match(window, position, level="expert")
    window.press_keys("d")
    window.wait_until(lambda: "Computer beavers to 4" in window.get_text())
    assert window.screen.board.scene.cube == (4, 0, True)
    window.click_button("Take")
    assert window.screen.board.scene.cube == (4, 1, False)


def test_real_dice_are_clicked_and_a_wrong_roll_is_corrected_for_free(window):
    match = open_match(window, create_position(), dice="typed")

    def click_faces(*faces):
        for face in faces:
            window.screen.dice_picker.face_labels[face].event_generate("<Button-1>")
        window.process_events()

    click_faces(6)
    assert [die.face for die in window.screen.board.scene.dice_groups[-1].dice] == [6, 0]
    window.press_keys("BackSpace")
    click_faces(5, 5)
    assert window.state.dice == (5, 5)
    window.click_button("Wrong roll")
    click_faces(5, 2)
    assert window.state.dice == (5, 2) and not match.timeline.assisted_games


def test_point_numbers_stay_fixed_between_friends_and_name_a_closed_point(window):
    open_match(window, create_position(dice=(4, 1)), side=1)
    assert window.screen.board.scene.numbered_side == 0
    window.click_targets(13, 12)
    assert "Point 13 is closed" in window.get_text()
    window.click_targets(9, 9, 8, "dice")
    assert window.state.side == 0 and window.screen.board.scene.numbered_side == 0
    assert "Bob played 4-1: 13/8." in window.get_text()
    assert any("13/8" in text for text, in window.screen.move_list.iterate_cells())
