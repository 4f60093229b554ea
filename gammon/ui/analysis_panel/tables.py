"""The rows and columns of the panel's table: ranked plays, or cube actions."""

from functools import partial
from operator import attrgetter
from typing import Iterator, NamedTuple, Optional, Sequence, Union

from gammon.analysis.external import ExternalVerdict
from gammon.analysis.models import CubeAnalysis, MatchEquityScale, PlayAnalysis, RankedPlay
from gammon.analysis.ratings import BAD_THRESHOLD, DOUBTFUL_THRESHOLD
from gammon.engine.results import CubeDecision, Probabilities
from gammon.events.external_analysis import PROGRAM_TITLES
from gammon.i18n import format_number, gettext, pgettext
from gammon.rules.board import Board
from gammon.rules.notation import format_play
from gammon.rules.variants import Variant
from gammon.text.analysis_names import format_equity, format_precision
from gammon.text.position_text import list_cube_estimates
from gammon.ui.widgets.table import Cell, Column

MIN_TITLE_WIDTH = 96


class EquityFormatter(NamedTuple):
    """Formats normalised equities; with a `scale`, as match-winning chances."""

    scale: Optional[MatchEquityScale] = None

    @property
    def title(self) -> str:
        return gettext("MWC") if self.scale else gettext("Equity")

    def format_value(self, equity: float) -> str:
        if self.scale:
            return format_number(self.scale.convert_equity(equity), ".2%")
        return format_equity(equity)

    def format_difference(self, difference: float) -> str:
        """Format `difference` with a sign, unless it rounds to zero."""
        if self.scale:
            fraction = round(self.scale.convert_difference(difference), 4)
            return format_number(fraction, "+.2%") if fraction else format_number(0, ".2%")
        return (
            format_number(difference, "+.3f") if round(difference, 3) else format_number(0, ".3f")
        )

    def format_error(self, standard_error: float) -> str:
        return f"±{self.format_difference(standard_error).lstrip('+')}" if standard_error else ""


class CandidateRow(NamedTuple):
    title: str
    equity: str
    loss: Cell
    board: Board = b""  # after a play
    probabilities: Optional[Probabilities] = None
    standard_error: str = ""  # of a rollout
    is_chosen: bool = False
    external_equities: tuple[str, ...] = ()


def get_error_colour_name(loss: float) -> str:
    """Return the `Palette` field name for `loss`, or "" if `loss` is below `DOUBTFUL_THRESHOLD`."""
    return "bad" if loss >= BAD_THRESHOLD else "warning" if loss >= DOUBTFUL_THRESHOLD else ""


def build_loss_cell(loss: float) -> Cell:
    return Cell(EquityFormatter().format_difference(-loss), get_error_colour_name(loss))


def build_play_rows(analysis: PlayAnalysis, formatter: EquityFormatter) -> list[CandidateRow]:
    return [
        CandidateRow(
            format_play(play.steps),
            formatter.format_value(play.equity),
            Cell(
                formatter.format_difference(-play.loss) if index else "",
                get_error_colour_name(play.loss),
            ),
            play.board,
            play.probabilities,
            formatter.format_error(play.standard_error),
        )
        for index, play in enumerate(analysis.plays)
    ]


def build_cube_rows(
    analysis: CubeAnalysis, best_index: int, formatter: EquityFormatter
) -> list[CandidateRow]:
    """Return rows with the doubler's equities and their differences from row `best_index`."""
    estimates = list_cube_estimates(analysis)
    best_equity = estimates[best_index][1]
    return [
        CandidateRow(
            title,
            formatter.format_value(equity),
            Cell(gettext("best"), is_bold=True)
            if index == best_index
            else Cell(formatter.format_difference(equity - best_equity)),
            standard_error=formatter.format_error(standard_error),
        )
        for index, (title, equity, standard_error) in enumerate(estimates)
    ]


def add_external_equities(
    rows: Sequence[CandidateRow], verdicts: Sequence[ExternalVerdict], formatter: EquityFormatter
) -> list[CandidateRow]:
    """Give each play the equity that each of `verdicts` stores for it."""

    def format_equities(board: Board) -> Iterator[str]:
        for verdict in verdicts:
            yield formatter.format_value(
                verdict.equities[board]
            ) if board in verdict.equities else ""

    return [row._replace(external_equities=tuple(format_equities(row.board))) for row in rows]


def build_columns(
    rows: Sequence[CandidateRow],
    variant: Variant,
    formatter: EquityFormatter,
    verdicts: Sequence[ExternalVerdict],
) -> list[Column]:
    """A narrow table drops the probabilities, which `describe_evaluation` repeats."""
    is_play = rows[0].probabilities is not None
    columns = [
        Column(
            pgettext("column", "Play") if is_play else gettext("For the doubler"),
            lambda row: Cell(row.title, "warning" * row.is_chosen, is_bold=row.is_chosen),
            min_width=MIN_TITLE_WIDTH,
            wraps=True,
        ),
        *(_build_probability_columns(variant) if is_play else ()),
        Column(formatter.title, attrgetter("equity"), align_right=True, glossary_term="equity"),
    ]
    if any(row.standard_error for row in rows):
        columns.append(
            Column("", lambda row: Cell(row.standard_error, "muted"), glossary_term="rollout")
        )
    loss_title = gettext("Loss") if is_play else pgettext("difference, abbreviated", "Diff.")
    columns.append(Column(loss_title, attrgetter("loss"), align_right=True))
    for index, verdict in enumerate(verdicts if is_play else ()):
        get_equity = partial(_get_external_equity, index)
        columns.append(Column(PROGRAM_TITLES[verdict.program], get_equity, align_right=True))
    return columns


def describe_evaluation(evaluation: Union[RankedPlay, CubeDecision], variant: Variant) -> str:
    """Return a search's depth, and each side's chances of a win of at least each size."""
    probabilities, size_count = evaluation.probabilities, len(variant.win_names)
    win_text, loss_text = (
        " / ".join(
            map(_format_probability, (side.win, side.win_gammon, side.backgammon_win)[:size_count])
        )
        for side in (probabilities, probabilities.swap_sides())
    )
    text = gettext("Wins {wins}, loses {losses}").format(wins=win_text, losses=loss_text)
    return text if evaluation.trial_count else f"{format_precision(evaluation.depth)}. {text}"


def _build_probability_columns(variant: Variant) -> list[Column]:
    def build_column(title: str, field_name: str, drop_order: int, term: str = "") -> Column:
        return Column(
            title,
            lambda row: Cell(_format_probability(getattr(row.probabilities, field_name)), "muted"),
            align_right=True,
            drop_order=drop_order,
            glossary_term=term,
        )

    win_name = variant.win_names[1]
    initial = gettext(win_name)[0].upper()
    return [
        build_column(pgettext("column", "Win"), "win", 3),
        build_column(f"{initial}+", "win_gammon", 2, win_name),
        build_column(f"{initial}-", "lose_gammon", 1, win_name),
    ]


def _get_external_equity(index: int, row: CandidateRow) -> str:
    return row.external_equities[index]


def _format_probability(probability: float) -> str:
    return format_number(100 * probability, ".1f")
