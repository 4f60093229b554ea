"""Formats records as translated sentences."""
