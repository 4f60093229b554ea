"""Identifies the code and weights that produced an analysis."""

from gammon.engine.version import get_engine_version

# Increment this when a change in this package changes the analysis of some game.
ANALYSIS_RULES_VERSION = 2


def get_analysis_version() -> str:
    return f"{ANALYSIS_RULES_VERSION}-{get_engine_version()}"
