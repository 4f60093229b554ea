"""Identifies the engine's results, for caches. This module imports neither numpy nor numba."""

import functools
import hashlib

from gammon.paths import WEIGHTS_DIRECTORY

# Increment this when a change to the search, the cube model or a table changes results.
SEARCH_VERSION = 10


@functools.lru_cache(maxsize=None)
def get_engine_version() -> str:
    """Return a digest of `SEARCH_VERSION` and the weight files."""
    digest = hashlib.sha256(str(SEARCH_VERSION).encode())
    for path in sorted(WEIGHTS_DIRECTORY.glob("*.npz")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
