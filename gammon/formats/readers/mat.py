"""Reads .mat files: the text format of Jellyfish, which most programs and servers export."""

import functools
import re
from typing import Iterator, Optional, cast

from gammon.events.match import Ending
from gammon.formats.decoding import TextDecoder, decode_prefix
from gammon.formats.mat_notation import UNPLAYED_ROLL_COMMENT
from gammon.formats.position_ids import parse_xgid_board
from gammon.formats.readers.galaxy import convert_galaxy_money_game
from gammon.formats.readers.mat_syntax import (
    LEFT,
    RIGHT,
    Cell,
    GameText,
    MatchText,
    SetupLine,
    parse_matches,
)
from gammon.formats.readers.mat_tags import read_ending, read_header
from gammon.formats.record import (
    ClaimedResult,
    CubeAction,
    CubeActionKind,
    GameRecord,
    Hop,
    LineError,
    MatchRecord,
    Play,
    PositionSetup,
    ReadIssue,
    RecordedAction,
    UnplayedRoll,
    join_comments,
    locate_errors,
)
from gammon.formats.repeated_games import remove_repeated_games
from gammon.formats.snowie import parse_snowie_board
from gammon.i18n import gettext
from gammon.rules.board import orient_board
from gammon.rules.movement import BAR, OFF

_HEADER_TEXT = re.compile(r"^[ \t]*\d+[ \t-]*points?[ \t]*match[ \t]*$", re.I | re.M)
_PATH = re.compile(r"((?:bar|\d+)\*?(?:/(?:off|\d+)\*?)+)(?:\((\d)\))?")
_UNPLAYED_ROLL = re.compile(UNPLAYED_ROLL_COMMENT.format(dice="([1-6][1-6])", player="([12])"))
_POINT_NAMES = {"bar": BAR, "off": OFF}
_DICE = {f"{first}{second}": (first, second) for first in range(1, 7) for second in range(1, 7)}
_SETUP = re.compile(r"([-a-oA-O]{26})(?:/(-?\d\d?))?")
_RESULT_KINDS = ("wins", "loses", "resigns", "conceded", "no_roll")
_RESIGNATION_SIZES = {"gammon": 2, "backgammon": 3}
_LEFT_COLUMN_INDENT = 5  # some servers indent every `Wins` less, for either winner


class MatReader:
    has_signature = False

    def detect_format(self, data: bytes) -> bool:
        return bool(_HEADER_TEXT.search(decode_prefix(data).replace("\r", "\n")))

    def read_matches(self, data: bytes, decoder: TextDecoder) -> Iterator[MatchRecord]:
        return map(_read_match, parse_matches(decoder.iterate_lines(data)))


READER = MatReader()


@functools.lru_cache(maxsize=16384)
def parse_hops(text: str) -> tuple[Hop, ...]:
    """Parse `text`, a play such as `bar/22 13/8*/5 6/off(2)`, into hops."""
    hops: list[Hop] = []
    for path, repeat_count in _PATH.findall(text.lower()):
        point_names = path.replace("*", "").split("/")
        points = [_POINT_NAMES[name] if name in _POINT_NAMES else int(name) for name in point_names]
        hops += list(zip(points, points[1:])) * int(repeat_count or 1)
    return tuple(hop for hop in hops if hop != (OFF, OFF))  # `0/0` is a die that was left over


def _read_match(match: MatchText) -> MatchRecord:
    record = read_header(match)
    record.games = [_read_game(game, record, read_ending(match, game)) for game in match.games]
    remove_repeated_games(record)
    if match.is_continuation:
        record.issues.append(ReadIssue("session_divided", match.games[0].number))
    convert_galaxy_money_game(record)
    return record


def _read_game(game: GameText, record: MatchRecord, ending: Optional[Ending]) -> GameRecord:
    result_cells: dict[str, Cell] = {}
    game_record = GameRecord(game.number, game.score, line_number=game.line_number)
    game_record.comment, last_roll = _split_unplayed_roll(game.comments.get(0, ""))
    result_comment = ""
    for cell_count, cell in enumerate(game.cells, 1):
        if setup_line := game.setups.get(cell_count - 1):
            game_record.actions.append(_read_setup(setup_line, cell.column))
        if comment := game.comments.get(cell_count, ""):
            comment, roll = _split_unplayed_roll(comment)
            last_roll = roll or last_roll
        if cell.kind in _RESULT_KINDS:
            result_cells[cell.kind] = cell
            result_comment = join_comments(result_comment, comment)
        else:
            game_record.actions.append(_read_action(cell, comment, record))
    if not game.cells and game.setups:
        game_record.actions.append(_read_setup(game.setups[0], LEFT))
    if last_roll:
        game_record.actions.append(last_roll)
    if result := _read_result(result_cells, game.score, record.config.length):
        game_record.result = result._replace(ending=ending, comment=result_comment)
    elif ending == "settled":
        game_record.result = ClaimedResult(LEFT, 0, ending)
    return game_record


def _split_unplayed_roll(comment: str) -> tuple[str, Optional[UnplayedRoll]]:
    if regex_match := _UNPLAYED_ROLL.fullmatch(comment):
        return "", UnplayedRoll(int(regex_match[2]) - 1, _DICE[regex_match[1]])
    return comment, None


def _read_setup(line: SetupLine, side: int) -> PositionSetup:
    """Capitals are the left player's checkers; a negative cube exponent is that player's too."""
    regex_match = _SETUP.fullmatch(line.text)
    if not regex_match:
        raise LineError(
            line.line_number, gettext("cannot read `{text}`.").format(text=line.text[:30])
        )
    with locate_errors(line.line_number):
        board = orient_board(side, parse_xgid_board(regex_match[1]))
    exponent = int(regex_match[2] or 0)
    cube_owner = None if not exponent else LEFT if exponent < 0 else RIGHT
    return PositionSetup(side, board, 1 << abs(exponent), cube_owner, "", line.line_number)


def _read_action(cell: Cell, comment: str, record: MatchRecord) -> RecordedAction:
    line_number, side, kind, text, dice_text, _ = cell
    if not dice_text:
        return CubeAction(side, cast(CubeActionKind, kind), comment, line_number)
    dice = _DICE[dice_text]
    if kind == "play" or kind == "no_play":
        return Play(side, dice, parse_hops(text), None, comment, line_number)
    if kind == "illegal" and text:
        with locate_errors(line_number):
            return Play(side, dice, (), parse_snowie_board(text), comment, line_number)
    if kind == "illegal":
        record.issues.append(ReadIssue("illegal_play_unknown", line_number))
    return UnplayedRoll(side, dice, comment, line_number)


def _read_result(
    cells: dict[str, Cell], score: tuple[int, int], match_length: int
) -> Optional[ClaimedResult]:
    win, loss = cells.get("wins"), cells.get("resigns") or cells.get("loses")
    points_cell = win or cells.get("loses")
    regex_match = re.search(r"\d{1,9}", points_cell.text) if points_cell else None
    points = int(regex_match[0]) if regex_match else 0
    # `Resigned Game` stands in the winner's column, unless `Wins` occupies it.
    if (concession := cells.get("conceded")) and not (
        win and win.line_number == concession.line_number
    ):
        if not points and match_length and "match" in concession.text.lower():
            points = match_length - score[concession.column]
        return ClaimedResult(concession.column, points)
    # Galaxy writes a `Losses` that has no row of its own in column 0, for either loser.
    is_loss_unaligned = bool(
        loss and loss.kind == "loses" and loss.column == LEFT and loss.indent is not None
    )
    if loss and not (win and is_loss_unaligned):
        size = _RESIGNATION_SIZES.get(loss.text.lower().split()[-1])
        return ClaimedResult(
            1 - loss.column, points, size=size, is_winner_certain=not is_loss_unaligned
        )
    if not win:
        return None
    match_winners = [side for side in (0, 1) if score[side] + points >= match_length]
    if "match" in win.text.lower() and len(match_winners) == 1:
        return ClaimedResult(match_winners[0], points)
    is_aligned = win.indent is None or win.indent >= _LEFT_COLUMN_INDENT
    return ClaimedResult(win.column, points, is_winner_certain=is_aligned)
