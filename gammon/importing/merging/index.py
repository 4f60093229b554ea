"""Moved."""

from gammon.importing.index import IMPORT_INDEX

__all__ = ["IMPORT_INDEX"]
