import pytest

from gammon.formats.position_ids import format_xgid
from gammon.rules.movement import OFF
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import NACKGAMMON, NARDE
from tests.helpers.matches import start_match
from tests.helpers.study import OPENING_POSITION, invoke_menu_item, paste_text


def click_point(window, point, stack_height, button=1):
    board = window.screen.board
    window.wait_until(lambda: board.layout)
    base_x, base_y, direction = board.layout.get_stack_base((board.scene.active_side, point))
    x, y = board.convert_to_pixels((base_x, base_y + direction * (stack_height - 0.6)))
    board.event_generate(f"<Button-{button}>", x=x, y=y)
    board.event_generate(f"<ButtonRelease-{button}>", x=x, y=y)
    window.process_events()


def test_click_sets_checker_count_and_mouse_button_selects_colour(window):
    window.click_button("Position")
    click_point(window, 5, 2)
    assert "All 15 checkers" in window.banner
    window.click_button("Clear")
    window.click_button("Hint")
    assert "game is over" in window.banner
    click_point(window, 5, 4)
    click_point(window, 5, 1)
    click_point(window, 3, 1)
    window.drag_checker(3, 2)
    click_point(window, 24, 3, button=3)
    invoke_menu_item(window, window.screen.menu_button, "Copy XGID")
    assert window.root.clipboard_get() == "XGID=--A--A------------------c-:0:0:1:00:0:0:0:0:10"
    window.move_focus_to(6)
    window.press_keys("Key-9", "Return", "Return", "Delete")
    board = window.screen.record.position.board
    assert (board[6], board[OFF]) == (10, 3)
    click_point(window, 6, 6)
    assert window.screen.record.position.board[6] == 11


def test_ids_are_found_in_text_and_survive_a_round_trip(window):
    window.click_button("Position")
    xgid = "XGID=-b----E-C---eE---c-e----B-:0:0:1:52:0:0:3:0:10"
    paste_text(window, f"{xgid}\n\nX:Player 1   O:Player 2")
    window.press_keys("Control-c")
    assert window.root.clipboard_get() == xgid
    paste_text(window, "Position ID: 4HPwAVDgc/ABUA\nMatch ID   : EYHqADAACAAE")
    invoke_menu_item(window, window.screen.menu_button, "Copy GNUBG ID")
    assert window.root.clipboard_get() == "4HPwAVDgc/ABUA:EYHqADAACAAE"
    invoke_menu_item(window, window.screen.menu_button, "Play it out")
    window.click_button("Start the game")
    assert (window.state.side, window.state.score, window.state.cube_owner) == (1, (1, 3), 0)


def test_nackgammon_has_its_own_starting_position(window):
    window.click_button("Position")
    window.screen.form.variant_menu.select_value("nackgammon")
    assert window.screen.board.scene.board == NACKGAMMON.start


def test_variant_follows_the_last_match_until_the_position_is_edited(window, log):
    start_match(log, variant="narde")
    window.click_button("Position")
    position = window.screen.record.position
    assert position.variant is NARDE and position.scoring_context.owner is None
    assert not window.screen.form.rule_menu.winfo_viewable()
    window.click_button("Clear")
    start_match(log)
    window.click_button("Position")
    assert window.screen.record.position.variant is NARDE


@pytest.mark.parametrize("position_source", ["review", "pasted id"])
def test_analysis_of_a_live_position_counts_as_a_hint(window, log, position_source):
    match = start_match(log, OPENING_POSITION)
    if position_source == "review":
        window.app.review_match(match.id)
        invoke_menu_item(window, window.screen.menu_button, "Edit position")
    else:
        window.click_button("Position")
        paste_text(window, format_xgid(PositionRecord(OPENING_POSITION)))
    match.load_new_events()
    assert not match.timeline.has_seen_help(match.state.decision)
    window.click_button("Hint")
    match.load_new_events()
    assert match.timeline.has_seen_help(match.state.decision)
