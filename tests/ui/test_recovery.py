import threading

from gammon.events.backups import list_backups, write_daily_backup
from gammon.events.connection import StorageError
from gammon.play.profile import change_settings
from gammon.projections.history import list_matches
from gammon.projections.summary import SummaryProjection
from gammon.ui.context import ScreenId
from gammon.ui.settings.recovery import UpdatingScreen
from tests.helpers.driver import TIMEOUT_SECONDS
from tests.helpers.history import modify_events
from tests.helpers.matches import create_blundered_game, create_won_game, start_match


def test_backup_can_be_created_and_restored(window, path, tmp_path, choose_file):
    window.click_button("Settings")
    choose_file("asksaveasfilename", str(tmp_path / "copy.db"))
    window.click_button("Back up...")
    window.wait_until_idle()
    create_won_game(window.app.log)
    choose_file("askopenfilename", str(tmp_path / "copy.db"))
    window.click_button("Restore...")
    assert list_matches(window.app.log) == [] and "kept as" in window.banner


def test_corrupt_database_prompts_to_restore_backup(open_window, log, path):
    create_won_game(log)
    change_settings(log, background_analysis=False)
    log.close()
    window = open_window()
    window.wait_until_idle()
    window.close_window()
    [daily_backup_path] = list_backups(path)
    for _ in range(2):  # in the second iteration, the latest backup file is corrupt
        path.write_text("rubbish" * 999)
        window = open_window()
        window.wait_until_idle()
        assert "cannot be opened" in window.get_text()
        window.click_button(f"Restore {daily_backup_path.name[:10]}")
        assert len(list_matches(window.app.log)) == 1
        window.wait_until_idle()
        window.close_window()
    assert (
        sum(backup_path.read_bytes().startswith(b"rubbish") for backup_path in list_backups(path))
        == 2
    )


def test_empty_database_file_shows_backup_message(open_window, log, path):
    create_won_game(log)
    log.close()
    write_daily_backup(path)
    path.write_bytes(b"")
    assert "has backups" in open_window().banner


def test_corrupt_match_does_not_prevent_startup(open_window, log, path):
    match = create_blundered_game(log)
    match.undo_action()
    modify_events(path, "UPDATE events SET data = '{}' WHERE type = 'moved'")
    window = open_window()
    assert "is damaged" in window.banner
    window.start_game()
    assert window.screen.match.id != match.id


def test_large_projection_update_shows_progress_bar(open_window, log, monkeypatch):
    monkeypatch.setattr("gammon.ui.app.MAX_BLOCKING_EVENT_COUNT", 3)
    monkeypatch.setattr("gammon.projections.tables.MAX_BATCH_MATCH_COUNT", 1)
    first_match, second_match = start_match(log), start_match(log)
    resume_event, build_rows = threading.Event(), SummaryProjection.build_rows

    def wait_and_build_rows(projection, log, match_id):
        if match_id != first_match.id:
            resume_event.wait(TIMEOUT_SECONDS)
        return build_rows(projection, log, match_id)

    monkeypatch.setattr(SummaryProjection, "build_rows", wait_and_build_rows)
    window = open_window()
    try:
        assert isinstance(window.screen, UpdatingScreen)
        window.wait_until(lambda: window.screen.progress_bar.value == 0.5)
        assert window.screen.progress_bar.winfo_viewable()
    finally:
        resume_event.set()
    window.wait_until(lambda: window.screen.section is ScreenId.PLAY)
    assert window.screen.match.id == second_match.id


def test_failed_projection_update_opens_recovery_screen(open_window, log, monkeypatch):
    def raise_disk_full(*_):
        raise StorageError("The disk is full.")

    monkeypatch.setattr("gammon.ui.app.MAX_BLOCKING_EVENT_COUNT", 3)
    start_match(log)
    with monkeypatch.context() as patch:
        patch.setattr("gammon.projections.summary.SummaryProjection.build_rows", raise_disk_full)
        window = open_window()
        window.wait_until(lambda: "disk is full" in window.get_text())
    window.click_button("Try again")
    window.wait_until(lambda: window.screen.section is ScreenId.PLAY)
