"""Text formatting shared by the History, Results and Dice screens and their CLI commands."""

from typing import Optional, Sequence, Union

from gammon.events.match import MatchDescribed
from gammon.events.times import parse_local_time
from gammon.i18n import format_number, gettext, gettext_noop, ngettext, pgettext
from gammon.projections.dice import DiceCounts
from gammon.projections.fairness import MIN_ROLL_COUNT, FairnessStatistic, StatisticName
from gammon.projections.history import MatchRow
from gammon.projections.profile import COMPUTER, PlayerRegistry, fold_name
from gammon.projections.results import Period

# Each value is (capitalised title, lowercase title for use within a sentence).
_STATISTIC_TITLES: dict[StatisticName, tuple[str, str]] = {
    "faces": (gettext_noop("Each face"), gettext_noop("each face")),
    "rolls": (gettext_noop("The 21 rolls"), gettext_noop("the 21 rolls")),
    "doubles": (gettext_noop("Doubles"), gettext_noop("doubles")),
    "pips": (gettext_noop("Average pips"), gettext_noop("average pips")),
    "longest_run": (gettext_noop("Longest run of doubles"), gettext_noop("longest run of doubles")),
    "entries": (gettext_noop("Entries from the bar"), gettext_noop("entries from the bar")),
}
_OBSERVED_FORMATS: dict[StatisticName, str] = {
    "faces": gettext_noop("{first:,} to {last:,}"),
    "rolls": gettext_noop("{first} seen"),
    "entries": gettext_noop("{first:,} of {last:,}"),
}


def format_start_time(timestamp: Optional[str]) -> str:
    """Format a UTC `timestamp` in the local zone, and any other as its file wrote it."""
    if not timestamp:
        return gettext("Undated")
    local_timestamp = parse_local_time(timestamp).isoformat() if "Z" in timestamp else timestamp
    return local_timestamp.replace("T", " ")[:16]


def format_date(timestamp: Optional[str]) -> str:
    return format_start_time(timestamp)[:10] if timestamp else gettext("Undated")


def format_match_event(row: Union[MatchRow, MatchDescribed]) -> str:
    """Join the non-empty `event`, `round` and `place` fields of `row`."""
    round_text = row.round
    if row.round and row.round.isdecimal():
        round_text = gettext("round {number}").format(number=row.round)
    return ", ".join(filter(None, (row.event, round_text, row.place)))


def format_match_status(row: MatchRow) -> str:
    conditions = {
        pgettext("match", "transcribed"): row.transcribed,
        pgettext("match", "imported"): row.source == "imported" and not row.transcribed,
        pgettext("match", "practice"): row.practice,
        pgettext("match", "unfinished"): not row.finished,
        pgettext("match", "lost on time"): row.ending == "timeout",
        pgettext("match", "settled"): row.ending == "settled" and row.finished,
        pgettext("match", "assisted"): row.assisted and row.source != "imported",
    }
    text = ", ".join(text for text, is_true in conditions.items() if is_true)
    return text.capitalize() or pgettext("match", "Finished")


def get_period_labels() -> dict[Period, str]:
    return {
        "all": gettext("All time"),
        "today": gettext("Today"),
        "week": gettext("This week"),
        "month": gettext("This month"),
        "year": gettext("This year"),
    }


def format_player_label(player: str, name: str) -> str:
    """Distinguishes an imported player from Gammon's Computer, whose name it can have."""
    if player != COMPUTER and fold_name(name) in ("computer", gettext("Computer").casefold()):
        return gettext("{name} (imported)").format(name=name)
    return name


def map_labels_to_players(players: PlayerRegistry) -> dict[str, str]:
    """Return the id of every player by label, in alphabetical order."""
    names = sorted(players.names.items(), key=lambda item: item[1].casefold())
    return {format_player_label(player, name): player for player, name in names}


def format_roll_count(counts: DiceCounts) -> str:
    return ngettext("{count:,} roll.", "{count:,} rolls.", counts.roll_count).format(
        count=counts.roll_count
    )


def format_dice_owner(counts: DiceCounts) -> str:
    roll_count = counts.roll_count
    if counts.source == "app":
        message = ngettext(
            "{name}: {count:,} roll of the app's dice",
            "{name}: {count:,} rolls of the app's dice",
            roll_count,
        )
    elif counts.source == "typed":
        message = ngettext(
            "{name}: {count:,} typed roll", "{name}: {count:,} typed rolls", roll_count
        )
    else:
        message = ngettext(
            "{name}: {count:,} imported roll", "{name}: {count:,} imported rolls", roll_count
        )
    return message.format(name=counts.player, count=roll_count)


def format_statistic(statistic: FairnessStatistic) -> tuple[str, str, str]:
    """Return the title, observed value and expected value of `statistic`."""
    name, observed_values = statistic.name, statistic.observed
    title = gettext(_STATISTIC_TITLES[name][0])
    if name == "pips":
        return (
            title,
            format_number(observed_values[0], ".2f"),
            format_number(statistic.expected, ".2f"),
        )
    observed_text = format_number(observed_values[0], ",")
    if name in _OBSERVED_FORMATS:
        template = gettext(_OBSERVED_FORMATS[name])
        observed_text = template.format(first=observed_values[0], last=observed_values[-1])
    return title, observed_text, format_number(statistic.expected, ",.1f")


def list_displayed_statistics(statistics: Sequence[FairnessStatistic]) -> list[FairnessStatistic]:
    """Omit the entries from the bar if there was no attempt, as in narde."""
    return [row for row in statistics if row.name != "entries" or any(row.observed)]


def format_verdict(statistics: Sequence[FairnessStatistic], threshold: float) -> str:
    if all(statistic.p_value is None for statistic in statistics):
        return gettext("Too few rolls to judge: it takes {count}.").format(count=MIN_ROLL_COUNT)
    titles = [
        gettext(_STATISTIC_TITLES[statistic.name][1])
        for statistic in statistics
        if statistic.is_significant(threshold)
    ]
    if titles:
        return gettext("Unlike fair dice in: {statistics}.").format(statistics=", ".join(titles))
    return gettext("Nothing here that fair dice would not do.")
