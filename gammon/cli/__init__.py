"""The `gammon` command. Each command imports what it needs when it runs."""

import io
import os
import sys
from pathlib import Path
from typing import Optional

import click

from gammon import __version__
from gammon.cli import analysis, engine, exchange, maintenance, records, simulate, train
from gammon.cli.common import get_log_path
from gammon.cli.language import TranslatedGroup
from gammon.errors import GammonError
from gammon.i18n import gettext_noop


def store_log_path(context: click.Context, _: click.Parameter, path: Optional[Path]) -> None:
    context.obj = path


@click.group(
    cls=TranslatedGroup,
    invoke_without_command=True,
    help=gettext_noop("Backgammon and long narde. Without a command, opens the window."),
)
@click.option(
    "--db",
    "log_path",
    envvar="GAMMON_DB",
    type=click.Path(dir_okay=False, path_type=Path),
    is_eager=True,
    callback=store_log_path,
    expose_value=False,
    help=gettext_noop("The history file to use, instead of the one in your data folder."),
)
@click.version_option(__version__, prog_name="Gammon")
@click.pass_context
def gammon(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        from gammon.ui.start import run_window

        run_window(get_log_path())


for _module in (records, exchange, analysis, engine, simulate, train, maintenance):
    for _command in _module.COMMANDS:
        gammon.add_command(_command)


def main() -> None:
    # Idle BLAS threads busy-wait, and the matrices are too small to benefit from multithreading.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        gammon(prog_name="gammon")
    except GammonError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename or 'Gammon'}: {error.strerror}.")
