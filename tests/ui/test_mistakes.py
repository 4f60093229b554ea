"""Tests of the Mistakes, Collections and Drill screens."""

from gammon.analysis.collections import list_saved_positions, save_position
from gammon.analysis.mistakes import MistakeFilter
from gammon.rules.position_record import PositionRecord
from gammon.ui.context import ScreenId
from tests.helpers.matches import create_blundered_game, start_match
from tests.helpers.study import OPENING_POSITION, create_missed_double, open_review, type_text
from tests.helpers.tables import read_column, run_menu_action


def test_mistakes_start_with_those_of_the_person_who_played_last(window, log):
    for names in (("Ann", "Bob"), ("Cy", "Di")):
        open_review(window, create_blundered_game(log, names=names))
    window.click_button("Mistakes")
    screen = window.screen
    assert screen.name_entry.value == "Cy" and set(read_column(screen.table, "Opponent")) == {"Di"}
    screen.name_entry.get_input_widget().focus_set()
    window.press_keys("Down", "Return")
    assert set(read_column(screen.table, "Player")) >= {"Ann", "Cy"}


def test_search_result_opens_review_and_starts_drill(window, log):
    open_review(window, create_missed_double(log))
    open_review(window, create_blundered_game(log))
    window.app.show_screen(ScreenId.MISTAKES, mistake_filter=MistakeFilter(position_type="race"))
    window.process_events()
    screen = window.screen
    assert screen.table.selected_row.choice.action == "no_double"
    window.press_keys("Return")
    assert window.screen.review.row.decision.choice.action == "no_double"
    window.app.show_screen(ScreenId.MISTAKES)
    run_menu_action(window, screen.filter_button, "Clear the filters")
    run_menu_action(window, screen.filter_button, "Decision", "Checkers")
    assert "1 mistake." in window.get_text() and "Best: 8/5 6/5" in window.get_text()
    window.click_button("Drill these")
    window.drag_checker(8, 5)
    window.drag_checker(6, 5)
    window.click_button("End turn")
    window.wait_until(lambda: window.screen.session.result)
    assert "Your answer, 8/5 6/5, is right." in window.get_text()
    assert "In the game: 6/5 6/3" in window.get_text()
    window.click_button("Open the game")
    assert window.screen.review.row.loss > 0.12
    window.click_button("Back to the drill")
    window.click_button("Finish")
    assert window.screen is screen and window.banner == "Right answers: 1 of 1."


def test_cube_drill_prompts_for_double_and_take_decisions(window, log):
    open_review(window, create_missed_double(log))
    window.app.show_screen(ScreenId.MISTAKES, mistake_filter=MistakeFilter(category="cube"))
    window.click_button("Drill these")
    assert "Double or roll?" in window.get_text()
    window.click_targets("cube")
    window.press_keys("r")
    assert "Take or refuse?" in window.get_text()
    window.click_button("Take")
    window.wait_until(lambda: window.screen.session.result)
    assert [answer.is_correct for answer in window.screen.session.result.answers] == [True, False]
    assert "Not quite" in window.get_text()


def test_position_is_saved_found_edited_removed_and_restored(window, log):
    match = create_blundered_game(log)
    open_review(window, match)
    window.press_keys("Control-s")
    type_text(window, "Make the five point")
    window.press_keys("Tab")
    type_text(window, "opening, points")
    window.app.show_screen(ScreenId.COLLECTIONS)  # a screen change saves the form input
    [saved_position] = list_saved_positions(log)
    assert (saved_position.note, saved_position.tags, saved_position.match_id) == (
        "Make the five point",
        ("opening", "points"),
        match.id,
    )
    screen = window.screen
    screen.search_entry.get_input_widget().focus_set()
    window.press_keys("Key-z")
    assert not screen.table.rows
    window.press_keys("BackSpace")
    run_menu_action(window, screen.position_menu_button, "Edit")
    screen.tools.form.collection_entry.set_value("Openings")
    window.click_button("Save")
    run_menu_action(window, screen.position_menu_button, "Remove")
    assert not list_saved_positions(log)
    window.click_button("Undo the removal")
    assert [(row.collection, row.note) for row in screen.table.rows] == [
        ("Openings", saved_position.note)
    ]
    window.click_button("Drill these")
    assert "Play 3-1" in window.get_text()


def test_saving_to_existing_collection_preserves_both_notes(window, log):
    record = PositionRecord(OPENING_POSITION)
    save_position(log, record, "Old", "old note")
    save_position(log, record, "New", "new note")
    window.app.show_screen(ScreenId.EDITOR, position_record=record)
    window.press_keys("Control-s")
    window.screen.tools.form.collection_entry.set_value("old")
    window.click_button("Save")
    notes = {
        saved_position.collection: saved_position.note
        for saved_position in list_saved_positions(log)
    }
    assert notes == {"Old": "old note\nnew note", "New": "new note"}


def test_analysis_of_a_saved_live_position_counts_as_a_hint(window, log):
    match = start_match(log, OPENING_POSITION)
    save_position(log, PositionRecord(OPENING_POSITION), "Live")
    window.app.show_screen(ScreenId.COLLECTIONS)
    window.click_button("Analyse")
    match.load_new_events()
    assert match.timeline.has_seen_help(match.state.decision)
