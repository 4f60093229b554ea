"""Moved to `gammon.importing`."""

from gammon.importing.merging.index import IMPORT_INDEX

__all__ = ["IMPORT_INDEX"]
