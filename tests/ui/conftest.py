import atexit
import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def display():
    """Start a dedicated X server, which isolates the keyboard focus from the desktop."""
    if sys.platform == "win32":
        return
    read_descriptor, write_descriptor = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(write_descriptor),
        "-screen",
        "0",
        "2200x1400x24",
        "-dpi",
        "96",
    ]
    server = subprocess.Popen(
        [*command, "-noreset", "-nolisten", "tcp"],
        pass_fds=[write_descriptor],
        stderr=subprocess.DEVNULL,
    )
    os.close(write_descriptor)
    with os.fdopen(read_descriptor) as pipe:
        os.environ["DISPLAY"] = f":{int(pipe.readline())}"

    # Xlib exits the process when its X server disconnects, so terminate the server at exit.
    atexit.register(server.terminate)


@pytest.fixture
def open_window(display, path, seeded_dice):
    from tests.helpers.driver import Driver

    drivers = []

    def open_driver():
        drivers.append(Driver(path))
        return drivers[-1]

    yield open_driver
    for driver in drivers:
        if driver.app:
            driver.close_window()


@pytest.fixture
def window(open_window):
    driver = open_window()
    driver.app.change_settings(animation="instant", tutor="off", background_analysis=False)
    return driver


@pytest.fixture
def choose_file(monkeypatch):
    """Return a function that mocks the file dialog `dialog_name` to return `selected_path`."""

    def set_dialog_result(dialog_name, selected_path):
        monkeypatch.setattr(f"tkinter.filedialog.{dialog_name}", lambda **_: selected_path)

    return set_dialog_result
