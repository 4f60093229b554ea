"""Opening files from outside the window, as a file manager does."""

from gammon.projections.history import list_matches
from gammon.ui.context import ScreenId
from tests.helpers.importing import PLAIN


def open_text(window, path, text):
    path.write_text(text, encoding="utf-8")
    window.app.open_files([path])
    window.wait_until_idle()


def is_showing(window, screen_id):
    return window.screen is window.app.get_screen(screen_id)


def test_match_opens_in_review_whether_new_or_known(window, tmp_path):
    for _ in range(2):
        window.app.show_screen(ScreenId.SETTINGS)
        open_text(window, tmp_path / "матч.mat", PLAIN)
        assert is_showing(window, ScreenId.REVIEW) and len(list_matches(window.app.log)) == 1


def test_position_opens_in_the_editor_and_a_refused_file_in_the_report(window, tmp_path):
    open_text(window, tmp_path / "a.txt", "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10")
    assert is_showing(window, ScreenId.EDITOR)
    open_text(window, tmp_path / "b.txt", "nothing")
    assert is_showing(window, ScreenId.IMPORT) and "1 file refused" in window.get_text()


def test_file_opens_once_a_damaged_history_is_replaced(open_window, path, tmp_path):
    path.write_bytes(b"not a history" * 100)
    window = open_window()
    open_text(window, tmp_path / "a.mat", PLAIN)
    assert is_showing(window, ScreenId.RECOVERY)
    path.unlink()
    window.app.open_history()
    window.wait_until(lambda: is_showing(window, ScreenId.REVIEW))
