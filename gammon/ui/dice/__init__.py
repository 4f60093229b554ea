"""The Dice screen."""
