"""The About screen: version, data paths and keyboard shortcuts."""

import platform

from gammon import __version__
from gammon.events.backups import get_backup_directory
from gammon.i18n import gettext, pgettext
from gammon.paths import get_error_log_path
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.screen import Screen
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Article, Label, create_card


def format_shortcut_list() -> str:
    """Return `Article` text: headings, and a key and its action on each line."""
    sections = {
        gettext("Everywhere"): {
            "Tab, Shift+Tab": gettext("Go to the next or previous control, point or move"),
            gettext("Enter, Space"): gettext("Press it; on a menu, go to its next value"),
            "Ctrl+1 ... Ctrl+9, Ctrl+0": gettext("Go to a screen"),
            gettext("Left, Right"): gettext("Sort a table, or change a menu"),
            "F1": gettext("This page"),
        },
        gettext("At the board"): {
            gettext("Left, Right"): gettext("Go round the checkers and points that you can choose"),
            "R": gettext("Roll, or pick up the dice"),
            "D": pgettext("shortcut", "Double"),
            "U, Ctrl+Z": gettext("Undo"),
            "Y, Ctrl+Y": gettext("Redo"),
            "H, Enter": gettext("Show a hint, then play it"),
            "S": gettext("Swap the dice"),
            "N": gettext("The next game, once this one has ended"),
            "Escape": gettext("Put the selected checker down"),
            "Ctrl+C, Ctrl+V": gettext("Copy the position as an XGID; paste an id into Position"),
        },
        gettext("In review"): {
            gettext("Left, Right"): gettext("Back and forward"),
            "Home, End": gettext("The start and the end of the game"),
            "N, P": gettext("The next and the previous mistake"),
            "Shift+N, Shift+P": gettext("The next and the previous game"),
            "F": gettext("Flip the board"),
            "Ctrl+S": gettext("Save the position to a collection"),
            "Ctrl+Shift+C": gettext("Copy the position with its analysis as text"),
        },
        gettext("In the analysis panel"): {
            "T": gettext("Show or hide the table"),
            "A": gettext("Show the position after the selected play"),
            gettext("Space, Ctrl+click"): gettext("Select more plays"),
            "E": gettext("Search deeper"),
            "O": gettext("Roll out, or extend a rollout"),
            "X": gettext("The map of the next roll"),
            "W": gettext("The cube action at every score"),
            "M": gettext("Equity or match-winning chances"),
        },
        gettext("In Position"): {
            "0 ... 9": gettext("Set the number of checkers on the focused point"),
            "Enter, Delete": gettext("Add or remove a checker"),
        },
    }
    lines = []
    for title, shortcuts in sections.items():
        lines += [f"# {title}", *(f"{keys}\t{action}" for keys, action in shortcuts.items())]
    text = "\n".join(lines)
    return text.replace("Ctrl", "Cmd") if platform.system() == "Darwin" else text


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
        shortcut_list = Article(content)
        shortcut_list.set_text(format_shortcut_list())
        shortcut_list.pack(fill="both", expand=True)
