import pytest

from gammon.events.profile import LEARNING
from gammon.lessons.trainers import Trainer
from gammon.play import commands
from gammon.projections.history import list_matches
from gammon.rules.board import count_pips, swap_sides
from gammon.rules.turn import find_steps
from gammon.rules.variants import BACKGAMMON, NARDE, VARIANTS
from gammon.ui.context import ScreenId
from tests.helpers.matches import start_match


def start_trainer(window, row_index):
    window.click_button("Learn")
    window.screen.trainer_table.focus_set()
    window.screen.trainer_table.select_row(row_index)
    window.press_keys("Return")
    return wait_for_question(window)


def wait_for_question(window):
    window.wait_until(lambda: window.screen.session.stage != "loading")
    return window.screen.session


def type_numbers(window, *numbers):
    for number in numbers:
        window.focus.delete(0, "end")
        window.focus.insert(0, str(number))
        window.press_keys("Return")


def list_answers(window):
    return [event for *_, event in window.app.log.read_stream(LEARNING)]


def test_reply_is_graded_at_the_chosen_score(window, engine):
    start_trainer(window, 1)
    window.choose_option("Gammon-save")
    session = wait_for_question(window)
    assert "Crawford" in window.get_text() and "Black opened" in window.get_text()
    position = session.record.position
    best_play = engine.rank_plays(position, min_searched_count=8)[0]
    window.screen.try_command(commands.Move(find_steps(position.turn, best_play.board)))
    window.click_button("End turn")
    window.wait_until(lambda: session.result)
    assert "Correct" in window.get_text()
    window.press_keys("Return")
    assert wait_for_question(window).record.position != position
    [answer] = list_answers(window)
    assert (answer.trainer, answer.score, answer.right) == ("reply", "gammon_save", True)
    assert list_matches(window.app.log) == []


def test_pip_counts_are_hidden_typed_and_tallied(window):
    session = start_trainer(window, 2)
    board = session.record.position.board
    assert not any("Pips" in label.statistics for label in window.screen.board.scene.player_labels)
    assert "0:0" in window.get_text()
    type_numbers(window, count_pips(board), "many")
    assert "whole number" in window.get_text() and list_answers(window) == []
    type_numbers(window, count_pips(swap_sides(board)))
    assert "Correct" in window.get_text() and f"= {count_pips(board)}" in window.get_text()
    window.press_keys("Return")
    wait_for_question(window)
    type_numbers(window, 1, 1)
    assert "Not quite" in window.get_text()
    window.click_button("Stop")
    assert list(window.screen.trainer_table.iterate_cells())[-3][1].startswith("1 of 2 right")


def test_take_point_accepts_a_decimal_comma_and_is_derived(window):
    start_trainer(window, 4)
    type_numbers(window, "99,5")
    assert "you answered 99.5%" in window.get_text() and "If you refuse" in window.get_text()


@pytest.mark.parametrize("key", ["Control-t", "Control-p"])
def test_race_cube_is_answered_by_keys(window, key):
    session = start_trainer(window, 3)
    window.press_keys(key, "d", "Control-b")
    assert session.stage == "take"
    window.press_keys(key)
    window.wait_until(lambda: session.stage == "graded")


def test_skipping_before_a_puzzle_is_ready_stores_nothing(window):
    window.app.show_screen(ScreenId.DRILL, trainer=Trainer("race_cube", BACKGAMMON))
    for _ in range(3):
        window.screen.shortcuts["n"]()
    assert wait_for_question(window).stage == "double" and list_answers(window) == []


def test_learn_follows_the_game_last_played(window):
    start_match(window.app.log, variant="narde")
    window.click_button("Learn")
    assert window.screen.variant is NARDE
    window.choose_option("Backgammon")
    for text in ("Glossary", "Back"):
        window.click_button(text)
    assert window.screen.variant is BACKGAMMON


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_reference_describes_the_selected_score(window, variant):
    window.app.show_screen(ScreenId.REFERENCE, page="scores", variant=variant)
    heat_map = window.screen.score_tables.heat_map
    heat_map.select_cell(3, 3)
    window.process_events()
    assert heat_map.selected_cell.text == "50.0" and "win 50.0% of matches" in window.get_text()
    assert ("To take a double to 2" in window.get_text()) == variant.allows_cube
