"""The evaluations and rollouts in GNU Backgammon's SGF properties `A` and `DA`."""

import re

from gammon.events.external_analysis import HOP_LETTERS
from gammon.formats.readers.sgf_syntax import Node
from gammon.formats.readers.stored_analysis import (
    BEST_CANDIDATE_COUNT,
    CANDIDATE_TEMPLATE,
    CUBE_TEMPLATE,
    DAMAGED,
)
from gammon.formats.sgf_notation import POINT_LETTERS

_HOP_TRANSLATIONS = [str.maketrans(letters, HOP_LETTERS) for letters in POINT_LETTERS]
# Hops; five probabilities and the equity, which need no conversion; plies. Or a rollout's fields.
_CANDIDATE = re.compile(
    r"\s*([a-z]*) ?(?:E (?:ver \d+ )?(\S+ \S+ \S+ \S+ \S+ \S+) (\d+)|X (.*))", re.DOTALL
)
_OUTPUT_COUNT = 7  # five probabilities, then the cubeless and the cubeful value


def format_candidates(node: Node, side: int) -> str:
    """Format the property `A` of `node`: the index of the play made, then each candidate."""
    if "A" not in node.properties:
        return ""
    played_index, *values = "".join(node.properties["A"]).split("[")[1:]
    try:
        kept_indexes = {*range(BEST_CANDIDATE_COUNT), int(played_index.strip().rstrip("]"))}
        return "".join(
            _format_candidate(value, side)
            for index, value in enumerate(values)
            if index in kept_indexes or "X" in value
        )
    except (ValueError, IndexError, TypeError):
        return DAMAGED


def _format_candidate(value: str, side: int) -> str:
    if not (candidate := _CANDIDATE.match(value)):
        return DAMAGED
    hops, numbers, ply_count, rollout_text = candidate.groups()
    if not hops:  # the roll has no legal play
        return ""
    hop_letters = hops.translate(_HOP_TRANSLATIONS[side])
    if numbers:
        return f",{hop_letters} ply:{ply_count} {numbers}"
    fields = rollout_text.split()
    level = f"rollout:{_get_fields(fields, 'Trials', 1)[0]}"
    outputs = _get_fields(fields, "Output", 5) + _get_fields(fields, "Score", 1)
    return CANDIDATE_TEMPLATE % (hop_letters, level, *map(float, outputs))


def format_cube_analysis(node: Node, is_money_play: bool) -> str:
    """Format the property `DA` of `node`, which has the outputs for no double and for a take."""
    if not (value := node.get_value("DA")):
        return ""
    try:
        kind, *fields = _split_fields(value)
        if kind == "E":
            level, outputs = f"ply:{fields[0].rstrip('C')}", fields[4:]
        else:
            level = f"rollout:{_get_fields(fields, 'Trials', 1)[0]}"
            outputs = _get_fields(fields, "NoDouble", 1 + _OUTPUT_COUNT)[1:]
            outputs += _get_fields(fields, "DoubleTake", 1 + _OUTPUT_COUNT)[1:]
        *probabilities, _, no_double = map(float, outputs[:_OUTPUT_COUNT])
        *_, double_take = map(float, outputs[_OUTPUT_COUNT:])
        if len(outputs) != 2 * _OUTPUT_COUNT:
            return DAMAGED
        unit = "equity" if is_money_play else "mwc"
        return CUBE_TEMPLATE % (unit, level, *probabilities, no_double, double_take)
    except (ValueError, IndexError):
        return DAMAGED


def _split_fields(value: str) -> list[str]:
    """Split `value` at white space, without the pair `ver N` that gives its layout's version."""
    fields = value.split()
    if "ver" in fields[:3]:
        index = fields.index("ver")
        del fields[index : index + 2]
    return fields


def _get_fields(fields: list[str], label: str, count: int) -> list[str]:
    """Return `count` fields after `label`. Raises ValueError if `label` is absent."""
    start = fields.index(label) + 1
    return fields[start : start + count]
