"""Converts an analysis to the rows and cells that the panel draws."""

from typing import NamedTuple, Optional, Sequence

from gammon.analysis.models import (
    CubeAction,
    CubeAnalysis,
    MatchEquityScale,
    PlayAnalysis,
    RollOutcome,
)
from gammon.analysis.ratings import BAD_THRESHOLD, DOUBTFUL_THRESHOLD
from gammon.application.position_study import ScoreAnalyses
from gammon.engine.results import Probabilities
from gammon.i18n import gettext, pgettext
from gammon.rules.notation import format_dice, format_play
from gammon.rules.variants import Variant
from gammon.text.analysis_names import (
    format_cube_action,
    format_equity,
    format_percentage,
    format_precision,
)
from gammon.ui.analysis_panel.candidate_list import CandidateRow
from gammon.ui.analysis_panel.heat_map import HeatMapCell
from gammon.ui.drawing import mix_colours
from gammon.ui.theme import theme

FULL_COLOUR_LUCK = 0.4
MAX_COLOUR_FRACTION = 0.6
HeatMapContent = tuple[list[str], list[list[HeatMapCell]]]  # headers and cells


class EquityFormatter(NamedTuple):
    """Formats normalised equities; with a `scale`, as match-winning chances."""

    scale: Optional[MatchEquityScale] = None

    @property
    def title(self) -> str:
        return gettext("MWC") if self.scale else gettext("Equity")

    def format_value(self, equity: float) -> str:
        return f"{self.scale.convert_equity(equity):.2%}" if self.scale else format_equity(equity)

    def format_difference(self, difference: float) -> str:
        """Format `difference` with a sign, unless it rounds to zero."""
        if self.scale:
            fraction = round(self.scale.convert_difference(difference), 4)
            return f"{fraction:+.2%}" if fraction else f"{0:.2%}"
        return f"{difference:+.3f}" if round(difference, 3) else f"{0:.3f}"

    def format_precision(self, depth: int, trial_count: int, standard_error: float) -> str:
        if not trial_count:
            return format_precision(depth, trial_count)
        return f"{trial_count} ±{self.format_difference(standard_error).lstrip('+')}"


def get_error_colour_name(loss: float) -> str:
    """Return the `Palette` field name for `loss`, or "" if `loss` is below `DOUBTFUL_THRESHOLD`."""
    return "bad" if loss >= BAD_THRESHOLD else "warning" if loss >= DOUBTFUL_THRESHOLD else ""


def build_header(
    title: str, loss_title: str, variant: Variant, formatter: EquityFormatter
) -> CandidateRow:
    if variant.rule_set.max_win_multiplier > 2:
        win_type_titles = pgettext("gammon, abbreviated", "G"), pgettext(
            "backgammon, abbreviated", "BG"
        )
    else:
        win_type_titles = pgettext("column", "Mars"), ""
    titles = (
        pgettext("column", "Win"),
        *win_type_titles,
        pgettext("column", "Lose"),
        *win_type_titles,
    )
    return CandidateRow(title, formatter.title, loss_title, gettext("Depth"), titles)


def build_play_rows(analysis: PlayAnalysis, formatter: EquityFormatter) -> list[CandidateRow]:
    return [
        CandidateRow(
            format_play(play.steps),
            formatter.format_value(play.equity),
            formatter.format_difference(-play.loss) if index else "",
            formatter.format_precision(play.depth, play.trial_count, play.standard_error),
            _format_probabilities(play.probabilities, analysis.position.variant),
            get_error_colour_name(play.loss),
        )
        for index, play in enumerate(analysis.plays)
    ]


def build_cube_rows(
    analysis: CubeAnalysis, best_index: int, formatter: EquityFormatter
) -> list[CandidateRow]:
    """Return rows with the doubler's equities and their differences from row `best_index`."""
    titles = gettext("No double"), gettext("Double, take"), gettext("Double, pass")
    cube = analysis.cube
    equities = cube.no_double, cube.double_take, cube.double_pass
    rows = [
        CandidateRow(
            title,
            formatter.format_value(equity),
            gettext("best")
            if index == best_index
            else formatter.format_difference(equity - equities[best_index]),
        )
        for index, (title, equity) in enumerate(zip(titles, equities))
    ]
    depth, trial_count = cube.depth, cube.trial_count
    rows[0] = rows[0]._replace(
        depth=formatter.format_precision(depth, trial_count, cube.no_double_standard_error),
        probabilities=_format_probabilities(analysis.probabilities, analysis.position.variant),
    )
    if trial_count:
        precision = formatter.format_precision(depth, trial_count, cube.double_take_standard_error)
        rows[1] = rows[1]._replace(depth=precision)
    return rows if analysis.cube.can_double else rows[:1]


def format_cube_details(analysis: CubeAnalysis, doubler_name: str, taker_name: str) -> str:
    """Return the correct action and, in a match, a line for each side's take point."""
    if not analysis.cube.can_double:
        return ""
    lines = [gettext("Right action: {action}").format(action=format_cube_action(analysis.action))]
    template = gettext("Take point of {player}: {live} ({dead} with a dead cube)")
    for name, take_point in zip((doubler_name, taker_name), analysis.take_points or ()):
        if analysis.position.scoring_context.length:
            live_cube_text, dead_cube_text = map(
                format_percentage, (take_point.live_cube, take_point.dead_cube)
            )
            lines.append(template.format(player=name, live=live_cube_text, dead=dead_cube_text))
    return "\n".join(lines)


def build_roll_cells(outcomes: Sequence[RollOutcome], formatter: EquityFormatter) -> HeatMapContent:
    """Return one cell per roll: `series[1]` colour for positive luck, otherwise `bad` colour."""
    colours, cells = theme.colours, {}
    for outcome in outcomes:
        fraction = MAX_COLOUR_FRACTION * min(abs(outcome.luck) / FULL_COLOUR_LUCK, 1)
        colour = colours.series[1] if outcome.luck > 0 else colours.bad
        description = gettext("{dice}: {play}, {difference} against the average roll.").format(
            dice=format_dice(outcome.dice),
            play=format_play(outcome.steps),
            difference=formatter.format_difference(outcome.luck),
        )
        cells[outcome.dice] = cells[outcome.dice[::-1]] = HeatMapCell(
            f"{formatter.scale.convert_equity(outcome.equity):.1%}"
            if formatter.scale
            else format_equity(outcome.equity, 2),
            mix_colours(colours.card, colour, fraction),
            description,
        )
    die_values = range(1, 7) if outcomes else range(0)
    return list(map(str, die_values)), [
        [cells[row, column] for column in die_values] for row in die_values
    ]


def build_score_cells(analyses: ScoreAnalyses) -> HeatMapContent:
    """Rows are the doubler's away scores, and columns the taker's."""
    away_scores = sorted({away for scores in analyses for away in scores})
    return list(map(str, away_scores)), [
        [_build_score_cell(analyses.get((row, column)), row, column) for column in away_scores]
        for row in away_scores
    ]


def _build_score_cell(
    analysis: Optional[CubeAnalysis], own_away: int, opponent_away: int
) -> HeatMapCell:
    colours = theme.colours
    if not analysis or not analysis.cube.can_double:
        return HeatMapCell("-", colours.card, gettext("There is no double at this score."))
    text, colour = {
        CubeAction.NO_DOUBLE: (pgettext("no double, abbreviated", "ND"), colours.control),
        CubeAction.DOUBLE_TAKE: (pgettext("double/take, abbreviated", "D/T"), colours.series[1]),
        CubeAction.DOUBLE_PASS: (pgettext("double/pass, abbreviated", "D/P"), colours.bad),
        CubeAction.TOO_GOOD: (pgettext("too good, abbreviated", "TG"), colours.muted),
    }[analysis.action]
    description = gettext(
        "{own} away against {opponent} away: {action}. No double {no_double}, take {double_take}."
    ).format(
        own=own_away,
        opponent=opponent_away,
        action=format_cube_action(analysis.action),
        no_double=format_equity(analysis.cube.no_double),
        double_take=format_equity(analysis.cube.double_take),
    )
    return HeatMapCell(text, mix_colours(colours.card, colour, 0.5), description)


def _format_probabilities(probabilities: Probabilities, variant: Variant) -> list[str]:
    percentage_texts = []
    for side_probabilities in (probabilities, probabilities.swap_sides()):
        percentage_texts += [
            f"{100 * value:.1f}"
            for value in (side_probabilities.win, side_probabilities.win_gammon)
        ]
        has_backgammons = variant.rule_set.max_win_multiplier > 2
        percentage_texts.append(
            f"{100 * side_probabilities.backgammon_win:.1f}" if has_backgammons else ""
        )
    return percentage_texts
