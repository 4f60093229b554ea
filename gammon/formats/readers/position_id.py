"""Reads a text file that contains XGIDs or GNUBG IDs."""

import re
from typing import Iterator

from gammon.formats.decoding import TextDecoder, decode_prefix
from gammon.formats.position_ids import parse_position_id
from gammon.formats.record import ImportedPosition

_MAX_TEXT_SIZE = 20_000
_ID_LABEL = re.compile(r"XGID=|Position ID\s*:")


class PositionIdReader:
    has_signature = False

    def detect_format(self, data: bytes) -> bool:
        return len(data) <= _MAX_TEXT_SIZE and bool(_ID_LABEL.search(decode_prefix(data)))

    def read_matches(self, data: bytes, decoder: TextDecoder) -> Iterator[ImportedPosition]:
        text = decode_prefix(data)
        start_offsets = [regex_match.start() for regex_match in _ID_LABEL.finditer(text)]
        for start_offset, end_offset in zip(start_offsets, [*start_offsets[1:], len(text)]):
            yield ImportedPosition(parse_position_id(text[start_offset:end_offset]))


READER = PositionIdReader()
