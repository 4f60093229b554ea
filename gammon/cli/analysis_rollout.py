"""The command rollout."""

import contextlib
import math
import signal
import threading
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING, Any, Optional

import click

from gammon.cli.common import (
    json_option,
    print_json,
    print_table,
    show_progress_bar,
    variant_option,
)
from gammon.engine.results import DEFAULT_TRIAL_COUNT, MAX_DEPTH, MAX_TRIAL_COUNT, MIN_TRIAL_COUNT
from gammon.i18n import format_number, gettext, gettext_noop, pgettext, use_source_language
from gammon.rules.notation import format_play

if TYPE_CHECKING:
    from gammon.analysis.models import CubeAnalysis, PlayAnalysis
    from gammon.analysis.rollouts import Rollout
    from gammon.engine.results import Probabilities

MAX_THREAD_COUNT = 256
MAX_TRUNCATION = 600


@click.command(
    "rollout",
    help=gettext_noop(
        "Roll out the best plays, or without dice the cube decision, of an XGID, a GNUBG ID or "
        "a JSON position. Ctrl+C stops and prints the result so far."
    ),
    context_settings={"ignore_unknown_options": True},  # an XGID can begin with a dash
)
@click.argument("position_tokens", metavar="POSITION", nargs=-1, required=True)
@click.option(
    "--plays",
    "play_count",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    help=gettext_noop("How many of the best plays to roll out."),
)
@click.option(
    "--trials",
    "trial_count",
    type=click.IntRange(MIN_TRIAL_COUNT, MAX_TRIAL_COUNT),
    help=gettext_noop(
        "The most games to play for each alternative: 1,296, or 10,368 with --confidence."
    ),
)
@click.option(
    "--depth",
    type=click.IntRange(0, MAX_DEPTH),
    default=0,
    show_default=True,
    help=gettext_noop("The search depth of the play inside a trial."),
)
@click.option(
    "--truncate",
    "truncation",
    metavar="TURNS",
    type=click.IntRange(1, MAX_TRUNCATION),
    help=gettext_noop("End each trial after this many turns, at the network's value."),
)
@click.option(
    "--confidence",
    metavar="P",
    type=click.FloatRange(0.5, 1, max_open=True),
    help=gettext_noop("Stop once the best alternative has this probability, such as 0.95."),
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    help=gettext_noop("The same seed gives the same result."),
)
@click.option(
    "--threads",
    "thread_count",
    type=click.IntRange(1, MAX_THREAD_COUNT),
    help=gettext_noop("How many threads to use. The default is one for each core."),
)
@variant_option
@json_option
def roll_out_position(
    position_tokens: tuple[str, ...],
    play_count: int,
    trial_count: Optional[int],
    thread_count: Optional[int],
    variant: str,
    as_json: bool,
    **options: Any,
) -> None:
    from gammon.cli.position_argument import read_position_argument

    if math.isnan(options["confidence"] or 0):  # FloatRange accepts it
        raise click.BadParameter("nan", param_hint="--confidence")
    position = read_position_argument(position_tokens, variant).position

    from gammon.analysis.models import PlayAnalysis
    from gammon.analysis.positions import analyse_position
    from gammon.analysis.refinement import apply_rollout
    from gammon.analysis.rollouts import DEFAULT_SETTINGS, Rollout
    from gammon.engine.search import Engine
    from gammon.events.rollouts import RolloutSettings
    from gammon.text.rollouts import describe_rollout

    default_count = DEFAULT_SETTINGS.trial_count if options["confidence"] else DEFAULT_TRIAL_COUNT
    settings = RolloutSettings(trial_count=trial_count or default_count, **options)
    analysis = analyse_position(Engine(), position, play_count=play_count)
    plays = analysis.plays if isinstance(analysis, PlayAnalysis) else ()
    rollout = Rollout(position, tuple(play.board for play in plays), settings)
    rollout = _play_trials(rollout, thread_count)
    analysis = apply_rollout(analysis, rollout)
    if as_json:
        with use_source_language():
            fields = (
                _build_play_json(analysis)
                if isinstance(analysis, PlayAnalysis)
                else _build_cube_json(analysis)
            )
        print_json({"trials": rollout.trial_count, **fields, "confidence": rollout.confidence})
        return
    if isinstance(analysis, PlayAnalysis):
        _print_plays(analysis)
    else:
        _print_cube_decision(analysis)
    click.echo(describe_rollout(rollout))


def _play_trials(rollout: "Rollout", thread_count: Optional[int]) -> "Rollout":
    """Return the complete rollout, or after Ctrl+C the result so far."""
    from gammon.analysis.rollout_runner import advance_rollout

    cancel_event = threading.Event()
    previous_handler = signal.signal(signal.SIGINT, lambda *_: cancel_event.set())
    try:
        with show_progress_bar(gettext("Rolling out")) as report_progress:
            with contextlib.suppress(CancelledError):
                for rollout in advance_rollout(rollout, cancel_event, thread_count):
                    report_progress(rollout.trial_count, rollout.max_trial_count)
    finally:
        signal.signal(signal.SIGINT, previous_handler)
    if not rollout.statistics:
        raise click.Abort
    return rollout


def _build_play_json(analysis: "PlayAnalysis") -> dict[str, Any]:
    plays = [
        {
            "move": format_play(play.steps),
            "equity": play.equity,
            "standard_error": play.standard_error,
            "probabilities": play.probabilities.to_json(),
        }
        for play in analysis.plays
    ]
    return {"plays": plays}


def _build_cube_json(analysis: "CubeAnalysis") -> dict[str, Any]:
    cube = analysis.cube
    return {
        "no_double": {"equity": cube.no_double, "standard_error": cube.no_double_standard_error},
        "double_take": {
            "equity": cube.double_take,
            "standard_error": cube.double_take_standard_error,
        },
        "double_pass": {"equity": cube.double_pass, "standard_error": 0.0},
        "double": cube.should_double,
        "take": cube.should_take,
        "beaver": cube.should_beaver,
        "probabilities": cube.probabilities.to_json(),
    }


def _print_plays(analysis: "PlayAnalysis") -> None:
    headings = [
        pgettext("column", "Play"),
        gettext("Equity"),
        gettext("Standard error"),
        gettext("Loss"),
        gettext("Win (gammon, backgammon)"),
        gettext("Lose (gammon, backgammon)"),
    ]
    rows = [
        (
            format_play(play.steps),
            *_format_estimate(play.equity, play.standard_error),
            format_number(play.loss, ".4f"),
            _format_wins(play.probabilities),
            _format_wins(play.probabilities.swap_sides()),
        )
        for play in analysis.plays
    ]
    print_table(headings, rows, "")
    click.echo()


def _print_cube_decision(analysis: "CubeAnalysis") -> None:
    from gammon.text.analysis_names import format_right_action
    from gammon.text.position_text import list_cube_estimates

    rows = [
        (title, *_format_estimate(equity, standard_error))
        for title, equity, standard_error in list_cube_estimates(analysis)
    ]
    print_table([gettext("Action"), gettext("Equity"), gettext("Standard error")], rows, "")
    message = gettext("Win {wins}, lose {losses}; gammons and backgammons are in brackets.")
    wins, losses = analysis.probabilities, analysis.probabilities.swap_sides()
    click.echo("\n" + message.format(wins=_format_wins(wins), losses=_format_wins(losses)))
    if analysis.cube.can_double:
        click.echo(gettext("Right action: {action}").format(action=format_right_action(analysis)))
    else:
        click.echo(gettext("There is no cube decision here."))


def _format_estimate(equity: float, standard_error: float) -> tuple[str, str]:
    return format_number(equity, "+.4f"), format_number(standard_error, ".4f")


def _format_wins(probabilities: "Probabilities") -> str:
    values = probabilities.win, probabilities.win_gammon, probabilities.backgammon_win
    return "{} ({}, {})".format(*(format_number(value, ".1%") for value in values))
