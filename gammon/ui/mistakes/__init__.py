"""The Mistakes and Collections screens."""
