"""Offers to save typed text that the history has refused, before its widgets are destroyed."""

import tkinter as tk
from pathlib import Path
from tkinter import filedialog, messagebox

from gammon.files import write_text
from gammon.i18n import gettext
from gammon.ui.widgets.basic import iterate_descendants

PREVIEW_LENGTH = 300


class UnsavedTextHolder:
    """A mixin for a widget that can hold text which exists nowhere else."""

    def get_unsaved_text(self) -> str:
        raise NotImplementedError


def confirm_unsaved_text(root: tk.Tk) -> bool:
    """Return False unless all unsaved text has been written to a file or expressly discarded."""
    holders = [
        widget for widget in iterate_descendants(root) if isinstance(widget, UnsavedTextHolder)
    ]
    text = "\n\n".join(filter(None, (holder.get_unsaved_text() for holder in holders)))
    if not text:
        return True
    question = gettext("This text could not be stored in the history. Save it as a file?")
    should_save = messagebox.askyesnocancel(
        "Gammon", question, detail=text[:PREVIEW_LENGTH], parent=root
    )
    if not should_save:
        return should_save is not None
    path = filedialog.asksaveasfilename(parent=root, initialfile="notes.txt")
    if path:
        write_text(Path(path), text + "\n")
    return bool(path)
