"""Moved to `gammon.importing`."""

from gammon.importing.watching import import_new_files

__all__ = ["import_new_files"]
