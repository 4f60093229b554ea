"""Reads a text file that contains XGIDs or GNUBG IDs."""

import itertools
import re
from typing import Iterator

from gammon.errors import GammonError
from gammon.formats.decoding import TextDecoder, decode_ascii, decode_prefix
from gammon.formats.position_ids import parse_position_id
from gammon.formats.record import ImportedPosition, LineError
from gammon.i18n import gettext

MAX_POSITION_COUNT = 10_000
_MAX_ID_TEXT_LENGTH = 2000  # a match id can follow in the diagram after its position id
_ID_START = re.compile(
    r"(?i:XGID) ?= ?[-a-oA-O]*|Position ID ?: ?[\w+/]*"
    r"|(?<![-\w+/])(?:[-a-oA-O]{26}:\d|[\w+/]{14}:[\w+/]{12}(?![\w+/]))"
)


class PositionIdReader:
    has_signature = False

    def detect_format(self, data: bytes) -> bool:
        return bool(_ID_START.search(decode_prefix(data)))

    def read_matches(self, data: bytes, decoder: TextDecoder) -> Iterator[ImportedPosition]:
        text = decode_ascii(data)
        id_matches = itertools.islice(_ID_START.finditer(text), MAX_POSITION_COUNT + 1)
        offsets = [id_match.start() for id_match in id_matches]
        if len(offsets) > MAX_POSITION_COUNT:
            message = gettext("it has over {limit} positions; divide it.")
            raise GammonError(message.format(limit=MAX_POSITION_COUNT))
        for start, end in zip(offsets, [*offsets[1:], len(text)]):
            try:
                position_record = parse_position_id(text[start:end][:_MAX_ID_TEXT_LENGTH])
                position_record.validate()
            except GammonError as error:
                raise LineError(text.count("\n", 0, start) + 1, str(error)) from error
            yield ImportedPosition(position_record)


READER = PositionIdReader()
