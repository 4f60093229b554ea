"""Clock times and time controls as text."""

from gammon.events.match_config import TimeControl
from gammon.i18n import ngettext


def format_bank(second_count: int) -> str:
    return "{}:{:02}".format(*divmod(second_count, 60))


def describe_time_control(time_control: TimeControl) -> str:
    return ngettext(
        "Each move has {delay} second; then the player's bank of {bank} runs.",
        "Each move has {delay} seconds; then the player's bank of {bank} runs.",
        time_control.delay_seconds,
    ).format(delay=time_control.delay_seconds, bank=format_bank(time_control.bank_seconds))
