"""Players and settings, projected from the PLAYERS and SETTINGS streams."""

import unicodedata
from typing import Any, Optional

from pydantic import ValidationError

from gammon.events.log import EventLog
from gammon.events.match_config import MatchConfig
from gammon.events.profile import (
    PLAYERS,
    SETTINGS,
    PlayerNamed,
    PlayersMerged,
    PlayerUnmerged,
    SettingChanged,
    SettingsChanged,
)
from gammon.events.settings import Settings
from gammon.i18n import gettext, gettext_noop

COMPUTER = "computer"
_COMPUTER_NAME = gettext_noop("Computer")


def fold_name(name: str) -> str:
    """Return a key that is equal for names that differ only in case, composition or spacing."""
    folded_name = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    # Turkish pairs I with a dotless i, and i with a dotted I.
    folded_name = folded_name.replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")
    folded_name = folded_name.replace("i\N{COMBINING DOT ABOVE}", "i")
    return " ".join(unicodedata.normalize("NFC", folded_name).split())


class PlayerRegistry:
    """The players' names and merges, as of the last `load_new_events`."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self._version = 0
        self._merge_targets: dict[str, str] = {}
        self._merged_names: dict[str, str] = {}
        self._ids_by_folded_name: dict[str, list[str]] = {}  # former names too; never COMPUTER
        self._names = {COMPUTER: _COMPUTER_NAME}
        self.load_new_events()

    @property
    def names(self) -> dict[str, str]:
        """The name of each player that is not merged into another, by id."""
        return self._names | {COMPUTER: self.get_name(COMPUTER)}

    def load_new_events(self) -> "PlayerRegistry":
        stored_events = self._log.read_stream(PLAYERS, self._version, skips_corrupt_events=True)
        for self._version, _, event in stored_events:
            if isinstance(event, PlayerNamed):
                self._apply_name(event.player, event.name)
            elif isinstance(event, PlayersMerged) and self.resolve_id(event.into) != event.player:
                self._merge_targets[event.player] = event.into
                self._merged_names.setdefault(
                    event.player, self._names.pop(event.player, event.player)
                )
            elif isinstance(event, PlayerUnmerged) and event.player in self._merge_targets:
                del self._merge_targets[event.player]
                self._names[event.player] = self._merged_names.pop(event.player)
        return self

    def resolve_id(self, player: str) -> str:
        """Return the canonical id of `player`, after any merges."""
        while player in self._merge_targets:
            player = self._merge_targets[player]
        return player

    def get_aliases(self, player: str) -> list[str]:
        """Return `player`, and every id that is merged into it."""
        return [
            player,
            *(alias for alias in self._merge_targets if self.resolve_id(alias) == player),
        ]

    def get_merged_names(self, player: str) -> dict[str, str]:
        """Map each id that is merged into `player` to the name that it had."""
        return {alias: self._merged_names[alias] for alias in self.get_aliases(player)[1:]}

    def get_name(self, player: str) -> str:
        name = self._names.get(self.resolve_id(player), player)
        return gettext(name) if player == COMPUTER and name == _COMPUTER_NAME else name

    def get_player_names(self, config: MatchConfig) -> tuple[str, str]:
        """Return the names of White and Black."""
        white, black = config.seats
        return self.get_name(white.player), self.get_name(black.player)

    def find_player(self, name: str) -> Optional[str]:
        """Return the id of the player whose current name is `name`, preferring an exact match."""
        candidates = self._list_current_players(name)
        if fold_name(name) in map(fold_name, (self._names[COMPUTER], self.get_name(COMPUTER))):
            candidates.insert(0, COMPUTER)
        return self._select_exact_match(candidates, name) if candidates else None

    def find_imported_player(self, name: str) -> Optional[str]:
        """Return the id of the player with the current or former `name`; never COMPUTER.

        A merged player keeps its own id, so that undoing the merge also returns later imports.
        """
        if candidates := self._list_current_players(name):
            return self._select_exact_match(candidates, name)
        former_player_ids = self._ids_by_folded_name.get(fold_name(name))
        return former_player_ids[-1] if former_player_ids else None

    def list_equivalent_players(self, player: str) -> list[str]:
        """Return the ids of the other players with the same `fold_name` key as `player`."""
        return sorted(set(self._list_current_players(self.get_name(player))) - {player})

    def _select_exact_match(self, candidates: list[str], name: str) -> str:
        return min(candidates, key=lambda player: self.get_name(player) != name)

    def _list_current_players(self, name: str) -> list[str]:
        folded_name = fold_name(name)
        return [
            player
            for player in self._ids_by_folded_name.get(folded_name, ())
            if player in self._names and fold_name(self._names[player]) == folded_name
        ]

    def _apply_name(self, player: str, name: str) -> None:
        (self._merged_names if player in self._merge_targets else self._names)[player] = name
        if player != COMPUTER:
            self._ids_by_folded_name.setdefault(fold_name(name), []).append(player)


def load_settings(log: EventLog) -> Settings:
    """Return the stored settings. An unknown name or an invalid value is ignored."""
    values: dict[str, Any] = {}
    for _, _, event in log.read_stream(SETTINGS, skips_corrupt_events=True):
        if isinstance(event, SettingChanged):
            values[event.name] = event.value
        elif isinstance(event, SettingsChanged):
            values = dict(event.settings)
    try:
        return Settings.parse_obj(values)
    except ValidationError as error:
        invalid_names = {field_error["loc"][0] for field_error in error.errors()}
        return Settings(**{name: values[name] for name in values if name not in invalid_names})
