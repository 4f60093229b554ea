"""The simulate command."""

import sys
from pathlib import Path
from typing import Optional

import click

from gammon.cli.common import open_log, show_progress_bar, variant_option
from gammon.errors import GammonError
from gammon.i18n import gettext, gettext_noop
from gammon.rules.players import LEVELS, Level
from gammon.rules.variants import VariantName


@click.command(
    "simulate", help=gettext_noop("Have two computer players play single games into the log.")
)
@click.option(
    "--games",
    "game_count",
    type=click.IntRange(0),
    required=True,
    help=gettext_noop("How many games to play."),
)
@variant_option
@click.option(
    "--level",
    type=click.Choice(LEVELS),
    default="intermediate",
    show_default=True,
    help=gettext_noop("The level of both players."),
)
@click.pass_obj
def run_simulation(
    log_path: Optional[Path], game_count: int, variant: VariantName, level: Level
) -> None:
    if not log_path:
        raise GammonError(
            gettext("Give simulate a file of its own with --db, to keep your history clean.")
        )
    log = open_log("create")

    from gammon.play.computer import simulate_games  # imports numba

    with show_progress_bar(gettext("Playing")) as report_progress:
        match_ids = simulate_games(log, variant, level, game_count)
        for completed_count, match_id in enumerate(match_ids, 1):
            click.echo(match_id)
            if not sys.stdout.isatty():
                report_progress(completed_count, game_count)


COMMANDS = (run_simulation,)
