"""The cache directory for compiled code."""

import functools
import hashlib
import sys
import uuid
from pathlib import Path
from typing import Optional

from gammon.paths import get_cache_directory

_PACKAGE_DIRECTORY = Path(__file__).parent.parent
# Every module from which kernels import a function or a constant.
COMPILED_SOURCE_PATTERNS = (
    "engine/kernels/*.py",
    "engine/cube_model.py",
    "rules/board.py",
    "rules/movement.py",
)


@functools.lru_cache(maxsize=None)
def get_compiled_code_directory() -> Optional[Path]:
    """Return the directory, or None if it is not writable, which disables caching."""
    directory = get_cache_directory() / f"engine-{hash_sources(_PACKAGE_DIRECTORY)}"
    # Not `tempfile`: on Windows it retries almost endlessly where permission is denied.
    probe_path = directory / f"probe-{uuid.uuid4().hex}"
    try:
        directory.mkdir(parents=True, exist_ok=True)
        probe_path.touch()
        probe_path.unlink()
    except OSError:
        return None
    return directory


def hash_sources(package_directory: Path) -> str:
    """Hash the sources in `package_directory`; numba's cache key omits imported functions."""
    digest = hashlib.sha256(sys.version.encode())
    for pattern in COMPILED_SOURCE_PATTERNS:
        for path in sorted(package_directory.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
