import random
from pathlib import Path

import pytest

from gammon.application.maintenance import find_integrity_errors
from gammon.errors import GammonError
from gammon.paths import get_error_log_path
from gammon.text.glossary import get_glossary
from gammon.ui.context import ScreenId
from gammon.ui.desktop import MIN_WINDOW_SIZE
from gammon.ui.navigation import SECTION_TITLES
from gammon.ui.widgets.basic import Label
from gammon.ui.widgets.flow_row import FlowRow
from gammon.ui.widgets.tooltip import add_glossary_tooltip
from tests.helpers.layout import list_clipped_widgets
from tests.helpers.matches import create_blundered_game, play_random_match, start_match
from tests.helpers.random_actions import perform_random_actions
from tests.helpers.tables import read_column, run_menu_action

SPECIAL_CHARACTER_NAMES = ('Аня {$x} "q" \\', "=1+1 [exit] 🎲 $a$ {")


def test_special_characters_in_names_are_not_interpreted(window, tmp_path, choose_file):
    window.click_button("New game")
    window.click_button("A friend on this device")
    window.screen.form.name_entry.set_value(SPECIAL_CHARACTER_NAMES[0])
    window.screen.form.friend_entry.set_value(SPECIAL_CHARACTER_NAMES[1])
    window.click_button("Start the game")
    assert [player_label.name for player_label in window.screen.board.scene.player_labels] == list(
        SPECIAL_CHARACTER_NAMES
    )
    play_random_match(window.screen.match, random.Random(1), double_probability=0.3)
    for section in ("Dice", "History", "Results"):
        window.click_button(section)
        window.wait_until_idle()
    assert set(read_column(window.screen.table, "Player")) == set(SPECIAL_CHARACTER_NAMES)
    choose_file("asksaveasfilename", str(tmp_path / "results.csv"))
    run_menu_action(window, window.screen.menu_button, "Save as CSV...")
    assert "\n'=1+1" in (tmp_path / "results.csv").read_text("utf-8-sig")


def test_settings_persist(open_window):
    window = open_window()
    window.click_button("Settings")
    window.screen.controls["pip_counts"].focus_set()
    window.press_keys("Return")
    window.screen.controls["appearance"].focus_set()
    window.press_keys("Return")
    window.close_window()
    settings = open_window().app.settings
    assert (settings.appearance, settings.pip_counts) == ("light", False)


def test_settings_adds_a_launcher_and_about_shows_the_history_path(window, path):
    window.click_button("Settings")
    window.click_button("Add a desktop launcher")
    assert "-m gammon" in (Path.home() / ".local/share/applications/gammon.desktop").read_text()
    window.press_keys("F1")
    assert str(path) in window.get_text()


def test_callback_exception_is_logged_and_about_shows_log_path(window):
    del window.app.report_unexpected_error
    window.root.after(0, lambda: 1 / 0)
    window.wait_until(lambda: "ZeroDivisionError" in window.banner)
    window.press_keys("F1")
    assert str(get_error_log_path()) in window.get_text()
    assert "ZeroDivisionError" in get_error_log_path().read_text()


def test_error_handler_exception_does_not_terminate_event_loop(window, monkeypatch):
    monkeypatch.setattr(window.screen, "on_error", lambda: {}["missing"])
    window.root.report_callback_exception(GammonError, GammonError("Rejected."), None)
    assert window.banner == "Rejected." and "KeyError" in get_error_log_path().read_text()


def test_appearance_change_during_a_screen_change_rebuilds_safely(window, log):
    create_blundered_game(log)
    window.click_button("Settings")
    for key in ("Control-Key-5", "Control-Key-8"):
        window.focus.event_generate(f"<{key}>")
    window.wait_until(lambda: window.focus is window.screen.controls["appearance"])
    for key in ("Return", "Control-Key-5"):  # the rebuild is pending at the second key
        window.focus.event_generate(f"<{key}>")
    window.wait_until_idle()
    assert window.app.settings.appearance == "light" and window.screen.section is ScreenId.DICE


def test_tooltip_shows_definition_and_hides_on_leave(window):
    label = Label(window.screen, "Pips")
    label.place(x=0, y=0)
    tooltip = add_glossary_tooltip(label, "pip")
    window.process_events()
    label.event_generate("<Motion>", x=2, y=2)
    window.wait_until(lambda: tooltip.label)
    assert get_glossary()["pip"].definition in tooltip.label.cget("text")
    label.event_generate("<Leave>")
    assert tooltip.label is None


@pytest.mark.parametrize("scale", [100, 175])
def test_no_widget_is_clipped_at_min_window_size(window, log, scale):
    match = create_blundered_game(log)
    start_match(log)
    window.app.change_settings(scale=scale)
    window.process_events()
    window.root.wm_geometry(
        "x".join(str(dimension * scale // 100) for dimension in MIN_WINDOW_SIZE)
    )
    for section in [*SECTION_TITLES, ScreenId.REVIEW]:
        if section is ScreenId.REVIEW:
            window.app.review_match(match.id)
        else:
            window.app.show_section(section)
        window.wait_until_idle()
        assert (section, list_clipped_widgets(window.screen)) == (section, [])


@pytest.mark.parametrize("seed", [1, 2])
def test_random_actions_raise_no_exception(window, log, seed):
    window.app.review_match(create_blundered_game(log).id)
    window.wait_until_idle()
    window.start_game("The computer", "Master", animation="fast", tutor="on")
    perform_random_actions(window, random.Random(seed), 300)
    assert list(find_integrity_errors(log)) == []


def test_flow_row_wraps_only_after_the_configure_event_has_returned(window):
    row = FlowRow(window.screen)
    labels = [Label(row, "A long caption") for _ in range(3)]
    row.place(x=0, y=0, width=600)
    window.process_events()
    row.place(width=labels[0].winfo_reqwidth() + 10)
    window.root.update_idletasks()
    assert len({label.winfo_y() for label in labels}) == 1
    window.wait_until(lambda: len({label.winfo_y() for label in labels}) == 3)


def test_focus_moves_to_a_new_screen_before_the_next_event(window):
    window.app.show_screen(ScreenId.HISTORY)
    assert window.focus is window.screen.get_initial_focus()
