"""Match files, position ids and tables, to and from other programs."""
