"""The `gammon` command. Each command imports what it needs when it runs."""

import io
import os
import sys
from pathlib import Path
from typing import Optional

import click

from gammon import __version__
from gammon.cli import analysis, engine, exchange, maintenance, records, simulate, train, window
from gammon.cli.language import TranslatedGroup
from gammon.errors import GammonError
from gammon.i18n import gettext_noop

WINDOW_PROGRAM_NAME = "gammon-window"


class MainGroup(TranslatedGroup):
    def resolve_command(
        self, context: click.Context, arguments: list[str]
    ) -> tuple[Optional[str], Optional[click.Command], list[str]]:
        """`gammon-window FILE...`, which a file manager runs, is `gammon open FILE...`."""
        if context.info_name == WINDOW_PROGRAM_NAME and arguments[0] not in self.commands:
            arguments = ["open", *arguments]
        return super().resolve_command(context, arguments)


def store_log_path(context: click.Context, _: click.Parameter, path: Optional[Path]) -> None:
    context.obj = path


@click.group(
    cls=MainGroup,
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
        context.invoke(window.open_window, file_paths=())


for _module in (window, records, exchange, analysis, engine, simulate, train, maintenance):
    for _command in _module.COMMANDS:
        gammon.add_command(_command)


def main(program_name: str = "gammon") -> None:
    # Idle BLAS threads busy-wait, and the matrices are too small to benefit from multithreading.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        gammon(prog_name=program_name)
    except GammonError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename or 'Gammon'}: {error.strerror}.")


def main_window() -> None:
    main(WINDOW_PROGRAM_NAME)
