"""Match factories and input helpers shared by the study screen tests."""

from gammon.play import commands
from tests.helpers.matches import create_move, create_position, play_blundered_game, start_match

OPENING_POSITION = create_position(dice=(3, 1), owner="centre")
# White leads the race; the correct cube action is double, pass.
RACE_POSITION = create_position({6: 3, 5: 3, 4: 3}, {6: 5, 5: 5, 4: 3}, owner="centre")


def create_two_game_match(log, **options):
    match = start_match(log, dice="typed", doubling=False, length=2, **options)
    play_blundered_game(match)
    match.execute_command(commands.StartNextGame())
    play_blundered_game(match)
    return match


def create_missed_double(log):
    """Return a match in which Ann misses a double (29 of 36 rolls win) and wins with 6-5."""
    match = start_match(log, create_position({4: 1, 1: 1}, {1: 1}, owner="centre"), dice="typed")
    match.execute_command(commands.Roll((6, 5)))
    match.execute_command(create_move((4, 6), (1, 5)))
    return match


def open_review(window, match):
    window.app.review_match(match.id)
    window.wait_until(lambda: window.screen.review.analysed_game_count == match.state.game)
    return window.screen


def type_text(window, text):
    window.focus.insert("insert", text)
    window.process_events()


def paste_text(window, text):
    window.root.clipboard_clear()
    window.root.clipboard_append(text)
    window.press_keys("Control-v")


def invoke_menu_item(window, button, label):
    [item] = [item for item in button.menu.get_items() if item and item.text == label]
    assert item.is_enabled
    item.run()
    window.process_events()


def read_rows(table):
    """Return the cell texts of each row of `table`, by column title."""
    titles, *rows = table.iterate_cells()
    return [dict(zip(titles, row)) for row in rows]


def get_arrows(window, kind):
    return {
        (arrow.source, arrow.target)
        for arrow in window.screen.board.scene.arrows
        if arrow.kind == kind
    }
