"""Discovers the plugin modules that define `READER` or `WRITER`."""

import functools
import importlib
import pkgutil
from types import ModuleType
from typing import Any, Iterator, Protocol

from gammon.formats import readers, writers
from gammon.formats.decoding import TextDecoder
from gammon.formats.record import MatchRecord, Record


class MatchReader(Protocol):
    has_signature: bool  # readers of formats that begin with a signature are tried first

    def detect_format(self, data: bytes) -> bool:
        """Return whether `data` is in this format, even if corrupt. Never raises."""

    def read_matches(self, data: bytes, decoder: TextDecoder) -> Iterator[Record]:
        """Raises GammonError, naming the cause, if `data` cannot be read."""


class MatchWriter(Protocol):
    name: str  # the value of `--format`
    title: str  # untranslated
    suffix: str  # including the leading dot

    def write_match(self, record: MatchRecord) -> str:
        """Serialise `record`. Raises GammonError if the format cannot represent it."""


@functools.lru_cache(maxsize=None)
def load_readers() -> list[MatchReader]:
    return sorted(_load_plugins(readers, "READER"), key=lambda reader: not reader.has_signature)


@functools.lru_cache(maxsize=None)
def load_writers() -> dict[str, MatchWriter]:
    return {writer.name: writer for writer in _load_plugins(writers, "WRITER")}


def _load_plugins(package: ModuleType, attribute_name: str) -> Iterator[Any]:
    for module_info in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        module = importlib.import_module(module_info.name)
        if hasattr(module, attribute_name):
            yield getattr(module, attribute_name)
