"""The commands hint, analyse and mistakes."""

from typing import TYPE_CHECKING, Any, Optional

import click

from gammon.analysis.position_types import POSITION_TYPES
from gammon.cli.analysis_rollout import roll_out_position
from gammon.cli.common import json_option, open_log, print_json, show_progress_bar, variant_option
from gammon.engine.results import MASTER_DEPTH, MAX_DEPTH
from gammon.errors import GammonError
from gammon.i18n import gettext, gettext_noop, ngettext
from gammon.rules.variants import VARIANTS

if TYPE_CHECKING:
    from gammon.events.log import EventLog

depth_option = click.option(
    "--depth",
    type=click.IntRange(0, MAX_DEPTH),
    default=MASTER_DEPTH,
    show_default=True,
    help=gettext_noop("How far to look ahead."),
)


# An XGID without its prefix begins with a dash, which must not be read as an option.
@click.command(
    "hint",
    context_settings={"ignore_unknown_options": True},
    help=gettext_noop("Rank the plays, or give the cube action, for an XGID or a GNUBG ID."),
)
@click.argument("position_tokens", metavar="POSITION", nargs=-1, required=True)
@depth_option
@click.option(
    "--plays",
    "play_count",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    help=gettext_noop("How many plays to list."),
)
@variant_option
@json_option
def print_hint(
    position_tokens: tuple[str, ...], depth: int, play_count: int, variant: str, as_json: bool
) -> None:
    from gammon.cli.position_argument import read_position_argument

    record = read_position_argument(position_tokens, variant)

    from gammon.analysis.positions import analyse_position
    from gammon.cli.analysis_output import build_hint_json
    from gammon.engine.search import Engine
    from gammon.text.advice import explain_position
    from gammon.text.position_text import format_analysis_table

    analysis = analyse_position(Engine(), record.position, depth, play_count=play_count)
    if as_json:
        print_json(build_hint_json(analysis, record.is_doubled))
    else:
        click.echo(format_analysis_table(analysis, record.is_doubled))
        click.echo(f"\n{explain_position(analysis, record.is_doubled)}")


@click.command("analyse", help=gettext_noop("Find the errors, luck and ratings of a match."))
@click.argument("match_id", metavar="[ID]", required=False)
@click.option(
    "--all", "analyses_all", is_flag=True, help=gettext_noop("Analyse every game not yet analysed.")
)
@depth_option
@click.option(
    "--threads",
    "thread_count",
    type=click.IntRange(1),
    help=gettext_noop("How many cores --all uses; by default every one."),
)
@json_option
def analyse_matches(
    match_id: Optional[str],
    analyses_all: bool,
    depth: int,
    thread_count: Optional[int],
    as_json: bool,
) -> None:
    if (match_id is not None) == analyses_all:
        raise click.UsageError(gettext("Give either the id of a match or --all."))
    log = open_log("fail")
    if match_id is None:
        _analyse_archive(log, depth, thread_count, as_json)
    else:
        _analyse_one_match(log, match_id, depth, as_json)


@click.command(
    "mistakes", help=gettext_noop("List the mistakes of all analysed games, worst first.")
)
@click.option("--player", "player_name", help=gettext_noop("Only this player's."))
@click.option("--kind", "category", type=click.Choice(["checker", "cube"]))
@click.option(
    "--min-loss",
    type=click.FloatRange(0),
    help=gettext_noop("The least equity lost; by default that of a doubtful play, 0.03."),
)
@click.option("--position-type", type=click.Choice(POSITION_TYPES))
@click.option("--variant", type=click.Choice(list(VARIANTS)))
@click.option(
    "--period", type=click.Choice(["all", "today", "week", "month", "year"]), default="all"
)
@click.option(
    "--limit", type=click.IntRange(1, 10**9), help=gettext_noop("List at most this many.")
)
@json_option
def list_mistakes(
    player_name: Optional[str],
    min_loss: Optional[float],
    limit: Optional[int],
    as_json: bool,
    **options: Any,
) -> None:
    from gammon.analysis.batch import list_pending_games
    from gammon.analysis.mistakes import MistakeFilter, search_mistakes
    from gammon.analysis.ratings import DOUBTFUL_THRESHOLD
    from gammon.cli.analysis_output import build_mistakes_json, print_mistakes
    from gammon.projections.profile import PlayerRegistry
    from gammon.projections.results import GameFilter

    log = open_log("empty")
    players = PlayerRegistry(log)
    player = None if player_name is None else players.find_player(player_name)
    if player_name is not None and player is None:
        raise GammonError(gettext("No player is called {name}.").format(name=player_name))
    mistake_filter = MistakeFilter(
        player=player,
        category=options["category"],
        min_loss=DOUBTFUL_THRESHOLD if min_loss is None else min_loss,
        position_type=options["position_type"],
        games=GameFilter(variant=options["variant"], period=options["period"]),
    )
    mistakes = search_mistakes(log, players, mistake_filter, limit)
    if as_json:
        print_json(build_mistakes_json(mistakes, players))
        return
    print_mistakes(mistakes, players)
    if pending_count := len(list_pending_games(log, min_depth=0)):
        message = ngettext(
            "{count} game is waiting for `gammon analyse --all`.",
            "{count} games are waiting for `gammon analyse --all`.",
            pending_count,
        )
        click.echo(message.format(count=pending_count), err=True)


def _analyse_one_match(log: "EventLog", id_prefix: str, depth: int, as_json: bool) -> None:
    from gammon.analysis.batch import analyse_match
    from gammon.cli.analysis_output import build_match_json, print_match_report
    from gammon.projections.history import find_match
    from gammon.projections.profile import PlayerRegistry
    from gammon.projections.timeline import Timeline

    timeline = Timeline.load_match(log, find_match(log, id_prefix))
    with show_progress_bar(gettext("Analysing")) as report_progress:
        analyse_match(log, timeline, depth, report_progress)
    if as_json:
        print_json(build_match_json(log, timeline, PlayerRegistry(log)))
    else:
        print_match_report(log, timeline, PlayerRegistry(log))


def _analyse_archive(
    log: "EventLog", depth: int, thread_count: Optional[int], as_json: bool
) -> None:
    from gammon.analysis.batch import BatchOptions, analyse_archive
    from gammon.cli.analysis_output import build_match_json
    from gammon.processes import count_cores
    from gammon.projections.profile import PlayerRegistry
    from gammon.projections.timeline import Timeline

    with show_progress_bar(gettext("Analysing")) as report_progress:
        batch_result = analyse_archive(
            log, BatchOptions(thread_count or count_cores(), depth), report_progress
        )
    if as_json:
        players = PlayerRegistry(log)
        match_ids = sorted({game.match_id for game in batch_result.analysed_games})
        timelines = (Timeline.load_match(log, match_id) for match_id in match_ids)
        print_json([build_match_json(log, timeline, players) for timeline in timelines])
    else:
        game_count = len(batch_result.analysed_games)
        message = ngettext("Analysed {count} game.", "Analysed {count} games.", game_count)
        click.echo(message.format(count=game_count))
    if batch_result.errors:
        template = gettext("Match {id} could not be analysed: {cause}")
        error_lines = (
            template.format(id=game.match_id, cause=cause)
            for game, cause in batch_result.errors.items()
        )
        raise GammonError("\n".join(dict.fromkeys(error_lines)))


COMMANDS = (print_hint, roll_out_position, analyse_matches, list_mistakes)
