"""Tests of the History and Dice screens."""

import random

from gammon.analysis.statistics import query_match_prs
from gammon.events.match import MatchDescribed
from gammon.play.profile import append_event
from gammon.text.analysis_names import format_pr
from tests.helpers.matches import (
    create_blundered_game,
    create_position,
    create_won_game,
    play_random_match,
    start_match,
)
from tests.helpers.tables import read_column, run_menu_action


def search_history(window, query):
    window.screen.search_entry.set_value(query)
    window.screen.search_entry.get_input_widget().focus_set()
    window.press_keys("End")
    window.screen.search_entry.get_input_widget().event_generate("<KeyRelease-End>")


def test_history_filters_sorts_removes_and_restores(window, log):
    first_match = create_won_game(log)
    start_match(log, names=("Cy", "Di"), variant="narde")
    window.click_button("History")
    screen = window.screen
    assert read_column(screen.table, "White") == ["Cy", "Ann"]
    screen.table.sort_by_column(1)
    assert read_column(screen.table, "White") == ["Ann", "Cy"]
    search_history(window, "BOB")
    assert [row.id for row in screen.table.rows] == [first_match.id]
    run_menu_action(window, screen.menu_button, "Remove")
    assert not screen.table.rows and "No match fits" in screen.table.empty_text
    run_menu_action(window, screen.filter_button, "Status", "Removed")
    run_menu_action(window, screen.menu_button, "Restore")
    run_menu_action(window, screen.filter_button, "Clear the filters")
    assert [row.id for row in screen.table.rows] == [first_match.id]
    screen.search_entry.set_value("")
    run_menu_action(window, screen.filter_button, "Status", "Unfinished")
    window.click_button("Resume")
    assert window.state.config.variant == "narde"


def test_history_labels_practice_and_resumes_a_transcription(window, log):
    start_match(log, create_position())
    start_match(log, dice="imported", is_transcribed=True)
    window.click_button("History")
    expected_statuses = ["Transcribed, unfinished", "Practice, unfinished"]
    assert read_column(window.screen.table, "Status") == expected_statuses
    window.click_button("Resume")
    assert type(window.screen).__name__ == "TranscriptionScreen"


def test_history_exports_selected_match_and_all_listed_matches(window, log, tmp_path, choose_file):
    matches = [create_blundered_game(log) for _ in range(3)]
    for match in matches[:2]:
        append_event(log, match.id, MatchDescribed(event="Nordic Open"))
    window.click_button("History")
    screen = window.screen
    search_history(window, "nordic")
    assert read_column(screen.table, "Date") == ["Undated"] * 2
    for index in range(len(screen.table.columns)):
        screen.table.sort_by_column(index)
    choose_file("asksaveasfilename", str(tmp_path / "one.mat"))
    run_menu_action(window, screen.menu_button, "Export...")
    choose_file("askdirectory", str(tmp_path / "all"))
    screen.menu_button.menu.get_items()[-2].items[0].run()
    window.wait_until_idle()
    assert "Nordic Open" in (tmp_path / "one.mat").read_text("utf-8")
    assert len(list((tmp_path / "all").glob("*.mat"))) == 2 and "2 matches" in window.banner


def test_analysis_queue_populates_pr_only_from_enough_decisions(window, log):
    create_blundered_game(log)
    match = start_match(log)
    play_random_match(match, random.Random(1), 0)
    window.click_button("History")
    table = window.screen.table
    assert "Analysis is paused" in window.get_text() and read_column(table, "White's PR") == [
        "-",
        "-",
    ]
    window.click_button("Continue")
    window.wait_until(lambda: len(query_match_prs(log)) == 2)
    expected_texts = [format_pr(query_match_prs(log)[match.id][0]), "-"]
    window.wait_until(lambda: read_column(table, "White's PR") == expected_texts)


def test_dice_screen_follows_the_last_game_and_verifies_its_seed(window, log):
    play_random_match(start_match(log, length=5), random.Random(1), 0)
    window.click_button("Dice")
    window.wait_until_idle()
    cards = window.screen.cards
    assert [(card.name_entry.value, len(card.table.rows)) for card in cards] == [
        ("Ann", 6),
        ("Bob", 6),
    ]
    assert cards[0].chart.ticks == cards[1].chart.ticks != range(0)
    window.click_button("Check its dice")
    assert "come from the seed" in window.get_text()
    play_random_match(start_match(log, names=("Cy", "Ann"), variant="narde"), random.Random(1), 0)
    window.click_button("Dice")
    window.wait_until_idle()
    assert [card.name_entry.value for card in cards] == ["Cy", "Ann"]
    assert all("Entries from the bar" not in read_column(card.table, "Figure") for card in cards)
