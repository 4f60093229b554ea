"""Compiles the engine. The GUI compiles in a child process to avoid GIL contention."""

import contextlib
import hashlib
from typing import TYPE_CHECKING

from gammon.engine.cache import get_compiled_code_directory
from gammon.errors import GammonError
from gammon.processes import ProcessPool
from gammon.rules.position import Position
from gammon.rules.variants import BACKGAMMON

if TYPE_CHECKING:
    from gammon.engine.search import Engine

_MARKER_PREFIX = "ready-"


def needs_compiling() -> bool:
    """Return whether the cache has no code for any processor. It is fast enough for the GUI."""
    directory = get_compiled_code_directory()
    return directory is None or not any(directory.glob(f"{_MARKER_PREFIX}*"))


def compile_in_subprocess() -> None:
    """Fill the cache from a child process. If that fails, the engine compiles on first use."""
    directory = get_compiled_code_directory()
    if directory and not (marker_path := directory / _get_marker_name()).exists():
        with contextlib.suppress(GammonError, OSError), ProcessPool(1) as pool:
            pool.submit(_compile_engine).result()
            marker_path.touch()


def _get_marker_name() -> str:
    """Name the marker after the compiler and the processor, which numba's cache key includes."""
    import llvmlite
    from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

    try:
        features = get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every platform
        features = ""
    target = f"{llvmlite.__version__} {get_host_cpu_name()} {features}"
    return _MARKER_PREFIX + hashlib.sha256(target.encode()).hexdigest()[:16]


def _compile_engine() -> None:
    warm_up_engine()


def warm_up_engine() -> "Engine":
    """Return an engine that has run each kernel once."""
    from gammon.engine.search import Engine

    engine = Engine()
    engine.rank_plays(Position(BACKGAMMON, BACKGAMMON.start, (2, 1)), depth=1)
    return engine
