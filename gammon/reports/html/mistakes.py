"""The card of one mistake: its diagram, the explanation and the candidates."""

from typing import Optional
from xml.etree.ElementTree import Element

from gammon.analysis.models import CubeAnalysis, DecisionAnalysis, PlayAnalysis
from gammon.analysis.ratings import classify_error
from gammon.formats.position_ids import format_xgid
from gammon.i18n import format_number, gettext
from gammon.reports.html.diagram import create_diagram
from gammon.reports.html.elements import create_element, create_row, create_table
from gammon.rules.notation import format_play
from gammon.text.advice import explain_decision
from gammon.text.analysis_names import (
    format_choice,
    format_percentage,
    format_precision,
    format_probabilities,
)
from gammon.text.position_text import describe_position, format_equity_with_error, list_cube_options


def create_mistake_card(
    mistake: DecisionAnalysis, names: tuple[str, str], anchor: Optional[str]
) -> Element:
    record, analysis = mistake.record, mistake.analysis
    title = gettext("Turn {turn}, {name}: {choice}").format(
        turn=mistake.turn, name=names[mistake.side], choice=format_choice(mistake.choice)
    )
    description = " ".join(describe_position(record, names))
    details = create_element(
        "div",
        create_element(f"h3.{classify_error(mistake.loss)}", title),
        create_element("p.muted", description),
        create_element("p", explain_decision(mistake)),
    )
    if isinstance(analysis, PlayAnalysis):
        details.append(_create_play_table(mistake, analysis))
    elif isinstance(analysis, CubeAnalysis):
        headings = [gettext("Action"), gettext("Equity"), gettext("Difference")]
        rows = (
            create_row(option_cells, "tr" if option_cells[-1] else "tr.best")
            for option_cells in list_cube_options(analysis)
        )
        details.append(create_table("table.candidates", headings, rows))
        probabilities = analysis.get_decider_probabilities(mistake.side != record.side)
        details.append(
            create_element("p.muted", format_probabilities(probabilities, record.position.variant))
        )
    if record.position.variant.has_exchange_formats:
        details.append(create_element("code", format_xgid(record)))
    diagram = create_diagram(record, mistake.choice.steps, mistake.best.steps, description)
    return create_element(
        "article.card.mistake", diagram, details, **({"id": anchor} if anchor else {})
    )


def _create_play_table(mistake: DecisionAnalysis, analysis: PlayAnalysis) -> Element:
    selectors = {analysis.best.board: "tr.best", mistake.played_board: "tr.played"}
    win_name = gettext(analysis.position.variant.win_names[1])
    headings = [
        *(gettext("Action"), gettext("Depth"), gettext("Equity"), gettext("Loss")),
        gettext("Win ({win_name})").format(win_name=win_name),
        gettext("Lose ({win_name})").format(win_name=win_name),
    ]
    rows = (
        create_row(
            [
                format_play(play.steps),
                format_precision(play.depth, play.trial_count),
                format_equity_with_error(play.equity, play.standard_error),
                format_number(play.loss, ".3f") if play.loss else "",
                *(
                    f"{format_percentage(probabilities.win)} "
                    f"({format_percentage(probabilities.win_gammon)})"
                    for probabilities in (play.probabilities, play.probabilities.swap_sides())
                ),
            ],
            selectors.get(play.board, "tr"),
        )
        for play in analysis.plays
    )
    return create_table("table.candidates", headings, rows)
