"""The New game and Welcome screens."""
