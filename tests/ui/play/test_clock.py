from freezegun import freeze_time

from gammon.events.match_config import TimeControl
from gammon.play import commands
from tests.helpers.matches import create_move, start_match
from tests.helpers.play import open_match
from tests.helpers.tables import read_column


def get_clock_faces(window):
    return [label.clock for label in window.screen.board.scene.player_labels]


def test_clock_is_drawn_paused_and_runs_out(window):
    clock = TimeControl(delay_seconds=0, bank_seconds=2)
    open_match(window, None, length=5, first_move="white", clock=clock)
    window.press_keys("p")
    assert not any(face.is_running for face in get_clock_faces(window))
    assert not window.find_button("Pause").is_enabled
    window.click_button("Go on")
    window.wait_until(lambda: get_clock_faces(window)[0].bank == "0:01")
    assert [face.is_running for face in get_clock_faces(window)] == [True, False]
    window.wait_until(lambda: "Ann ran out of time." in window.get_text())
    assert "Bob wins the match" in window.get_text()
    assert [face.bank for face in get_clock_faces(window)] == ["0:00", "0:02"]


def test_loss_on_time_and_decision_times_reach_history_and_results(window, log):
    clock = TimeControl(delay_seconds=10, bank_seconds=60)
    match = start_match(log, first_move="white", dice="typed", clock=clock)
    with freeze_time() as frozen_time:
        match.start_clock()
        match.execute_command(commands.Roll((3, 1)))
        frozen_time.tick(8)
        match.execute_command(create_move((8, 3), (6, 1), end_turn=True))
        frozen_time.tick(71)
        assert match.update_clock()
    window.click_button("History")
    assert read_column(window.screen.table, "Status") == ["Lost on time"]
    window.click_button("Results")
    window.screen.show_players(window.app.players.find_player("Ann"))
    window.wait_until_idle()
    figure_table = window.screen.page.figure_table
    win_rows = [(row.title, *row.texts) for row in figure_table.rows if row.is_detail]
    assert win_rows == [("On time", "1")]
    window.click_button("Skill")
    assert ["Time per decision", "8.0 s"] in figure_table.iterate_cells()
