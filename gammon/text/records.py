"""Text formatting shared by the History, Results and Dice screens and their CLI commands."""

from typing import Optional, Sequence, Union

from gammon.events.log import parse_local_time
from gammon.events.match import MatchDescribed
from gammon.i18n import gettext, gettext_noop, ngettext, pgettext
from gammon.projections.dice import DiceCounts
from gammon.projections.fairness import MIN_ROLL_COUNT, FairnessStatistic, StatisticName
from gammon.projections.history import MatchRow
from gammon.projections.profile import COMPUTER, fold_name
from gammon.projections.results import Period, PlayerResults
from gammon.rules.variants import VARIANTS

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
# The column titles of wins by size, keyed by the entries of `Variant.win_names`.
_WIN_TITLES = {
    "single game": gettext_noop("Singles"),
    "gammon": gettext_noop("Gammons"),
    "backgammon": gettext_noop("Backg."),
    "oin": gettext_noop("Oin"),
    "mars": gettext_noop("Mars"),
}
_WIN_FIELDS = ("singles", "gammons", "backgammons")


def format_start_time(timestamp: Optional[str]) -> str:
    return parse_local_time(timestamp).isoformat(" ")[:16] if timestamp else gettext("Undated")


def format_match_event(row: Union[MatchRow, MatchDescribed]) -> str:
    """Join the non-empty `event`, `round` and `place` fields of `row`."""
    round_text = row.round
    if row.round and row.round.isdecimal():
        round_text = gettext("round {number}").format(number=row.round)
    return ", ".join(filter(None, (row.event, round_text, row.place)))


def format_match_status(row: MatchRow) -> str:
    if row.source == "imported":
        return pgettext("match", "Imported") if row.finished else gettext("Imported, unfinished")
    if row.assisted:
        return pgettext("match", "Assisted") if row.finished else gettext("Unfinished, assisted")
    return pgettext("match", "Finished") if row.finished else pgettext("match", "Unfinished")


def format_match_record(results: PlayerResults) -> str:
    """Format the matches won and lost in words, since a spreadsheet parses "3-1" as a date."""
    return gettext("{won:,} won, {lost:,} lost").format(
        won=results.matches_won, lost=results.matches_lost
    )


def get_period_labels() -> dict[Period, str]:
    return {
        "all": gettext("All time"),
        "today": gettext("Today"),
        "week": gettext("This week"),
        "month": gettext("This month"),
        "year": gettext("This year"),
    }


def get_game_count_titles() -> dict[str, str]:
    """Map the fields of PlayerResults that count games to their column titles."""
    return {
        "played": gettext("Games"),
        "won": pgettext("games", "Won"),
        "lost": pgettext("games", "Lost"),
    }


def get_win_titles(variant_names: Sequence[str]) -> dict[str, str]:
    """Map the fields that add up to `won` to their titles, for games of `variant_names`."""
    variants = [VARIANTS[name] for name in variant_names] or [VARIANTS["backgammon"]]
    win_names = max((variant.win_names for variant in variants), key=len)
    return {field: gettext(_WIN_TITLES[name]) for field, name in zip(_WIN_FIELDS, win_names)} | {
        "refused_doubles": pgettext("games", "Refused"),
        "resignations": pgettext("games", "Resigned"),
    }


def get_total_titles() -> dict[str, str]:
    return {
        "points": gettext("Points"),
        "stakes": gettext("Stakes"),
        "streak": gettext("Streak"),
        "best_streak": pgettext("streak", "Best"),
    }


def format_player_label(results: PlayerResults) -> str:
    """Distinguishes an imported player from Gammon's Computer, whose name it can have."""
    computer_names = map(fold_name, ("Computer", gettext("Computer")))
    if results.id != COMPUTER and fold_name(results.player) in computer_names:
        return gettext("{name} (imported)").format(name=results.player)
    return results.player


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
        return title, f"{observed_values[0]:.2f}", f"{statistic.expected:.2f}"
    observed_format = gettext(_OBSERVED_FORMATS[name]) if name in _OBSERVED_FORMATS else "{first:,}"
    observed_text = observed_format.format(first=observed_values[0], last=observed_values[-1])
    return title, observed_text, f"{statistic.expected:,.1f}"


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
