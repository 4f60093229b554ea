from types import SimpleNamespace

import pytest

from gammon.ui.context import ScreenId
from gammon.ui.transcription.screen import get_transcription_key
from tests.helpers.layout import list_clipped_widgets
from tests.helpers.study import get_arrows, invoke_menu_item, open_review
from tests.helpers.transcription import create_transcription, list_moves

KEY_NAMES = {"/": "slash", " ": "space"}


def type_keys(window, text, *named_keys):
    window.press_keys(*(f"Key-{KEY_NAMES.get(key, key)}" for key in text), *named_keys)
    window.wait_until(lambda: not window.screen.editor.is_waiting)


def list_sheet_texts(window):
    return [entry.text for entry in window.screen.score_sheet.entries]


@pytest.fixture
def screen(window, log):
    window.app.show_screen(ScreenId.TRANSCRIPTION, match_id=create_transcription(log).id)
    return window.screen


def test_match_is_started_from_the_form_and_resumed_at_launch(window, open_window):
    window.app.show_screen(ScreenId.TRANSCRIPTION_FORM)
    form = window.screen
    for entry, name in zip(form.name_entries, ("Ann", "Bob")):
        entry.set_value(name)
    form.entries["event"].set_value("Spring Open")
    form.entries["date_text"].set_value("yesterday")
    window.click_button("Enter the moves")
    assert "Write the date" in window.banner
    form.entries["date_text"].set_value("30.06.2022")
    window.click_button("Enter the moves")
    type_keys(window, "3161")
    assert get_arrows(window, "best") == {(13, 7), (8, 7)} and "Spring Open" in window.get_text()
    assert not list_clipped_widgets(window.screen)
    window.close_window()
    window = open_window()
    type_keys(window, "42")
    assert list_sheet_texts(window) == ["3-1  8/5 6/5", "6-1  13/7 8/7", "4-2  8/4 6/4"]


def test_mouse_enters_dice_plays_and_cube_actions(window, screen):
    for face in (3, 1):
        screen.dice_picker.enter_face(face)
    type_keys(window, "")
    window.drag_checker(24, 21)
    window.click_targets(24, 23)
    window.click_button("Double")
    window.click_button("Take")
    assert list_sheet_texts(window) == ["3-1  24/23 24/21", "doubles to 2", "takes", "..."]


def test_misfit_is_shown_with_its_reason_and_the_turns_that_wait(window, screen):
    type_keys(window, "318/5 6/56113/7 8/7325/2 5/3428/4 6/4", "Return")
    window.click_button("Review")
    window.press_keys("c")
    type_keys(window, "24/20", "Return")
    colours = [entry.colour for entry in screen.score_sheet.entries]
    assert colours == ["", "", "bad", "muted"] and "no checker" in window.get_text()
    invoke_menu_item(window, screen.menu_button, "Undo the correction")
    assert len(list_moves(screen.editor.match.timeline)) == 4


def test_illegal_play_is_marked_and_drawn_in_review(window, screen):
    type_keys(window, "316/8i", "Return")
    review_screen = open_review(window, screen.editor.match)
    assert review_screen.lists.score_sheet.entries[0].colour == "bad"
    assert get_arrows(window, "played") == {(6, 8)} and "broke the rules" in window.get_text()


@pytest.mark.parametrize(
    "keysym, keysym_num, character, expected_key",
    [
        ("KP_5", 0xFFB5, "5", "5"),
        ("KP_Enter", 0xFF8D, "\r", "Return"),
        ("KP_Down", 0xFF99, "", "Down"),
        ("KP_Divide", 0xFFAF, "/", "/"),
        ("period", 0x2E, ".", "/"),
        ("Cyrillic_ve", 0x6D7, "в", "d"),
        ("D", 0x44, "D", "d"),
        ("Tab", 0xFF09, "\t", None),
        ("Shift_L", 0xFFE1, "", None),
    ],
)
def test_keys_are_the_same_on_the_keypad_and_in_a_russian_layout(
    keysym, keysym_num, character, expected_key
):
    event = SimpleNamespace(keysym=keysym, keysym_num=keysym_num, char=character, state=0)
    assert get_transcription_key(event) == expected_key
