"""The comments of an eXtreme Gammon file, each of which is an RTF document."""

import codecs
import re
from dataclasses import dataclass, replace
from typing import Optional

from gammon.errors import GammonError
from gammon.formats.record import join_comments
from gammon.i18n import gettext

MAX_GROUP_DEPTH = 100

_TOKEN_PATTERN = re.compile(
    rb"(?P<brace>[{}])|(?P<escapes>(?:\\'[0-9a-fA-F]{2}){1,1000})"
    rb"|\\(?P<word>[a-zA-Z]+)(?P<argument>-?[0-9]{1,9})? ?|\\(?P<symbol>.)|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_HIDDEN_GROUPS = {b"*", b"fonttbl", b"colortbl", b"stylesheet", b"info", b"pict", b"object"}
_CONTROL_TEXTS = {
    **dict.fromkeys((b"par", b"line", b"row", b"\n"), "\n"),
    **dict.fromkeys((b"tab", b"cell"), "\t"),
    **{b"\\": "\\", b"{": "{", b"}": "}", b"~": "\u00a0", b"_": "-", b"bullet": "\u2022"},
    **{b"endash": "\u2013", b"emdash": "\u2014", b"lquote": "\u2018", b"rquote": "\u2019"},
    **{b"ldblquote": "\u201c", b"rdblquote": "\u201d"},
}
_DEFAULT_CODE_PAGE = 1252
# A font's `\fcharset` overrides the document's code page.
_CHARSET_CODE_PAGES = {
    **{128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258},
    **{177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250},
}


class CommentTable:
    """The member `temp.xgc`. An entry is converted when it is first referenced."""

    def __init__(self, content: bytes) -> None:
        self._entries = content.split(b"\r\n")
        self._texts: dict[int, str] = {}

    def get_text(self, *indices: int) -> str:
        """Join the entries at `indices`; an index that is out of range means no comment."""
        valid_indices = [index for index in indices if 0 <= index < len(self._entries)]
        for index in valid_indices:
            if index not in self._texts:
                document = self._entries[index].replace(b"\x01\x02", b"\n")
                self._texts[index] = convert_rtf_to_text(document)
        return join_comments(*(self._texts[index] for index in valid_indices))


def convert_rtf_to_text(document: bytes) -> str:
    if not document.startswith(b"{\\rtf"):
        return _decode_bytes(document, _DEFAULT_CODE_PAGE).strip()
    parser = _RtfParser()
    for token in _TOKEN_PATTERN.finditer(document):
        parser.consume_token(token)
    # `\u` encodes UTF-16 code units, so surrogate pairs are combined here.
    utf16_bytes = "".join(parser.fragments).encode("utf-16-le", "surrogatepass")
    return utf16_bytes.decode("utf-16-le", "replace").replace("\0", "").strip()


@dataclass
class _GroupState:
    is_hidden: bool = False
    font: int = 0
    fallback_length: int = 1  # number of ANSI fallback characters after each `\u`


class _RtfParser:
    def __init__(self) -> None:
        self.fragments: list[str] = []
        self._groups = [_GroupState()]
        self._code_page = _DEFAULT_CODE_PAGE
        self._font_code_pages: dict[int, int] = {}
        self._skip_count = 0

    def consume_token(self, token: re.Match[bytes]) -> None:
        if token["brace"]:
            self._apply_brace(token["brace"])
        elif token["escapes"]:
            self._append_bytes(bytes.fromhex(token["escapes"].replace(b"\\'", b"").decode()))
        elif token["text"]:
            self._append_bytes(token["text"])
        else:
            argument = int(token["argument"]) if token["argument"] else None
            self._apply_control(token["word"] or token["symbol"], argument)

    def _apply_brace(self, brace: bytes) -> None:
        self._skip_count = 0
        if brace == b"{":
            self._groups.append(replace(self._groups[-1]))
        elif len(self._groups) > 1:
            self._groups.pop()
        if len(self._groups) > MAX_GROUP_DEPTH:
            message = gettext("The XG file is damaged: a comment is nested more than {limit} deep.")
            raise GammonError(message.format(limit=MAX_GROUP_DEPTH))

    def _apply_control(self, name: bytes, argument: Optional[int]) -> None:
        group = self._groups[-1]
        if name in _HIDDEN_GROUPS:
            group.is_hidden = True
        elif argument is None:
            self._append_text(_CONTROL_TEXTS.get(name, ""))
        elif name == b"u":
            self._append_text(chr(argument & 0xFFFF))
            self._skip_count = group.fallback_length
        elif name == b"uc":
            group.fallback_length = max(argument, 0)
        elif name == b"ansicpg":
            self._code_page = argument
        elif name in (b"f", b"deff"):
            group.font = argument
        elif name == b"fcharset" and argument in _CHARSET_CODE_PAGES:
            self._font_code_pages[group.font] = _CHARSET_CODE_PAGES[argument]

    def _append_bytes(self, encoded_text: bytes) -> None:
        skip_count, self._skip_count = self._skip_count, max(
            self._skip_count - len(encoded_text), 0
        )
        code_page = self._font_code_pages.get(self._groups[-1].font, self._code_page)
        self._append_text(_decode_bytes(encoded_text[skip_count:], code_page))

    def _append_text(self, text: str) -> None:
        if not self._groups[-1].is_hidden:
            self.fragments.append(text)


def _decode_bytes(encoded_text: bytes, code_page: int) -> str:
    try:
        return codecs.decode(encoded_text, f"cp{code_page}", "replace")
    except LookupError:
        return _decode_bytes(encoded_text, _DEFAULT_CODE_PAGE)
