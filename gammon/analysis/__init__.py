"""Hints, the tutor, match analysis and its cache."""
