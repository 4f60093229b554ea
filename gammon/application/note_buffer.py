"""Keeps each edited note until the log has stored it."""

from dataclasses import dataclass

from gammon.play.aggregate import MatchAggregate
from gammon.projections.notes import Note


@dataclass
class NoteDraft:
    match: MatchAggregate
    version: int
    seen_note: Note  # what `text` replaces; anything stored since is kept beside it
    text: str


class NoteBuffer:
    def __init__(self) -> None:
        self._pending_drafts: dict[tuple[str, int], NoteDraft] = {}

    @property
    def pending_texts(self) -> list[str]:
        return [draft.text for draft in self._pending_drafts.values()]

    def open_note(self, match: MatchAggregate, version: int) -> NoteDraft:
        """Return the draft that is waiting to be stored, or else one of the stored note."""
        note = match.timeline.get_note(version)
        stored_draft = NoteDraft(match, version, note, note.text)
        return self._pending_drafts.get((match.id, version), stored_draft)

    def set_text(self, draft: NoteDraft, text: str) -> None:
        draft.text = text
        self._pending_drafts[draft.match.id, draft.version] = draft

    def write_notes(self) -> None:
        """Try every pending note, then raise the first error. A refused note stays pending."""
        errors = []
        for key, draft in list(self._pending_drafts.items()):
            try:
                draft.seen_note = draft.match.write_note(draft.version, draft.text, draft.seen_note)
                del self._pending_drafts[key]
            except Exception as error:
                errors.append(error)
        if errors:
            raise errors[0]
