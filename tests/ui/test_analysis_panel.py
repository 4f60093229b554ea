import pytest
from PIL import Image

from gammon.analysis.mistakes import MistakeFilter, search_mistakes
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
)

TRIAL_COUNT = 72


@pytest.fixture
def short_rollouts(monkeypatch):
    monkeypatch.setattr("gammon.application.position_study.DEFAULT_TRIAL_COUNT", TRIAL_COUNT)


def analyse_position(window, position):
    record = PositionRecord(position)
    window.app.show_screen(ScreenId.EDITOR, position_record=record, requests_hint=True)
    window.wait_until(lambda: window.screen.panel.study.can_refine)
    return window.screen.panel


def run_refinement(window, button_text):
    window.click_button(button_text)
    window.wait_until(lambda: not window.screen.panel.study.refinements)
    return window.screen.panel.study.plays


def test_panel_shows_candidates_resulting_position_and_roll_map(window):
    panel = analyse_position(window, OPENING_POSITION)
    best_row = panel.candidate_list.rows[0]
    assert (best_row.title, best_row.depth) == ("8/5 6/5", "Depth 2")
    assert float(best_row.probabilities[0]) + float(best_row.probabilities[3]) == pytest.approx(
        100, abs=0.11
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
    assert "6-1: 13/7 8/7" in window.get_text() and window.screen.board.scene.viewpoint == 1


def test_cube_table_has_take_points_mwc_and_every_score(window):
    scoring_context = RACE_POSITION.scoring_context._replace(length=7, score=(2, 3))
    panel = analyse_position(window, RACE_POSITION._replace(scoring_context=scoring_context))
    rows = panel.candidate_list.rows
    assert [row.title for row in rows] == ["No double", "Double, take", "Double, pass"]
    assert (rows[2].equity, rows[2].loss) == ("+1.000", "best")
    footer_text = panel.candidate_list.footer_text
    assert "Take point of White" in footer_text and "Take point of Black" in footer_text
    window.press_keys("m")
    assert panel.candidate_list.rows[2].equity == "50.00%"  # the score is then tied
    window.click_button("Scores")
    window.wait_until(lambda: panel.heat_map.cells)
    assert panel.heat_map.cells[-1][-1].text == "D/P"


def test_rollout_is_extended_persisted_and_replaces_search_loss(window, log, short_rollouts):
    match = create_blundered_game(log)
    screen = open_review(window, match)
    search_loss, played_board = screen.review.row.loss, screen.review.row.decision.played_board
    plays = run_refinement(window, "Roll out")
    assert played_board in [play.board for play in plays if play.trial_count == TRIAL_COUNT]
    assert sum(play.trial_count > 0 for play in plays) == 2
    assert run_refinement(window, "Extend")[0].trial_count == 2 * TRIAL_COUNT
    assert screen.panel.candidate_list.rows[0].depth.startswith(f"{2 * TRIAL_COUNT} ±0.0")
    [mistake] = search_mistakes(log, window.app.players, MistakeFilter(category="checker"))
    assert mistake.loss == pytest.approx(screen.review.row.loss, abs=1e-4) != search_loss
    window.click_button("Edit position")
    window.press_keys("h")
    window.wait_until(lambda: window.screen.panel.study.can_refine)
    assert window.screen.panel.study.plays[0].trial_count == 2 * TRIAL_COUNT


def test_stop_preserves_completed_trials(window, monkeypatch):
    monkeypatch.setattr("gammon.application.position_study.DEFAULT_TRIAL_COUNT", 100_000)
    panel = analyse_position(window, RACE_POSITION)
    window.press_keys("o")
    window.wait_until(lambda: panel.study.analysis.cube.trial_count)
    assert "of 100,000 games" in window.get_text()
    window.click_button("Stop")
    trial_count = panel.study.analysis.cube.trial_count
    assert analyse_position(window, RACE_POSITION).study.analysis.cube.trial_count == trial_count


def test_narde_analysis_supports_deeper_search_and_export(window, tmp_path, choose_file):
    analyse_position(window, create_position({6: 2, 5: 2, 2: 1}, {6: 2, 4: 3}, (2, 1), NARDE))
    assert [play.depth for play in run_refinement(window, "Deeper")[:2]] == [3, 3]
    window.press_keys("Control-C")
    assert window.screen.panel.candidate_list.rows[0].title in window.root.clipboard_get()
    choose_file("asksaveasfilename", str(tmp_path / "board.png"))
    invoke_menu_item(window.screen.tools.share_button, "Save the board as a picture")
    with Image.open(tmp_path / "board.png") as image:
        assert image.format == "PNG" and image.width >= 1000


def test_sentence_view_hides_table_until_button_click(window, log):
    window.app.change_settings(analysis_view="sentence")
    screen = open_review(window, create_blundered_game(log))
    assert "A serious mistake" in window.get_text()
    assert not screen.panel.candidate_list.winfo_viewable()
    window.click_button("Show table")
    assert screen.panel.candidate_list.winfo_viewable()
