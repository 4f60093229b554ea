"""The match report as one self-contained HTML page."""
