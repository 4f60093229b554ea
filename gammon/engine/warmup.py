"""Compiles the engine. The GUI compiles in a child process to avoid GIL contention."""

import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from gammon.engine.cache import get_compiled_code_directory
from gammon.rules.position import Position
from gammon.rules.variants import BACKGAMMON

if TYPE_CHECKING:
    from gammon.engine.search import Engine

COMPILE_COMMAND_NAME = "compile-engine"
_MARKER_NAME = "ready"
_IMPORT_ROOT = Path(__file__).parents[2]


def needs_compiling() -> bool:
    directory = get_compiled_code_directory()
    return directory is None or not (directory / _MARKER_NAME).exists()


def compile_in_subprocess() -> None:
    """Fill the cache from a child process. If that fails, the engine compiles on first use."""
    if get_compiled_code_directory() and needs_compiling():
        # A frozen application's executable is the `gammon` command itself.
        module_arguments = [] if getattr(sys, "frozen", False) else ["-m", "gammon"]
        subprocess.run(
            [sys.executable, *module_arguments, COMPILE_COMMAND_NAME],
            cwd=_IMPORT_ROOT,  # `-m` imports from the working directory first
            stdin=subprocess.DEVNULL,
            capture_output=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def compile_engine() -> None:
    """Fill the cache in this process."""
    warm_up_engine()
    if directory := get_compiled_code_directory():
        (directory / _MARKER_NAME).touch()


def warm_up_engine() -> "Engine":
    """Return an engine that has run each kernel once."""
    from gammon.engine.search import Engine

    engine = Engine()
    engine.rank_plays(Position(BACKGAMMON, BACKGAMMON.start, (2, 1)), depth=1)
    return engine
