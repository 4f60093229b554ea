"""Writes stored matches to files."""

import re
import threading
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Optional, Sequence

from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.files import write_text
from gammon.formats.record_builder import build_match_record, build_metadata
from gammon.formats.registry import MatchWriter, load_writers
from gammon.i18n import gettext, ngettext
from gammon.projections.profile import PlayerRegistry
from gammon.projections.tables import ProgressCallback
from gammon.projections.timeline import Timeline
from gammon.reports import transcript
from gammon.reports.html import writer as html_writer

DEFAULT_FORMAT = "mat"
LOSSLESS_FORMAT = "jsonl"
_MAX_FILE_NAME_PART_LENGTH = 30


class ExportFormat(NamedTuple):
    name: str
    title: str  # untranslated
    suffix: str


@dataclass
class ExportReport:
    output_directory: Path
    exported_count: int = 0
    failures: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        return ngettext(
            "Exported {count} match to {directory}.",
            "Exported {count} matches to {directory}.",
            self.exported_count,
        ).format(count=self.exported_count, directory=self.output_directory)


def list_export_formats() -> list[ExportFormat]:
    """Return the export formats, with DEFAULT_FORMAT first."""
    formats = [
        ExportFormat(writer.name, writer.title, writer.suffix)
        for writer in _load_writers().values()
    ]
    return sorted(formats, key=lambda export_format: export_format.name != DEFAULT_FORMAT)


def suggest_file_name(log: EventLog, match_id: str, suffix: str) -> str:
    """Return a name such as `2022-06-30_Ann_Bob.mat`."""
    timeline = Timeline.load_match(log, match_id)
    names = PlayerRegistry(log).get_player_names(timeline.state.config)
    return _format_file_stem(names, build_metadata(timeline).started) + suffix


def export_match(log: EventLog, match_id: str, format_name: str) -> str:
    return _get_writer(format_name).write_match(build_match_record(log, match_id))


def save_match(log: EventLog, match_id: str, path: Path, format_name: Optional[str] = None) -> None:
    """Without `format_name`, the suffix of `path` selects the format."""
    log.reject_overwrite(path)
    names_by_suffix = {writer.suffix: writer.name for writer in _load_writers().values()}
    suffix_format = names_by_suffix.get(path.suffix.lower(), DEFAULT_FORMAT)
    write_text(path, export_match(log, match_id, format_name or suffix_format))


def save_matches(
    log: EventLog,
    match_ids: Sequence[str],
    output_directory: Path,
    format_name: str,
    progress: Optional[ProgressCallback] = None,
    cancel_event: Optional[threading.Event] = None,
) -> ExportReport:
    """Write one file per match, falling back to JSON Lines if `format_name` cannot encode it."""
    writer, players = _get_writer(format_name), PlayerRegistry(log)
    report = ExportReport(output_directory)
    try:
        output_directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GammonError(
            gettext("Cannot create {path}: {cause}.").format(
                path=output_directory, cause=error.strerror
            )
        ) from error
    for completed_count, match_id in enumerate(match_ids):
        if cancel_event and cancel_event.is_set():
            break
        if progress:
            progress(completed_count, len(match_ids))
        try:
            record = build_match_record(log, match_id, players)
        except GammonError as error:
            report.failures.append(str(error))
            continue
        stem = _format_file_stem(record.names, record.metadata.started)
        try:
            suffix, text = writer.suffix, writer.write_match(record)
        except GammonError:
            lossless_writer = _get_writer(LOSSLESS_FORMAT)
            suffix, text = lossless_writer.suffix, lossless_writer.write_match(record)
            report.failures.append(
                gettext(
                    "A {suffix} file cannot hold match {match}, so it was written as JSON Lines."
                ).format(suffix=writer.suffix, match=stem)
            )
        # Two players can have several matches on one date, so the id keeps their files apart.
        write_text(output_directory / f"{stem}_{match_id}{suffix}", text)
        report.exported_count += 1
    return report


def _load_writers() -> dict[str, MatchWriter]:
    report_writers: list[MatchWriter] = [transcript.WRITER, html_writer.WRITER]
    return load_writers() | {writer.name: writer for writer in report_writers}


def _get_writer(format_name: str) -> MatchWriter:
    writers = _load_writers()
    if format_name not in writers:
        raise GammonError(
            gettext("There is no format {name}; choose one of {names}.").format(
                name=format_name, names=", ".join(writers)
            )
        )
    return writers[format_name]


def _format_file_stem(names: tuple[str, str], started: Optional[datetime]) -> str:
    parts = [re.sub(r"\W+", "-", name)[:_MAX_FILE_NAME_PART_LENGTH].strip("-") for name in names]
    return "_".join([f"{started:%Y-%m-%d}", *parts] if started else parts)
