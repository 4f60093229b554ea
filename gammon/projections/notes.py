"""The note on a move, as a set of revisions. The union of two copies loses and repeats no text."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Iterable, NamedTuple, Optional

from gammon.events.base import MAX_MERGED_NOTE_LENGTH, MAX_NOTE_LENGTH
from gammon.events.match import NoteWritten

_ID_LENGTH = 16


class Revision(NamedTuple):
    text: str  # empty: the note was deleted
    replaces: tuple[str, ...]  # revision ids

    def compute_id(self) -> str:
        """Return a digest that includes `replaces`, so a text that is typed again is new."""
        return hashlib.sha256(json.dumps(self).encode()).hexdigest()[:_ID_LENGTH]


@dataclass(frozen=True)
class Note:
    revisions: tuple[tuple[str, Revision], ...] = ()  # each with its id, oldest first

    @cached_property
    def current_ids(self) -> tuple[str, ...]:
        """The ids of the revisions that no other replaces."""
        replaced_ids = {id_ for _, revision in self.revisions for id_ in revision.replaces}
        return tuple(sorted(dict(self.revisions).keys() - replaced_ids))

    @cached_property
    def text(self) -> str:
        """The current revisions, joined. A line that several share or extend appears once."""
        revisions = dict(self.revisions)
        texts = sorted(filter(None, (revisions[id_].text for id_ in self.current_ids)))
        if len(texts) == 1:
            return texts[0]
        extended_lines = {
            line for id_ in self.current_ids for line in self._find_extended_lines(id_)
        }
        lines: list[str] = []
        for text in texts:
            known_lines = set(filter(None, lines)) | extended_lines
            lines += [line for line in text.split("\n") if line not in known_lines]
        return "\n".join(lines)

    @property
    def max_length(self) -> int:
        """The limit for an edit of `text`, which merging can take past the usual limit."""
        return MAX_NOTE_LENGTH if len(self.text) <= MAX_NOTE_LENGTH else MAX_MERGED_NOTE_LENGTH

    def add_revision(self, text: str, replaces: Optional[Iterable[str]] = None) -> "Note":
        """Return the note with `text` in place of `replaces`, by default of its whole text."""
        revision = Revision(text, self.current_ids if replaces is None else tuple(replaces))
        return self.merge_note(Note(((revision.compute_id(), revision),)))

    def merge_note(self, other: "Note") -> "Note":
        return Note(tuple(dict(self.revisions + other.revisions).items()))

    def list_comment_events(self, text: str, at: int) -> list[NoteWritten]:
        """Return the events that add a file's comment `text`, unless the note has ever held it."""
        known_lines = {line for _, revision in self.revisions for line in revision.text.split("\n")}
        if known_lines.issuperset(filter(None, text.split("\n"))):
            return []
        return [NoteWritten(at=at, text=text, replaces=())]

    def _find_extended_lines(self, revision_id: str) -> set[str]:
        """Return the lines of the ancestors of `revision_id` that it has only in a longer form."""
        revisions, ancestor_ids = dict(self.revisions), {revision_id}
        old_lines: set[str] = set()
        for id_, revision in reversed(self.revisions):
            if id_ in ancestor_ids:
                ancestor_ids.update(revision.replaces)
                old_lines.update(filter(None, revision.text.split("\n")))
        lines = revisions[revision_id].text.split("\n")
        return {
            old_line
            for old_line in old_lines.difference(lines)
            if any(line.startswith(old_line) for line in lines)
        }
