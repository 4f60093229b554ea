import pytest
from freezegun import freeze_time

from gammon.errors import GammonError
from gammon.events.base import MAX_NOTE_LENGTH
from gammon.events.external_analysis import ExternalAnalysisImported, compute_decision_key
from gammon.events.match import MatchDescribed
from gammon.events.match_config import TimeControl
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.profile import append_event
from tests.helpers.analysis import analyse_decisions
from tests.helpers.matches import create_blundered_game, create_move, start_match
from tests.helpers.study import (
    OPENING_POSITION,
    create_missed_double,
    create_two_game_match,
    get_arrows,
    invoke_menu_item,
    open_review,
    paste_text,
    read_rows,
    type_text,
)


def raise_error(*_):
    raise GammonError("The disk is full.")


def get_selection(screen):
    return screen.review.game, screen.review.index


def read_notes(match):
    match.load_new_events()
    return list(match.timeline.notes.values())


def test_review_opens_at_the_first_game_and_steps_across_games(window, log):
    match = create_two_game_match(log)
    description = MatchDescribed(
        event="Spring Open", round="Final", place="Oslo", ratings=(1510.0, None)
    )
    log.append_events(match.id, match.timeline.version, [description])
    screen = open_review(window, match)
    assert get_selection(screen) == (1, 0)
    screen.lists.view_menu.select_value("ratings")
    window.process_events()
    for expected_text in ("Very bad", "dice", "Spring Open", "Final", "Oslo", "Ann rated 1510"):
        assert expected_text in window.get_text()
    assert get_arrows(window, "best") == {(8, 5), (6, 5)}
    assert get_arrows(window, "played") == {(6, 3), (6, 5)}
    assert screen.chart.axis_labels == ("Ann wins", "Bob wins")
    window.press_keys("Right")
    assert screen.board.scene.active_side == 1
    window.press_keys("End", "Right")
    assert get_selection(screen) == (2, 0)
    window.press_keys("Left")
    assert screen.review.game == 1 and screen.review.row.is_result
    screen.chart.event_generate("<Button-1>", x=3, y=9)
    assert get_selection(screen) == (1, 0)
    window.press_keys("f")
    assert screen.board.scene.bottom_side == 1
    invoke_menu_item(window, screen.menu_button, "Play it out")
    window.click_button("Start the game")
    assert window.state.dice == (3, 1) and window.state.config.setup


def test_mistake_table_covers_match_and_filter_applies_to_navigation_keys(window, log):
    screen = open_review(window, create_two_game_match(log))
    screen.lists.view_menu.select_value("mistakes")
    side_menu, _, category_menu = screen.lists.filter_menus
    category_menu.select_value("checker")
    assert [row.state.game for row in screen.lists.mistake_table.rows] == [1, 2]
    window.press_keys("n")
    assert get_selection(screen) == (2, 0) and screen.lists.mistake_table.selected_index == 1
    window.press_keys("n")
    assert window.banner == "No later mistake in this match."
    window.press_keys("p")
    assert get_selection(screen) == (1, 0)
    screen.lists.mistake_table.select_row(1)
    assert get_selection(screen) == (2, 0)
    side_menu.select_value(1)
    assert not screen.lists.mistake_table.rows


def test_next_mistake_waits_for_the_analysis(window, log):
    window.app.review_match(create_two_game_match(log).id)
    window.screen.shortcuts["n"]()
    assert "analysis is running" in window.screen.panel.summary_label.cget("text")
    window.wait_until(lambda: get_selection(window.screen) != (1, 0))
    assert window.screen.review.row.loss > 0.03 and "analysis is running" not in window.get_text()


def test_missed_double_has_its_own_row(window, log):
    screen = open_review(window, create_missed_double(log))
    cube_entry, play_entry, _ = screen.lists.score_sheet.entries
    assert (cube_entry.text, cube_entry.annotation) == ("no double", "??")
    assert play_entry.text.startswith("6-5") and play_entry.annotation == ""
    assert [line.number for line in screen.lists.score_sheet.rows] == ["", "1", ""]
    window.press_keys("Home")
    assert [row.is_chosen for row in screen.panel.table.rows] == [True, False, False]
    assert "Right action: Double, pass" in window.get_text()


def test_undone_branches_and_first_attempts_are_shown(window, log):
    match = start_match(log, OPENING_POSITION)
    match.execute_command(create_move((6, 3), (6, 1), end_turn=True))
    match.execute_command(commands.Roll())
    while match.state.side or match.state.steps:
        match.undo_action()
    match.execute_command(create_move((8, 3), (6, 1), end_turn=True))
    screen = open_review(window, match)
    assert [row.entry is None for row in screen.review.rows] == [True, False]
    screen.lists.view_menu.select_value("ratings")
    window.process_events()
    assert "1 decision was made with help" in window.get_text()
    screen.lists.game_menu.focus_set()
    window.press_keys("Return")
    assert screen.review.rows[-1].entry.kind == "unplayed"


def test_analysis_in_another_match_is_a_hint_in_the_live_match(window, log):
    match = create_blundered_game(log)
    live_match = start_match(log, OPENING_POSITION)
    open_review(window, match)
    live_match.load_new_events()
    assert live_match.timeline.has_seen_help(live_match.state.decision)


def test_analysis_of_an_undone_turn_is_a_hint_at_that_turn(window, log):
    match = start_match(log, OPENING_POSITION)
    match.execute_command(create_move((6, 3), (6, 1), end_turn=True))
    while match.state.side or match.state.steps:
        match.undo_action()
    screen = open_review(window, match)
    window.press_keys("Home")
    assert screen.panel.study.plays
    assert "hint_shown" in [stored_event.event.type for stored_event in log.read_stream(match.id)]


def test_only_an_edit_writes_a_note(window, log):
    match = create_blundered_game(log)
    screen = open_review(window, match)
    match.write_note(screen.review.row.note_version, "from a second window")
    window.press_keys("Right", "Left", "Right")
    assert read_notes(match) == ["from a second window"]
    screen.note_editor.focus_set()
    window.press_keys("Key-n", "Key-o", "Return", "Left", "Right")
    assert screen.note_editor.value == "no"
    assert read_notes(match) == ["from a second window", "no"]


def test_note_is_truncated_to_max_length_and_saved_on_close(window, log):
    match = create_blundered_game(log)
    screen = open_review(window, match)
    screen.note_editor.focus_set()
    type_text(window, "end")
    screen.note_editor.mark_set("insert", "1.0")
    paste_text(window, "x" * MAX_NOTE_LENGTH)
    window.press_keys("Key-y")
    assert "at most 5,000" in window.banner
    window.close_window()
    assert read_notes(match) == ["x" * (MAX_NOTE_LENGTH - 3) + "end"]


def test_note_is_preserved_for_its_match_after_failed_write(window, log, monkeypatch):
    first_match, second_match = start_match(log, OPENING_POSITION), start_match(
        log, OPENING_POSITION
    )
    window.app.review_match(first_match.id)
    screen = window.screen
    screen.note_editor.insert("end", "mine")
    with monkeypatch.context() as patch:
        patch.setattr(MatchAggregate, "write_note", raise_error)
        window.app.review_match(second_match.id)
    assert window.banner == "The disk is full." and screen.note_editor.value == ""
    first_match.execute_command(create_move((8, 3), (6, 1), end_turn=True))
    window.app.review_match(first_match.id)
    assert screen.note_editor.value == "mine"
    assert (read_notes(first_match), read_notes(second_match)) == (["mine"], [])


@pytest.mark.parametrize("answer", [None, True])
def test_closing_offers_a_refused_note_as_a_file(
    window, log, monkeypatch, tmp_path, choose_file, answer
):
    window.app.review_match(start_match(log, OPENING_POSITION).id)
    window.screen.note_editor.insert("end", "mine")
    choose_file("asksaveasfilename", str(tmp_path / "notes.txt"))
    with monkeypatch.context() as patch:
        patch.setattr("tkinter.messagebox.askyesnocancel", lambda *_, **__: answer)
        patch.setattr(MatchAggregate, "write_note", raise_error)
        if answer:
            window.close_window()
            assert (tmp_path / "notes.txt").read_text("utf-8") == "mine\n"
        else:
            window.app.close()
            assert window.root.winfo_exists() and window.screen.note_editor.value == "mine"


def test_long_merged_note_is_shown_whole_and_copied_with_the_position(window, log):
    match = create_blundered_game(log)
    screen = open_review(window, match)
    match.write_note(screen.review.row.note_version, "a" * 3000)
    screen.note_editor.insert("end", "b" * 3000)
    screen.note_editor.store_notes()
    expected_text = f"{'a' * 3000}\n{'b' * 3000}"
    assert [screen.note_editor.value] == read_notes(match) == [expected_text]
    invoke_menu_item(window, screen.panel.menu_button, "Copy as text")
    assert expected_text in window.root.clipboard_get()


def test_score_sheet_shows_names_and_times_and_selects_a_clicked_move(window, log):
    match = start_match(log, OPENING_POSITION, clock=TimeControl(delay_seconds=5, bank_seconds=600))
    with freeze_time() as frozen_time:
        match.start_clock()
        frozen_time.tick(75)
        match.execute_command(create_move((8, 3), (6, 1), end_turn=True))
        match.execute_command(commands.Roll())
    sheet = open_review(window, match).lists.score_sheet
    titles, first_line = list(sheet.iterate_cells())[:2]
    assert titles == ["", "Ann", "", "Bob", ""] and first_line[:3] == ["1", "3-1  8/5 6/5", "1:15"]
    sheet.event_generate("<Button-1>", **dict(zip("xy", sheet.get_cell_centre(0, 3))))
    assert window.screen.review.row.side == 1


def test_imported_analysis_is_shown_beside_ours_and_disagreements_are_listed(window, log):
    match = create_blundered_game(log)
    position = analyse_decisions(match)[1].record.position
    key = compute_decision_key(position.board, position.dice, (0, 0), 1)
    evaluation = "ply:4 0.500 0.100 0.010 0.100 0.010"
    decisions = f"{key},xrxw {evaluation} 0.3000,mghg {evaluation} 0.1000\n"
    append_event(log, match.id, ExternalAnalysisImported(program="xg", decisions=decisions))
    screen = open_review(window, match)
    invoke_menu_item(window, screen.panel.menu_button, "Where XG disagrees")
    [row] = read_rows(screen.lists.disagreement_table)
    assert (row["Gammon"], row["The file"]) == ("13/7 8/7", "XG: 24/23 24/18")
    screen.lists.disagreement_table.select_row(0)
    assert read_rows(screen.panel.table)[0]["XG"] == "+0.100"
    assert "XG, 4-ply: 24/23 24/18 is better by 0.200." in window.get_text()


def test_match_report_shows_ratings_opens_review_and_exports_html(
    window, log, tmp_path, choose_file
):
    open_review(window, create_two_game_match(log, names=("<Ann>", "Bob")))
    window.click_button("Match report")
    screen = window.screen
    assert {"Checker PR", "Luck-adjusted result"} <= {
        row.label for row in screen.summary_table.rows
    }
    assert len(screen.game_table.rows) == 2 and screen.chart.points[-1].white_win_probability == 0
    choose_file("asksaveasfilename", str(tmp_path / "report.html"))
    window.click_button("Export as HTML")
    assert "&lt;Ann&gt;" in (tmp_path / "report.html").read_text("utf-8")
    screen.game_table.select_row(1)
    window.press_keys("Return")
    assert get_selection(window.screen) == (2, 0)
