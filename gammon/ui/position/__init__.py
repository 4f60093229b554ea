"""The Position screen."""
