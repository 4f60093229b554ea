"""Renames the selected player, merges it into another, or reverses a merge."""

import tkinter as tk
from typing import Callable, Optional

from gammon.events.base import MAX_NAME_LENGTH
from gammon.i18n import gettext
from gammon.play.profile import merge_players, rename_player, unmerge_player
from gammon.projections.profile import COMPUTER, PlayerRegistry
from gammon.ui.context import AppContext
from gammon.ui.screen import create_right_frame, pack_horizontally
from gammon.ui.widgets.basic import get_background_colour
from gammon.ui.widgets.controls import Button, Dropdown, Entry


def sort_player_names(players: PlayerRegistry) -> dict[str, str]:
    return dict(sorted(players.names.items(), key=lambda item: item[1].casefold()))


class PlayerTools(tk.Frame):
    def __init__(self, parent: tk.Misc, app: AppContext, on_change: Callable[[], object]) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._app, self._on_change = app, on_change
        self._player: Optional[str] = None
        self.name_entry = Entry(self, gettext("New name"), width=150, max_length=MAX_NAME_LENGTH)
        self.name_entry.bind_key("<Return>", self._rename_player)
        self._rename_button = Button(self, gettext("Rename"), self._rename_player)
        pack_horizontally(self.name_entry, self._rename_button)
        merge_frame = create_right_frame(self)
        self.target_menu = Dropdown(merge_frame, {"": ""}, self._update_buttons, width=170)
        self._merge_button = Button(merge_frame, gettext("Merge"), self._merge_player)
        self._unmerge_button = Button(merge_frame, gettext("Undo merge"), self._unmerge_player)
        pack_horizontally(self.target_menu, self._merge_button, self._unmerge_button)

    def set_player(self, player: Optional[str]) -> None:
        self._player = player
        names = sort_player_names(self._app.players)
        targets = {
            player_id: name
            for player_id, name in names.items()
            if player_id not in (player, COMPUTER)
        }
        self.target_menu.set_options({"": gettext("Merge into...")} | targets)
        self._update_buttons()

    def _update_buttons(self) -> None:
        player = self._player
        self._rename_button.set_enabled(player)
        self._merge_button.set_enabled(player and player != COMPUTER and self.target_menu.value)
        self._unmerge_button.set_enabled(player and self._app.players.get_merged_names(player))

    def _rename_player(self) -> None:
        if self._player:
            rename_player(self._app.log, self._app.players, self._player, self.name_entry.value)
            self.name_entry.set_value("")
            self._on_change()

    def _merge_player(self) -> None:
        assert self._player
        players, target = self._app.players, self.target_menu.value
        message = gettext("The games of {name} now count for {target}.").format(
            name=players.get_name(self._player), target=players.get_name(target)
        )
        merge_players(self._app.log, players, self._player, target)
        self._app.show_message(message)
        self.target_menu.set_value("")
        self._on_change()

    def _unmerge_player(self) -> None:
        """Reverse the latest merge into the selected player."""
        assert self._player
        *_, (player, name) = self._app.players.get_merged_names(self._player).items()
        unmerge_player(self._app.log, self._app.players, player)
        self._app.show_message(gettext("{name} is a separate player again.").format(name=name))
        self._on_change()
