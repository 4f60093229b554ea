"""Opens the window and runs its event loop."""

import sys
from pathlib import Path

from gammon.errors import GammonError
from gammon.i18n import gettext


def run_window(path: Path) -> None:
    try:
        from tkinter import TclError
    except ImportError as error:
        message = gettext("This Python has no Tk; install it (on Debian, python3-tk).")
        raise GammonError(message) from error
    from gammon.ui.app import App
    from gammon.ui.desktop import get_switch_interval

    sys.setswitchinterval(get_switch_interval())
    try:
        app = App(path)
    except TclError as error:
        message = gettext("Gammon cannot open its window: {cause}.")
        raise GammonError(message.format(cause=error)) from error
    app.root.mainloop()
