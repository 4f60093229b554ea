from gammon.events.dice import hash_seed
from gammon.play import commands
from gammon.projections.history import list_unfinished_matches
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import NARDE
from gammon.ui.board.scene import BoardClick
from gammon.ui.context import ScreenId
from tests.helpers.matches import create_position, play_blundered_game, start_match
from tests.helpers.play import get_bounding_box, open_match


def test_last_click_is_drawn_before_the_result_card_opens(window):
    open_match(window, create_position({1: 1}, {12: 15}, (2, 1)), level="expert")
    window.screen.handle_click(BoardClick(1, "right"))
    window.root.update_idletasks()
    assert window.state.result and "wins" not in window.get_text()
    window.process_events()
    assert "Ann wins" in window.get_text()


def test_next_game_starts_after_a_resignation(window):
    open_match(window, create_position(owner="centre", length=3), level="expert")
    window.click_button("Resign")
    window.click_button("Gammon")
    window.wait_until(lambda: window.state.result)
    window.click_button("Next game")
    assert window.state.score == (0, 2) and "Crawford" in window.get_text()


def test_result_card_shows_summary_and_does_not_overlap_roll_button(window):
    position = create_position({1: 1}, {12: 15}, cube=2, owner="opp", length=7)
    open_match(window, position, level="expert")
    roll_box = get_bounding_box(window.find_button("Roll"))
    dice_y = window.screen.board.winfo_rooty() + window.get_target_pixel("dice")["y"]
    window.click_targets("dice", 1)
    window.wait_until(lambda: window.screen.view_state.report)
    for text in ("Ann wins 4 points", "gammon", "2 × 2 = 4", "4-0", "Rating", "Luck", "mistake"):
        assert text in window.get_text()
    for left, top, right, bottom in map(get_bounding_box, window.list_buttons()):
        assert right <= roll_box[0] or top >= roll_box[3]
    assert get_bounding_box(window.find_button("Next game"))[1] > dice_y + 40
    window.press_keys("Return", "space", "r")
    assert window.state.result and window.get_text().count("game is over") == 1
    window.press_keys("n")
    assert window.state.game == 2 and not window.screen.cards.result_card.is_open


def test_result_card_opens_review_of_worst_mistake(window):
    open_match(window, create_position(dice=(3, 1)), level="expert")
    window.click_targets(6, 6, "dice")
    window.wait_for_human_turn()
    window.click_button("Resign")
    window.click_button("Backgammon")
    window.wait_until(lambda: "Worst mistake: Ann" in window.get_text())
    window.click_button("Show it")
    assert window.screen is window.app.get_screen(ScreenId.REVIEW)


def test_computer_resigns_a_certain_mars(window):
    position = create_position({12: 15}, {1: 2}, variant=NARDE)
    open_match(window, position, side=1, level="expert")
    window.wait_until(lambda: "Computer offers to resign" in window.get_text())
    window.activate_by_keyboard("Accept")
    assert "Result: mars. Computer resigned." in window.get_text()


def test_dice_commitment_shows_hash_and_reveals_seed_after_match(window):
    seed = open_match(window, create_position({1: 1}, {1: 1}, (2, 1))).state.config.seed
    assert "fingerprint" not in window.get_text()
    for is_finished in (False, True):
        window.screen.toolbar.seal_mark.event_generate("<Button-1>")
        window.click_button("Copy")
        assert "fingerprint" in window.get_text() and hash_seed(seed) in window.root.clipboard_get()
        assert (seed in window.root.clipboard_get()) == is_finished
        window.press_keys("Escape")
        if not is_finished:
            window.click_targets(0)
    assert "Ann wins" in window.get_text()


def resign_game(window):
    """Make the side on turn resign a single game."""
    while window.state.phase == "opening":
        window.press_keys("r")
    window.click_button("Resign")
    window.click_button("Single game")
    window.click_button("Accept")


def test_running_score_is_on_the_board_and_the_card_and_survives_a_restart(open_window):
    window = open_window()
    open_match(window, None, first_move="white")
    for expected_score in ("0 : 1", "0 : 2"):
        resign_game(window)
        assert window.get_text().split("\n").count(expected_score) == 2
        window.click_button("Play again")
    window.close_window()
    assert "0 : 2\nPoints this sitting  ·  all time 0 : 2" in open_window().get_text()


def test_winner_of_a_tavla_game_starts_the_next(window):
    open_match(window, None, variant="tavla")
    resign_game(window)
    winner = window.state.result.winner
    window.click_button("Play again")
    assert (window.state.phase, window.state.side) == ("rolling", winner)


def test_card_of_a_match_names_the_worst_mistake_of_any_game(window):
    match = start_match(window.app.log, dice="typed", doubling=False, length=2)
    play_blundered_game(match)
    for command in (commands.StartNextGame(), commands.Roll((3, 1))):
        match.execute_command(command)
    window.app.play_match(match.id)
    resign_game(window)
    window.wait_until(lambda: "Worst mistake" in window.get_text())
    for text in ("Bob wins the match", "The match\n", "The last game\n"):
        assert text in window.get_text()
    assert window.screen.view_state.match_report.players[0].overall.decision_count >= 1


def test_play_outs_repeat_the_position_from_either_side_with_a_tally(window):
    record = PositionRecord(create_position({1: 1}, {1: 1}, (2, 1), length=7, score=(2, 3)))
    window.app.play_from_position(record)
    window.click_button("Start the game")
    for button_text in ("Play again", "Change sides"):
        assert window.state.position.board == record.position.board and window.state.score == (2, 3)
        window.click_targets(0)
        window.click_button(button_text)
    window.wait_until(lambda: "2 of 2 (+2)" in window.get_text())
    assert window.screen.scoreboard.line[:2] == (("Computer", "Player"), (1, 2))
    assert "0 of 1 (-1)" in window.get_text() and "wins the match" not in window.get_text()
    assert list_unfinished_matches(window.app.log) == []
