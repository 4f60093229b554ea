"""Compiled code. It checks no bounds: callers validate every board first."""
