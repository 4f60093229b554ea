"""The `import` and `export` commands."""

import sys
from pathlib import Path
from typing import Optional, Sequence

import click

from gammon.cli.common import open_log, show_progress_bar
from gammon.i18n import gettext, gettext_noop


class _FormatChoice(click.Choice):
    """Loads the writers only when `export` runs, so that other commands start quickly."""

    def __init__(self) -> None:
        self.case_sensitive = True

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from gammon.application.exporter import list_export_formats

        return [export_format.name for export_format in list_export_formats()]


@click.command(
    "import",
    help=gettext_noop("Import match and position files, or folders or ZIP archives of them."),
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option(
    "--encoding",
    metavar="NAME",
    help=gettext_noop("The code page of text that is not Unicode, such as cp1251 or cp1253."),
)
def import_files(paths: tuple[Path, ...], encoding: Optional[str]) -> None:
    from gammon.formats.decoding import normalise_encoding
    from gammon.importing.importer import import_paths

    encoding = normalise_encoding(encoding) if encoding else None
    log = open_log("create")
    with show_progress_bar(gettext("Importing")) as show_progress:
        report = import_paths(
            log, paths, lambda progress: show_progress(progress.percentage, 100), encoding
        )
    for line in report.list_lines():
        click.echo(line, err=True)
    click.echo(report.summary)
    sys.exit(bool(report.failures))


@click.command("export", help=gettext_noop("Write a match, or with --all every match, to a file."))
@click.argument("match_id", metavar="[ID]", required=False)
@click.option(
    "--all",
    "exports_all",
    is_flag=True,
    help=gettext_noop("Write every match in History to the folder given by --output."),
)
@click.option("-o", "--output", "output_path", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "format_name",
    type=_FormatChoice(),
    help=gettext_noop("The default goes by the output's extension, or else is mat."),
)
def export_matches(
    match_id: Optional[str],
    exports_all: bool,
    output_path: Optional[Path],
    format_name: Optional[str],
) -> None:
    from gammon.application import exporter
    from gammon.projections.history import find_match, list_matches

    if bool(match_id) == exports_all:
        raise click.UsageError(gettext("Give either a match's ID or --all."))
    if exports_all and not output_path:
        raise click.UsageError(gettext("--all needs a folder, given by --output."))
    log = open_log("fail")
    if match_id and output_path:
        exporter.save_match(log, find_match(log, match_id), output_path, format_name)
        return
    format_name = format_name or exporter.DEFAULT_FORMAT
    if match_id:
        click.echo(exporter.export_match(log, find_match(log, match_id), format_name), nl=False)
    elif output_path:
        match_ids = [row.id for row in list_matches(log)]
        with show_progress_bar(gettext("Exporting")) as progress:
            report = exporter.save_matches(log, match_ids, output_path, format_name, progress)
        for failure in report.failures:
            click.echo(failure, err=True)
        click.echo(report.summary)
        sys.exit(report.exported_count < len(match_ids))


COMMANDS = (import_files, export_matches)
