"""The command open."""

from pathlib import Path
from typing import Sequence

import click

from gammon.cli.common import get_log_path
from gammon.i18n import gettext_noop


@click.command(
    "open",
    help=gettext_noop("Import files and review their match, in the running window if any."),
)
@click.argument("file_paths", metavar="[FILE]...", nargs=-1, type=click.Path(path_type=Path))
def open_window(file_paths: Sequence[Path]) -> None:
    from gammon.ui.start import run_window

    run_window(get_log_path(), file_paths)


COMMANDS = (open_window,)
