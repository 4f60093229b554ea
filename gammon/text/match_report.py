"""The statistics of a match report, as rows of text."""

from typing import Iterator, NamedTuple

from gammon.analysis.models import DecisionAnalysis
from gammon.analysis.ratings import classify_luck
from gammon.analysis.report import PlayerReport
from gammon.i18n import gettext
from gammon.text.analysis_names import (
    format_luck,
    format_pr,
    format_rating,
    format_result_value,
    round_result_value,
)


class ReportRow(NamedTuple):
    label: str
    white: str
    black: str
    glossary_term: str


def build_report_rows(players: tuple[PlayerReport, PlayerReport]) -> list[ReportRow]:
    return [
        ReportRow(label, white_value, black_value, glossary_term)
        for (label, white_value, glossary_term), (_, black_value, _) in zip(
            _generate_statistics(*players), _generate_statistics(*reversed(players))
        )
    ]


def format_player_luck(player: PlayerReport) -> str:
    return format_result_value(player.luck, player.is_match)


def format_roll_luck(decision: DecisionAnalysis) -> str:
    luck_size = classify_luck(decision.luck)
    template = gettext("Luck {luck}: {size}.") if luck_size else gettext("Luck {luck}.")
    luck = decision.convert_to_result_units(decision.luck)
    return template.format(
        luck=format_result_value(luck, is_match=decision.scale is not None),
        size=format_luck(luck_size),
    )


def _generate_statistics(
    player: PlayerReport, opponent: PlayerReport
) -> Iterator[tuple[str, str, str]]:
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
        (gettext("Missed doubles"), player.cube_errors.missed_doubles),
        (gettext("Wrong doubles"), player.cube_errors.wrong_doubles),
        (gettext("Wrong takes"), player.cube_errors.wrong_takes),
        (gettext("Wrong passes"), player.cube_errors.wrong_passes),
    ):
        yield label, str(decision_count), ""
    is_match = player.is_match
    result, luck, opponent_luck = (
        round_result_value(value, is_match) for value in (player.result, player.luck, opponent.luck)
    )
    unit_term = "mwc" if is_match else "equity"
    for label, value, glossary_term in (
        (gettext("Lost to errors"), -player.loss, unit_term),
        (gettext("Luck"), luck, "luck"),
        (gettext("Result"), result, unit_term),
        (gettext("Luck-adjusted result"), result - luck + opponent_luck, "luck"),
    ):
        yield label, format_result_value(value, is_match), glossary_term
