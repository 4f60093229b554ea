"""Recognises a match that is already stored, and merges what a file adds to it."""
