"""The statistics of a match report, as rows of text."""

from typing import Iterator, NamedTuple

from gammon.analysis.report import PlayerReport
from gammon.i18n import gettext
from gammon.text.analysis_names import format_equity, format_percentage, format_pr, format_rating


class ReportRow(NamedTuple):
    label: str
    white: str
    black: str
    glossary_term: str


def build_report_rows(players: tuple[PlayerReport, PlayerReport]) -> list[ReportRow]:
    return [
        ReportRow(label, white_value, black_value, glossary_term)
        for (label, white_value, glossary_term), (_, black_value, _) in zip(
            *map(_generate_statistics, players)
        )
    ]


def _generate_statistics(player: PlayerReport) -> Iterator[tuple[str, str, str]]:
    """Yield the label, value and glossary term of each statistic of `player`."""
    yield gettext("Rating"), format_rating(player.overall.rating), ""
    yield gettext("PR"), format_pr(player.overall.pr), "pr"
    yield gettext("Checker PR"), format_pr(player.checker.pr), "pr"
    yield gettext("Cube PR"), format_pr(player.cube.pr), "pr"
    yield gettext("Error rate"), format_pr(player.overall.error_rate), "error_rate"
    for label, decision_count in (
        (gettext("Rated decisions"), player.overall.decision_count),
        (gettext("Excluded decisions"), player.overall.excluded_count),
        (gettext("Doubtful"), player.error_counts["doubtful"]),
        (gettext("Bad"), player.error_counts["bad"]),
        (gettext("Very bad"), player.error_counts["very_bad"]),
        (gettext("Missed doubles"), player.missed_doubles),
        (gettext("Wrong doubles"), player.wrong_doubles),
        (gettext("Wrong takes"), player.wrong_takes),
        (gettext("Wrong passes"), player.wrong_passes),
    ):
        yield label, str(decision_count), ""
    is_match = player.luck_mwc is not None
    for label, mwc, points, glossary_term in (
        (gettext("Lost to errors"), -(player.loss_mwc or 0.0), -player.loss_points, ""),
        (gettext("Luck"), player.luck_mwc or 0.0, player.luck_points, "luck"),
        (gettext("Result"), player.result, player.result, ""),
        (
            gettext("Luck-adjusted result"),
            player.luck_adjusted_result,
            player.luck_adjusted_result,
            "luck",
        ),
    ):
        value = format_percentage(mwc, is_signed=True) if is_match else format_equity(points, 2)
        yield label, value, glossary_term or ("mwc" if is_match else "equity")
