"""The locations of Gammon's files."""

import os
import platform
import sys
from pathlib import Path
from typing import Optional

import platformdirs

WEIGHTS_DIRECTORY = Path(__file__).parent / "engine/weights"
LOG_FILE_NAME = "gammon.db"


def get_default_log_path() -> Path:
    return _get_data_directory() / LOG_FILE_NAME


def get_redirected_log_path() -> Optional[Path]:
    """Return the event log's path inside Microsoft Store Python's package; None on other Pythons.

    That Python redirects %LOCALAPPDATA% to storage that is deleted when it is uninstalled.
    """
    return _get_platform_data_directory() / LOG_FILE_NAME if _is_store_python() else None


def get_error_log_path() -> Path:
    return _get_data_directory() / "errors.log"


def get_cache_directory() -> Path:
    if platform.system() == "Windows":
        return _get_platform_data_directory() / "Cache"
    return Path(platformdirs.user_cache_dir("Gammon", False))


def _get_data_directory() -> Path:
    home_directory = Path.home() / "Gammon"
    # Another Python, or the stand-alone app, must find a log that Store Python has relocated.
    if _is_store_python() or (
        platform.system() == "Windows" and (home_directory / LOG_FILE_NAME).exists()
    ):
        return home_directory
    return _get_platform_data_directory()


def _get_platform_data_directory() -> Path:
    if platform.system() == "Windows" and "LOCALAPPDATA" in os.environ:
        # platformdirs ignores the variable, and shortens a Cyrillic user name to one like 3EC2~1.
        return Path(os.environ["LOCALAPPDATA"], "Gammon")
    return Path(platformdirs.user_data_dir("Gammon", False))


def _is_store_python() -> bool:
    return platform.system() == "Windows" and "PythonSoftwareFoundation" in sys.base_prefix
