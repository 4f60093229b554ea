"""Keyboard helpers: focus traversal, activation keys, key names and auto-repeat detection."""

import tkinter as tk
from typing import Any, Callable

TkEvent = Any  # tk.Event is generic only for the type checker
_REPEAT_WINDOW_MS = 700
_LATIN_BY_RUSSIAN_KEY = dict(zip("йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm"))
_CYRILLIC_KEYSYMS = range(0x6C0, 0x700)  # X11 orders them as KOI8-R does


class _KeyRepeatDetector:
    """Detects auto-repeat, so that holding Enter cannot roll and then double."""

    def __init__(self) -> None:
        self._press_times: dict[str, int] = {}
        self._release_time = -1

    def is_repeat(self, event: TkEvent) -> bool:
        # Windows repeats only the press; X11 adds a release with the same timestamp.
        previous_time = self._press_times.get(event.keysym)
        self._press_times[event.keysym] = event.time
        is_held = previous_time is not None and 0 < event.time - previous_time < _REPEAT_WINDOW_MS
        return bool(is_held or 0 < event.time == self._release_time)

    def record_release(self, event: TkEvent) -> None:
        self._press_times.pop(event.keysym, None)
        self._release_time = event.time


key_repeat_detector = _KeyRepeatDetector()


def get_key_name(event: TkEvent) -> str:
    """Return the keysym; for a letter, the lower-case Latin letter on the same physical key."""
    keysym: str = event.keysym
    if keysym == "??" and ord("A") <= event.keycode <= ord("Z"):  # a Windows virtual-key code
        return chr(event.keycode).lower()
    if event.keysym_num in _CYRILLIC_KEYSYMS:
        keysym = bytes([event.keysym_num & 0xFF]).decode("koi8_r")
    if len(keysym) == 1:
        return _LATIN_BY_RUSSIAN_KEY.get(keysym.lower(), keysym.lower())
    return keysym


def bind_activation(widget: tk.Misc, action: Callable[[], object]) -> None:
    def handle_press(event: TkEvent) -> str:
        if not key_repeat_detector.is_repeat(event):
            action()
        return "break"

    for key in ("<Return>", "<KP_Enter>", "<space>"):
        tk.Misc.bind(widget, key, handle_press)


def bind_tab(widget: tk.Misc, move_cursor: Callable[[int], bool]) -> None:
    """Bind Tab and Shift+Tab to `move_cursor`; focus leaves `widget` when it returns False."""
    widget.bind("<Tab>", lambda _: "break" if move_cursor(1) else None)
    widget.bind("<<PrevWindow>>", lambda _: "break" if move_cursor(-1) else None)
    widget.bind("<Shift-Tab>", lambda _: "break" if move_cursor(-1) else None)


def set_focusable(widget: tk.Frame, is_focusable: bool = True) -> None:
    tk.Frame.configure(widget, takefocus=is_focusable)


def has_focus(widget: tk.Misc) -> bool:
    """Return whether `widget` has its window's focus, even if the window is inactive."""
    return str(widget.tk.call("focus", "-lastfor", widget)) == str(widget)
