"""The card at the end of a game: the result, its scoring, the ratings, luck and worst mistake."""

from typing import Callable, Optional

from gammon.analysis.models import DecisionAnalysis
from gammon.analysis.report import GameReport, PlayerReport
from gammon.analysis.tutor import is_beginner_match
from gammon.i18n import gettext, gettext_noop, ngettext
from gammon.projections.state import MatchState
from gammon.rules.notation import format_dice
from gammon.rules.players import BLACK, WHITE
from gammon.text.analysis_names import (
    format_choice,
    format_equity,
    format_percentage,
    format_pr,
    format_rating,
)
from gammon.text.game_result import format_result_scoring, format_result_title
from gammon.text.glossary import get_glossary
from gammon.ui.board.view import BoardView
from gammon.ui.play.board_card import BoardCard
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_frame, set_visible
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.tooltip import Tooltip, add_glossary_tooltip, format_glossary_terms

PENDING_TEXT = "..."
MISTAKE_ROW_HEIGHT = 58  # fixed, to prevent a layout shift when the analysis completes
_LUCK_LABELS = (  # (lower bound of the normalised luck difference, label)
    (1.0, gettext_noop("very lucky")),
    (0.25, gettext_noop("lucky")),
    (-0.25, gettext_noop("even")),
    (-1.0, gettext_noop("unlucky")),
    (float("-inf"), gettext_noop("very unlucky")),
)


class ResultCard(BoardCard):
    def __init__(
        self, board: BoardView, on_show_mistake: Callable[[DecisionAnalysis], object]
    ) -> None:
        super().__init__(board)
        self._mistake: Optional[DecisionAnalysis] = None
        self._glossary_terms: list[str] = []
        Tooltip(self.message_label, lambda x, y: format_glossary_terms(*self._glossary_terms))
        self._create_table()
        mistake_row = create_frame(self)
        mistake_row.grid(row=3, sticky="ew", pady=(scale_pixels(8), 0))
        mistake_row.rowconfigure(0, minsize=scale_pixels(MISTAKE_ROW_HEIGHT))
        mistake_row.columnconfigure(0, weight=1)
        self.mistake_label = Label(mistake_row, wrap=True)
        self.mistake_label.grid(row=0, column=0, sticky="ew")
        Tooltip(self.mistake_label, lambda x, y: self._explain_mistake_terms())
        self._mistake_button = Button(
            mistake_row,
            gettext("Show it"),
            lambda: self._mistake and on_show_mistake(self._mistake),
            is_compact=True,
        )
        self._mistake_button.grid(row=0, column=1, padx=(scale_pixels(8), 0))

    def set_result(
        self, state: MatchState, player_names: tuple[str, str], report: Optional[GameReport]
    ) -> None:
        """Display the result of `state`. `report` is None while the analysis is running."""
        self.title_label.set_text(format_result_title(state, player_names))
        self.message_label.set_text(format_result_scoring(state, player_names))
        self._glossary_terms = _list_glossary_terms(state)
        uses_plain_language = is_beginner_match(state.config)
        for side, labels in enumerate(self._player_cell_labels):
            rating = luck = PENDING_TEXT
            if report:
                player_report, opponent_report = report.players[side], report.players[1 - side]
                rating = _format_player_rating(player_report, uses_plain_language)
                luck = _format_player_luck(player_report, opponent_report, uses_plain_language)
            for label, text in zip(labels, (player_names[side], rating, luck)):
                label.set_text(text)
        excluded_count = (
            sum(player_report.overall.excluded_count for player_report in report.players)
            if report
            else 0
        )
        self._excluded_label.set_text(
            ngettext(
                "{count} decision came after help, and is not rated.",
                "{count} decisions came after help, and are not rated.",
                excluded_count,
            ).format(count=excluded_count)
        )
        set_visible(self._excluded_label, excluded_count)
        self._mistake = _find_worst_human_mistake(state, report) if report else None
        if self._mistake:
            self.mistake_label.set_text(_format_mistake(self._mistake, player_names))
        elif report:
            self.mistake_label.set_text(gettext("No mistake worth a second look."))
        else:
            self.mistake_label.set_text(gettext("Analysing the game..."), theme.colours.muted)
        set_visible(self._mistake_button, self._mistake)

    def _explain_mistake_terms(self) -> str:
        is_play = self._mistake and self._mistake.kind == "play"
        return format_glossary_terms("notation") if is_play else ""

    def _create_table(self) -> None:
        table = create_frame(self)
        table.configure(bg=theme.colours.page, padx=scale_pixels(10), pady=scale_pixels(8))
        table.grid(row=2, sticky="ew")
        for column, (heading, term) in enumerate(
            ((gettext("Rating"), "pr"), (gettext("Luck"), "luck")), 1
        ):
            label = Label(table, heading, size=12, muted=True)
            label.grid(row=0, column=column, sticky="w")
            add_glossary_tooltip(label, term)
        self._player_cell_labels = [
            [Label(table, bold=column == 0, wrap=True) for column in range(3)]
            for _ in (WHITE, BLACK)
        ]
        for row, labels in enumerate(self._player_cell_labels, 1):
            for column, label in enumerate(labels):
                label.grid(row=row, column=column, sticky="new", pady=(scale_pixels(3), 0))
        self._excluded_label = Label(table, size=12, muted=True, wrap=True)
        self._excluded_label.grid(columnspan=3, sticky="ew", pady=(scale_pixels(5), 0))
        for column, weight in enumerate((4, 5, 3)):
            table.columnconfigure(column, weight=weight, uniform="cells")


def _list_glossary_terms(state: MatchState) -> list[str]:
    assert state.result
    terms = [state.variant.win_names[state.result.size - 1]]
    terms += ["cube"] * (state.cube > 1) + ["jacoby"] * state.config.jacoby
    return [term for term in terms if term in get_glossary()]


def _format_player_rating(player_report: PlayerReport, uses_plain_language: bool) -> str:
    statistics = player_report.overall
    if statistics.rating is None:
        return gettext("too few decisions")
    if uses_plain_language:
        return format_rating(statistics.rating)
    return gettext("{rating}, PR {pr}").format(
        rating=format_rating(statistics.rating), pr=format_pr(statistics.pr)
    )


def _format_player_luck(
    player_report: PlayerReport, opponent_report: PlayerReport, uses_plain_language: bool
) -> str:
    """Format luck as a label if `uses_plain_language`, else as MWC (match play) or points."""
    if uses_plain_language:
        luck_difference = player_report.luck - opponent_report.luck
        return gettext(
            next(label for lower_bound, label in _LUCK_LABELS if luck_difference >= lower_bound)
        )
    if player_report.luck_mwc is not None:
        return format_percentage(player_report.luck_mwc, is_signed=True)
    return format_equity(player_report.luck_points, digit_count=2)


def _find_worst_human_mistake(state: MatchState, report: GameReport) -> Optional[DecisionAnalysis]:
    mistakes = [
        player_report.worst_mistake
        for player_report, config in zip(report.players, state.config.seats)
        if player_report.worst_mistake and not config.level
    ]
    return max(mistakes, key=lambda mistake: mistake.loss) if mistakes else None


def _format_mistake(mistake: DecisionAnalysis, player_names: tuple[str, str]) -> str:
    dice = mistake.record.position.dice if mistake.kind == "play" else None
    template = (
        gettext("Worst mistake: {name}, {choice} with {dice}. Better: {best}.")
        if dice
        else gettext("Worst mistake: {name}, {choice}. Better: {best}.")
    )
    return template.format(
        name=player_names[mistake.side],
        choice=format_choice(mistake.choice),
        dice=format_dice(dice) if dice else "",
        best=format_choice(mistake.best),
    )
