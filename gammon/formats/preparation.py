"""Moved to `gammon.importing`."""

from gammon.importing.preparation import compute_import_id

__all__ = ["compute_import_id"]
