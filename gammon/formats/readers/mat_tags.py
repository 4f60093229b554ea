"""Interprets the tags and header comments of a .mat file."""

import re
from typing import Optional

from gammon.errors import GammonError
from gammon.events.match import Ending
from gammon.formats.dates import parse_date_and_time, parse_time
from gammon.formats.mat_notation import ENDING_TAG, NAME_SEPARATORS
from gammon.formats.readers.galaxy import is_galaxy_site
from gammon.formats.readers.mat_syntax import GameText, MatchText, normalise_tag_name
from gammon.formats.record import (
    LineError,
    MatchMetadata,
    MatchRecord,
    ReadIssue,
    RecordConfig,
    convert_cube_limit,
    parse_irregular_ending,
)
from gammon.i18n import gettext
from gammon.rules.variants import VARIANTS

_RATING_SUFFIX = re.compile(r",\s*(\d+(?:\.\d+)?)$")
_PLACEHOLDER_RATING = re.compile(r"1600(?:[.,]0+)?/0")  # XG's, with an experience of 0
_YEAR_FIRST_DATE = re.compile(r"\d{4}\D\d\d?\D\d\d?")
_STANDARD_TIME = re.compile(r"([01]?\d|2[0-3])[.:][0-5]\d([.:]\d\d)?")
_TRUE_VALUES = ("on", "true", "yes", "1")


def read_header(match: MatchText) -> MatchRecord:
    """Return a record with the names, config and metadata of `match`, and no games."""
    tags = match.tags
    left_name, left_rating = _read_player(match, 0)
    right_name, right_rating = _read_player(match, 1)
    record = MatchRecord(
        (left_name, right_name),
        _read_config(match),
        metadata=MatchMetadata(
            event=_get_tag(tags, "event"),
            round=_get_tag(tags, "round"),
            place=_get_tag(tags, "site", "place", "location"),
            ratings=(left_rating, right_rating),
            annotator=_get_tag(tags, "annotator", "transcriber"),
            site_match_id=_get_tag(tags, "matchid"),
        ),
        gammon_id=_get_tag(tags, "gammonid"),
        line_number=match.line_number,
    )
    _read_date(tags, record)
    return record


def read_ending(match: MatchText, game: GameText) -> Optional[Ending]:
    tag_name = normalise_tag_name(ENDING_TAG.format(game=game.number))
    return parse_irregular_ending(_get_tag(match.tags, tag_name))


def _get_tag(tags: dict[str, str], *names: str) -> str:
    return next((tags[name] for name in names if tags.get(name)), "")


def _get_flag(tags: dict[str, str], default: bool, *names: str) -> bool:
    value = _get_tag(tags, *names).lower()
    return value in _TRUE_VALUES if value else default


def _read_config(match: MatchText) -> RecordConfig:
    tags = match.tags
    variant_title = _get_tag(tags, "variation", "variant", "gametype") or "backgammon"
    variant_name = variant_title.lower().replace(" ", "").replace("standard", "") or "backgammon"
    variant = VARIANTS.get(variant_name)
    if not variant or not variant.has_exchange_formats:
        raise LineError(
            match.line_number,
            gettext("Gammon does not play {variant} from this format.").format(
                variant=variant_title
            )
            if variant
            else gettext("Gammon does not play {variant}.").format(variant=variant_title),
        )
    cube_limit = re.fullmatch(r"\d{1,6}", _get_tag(tags, "cubelimit"))
    return RecordConfig(
        variant=variant.name,
        length=match.length,
        crawford=_get_flag(tags, True, "crawford", "crawfordrule"),
        jacoby=_get_flag(tags, False, "jacoby", "jacobyrule", "jacobi", "jacobirule"),
        doubling=variant.allows_cube and _get_tag(tags, "cubelimit") != "1",
        beavers=_get_flag(tags, False, "beaver", "beavers") and not match.length,
        cube_limit=convert_cube_limit(int(cube_limit[0]) if cube_limit else 0),
    )


def _read_player(match: MatchText, column: int) -> tuple[str, Optional[float]]:
    """Return the name and rating for `column`. `Player 1` is not always the left column."""
    names = match.games[0].names
    assert names
    name, rating_text = names[column], ""
    if regex_match := _RATING_SUFFIX.search(name):
        name, rating_text = name[: regex_match.start()].rstrip(), regex_match[1]
    for player_number in (column + 1, 2 - column):
        tag_name = match.tags.get(f"player{player_number}")
        if tag_name is None and player_number == column + 1:
            rating_text = match.tags.get(f"player{player_number}elo", rating_text)
        if tag_name and name in (tag_name, " ".join(tag_name.translate(NAME_SEPARATORS).split())):
            name, rating_text = tag_name, match.tags.get(f"player{player_number}elo", rating_text)
            break
    regex_match = re.match(r"\d{1,6}(?:[.,]\d+)?", rating_text)
    rating = float(regex_match[0].replace(",", ".")) if regex_match else 0
    if _PLACEHOLDER_RATING.fullmatch(rating_text):
        return name, None
    # Galaxy writes the final score in the rating tags.
    return name, None if rating <= 100 * is_galaxy_site(_get_tag(match.tags, "site")) else rating


def _read_date(tags: dict[str, str], record: MatchRecord) -> None:
    date_text = _get_tag(tags, "eventdate", "date", "matchstartdate", "startdate", "matchdate")
    time_text = _get_tag(tags, "eventtime", "time")
    if not date_text:
        return
    try:
        started, has_time = parse_date_and_time(date_text, time_text)
    except GammonError as error:
        record.metadata = record.metadata._replace(date_error=str(error))
        return
    if time_text and not parse_time(time_text):
        record.issues.append(ReadIssue("invalid_time", time_text))
    has_standard_date = bool(
        _YEAR_FIRST_DATE.fullmatch(tags.get("eventdate", ""))
        and _STANDARD_TIME.fullmatch(tags.get("eventtime", "12.00"))
    )
    record.metadata = record.metadata._replace(
        started=started, has_time=has_time, has_standard_date=has_standard_date
    )
