"""Moved to `gammon.importing`."""

from gammon.importing.loading import MAX_FILE_SIZE, MAX_IN_PROCESS_SIZE

__all__ = ["MAX_FILE_SIZE", "MAX_IN_PROCESS_SIZE"]
