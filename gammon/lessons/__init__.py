"""Lessons as data, drills, and the rules for passing them."""
