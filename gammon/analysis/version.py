"""Identifies the code and weights that produced an analysis."""

from gammon import __version__
from gammon.engine.version import get_engine_version

# Increment this when a change in this package changes the analysis of some game.
ANALYSIS_RULES_VERSION = 1


def get_analysis_version() -> str:
    return f"{__version__}-{ANALYSIS_RULES_VERSION}-{get_engine_version()}"
