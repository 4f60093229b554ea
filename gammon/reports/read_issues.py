"""The sentence for each `ReadIssue`."""

from gammon.formats.record import ReadIssue
from gammon.i18n import gettext, gettext_noop

_TEMPLATES = {
    "session_divided": gettext_noop(
        "The session is too long for one match; another begins with game {game}."
    ),
    "repeated_game": gettext_noop("Game {game} is in the file twice; it is stored once."),
    "illegal_play_unknown": gettext_noop(
        "Line {number} gives no position for its illegal play; only the roll is kept."
    ),
    "galaxy_money_game": gettext_noop(
        "It is imported as one money game: Backgammon Galaxy writes such a game's limit "
        "as `{length} point match`."
    ),
    "invalid_time": gettext_noop("`{text}` is not a time, so only the date is kept."),
    "local_time": gettext_noop("Times without a time zone are taken as local time."),
    "damaged_analysis": gettext_noop(
        "The analysis in the file is damaged in part; decisions without it: {number}."
    ),
}


def format_read_issue(issue: ReadIssue) -> str:
    values = dict.fromkeys(("game", "number", "length", "text"), issue.value)
    return gettext(_TEMPLATES[issue.kind]).format(**values)
