"""The evaluations and rollouts in eXtreme Gammon's cube and play records."""

import struct

from gammon.events.external_analysis import HOP_LETTERS
from gammon.formats.readers.stored_analysis import (
    BEST_CANDIDATE_COUNT,
    CANDIDATE_TEMPLATE,
    CUBE_TEMPLATE,
    DAMAGED,
)

_MAX_CANDIDATE_COUNT = 32
_BOARD_SIZE = 26
_ROLLOUT_SIZE, _TRIAL_COUNT_OFFSET = 2184, 84
_ROLLOUT_LEVEL = 100
_LEVELS = {
    **{level: f"ply:{level + 1}" for level in range(_ROLLOUT_LEVEL)},
    **{998: "book:0", 999: "book:0", 1000: "roller:0", 1001: "roller:1", 1002: "roller:2"},
}
# Points count from 0, and a negative one is off. A source of -1 ends the hops, and becomes `z`.
_HOP_TRANSLATION = HOP_LETTERS[1:].encode().ljust(128, b"?").ljust(256, b"z")
_INTEGER = struct.Struct("<i")
_CANDIDATE_LEVELS = struct.Struct("<" + "h2x" * _MAX_CANDIDATE_COUNT)
# Lose backgammon, lose gammon, (lose), win, win gammon, win backgammon, equity.
_EVALUATION = struct.Struct("<2f4x4f")


def format_candidates(record: bytes, rollouts: bytes) -> str:
    """Format the candidates of the play `record`. `rollouts` is the member `temp.xgr`."""
    (candidate_count,) = _INTEGER.unpack_from(record, 188)
    if not 0 <= candidate_count <= _MAX_CANDIDATE_COUNT:
        return DAMAGED
    played_board, text = record[35 : 35 + _BOARD_SIZE], ""
    for index, level in enumerate(_CANDIDATE_LEVELS.unpack_from(record, 1280)[:candidate_count]):
        if (
            index >= BEST_CANDIDATE_COUNT
            and level != _ROLLOUT_LEVEL
            and not record.startswith(played_board, 192 + _BOARD_SIZE * index)
        ):
            continue
        letters = record[1024 + 8 * index : 1032 + 8 * index].translate(_HOP_TRANSLATION)
        hop_count = (letters[::2] + b"z").index(b"z")
        if not hop_count:  # the roll has no legal play
            continue
        lose_backgammon, lose_gammon, *wins, equity = _EVALUATION.unpack_from(
            record, 1408 + _EVALUATION.size * index
        )
        text += CANDIDATE_TEMPLATE % (
            letters[: 2 * hop_count].decode(),
            _LEVELS.get(level) or _format_rollout(level, record, 2344 + 4 * index, rollouts),
            *(*wins, lose_gammon, lose_backgammon, equity),
        )
    return text


def format_cube_analysis(record: bytes, rollouts: bytes) -> str:
    """Format the evaluation of the cube `record`, or return "" if it has none."""
    no_double, double_take, double_pass = struct.unpack_from("<3f", record, 152)
    if not double_pass:
        return ""
    (level,) = _INTEGER.unpack_from(record, 92)
    lose_backgammon, lose_gammon, *wins, _ = _EVALUATION.unpack_from(record, 124)
    return CUBE_TEMPLATE % (
        "equity",
        _LEVELS.get(level) or _format_rollout(level, record, 224, rollouts),
        *(*wins, lose_gammon, lose_backgammon, no_double, double_take),
    )


def _format_rollout(level: int, record: bytes, index_offset: int, rollouts: bytes) -> str:
    """The trial count is 0 if `rollouts` lacks the entry that `record` has at `index_offset`."""
    if level != _ROLLOUT_LEVEL:
        return DAMAGED
    (rollout_index,) = _INTEGER.unpack_from(record, index_offset)
    if not 0 <= rollout_index < len(rollouts) // _ROLLOUT_SIZE:
        return "rollout:0"
    offset = rollout_index * _ROLLOUT_SIZE + _TRIAL_COUNT_OFFSET
    return f"rollout:{_INTEGER.unpack_from(rollouts, offset)[0]}"
