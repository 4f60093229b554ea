"""Decides whether two copies are one match. docs/files.md has the rules as a table."""

import contextlib
import functools
from collections import Counter
from datetime import timedelta
from typing import NamedTuple, Optional

from gammon.events.times import has_time_of_day, parse_local_time
from gammon.formats.decoding import CODE_PAGE_TITLES
from gammon.formats.record import MAX_GAME_COUNT, MAX_SESSION_ACTION_COUNT, MONEY_GAME_LIMITS
from gammon.importing.copies import MatchCopy
from gammon.importing.games import Game
from gammon.projections.profile import PlayerRegistry, fold_name

LONG_ACTION_COUNT = 20  # so many equal actions exclude coincidence
PLACEHOLDER_NAMES = ("Unknown", "Unknown 2")  # stored, so never translated
_MINUTE_PREFIX_LENGTH = len("2022-06-30T18:00")
_OPENING_ACTION_COUNT = 6
_ZONE_STEP = timedelta(minutes=15)
_MAX_ZONE_OFFSETS = {1: timedelta(hours=14), 2: timedelta(hours=23)}  # by the count of UTC times


class _Overlap(NamedTuple):
    shared_count: int
    game_offset: int
    swaps_sides: bool


def identify_copy(
    players: PlayerRegistry, stored: MatchCopy, incoming: MatchCopy
) -> Optional[MatchCopy]:
    """Return `incoming` with the sides and game numbers of `stored` if they are one match."""
    incoming, shared_count = align_copy(players, stored, incoming)
    return incoming if _is_same_match(players, stored, incoming, shared_count) else None


def align_copy(
    players: PlayerRegistry, stored: MatchCopy, incoming: MatchCopy
) -> tuple[MatchCopy, int]:
    """Return `incoming` with the sides and game numbers of `stored`, and their common actions."""
    if stored.id == incoming.id and not incoming.config.is_recorded:
        return incoming, 0  # its seed fixes the sides and the game numbers
    game_offsets = dict.fromkeys((0, _find_game_offset(stored, incoming)))
    overlaps = (_measure_overlap(stored, incoming, game_offset) for game_offset in game_offsets)
    overlap = max(overlaps, key=lambda overlap: overlap.shared_count)
    swaps_sides = overlap.swaps_sides
    if not overlap.shared_count:
        swaps_sides = not have_same_names(players, stored.names, incoming.names) and (
            have_same_names(players, stored.names[::-1], incoming.names)
        )
    return incoming.align_events(swaps_sides, overlap.game_offset), overlap.shared_count


def _is_same_match(
    players: PlayerRegistry, stored: MatchCopy, incoming: MatchCopy, shared_count: int
) -> bool:
    if stored.config.variant != incoming.config.variant:
        return False
    if stored.id == incoming.id:
        return True
    is_long = shared_count >= LONG_ACTION_COUNT
    if is_long and not are_contradictory(stored, incoming):
        return True
    is_transcribed = stored.config.is_transcribed or incoming.config.is_transcribed
    if not stored.config.is_recorded or is_transcribed:
        return False
    has_same_names = have_same_names(players, stored.names, incoming.names)
    if is_long:
        return has_same_names
    if not have_same_length(stored, incoming):
        return False
    site_ids = stored.description.source_id, incoming.description.source_id
    has_same_labels = has_same_names and have_same_date(stored, incoming)
    if common_numbers := stored.games.keys() & incoming.games.keys():
        return (
            has_same_labels
            and are_equal_where_given(*site_ids)
            and all(
                _are_equal_games(stored.games[number], incoming.games[number])
                for number in common_numbers
            )
        )
    is_continued = _is_continued(stored, incoming) or _is_continued(incoming, stored)
    return _fit_one_session(stored, incoming) and (
        has_same_labels and is_continued or site_ids[0] == site_ids[1] is not None
    )


def are_contradictory(first: MatchCopy, second: MatchCopy) -> bool:
    """Whether a game has other plays in each, and neither has corrected the other's."""
    return any(
        game.contradicts_game(other_game)
        and not first.has_replaced_game(number, other_game)
        and not second.has_replaced_game(number, game)
        for number, game in first.games.items()
        if (other_game := second.games.get(number))
    )


def have_same_names(
    players: PlayerRegistry, first_names: tuple[str, ...], second_names: tuple[str, ...]
) -> bool:
    """Whether the names are equal as written or name the same players, where both are given."""
    return all(
        is_same_player(players, *names)
        or is_misdecoded(*names)
        or any(name in PLACEHOLDER_NAMES for name in names)
        for names in zip(first_names, second_names)
    )


def is_same_player(players: PlayerRegistry, first_name: str, second_name: str) -> bool:
    """Whether the names belong to one player, through any renames and merges."""
    player_ids = {
        players.resolve_id(players.find_imported_player(name) or fold_name(name))
        for name in (first_name, second_name)
    }
    return len(player_ids) == 1


def is_misdecoded(first_text: str, second_text: str) -> bool:
    """Whether the two texts are different decodings of the same bytes."""
    return first_text != second_text and bool(_encode_text(first_text) & _encode_text(second_text))


def have_same_length(first: MatchCopy, second: MatchCopy) -> bool:
    """Programs that convert Backgammon Galaxy's money games keep its limit as a match length."""
    shorter_length, longer_length = sorted((first.config.length, second.config.length))
    return shorter_length == longer_length or (
        not shorter_length and longer_length in MONEY_GAME_LIMITS
    )


def have_same_date(first: MatchCopy, second: MatchCopy) -> bool:
    times = first.description.started, second.description.started
    return is_same_time(*times, is_converted=first.is_legacy or second.is_legacy)


def is_same_time(first_time: Optional[str], second_time: Optional[str], is_converted: bool) -> bool:
    """Whether the written times are equal, up to the minute, as far as both give them.

    A time in UTC equals one that names no zone if they differ by some zone's offset. So do two in
    UTC if one `is_converted`: Gammon 1 and 2 converted by the importing computer's zone.
    """
    if not first_time or not second_time:
        return True
    times = first_time, second_time
    utc_count = sum(time.endswith("Z") for time in times)
    if utc_count == 0 or utc_count == 2 and not is_converted:
        length = min(*map(len, times), _MINUTE_PREFIX_LENGTH)
        return first_time[:length] == second_time[:length]
    first, second = (
        parse_local_time(f"{time}T12:00"[:_MINUTE_PREFIX_LENGTH] + "Z") for time in times
    )
    is_zone_offset = not ((first - second) % _ZONE_STEP and all(map(has_time_of_day, times)))
    return is_zone_offset and abs(first - second) <= _MAX_ZONE_OFFSETS[utc_count]


def are_equal_where_given(first_value: object, second_value: object) -> bool:
    return first_value == second_value or None in (first_value, second_value)


@functools.lru_cache(maxsize=4096)
def _encode_text(text: str) -> frozenset[bytes]:
    encoded_texts = set()
    for encoding in ("utf-8", "latin-1", *CODE_PAGE_TITLES):
        with contextlib.suppress(UnicodeError):
            encoded_texts.add(text.encode(encoding))
    return frozenset(encoded_texts)


def _measure_overlap(stored: MatchCopy, incoming: MatchCopy, game_offset: int) -> _Overlap:
    """Count the actions that begin both copies of each game, also as it was before corrections."""
    counts = [0, 0]  # with the same sides, and with swapped sides
    for number, game in incoming.games.items():
        stored_game = stored.games.get(number + game_offset)
        pairs = [(stored_game, game)] if stored_game else []
        if not stored_game or stored_game.contradicts_game(game):
            pairs += [(old, game) for old in stored.iterate_former_games(number + game_offset)]
        if stored_game and stored_game.contradicts_game(game):
            pairs += [(stored_game, old) for old in incoming.iterate_former_games(number)]
        for first, second in sorted(pairs, key=lambda pair: Game.count_shared_actions(*pair))[-1:]:
            if shared_count := first.count_shared_actions(second):
                counts[first.first_side != second.first_side] += shared_count
    return _Overlap(max(counts), game_offset, counts[1] > counts[0])


def _find_game_offset(stored: MatchCopy, incoming: MatchCopy) -> int:
    """Return what to add to the game numbers of `incoming`, which may count from its first game."""

    def get_key(game: Game) -> tuple[object, ...]:
        opening = game.signatures[:_OPENING_ACTION_COUNT]
        return *opening, len(opening) == _OPENING_ACTION_COUNT or frozenset(game.score)

    numbers = {get_key(game): number for number, game in stored.games.items()}
    offsets: Counter[int] = Counter({0: 0})
    for number, game in incoming.games.items():
        if stored_number := numbers.get(get_key(game)):
            offsets[stored_number - number] += len(game.signatures)
    return offsets.most_common(1)[0][0]


def _are_equal_games(first: Game, second: Game) -> bool:
    """Whether the games are equal, or one is unfinished and the other continues it."""
    if first.result and second.result and first.signatures != second.signatures:
        return False
    return first.contains_game(second) or second.contains_game(first)


def _is_continued(earlier: MatchCopy, later: MatchCopy) -> bool:
    return any(
        game.result and next_game.score == game.actions[-1].after.score
        for number, game in earlier.games.items()
        if (next_game := later.games.get(number + 1))
    )


def _fit_one_session(first: MatchCopy, second: MatchCopy) -> bool:
    """The readers divide a session at these limits, and its parts must stay apart."""
    games = [*first.games.values(), *second.games.values()]
    action_count = sum(len(game.actions) for game in games)
    return len(games) <= MAX_GAME_COUNT and action_count <= MAX_SESSION_ACTION_COUNT
