"""The Review and Match report screens."""
