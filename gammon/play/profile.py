"""Commands outside a game: players, settings, and removing a match."""

import secrets
import unicodedata
from typing import Callable, Optional

from gammon.errors import CommandRejectedError
from gammon.events.base import MAX_NAME_LENGTH, Event
from gammon.events.log import EventLog
from gammon.events.match import MatchRemoved, MatchRestored
from gammon.events.profile import (
    IMPORTS,
    PLAYERS,
    SETTINGS,
    MatchImported,
    PlayerNamed,
    PlayersMerged,
    PlayerUnmerged,
    SettingChanged,
)
from gammon.events.settings import Settings
from gammon.i18n import gettext
from gammon.projections.profile import COMPUTER, PlayerRegistry, load_settings
from gammon.projections.tables import update_summaries


def append_event(log: EventLog, stream: str, event: Event) -> None:
    """Append `event`, which is valid at any version of `stream`."""
    with log.begin_transaction():
        log.append_events(stream, log.get_stream_version(stream), [event])


def get_or_create_player(log: EventLog, players: PlayerRegistry, name: str) -> str:
    """Return the id of the player whose current name is `name`, creating one if necessary."""
    return _find_or_add_player(log, players, players.find_player, name)


def get_or_create_imported_player(log: EventLog, players: PlayerRegistry, name: str) -> str:
    """Like `get_or_create_player`, but follows renames and never returns COMPUTER."""
    return _find_or_add_player(log, players, players.find_imported_player, name)


def rename_player(log: EventLog, players: PlayerRegistry, player: str, name: str) -> None:
    name = normalise_name(name)
    with log.begin_transaction():
        if players.load_new_events().find_player(name) not in (None, player):
            message = gettext("There is already a player called {name}; merge the two instead.")
            raise CommandRejectedError(message.format(name=name))
        append_event(log, PLAYERS, PlayerNamed(player=player, name=name))


def merge_players(log: EventLog, players: PlayerRegistry, player: str, target_player: str) -> None:
    if players.load_new_events().resolve_id(player) == players.resolve_id(target_player):
        raise CommandRejectedError(gettext("Choose two different players to merge."))
    if COMPUTER in (player, target_player):
        raise CommandRejectedError(gettext("The computer cannot be merged with another player."))
    if _are_opponents(log, players, player, target_player):
        message = gettext("{first} and {second} have played each other, so they are two people.")
        first_name, second_name = map(players.get_name, (player, target_player))
        raise CommandRejectedError(message.format(first=first_name, second=second_name))
    append_event(log, PLAYERS, PlayersMerged(player=player, into=target_player))


def unmerge_player(log: EventLog, players: PlayerRegistry, player: str) -> None:
    """Revert the merge of `player`, restoring its name and games."""
    if players.load_new_events().resolve_id(player) == player:
        raise CommandRejectedError(gettext("That player is not merged with another."))
    append_event(log, PLAYERS, PlayerUnmerged(player=player))


def change_settings(log: EventLog, **changes: object) -> Settings:
    with log.begin_transaction():
        old_values = load_settings(log).dict()
        settings = Settings.parse_obj(old_values | changes)
        for name, value in settings.dict().items():
            if value != old_values[name]:
                append_event(log, SETTINGS, SettingChanged(name=name, value=value))
    return settings


def set_match_removed(log: EventLog, match_id: str, removed: bool) -> None:
    append_event(log, match_id, MatchRemoved() if removed else MatchRestored())


def record_import(log: EventLog, match_id: str) -> None:
    """Record that `match_id` was played in Gammon on another computer."""
    append_event(log, IMPORTS, MatchImported(match=match_id))


def normalise_name(name: str) -> str:
    """Return `name` as it is stored. Raises CommandRejectedError if it is empty or too long."""
    # Control characters and lone surrogates cannot be shown or printed.
    printable_characters = (
        character
        for character in " ".join(name.split())
        if unicodedata.category(character) not in ("Cc", "Cs")
    )
    name = unicodedata.normalize("NFC", "".join(printable_characters)).strip()
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        message = gettext("A name needs from 1 to {limit} characters.")
        raise CommandRejectedError(message.format(limit=MAX_NAME_LENGTH))
    return name


def _are_opponents(log: EventLog, players: PlayerRegistry, *player_ids: str) -> bool:
    update_summaries(log)
    resolved_ids = set(map(players.resolve_id, player_ids))
    pairs = log.query_rows("SELECT DISTINCT white, black FROM matches")
    return any(set(map(players.resolve_id, pair)) == resolved_ids for pair in pairs)


def _find_or_add_player(
    log: EventLog, players: PlayerRegistry, find_player: Callable[[str], Optional[str]], name: str
) -> str:
    name = normalise_name(name)
    with log.begin_transaction():
        players.load_new_events()
        player = find_player(name)
        if player is None:
            player = secrets.token_hex(4)
            append_event(log, PLAYERS, PlayerNamed(player=player, name=name))
    return player
