"""The JSON and the tables that the analysis commands print. JSON is always English."""

from typing import Any, Sequence

import click

from gammon.analysis.external import Disagreement, list_match_disagreements
from gammon.analysis.mistakes import Mistake
from gammon.analysis.models import CubeAnalysis, PlayAnalysis, PositionAnalysis
from gammon.analysis.ratings import classify_error
from gammon.analysis.reasons.plays import compare_plays
from gammon.analysis.reasons.records import ReasonKind
from gammon.analysis.report import PlayerReport, build_match_report
from gammon.cli.common import print_table
from gammon.events.log import EventLog
from gammon.formats.position_ids import format_xgid
from gammon.i18n import format_number, gettext, pgettext, use_source_language
from gammon.projections.profile import PlayerRegistry
from gammon.projections.timeline import Timeline
from gammon.rules.notation import format_play
from gammon.text.advice import format_luck_summary
from gammon.text.analysis_names import (
    format_best_choice,
    format_choice,
    format_error_size,
    format_position_type,
    format_rating,
)
from gammon.text.cube_reasons import list_cube_sentences
from gammon.text.external_analysis import describe_verdict, format_source
from gammon.text.match_report import build_report_rows
from gammon.text.reasons import list_reason_sentences


@use_source_language()
def build_hint_json(analysis: PositionAnalysis, is_doubled: bool) -> dict[str, Any]:
    if isinstance(analysis, CubeAnalysis):
        cube_decision = analysis.cube
        has_decision = cube_decision.can_double
        return {
            "cube": {
                "double": cube_decision.should_double,
                "take": cube_decision.should_take,
                "beaver": cube_decision.should_beaver,
                "no_double": cube_decision.no_double,
                "double_take": cube_decision.double_take,
                "double_pass": cube_decision.double_pass,
                "probabilities": analysis.get_decider_probabilities(is_doubled).to_json(),
            },
            "reasons": _build_reasons_json(
                list_cube_sentences(analysis, is_doubled) if has_decision else []
            ),
        }
    plays = [
        {
            "move": format_play(play.steps),
            "depth": play.depth,
            "equity": play.equity,
            "loss": play.loss,
            "probabilities": play.probabilities.to_json(),
        }
        for play in analysis.plays
    ]
    return {"plays": plays, "reasons": _build_reasons_json(_list_play_sentences(analysis))}


@use_source_language()
def build_match_json(log: EventLog, timeline: Timeline, players: PlayerRegistry) -> dict[str, Any]:
    report = build_match_report(log, timeline)
    player_names = players.get_player_names(report.config)
    mistakes = [
        {
            "game": mistake.game,
            "turn": mistake.turn,
            "player": player_names[mistake.side],
            "mark": format_error_size(classify_error(mistake.loss)),
            "loss": mistake.loss,
            "best": format_best_choice(mistake.best, mistake.cube_action),
            "played": format_choice(mistake.choice),
            "kind": mistake.category,
            "rated": mistake.is_rated,
        }
        for mistake in report.mistakes
    ]
    return {
        "id": report.match_id,
        "players": [
            _build_player_json(player, name) for player, name in zip(report.players, player_names)
        ],
        "mistakes": mistakes,
        "disagreements": [
            {
                "game": decision.game,
                "turn": decision.turn,
                "player": player_names[decision.side],
                "played": format_choice(decision.choice),
                "best": format_choice(decision.best),
                "loss": decision.loss,
                "program": verdict.program,
                "source": format_source(verdict),
                "program_best": format_choice(verdict.best),
                "program_loss": verdict.loss,
            }
            for decision, verdict in list_match_disagreements(log, timeline)
        ],
        "summary": format_luck_summary(report.players, player_names),
    }


@use_source_language()
def build_mistakes_json(
    mistakes: Sequence[Mistake], players: PlayerRegistry
) -> list[dict[str, Any]]:
    return [
        {
            "match": mistake.match_id,
            "game": mistake.game,
            "turn": mistake.turn,
            "player": players.get_name(mistake.player),
            "kind": mistake.category,
            "loss": mistake.loss,
            "played": format_choice(mistake.choice),
            "best": format_best_choice(mistake.best, mistake.cube_action),
            "xgid": format_xgid(mistake.record)
            if mistake.record.position.variant.has_exchange_formats
            else None,
            "position_type": mistake.position_type,
        }
        for mistake in mistakes
    ]


def print_match_report(log: EventLog, timeline: Timeline, players: PlayerRegistry) -> None:
    report = build_match_report(log, timeline)
    player_names = players.get_player_names(report.config)
    headings = [
        *(pgettext("game number", "Game"), gettext("Turn"), gettext("Player"), gettext("Mark")),
        *(gettext("Loss"), gettext("Played"), gettext("Best")),
    ]
    rows = [
        (
            *(mistake.game, mistake.turn, player_names[mistake.side]),
            format_error_size(classify_error(mistake.loss)),
            format_number(mistake.loss, ".3f"),
            format_choice(mistake.choice),
            format_best_choice(mistake.best, mistake.cube_action),
        )
        for mistake in report.mistakes
    ]
    print_table(headings, rows, gettext("No mistakes."))
    click.echo()
    if disagreements := list_match_disagreements(log, timeline):
        _print_disagreements(disagreements, player_names)
    print_table(["", *player_names], [row[:3] for row in build_report_rows(report.players)], "")
    click.echo(f"\n{format_luck_summary(report.players, player_names)}")


def print_mistakes(mistakes: Sequence[Mistake], players: PlayerRegistry) -> None:
    headings = [
        *(gettext("Match"), pgettext("game number", "Game"), gettext("Turn"), gettext("Player")),
        *(gettext("Position"), gettext("Loss"), gettext("Played"), gettext("Best")),
    ]
    rows = [
        (
            *(mistake.match_id, mistake.game, mistake.turn, players.get_name(mistake.player)),
            format_position_type(mistake.position_type),
            format_number(mistake.loss, ".3f"),
            format_choice(mistake.choice),
            format_best_choice(mistake.best, mistake.cube_action),
        )
        for mistake in mistakes
    ]
    print_table(headings, rows, gettext("No mistakes."))


def _list_play_sentences(analysis: PlayAnalysis) -> list[tuple[ReasonKind, str]]:
    """Compare the best play with the second, if there is one."""
    if len(analysis.plays) < 2:
        return []
    position, (best_play, second_play) = analysis.position, analysis.plays[:2]
    reasons = compare_plays(position, best_play, second_play)
    sentences = list_reason_sentences(reasons, position.variant, format_play(second_play.steps))
    return [(reason.kind, sentence) for reason, sentence in zip(reasons, sentences)]


def _build_reasons_json(sentences: Sequence[tuple[ReasonKind, str]]) -> list[dict[str, str]]:
    return [{"kind": kind.value, "text": text} for kind, text in sentences]


def _print_disagreements(
    disagreements: Sequence[Disagreement], player_names: tuple[str, str]
) -> None:
    headings = [
        *(pgettext("game number", "Game"), gettext("Turn"), gettext("Player"), gettext("Played")),
        *(gettext("Best for Gammon"), gettext("Loss"), gettext("In the file")),
    ]
    rows = [
        (
            *(decision.game, decision.turn, player_names[decision.side]),
            *(format_choice(decision.choice), format_choice(decision.best)),
            format_number(decision.loss, ".3f"),
            describe_verdict(verdict),
        )
        for decision, verdict in disagreements
    ]
    click.echo(gettext("Where the file's own analysis disagrees:"))
    print_table(headings, rows, "")
    click.echo()


def _build_player_json(player: PlayerReport, name: str) -> dict[str, Any]:
    overall_statistics = player.overall
    return {
        "player": name,
        "error_rate": overall_statistics.error_rate or 0.0,
        "pr": overall_statistics.pr or 0.0,
        "rating": format_rating(overall_statistics.rating),
        "decisions": overall_statistics.decision_count,
        "luck": player.normalised_luck,
        "checker_pr": player.checker.pr,
        "cube_pr": player.cube.pr,
        "luck_mwc": player.luck if player.is_match else None,
        "loss_mwc": player.loss if player.is_match else None,
        "luck_points": None if player.is_match else player.luck,
        "loss_points": None if player.is_match else player.loss,
        "cube_errors": player.cube_errors._asdict(),
        "excluded": overall_statistics.excluded_count,
    }
