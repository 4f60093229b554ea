"""Reads a position that Snowie or GNU Backgammon saved as one line of Snowie's text format."""

import re
from typing import Iterator

from gammon.errors import GammonError
from gammon.formats.decoding import TextDecoder, decode_prefix
from gammon.formats.record import ImportedPosition, locate_errors
from gammon.formats.snowie import parse_snowie_board
from gammon.i18n import gettext
from gammon.rules.board import swap_sides
from gammon.rules.position import Owner, Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import BACKGAMMON

# Names, scores and the cube's owner are given for the side on turn first.
_LINE = re.compile(
    r"\s*(?P<length>\d{1,5});(?P<jacoby>[01]);\d;\d;(?P<side>[01]);(?P<name>[^;\n]*);"
    r"(?P<opponent>[^;\n]*);(?P<crawford>[01]);(?P<score>\d{1,5});(?P<opponent_score>\d{1,5});"
    r"(?P<cube>\d{1,5});(?P<owner>-1|0|1);(?P<board>(?:-?\d\d?;){26}(?P<die>\d);(?P<other_die>\d))"
)
_OWNERS: dict[str, Owner] = {"1": "me", "0": "centre", "-1": "opp"}


class SnowiePositionReader:
    has_signature = True

    def detect_format(self, data: bytes) -> bool:
        return bool(_LINE.match(decode_prefix(data)))

    def read_matches(self, data: bytes, decoder: TextDecoder) -> Iterator[ImportedPosition]:
        for line_number, line in enumerate(decoder.iterate_lines(data), 1):
            if line := line.strip("\ufeff\x1a\0 \t\n"):
                with locate_errors(line_number):
                    position = _parse_position(line)
                yield position


def _parse_position(line: str) -> ImportedPosition:
    if not (fields := _LINE.match(line)):
        raise GammonError(gettext("this is not a Snowie position."))
    length, side = int(fields["length"]), int(fields["side"])
    score = int(fields["score"]), int(fields["opponent_score"])
    scoring_context = ScoringContext(
        int(fields["cube"]),
        _OWNERS[fields["owner"]],
        length,
        score,
        crawford=fields["crawford"] == "1" and length - 1 in score,
        jacoby=fields["jacoby"] == "1" and not length,
    )
    dice = int(fields["die"]), int(fields["other_die"])
    board = swap_sides(parse_snowie_board(fields["board"]))
    position = Position(BACKGAMMON, board, dice if any(dice) else None, scoring_context)
    position.validate()
    names = fields["name"], fields["opponent"]
    return ImportedPosition(PositionRecord(position, side), (names[side], names[1 - side]))


READER = SnowiePositionReader()
