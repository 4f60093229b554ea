"""Corrects what Gammon 1 and 2 misread in a match, when its file is imported again."""

import contextlib
from typing import Optional

from gammon.errors import CommandRejectedError
from gammon.events.log import EventLog
from gammon.events.match_config import PlayerConfig
from gammon.events.times import has_time_of_day, parse_local_time
from gammon.formats.decoding import DETECTABLE_CODE_PAGES
from gammon.importing import identity
from gammon.importing.copies import MatchCopy, is_release_1_import
from gammon.importing.game_merge import write_games
from gammon.importing.games import Game
from gammon.importing.merger import MatchMerger
from gammon.play.profile import merge_players
from gammon.play.rebase import rebase_line
from gammon.projections.actions import list_actions
from gammon.projections.profile import COMPUTER


def repair_match(
    log: EventLog, merger: MatchMerger, stored: MatchCopy, file: MatchCopy, has_standard_date: bool
) -> None:
    """Rewrite `stored` if an earlier release made it from `file`. It keeps its id and its notes.

    Without `has_standard_date`, Gammon 1.0.0 did not understand the date, and stored another.
    """
    if not stored.is_legacy or file.is_lossless:
        return
    is_release_1 = is_release_1_import(stored.timeline)
    first_game_number = min(file.games)
    file, _ = identity.align_copy(merger.players, stored, file)
    if not (
        identity.have_same_names(merger.players, stored.names, file.names)
        and identity.have_same_length(stored, file)
        and (identity.have_same_date(stored, file) or is_release_1 and not has_standard_date)
        and identity.are_equal_where_given(stored.description.source_id, file.description.source_id)
        and all(
            _is_reading_of(game, file.games.get(n), is_release_1)
            for n, game in stored.games.items()
        )
    ):
        return
    # Earlier releases added 1 to the numbers of an SGF file that already counts from 1.
    is_misnumbered = first_game_number == 1 and min(file.games) == min(stored.games) == 2
    if is_misnumbered and stored.games[2].score == (0, 0):
        _renumber_games(stored, -1)
        file = file.align_events(False, -1)
    games = {
        number: stored.games[number] if _is_read_correctly(stored, number, game) else game
        for number, game in file.games.items()
    }
    config, description = stored.config, stored.description
    if is_release_1:
        seats = tuple(_repair_seat(log, merger, stored, file, side) for side in range(2))
        config = file.config.copy(update={"seats": seats})
    if min(games) > 0:
        write_games(stored, games, config)
    if (started := file.description.started) and (
        is_release_1 or _is_shifted(description.started, started)
    ):
        description = description.copy(update={"started": started})
    if description != stored.timeline.description:
        stored.append_events([description])


def _renumber_games(stored: MatchCopy, game_offset: int) -> None:
    """Write the line again under a new root, so that each note stays with its action."""
    timeline = stored.align_events(False, game_offset).timeline
    action_count = len(list_actions(timeline))
    stored.append_events(rebase_line(timeline, action_count, action_count, [], stored.config))


def _is_reading_of(game: Game, file_game: Optional[Game], is_release_1: bool) -> bool:
    """Whether `game` has the plays of `file_game`; a set-up position may have been ignored."""
    if not file_game:
        return False
    winners = [each.result and each.result.winner for each in (game, file_game)]
    if not (is_release_1 or identity.are_equal_where_given(*winners)):
        return False
    has_setup = file_game.actions[0].after.from_setup or any(
        action.event.type == "position_set" for action in file_game.actions
    )
    signatures, file_signatures = (
        [signature[:2] if has_setup else signature for signature in each.signatures]
        for each in (game, file_game)
    )
    # Gammon 1.0.0 took a copy of the previous play, written before a resignation, for a last play.
    return file_signatures in (signatures, signatures[:-1]) or (
        not game.result and file_signatures[: len(signatures)] == signatures
    )


def _is_read_correctly(stored: MatchCopy, number: int, file_game: Game) -> bool:
    if not (game := stored.games.get(number)):
        return False
    is_settled = file_game.result and file_game.result.ending == "settled"
    return stored.has_replaced_game(number, file_game) or (
        game.contains_game(file_game)
        and game.signatures == file_game.signatures
        and (not is_settled or game.result == file_game.result)
    )


def _is_shifted(stored_time: Optional[str], written_time: str) -> bool:
    """Whether `stored_time` was converted to UTC by another zone than this computer's."""
    if not stored_time or not stored_time.endswith("Z"):
        return False
    pattern = "%Y-%m-%d %H:%M" if has_time_of_day(written_time) else "%Y-%m-%d"
    return (
        len({parse_local_time(time).strftime(pattern) for time in (stored_time, written_time)}) > 1
    )


def _repair_seat(
    log: EventLog, merger: MatchMerger, stored: MatchCopy, file: MatchCopy, side: int
) -> PlayerConfig:
    players, seat = merger.players, stored.config.seats[side]
    old_name, new_name = stored.names[side], file.names[side]
    was_assumed = any(
        old_name.encode(code_page, "ignore").decode(code_page) == old_name
        for code_page in DETECTABLE_CODE_PAGES
    )
    if seat.player == COMPUTER or was_assumed and identity.is_misdecoded(old_name, new_name):
        return merger.correct_player(old_name, new_name)
    # Gammon 1.0.0 stored some spellings of one name, such as Turkish ones, as two players.
    for other_id in players.list_equivalent_players(seat.player):
        with contextlib.suppress(CommandRejectedError):
            other_name = players.get_name(other_id)
            merge_players(log, players, other_id, seat.player)
            players.load_new_events()
            merger.correct_player(other_name, old_name)
    return seat
