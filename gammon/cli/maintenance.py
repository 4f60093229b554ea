"""The commands verify, rebuild, backup and restore."""

from pathlib import Path

import click

from gammon.cli.common import get_log_path, open_log, show_progress_bar
from gammon.errors import GammonError
from gammon.i18n import gettext, gettext_noop, ngettext

_file_argument = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))


@click.command(
    "verify", help=gettext_noop("Check the file, every event, every roll and the tables.")
)
def verify_history() -> None:
    from gammon.application.maintenance import find_integrity_errors

    log = open_log("fail", update_tables=False)
    with show_progress_bar(gettext("Verifying")) as progress:
        errors = list(find_integrity_errors(log, progress))
    if errors:
        raise GammonError("\n".join(errors))
    event_count = log.get_last_position()
    message = ngettext("{count:,} event is sound.", "All {count:,} events are sound.", event_count)
    click.echo(message.format(count=event_count))


@click.command("rebuild", help=gettext_noop("Rebuild the tables from the events."))
def rebuild_history() -> None:
    from gammon.application.maintenance import rebuild_tables

    log = open_log("fail", update_tables=False)
    with show_progress_bar(gettext("Rebuilding")) as progress:
        rebuild_tables(log, progress)
    event_count = log.get_last_position()
    message = ngettext(
        "Rebuilt the tables from {count:,} event.",
        "Rebuilt the tables from {count:,} events.",
        event_count,
    )
    click.echo(message.format(count=event_count))


@click.command(
    "backup",
    help=gettext_noop(
        "Write a consistent copy of the history, even while it is in use. "
        "FILE must be new, or an earlier copy of the same history."
    ),
)
@_file_argument
def back_up_history(file: Path) -> None:
    from gammon.events.backups import write_backup

    write_backup(open_log("fail", update_tables=False), file)
    click.echo(gettext("Wrote {path}.").format(path=file))


@click.command(
    "restore", help=gettext_noop("Replace the history with a backup, and keep the one it replaces.")
)
@_file_argument
def restore_history(file: Path) -> None:
    from gammon.events.backups import restore_backup

    path = get_log_path()
    replaced_path = restore_backup(file, path)
    click.echo(gettext("Restored {path} from {backup}.").format(path=path, backup=file))
    if replaced_path:
        click.echo(
            gettext("The history that it replaced is kept as {path}.").format(path=replaced_path)
        )


COMMANDS = (verify_history, rebuild_history, back_up_history, restore_history)
