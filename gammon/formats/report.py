"""Moved to `gammon.importing`."""

from gammon.importing.report import ImportReport

__all__ = ["ImportReport"]
