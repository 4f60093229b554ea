"""Installs a platform-specific desktop launcher for Gammon."""

import os
import platform
import plistlib
import shlex
import subprocess
import sys
from pathlib import Path

import platformdirs

from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.paths import get_default_log_path
from gammon.ui.icons import draw_app_icon

_CREATE_SHORTCUT_SCRIPT = (
    "$p = Join-Path ([Environment]::GetFolderPath('Desktop')) 'Gammon.lnk';"
    "$s = (New-Object -ComObject WScript.Shell).CreateShortcut($p);"
    "$s.TargetPath = $env:GAMMON_TARGET; $s.Arguments = [string]$env:GAMMON_ARGUMENTS;"
    "$s.WorkingDirectory = $env:GAMMON_DIRECTORY; $s.IconLocation = $env:GAMMON_ICON; $s.Save()"
)


def add_launcher() -> str:
    """Install the launcher and return a localised message that states its location."""
    installers = {"Windows": _add_windows_shortcut, "Darwin": _add_macos_bundle}
    try:
        return installers.get(platform.system(), _add_desktop_entry)()
    except (OSError, subprocess.CalledProcessError) as error:
        message = gettext("The launcher could not be added: {cause}.")
        raise GammonError(message.format(cause=error)) from error


def _get_arguments() -> list[str]:
    return [] if hasattr(sys, "frozen") else ["-m", "gammon"]


def _get_working_directory() -> Path:
    """Return the package's parent directory, so that no other `gammon` shadows it under `-m`."""
    return Path(__file__).parents[3]


def _save_icon(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    draw_app_icon(256).save(path)
    return path


def _add_desktop_entry() -> str:
    icon_path = _save_icon(get_default_log_path().with_name("gammon.png"))
    # The Exec key is unescaped twice: as a value of the file, and as a command line.
    escape_table = {ord(character): f"\\\\{character}" for character in '"`$'} | {
        ord("\\"): "\\" * 4,
        ord("%"): "%%",
    }
    fields = {
        "Type": "Application",
        "Name": "Gammon",
        "Comment": gettext("Backgammon and long narde"),
        "Exec": " ".join([f'"{sys.executable.translate(escape_table)}"', *_get_arguments()]),
        "Path": _get_working_directory(),
        "Icon": icon_path,
        "Terminal": "false",
        "Categories": "Game;BoardGame;",
        "StartupWMClass": "Gammon",
    }
    entry_path = Path(platformdirs.user_data_dir()) / "applications/gammon.desktop"
    entry_path.parent.mkdir(parents=True, exist_ok=True)
    lines = "".join(f"{key}={value}\n" for key, value in fields.items())
    entry_path.write_text(f"[Desktop Entry]\n{lines}", encoding="utf-8")
    return gettext("Gammon is now in your applications menu.")


def _add_macos_bundle() -> str:
    contents_directory = Path.home() / "Applications/Gammon.app/Contents"
    # Do not overwrite a standalone bundle that is installed at the same path.
    if Path(sys.executable).is_relative_to(contents_directory):
        return gettext("Gammon is now in the Applications folder of your home.")
    _save_icon(contents_directory / "Resources/gammon.icns")
    properties = {
        "CFBundleName": "Gammon",
        "CFBundleExecutable": "launch",
        "CFBundleIconFile": "gammon",
        "CFBundlePackageType": "APPL",
        "LSArchitecturePriority": [platform.machine()],  # prevents execution under Rosetta
    }
    (contents_directory / "Info.plist").write_bytes(plistlib.dumps(properties))
    script_path = contents_directory / "MacOS/launch"
    script_path.parent.mkdir(exist_ok=True)
    script_path.write_text(
        f"#!/bin/sh\ncd {shlex.quote(str(_get_working_directory()))}\n"
        f"exec {shlex.join([sys.executable, *_get_arguments()])}\n",
        encoding="utf-8",
    )
    script_path.chmod(0o755)
    return gettext("Gammon is now in the Applications folder of your home.")


def _add_windows_shortcut() -> str:
    executable = Path(sys.executable)
    environment_variables = {
        "GAMMON_TARGET": str(
            executable.with_name("pythonw.exe") if _get_arguments() else executable
        ),
        "GAMMON_ARGUMENTS": " ".join(_get_arguments()),
        "GAMMON_DIRECTORY": str(_get_working_directory()),
        "GAMMON_ICON": str(_save_icon(get_default_log_path().with_name("gammon.ico"))),
    }
    command = ["powershell", "-NoProfile", "-Command", _CREATE_SHORTCUT_SCRIPT]
    subprocess.run(command, env=os.environ | environment_variables, check=True, capture_output=True)
    return gettext("Gammon is now on your desktop.")
