"""The commands engine, rollout and compile-engine."""

import contextlib
import signal
import sys
import threading
from concurrent.futures import CancelledError
from typing import Callable, Iterator, Optional

import click

from gammon.cli.common import (
    json_option,
    print_json,
    print_table,
    show_progress_bar,
    variant_option,
)
from gammon.engine import warmup
from gammon.engine.results import (
    DEFAULT_TRIAL_COUNT,
    MAX_DEPTH,
    MAX_TRIAL_COUNT,
    MIN_TRIAL_COUNT,
    Candidate,
    CubeDecision,
    Probabilities,
)
from gammon.i18n import gettext, gettext_noop, ngettext, pgettext, use_source_language
from gammon.rules.notation import format_play
from gammon.rules.position import Position
from gammon.rules.turn import find_steps

MAX_THREAD_COUNT = 256


@click.command("engine", help=gettext_noop("Answer one JSON request a line on standard input."))
def serve_protocol() -> None:
    from gammon.cli.protocol import handle_request
    from gammon.engine.search import Engine

    engine = Engine()
    with use_source_language():
        for line in sys.stdin:
            if line.strip():
                sys.stdout.write(handle_request(engine, line) + "\n")
                sys.stdout.flush()


@click.command(warmup.COMPILE_COMMAND_NAME, hidden=True)
def compile_engine() -> None:
    warmup.compile_engine()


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
    default=DEFAULT_TRIAL_COUNT,
    show_default=True,
    help=gettext_noop("How many games to play for each alternative."),
)
@click.option(
    "--depth",
    type=click.IntRange(0, MAX_DEPTH),
    default=0,
    show_default=True,
    help=gettext_noop("The search depth of the play inside a trial."),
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
    trial_count: int,
    depth: int,
    seed: int,
    thread_count: Optional[int],
    variant: str,
    as_json: bool,
) -> None:
    from gammon.cli.position_argument import read_position_argument

    position = read_position_argument(position_tokens, variant).position

    from gammon.engine.rollout import RolloutEvaluator
    from gammon.engine.search import Engine

    evaluator = RolloutEvaluator(depth, seed, thread_count)
    if not position.dice:
        with _track_rollout(trial_count) as (cancel_event, report_trials):
            decision = evaluator.evaluate_cube(
                position,
                trial_count,
                cancel_event,
                lambda partial_result: report_trials(partial_result.trial_count),
            )
        _print_cube_decision(decision, as_json)
        return
    ranked_candidates = Engine().rank_plays(position, min_searched_count=play_count)
    with _track_rollout(trial_count) as (cancel_event, report_trials):
        candidates = evaluator.evaluate_plays(
            position,
            [candidate.board for candidate in ranked_candidates[:play_count]],
            trial_count,
            cancel_event,
            lambda partial_result: report_trials(partial_result[0].trial_count),
        )
    _print_candidates(
        position, sorted(candidates, key=lambda candidate: -candidate.equity), as_json
    )


@contextlib.contextmanager
def _track_rollout(trial_count: int) -> Iterator[tuple[threading.Event, Callable[[int], None]]]:
    """Yield an event that Ctrl+C sets, and a callback that shows the completed trials."""
    cancel_event = threading.Event()
    previous_handler = signal.signal(signal.SIGINT, lambda *_: cancel_event.set())
    try:
        with show_progress_bar(gettext("Rolling out")) as report_progress:
            yield cancel_event, lambda completed_count: report_progress(
                completed_count, trial_count
            )
    except CancelledError:
        raise click.Abort from None
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def _print_candidates(position: Position, candidates: list[Candidate], as_json: bool) -> None:
    def format_move(candidate: Candidate) -> str:
        return format_play(find_steps(position.turn, candidate.board) or ())

    if as_json:
        with use_source_language():
            plays = [
                {
                    "move": format_move(candidate),
                    "equity": candidate.equity,
                    "standard_error": candidate.standard_error,
                    "probabilities": candidate.probabilities.to_json(),
                }
                for candidate in candidates
            ]
        print_json({"trials": candidates[0].trial_count, "plays": plays})
        return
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
            format_move(candidate),
            f"{candidate.equity:+.4f}",
            f"{candidate.standard_error:.4f}",
            f"{candidates[0].equity - candidate.equity:.4f}",
            _format_wins(candidate.probabilities),
            _format_wins(candidate.probabilities.swap_sides()),
        )
        for candidate in candidates
    ]
    print_table(headings, rows, "")
    _print_trial_count(candidates[0].trial_count)


def _print_cube_decision(decision: CubeDecision, as_json: bool) -> None:
    no_double = decision.no_double, decision.no_double_standard_error
    double_take = decision.double_take, decision.double_take_standard_error
    if as_json:
        print_json(
            {
                "trials": decision.trial_count,
                "no_double": {"equity": no_double[0], "standard_error": no_double[1]},
                "double_take": {"equity": double_take[0], "standard_error": double_take[1]},
                "double_pass": {"equity": decision.double_pass, "standard_error": 0.0},
                "double": decision.should_double,
                "take": decision.should_take,
                "probabilities": decision.probabilities.to_json(),
            }
        )
        return
    actions = [(gettext("No double"), *no_double)]
    if decision.can_double:
        actions.append((gettext("Double, take"), *double_take))
        actions.append((gettext("Double, pass"), decision.double_pass, 0.0))
    rows = [
        (title, f"{equity:+.4f}", f"{standard_error:.4f}")
        for title, equity, standard_error in actions
    ]
    print_table([gettext("Action"), gettext("Equity"), gettext("Standard error")], rows, "")
    _print_trial_count(decision.trial_count)
    message = gettext("Win {wins}, lose {losses}; gammons and backgammons are in brackets.")
    probabilities = decision.probabilities
    click.echo(
        message.format(
            wins=_format_wins(probabilities), losses=_format_wins(probabilities.swap_sides())
        )
    )
    click.echo(_describe_cube_action(decision))


def _describe_cube_action(decision: CubeDecision) -> str:
    if not decision.can_double:
        return gettext("There is no cube decision here.")
    messages = {
        (True, True): gettext("Right action: double, take."),
        (True, False): gettext("Right action: double, pass."),
        (False, True): gettext("Right action: no double, take."),
        (False, False): gettext("Right action: too good to double, pass."),
    }
    return messages[decision.should_double, decision.should_take]


def _format_wins(probabilities: Probabilities) -> str:
    gammon_probability, backgammon_probability = (
        probabilities.win_gammon,
        probabilities.backgammon_win,
    )
    return f"{probabilities.win:.1%} ({gammon_probability:.1%}, {backgammon_probability:.1%})"


def _print_trial_count(trial_count: int) -> None:
    message = ngettext("{count} trial of each.", "{count} trials of each.", trial_count)
    click.echo("\n" + message.format(count=trial_count))


COMMANDS = (serve_protocol, roll_out_position, compile_engine)
