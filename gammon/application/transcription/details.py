"""Starts a transcription from its form, and corrects the form's fields later."""

import contextlib
from datetime import date, datetime
from typing import NamedTuple, Optional

from gammon.errors import CommandRejectedError
from gammon.events.log import EventLog
from gammon.events.match import MatchDescribed
from gammon.events.match_config import MatchConfig, PlayerConfig
from gammon.events.times import (
    format_written_time,
    has_time_of_day,
    parse_local_time,
    validate_timestamp,
)
from gammon.i18n import gettext
from gammon.play.aggregate import MatchAggregate
from gammon.play.profile import get_or_create_imported_player, normalise_name
from gammon.projections.profile import PlayerRegistry, fold_name
from gammon.projections.tables import update_summaries
from gammon.projections.timeline import Timeline
from gammon.rules.variants import BACKGAMMON, VARIANTS, VariantName

DEFAULT_LENGTH = 7
_DATE_FORMATS = ("%Y-%m-%d", "%Y.%m.%d", "%d.%m.%Y")


class MatchDetails(NamedTuple):
    player_names: tuple[str, str]  # the bottom player's first
    variant: VariantName
    length: int
    doubling: bool = True
    jacoby: bool = False
    allows_beavers: bool = False
    sport_rules: bool = False
    date_text: str = ""
    event: str = ""
    round: str = ""


class TranscriptionRow(NamedTuple):
    id: str
    white: str
    black: str
    variant: VariantName
    length: int
    white_score: int
    black_score: int
    event: Optional[str]
    finished: bool


def list_transcriptions(log: EventLog) -> list[TranscriptionRow]:
    """Return the transcribed matches, the most recently edited first."""
    update_summaries(log)
    columns = ", ".join(("match", *TranscriptionRow._fields[1:]))
    sql = f"SELECT {columns} FROM matches WHERE transcribed AND NOT removed ORDER BY touched DESC"
    return list(map(TranscriptionRow._make, log.query_rows(sql)))


def find_interrupted_transcription(log: EventLog) -> Optional[str]:
    """Return the id of an unfinished transcription, if no match has been played since."""
    update_summaries(log)
    rows = log.query_rows(
        "SELECT match, transcribed AND NOT finished FROM matches "
        "WHERE NOT removed AND (transcribed OR source != 'imported') ORDER BY touched DESC LIMIT 1"
    )
    return next((str(match_id) for match_id, is_interrupted in rows if is_interrupted), None)


def suggest_match_details(last_row: Optional[TranscriptionRow]) -> MatchDetails:
    details = MatchDetails(
        ("", ""), BACKGAMMON.name, DEFAULT_LENGTH, date_text=date.today().isoformat()
    )
    if not last_row:
        return details
    return details._replace(
        variant=last_row.variant,
        length=last_row.length,
        doubling=VARIANTS[last_row.variant].has_cube_by_default,
        event=last_row.event or "",
    )


def read_match_details(timeline: Timeline, players: PlayerRegistry) -> MatchDetails:
    config, description = timeline.state.config, timeline.description or MatchDescribed()
    return MatchDetails(
        players.get_player_names(config),
        config.variant,
        config.length,
        config.doubling,
        config.jacoby,
        bool(config.allows_beavers),
        bool(config.sport_rules),
        _format_date(description.started),
        description.event or "",
        description.round or "",
    )


def start_transcription(log: EventLog, players: PlayerRegistry, details: MatchDetails) -> str:
    """Return the id of a new match with `details`."""
    description = _build_description(details, MatchDescribed())
    fields = _build_config_fields(log, players, details)
    config = MatchConfig(**fields, dice="imported", is_transcribed=True)
    return MatchAggregate.start_match(log, config, description=description).id


def correct_match_details(
    match: MatchAggregate, players: PlayerRegistry, details: MatchDetails
) -> None:
    old_config, old_description = match.state.config, match.timeline.description or MatchDescribed()
    description = _build_description(details, old_description)
    old_details = read_match_details(match.timeline, players)
    if details._replace(date_text="", event="", round="") != old_details._replace(
        date_text="", event="", round=""
    ):
        fields = dict(old_config) | _build_config_fields(match.log, players, details)
        match.rebase_line(1, 1, [], MatchConfig(**fields))
    if description != old_description:
        match.describe_match(description)


def parse_date(text: str) -> Optional[str]:
    """Return `text`, a date with an optional time of day, as `MatchDescribed.started`."""
    if not (text := " ".join(text.split())):
        return None
    for date_format in _DATE_FORMATS:
        with contextlib.suppress(ValueError):
            if " " in text:
                return validate_timestamp(
                    format_written_time(datetime.strptime(text, f"{date_format} %H:%M"))
                )
            return validate_timestamp(
                format_written_time(datetime.strptime(text, date_format).date())
            )
    raise CommandRejectedError(
        gettext("Write the date as 2022-06-30 or 30.06.2022, or leave it empty.")
    )


def _format_date(timestamp: Optional[str]) -> str:
    if timestamp and has_time_of_day(timestamp):
        return f"{parse_local_time(timestamp):%Y-%m-%d %H:%M}"
    return timestamp or ""


def _build_description(details: MatchDetails, old_description: MatchDescribed) -> MatchDescribed:
    fields = {"event": details.event.strip() or None, "round": details.round.strip() or None}
    if details.date_text != _format_date(old_description.started):
        fields["started"] = parse_date(details.date_text)
    return MatchDescribed(**dict(old_description) | fields)


def _build_config_fields(
    log: EventLog, players: PlayerRegistry, details: MatchDetails
) -> dict[str, object]:
    if len({fold_name(normalise_name(name)) for name in details.player_names}) < 2:
        raise CommandRejectedError(gettext("The two players need different names."))
    player_ids = [
        get_or_create_imported_player(log, players, name) for name in details.player_names
    ]
    if len(set(map(players.resolve_id, player_ids))) < 2:
        raise CommandRejectedError(gettext("The two players need different names."))
    variant = VARIANTS[details.variant]
    has_sport_rules = details.sport_rules and variant.has_sport_rules
    has_cube = variant.allows_cube and (details.doubling or has_sport_rules)
    is_money_cube = has_cube and not details.length
    return {
        "variant": variant.name,
        "seats": tuple(PlayerConfig(player=player_id) for player_id in player_ids),
        "length": details.length,
        "doubling": has_cube,
        "jacoby": is_money_cube and details.jacoby,
        "allows_beavers": is_money_cube and details.allows_beavers or None,
        "sport_rules": has_sport_rules or None,
    }
