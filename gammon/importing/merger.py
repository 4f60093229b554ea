"""Merges a copy of a match into the stored one, whose sides and game numbers it has."""

from typing import Any, Callable

from gammon.events import match as events
from gammon.events.base import Event
from gammon.events.match_config import MatchConfig, PlayerConfig
from gammon.i18n import gettext
from gammon.importing.continuation import extend_played_match
from gammon.importing.copies import MatchCopy
from gammon.importing.game_merge import merge_games
from gammon.importing.identity import PLACEHOLDER_NAMES, is_misdecoded, is_same_player
from gammon.importing.tree_union import unite_trees
from gammon.projections.profile import COMPUTER, PlayerRegistry

_TEXT_FIELDS = ("event", "round", "place", "source_id", "annotator", "comment")
_PLACEHOLDER_RATING = 1600  # XG's, which Gammon 2 stored


class MatchMerger:
    """`get_player_id` adds a player if necessary; `add_message` receives each remark."""

    def __init__(
        self,
        players: PlayerRegistry,
        get_player_id: Callable[[str], str],
        add_message: Callable[[str], None],
    ) -> None:
        self.players = players
        self.add_message = add_message
        self._get_player_id = get_player_id

    def assign_players(self, event: Event, names: tuple[str, str]) -> Event:
        """Return `event`, with this history's ids for `names` if it names players."""
        if isinstance(event, events.MatchStarted):
            return events.MatchStarted(terms=self._assign_seats(event.terms, names))
        if isinstance(event, events.MatchCorrected):
            return events.MatchCorrected(config=self._assign_seats(event.config, names))
        return event

    def merge_copy(self, stored: MatchCopy, incoming: MatchCopy) -> None:
        """Add the games, notes, analysis and description of `incoming` to `stored`."""
        if incoming.is_lossless and self._fast_forward_stream(stored, incoming):
            return
        if stored.config.is_recorded and not incoming.config.is_recorded:
            self._adopt_original(stored, incoming)
        elif stored.config.is_recorded:
            merge_games(stored, incoming, self._merge_config(stored, incoming), self.add_message)
        elif _have_same_root(stored.config, incoming.config):
            unite_trees(stored, incoming, self.add_message)
        else:
            extend_played_match(stored, incoming, self.add_message)
        for analysis in incoming.timeline.external_analyses:
            if analysis not in stored.timeline.external_analyses:
                stored.append_events([analysis])
        if (description := _merge_descriptions(stored, incoming)) != stored.description:
            stored.append_events([description])

    def correct_player(self, old_name: str, new_name: str) -> PlayerConfig:
        message = gettext("The player {old} was corrected to {new}.")
        self.add_message(message.format(old=old_name, new=new_name))
        return PlayerConfig(player=self._get_player_id(new_name))

    def _assign_seats(self, config: MatchConfig, names: tuple[str, str]) -> MatchConfig:
        seats = tuple(
            seat
            if seat.player == COMPUTER and seat.level
            else seat.copy(update={"player": self._get_player_id(name)})
            for seat, name in zip(config.seats, names)
        )
        return config.copy(update={"seats": seats})

    def _fast_forward_stream(self, stored: MatchCopy, incoming: MatchCopy) -> bool:
        """If `incoming` is `stored` with more events, append those unchanged."""
        stored_count = len(stored.stored_events)
        is_continuation = (
            len(incoming.stored_events) > stored_count
            and stored.stored_events[0].time == incoming.stored_events[0].time
            and stored.stored_events[1:] == incoming.stored_events[1:stored_count]
        )
        for _, time, event in incoming.stored_events[stored_count:] if is_continuation else ():
            stored.append_events([self.assign_players(event, incoming.names)], time)
        return is_continuation

    def _adopt_original(self, stored: MatchCopy, original: MatchCopy) -> None:
        """Replace what was read from an export by the match as it was played."""
        export = MatchCopy(stored.id, list(stored.stored_events), stored.names)
        root_event = events.MatchCorrected(config=original.config)
        stored.append_events([self.assign_players(root_event, original.names)])
        unite_trees(stored, original, self.add_message)
        extend_played_match(stored, export, self.add_message)

    def _merge_config(self, stored: MatchCopy, incoming: MatchCopy) -> MatchConfig:
        """Apart from the names, the result does not depend on which copy is the stored one."""
        config, other = stored.config, incoming.config
        length = max(map(_rank_length, (stored, incoming)))[-1]
        if length != config.length:
            message = gettext("The length of the match was corrected from {old} to {new}.")
            self.add_message(message.format(old=config.length, new=length))
        elif length != other.length:
            message = gettext("The file gives the length as {new}; the stored {old} is kept.")
            self.add_message(message.format(old=length, new=other.length))
        changes = {
            "seats": tuple(self._merge_seat(stored, incoming, side) for side in range(2)),
            "length": length,
            "doubling": config.doubling or other.doubling,
            "jacoby": (config.jacoby or other.jacoby) and not length,
            "allows_beavers": None if length else config.allows_beavers or other.allows_beavers,
            "cube_limit": max(config.cube_limit or 0, other.cube_limit or 0) or None,
        }
        return config.copy(update=changes)

    def _merge_seat(self, stored: MatchCopy, incoming: MatchCopy, side: int) -> PlayerConfig:
        old_name, new_name = stored.names[side], incoming.names[side]
        if new_name in PLACEHOLDER_NAMES or is_same_player(self.players, old_name, new_name):
            return stored.config.seats[side]
        if old_name in PLACEHOLDER_NAMES or _is_decoded_better(incoming, new_name, old_name):
            return self.correct_player(old_name, new_name)
        message = gettext("{new} in the file is taken to be {old}.")
        self.add_message(message.format(old=old_name, new=new_name))
        return stored.config.seats[side]


def merge_removals(stored: MatchCopy, incoming: MatchCopy) -> None:
    """Apply the last removal or restoration in `incoming`, unless `stored` has a later one."""
    stored_removals, incoming_removals = (
        [
            (time, event)
            for _, time, event in copy.stored_events
            if isinstance(event, (events.MatchRemoved, events.MatchRestored))
        ]
        for copy in (stored, incoming)
    )
    for time, event in incoming_removals[-1:]:
        # One that was made after seeing the other is the later, whatever the two clocks say.
        if (time, event) not in stored_removals and (
            not stored_removals
            or stored_removals[-1] in incoming_removals
            or time >= stored_removals[-1][0]
        ):
            stored.append_events([event], time)


def _have_same_root(first: MatchConfig, second: MatchConfig) -> bool:
    return first.copy(update={"seats": second.seats}) == second


def _rank_length(copy: MatchCopy) -> tuple[int, bool, int]:
    """Prefer the length of the copy with more games, and then one that its score completes."""
    return copy.timeline.state.game, copy.timeline.state.finished, copy.config.length


def _is_decoded_better(incoming: MatchCopy, new_text: str, old_text: str) -> bool:
    return not incoming.is_encoding_assumed and is_misdecoded(new_text, old_text)


def _merge_descriptions(stored: MatchCopy, incoming: MatchCopy) -> events.MatchDescribed:
    """Return the description of `stored`, with what it lacks taken from `incoming`."""
    old, new = stored.description, incoming.description
    changes: dict[str, Any] = {
        name: new_text
        for name in _TEXT_FIELDS
        if (new_text := getattr(new, name))
        and (not (text := getattr(old, name)) or _is_decoded_better(incoming, new_text, text))
    }
    changes["ratings"] = tuple(
        next((rating for rating in ratings if rating not in (None, _PLACEHOLDER_RATING)), None)
        for ratings in zip(old.ratings, new.ratings)
    )
    adds_precision = old.started and (new.started or "").startswith(old.started.removesuffix(":00"))
    if not old.started or adds_precision and not incoming.is_legacy:
        changes["started"] = new.started
    return old.copy(update=changes)
