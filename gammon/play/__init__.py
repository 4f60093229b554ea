"""Commands, and the match aggregate that executes them."""
