"""Encodes eXtreme Gammon files for the tests. Offsets are independent of the reader's."""

import struct
import zlib

from gammon.formats.record import CubeAction, Play, PositionSetup
from gammon.rules.board import orient_board
from gammon.rules.variants import BACKGAMMON, VARIANTS

SIDE_CODES = (1, -1)
ANSWER_CODES = {"drop": 0, "take": 1, "beaver": 2}


def pack_record(record_type, *fields):
    return update_record(bytes(2560), (8, "B", record_type), *fields)


def update_record(record, *fields):
    """Each of `fields` is an offset, a `struct` format and its values."""
    record = bytearray(record)
    for offset, struct_format, *values in fields:
        struct.pack_into("<" + struct_format, record, offset, *values)
    return bytes(record)


def encode_board(board):
    return [-board[51], *(board[point] - board[51 - point] for point in range(1, 25)), board[25]]


def pack_match_header(
    names=("Ann", "Bob"),
    match_length=5,
    *,
    variant_code=0,
    jacoby=False,
    version=30,
    day_number=45256.395833333336,
    metadata_fields=("", "", ""),
    ratings=(0.0, 0.0),
    comment_index=-1,
    beavers=False,
    cube_limit_exponent=10,
):
    """`metadata_fields` are the event, the place and the round."""
    strings = (*names, *metadata_fields)
    short_fields = zip((9, 50, 136, 283, 417), ("41p", "41p", "129p", "129p", "129p"), strings)
    wide_fields = zip((880, 1138, 622, 1396, 1654), strings if version >= 24 else "?" * 5)
    return pack_record(
        0,
        *(
            (offset, struct_format, text.encode("cp1252", "replace"))
            for offset, struct_format, text in short_fields
        ),
        *((offset, "258s", text.encode("utf-16-le")) for offset, text in wide_fields),
        (92, "ii???", match_length or 99999, variant_code, True, jacoby, beavers),
        (104, "dd", *ratings),
        (128, "d", day_number),
        (552, "i4s", version, b"DMLI"),
        (612, "i", cube_limit_exponent),
        (576, "ii", comment_index, -1),
    )


def pack_game_header(
    game_number=1, score=(0, 0), is_crawford=False, automatic_doubles=0, is_in_progress=False
):
    return pack_record(
        1,
        (12, "ii?", *score, is_crawford),
        (48, "i?", game_number, is_in_progress),
        (56, "iii", -1, -1, automatic_doubles),
    )


def pack_cube_entry(
    side, white_board=BACKGAMMON.start, cube_code=0, answers=None, comment_index=-1
):
    """`answers` lists the responses to a double, or is None when there was no double."""
    answer_codes = [*(ANSWER_CODES[kind] for kind in answers or ()), -1, -1, -1][:3]
    return pack_record(
        2,
        (12, "6i", SIDE_CODES[side], int(answers is not None), *answer_codes, cube_code),
        (36, "26b", *encode_board(white_board)),
        (292, "i", comment_index),
    )


def pack_play_entry(side, white_board, dice, result_board=None, cube_code=0, comment_index=-1):
    return pack_record(
        3,
        (9, "26b", *encode_board(white_board)),
        (35, "26b", *(encode_board(result_board) if result_board else [0] * 26)),
        (64, "i", SIDE_CODES[side]),
        (100, "3i", *dice, cube_code),
        (2308, "?", result_board is not None),
        (2524, "i", comment_index),
    )


def pack_game_footer(winner, points, ending_code=101):
    return pack_record(4, (24, "3i", SIDE_CODES[winner], points, ending_code))


def pack_match(record):
    """Return the XG records for `record`, a `MatchRecord` without beavers or comments."""
    config = record.config
    variant_code = int(config.variant == "nackgammon")
    records = [
        pack_match_header(
            record.names, config.length, variant_code=variant_code, jacoby=config.jacoby
        )
    ]
    for game in record.games:
        records.append(pack_game_header(game.number, game.score, game.is_crawford))
        records += pack_actions(game.actions, VARIANTS[config.variant].start)
        if game.result:
            records.append(pack_game_footer(game.result.winner, game.result.points))
    return [*records, pack_record(5)]


def pack_actions(actions, white_board):
    cube_code, has_cube_entry = 0, False
    for index, action in enumerate(actions):
        side = action.side
        if isinstance(action, PositionSetup):
            white_board = orient_board(side, action.board)
            cube_code = (action.cube.bit_length() - 1) * SIDE_CODES[action.cube_owner or 0]
        elif not isinstance(action, CubeAction):
            result_board = action.result if isinstance(action, Play) else None
            if not has_cube_entry:
                yield pack_cube_entry(side, white_board, cube_code)
            yield pack_play_entry(side, white_board, action.dice, result_board, cube_code)
            white_board = orient_board(side, result_board) if result_board else white_board
            has_cube_entry = False
        elif action.kind == "double":
            answers = [answer.kind for answer in actions[index + 1 : index + 2]]
            yield pack_cube_entry(side, white_board, cube_code, answers)
            cube_code, has_cube_entry = (abs(cube_code) + 1) * SIDE_CODES[1 - side], True


def pack_archive(records, comments=(), *, rollouts=b"", is_compressed=True, declared_size=None):
    """`declared_size` overrides the unpacked size in each archive directory entry."""
    members = {b"temp.xg": b"".join(records)}
    if comments:
        members[b"temp.xgc"] = b"".join(comment + b"\r\n" for comment in comments)
    if rollouts:
        members[b"temp.xgr"] = rollouts
    data = directory = b""
    for name, content in members.items():
        stored_bytes = zlib.compress(content, 1) if is_compressed else content
        unpacked_size = len(content) if declared_size is None else declared_size
        fields = unpacked_size, len(stored_bytes), len(data), zlib.crc32(content), not is_compressed
        directory += struct.pack("<256p256xiiiIB3x", name, *fields)
        data += stored_bytes
    directory = zlib.compress(directory) if is_compressed else directory
    trailer_fields = len(members), 1, len(directory), len(data), is_compressed
    trailer = struct.pack("<I4i?15x", zlib.crc32(data + directory), *trailer_fields)
    thumbnail = b"\xff\xd8 thumbnail"
    header = struct.pack("<4sii8xi", b"RGMH", 1, 8232, len(thumbnail)).ljust(8232, b"\0")
    return header + thumbnail + data + directory + trailer
