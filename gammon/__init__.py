"""Backgammon and long narde on an event log."""

__version__ = "3.2.0"
