"""Character encodings of imported text."""

import codecs
import io
import json
import re
from typing import Iterator, Optional

from gammon.errors import GammonError
from gammon.i18n import gettext, gettext_noop

PREFIX_SIZE = 65536
CODE_PAGE_TITLES = {
    "cp1252": gettext_noop("Western European (Windows-1252)"),
    "cp1251": gettext_noop("Cyrillic (Windows-1251)"),
    "cp1250": gettext_noop("Central European (Windows-1250)"),
    "cp1253": gettext_noop("Greek (Windows-1253)"),
    "cp1254": gettext_noop("Turkish (Windows-1254)"),
    "cp1255": gettext_noop("Hebrew (Windows-1255)"),
    "cp1256": gettext_noop("Arabic and Persian (Windows-1256)"),
    "cp1257": gettext_noop("Baltic (Windows-1257)"),
    "cp932": gettext_noop("Japanese (Shift JIS)"),
    "koi8-r": gettext_noop("Cyrillic (KOI8-R)"),
    "mac-roman": gettext_noop("Western European (Mac Roman)"),
}
# The sample, typically two player names, is too short to distinguish more code pages.
DETECTABLE_CODE_PAGES = ["cp1252", "cp1251"]
_NON_ASCII_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*")
_MAX_SAMPLE_WORD_COUNT = 200


def decode_ascii(data: bytes) -> str:
    """Return the ASCII characters of `data`, which may be in any encoding."""
    return data.replace(b"\0", b"").decode("ascii", "ignore")


def decode_prefix(data: bytes) -> str:
    """Return the ASCII characters in the first PREFIX_SIZE bytes of `data`, left-stripped."""
    return decode_ascii(data[:PREFIX_SIZE]).lstrip()


def normalise_encoding(name: str) -> str:
    """Return the canonical form of encoding `name`. Raises GammonError if it is unknown."""
    try:
        "0".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        raise GammonError(
            gettext("{name} is not a known encoding; try one such as cp1251 or cp1253.").format(
                name=name
            )
        ) from error


class TextDecoder:
    """Decodes the text of one file, and records the code page if the file does not declare it.

    Unicode is detected automatically, so `requested_encoding` applies only to other text.
    """

    def __init__(self, requested_encoding: Optional[str] = None) -> None:
        self.requested_encoding = requested_encoding
        self.code_page: Optional[str] = None  # requested or detected; None until one is used

    @property
    def is_encoding_assumed(self) -> bool:
        return bool(self.code_page) and not self.requested_encoding

    def decode_text(self, data: bytes, declared_encoding: Optional[str] = None) -> str:
        """Decode `data`. `declared_encoding` is the encoding that the file declares, if any."""
        return "".join(self.iterate_lines(data, declared_encoding))

    def iterate_lines(self, data: bytes, declared_encoding: Optional[str] = None) -> Iterator[str]:
        """Yield the decoded lines of `data`, with line endings normalised to LF."""
        encoding = self._select_encoding(data, declared_encoding)
        try:
            yield from io.TextIOWrapper(io.BytesIO(data), encoding)
        except UnicodeError as error:
            raise GammonError(
                gettext("its text is not valid {encoding}; choose another encoding.").format(
                    encoding=encoding
                )
            ) from error

    def _select_encoding(self, data: bytes, declared_encoding: Optional[str]) -> str:
        unicode_encoding = json.detect_encoding(data)
        if unicode_encoding != "utf-8" or data.decode(errors="ignore").encode() == data:
            return unicode_encoding
        if self.requested_encoding:
            self.code_page = self.requested_encoding
            return self.code_page
        if declared_encoding and not declared_encoding.lower().startswith("utf"):
            return normalise_encoding(declared_encoding)
        from charset_normalizer import from_bytes

        words = dict.fromkeys(regex_match[0] for regex_match in _NON_ASCII_WORD.finditer(data))
        sample = b" ".join(list(words)[:_MAX_SAMPLE_WORD_COUNT])
        best_match = from_bytes(sample, threshold=1, cp_isolation=DETECTABLE_CODE_PAGES).best()
        self.code_page = best_match.encoding if best_match else DETECTABLE_CODE_PAGES[0]
        return self.code_page
