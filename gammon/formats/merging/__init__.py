"""Moved to `gammon.importing`."""
