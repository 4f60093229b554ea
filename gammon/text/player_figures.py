"""The tables of players' figures, for the Results screen and the commands results and player."""

from typing import Callable, Iterable, Mapping, NamedTuple, Optional, Sequence

from gammon.analysis.position_types import POSITION_TYPES, PositionType
from gammon.analysis.ratings import ErrorStatistics
from gammon.analysis.statistics import PlayerProfile, get_reliable_pr
from gammon.i18n import format_number, gettext, pgettext
from gammon.projections.results import UNSIZED_ENDINGS, PlayerResults
from gammon.rules.variants import VARIANTS
from gammon.text.analysis_names import MISSING_VALUE, format_pr, format_rating
from gammon.text.records import format_player_label


class Figure(NamedTuple):
    title: str
    texts: list[str]  # one for each player
    is_detail: bool = False  # part of the last figure that is not a detail


def format_reliable_pr(statistics: ErrorStatistics) -> str:
    return format_pr(get_reliable_pr(statistics))


def format_count(count: int) -> str:
    return format_number(count, ",")


def get_win_titles(all_results: Iterable[PlayerResults]) -> dict[str, str]:
    """Return the titles of the keys of `wins_by_kind` that any of `all_results` has."""
    titles = {
        "single game": gettext("Singles"),
        "gammon": gettext("Gammons"),
        "backgammon": gettext("Backgammons"),
        "oin": gettext("Oin"),
        "mars": gettext("Mars"),
        "refused": gettext("Refused doubles"),
        "settled": gettext("Settlements"),
        "timeout": gettext("On time"),
    }
    used_kinds = {kind for results in all_results for kind in results.wins_by_kind}
    kinds = [kind for variant in VARIANTS.values() for kind in variant.win_names]
    return {
        kind: titles.get(kind) or gettext(kind).capitalize()
        for kind in (*kinds, *UNSIZED_ENDINGS)
        if kind in used_kinds
    }


def build_results_table(
    all_results: Sequence[PlayerResults], statistics_by_player: Mapping[str, ErrorStatistics]
) -> list[list[object]]:
    """Return the headings, then one row for each player."""
    win_titles = get_win_titles(all_results)
    headings: list[object] = [
        *(gettext("Player"), gettext("PR"), gettext("Matches"), gettext("Games")),
        *(pgettext("games", "Won"), pgettext("games", "Lost"), *win_titles.values()),
        *(gettext("Points"), gettext("Stakes"), gettext("Streak"), pgettext("streak", "Best")),
    ]
    match_template = gettext("{won:,} won, {lost:,} lost")  # a spreadsheet parses "3-1" as a date
    return [headings] + [
        [
            format_player_label(results.id, results.player),
            format_reliable_pr(statistics_by_player.get(results.id, ErrorStatistics())),
            match_template.format(won=results.matches_won, lost=results.matches_lost),
            *(results.played, results.won, results.lost),
            *(results.wins_by_kind.get(kind, 0) for kind in win_titles),
            *(results.points, results.stakes, results.streak, results.best_streak),
        ]
        for results in all_results
    ]


def list_result_figures(profiles: Sequence[PlayerProfile]) -> list[Figure]:
    all_results = [profile.results for profile in profiles]

    def create_figure(title: str, format_text: Callable[[PlayerResults], str]) -> Figure:
        return Figure(title, list(map(format_text, all_results)))

    figures = [
        create_figure(gettext("Games won"), lambda row: _format_share(row.won, row.played)),
        *(
            Figure(
                title, [format_count(row.wins_by_kind.get(kind, 0)) for row in all_results], True
            )
            for kind, title in get_win_titles(all_results).items()
            if any(row.wins_by_kind.get(kind) for row in all_results)
        ),
    ]
    if any(row.matches_won or row.matches_lost for row in all_results):
        figures.append(create_figure(gettext("Matches won"), _format_match_share))
    if any(row.stakes not in (0, row.points - row.points_lost) for row in all_results):
        figures.append(
            create_figure(gettext("Stakes"), lambda row: format_number(row.stakes, "+,"))
        )
    return [
        *figures,
        create_figure(gettext("Current streak"), lambda row: format_number(row.streak, "+")),
        create_figure(gettext("Most wins in a row"), lambda row: str(row.best_streak)),
    ]


def list_skill_figures(profiles: Sequence[PlayerProfile]) -> list[Figure]:
    skills = [profile.skill for profile in profiles]
    figures = [
        Figure(gettext("PR"), [format_reliable_pr(skill.total) for skill in skills]),
        Figure(gettext("Checker play"), [format_reliable_pr(row.checker) for row in skills], True),
        Figure(gettext("Cube"), [format_reliable_pr(skill.cube) for skill in skills], True),
        Figure(
            pgettext("player", "Rating"), [format_rating(skill.total.rating) for skill in skills]
        ),
        Figure(
            gettext("Decisions"), [format_count(skill.total.pr_decision_count) for skill in skills]
        ),
    ]
    if any(excluded_counts := [skill.total.excluded_count for skill in skills]):
        figures.append(
            Figure(gettext("Assisted, not rated"), [*map(format_count, excluded_counts)])
        )
    if any(all_seconds := [profile.mean_decision_seconds for profile in profiles]):
        figures.append(Figure(gettext("Time per decision"), [*map(_format_seconds, all_seconds)]))
    if any(skill.cube.pr_decision_count for skill in skills):
        totals = [format_count(sum(skill.cube_errors)) for skill in skills]
        figures.append(Figure(gettext("Cube mistakes"), totals))
        titles = (
            *(gettext("Missed doubles"), gettext("Wrong doubles")),
            *(gettext("Wrong takes"), gettext("Wrong passes")),
        )
        figures += (
            Figure(title, list(map(format_count, counts)), True)
            for title, *counts in zip(titles, *(skill.cube_errors for skill in skills))
        )
    return figures


def list_position_types(profiles: Sequence[PlayerProfile]) -> list[PositionType]:
    return [
        position_type
        for position_type in POSITION_TYPES
        if any(position_type in profile.skill.by_position_type for profile in profiles)
    ]


def _format_share(count: int, total_count: int) -> str:
    return gettext("{count} of {total}").format(
        count=format_count(count), total=format_count(total_count)
    )


def _format_match_share(results: PlayerResults) -> str:
    return _format_share(results.matches_won, results.matches_won + results.matches_lost)


def _format_seconds(seconds: Optional[float]) -> str:
    return gettext("{seconds:.1f} s").format(seconds=seconds) if seconds else MISSING_VALUE
