"""The cells of the panel's heat maps: the next roll, and the best action at each score."""

from typing import Optional, Sequence

from gammon.analysis.models import (
    CubeAction,
    CubeAnalysis,
    PlayAnalysis,
    PositionAnalysis,
    RankedPlay,
    RollOutcome,
)
from gammon.analysis.scores import ScoreGrid
from gammon.i18n import format_number, gettext, pgettext
from gammon.rules.board import Board
from gammon.rules.notation import format_dice, format_play
from gammon.text.analysis_names import format_equity
from gammon.text.scores import describe_score_cell, format_away_score
from gammon.ui.analysis_panel.heat_map import HeatMapCell
from gammon.ui.analysis_panel.tables import EquityFormatter
from gammon.ui.drawing import mix_colours
from gammon.ui.theme import theme

FULL_COLOUR_LUCK = 0.4
MAX_COLOUR_FRACTION = 0.6
HeatMapContent = tuple[list[str], list[list[HeatMapCell]]]  # headers and cells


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
            format_number(formatter.scale.convert_equity(outcome.equity), ".1%")
            if formatter.scale
            else format_equity(outcome.equity, 2),
            mix_colours(colours.card, colour, fraction),
            description,
        )
    die_values = range(1, 7) if outcomes else range(0)
    return list(map(str, die_values)), [
        [cells[row, column] for column in die_values] for row in die_values
    ]


def build_score_cells(grid: Optional[ScoreGrid], plays: Sequence[RankedPlay]) -> HeatMapContent:
    """Rows are the away scores of the side on turn. A play is shown as its rank in `plays`."""
    if not grid:
        return [], []
    boards = [play.board for play in plays]

    def build_cell(own_away: int, opponent_away: int) -> HeatMapCell:
        assert grid
        text, colour = _get_score_symbol(grid.analyses.get((own_away, opponent_away)), boards)
        description = describe_score_cell(grid, own_away, opponent_away)
        return HeatMapCell(text, mix_colours(theme.colours.card, colour, 0.5), description)

    return [format_away_score(away, grid.is_crawford) for away in grid.away_scores], [
        [build_cell(row, column) for column in grid.away_scores] for row in grid.away_scores
    ]


def format_play_legend(grid: Optional[ScoreGrid], plays: Sequence[RankedPlay]) -> str:
    """Name the plays that are best at some score; "" for a grid of cube actions."""
    analyses = grid.analyses.values() if grid else ()
    boards = {analysis.best.board for analysis in analyses if isinstance(analysis, PlayAnalysis)}
    return ";  ".join(
        f"{rank}: {format_play(play.steps)}"
        for rank, play in enumerate(plays, 1)
        if play.board in boards
    )


def _get_score_symbol(analysis: Optional[PositionAnalysis], boards: list[Board]) -> tuple[str, str]:
    """Return a cell's text and colour."""
    colours = theme.colours
    if isinstance(analysis, PlayAnalysis) and analysis.best.board in boards:
        index = boards.index(analysis.best.board)
        palette = colours.control, colours.series[1], colours.bad, colours.warning, colours.muted
        return str(index + 1), palette[min(index, len(palette) - 1)]
    if not isinstance(analysis, CubeAnalysis):
        return "", colours.card
    return {
        CubeAction.UNAVAILABLE: ("-", colours.card),
        CubeAction.NO_DOUBLE: (pgettext("no double, abbreviated", "ND"), colours.control),
        CubeAction.DOUBLE_TAKE: (pgettext("double/take, abbreviated", "D/T"), colours.series[1]),
        CubeAction.DOUBLE_PASS: (pgettext("double/pass, abbreviated", "D/P"), colours.bad),
        CubeAction.TOO_GOOD: (pgettext("too good, abbreviated", "TG"), colours.muted),
    }[analysis.action]
