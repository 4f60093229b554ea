from PIL import Image

from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import NARDE
from gammon.ui.context import ScreenId
from tests.helpers.matches import create_blundered_game, create_position
from tests.helpers.study import (
    OPENING_POSITION,
    RACE_POSITION,
    get_arrows,
    invoke_menu_item,
    open_review,
    read_rows,
)


def analyse_position(window, position):
    record = PositionRecord(position)
    window.app.show_screen(ScreenId.EDITOR, position_record=record, requests_hint=True)
    window.wait_until(lambda: window.screen.panel.study.can_roll_out)
    return window.screen.panel


def choose_tool(window, label):
    """Choose `label` in the panel's menu, and return the plays once no search or rollout runs."""
    panel = window.screen.panel
    invoke_menu_item(window, panel.menu_button, label)
    window.wait_until(lambda: panel.study.progress is None)
    return panel.study.plays


def submit_rollout_form(window, label="Roll out with other settings...", **settings):
    choose_tool(window, label)
    form = window.screen.winfo_children()[-1]
    for field_name, value in settings.items():
        form.menus[field_name].set_value(value)
    window.click_button("Roll out")


def test_panel_shows_candidates_resulting_position_and_roll_map(window):
    panel = analyse_position(window, OPENING_POSITION)
    best_row = read_rows(panel.table)[0]
    assert (
        best_row["Play"] == "8/5 6/5" and f"Depth 2. Wins {best_row['Win']} /" in window.get_text()
    )
    assert get_arrows(window, "best") == {(8, 5), (6, 5)}
    window.press_keys("a")
    assert window.screen.board.scene.board[5] == 2
    panel.focus_set()
    window.press_keys("a", "Down")
    assert get_arrows(window, "best") == {
        (step.source, step.target) for step in panel.study.plays[1].steps
    }
    window.press_keys("x")
    window.wait_until(lambda: panel.heat_map.cells)
    assert [len(row) for row in panel.heat_map.cells] == [6] * 6
    panel.heat_map.select_cell(5, 0)
    assert "6-1: 13/7 8/7" in window.get_text() and window.screen.board.scene.active_side == 1


def test_cube_table_has_take_points_mwc_and_every_score(window):
    scoring_context = RACE_POSITION.scoring_context._replace(length=7, score=(2, 3))
    panel = analyse_position(window, RACE_POSITION._replace(scoring_context=scoring_context))
    rows = read_rows(panel.table)
    assert [row["For the doubler"] for row in rows] == ["No double", "Double, take", "Double, pass"]
    assert (rows[2]["Equity"], rows[2]["Diff."]) == ("+1.000", "best")
    assert "Take point with these gammons" in window.get_text()
    window.press_keys("m")
    assert read_rows(panel.table)[2]["MWC"] == "50.00%"  # the score is then tied
    choose_tool(window, "At other scores")
    window.wait_until(lambda: panel.heat_map.cells and panel.heat_map.cells[-1][-1].text)
    assert panel.heat_map.cells[-1][-1].text == "D/P"


def test_scores_compare_checker_plays_up_to_the_match_length(window):
    position = create_position({6: 2, 5: 2, 2: 1}, {6: 2, 4: 3}, (2, 1), owner="centre", length=9)
    panel = analyse_position(window, position)
    window.press_keys("w")
    window.wait_until(lambda: panel.heat_map.cells and panel.heat_map.cells[-1][-1].text)
    assert len(panel.heat_map.cells) == 9 and f"1: {panel.table.rows[0].title}" in window.get_text()
    assert "White (rows)" in window.get_text()
    panel.heat_map.select_cell(0, 3)
    assert "after the Crawford game" in window.get_text()


def test_rollout_has_settings_and_is_extended_and_discarded(window, log):
    screen = open_review(window, create_blundered_game(log))
    played_board = screen.review.row.decision.played_board
    submit_rollout_form(window, trial_count=324, truncation=5, confidence=None)
    window.wait_until(lambda: screen.panel.study.progress is None)
    plays = screen.panel.study.plays
    assert played_board in [play.board for play in plays if play.trial_count == 324]
    assert "truncated after turn 5. Confidence in the best play" in window.get_text()
    assert choose_tool(window, "Extend the rollout")[0].trial_count == 648
    assert screen.panel.table.rows[0].standard_error.startswith("±0.0")
    assert not choose_tool(window, "Discard the rollout")[0].trial_count


def test_mistakes_of_a_match_are_queued_and_stop_keeps_their_trials(window, log):
    study = open_review(window, create_blundered_game(log)).panel.study
    label = "Roll out the match's mistakes..."
    submit_rollout_form(window, label, trial_count=186624, truncation=5, confidence=None)
    assert window.banner == "1 rollout is queued."
    window.wait_until(lambda: study.rollout.trial_count)
    window.click_button("Stop")
    assert study.progress is None and study.plays[0].trial_count


def test_narde_analysis_supports_deeper_search_and_export(window, tmp_path, choose_file):
    analyse_position(window, create_position({6: 2, 5: 2, 2: 1}, {6: 2, 4: 3}, (2, 1), NARDE))
    assert [play.depth for play in choose_tool(window, "Search deeper")[:2]] == [3, 3]
    window.press_keys("Control-C")
    assert window.screen.panel.table.rows[0].title in window.root.clipboard_get()
    choose_file("asksaveasfilename", str(tmp_path / "board.png"))
    invoke_menu_item(window, window.screen.menu_button, "Save the board as a picture")
    with Image.open(tmp_path / "board.png") as image:
        assert image.format == "PNG" and image.width >= 1000


def test_sentence_view_hides_table_until_button_click(window, log):
    window.app.change_settings(analysis_view="sentence")
    screen = open_review(window, create_blundered_game(log))
    assert "A serious mistake" in window.get_text()
    assert not screen.panel.table.winfo_viewable()
    window.click_button("Show table")
    assert screen.panel.table.winfo_viewable()
