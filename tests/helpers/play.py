"""Helpers for tests of the Play screen."""

from gammon.rules.notation import format_play
from tests.helpers.matches import start_match


def open_match(window, position, side=0, **config):
    match = start_match(window.app.log, position, side, **config)
    window.app.play_match(match.id)
    window.process_events()
    return window.screen.match


def send_right_click(window, target):
    window.screen.board.event_generate("<Button-3>", **window.get_target_pixel(target))
    window.process_events()


def format_current_play(window):
    return format_play(window.state.steps)


def get_bounding_box(widget):
    left, top = widget.winfo_rootx(), widget.winfo_rooty()
    return left, top, left + widget.winfo_width(), top + widget.winfo_height()
