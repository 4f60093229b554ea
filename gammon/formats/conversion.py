"""Moved to `gammon.importing`."""

from gammon.importing.conversion import convert_record

__all__ = ["convert_record"]
