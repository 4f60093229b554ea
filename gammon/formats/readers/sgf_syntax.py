"""Splits SGF text into games, nodes and properties. It is independent of backgammon."""

import re
import string
from typing import Iterator, NamedTuple

from gammon.errors import GammonError
from gammon.formats.record import LineError
from gammon.i18n import gettext

MAX_DEPTH = 1000
MAX_TOKENS_PER_GAME = 50_000  # an analysed game has about 500

GAME_START_PATTERN = re.compile(r"\(\s*;")
# Escapes become lone surrogates, which decoded text cannot contain. A value then ends at the
# next bracket, and is matched without backtracking.
_BACKSLASH_PLACEHOLDER, _BRACKET_PLACEHOLDER = "\ud800", "\ud801"
_TOKEN_PATTERN = re.compile(
    r"\s*(?:(?P<delimiter>[();])|(?P<name>[A-Za-z]{1,32})(?P<values>(?:\s*\[[^\]]*\]){1,10000}))"
)
_UNFINISHED_TOKEN_PATTERN = re.compile(r"(?:[A-Za-z]{1,32}\s*)?(?:\[[^\]]*)?\Z")
_VALUE_PATTERN = re.compile(r"\[([^\]]*)\]")
_ESCAPE_PATTERN = re.compile(r"\\\n?")
_LOWERCASE_DELETION = str.maketrans("", "", string.ascii_lowercase)
_ORPHAN_MOVE_PATTERN = re.compile(r";\s*[WB]\[|\(\s*\Z")


class Node(NamedTuple):
    line_number: int
    properties: dict[str, list[str]]  # bracketed source text: most values are never read

    def iterate_values(self, name: str) -> Iterator[str]:
        for value in _VALUE_PATTERN.finditer("".join(self.properties.get(name, ()))):
            text = _ESCAPE_PATTERN.sub("", value[1]).strip()
            yield text.replace(_BACKSLASH_PLACEHOLDER, "\\").replace(_BRACKET_PLACEHOLDER, "]")

    def get_value(self, name: str) -> str:
        """Return the first value of the property `name`, or "" if it is absent."""
        return next(self.iterate_values(name)) if name in self.properties else ""


def parse_games(text: str) -> Iterator[list[Node]]:
    """Yield the main line of each game in `text`: the first variation at every branch."""
    scanner = _Scanner(text)
    while scanner.skip_to_next_game():
        yield scanner.parse_game()


class _Scanner:
    def __init__(self, text: str) -> None:
        if "\\" in text:
            text = text.replace("\\\\", _BACKSLASH_PLACEHOLDER).replace("\\]", _BRACKET_PLACEHOLDER)
        self._text = text
        self._offset = 0
        self._line_number, self._line_offset = 1, 0

    def skip_to_next_game(self) -> bool:
        """Advance to the next game and return whether it exists. Raise on a move outside games."""
        game_start = GAME_START_PATTERN.search(self._text, self._offset)
        end = game_start.start() if game_start else len(self._text)
        if orphan_match := _ORPHAN_MOVE_PATTERN.search(self._text, self._offset, end):
            raise self._create_syntax_error(orphan_match.start())
        self._offset = end
        return game_start is not None

    def parse_game(self) -> list[Node]:
        nodes: list[Node] = []
        depth, is_main_line = 0, True
        for _ in range(MAX_TOKENS_PER_GAME):
            token = _TOKEN_PATTERN.match(self._text, self._offset)
            if token is None:
                raise self._create_syntax_error(self._offset)
            self._offset = token.end()
            delimiter = token["delimiter"]
            if delimiter == "(":
                depth += 1
                if depth > MAX_DEPTH:
                    message = gettext("the SGF variations are nested more than {limit} deep.")
                    raise self._create_line_error(message.format(limit=MAX_DEPTH))
            elif delimiter == ")":
                depth, is_main_line = depth - 1, False
                if depth == 0:
                    return nodes
            elif is_main_line and delimiter:
                nodes.append(Node(self._compute_line_number(self._offset), {}))
            elif is_main_line:
                # Before version 4, names could contain lowercase letters, which are ignored.
                name = token["name"].translate(_LOWERCASE_DELETION)
                nodes[-1].properties.setdefault(name, []).append(token["values"])
        message = gettext("the SGF game is too long: it has over {limit} nodes and properties.")
        raise self._create_line_error(message.format(limit=MAX_TOKENS_PER_GAME))

    def _compute_line_number(self, offset: int) -> int:
        """Return the line number at `offset`, which must not decrease between calls."""
        self._line_number += self._text.count("\n", self._line_offset, offset)
        self._line_offset = offset
        return self._line_number

    def _create_line_error(self, cause: str) -> GammonError:
        return LineError(self._compute_line_number(self._offset), cause)

    def _create_syntax_error(self, offset: int) -> GammonError:
        remainder = self._text[offset:].lstrip()
        if _UNFINISHED_TOKEN_PATTERN.match(remainder.removeprefix("(").lstrip()):
            return GammonError(gettext("The SGF file is cut short: its last game is not closed."))
        self._offset = len(self._text) - len(remainder)
        excerpt = remainder[:20].partition("\n")[0]
        message = gettext("the SGF file is damaged at {excerpt}.")
        return self._create_line_error(message.format(excerpt=repr(excerpt)))
