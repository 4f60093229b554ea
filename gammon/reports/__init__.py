"""Documents and sentences for people to read, built from records."""
