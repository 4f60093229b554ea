"""The rules of both games. Pure: no clock, randomness, storage or screen."""
