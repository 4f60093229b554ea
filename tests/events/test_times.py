from datetime import date, datetime, timedelta, timezone

import pytest

from gammon.events.match import MatchDescribed
from gammon.events.times import format_written_time, parse_local_time, parse_written_time


@pytest.mark.parametrize("zone_name", ["America/Los_Angeles", "Asia/Tokyo"])
@pytest.mark.parametrize(
    "value, text",
    [
        (date(2022, 6, 30), "2022-06-30"),
        (datetime(2022, 6, 30, 2, 30), "2022-06-30T02:30:00"),
        (datetime(2022, 6, 30, 2, 30, tzinfo=timezone(timedelta(hours=3))), "2022-06-29T23:30:00Z"),
    ],
)
def test_written_time_does_not_depend_on_the_local_zone(time_zone, zone_name, value, text):
    time_zone(zone_name)
    assert MatchDescribed(started=format_written_time(value)).started == text
    assert parse_written_time(text) == value
    assert text.endswith("Z") or parse_local_time(text).isoformat().startswith(text)
