"""Tests of the Results screen."""

import random

import pytest

from gammon.analysis.batch import analyse_match
from gammon.analysis.statistics import GameRating
from gammon.ui.results.player_page import compute_pr_trend
from gammon.ui.widgets.chart import compute_ticks
from tests.helpers.layout import list_clipped_widgets
from tests.helpers.matches import create_won_game, play_random_match, start_match
from tests.helpers.tables import read_column, run_menu_action


def open_row(window, table, index):
    table.select_row(index)
    table.activate_selected_row()
    window.wait_until_idle()


def read_figures(window):
    _, *rows = window.screen.page.figure_table.iterate_cells()
    return {title.strip(): texts for title, *texts in rows}


def submit_name(window, action_text, name):
    run_menu_action(window, window.screen.menu_button, action_text)
    window.screen.prompt.entry.set_value(name)
    window.press_keys("Return")


def test_results_open_on_the_score_then_one_player_then_two(window, log):
    create_won_game(log, names=("Ann", "Cy"), variant="narde")
    for winner in (0, 0, 1):
        create_won_game(log, winner)
    window.click_button("Results")
    screen = window.screen
    assert "Ann\nBob\n2 : 1\nPoints in 3 games" in window.get_text()
    assert list(screen.table.iterate_cells())[:2] == [
        ["Player", "Games", "Won", "Points"],
        ["Ann", "4", "3", "3 : 1"],
    ]
    open_row(window, screen.table, 0)
    assert read_figures(window)["Games won"] == ["3 of 4"] and read_figures(window)["Oin"] == ["1"]
    assert read_column(screen.page.opponent_table, "Opponent") == ["Bob", "Cy"]
    screen.name_entry.get_input_widget().focus_set()
    window.press_keys("b", "Return")
    window.wait_until_idle()
    assert read_figures(window)["Games won"] == ["2 of 3", "1 of 3"]
    assert screen.page.chart.all_series[0].values == [0, 1, 2, 1]
    window.press_keys("Escape", "Escape")
    run_menu_action(window, screen.filter_button, "Game", "Long narde")
    assert read_column(screen.table, "Points") == ["1 : 0", "0 : 1"]
    assert "Long narde" in window.get_text()


def test_skill_tab_has_pr_and_a_kind_of_position_opens_its_mistakes(window, log):
    match = start_match(log)
    play_random_match(match, random.Random(1), 0)
    analyse_match(log, match.timeline, 0)
    window.click_button("Results")
    ann, bob = map(window.app.players.find_player, ("Ann", "Bob"))
    window.screen.show_players(ann, bob)
    window.wait_until_idle()
    window.click_button("Skill")
    assert all(float(text) > 20 for text in read_figures(window)["Checker play"])
    assert not list_clipped_widgets(window.screen)
    open_row(window, window.screen.page.position_table, 0)
    assert {(row.player, row.position_type) for row in window.screen.table.rows} == {
        (ann, "opening")
    }
    assert "Against Bob" in window.get_text()


def test_renaming_to_an_existing_name_offers_the_merge(window, log):
    create_won_game(log)
    create_won_game(log, names=("Annie", "Bob"))
    window.click_button("Results")
    screen, players = window.screen, window.app.players
    screen.show_players(players.find_player("Bob"))
    submit_name(window, "Rename...", "Robert")
    screen.show_players(players.find_player("Annie"))
    submit_name(window, "Rename...", "ann")
    assert "Is Annie that person?" in window.get_text()
    window.click_button("Merge")
    window.wait_until_idle()
    assert read_figures(window)["Games won"] == ["2 of 2"]
    run_menu_action(window, screen.menu_button, "Undo the merge of Annie")
    screen.show_players()
    assert read_column(screen.table, "Player") == ["Robert", "Ann", "Annie"]


@pytest.mark.parametrize(
    "name, expected_message",
    [("Bob", "have played each other"), ("Nobody", "No player"), ("cy", "now count for Cy")],
)
def test_merge_target_is_typed(window, log, name, expected_message):
    create_won_game(log)
    create_won_game(log, names=("Cy", "Bob"))
    window.click_button("Results")
    window.screen.show_players(window.app.players.find_player("Ann"))
    submit_name(window, "Merge into...", name)
    assert expected_message in window.banner


def test_pr_trend_starts_once_there_are_enough_decisions():
    games = [GameRating(1.0, 2), GameRating(0.0, 8), *[GameRating(0.1, 10)] * 10]
    trend = compute_pr_trend(games)
    assert (len(trend), trend[0], trend[-1]) == (11, 50, pytest.approx(5))


@pytest.mark.parametrize(
    "values, expected",
    [([0], [0, 1]), ([-27, 3], [-30, -20, -10, 0, 10]), ([7.3], [0, 2, 4, 6, 8])],
)
def test_chart_ticks_are_round_and_cover_the_values(values, expected):
    assert list(compute_ticks(values)) == expected
