"""Backgammon and long narde on an event log."""

__version__ = "2.1.0"
