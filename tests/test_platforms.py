"""Tests of platform-specific code, with the other systems mocked."""

import ctypes
import plistlib
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from gammon import paths
from gammon.ui import desktop
from gammon.ui.settings import launcher
from gammon.ui.shortcuts import forward_edit_shortcut, get_shortcut_name
from tests.helpers.matches import ROOT

CONTROL_MASK, COMMAND_MASK = 0x4, 0x8


@pytest.fixture
def simulate_system(monkeypatch, tmp_path):
    for variable_name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable_name, str(tmp_path))
    return lambda name: monkeypatch.setattr("platform.system", lambda: name)


@pytest.mark.parametrize("screen_size", [(1366, 768), (1920, 1080), (2560, 1440), (3840, 2160)])
@pytest.mark.parametrize("requested_scale", [1, 1.25, 1.5, 2, 3])
def test_window_geometry_excludes_taskbar_area(screen_size, requested_scale):
    scale = desktop.compute_scale(requested_scale, screen_size)
    width, height, x, y = desktop.compute_geometry(scale, screen_size)
    assert x + width <= screen_size[0] and y + height + 90 * scale <= screen_size[1] + 1
    assert width >= 1024 * scale - 1 and height >= 640 * scale - 1


@pytest.mark.windows
def test_windows_process_is_dpi_aware_with_a_1_ms_switch_interval():
    desktop.declare_dpi_awareness()
    awareness = ctypes.c_int()
    ctypes.windll.shcore.GetProcessDpiAwareness(None, ctypes.byref(awareness))
    assert awareness.value > 0 and desktop.get_switch_interval() >= 0.001


def test_data_and_cache_directories_are_isolated_from_the_users():
    for path in (paths.get_default_log_path(), paths.get_cache_directory()):
        assert path.is_relative_to(Path.home()) and Path.home().name.startswith("gammon-tests-")


def test_store_python_log_path_is_outside_package_directory(simulate_system, monkeypatch, tmp_path):
    simulate_system("Windows")
    standard_path = paths.get_default_log_path()
    assert paths.get_redirected_log_path() is None
    with monkeypatch.context() as patch:
        patch.setattr(sys, "base_prefix", r"C:\WindowsApps\PythonSoftwareFoundation.Python.3.10")
        assert paths.get_redirected_log_path() == standard_path
        assert paths.get_default_log_path() == tmp_path / "Gammon/gammon.db"
    (tmp_path / "Gammon").mkdir()
    (tmp_path / "Gammon/gammon.db").touch()
    assert paths.get_default_log_path() == tmp_path / "Gammon/gammon.db"


@pytest.mark.posix
def test_macos_launcher_runs_natively_and_ignores_clone_in_working_directory(
    simulate_system, monkeypatch, tmp_path
):
    simulate_system("Darwin")
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    monkeypatch.setattr(launcher, "_get_arguments", lambda: ["-m", "gammon", "--version"])
    (tmp_path / "gammon").mkdir()
    launcher.add_launcher()
    contents_directory = tmp_path / "Applications/Gammon.app/Contents"
    properties = plistlib.loads((contents_directory / "Info.plist").read_bytes())
    assert properties["LSArchitecturePriority"] == ["arm64"]
    script_path = contents_directory / "MacOS" / properties["CFBundleExecutable"]
    assert b"Gammon, version" in subprocess.check_output([script_path], cwd=tmp_path)


@pytest.mark.posix
def test_windows_and_linux_launchers_set_their_working_directory(simulate_system, monkeypatch):
    simulate_system("Linux")
    launcher.add_launcher()
    desktop_entry = (Path.home() / ".local/share/applications/gammon.desktop").read_text()
    assert f"\nPath={ROOT}\n" in desktop_entry
    simulate_system("Windows")
    monkeypatch.setattr("subprocess.run", Mock())
    launcher.add_launcher()
    environment = subprocess.run.call_args.kwargs["env"]
    assert environment["GAMMON_DIRECTORY"] == str(ROOT)
    assert environment["GAMMON_TARGET"].endswith("pythonw.exe")


def create_key_event(keysym, keysym_num=0, keycode=0, state=0):
    return SimpleNamespace(
        keysym=keysym, keysym_num=keysym_num, keycode=keycode, state=state, widget=Mock()
    )


@pytest.mark.parametrize(
    "system, event, expected",
    [
        ("Linux", create_key_event("Cyrillic_ka", 0x6CB), "r"),
        ("Linux", create_key_event("Cyrillic_ER", 0x6F2), "h"),
        ("Linux", create_key_event("Cyrillic_YA", 0x6F1, state=CONTROL_MASK | 1), "Control-Z"),
        ("Windows", create_key_event("??", 0x432, keycode=ord("D")), "d"),
        ("Windows", create_key_event("г", 0x433, keycode=ord("U")), "u"),
        ("Darwin", create_key_event("я", 0x44F, state=COMMAND_MASK), "Control-z"),
        ("Linux", create_key_event("Escape", 0xFF1B), "Escape"),
    ],
)
def test_shortcuts_work_under_a_russian_layout(simulate_system, system, event, expected):
    simulate_system(system)
    assert get_shortcut_name(event) == expected


def test_paste_is_forwarded_only_under_a_non_latin_layout():
    russian_event, latin_event = (
        create_key_event(*key, state=CONTROL_MASK) for key in [("Cyrillic_em", 0x6CD), ("v",)]
    )
    forward_edit_shortcut(russian_event)
    forward_edit_shortcut(latin_event)
    russian_event.widget.event_generate.assert_called_once_with("<<Paste>>")
    latin_event.widget.event_generate.assert_not_called()
