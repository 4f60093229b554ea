"""The History and Import screens."""
