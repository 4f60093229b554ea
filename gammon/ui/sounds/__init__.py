"""The sound effects: which events cause them, their playback, and their synthesis."""
