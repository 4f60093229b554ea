"""The menu actions that rename a player, merge two players, and reverse a merge."""

from functools import partial
from typing import Callable

from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.play.profile import merge_players, normalise_name, rename_player, unmerge_player
from gammon.projections.profile import COMPUTER
from gammon.text.records import map_labels_to_players
from gammon.ui.context import AppContext
from gammon.ui.widgets.menu_button import MenuAction
from gammon.ui.widgets.prompt_bar import PromptBar


class PlayerActions:
    def __init__(self, app: AppContext, prompt: PromptBar, on_change: Callable[[], object]) -> None:
        self._app, self._prompt, self._on_change = app, prompt, on_change

    def list_actions(self, player: str) -> list[MenuAction]:
        return [
            MenuAction(gettext("Rename..."), partial(self._ask_new_name, player)),
            MenuAction(
                gettext("Merge into..."), partial(self._ask_target, player), player != COMPUTER
            ),
            *(
                MenuAction(
                    gettext("Undo the merge of {name}").format(name=name),
                    partial(self._unmerge_player, merged_player, name),
                )
                for merged_player, name in self._app.players.get_merged_names(player).items()
            ),
        ]

    def _ask_new_name(self, player: str) -> None:
        name = self._app.players.get_name(player)
        self._prompt.ask_name(
            gettext("New name"), gettext("Rename"), partial(self._rename_player, player), name
        )

    def _rename_player(self, player: str, name: str) -> None:
        players = self._app.players.load_new_events()
        target = players.find_player(normalise_name(name))
        if target and target != player and COMPUTER not in (player, target):
            question = gettext("There is already a player called {target}. Is {name} that person?")
            self._prompt.ask_confirmation(
                question.format(name=players.get_name(player), target=players.get_name(target)),
                gettext("Merge"),
                partial(self._merge_player, player, target),
            )
        else:
            rename_player(self._app.log, players, player, name)
            self._on_change()

    def _ask_target(self, player: str) -> None:
        players = self._app.players
        targets = {
            label: target
            for label, target in map_labels_to_players(players).items()
            if target not in (player, COMPUTER)
        }

        def merge_into(name: str) -> None:
            if not (target := targets.get(name) or players.find_player(name)):
                raise GammonError(gettext("No player is called {name}.").format(name=name))
            self._merge_player(player, target)

        text = gettext("Count the games of {name} for:").format(name=players.get_name(player))
        self._prompt.ask_name(text, gettext("Merge"), merge_into, get_names=targets.keys)

    def _merge_player(self, player: str, target: str) -> None:
        players = self._app.players
        message = gettext("The games of {name} now count for {target}.").format(
            name=players.get_name(player), target=players.get_name(target)
        )
        merge_players(self._app.log, players, player, target)
        self._app.show_message(message)
        self._on_change()

    def _unmerge_player(self, player: str, name: str) -> None:
        unmerge_player(self._app.log, self._app.players, player)
        self._app.show_message(gettext("{name} is a separate player again.").format(name=name))
        self._on_change()
