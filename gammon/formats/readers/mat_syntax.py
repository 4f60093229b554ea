"""Parses the lines of a .mat file into matches, games and cells. It applies no rules."""

import re
from dataclasses import dataclass, field
from typing import Iterable, Iterator, NamedTuple, Optional

from gammon.formats.record import MAX_GAME_COUNT, MAX_SESSION_ACTION_COUNT, LineError
from gammon.i18n import gettext

LEFT, RIGHT = 0, 1
MAX_LINE_LENGTH = 1000
MAX_CELL_COUNT = 5000  # in one game
_RIGHT_COLUMN_INDENT = 12  # a single cell with a larger indent is in the right column

_TAG = re.compile(r'[;#]?\s*\[([^"\]]+?)\s+["“](.*)["”]\s*\]')
_COMMENT_TAG = re.compile(r"[;#]\s*([a-z][a-z0-9 ]{0,30}):\s*(.*)", re.I)
_MATCH_HEADER = re.compile(r"(\d{1,5})[\s-]*points?\s+match", re.I)
_SETUP = re.compile(r"[;#]?\s*set\s+pos\s*=\s*(.*)", re.I)
_GAME_HEADER = re.compile(r"game\s+(\d{1,6})", re.I)
_SCORES = re.compile(r"(.*?) ?: ?(\d{1,6}) (.*?) ?: ?(\d{1,6})")
_ROW_NUMBER = re.compile(r"\s*\d+\)")
_SECOND_ROW_NUMBER = re.compile(r"(?<=\S)\s+(?=\d+\)\s)")
_HOP = r"(?:bar|\d\d?)\*?(?:/(?:off|\d\d?)\*?)+(?:\([1-4]\))?\*?"
_CELL = re.compile(
    rf"""\s*(?:
        (?P<dice>[1-6][1-6]):(?:
            \s*(?P<play>{_HOP}(?:(?:\s+|\s*,\s*|(?<=[*)])){_HOP})*),?
            | \s*illegal\ play(?P<illegal>\s*\([^)]*(?:\)[^;)]*;[^)]*)*\)|)
            | \s*(?P<unplayed>\?+)
            | (?P<no_play>\s*can(?:not|['’]t)\ move|))
        | (?P<double>(?:re)?doubles?(?:\s*(?:=+>|to)\s*\d+)?)
        | (?P<beaver>(?:beaver|raccoon)s?(?:\s*(?:=+>|to)\s*\d+)?)
        | (?P<take>takes?|accepts?)
        | (?P<drop>drops?|pass(?:es)?|rejects?)
        | (?P<no_roll>00:(?:\s*\?+)?)
        | (?P<conceded>resigned\s+(?:game|match))
        | (?P<resigns>resigns?(?:\s+(?:normal|single|gammon|backgammon))?)
        | (?P<loses>(?:losses|loses)\s+\d+\s+points?(?:\s+and\s+(?:loses\s+)?the\s+match)?)
        | (?P<wins>wins?\s+\d{{1,9}}\s+points?(?:,?\s+and\s+(?:wins\s+)?(?:the\s+)?match)?)\.?
    )(?!\S)""",
    re.I | re.X,
)


class Cell(NamedTuple):
    line_number: int
    column: int
    kind: str  # the name of a group in _CELL
    text: str
    dice: Optional[str]
    indent: Optional[int]  # of a line that has no row number and only this cell


class SetupLine(NamedTuple):
    line_number: int
    text: str


@dataclass
class GameText:
    line_number: int
    number: int
    names: Optional[tuple[str, str]] = None
    score: tuple[int, int] = (0, 0)
    cells: list[Cell] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)  # by the count of preceding cells
    setups: dict[int, SetupLine] = field(default_factory=dict)  # likewise


@dataclass
class MatchText:
    line_number: int
    length: int
    tags: dict[str, str]  # names in lower case, without whitespace
    games: list[GameText] = field(default_factory=list)
    is_continuation: bool = False  # a later part of a session that was divided


def parse_matches(lines: Iterable[str]) -> Iterator[MatchText]:
    parser = _Parser()
    for line_number, line in enumerate(lines, 1):
        if completed_match := parser.parse_line(line_number, line.strip("\ufeff\x1a\0").rstrip()):
            yield completed_match
    yield parser.complete_match(is_end_of_file=True)


class _Parser:
    def __init__(self) -> None:
        self._match: Optional[MatchText] = None
        self._game: Optional[GameText] = None
        self._cell_count = 0
        # Pending tags and comments: for the next match, unless the current match continues.
        self._tags: dict[str, str] = {}
        self._comments: list[str] = []
        self._setup: Optional[SetupLine] = None  # for the next row

    def parse_line(self, line_number: int, line: str) -> Optional[MatchText]:
        """Returns the match that `line` completes, if any."""
        if len(line) > MAX_LINE_LENGTH:
            raise LineError(line_number, gettext("the line is too long for a match file."))
        game = self._game
        if game and game.names and _ROW_NUMBER.match(line):
            self._parse_rows(game, line_number, line)
        elif not (text := line.lstrip()):
            pass
        elif regex_match := _SETUP.match(text):
            self._setup = SetupLine(line_number, regex_match[1])
        elif regex_match := _TAG.match(text):
            self._tags[normalise_tag_name(regex_match[1])] = regex_match[2].strip()
        elif regex_match := _MATCH_HEADER.fullmatch(text):
            return self._begin_match(line_number, int(regex_match[1]))
        elif self._match and (regex_match := _GAME_HEADER.fullmatch(text)):
            return self._begin_game(self._match, line_number, int(regex_match[1]))
        elif game and not game.names and (text[0] not in ";#" or _match_scores(text)):
            _parse_scores(game, line_number, text)
        elif text[0] in ";#":
            if regex_match := _COMMENT_TAG.match(text):
                self._tags.setdefault(normalise_tag_name(regex_match[1]), regex_match[2])
            if game and re.search(r"\w", text):
                self._comments.append(text[1:].strip())
        elif game:
            self._parse_rows(game, line_number, line)
        return None

    def complete_match(self, is_end_of_file: bool = False) -> MatchText:
        if not self._match:
            raise LineError(
                1, gettext("this is not a match file: it has no line such as `7 point match`.")
            )
        if not self._game:
            raise LineError(self._match.line_number, gettext("the match has no games."))
        self._require_scores()
        if is_end_of_file:
            self._attach_comments()
            self._attach_setup(self._game)
        return self._match

    def _begin_match(self, line_number: int, match_length: int) -> Optional[MatchText]:
        completed_match = self.complete_match() if self._game else None
        # A header without games is free text; its tags are merged into the next match.
        earlier_tags = self._match.tags if self._match and not self._game else {}
        self._match = MatchText(line_number, match_length, earlier_tags | self._tags)
        self._game, self._cell_count, self._tags, self._comments = None, 0, {}, []
        return completed_match

    def _begin_game(
        self, match: MatchText, line_number: int, game_number: int
    ) -> Optional[MatchText]:
        self._require_scores()
        self._attach_comments()
        match.tags = self._tags | match.tags
        self._tags = {}
        self._game = GameText(line_number, game_number)
        if len(match.games) < MAX_GAME_COUNT and self._cell_count < MAX_SESSION_ACTION_COUNT:
            match.games.append(self._game)
            return None
        self._match = MatchText(line_number, match.length, match.tags, [self._game], True)
        self._cell_count = 0
        return match

    def _require_scores(self) -> None:
        if self._game and not self._game.names:
            raise LineError(
                self._game.line_number, gettext("the game has no line of names and scores.")
            )

    def _attach_comments(self) -> None:
        if self._game and self._comments:
            self._game.comments[len(self._game.cells)] = "\n".join(self._comments)
        self._comments = []

    def _attach_setup(self, game: GameText) -> None:
        if self._setup:
            game.setups[len(game.cells)], self._setup = self._setup, None

    def _parse_rows(self, game: GameText, line_number: int, line: str) -> None:
        if self._comments:
            self._attach_comments()
        if not game.cells and game.names:
            line = _erase_name_cells(line, game.names)
        for row in _SECOND_ROW_NUMBER.split(line) if line.count(")") > 1 else (line,):
            cells = _parse_row(line_number, row.expandtabs())
            # At any column width, a single-cell first row with a successor is in column RIGHT.
            if len(game.cells) == 1 and cells and (cells[0].dice or cells[0].kind == "double"):
                if cells[0].column == LEFT:
                    game.cells[0] = game.cells[0]._replace(column=RIGHT)
            if cells:
                self._attach_setup(game)
            game.cells += cells
            self._cell_count += len(cells)
        if len(game.cells) > MAX_CELL_COUNT:
            raise LineError(
                line_number,
                gettext("the game is over the limit of {limit} actions.").format(
                    limit=MAX_CELL_COUNT
                ),
            )


def normalise_tag_name(name: str) -> str:
    return "".join(name.lower().split())


def _match_scores(text: str) -> Optional[re.Match[str]]:
    return _SCORES.fullmatch(" ".join(text.split()))


def _parse_scores(game: GameText, line_number: int, text: str) -> None:
    regex_match = _match_scores(text)
    if not regex_match:
        raise LineError(
            line_number, gettext("expected names and scores, as in `Ann : 0   Bob : 2`.")
        )
    game.names = regex_match[1], regex_match[3]
    game.score = int(regex_match[2]), int(regex_match[4])


def _erase_name_cells(line: str, names: tuple[str, str]) -> str:
    """Remove from `line` a copy of one of `names` and its score in the empty first cell."""
    row_number = _ROW_NUMBER.match(line)
    cell_start = row_number.end() if row_number else 0
    text = line[cell_start:].lstrip()
    for name in filter(None, names):
        if text.startswith(name) and (
            regex_match := re.match(r"\s*:\s*\d+(?!\S)", text[len(name) :])
        ):
            return (
                line[:cell_start]
                + " " * _RIGHT_COLUMN_INDENT
                + text[len(name) + regex_match.end() :]
            )
    return line


def _parse_row(line_number: int, line: str) -> list[Cell]:
    row_number = _ROW_NUMBER.match(line)
    if not row_number and not _CELL.match(line) and not re.search(r"\d/\d", line):
        return []  # a remark, or a separator between games
    cell_start = row_start = row_number.end() if row_number else 0
    cell_matches = []
    while cell_start < len(line):
        regex_match = _CELL.match(line, cell_start)
        if not regex_match:
            text = line[cell_start:].split()[0][:30]
            raise LineError(line_number, gettext("cannot read `{text}`.").format(text=text))
        cell_matches.append(regex_match)
        cell_start = regex_match.end()
    first_column, lone_indent = LEFT, None
    if len(cell_matches) == 1:
        indent = len(line) - len(line[row_start:].lstrip())
        first_column = RIGHT if indent > _RIGHT_COLUMN_INDENT else LEFT
        lone_indent = None if row_number else indent
    elif len(cell_matches) > 2 and cell_matches[-1].lastgroup != "wins":
        raise LineError(line_number, gettext("a row holds at most two actions."))
    return [
        Cell(
            line_number,
            RIGHT if column else LEFT,
            kind,
            regex_match[kind],
            regex_match["dice"],
            lone_indent,
        )
        for column, regex_match in enumerate(cell_matches, first_column)
        if (kind := regex_match.lastgroup)
    ]
