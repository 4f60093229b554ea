"""Moved to `gammon.application.exporter`."""

import importlib
from typing import Any


def __getattr__(name: str) -> Any:
    return getattr(importlib.import_module("gammon.application.exporter"), name)
