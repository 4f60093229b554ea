"""Parses the date and time formats of match files."""

import re
from datetime import date, datetime, time, timedelta, timezone
from typing import Optional

from gammon.errors import GammonError
from gammon.i18n import gettext

UNKNOWN_TIME = time(12)  # stays on the same date in nearly every time zone
_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_TIME = re.compile(
    r"(?<!\d)(\d\d?)[:.h](\d\d)(?:[:.](\d\d)(?:\.\d+)?)?\s*(?:([ap])\.?m\.?)?"
    r"\s*(?:(z|utc|gmt)|([+-]\d\d):?(\d\d))?",
    re.I,
)
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?"
    r"(?:(\d{4})(\d\d)(\d\d)|(\d+|[a-z]+)(?:st|nd|rd|th)?[-./ ]+(\d+|[a-z]+)(?:st|nd|rd|th)?"
    r"[-./, ]+(\d{1,4}))(?!\d)(.*)",
    re.I,
)


def parse_date_and_time(date_text: str, time_text: str = "") -> tuple[datetime, bool]:
    """Return the time as written, and whether it has a time of day, which `date_text` may include.

    Raises GammonError if the date is invalid or ambiguous.
    """
    regex_match = _DATE.fullmatch(date_text.strip())
    candidate_dates = (
        _list_candidate_dates(*filter(None, regex_match.groups()[:6])) if regex_match else set()
    )
    if not regex_match or not candidate_dates:
        raise GammonError(gettext("`{text}` is not a date").format(text=date_text))
    if len(candidate_dates) > 1:
        raise GammonError(
            gettext("`{text}` can mean {first} or {second}; write the year first").format(
                text=date_text, first=min(candidate_dates), second=max(candidate_dates)
            )
        )
    time_of_day = parse_time(time_text or regex_match[7])
    return datetime.combine(candidate_dates.pop(), time_of_day or UNKNOWN_TIME), bool(time_of_day)


def is_storable_date(timestamp: datetime) -> bool:
    """Return whether Windows can convert the year of `timestamp` to local time."""
    return 1970 < timestamp.year < 2999


def parse_time(text: str) -> Optional[time]:
    regex_match = _TIME.search(text)
    if not regex_match:
        return None
    hour, minute, second, meridiem, utc, offset_hours, offset_minutes = regex_match.groups()
    hours = int(hour) % 12 + 12 * (meridiem.lower() == "p") if meridiem else int(hour)
    try:
        zone = timezone.utc if utc else None
        if offset_hours:
            minutes = int(offset_hours[0] + offset_minutes)
            zone = timezone(timedelta(hours=int(offset_hours), minutes=minutes))
        return time(hours, int(minute), int(second or 0), tzinfo=zone)
    except ValueError:
        return None


def _list_candidate_dates(first_field: str, second_field: str, third_field: str) -> set[date]:
    if len(first_field) == 4 and first_field.isdigit():
        field_orders = [(first_field, second_field, third_field)]
    else:
        field_orders = [
            (third_field, second_field, first_field),
            (third_field, first_field, second_field),
        ]
        field_orders += [(first_field, second_field, third_field)] * (
            len(third_field) <= 2 and second_field.isdigit()
        )
    return set(filter(None, (_create_date(*field_order) for field_order in field_orders)))


def _create_date(year: str, month: str, day: str) -> Optional[date]:
    try:
        return date(
            int(year) if len(year) == 4 else datetime.strptime(year.zfill(2), "%y").year,
            int(month) if month.isdigit() else _MONTH_NAMES.index(month[:3].lower()) + 1,
            int(day),
        )
    except (ValueError, OverflowError):
        return None
