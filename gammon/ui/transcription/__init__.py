"""The screens that transcribe and correct a match."""
