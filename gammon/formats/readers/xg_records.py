"""The fixed-size records in the member `temp.xg`, decoded field by field.

Player 1 is White. Cube codes are 0 if centred, +n if White owns 2**n, and -n if Black does.
"""

import struct
from typing import Iterator, NamedTuple, Optional, Union

from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.rules.board import Board
from gammon.rules.movement import CHECKER_COUNT
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position import MAX_CUBE_VALUE

RECORD_SIZE = 2560
_TYPE_OFFSET = 8
_BOARD_SIZE = 26
_WIDE_STRING_SIZE = 258
_FIRST_CUBE_LIMIT_VERSION = 8
_FIRST_WIDE_STRING_VERSION = 24
_FIRST_AUTOMATIC_DOUBLE_VERSION = 26
# `bytes.translate` tables from a signed byte to the viewer's and the opponent's checker count.
_OWN_COUNTS = bytes(range(128)) + bytes(128)
_OPPONENT_COUNTS = bytes(128) + bytes(range(128, 0, -1))
_SIDES = {1: WHITE, -1: BLACK}
# For player 1, player 2, event, place and round: the offset and capacity of the code page
# string, and the offset of the UTF-16 string.
_STRING_FIELDS = ((9, 40, 880), (50, 40, 1138), (136, 128, 622), (283, 128, 1396), (417, 128, 1654))


class MatchHeader(NamedTuple):
    texts: tuple[Union[str, bytes], ...]  # see _STRING_FIELDS; bytes in an unspecified code page
    length: int
    variant_code: int
    crawford: bool
    jacoby: bool
    beavers: bool
    cube_limit: int
    ratings: tuple[float, float]
    day_number: float
    comment_indices: tuple[int, int]


class GameHeader(NamedTuple):
    score: tuple[int, int]
    is_crawford: bool
    number: int
    is_in_progress: bool
    comment_index: int
    closing_comment_index: int
    automatic_double_count: int


class TurnStart(NamedTuple):
    """The position that a cube entry or a play entry starts from."""

    side: int
    white_board: Board
    cube: int
    cube_owner: Optional[int]


class CubeEntry(NamedTuple):
    start: Optional[TurnStart]  # None if no action was taken and the fields are blank
    is_double: bool
    answer_codes: tuple[int, int, int]  # to the double, the beaver and the raccoon
    comment_index: int
    record: bytes  # for its analysis


class PlayEntry(NamedTuple):
    start: TurnStart
    dice: Optional[tuple[int, int]]  # None if they were not rolled
    result: Optional[Board]  # in the mover's orientation; None if the roll was not played
    comment_index: int
    record: bytes  # for its analysis


class GameFooter(NamedTuple):
    winner: Optional[int]
    points: int
    ending_code: int


Entry = Union[MatchHeader, GameHeader, CubeEntry, PlayEntry, GameFooter]


def create_record_error(record_number: int) -> GammonError:
    message = gettext("The XG file is damaged: record {number} is not valid.")
    return GammonError(message.format(number=record_number))


def decode_entries(content: bytes) -> Iterator[tuple[int, Entry]]:
    """Yield each record's number, from 1, and its entry. Other record types are skipped."""
    if len(content) % RECORD_SIZE:
        raise create_record_error(len(content) // RECORD_SIZE + 1)
    version = _read_integer(content, 552)  # in the match header
    for record_number, offset in enumerate(range(0, len(content), RECORD_SIZE), 1):
        record = content[offset : offset + RECORD_SIZE]
        if decode_entry := _DECODERS.get(record[_TYPE_OFFSET]):
            try:
                entry = decode_entry(record, version)
            except ValueError as error:
                raise create_record_error(record_number) from error
            yield record_number, entry


def _decode_match_header(record: bytes, version: int) -> Entry:
    has_wide_strings = version >= _FIRST_WIDE_STRING_VERSION
    has_cube_limit = version >= _FIRST_CUBE_LIMIT_VERSION
    white_rating, black_rating, day_number = struct.unpack_from("<dd8xd", record, 104)
    return MatchHeader(
        texts=tuple(
            (_read_wide_string(record, wide_offset) if has_wide_strings else "")
            or record[offset + 1 : offset + 1 + min(record[offset], capacity)]
            for offset, capacity, wide_offset in _STRING_FIELDS
        ),
        length=_read_integer(record, 92),
        variant_code=_read_integer(record, 96),
        crawford=bool(record[100]),
        jacoby=bool(record[101]),
        beavers=bool(record[102]),
        cube_limit=1 << record[612] if has_cube_limit else MAX_CUBE_VALUE,
        ratings=(white_rating, black_rating),
        day_number=day_number,
        comment_indices=(_read_integer(record, 576), _read_integer(record, 580)),
    )


def _decode_game_header(record: bytes, version: int) -> Entry:
    has_automatic_doubles = version >= _FIRST_AUTOMATIC_DOUBLE_VERSION
    header = GameHeader(
        score=(_read_integer(record, 12), _read_integer(record, 16)),
        is_crawford=bool(record[20]),
        number=_read_integer(record, 48),
        is_in_progress=bool(record[52]),
        comment_index=_read_integer(record, 56),
        closing_comment_index=_read_integer(record, 60),
        automatic_double_count=max(_read_integer(record, 64), 0) if has_automatic_doubles else 0,
    )
    if min(header.score) < 0 or header.automatic_double_count >= MAX_CUBE_VALUE.bit_length():
        raise ValueError(f"score or automatic_double_count is out of range in {header}")
    return header


def _decode_cube_entry(record: bytes, version: int) -> Entry:
    (
        side_code,
        action_code,
        answer_code,
        beaver_answer_code,
        raccoon_answer_code,
        cube_code,
    ) = struct.unpack_from("<6i", record, 12)
    is_double = action_code == 1
    is_blank = not is_double and not (side_code and any(record[36 : 36 + _BOARD_SIZE]))
    return CubeEntry(
        None if is_blank else _build_turn_start(side_code, _read_board(record, 36), cube_code),
        is_double,
        (answer_code, beaver_answer_code, raccoon_answer_code),
        _read_integer(record, 292),
        record,
    )


def _decode_play_entry(record: bytes, version: int) -> Entry:
    first_die, second_die, cube_code = struct.unpack_from("<3i", record, 100)
    is_played, is_rolled = record[2308], 1 <= first_die <= 6 and 1 <= second_die <= 6
    if is_played and not is_rolled:
        raise ValueError(f"dice ({first_die}, {second_die}) are outside the range 1-6")
    return PlayEntry(
        _build_turn_start(_read_integer(record, 64), _read_board(record, 9), cube_code),
        (first_die, second_die) if is_rolled else None,
        _read_board(record, 35) if is_played else None,
        _read_integer(record, 2524),
        record,
    )


def _decode_game_footer(record: bytes, version: int) -> Entry:
    side_code, points, ending_code = struct.unpack_from("<3i", record, 24)
    if points < 0:
        raise ValueError(f"points is negative: {points}")
    return GameFooter(_SIDES.get(side_code), points, ending_code)


_DECODERS = {
    0: _decode_match_header,
    1: _decode_game_header,
    2: _decode_cube_entry,
    3: _decode_play_entry,
    4: _decode_game_footer,
}


def _build_turn_start(side_code: int, white_board: Board, cube_code: int) -> TurnStart:
    if side_code not in _SIDES or abs(cube_code) >= MAX_CUBE_VALUE.bit_length():
        raise ValueError(f"side_code {side_code} or cube_code {cube_code} is out of range")
    cube_owner = None if cube_code == 0 else WHITE if cube_code > 0 else BLACK
    return TurnStart(_SIDES[side_code], white_board, 1 << abs(cube_code), cube_owner)


def _read_integer(record: bytes, offset: int) -> int:
    return int.from_bytes(record[offset : offset + 4], "little", signed=True)


def _read_wide_string(record: bytes, offset: int) -> str:
    text = record[offset : offset + _WIDE_STRING_SIZE].decode("utf-16-le", "replace")
    return text.partition("\0")[0]


def _read_board(record: bytes, offset: int) -> Board:
    """Decode the board at `offset` of `record`.

    Positive counts are the viewer's checkers; index 25 is its bar and index 0 the opponent's.
    """
    signed_counts = record[offset : offset + _BOARD_SIZE]
    own = signed_counts.translate(_OWN_COUNTS)
    opponent = signed_counts[::-1].translate(_OPPONENT_COUNTS)
    if own[0] or opponent[0]:
        raise ValueError(f"the board at offset {offset} has a checker on the other side's bar")
    # `bytes` raises ValueError for a negative count of checkers that are off.
    return bytes((CHECKER_COUNT - sum(own), *own[1:], CHECKER_COUNT - sum(opponent), *opponent[1:]))
