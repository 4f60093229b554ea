"""Settings of the garbage collector, for processes that import much or fold many events."""

import gc

_ALLOCATION_THRESHOLD = 100_000


def tune_garbage_collector() -> None:
    """Exempt the loaded modules from collection, and collect rarely: events hold no cycles."""
    gc.freeze()
    gc.set_threshold(_ALLOCATION_THRESHOLD)
