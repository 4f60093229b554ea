"""Opens the window and runs its event loop."""

import sys
from pathlib import Path
from typing import Sequence

from gammon.application.open_requests import create_listener, send_request, serve_requests
from gammon.errors import GammonError
from gammon.i18n import gettext


def run_window(log_path: Path, file_paths: Sequence[Path] = ()) -> None:
    """Open `file_paths` in the running window of `log_path`, or else open a new window."""
    # Listen before the slow imports: a file manager starts one process for each selected file.
    listener = create_listener(log_path)
    if not listener and file_paths and send_request(log_path, file_paths):
        return
    try:
        from tkinter import TclError
    except ImportError as error:
        message = gettext("This Python has no Tk; install it (on Debian, python3-tk).")
        raise GammonError(message) from error
    from gammon.ui.app import App
    from gammon.ui.desktop import get_switch_interval

    sys.setswitchinterval(get_switch_interval())
    try:
        app = App(log_path)
    except TclError as error:
        message = gettext("Gammon cannot open its window: {cause}.")
        raise GammonError(message.format(cause=error)) from error

    def schedule_opening(paths: Sequence[Path]) -> None:
        app.root.after(0, app.open_files, paths)  # tkinter passes this call to the Tk thread

    if file_paths:
        schedule_opening(file_paths)
    if listener:
        app.root.after(0, serve_requests, listener, schedule_opening)
    app.root.mainloop()
    if listener:
        listener.close()
