"""The About screen: version, data paths and keyboard shortcuts."""

import platform

from gammon import __version__
from gammon.events.backups import get_backup_directory
from gammon.i18n import gettext, pgettext
from gammon.paths import get_error_log_path
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.screen import Screen
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card
from gammon.ui.widgets.controls import SegmentedButton
from gammon.ui.widgets.table import Cell, Column, Table


def list_shortcuts() -> dict[str, dict[str, str]]:
    """Return the action of each key, by the title of its page."""
    return {
        gettext("At the board"): {
            "R": gettext("Roll, or pick up the dice"),
            "1 ... 6, Backspace": gettext("Enter a real die; take the roll back"),
            "S": gettext("Swap the dice"),
            "D": pgettext("shortcut", "Double"),
            "Ctrl+T, Ctrl+P, Ctrl+B": gettext("Take, refuse or beaver a double"),
            "U, Y": gettext("Undo and redo; also Ctrl+Z and Ctrl+Y"),
            "H, Enter": gettext("Show a hint, then play it"),
            "P": gettext("Pause the clock, or go on"),
            "N": gettext("The next game, once this one has ended"),
            gettext("Left, Right"): gettext("Go round the checkers and points that you can choose"),
        },
        gettext("Everywhere"): {
            "Tab, Shift+Tab": gettext("Go to the next or previous control, point or move"),
            gettext("Enter, Space"): gettext("Press it; on a menu, go to its next value"),
            gettext("Left, Right"): gettext("Sort a table, or change a menu"),
            "Page Up, Page Down": gettext("Move through a list by pages"),
            "Esc": gettext("Cancel, or go back"),
            "Ctrl+C": gettext("Copy the position as an XGID"),
            "Ctrl+1 ... Ctrl+9, Ctrl+0": gettext("Go to a screen"),
            "F1": gettext("This page"),
        },
        gettext("Review"): {
            gettext("Arrow keys"): gettext("Back and forward"),
            "Home, End": gettext("The start and the end of the game"),
            "N, P": gettext("The next and the previous mistake"),
            "Shift+N, Shift+P": gettext("The next and the previous game"),
            "F": gettext("Flip the board"),
            "C": gettext("Correct this turn"),
            "Ctrl+S": gettext("Save the position to a collection"),
            "Ctrl+Shift+C": gettext("Copy the position with its analysis as text"),
        },
        pgettext("keys", "Analysis"): {
            "T": gettext("Show or hide the table"),
            "A": gettext("Show the position after the selected play"),
            gettext("Space, Ctrl+click"): gettext("Select more plays"),
            "E": gettext("Search deeper"),
            "O": gettext("Roll out, or extend a rollout"),
            "X": gettext("The map of the next roll"),
            "W": gettext("The best play or cube action at every score"),
            "M": gettext("Equity or match-winning chances"),
        },
        gettext("Position"): {
            "0 ... 9": gettext("Set the number of checkers on the focused point"),
            "Enter, Delete": gettext("Add or remove a checker"),
            "Ctrl+V": gettext("Paste an XGID or a GNUBG ID"),
        },
        pgettext("keys", "Transcription"): {
            "1 ... 6": gettext("Two digits are a roll, which also accepts the selected play"),
            gettext("Up, Down, or 13/7"): gettext("Choose another play"),
            "Enter": gettext("Accept the selected play"),
            "D, T, P, B, R": gettext("Double, take, pass, beaver, resign"),
            "I": gettext("An illegal play stood"),
            "S": gettext("The other player starts"),
            gettext("Left, Right"): gettext("Back and forward"),
            "Insert, Delete": gettext("Insert or delete a turn"),
            "Backspace": gettext("Erase the last character, roll or action"),
            "Ctrl+Z": gettext("Undo the correction"),
        },
    }


class AboutScreen(Screen):
    section = ScreenId.ABOUT

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.create_heading(gettext("About"))
        card, content = create_card(self, f"Gammon {__version__}")
        card.pack(fill="x", pady=(0, scale_pixels(12)))
        history_path = app.path.absolute()
        description = gettext(
            "Backgammon and long narde, made by the Gammon project. It is free, needs no "
            "registration and never uses the network. The Russian text is model-translated. The "
            "backgammon match equity table is Kazaross-XG2, by Neil Kazaross."
        )
        paths_text = gettext(
            "Your history: {history}\nDaily backups: {backups}\nUnexpected errors: {errors}"
        ).format(
            history=history_path,
            backups=get_backup_directory(history_path),
            errors=get_error_log_path(),
        )
        self.text = Label(content, f"{description}\n\n{paths_text}", wrap=True)
        self.text.pack(fill="x", padx=scale_pixels(2))
        card, content = create_card(self, gettext("Keys"))
        card.pack(fill="both", expand=True)
        titles = {title: title for title in list_shortcuts()}
        self._page_selector = SegmentedButton(content, titles, next(iter(titles)), self._show_keys)
        self._page_selector.pack(anchor="w", pady=(0, scale_pixels(8)))
        self.key_table: Table[tuple[str, str]] = Table(
            content,
            [
                Column("", lambda row: Cell(_format_keys(row[0]), is_bold=True)),
                Column("", lambda row: Cell(row[1]), min_width=200),
            ],
        )
        self.key_table.pack(fill="both", expand=True)
        self._show_keys()

    def _show_keys(self) -> None:
        self.key_table.set_rows(list(list_shortcuts()[self._page_selector.value].items()))


def _format_keys(keys: str) -> str:
    return keys.replace("Ctrl", "Cmd") if platform.system() == "Darwin" else keys
