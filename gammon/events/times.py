"""The text forms of times: the log's own timestamps, and a match's time as a file wrote it."""

from datetime import date, datetime, timezone
from typing import Optional


def format_timestamp(date_time: Optional[datetime] = None) -> str:
    """Return `date_time` (by default now) in UTC, in a form that sorts as text."""
    utc_time = (date_time or datetime.now(timezone.utc)).astimezone(timezone.utc)
    return utc_time.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


def format_written_time(value: date) -> str:
    """Return a date or a naive datetime unconverted, and a datetime that has a zone in UTC."""
    if not isinstance(value, datetime):
        return value.isoformat()
    if value.tzinfo:
        return format_written_time(value.astimezone(timezone.utc).replace(tzinfo=None)) + "Z"
    return value.isoformat(timespec="seconds")


def has_time_of_day(timestamp: str) -> bool:
    return "T" in timestamp


def parse_written_time(timestamp: str) -> date:
    """The inverse of `format_written_time`."""
    return _parse_time(timestamp) if has_time_of_day(timestamp) else date.fromisoformat(timestamp)


def parse_local_time(timestamp: str) -> datetime:
    """Return `timestamp` in the local zone, which it is taken to be in if it names none."""
    return _parse_time(timestamp).astimezone()


def validate_timestamp(timestamp: object) -> str:
    """Return `timestamp`. Raises ValueError unless `parse_local_time` accepts it."""
    try:
        parse_local_time(str(timestamp))
    except (OverflowError, OSError) as error:
        raise ValueError(f"the time {timestamp!r} is out of range") from error
    return str(timestamp)


def _parse_time(timestamp: str) -> datetime:
    return datetime.fromisoformat(timestamp.replace("Z", "+00:00"))
