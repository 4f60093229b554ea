"""Discovers the plugin modules that define `READER` or `WRITER`."""

import functools
import importlib
import pkgutil
import re
from types import ModuleType
from typing import Any, Iterator, Optional, Protocol

from gammon.formats import readers, writers
from gammon.formats.decoding import TextDecoder
from gammon.formats.record import MatchRecord, Record
from gammon.i18n import gettext, gettext_noop

_UNSUPPORTED_FORMATS = {
    rb'\{"format":"BGF"': gettext_noop("it is a BGBlitz file; export the match as .mat or SGF."),
    rb"OGXM": gettext_noop("it is an OpenGammon .ogxm file; export the match as .mat."),
    rb"[|}~]\0[\0-\2]\0": gettext_noop(  # the versions 124 to 126, then a flag
        "it is a Jellyfish .pos position; open it in GNU Backgammon, and copy its id."
    ),
    rb"\x1f\x8b": gettext_noop("it is compressed with gzip; unpack it first."),
    rb"\{\\rtf": gettext_noop("it is formatted text (RTF); save it as plain text."),
    rb"SQLite format 3": gettext_noop("it is a database; to use a backup, restore it."),
}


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


def find_reader(data: bytes) -> Optional[MatchReader]:
    return next((reader for reader in load_readers() if reader.detect_format(data)), None)


def find_unsupported_format(data: bytes) -> Optional[str]:
    """Return the cause for refusing `data`, if it has the signature of a format without reader."""
    causes = (cause for pattern, cause in _UNSUPPORTED_FORMATS.items() if re.match(pattern, data))
    return next(map(gettext, causes), None)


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
