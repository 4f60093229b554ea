"""The result of an import: counts, failures and warnings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Literal, NamedTuple, Optional

from gammon.errors import GammonError
from gammon.i18n import gettext, ngettext
from gammon.rules.position_record import PositionRecord

FailureKind = Literal["access", "format", "content"]

MAX_MESSAGE_COUNT = 20  # for one file


class ImportProgress(NamedTuple):
    path: Path
    file_index: int
    file_count: int
    percentage: int  # of the whole import


ProgressListener = Callable[[ImportProgress], object]


@dataclass
class FileReport:
    path: Path
    failure: str = ""
    failure_kind: FailureKind = "content"
    encoding: Optional[str] = None  # assumed or requested, if its text is not Unicode
    messages: list[str] = field(default_factory=list)
    omitted_message_count: int = 0

    def add_message(self, message: str) -> None:
        if message in self.messages:
            return
        if len(self.messages) < MAX_MESSAGE_COUNT:
            self.messages.append(message)
        else:
            self.omitted_message_count += 1

    def list_sentences(self) -> list[str]:
        if self.failure:
            return [self.failure]
        omitted_count = self.omitted_message_count
        omission_template = ngettext(
            "There is {count} more remark.", "There are {count} more remarks.", omitted_count
        )
        return self.messages + [omission_template.format(count=omitted_count)] * bool(omitted_count)


class FileRejectedError(GammonError):
    def __init__(self, cause: str, kind: FailureKind = "content") -> None:
        super().__init__(cause)
        self._kind = kind

    def create_report(self, path: Path) -> FileReport:
        return FileReport(path, str(self), self._kind)


@dataclass
class ImportReport:
    match_ids: list[str] = field(default_factory=list)  # of every match in the files, new or not
    positions: list[PositionRecord] = field(default_factory=list)  # likewise
    added_ids: list[str] = field(default_factory=list)
    updated_ids: list[str] = field(default_factory=list)
    known_count: int = 0  # of matches and positions
    position_count: int = 0  # new, or with a new note
    files: list[FileReport] = field(default_factory=list)  # with a failure or a message
    is_stopped: bool = False

    @property
    def failures(self) -> list[str]:
        return [f"{file.path}: {file.failure}" for file in self.files if file.failure]

    def list_lines(self) -> list[str]:
        return [f"{file.path}: {text}" for file in self.files for text in file.list_sentences()]

    @property
    def has_changes(self) -> bool:
        return bool(self.added_ids or self.updated_ids or self.position_count)

    @property
    def summary(self) -> str:
        added_count, updated_count = len(self.added_ids), len(self.updated_ids)
        position_count, failure_count = self.position_count, len(self.failures)
        clauses = [
            (
                ngettext("Imported {count} match", "Imported {count} matches", added_count),
                added_count,
            ),
            (ngettext("{count} updated", "{count} updated", updated_count), updated_count),
            (
                ngettext("{count} position saved", "{count} positions saved", position_count),
                position_count,
            ),
            (
                ngettext("{count} already here", "{count} already here", self.known_count),
                self.known_count,
            ),
            (
                ngettext("{count} file refused", "{count} files refused", failure_count),
                failure_count,
            ),
        ]
        counts_text = "; ".join(
            clause.format(count=f"{item_count:,}")
            for index, (clause, item_count) in enumerate(clauses)
            if item_count or index == 0
        )
        template = gettext("{counts}. The import was stopped.") if self.is_stopped else "{counts}."
        return template.format(counts=counts_text)
