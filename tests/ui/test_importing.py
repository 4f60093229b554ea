import threading

import pytest

from gammon.importing import storing
from gammon.projections.history import list_matches
from gammon.ui.context import ScreenId
from tests.helpers.importing import PLAIN, pack_zip, write_file
from tests.helpers.layout import list_clipped_widgets


@pytest.fixture
def import_directory(tmp_path):
    (tmp_path / "matches").mkdir()
    (tmp_path / "matches/good.mat").write_text(PLAIN)
    return tmp_path / "matches"


def get_report_text(window):
    return window.screen.report_view.text.get("1.0", "end")


def list_white_names(window):
    players = window.app.players
    return sorted(row.get_player_names(players)[0] for row in list_matches(window.app.log))


def test_report_lists_causes_and_encoding_override_corrects_names(
    window, import_directory, choose_file
):
    (import_directory / "# bad.mat").write_text("nothing")
    (import_directory / "greek.mat").write_bytes(PLAIN.replace("Ann", "Γιώργος").encode("cp1253"))
    (import_directory / "latin.mat").write_bytes(PLAIN.replace("Ann", "José").encode("cp1252"))
    window.root.wm_geometry("1024x640")
    window.app.show_screen(ScreenId.IMPORT)
    choose_file("askopenfilenames", [str(path) for path in sorted(import_directory.iterdir())])
    window.activate_by_keyboard("Choose files...")
    window.wait_until_idle()
    assert "Imported 3 matches; 1 file refused." in window.get_text()
    assert "# bad.mat\nline 1: this is not a match file" in get_report_text(window)
    assert "cp1251 is assumed" in get_report_text(window)
    assert list_clipped_widgets(window.screen) == []
    window.screen.file_dropdown.select_value(0)
    window.screen.encoding_dropdown.select_value("cp1253")
    window.activate_by_keyboard("Read again")
    window.wait_until_idle()
    assert list_white_names(window) == ["Ann", "José", "Γιώργος"]
    window.click_button("Copy the report")
    assert "greek.mat: Read as cp1253" in window.root.clipboard_get()


def test_import_continues_after_screen_rebuild_and_can_be_cancelled(
    window, import_directory, choose_file, monkeypatch
):
    for index in range(5):
        (import_directory / f"{index}.mat").write_text(PLAIN.replace("Ann", f"Ann {index}"))
    resume_event, add_item = threading.Event(), storing.ImportStore.add_item

    def add_item_after_resume(*arguments):
        resume_event.wait(60)
        add_item(*arguments)

    monkeypatch.setattr(storing.ImportStore, "add_item", add_item_after_resume)
    window.app.show_screen(ScreenId.IMPORT)
    choose_file("askdirectory", str(import_directory))
    window.click_button("Choose a folder...")
    window.app.change_settings(appearance="light")
    window.wait_until(lambda: window.screen is window.app.get_screen(ScreenId.HISTORY))
    window.app.show_screen(ScreenId.IMPORT)
    window.wait_until(lambda: "Importing file 1 of 6: 0.mat" in window.get_text())
    window.click_button("Stop")
    resume_event.set()
    window.wait_until_idle()
    assert "The import was stopped." in window.get_text() and len(list_white_names(window)) <= 1
    assert "Stop" not in [button.text for button in window.list_buttons()]


def test_watched_directory_is_imported_at_launch(open_window, import_directory, choose_file):
    window = open_window()
    window.app.show_screen(ScreenId.IMPORT)
    choose_file("askdirectory", str(import_directory))
    window.click_button("Watch a folder...")
    window.wait_until_idle()
    assert list_white_names(window) == ["Ann"] and str(import_directory) in window.get_text()
    window.close_window()
    (import_directory / "new.mat").write_text(PLAIN.replace("Ann", "Cy"))
    window = open_window()
    window.wait_until(lambda: window.banner.startswith("Imported 1 match."))
    assert list_white_names(window) == ["Ann", "Cy"]
    window.app.show_screen(ScreenId.IMPORT)
    window.click_button("Stop watching")
    assert window.app.settings.watched_directory == ""


def test_zip_member_is_read_again_with_another_encoding(window, tmp_path, choose_file):
    members = {
        "greek.mat": PLAIN.replace("Ann", "Γιώργος").encode("cp1253"),
        "latin.mat": PLAIN.replace("Ann", "José").replace("Bob", "Cy").encode("cp1252"),
    }
    window.app.show_screen(ScreenId.IMPORT)
    choose_file("askopenfilenames", [str(write_file(tmp_path, pack_zip(members)))])
    window.click_button("Choose files...")
    window.wait_until_idle()
    window.screen.file_dropdown.select_value(0)
    window.screen.encoding_dropdown.select_value("cp1253")
    window.click_button("Read again")
    window.wait_until_idle()
    assert list_white_names(window) == ["José", "Γιώργος"]


def test_caller_receives_the_id_of_a_match_that_was_already_stored(window, import_directory):
    reports = []
    for _ in range(2):
        window.app.import_service.import_paths([import_directory], on_imported=reports.append)
        window.wait_until_idle()
    assert [report.match_ids for report in reports] == [reports[0].added_ids] * 2
