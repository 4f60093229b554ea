"""Use cases without Tk: game flow, background tasks and maintenance."""
