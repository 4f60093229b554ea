"""The card at the end of a game: the result, the running score, ratings, luck and worst mistake."""

from typing import Callable, Optional, Sequence

from gammon.analysis.models import DecisionAnalysis
from gammon.analysis.projection import query_side_statistics
from gammon.analysis.ratings import ErrorStatistics
from gammon.analysis.report import PlayerReport
from gammon.analysis.tutor import is_beginner_match
from gammon.application.controller import GameController
from gammon.application.match_setup import get_setup_record
from gammon.i18n import gettext, ngettext
from gammon.play.aggregate import MatchAggregate
from gammon.projections.practice import query_practice_tally
from gammon.projections.state import MatchState
from gammon.rules.notation import format_dice
from gammon.rules.players import SIDE_NAMES
from gammon.text.analysis_names import format_choice, format_rated_pr, format_rating
from gammon.text.game_result import format_result_scoring, format_result_title
from gammon.text.glossary import get_glossary
from gammon.text.match_report import format_player_luck
from gammon.ui.board.view import BoardView
from gammon.ui.play.board_card import BoardCard
from gammon.ui.play.figure_grid import FigureGrid, FigureSection
from gammon.ui.play.scoreboard import Scoreboard, ScoreLine
from gammon.ui.prompts import PlayerNames
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_frame, set_visible
from gammon.ui.widgets.controls import Action, Button
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms

PENDING_TEXT = "..."
MAX_TABLE_NAME_LENGTH = 20  # so that the card of a match fits the smallest window
MISTAKE_ROW_HEIGHT = 54  # fixed, to prevent a layout shift when the analysis completes
PlayerReports = Sequence[PlayerReport]  # by side; empty while the analysis is running


class ResultCard(BoardCard):
    def __init__(self, board: BoardView) -> None:
        super().__init__(board)
        self._mistake: Optional[DecisionAnalysis] = None
        self._glossary_terms: list[str] = []
        Tooltip(self.message_label, lambda x, y: format_glossary_terms(*self._glossary_terms))
        self.scoreboard = Scoreboard(self)
        self.scoreboard.grid(row=2, sticky="ew", pady=(0, scale_pixels(10)))
        self._figure_grid = FigureGrid(self)
        self._figure_grid.grid(row=3, sticky="ew")
        mistake_row = create_frame(self)
        mistake_row.grid(row=4, sticky="ew", pady=(scale_pixels(6), 0))
        mistake_row.rowconfigure(0, minsize=scale_pixels(MISTAKE_ROW_HEIGHT))
        mistake_row.columnconfigure(0, weight=1)
        self.mistake_label = Label(mistake_row, wrap=True)
        self.mistake_label.grid(row=0, column=0, sticky="ew")
        Tooltip(self.mistake_label, lambda x, y: self._explain_mistake_terms())
        self._mistake_button = Button(
            mistake_row, gettext("Show it"), lambda: None, is_compact=True
        )
        self._mistake_button.grid(row=0, column=1, padx=(scale_pixels(8), 0))

    def set_result(
        self,
        controller: GameController,
        score_line: ScoreLine,
        on_show_mistake: Callable[[DecisionAnalysis], object],
    ) -> None:
        view_state, state, names = controller.view_state, controller.match.state, score_line.names
        self.title_label.set_text(format_result_title(state, names))
        self.message_label.set_text(format_result_scoring(state, names))
        self._glossary_terms = _list_glossary_terms(state)
        self.scoreboard.show_score(score_line)
        reports = game_reports = view_state.report.players if view_state.report else ()
        sections = [_build_section(gettext("This game"), state, names, game_reports)]
        if state.config.is_play_out:
            sections.append(_build_play_out_section(controller.match))
        elif state.finished and state.game > 1:
            reports = view_state.match_report.players if view_state.match_report else ()
            sections = [
                _build_section(gettext("The match"), state, names, reports),
                _build_section(gettext("The last game"), state, names, game_reports),
            ]
        self._figure_grid.show_sections(sections, _format_excluded_decisions(reports))
        self._mistake = mistake = _find_worst_human_mistake(state, reports)
        if mistake:
            self.mistake_label.set_text(_format_mistake(mistake, names))
            self._mistake_button.set_action(
                Action(gettext("Show it"), lambda: mistake and on_show_mistake(mistake))
            )
        elif reports:
            self.mistake_label.set_text(gettext("No mistake worth a second look."))
        else:
            self.mistake_label.set_text(gettext("Analysing the game..."), theme.colours.muted)
        set_visible(self._mistake_button, mistake)

    def _explain_mistake_terms(self) -> str:
        is_play = self._mistake and self._mistake.kind == "play"
        return format_glossary_terms("notation") if is_play else ""


def _build_section(
    title: str, state: MatchState, names: PlayerNames, reports: PlayerReports
) -> FigureSection:
    uses_plain_language = is_beginner_match(state.config)
    figures = [
        (_format_rating(report.overall, uses_plain_language), format_player_luck(report))
        for report in reports
    ] or [(PENDING_TEXT, PENDING_TEXT)] * len(names)
    return FigureSection(
        (title, gettext("Rating"), gettext("Luck")),
        [(_abbreviate_name(name), rating, luck) for name, (rating, luck) in zip(names, figures)],
    )


def _abbreviate_name(name: str) -> str:
    return name if len(name) <= MAX_TABLE_NAME_LENGTH else name[: MAX_TABLE_NAME_LENGTH - 3] + "..."


def _build_play_out_section(match: MatchAggregate) -> FigureSection:
    record, uses_plain_language = get_setup_record(match.timeline), is_beginner_match(
        match.state.config
    )
    rows = []
    for side, tally in zip((record.side, 1 - record.side), query_practice_tally(match.log, record)):
        statistics = query_side_statistics(match.log, [(id_, side) for id_ in tally.match_ids])
        rating = _format_rating(statistics, uses_plain_language) if tally.game_count else ""
        tally_text = gettext("{won} of {count} ({points:+})").format(
            won=tally.won_count, count=tally.game_count, points=tally.points
        )
        rows.append((gettext(SIDE_NAMES[side]), rating, tally_text))
    headings = gettext("All play-outs, as"), gettext("Your rating"), gettext("Won (points)")
    return FigureSection(headings, rows, glossary_terms=("pr",))


def _format_excluded_decisions(reports: PlayerReports) -> str:
    count = sum(report.overall.excluded_count for report in reports)
    template = ngettext(
        "{count} decision came after help, and is not rated.",
        "{count} decisions came after help, and are not rated.",
        count,
    )
    return template.format(count=count) if count else ""


def _list_glossary_terms(state: MatchState) -> list[str]:
    assert state.result
    terms = [state.variant.win_names[state.result.size - 1]]
    terms += ["cube"] * (state.cube > 1) + ["jacoby"] * state.config.jacoby
    return [term for term in terms if term in get_glossary()]


def _format_rating(statistics: ErrorStatistics, uses_plain_language: bool) -> str:
    if statistics.rating is None:
        return gettext("too few decisions")
    return format_rating(statistics.rating) if uses_plain_language else format_rated_pr(statistics)


def _find_worst_human_mistake(
    state: MatchState, reports: PlayerReports
) -> Optional[DecisionAnalysis]:
    mistakes = [
        player_report.worst_mistake
        for player_report, config in zip(reports, state.config.seats)
        if player_report.worst_mistake and not config.level
    ]
    return max(mistakes, key=lambda mistake: mistake.loss) if mistakes else None


def _format_mistake(mistake: DecisionAnalysis, player_names: PlayerNames) -> str:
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
