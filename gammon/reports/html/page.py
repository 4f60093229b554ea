"""Assembles the page: the overview, then each game's mistakes and moves."""

from typing import Iterator
from xml.etree.ElementTree import Element, tostring

from gammon import __version__
from gammon.analysis.ratings import classify_error
from gammon.analysis.report import GameReport, MatchReport, build_match_report
from gammon.events.log import EventLog
from gammon.events.times import parse_local_time
from gammon.i18n import get_language, gettext, ngettext, pgettext
from gammon.projections.history import format_match_length
from gammon.projections.move_list import build_move_list, format_move_list_entry
from gammon.projections.profile import PlayerRegistry
from gammon.projections.timeline import Timeline
from gammon.reports.html.chart import create_chart
from gammon.reports.html.diagram import create_shared_definitions
from gammon.reports.html.elements import create_element, create_row, create_table
from gammon.reports.html.mistakes import create_mistake_card
from gammon.reports.html.style import STYLE_SHEET
from gammon.text.advice import format_luck_summary
from gammon.text.analysis_names import format_error_size, format_pr
from gammon.text.match_report import build_report_rows

Names = tuple[str, str]


def render_page(log: EventLog, timeline: Timeline) -> str:
    report = build_match_report(log, timeline, with_details=True)
    names = PlayerRegistry(log).get_player_names(report.config)
    title = gettext("{white} against {black}").format(white=names[0], black=names[1])
    head = create_element(
        "head",
        create_element("meta", charset="utf-8"),
        create_element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        create_element("title", title),
        create_element("style", STYLE_SHEET),
    )
    footer = gettext(
        "Analysed by Gammon {version}. The play that was made is drawn in amber, and the best in "
        "blue."
    )
    body = create_element(
        "body",
        create_shared_definitions(),
        create_element("h1", title),
        create_element("p.muted", " · ".join(_generate_metadata(timeline, names))),
        create_element("p.lead", format_luck_summary(report.players, names)),
        _create_overview(report, names),
        *(_create_game_section(timeline, report, game, names) for game in report.games),
        create_element("footer", footer.format(version=__version__)),
    )
    page = create_element("html", head, body, lang=get_language())
    return f"<!DOCTYPE html>\n{tostring(page, 'unicode', 'html')}\n"


def _generate_metadata(timeline: Timeline, names: Names) -> Iterator[str]:
    state = timeline.state
    yield gettext(state.variant.title)
    yield format_match_length(state.config.length, state.game)
    yield _format_score(state.score, names)
    if timeline.start_time:
        yield parse_local_time(timeline.start_time).date().isoformat()
    if description := timeline.description:
        yield from filter(None, (description.event, description.place))


def _format_score(score: tuple[int, int], names: Names) -> str:
    return ", ".join(f"{name} {points}" for name, points in zip(names, score))


def _format_result(game: GameReport, names: Names) -> str:
    if not game.result:
        return gettext("The game is unfinished.")
    if not (points := game.result.points):
        return gettext("The game is settled, and nobody scores.")
    template = ngettext("{winner} wins {count} point.", "{winner} wins {count} points.", points)
    return template.format(winner=names[game.result.winner], count=points)


def _create_overview(report: MatchReport, names: Names) -> Element:
    statistics_rows = (create_row(row[:3]) for row in build_report_rows(report.players))
    game_rows = (
        create_row(
            [
                create_element("a", str(game.game), href=f"#game-{game.game}"),
                "{}-{}".format(*game.score_before),
                _format_result(game, names),
                *(format_pr(player.overall.pr) for player in game.players),
            ]
        )
        for game in report.games
    )
    pr_headings = (gettext("PR of {name}").format(name=name) for name in names)
    game_headings = [
        pgettext("game number", "Game"),
        gettext("Score"),
        gettext("Result"),
        *pr_headings,
    ]
    chart_card = create_element("div.card")
    if report.chart:
        label = (
            gettext("Match-winning chances") if report.config.length else gettext("Expected points")
        )
        chart_card.extend([create_element("h3", label), create_chart(report, names, label)])
    chart_card.append(create_table("table.text", game_headings, game_rows))
    statistics_card = create_element(
        "div.card", create_table("table", ["", *names], statistics_rows)
    )
    return create_element("section.overview", statistics_card, chart_card)


def _create_game_section(
    timeline: Timeline, report: MatchReport, game: GameReport, names: Names
) -> Element:
    mistakes = [mistake for mistake in report.mistakes if mistake.game == game.game]
    # A missed double and the play after it share a version, so only the first has the anchor.
    anchored_mistakes = {mistake.version: mistake for mistake in reversed(mistakes)}
    cards = (
        create_mistake_card(
            mistake,
            names,
            f"move-{mistake.version}" if anchored_mistakes[mistake.version] is mistake else None,
        )
        for mistake in mistakes
    )
    move_rows = []
    for entry in build_move_list(timeline.get_game_line(game.tip)):
        losses = (mistake.loss for mistake in mistakes if mistake.version == entry.version)
        error_size = classify_error(max(losses, default=0.0))
        cells: list[Element | str] = [
            str(entry.before.turn_number),
            names[entry.side],
            format_move_list_entry(entry),
            create_element(
                f"a.{error_size}", format_error_size(error_size), href=f"#move-{entry.version}"
            )
            if error_size
            else "",
            create_element("span.note", timeline.notes.get(entry.first_version, "")),
        ]
        move_rows.append(create_row(cells))
    move_headings = [
        gettext("Turn"),
        gettext("Player"),
        gettext("Move"),
        gettext("Mark"),
        gettext("Note"),
    ]
    return create_element(
        "section",
        create_element("h2", gettext("Game {number}").format(number=game.game)),
        create_element(
            "p.muted", f"{_format_score(game.score_before, names)} · {_format_result(game, names)}"
        ),
        *cards,
        create_element(
            "details.card",
            create_element("summary", gettext("All moves and notes")),
            create_table("table.text", move_headings, move_rows),
        ),
        id=f"game-{game.game}",
    )
