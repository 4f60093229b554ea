"""Reads eXtreme Gammon matches (.xg) and positions (.xgp), which share one layout."""

import math
from datetime import datetime, timedelta
from typing import Iterator, Optional

from gammon.errors import GammonError
from gammon.formats.decoding import TextDecoder
from gammon.formats.readers import xg_records
from gammon.formats.readers.galaxy import convert_galaxy_money_game
from gammon.formats.readers.stored_analysis import AnalysisCollector
from gammon.formats.readers.xg_archive import MEGABYTE, SIGNATURE, XgArchive
from gammon.formats.readers.xg_comments import CommentTable
from gammon.formats.readers.xg_game import GameBuilder
from gammon.formats.readers.xg_records import GameHeader, MatchHeader
from gammon.formats.record import (
    MAX_GAME_COUNT,
    MatchMetadata,
    MatchRecord,
    Record,
    RecordConfig,
    convert_cube_limit,
)
from gammon.formats.single_position import build_position
from gammon.i18n import gettext
from gammon.rules.variants import VARIANTS, VariantName

MAX_RECORDS_SIZE = 64 * MEGABYTE  # about 280 games
MAX_COMMENTS_SIZE = 2 * MEGABYTE

_MONEY_MATCH_LENGTH = 99999
_PLACEHOLDER_RATING = 1600
_EPOCH = datetime(1899, 12, 30)
_VARIANT_NAMES: dict[int, VariantName] = {0: "backgammon", 1: "nackgammon"}
_UNSUPPORTED_VARIANT_NAMES = {2: "Hypergammon", 3: "Longgammon"}


class XgReader:
    has_signature = True

    def detect_format(self, data: bytes) -> bool:
        return data.startswith(SIGNATURE)

    def read_matches(self, data: bytes, decoder: TextDecoder) -> Iterator[Record]:
        archive = XgArchive(data)
        entries = xg_records.decode_entries(archive.read_member(b"temp.xg", MAX_RECORDS_SIZE))
        comments = CommentTable(archive.read_member(b"temp.xgc", MAX_COMMENTS_SIZE))
        _, header = next(entries, (0, None))
        if not isinstance(header, MatchHeader):
            raise GammonError(gettext("The XG file is damaged: it has no match header."))
        match = _build_match(header, comments, decoder)
        variant, analysis = VARIANTS[match.config.variant], AnalysisCollector("xg", match)
        rollouts = _read_rollouts(archive)
        builders: list[GameBuilder] = []
        for record_number, entry in entries:
            if isinstance(entry, GameHeader):
                if len(builders) == MAX_GAME_COUNT:
                    message = gettext("The XG match is too long: it has over {limit} games.")
                    raise GammonError(message.format(limit=MAX_GAME_COUNT))
                game_number = builders[-1].game.number + 1 if builders else max(entry.number, 1)
                builders.append(
                    GameBuilder(entry, game_number, variant, comments, analysis, rollouts)
                )
            elif isinstance(entry, MatchHeader) or not builders or builders[-1].is_ended:
                raise xg_records.create_record_error(record_number)
            else:
                builders[-1].add_entry(entry)
        if not builders:
            raise GammonError(gettext("The XG file holds no game."))
        match.games = [builder.finish_game() for builder in builders]
        setup = builders[0].find_single_position() if len(builders) == 1 else None
        analysis.finish_match()
        convert_galaxy_money_game(match)
        yield build_position(match, setup) if setup else match


def _read_rollouts(archive: XgArchive) -> bytes:
    """If the member is damaged, only the trial counts are lost: the records hold the results."""
    try:
        return archive.read_member(b"temp.xgr", MAX_RECORDS_SIZE)
    except GammonError:
        return b""


def _build_match(header: MatchHeader, comments: CommentTable, decoder: TextDecoder) -> MatchRecord:
    white_name, black_name, event, location, round_name = _decode_texts(header, decoder)
    white_rating, black_rating = (
        rating if 0 < rating < math.inf and rating != _PLACEHOLDER_RATING else None
        for rating in header.ratings
    )
    match_length = 0 if header.length == _MONEY_MATCH_LENGTH else header.length
    if match_length < 0:
        raise xg_records.create_record_error(1)
    config = RecordConfig(
        _get_variant_name(header.variant_code),
        match_length,
        crawford=header.crawford,
        jacoby=header.jacoby and not match_length,
        doubling=header.cube_limit > 1,
        beavers=header.beavers and not match_length,
        cube_limit=convert_cube_limit(header.cube_limit),
    )
    metadata = MatchMetadata(
        _convert_day_number(header.day_number),
        event=event,
        round=round_name,
        place=location,
        ratings=(white_rating, black_rating),
        has_time=not header.day_number.is_integer(),
    )
    comment = comments.get_text(*header.comment_indices)
    return MatchRecord((white_name, black_name), config, metadata=metadata, comment=comment)


def _decode_texts(header: MatchHeader, decoder: TextDecoder) -> list[str]:
    """Decode the code page strings of `header.texts` in one call, to detect one encoding."""
    encoded_texts = [text.replace(b"\n", b" ") for text in header.texts if isinstance(text, bytes)]
    decoded_texts = iter(
        decoder.decode_text(b"\n".join(encoded_texts)).split("\n") if any(encoded_texts) else []
    )
    return [text if isinstance(text, str) else next(decoded_texts, "") for text in header.texts]


def _get_variant_name(variant_code: int) -> VariantName:
    if variant_code in _UNSUPPORTED_VARIANT_NAMES:
        message = gettext("Gammon does not play {variant}.")
        raise GammonError(message.format(variant=_UNSUPPORTED_VARIANT_NAMES[variant_code]))
    if variant_code not in _VARIANT_NAMES:
        raise xg_records.create_record_error(1)
    return _VARIANT_NAMES[variant_code]


def _convert_day_number(day_number: float) -> Optional[datetime]:
    """Convert `day_number` (days since `_EPOCH`) to a naive time; an integer maps to noon."""
    if not 1 <= day_number < (datetime.max - _EPOCH).days:
        return None
    day_count = day_number + 0.5 if day_number.is_integer() else day_number
    return _EPOCH + timedelta(seconds=round(timedelta(day_count).total_seconds()))


READER = XgReader()
