"""Transcribing and correcting a match by keyboard."""
