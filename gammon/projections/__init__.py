"""Folds over events: the state of a match, and the tables of records."""
