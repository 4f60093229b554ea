"""The event models, the append-only log and the dice."""
