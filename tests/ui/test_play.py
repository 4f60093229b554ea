import threading

import pytest

from gammon.application.maintenance import find_integrity_errors
from gammon.events.base import MAX_NAME_LENGTH
from gammon.events.dice import hash_seed
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import AnswerDouble, Double
from gammon.rules.notation import format_play
from gammon.rules.variants import NARDE
from gammon.text.glossary import get_glossary
from gammon.ui.board.scene import BoardClick
from gammon.ui.context import ScreenId
from tests.helpers.matches import START, create_move, create_position, start_match


def open_match(window, position, side=0, **config):
    match = start_match(window.app.log, position, side, **config)
    window.app.play_match(match.id)
    window.process_events()
    return window.screen.match


def send_right_click(window, target):
    window.screen.board.event_generate("<Button-3>", **window.get_target_pixel(target))
    window.process_events()


def format_current_play(window):
    return format_play(window.state.steps)


def get_bounding_box(widget):
    left, top = widget.winfo_rootx(), widget.winfo_rooty()
    return left, top, left + widget.winfo_width(), top + widget.winfo_height()


def test_full_game_is_playable_by_mouse(window):
    window.click_button("Play a game")
    window.start_game("Backgammon", "Expert", click_mode="select")
    window.play_to_end(window.click_targets, window.click_targets, window.click_button)
    assert "wins" in window.screen.cards.result_card.title_label.cget("text")
    assert list(find_integrity_errors(window.app.log)) == []
    window.click_button("Review")
    assert window.screen is window.app.get_screen(ScreenId.REVIEW)


def test_full_game_is_playable_by_keyboard(window):
    window.activate_by_keyboard("Play a game", "Backgammon", "Black", "Start the game")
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


def test_take_and_refuse_have_no_default_key_and_allow_a_hint(window):
    open_match(window, create_position(owner="centre"))
    window.activate_by_keyboard("Double")
    window.press_keys("Return", "space", "r")
    assert window.state.doubled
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


def test_enter_auto_repeat_is_ignored_after_roll(window):
    open_match(window, create_position())
    for time_ms in (1000, 1090, 1180):
        window.focus.event_generate("<KeyRelease-Return>", time=time_ms - (time_ms == 1000))
        window.focus.event_generate("<Return>", time=time_ms)
        window.process_events()
    window.focus.event_generate("<KeyRelease-Return>", time=1)
    assert window.state.dice and window.screen.board.scene.selected_point is None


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


def test_last_click_is_drawn_before_the_result_card_opens(window):
    open_match(window, create_position({1: 1}, {12: 15}, (2, 1)), level="expert")
    window.screen.handle_click(BoardClick(1, "right"))
    window.root.update_idletasks()
    assert window.state.result and "wins" not in window.get_text()
    window.process_events()
    assert "Ann wins" in window.get_text()


def test_next_game_starts_after_a_resignation(window):
    open_match(window, create_position(owner="centre", length=3), level="expert")
    window.click_button("Resign")
    window.click_button("Gammon")
    window.wait_until(lambda: window.state.result)
    window.click_button("Next game")
    assert window.state.score == (0, 2) and "Crawford" in window.get_text()


def test_typed_dice_are_entered_for_both_sides(window):
    window.start_game(dice="typed", doubling=False)
    assert window.screen.board.scene.cube is None
    assert "White's first" in window.screen.message_label.cget("text")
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
    assert not window.state.doubled and "computer to decide" in window.get_text()


def test_unrelated_error_does_not_pause_the_computer(window):
    window.app.change_settings(animation="fast")
    open_match(window, create_position({24: 15}, {24: 15}, (6, 5), NARDE), side=1, level="expert")
    window.press_keys("Control-c", "Escape")
    assert "Position ids" in window.banner
    window.wait_until(lambda: window.state.side == 0)


def test_mistyped_roll_for_the_computer_can_be_undone_from_the_entry(window):
    open_match(window, create_position(), side=1, level="expert", dice="typed")
    window.press_keys("Key-6", "Key-1", "Return")
    window.wait_until(lambda: window.state.side == 0)
    window.press_keys("Control-z")
    assert (window.state.side, window.state.phase) == (1, "rolling")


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
    open_match(window, create_position({25: 1, 6: 14}, {6: 2, 5: 2, 13: 11}, (6, 5)))
    assert "cannot play 6-5" in window.get_text() and "entry is closed" in window.get_text()
    window.wait_until(lambda: window.state.side == 1)
    assert "rolled 6-5 and had no legal move" in window.get_text()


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
    assert window.state.dice and not window.state.doubled


def test_computers_play_is_written_in_its_own_numbering(window):
    open_match(window, create_position({24: 1, 1: 14}, {6: 15}, (6, 5)), side=1, level="casual")
    window.wait_until(lambda: window.state.side == 0)
    assert "Computer played 6-5: 24/13." in window.get_text()


def test_result_card_shows_summary_and_does_not_overlap_roll_button(window):
    position = create_position({1: 1}, {12: 15}, cube=2, owner="opp", length=7)
    open_match(window, position, level="expert")
    roll_box = get_bounding_box(window.find_button("Roll"))
    dice_y = window.screen.board.winfo_rooty() + window.get_target_pixel("dice")["y"]
    window.click_targets("dice", 1)
    window.wait_until(lambda: window.screen.view_state.report)
    for text in ("Ann wins 4 points", "gammon", "2 × 2 = 4", "4-0", "Rating", "Luck", "mistake"):
        assert text in window.get_text()
    for left, top, right, bottom in map(get_bounding_box, window.list_buttons()):
        assert right <= roll_box[0] or top >= roll_box[3]
    assert get_bounding_box(window.find_button("Next game"))[1] > dice_y + 40
    window.press_keys("Return", "space", "r")
    assert window.state.result and window.get_text().count("game is over") == 1
    window.press_keys("n")
    assert window.state.game == 2 and not window.screen.cards.result_card.is_open


def test_result_card_opens_review_of_worst_mistake(window):
    open_match(window, create_position(dice=(3, 1)), level="expert")
    window.click_targets(6, 6, "dice")
    window.wait_for_human_turn()
    window.click_button("Resign")
    window.click_button("Backgammon")
    window.wait_until(lambda: "Worst mistake: Ann" in window.get_text())
    window.click_button("Show it")
    assert window.screen is window.app.get_screen(ScreenId.REVIEW)


def test_computer_resigns_a_certain_mars(window):
    position = create_position({12: 15}, {1: 2}, variant=NARDE)
    open_match(window, position, side=1, level="expert")
    window.wait_until(lambda: "Computer offers to resign" in window.get_text())
    window.activate_by_keyboard("Accept")
    assert "Result: mars. Computer resigned." in window.get_text()


def test_dice_commitment_shows_hash_and_reveals_seed_after_match(window):
    seed = open_match(window, create_position({1: 1}, {1: 1}, (2, 1))).state.config.seed
    assert "fingerprint" not in window.get_text()
    for is_finished in (False, True):
        window.screen.seal_mark.event_generate("<Button-1>")
        window.click_button("Copy")
        assert "fingerprint" in window.get_text() and hash_seed(seed) in window.root.clipboard_get()
        assert (seed in window.root.clipboard_get()) == is_finished
        window.press_keys("Escape")
        if not is_finished:
            window.click_targets(0)
    assert "Ann wins" in window.get_text()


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
