from gammon.events.match_config import TimeControl
from tests.helpers.play import open_match


def get_clock_faces(window):
    return [label.clock for label in window.screen.board.scene.player_labels]


def test_clock_is_drawn_paused_and_runs_out(window):
    clock = TimeControl(delay_seconds=0, bank_seconds=2)
    open_match(window, None, length=5, first_move="white", clock=clock)
    window.press_keys("p")
    assert not any(face.is_running for face in get_clock_faces(window))
    window.click_button("Go on")
    window.wait_until(lambda: get_clock_faces(window)[0].bank == "0:01")
    assert [face.is_running for face in get_clock_faces(window)] == [True, False]
    window.wait_until(lambda: "Ann ran out of time." in window.get_text())
    assert "Bob wins the match" in window.get_text()
    assert [face.bank for face in get_clock_faces(window)] == ["0:00", "0:02"]
