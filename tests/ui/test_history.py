"""Tests of the History, Results and Dice screens."""

import random

from gammon.analysis.mistakes import MistakeFilter
from gammon.analysis.statistics import query_match_prs
from gammon.events.match import MatchDescribed
from gammon.play.profile import append_event
from gammon.rules.variants import VARIANTS
from gammon.text.analysis_names import format_pr
from gammon.ui.context import ScreenId
from tests.helpers.driver import read_cells
from tests.helpers.matches import (
    create_blundered_game,
    create_move,
    create_position,
    create_won_game,
    play_random_match,
    start_match,
)


def read_column(table, heading):
    headings, *rows = table.iterate_cells()
    return [row[headings.index(heading)] for row in rows]


def search_history(window, query):
    window.screen.search_entry.set_value(query)
    window.screen.search_entry.entry.focus_set()
    window.press_keys("End")
    window.screen.search_entry.entry.event_generate("<KeyRelease-End>")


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
    window.click_button("Remove")
    assert "No match fits" in window.get_text()
    screen.status_menu.select_value("removed")
    window.click_button("Restore")
    screen.search_entry.set_value("")
    screen.status_menu.select_value("unfinished")
    window.click_button("Resume")
    assert window.state.config.variant == "narde"


def test_history_exports_selected_match_and_all_listed_matches(window, log, tmp_path, choose_file):
    matches = [create_blundered_game(log) for _ in range(3)]
    for match in matches[:2]:
        append_event(log, match.id, MatchDescribed(event="Nordic Open"))
    window.click_button("History")
    search_history(window, "nordic")
    assert read_column(window.screen.table, "Date") == ["Undated"] * 2
    for index in range(len(read_cells(window.screen.table)[0])):
        window.screen.table.sort_by_column(index)
    choose_file("asksaveasfilename", str(tmp_path / "one.mat"))
    window.click_button("Export...")
    choose_file("askdirectory", str(tmp_path / "all"))
    menu_button = window.find_button("Export all listed...")
    menu_button.menu.populate_entries()
    menu_button.menu.invoke(0)
    window.wait_until_idle()
    assert "Nordic Open" in (tmp_path / "one.mat").read_text()
    assert len(list((tmp_path / "all").glob("*.mat"))) == 2 and "2 matches" in window.banner


def test_analysis_queue_populates_pr_and_chart_bar_opens_mistakes(window, log, monkeypatch):
    match = create_blundered_game(log)
    window.click_button("History")
    table = window.screen.table
    assert "Analysis is paused" in window.get_text() and read_cells(table)[0]["2"] == "-"
    window.click_button("Continue")
    window.wait_until(lambda: read_cells(table)[0]["2"] != "-")
    white_pr, black_pr = map(format_pr, query_match_prs(log)[match.id])
    assert (read_cells(table)[0]["2"], read_cells(table)[0]["4"]) == (white_pr, black_pr)

    window.click_button("Results")
    window.wait_until_idle()
    bar_list = window.screen.charts.position_bars
    [highlighted_bar] = [bar for bar in bar_list.bars.values() if bar.is_highlighted]
    assert read_column(window.screen.table, "PR") == [white_pr, black_pr]
    assert f"{highlighted_bar.label} (PR {highlighted_bar.value_text})" in window.get_text()
    requests, show_screen = [], window.app.show_screen

    def record_request(screen_id, **arguments):
        requests.append((screen_id, arguments))
        show_screen(screen_id, **arguments)

    monkeypatch.setattr(window.app, "show_screen", record_request)
    bar_list.focus_set()
    window.press_keys("Return")
    expected_filter = MistakeFilter(window.app.players.find_player("Ann"), position_type="opening")
    assert requests == [(ScreenId.MISTAKES, {"mistake_filter": expected_filter})]
    assert window.screen.table.rows[0].match_id == match.id


def test_results_select_human_by_default_and_filters_preserve_selection(window, log):
    for name, variant in (("Zoe", "backgammon"), ("Zoe", "narde"), ("Zola", "narde")):
        position = create_position({1: 1}, {6: 1}, (2, 1), VARIANTS[variant])
        match = start_match(log, position, names=(name, "Bob"), level="casual", variant=variant)
        match.execute_command(create_move((1, 2), end_turn=True))
    window.click_button("Results")
    table = window.screen.table
    assert read_column(table, "Player") == ["Computer", "Zoe", "Zola"]
    assert table.selected_row.player == "Zoe" and read_column(table, "Singles") == [0, 2, 1]
    table.select_row(0)
    window.screen.variant_menu.select_value("narde")
    assert (table.selected_row.player, table.selected_row.played) == ("Computer", 2)
    window.screen.view_selector.set_value("wins")
    window.screen.origin_menu.select_value("played")
    assert read_column(table, "Oin") == [0, 1, 1]
    assert "gammons" in table.visible_keys and "backgammons" not in table.visible_keys


def test_players_are_renamed_merged_and_unmerged(window, log):
    create_won_game(log)
    create_won_game(log, names=("Annie", "Bob"))
    window.click_button("Results")
    table, tools = window.screen.table, window.screen.player_tools
    tools.name_entry.set_value("Robert")
    window.click_button("Rename")
    table.select_row(2)
    tools.target_menu.select_value(window.app.players.find_player("Ann"))
    window.click_button("Merge")
    assert [(row.player, row.played) for row in table.rows] == [("Ann", 2), ("Robert", 2)]
    window.click_button("Undo merge")
    assert read_column(table, "Player") == ["Robert", "Ann", "Annie"]


def test_dice_screen_shows_both_players_and_verifies_seed(window, log):
    play_random_match(start_match(log, length=5), random.Random(1), 0)
    window.click_button("Dice")
    window.wait_until_idle()
    assert [len(card.table.rows) for card in window.screen.cards] == [6, 6]
    assert len({card.owner_menu.value for card in window.screen.cards}) == 2
    window.click_button("Check its dice")
    assert "come from the seed" in window.get_text()
