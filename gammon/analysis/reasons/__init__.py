"""Finds the features of a position that explain a play or a cube action."""
