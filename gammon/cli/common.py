"""Shared command helpers: opening the log, progress bars and output."""

import contextlib
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, Iterator, Literal, Optional, Sequence

import click

from gammon.garbage_collection import tune_garbage_collector
from gammon.i18n import gettext, gettext_noop
from gammon.rules.variants import VARIANTS

if TYPE_CHECKING:
    from gammon.events.log import EventLog

json_option = click.option("--json", "as_json", is_flag=True, help=gettext_noop("Print JSON."))
variant_option = click.option(
    "--variant", type=click.Choice(list(VARIANTS)), default="backgammon", show_default=True
)


def get_log_path() -> Path:
    """Return the path given by --db, or the default one."""
    from gammon.events.relocation import resolve_default_log_path

    path: Optional[Path] = click.get_current_context().obj
    return path or resolve_default_log_path()


def open_log(
    if_missing: Literal["create", "empty", "fail"], update_tables: bool = True
) -> "EventLog":
    """Open the log until the command exits. `if_missing` selects the missing-file behaviour."""
    tune_garbage_collector()
    from gammon.events.log import EventLog
    from gammon.events.storage import OpenMode
    from gammon.projections.tables import update_projections

    open_modes = {
        "create": OpenMode.CREATE,
        "empty": OpenMode.EMPTY_IF_MISSING,
        "fail": OpenMode.EXISTING,
    }
    path = get_log_path()
    was_missing = not (os.path.exists(path) and os.path.getsize(path))
    log = EventLog(path, open_modes[if_missing])
    click.get_current_context().call_on_close(log.close)
    if was_missing:
        if if_missing == "create":
            message = gettext("Started a new history at {path}.")
        else:
            message = gettext("There is no history at {path}.")
        click.echo(message.format(path=path), err=True)
    if update_tables:
        with show_progress_bar(gettext("Updating the tables")) as progress:
            update_projections(log, progress)
    return log


@contextlib.contextmanager
def show_progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a progress callback. The bar is drawn only on a terminal, from its first call on."""
    with contextlib.ExitStack() as exit_stack:
        progress_bars: list[Any] = []

        def report_progress(completed_count: int, total_count: int) -> None:
            if not progress_bars and total_count > 1 and sys.stderr.isatty():
                progress_bar: Any = click.progressbar(length=1000, label=label, file=sys.stderr)
                progress_bars.append(exit_stack.enter_context(progress_bar))
            for progress_bar in progress_bars:
                progress_bar.update(
                    1000 * completed_count // max(total_count, 1) - progress_bar.pos
                )

        yield report_progress
        report_progress(1, 1)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))


def print_table(
    headings: Sequence[object], rows: Sequence[Sequence[object]], empty_text: str
) -> None:
    """Strings are aligned left and numbers right. tabulate takes 0.6 s for 10,000 rows."""
    if not rows:
        click.echo(empty_text)
        return
    text_rows = [list(map(str, row)) for row in (headings, *rows)]
    column_widths = [max(map(len, column)) for column in zip(*text_rows)]
    text_rows.insert(1, ["-" * width for width in column_widths])
    line_format = "  ".join(
        f"%{'-' if isinstance(cell, str) else ''}{width}s"
        for cell, width in zip(rows[0], column_widths)
    )
    click.echo("\n".join((line_format % tuple(row)).rstrip() for row in text_rows))
