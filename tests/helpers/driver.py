"""Test driver that sends mouse and keyboard events to the application window."""

import gc
import time
import tkinter as tk

from gammon.rules.turn import get_legal_steps
from gammon.ui.app import App
from gammon.ui.widgets.basic import iterate_descendants
from gammon.ui.widgets.controls import Button, Dropdown

TIMEOUT_SECONDS = 60  # the first wait may include compiling the engine


class Driver:
    def __init__(self, path):
        self.failures = []
        self.app = App(path)
        self.app.report_unexpected_error = self.failures.append
        self.root = self.app.root
        # Without `mainloop`, a Tk image finalised on a worker thread would block that thread.
        self.root.tk.willdispatch()
        self.root.update()
        self.root.focus_force()
        self.app.screen.get_initial_focus().focus_set()
        self.process_events()

    def close_window(self):
        self.app.close()
        self.app = self.root = None
        gc.collect()  # finalise Tk objects on the main thread, not on a worker thread
        assert not self.failures

    @property
    def screen(self):
        return self.app.screen

    @property
    def state(self):
        return self.screen.state

    @property
    def banner(self):
        return self.app.banner.cget("text")

    def process_events(self):
        self.root.update()
        if self.failures:
            raise self.failures.pop()

    def wait_until(self, condition):
        deadline = time.perf_counter() + TIMEOUT_SECONDS
        self.process_events()
        while not condition():
            assert time.perf_counter() < deadline, f"timeout; screen text: {self.get_text()}"
            time.sleep(0.002)
            self.process_events()

    def wait_until_idle(self):
        """Wait until no background task is running."""
        app = self.app
        for _ in range(2):
            end_time = time.perf_counter() + 0.06
            self.wait_until(lambda: time.perf_counter() > end_time)
            self.wait_until(
                lambda: not any(
                    executor.is_busy for executor in (*app.executors, app.analysis_queue)
                )
            )

    def get_text(self):
        labels = (
            widget for widget in iterate_descendants(self.screen) if isinstance(widget, tk.Label)
        )
        return "\n".join(label.cget("text") for label in labels if label.winfo_viewable())

    def list_buttons(self):
        return [
            widget
            for widget in iterate_descendants(self.root)
            if isinstance(widget, Button) and widget.winfo_viewable()
        ]

    def find_button(self, text):
        self.process_events()
        matching_buttons = [button for button in self.list_buttons() if button.text == text]
        assert (
            matching_buttons
        ), f"no button {text!r} among {[button.text for button in self.list_buttons()]}"
        return matching_buttons[-1]

    def click_button(self, text):
        self.find_button(text).text_label.event_generate("<Button-1>")
        self.process_events()

    def choose_option(self, text):
        """Select `text` in the visible dropdown that lists it, or else click that button."""
        self.process_events()
        for widget in iterate_descendants(self.screen):
            if isinstance(widget, Dropdown) and widget.winfo_viewable():
                for value, label in widget._labels.items():
                    if label == text:
                        widget.select_value(value)
                        return self.process_events()
        self.click_button(text)

    def get_target_pixel(self, target):
        board = self.screen.board
        self.wait_until(lambda: board.get_target_area(target))
        left, top, right, bottom = board.get_target_area(target)
        return dict(zip("xy", board.convert_to_pixels(((left + right) / 2, (top + bottom) / 2))))

    def click_targets(self, *targets):
        for target in targets:
            board, coordinates = self.screen.board, self.get_target_pixel(target)
            board.event_generate("<Button-1>", **coordinates)
            board.event_generate("<ButtonRelease-1>", **coordinates)
            self.process_events()

    def drag_checker(self, source, target):
        board = self.screen.board
        board.event_generate("<Button-1>", **self.get_target_pixel(source))
        board.event_generate("<B1-Motion>", **self.get_target_pixel(target))
        board.event_generate("<ButtonRelease-1>", **self.get_target_pixel(target))
        self.process_events()

    def press_keys(self, *keys):
        self.process_events()
        for key in keys:
            self.focus.event_generate(f"<{key}>")
            self.root.event_generate(f"<KeyRelease-{key.split('-')[-1]}>")
            self.process_events()

    @property
    def focus(self):
        return self.root.focus_lastfor()

    def move_focus_to(self, expected):
        """Press Tab until the focus is on `expected`: a widget, button text or board target."""
        for _ in range(80):
            if expected in (self.focus, getattr(self.focus, "text", None)):
                return
            board = getattr(self.screen, "board", None)
            if self.focus is board and board.focused_target == expected:
                return
            self.press_keys("Tab")
        raise AssertionError(f"Tab did not move the focus to {expected!r}")

    def activate_by_keyboard(self, *items):
        for item in items:
            self.move_focus_to(item)
            self.press_keys("Return")

    def start_game(self, *choices, **settings):
        self.app.change_settings(
            **{"animation": "instant", "tutor": "off", "click_mode": "select", **settings}
        )
        for text in ("New game", *choices, "Start the game"):
            self.choose_option(text)

    def wait_for_human_turn(self):
        self.wait_until(
            lambda: self.screen.can_act() and not self.screen.controller.has_automatic_action
        )

    def play_to_end(self, click_target, move_checker, click_button):
        while True:
            self.wait_for_human_turn()
            state = self.state
            if state.result:
                return
            steps = list(get_legal_steps(state.turn)) if state.turn else []
            if state.is_doubled:
                click_button("Take")
            elif state.resignation:
                click_button("Accept")
            elif steps:
                move_checker(steps[0].source, steps[0].target)
            else:
                click_target("dice")
            assert self.state is not state, self.get_text()
