"""Moved to `gammon.importing`."""

from gammon.importing.importer import POSITION_COLLECTION, import_paths

__all__ = ["POSITION_COLLECTION", "import_paths"]
