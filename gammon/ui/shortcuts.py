"""Maps key events to shortcut names, independently of the keyboard layout."""

import platform
import tkinter as tk

from gammon.ui.widgets.keyboard import TkEvent, get_key_name

SHIFT_MASK = 0x1
_EDIT_EVENTS = {"c": "<<Copy>>", "v": "<<Paste>>", "x": "<<Cut>>", "a": "<<SelectAll>>"}


def is_command_pressed(event: TkEvent) -> bool:
    """Return whether `event.state` has the Command (macOS) or Control modifier set."""
    return bool(event.state & (0x8 if platform.system() == "Darwin" else 0x4))


def get_shortcut_name(event: TkEvent) -> str:
    """Return a name such as `h` or `Control-Z`. Shift selects upper case; Caps Lock does not."""
    key_name = get_key_name(event)
    if len(key_name) == 1 and event.state & SHIFT_MASK:
        key_name = key_name.upper()
    return f"Control-{key_name}" if is_command_pressed(event) else key_name


def is_text_input(widget: tk.Misc) -> bool:
    if isinstance(widget, tk.Text):
        return str(widget.cget("state")) == tk.NORMAL
    return isinstance(widget, tk.Entry)


def forward_edit_shortcut(event: TkEvent) -> None:
    """Generate the edit event for a non-Latin `event`; Tk binds only Latin keysyms."""
    key_name = get_key_name(event)
    if is_command_pressed(event) and key_name != event.keysym.lower() and key_name in _EDIT_EVENTS:
        event.widget.event_generate(_EDIT_EVENTS[key_name])
