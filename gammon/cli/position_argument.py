"""The POSITION argument of the commands that evaluate one position."""

import json
import os
from typing import Sequence

import click
from pydantic import ValidationError

from gammon.cli.common import get_log_path, open_log
from gammon.cli.position_json import PositionFields
from gammon.errors import GammonError
from gammon.events.base import format_validation_error
from gammon.formats.position_ids import parse_position_id
from gammon.i18n import gettext
from gammon.rules.position import Position
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS


def read_position_argument(tokens: Sequence[str], variant_name: str) -> PositionRecord:
    """Parse an XGID, a GNUBG ID or a JSON position. In a live match, it counts as a hint."""
    for token in tokens:
        # click passes unknown options through, because an XGID can begin with dashes.
        if token.startswith("--") and ":" not in token:
            raise click.NoSuchOption(token)
    text, variant = " ".join(tokens).strip(), VARIANTS[variant_name]
    if text.startswith("{"):
        record = _parse_json_position(text, variant_name)
    elif variant.has_exchange_formats:
        record = parse_position_id(text, variant)
    else:
        message = gettext("{variant} has no position ids. Give the position as JSON: {example}")
        example = '{"me": {"24": 14, "13": 1}, "opp": {"24": 15}, "dice": [6, 2]}'
        raise GammonError(message.format(variant=gettext(variant.title), example=example))
    _record_live_hint(record.position)
    return record


def _parse_json_position(text: str, variant_name: str) -> PositionRecord:
    try:
        fields = PositionFields.parse_obj({"variant": variant_name, **json.loads(text)})
    except ValidationError as error:
        message = gettext("That position is not valid ({cause}).")
        raise GammonError(message.format(cause=format_validation_error(error))) from error
    except (ValueError, RecursionError) as error:
        raise GammonError(gettext("That position is not valid JSON.")) from error
    record = PositionRecord(fields.create_position(is_cube_decision=not fields.dice))
    record.validate()
    return record


def _record_live_hint(position: Position) -> None:
    """Record a hint if `position` is live. An event log error is printed and is not fatal."""
    if os.path.exists(get_log_path()):
        from gammon.play.live_hints import record_hint_if_live

        try:
            record_hint_if_live(open_log("fail"), position)
        except GammonError as error:
            click.echo(str(error), err=True)
