"""Moved to `gammon.reports.html.page`."""

import importlib
from typing import Any


def render_match_report(log: Any, timeline: Any) -> str:
    return str(importlib.import_module("gammon.reports.html.page").render_page(log, timeline))
