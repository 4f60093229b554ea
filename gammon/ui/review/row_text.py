"""The texts of a review's row: its entry in the lists, and its explanation in the panel."""

from gammon.analysis.models import PositionAnalysis
from gammon.analysis.ratings import classify_error, classify_luck
from gammon.application.review import MatchReview
from gammon.application.review_rows import ReviewRow
from gammon.events.external_analysis import PROGRAM_TITLES
from gammon.i18n import gettext
from gammon.projections.move_list import format_move_list_entry
from gammon.rules.notation import format_dice
from gammon.text.advice import explain_decision
from gammon.text.analysis_names import format_choice
from gammon.text.match_report import format_roll_luck
from gammon.ui.analysis_panel.tables import get_error_colour_name
from gammon.ui.study.score_sheet import SheetEntry

ERROR_MARKS = {None: "", "doubtful": "?!", "bad": "?", "very_bad": "??"}
NOTE_MARK = "*"


def format_row_action(row: ReviewRow) -> str:
    if row.entry or not row.decision:
        return format_move_list_entry(row.entry) if row.entry else ""
    text = format_choice(row.decision.choice)
    if row.state.dice and row.decision.kind == "play":
        text = f"{format_dice(row.state.dice)}  {text}"
    return (
        text if row.decision.is_on_main_line else gettext("({action}), undone").format(action=text)
    )


def build_sheet_entry(review: MatchReview, row: ReviewRow) -> SheetEntry:
    milliseconds = review.decision_times.get(row.version) if row.entry else None
    annotations = (
        ERROR_MARKS[classify_error(row.loss)],
        NOTE_MARK if review.timeline.notes.get(row.note_version) else "",
        "" if milliseconds is None else "{}:{:02}".format(*divmod(round(milliseconds / 1000), 60)),
    )
    is_move = row.entry is not None and not row.is_result
    is_illegal = row.entry is not None and row.entry.kind == "illegal"
    return SheetEntry(
        row.side,
        format_row_action(row),
        "bad" if is_illegal else get_error_colour_name(row.loss) or ("" if is_move else "muted"),
        " ".join(filter(None, annotations)),
        is_numbered=is_move,
    )


def format_disagreement_title(review: MatchReview) -> str:
    programs = ", ".join(PROGRAM_TITLES[external.program] for external in review.external_analyses)
    return gettext("Where {program} disagrees").format(program=programs)


def format_decision_summary(row: ReviewRow, _: PositionAnalysis, uses_plain_language: bool) -> str:
    decision = row.decision
    assert decision
    explanation = _explain_row(row, uses_plain_language)
    shows_luck = decision.kind == "play" and (
        classify_luck(decision.luck) or not uses_plain_language
    )
    return f"{explanation} {format_roll_luck(decision)}" if shows_luck else explanation


def format_row_message(
    review: MatchReview, player_names: tuple[str, str], uses_plain_language: bool
) -> str:
    """Return the panel's message for a selected row without an analysis table."""
    if not (row := review.row):
        return ""
    if explanation := _explain_row(row, uses_plain_language):
        return explanation
    if row.entry and row.entry.after.result and not row.entry.after.result.points:
        return gettext("The game was settled for no points.")
    if row.is_result:
        return gettext("{player} wins the game.").format(player=player_names[row.side])
    return "" if review.game_analysis else gettext("Analysing...")


def _explain_row(row: ReviewRow, uses_plain_language: bool) -> str:
    if row.entry and row.entry.kind == "illegal":
        return gettext("This play broke the rules, but it stood.")
    return explain_decision(row.decision, uses_plain_language) if row.decision else ""
