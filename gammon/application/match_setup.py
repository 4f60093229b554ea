"""Starts matches: from the choices of New game, from a set-up position, or like an earlier one."""

from itertools import chain
from typing import Optional

from gammon.analysis.tutor import BEGINNER_LEVELS
from gammon.errors import CommandRejectedError
from gammon.events.log import EventLog
from gammon.events.match import Doubled
from gammon.events.match_config import MatchConfig, PlayerConfig, TimeControl
from gammon.events.settings import NewGameChoices, Settings
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.clock import create_time_control
from gammon.play.profile import get_or_create_player
from gammon.projections import history
from gammon.projections.profile import COMPUTER, PlayerRegistry, fold_name
from gammon.projections.tables import update_summaries
from gammon.projections.timeline import Timeline
from gammon.rules.players import BLACK, WHITE, Style
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS

RECENT_MATCH_COUNT = 200  # their players come first among the known names


def load_choices(log: EventLog, players: PlayerRegistry, settings: Settings) -> NewGameChoices:
    """Return New game as it was last left, with any player who was renamed or merged since."""
    choices = settings.new_game or _infer_choices(log, players)

    def get_current_name(name: str) -> str:
        player = players.find_imported_player(name)
        return players.get_name(player) if player else name

    return choices.copy(
        update={
            "player_name": get_current_name(choices.player_name or gettext("Player")),
            "friend_name": get_current_name(choices.friend_name or gettext("Guest")),
        }
    )


def list_known_names(log: EventLog, players: PlayerRegistry) -> list[str]:
    """Return the people's names: those who played here most recently, then the rest in order."""
    update_summaries(log)
    recent_pairs = log.query_rows(
        "SELECT white, black FROM matches WHERE source != 'imported' ORDER BY touched DESC LIMIT ?",
        [RECENT_MATCH_COUNT],
    )
    recent_names = map(players.get_name, chain.from_iterable(recent_pairs))
    names = dict.fromkeys(chain(recent_names, sorted(players.names.values(), key=fold_name)))
    return [name for name in names if name != players.get_name(COMPUTER)]


def get_style(choices: NewGameChoices) -> Style:
    return choices.style or ("balanced" if choices.level == "grandmaster" else "adventurous")


def has_sport_rules(choices: NewGameChoices) -> bool:
    return choices.sport_rules and VARIANTS[choices.variant].has_sport_rules


def has_cube(choices: NewGameChoices) -> bool:
    """Unless it was chosen, the cube follows the variant, and a beginner plays without it."""
    variant = VARIANTS[choices.variant]
    is_beginner = choices.is_against_computer and choices.level in BEGINNER_LEVELS
    is_default = variant.has_cube_by_default and not is_beginner
    is_chosen = is_default if choices.cube is None else choices.cube
    return variant.allows_cube and (is_chosen or has_sport_rules(choices))


def get_time_control(choices: NewGameChoices) -> Optional[TimeControl]:
    if choices.clock == "custom":
        return choices.custom_clock
    return None if choices.clock == "none" else create_time_control(choices.clock, choices.length)


def can_choose_cube(record: PositionRecord) -> bool:
    """Return whether `record` can be played either with or without the cube."""
    position = record.position
    return (
        position.variant.allows_cube
        and position.scoring_context.cube == 1
        and not record.is_doubled
    )


def start_chosen_match(
    log: EventLog,
    players: PlayerRegistry,
    settings: Settings,
    choices: NewGameChoices,
    record: Optional[PositionRecord] = None,
) -> MatchAggregate:
    """Start from `record` if given; its score and rules then replace those of `choices`."""
    is_doubling = has_cube(choices)
    is_money_with_cube = is_doubling and not choices.length
    config = MatchConfig(
        variant=choices.variant,
        seats=_create_seats(log, players, choices),
        length=choices.length,
        stake=1 if choices.length else choices.stake,
        doubling=is_doubling,
        jacoby=is_money_with_cube and choices.jacoby,
        allows_beavers=(is_money_with_cube and choices.beavers) or None,
        first_move=settings.first_move,
        dice=choices.dice,
        sport_rules=has_sport_rules(choices) or None,
        clock=get_time_control(choices),
        is_play_out=bool(record and choices.is_against_computer) or None,
    )
    if not record:
        return MatchAggregate.start_match(log, config)
    if can_choose_cube(record):
        context = record.position.scoring_context
        context = context._replace(owner=(context.owner or "centre") if is_doubling else None)
        record = record._replace(position=record.position._replace(scoring_context=context))
    return _start_from_record(log, config, record)


def restart_match(match: MatchAggregate, swaps_sides: bool = False) -> MatchAggregate:
    """Start a match with the players, rules and set-up position of `match`."""
    state = match.state
    config = state.config.copy(update={"seats": state.config.seats[:: -1 if swaps_sides else 1]})
    if config.setup:
        return _start_from_record(match.log, config, get_setup_record(match.timeline))
    if state.result and state.variant.winner_starts_next_game:
        return MatchAggregate.start_match(match.log, config, first_side=state.result.winner)
    return MatchAggregate.start_match(match.log, config)


def get_setup_record(timeline: Timeline) -> PositionRecord:
    """Return the position that the match began with, including a double to be answered."""
    first_node, *later_nodes = timeline.get_game_line(min(timeline.get_game_tips().values()))
    event = later_nodes[0].event if later_nodes else None
    is_doubled = isinstance(event, Doubled) and event.by == "auto"
    return PositionRecord(first_node.state.position, first_node.state.side, is_doubled)


def _start_from_record(
    log: EventLog, config: MatchConfig, record: PositionRecord
) -> MatchAggregate:
    match = MatchAggregate.start_match(log, config, record.position, record.side)
    if record.is_doubled:
        match.execute_command(commands.Double(), by="auto")
    return match


def _create_seats(
    log: EventLog, players: PlayerRegistry, choices: NewGameChoices
) -> tuple[PlayerConfig, PlayerConfig]:
    def create_human_seat(name: str) -> PlayerConfig:
        player_id = get_or_create_player(log, players, name)
        if player_id == COMPUTER:
            raise CommandRejectedError(gettext("That is the computer's name; choose another."))
        return PlayerConfig(player=player_id)

    seat = create_human_seat(choices.player_name)
    if choices.is_against_computer:
        other_seat = PlayerConfig(player=COMPUTER, level=choices.level, style=get_style(choices))
    else:
        other_seat = create_human_seat(choices.friend_name)
    if seat == other_seat:
        raise CommandRejectedError(gettext("The two players need different names."))
    return (other_seat, seat) if choices.side == BLACK else (seat, other_seat)


def _infer_choices(log: EventLog, players: PlayerRegistry) -> NewGameChoices:
    """Return the choices behind the latest match, for a history that has stored none."""
    row = history.find_latest_match(log)
    if not row:
        return NewGameChoices()
    side = BLACK if row.white_level else WHITE
    names, level = row.get_player_names(players), row.white_level or row.black_level
    return NewGameChoices(
        variant=row.variant,
        is_against_computer=level is not None,
        level=level or "casual",
        player_name=names[side],
        friend_name="" if level else names[1 - side],
        side=side,
        length=row.length,
        dice=row.source,
    )
