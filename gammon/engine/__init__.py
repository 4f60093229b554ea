"""The computer player. Importing this package alone does not load numba."""
