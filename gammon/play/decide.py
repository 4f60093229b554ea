"""Pure functions that validate a command against the state and return the resulting events."""

from typing import Literal, Optional

from gammon.errors import CommandRejectedError
from gammon.events import match as events
from gammon.events.dice import derive_dice
from gammon.events.match import Actor, Ending, GameEvent
from gammon.events.match_config import Checkers
from gammon.i18n import gettext
from gammon.play import commands
from gammon.play.commands import Command
from gammon.projections.state import MatchState, Phase, evolve_state
from gammon.rules.board import Dice, has_won
from gammon.rules.messages import RuleViolationError
from gammon.rules.movement import BAR
from gammon.rules.players import BLACK, WHITE
from gammon.rules.scoring import add_points, compute_win_size, is_crawford_game
from gammon.rules.turn import is_complete, list_entering_dice
from gammon.rules.violations import RuleViolation, ViolationKind, find_violation

PHASE_VIOLATIONS: dict[Phase, RuleViolation] = {
    "opening": RuleViolation(ViolationKind.OPENING_THROW_PENDING),
    "rolling": RuleViolation(ViolationKind.ROLL_PENDING),
    "moving": RuleViolation(ViolationKind.ALREADY_ROLLED),
    "doubled": RuleViolation(ViolationKind.DOUBLE_PENDING),
    "beavered": RuleViolation(ViolationKind.DOUBLE_PENDING),
    "resigning": RuleViolation(ViolationKind.RESIGNATION_PENDING),
    "over": RuleViolation(ViolationKind.GAME_OVER),
}
_COMMANDS_FOR_EITHER_SIDE = (commands.Roll, commands.StartNextGame)


def decide_events(state: MatchState, command: Command, actor: Actor) -> list[GameEvent]:
    """Raises CommandRejectedError if `command` is not allowed in `state`."""
    side = state.actor
    if (
        actor == "human"
        and state.actor_config.level
        and not isinstance(command, _COMMANDS_FOR_EITHER_SIDE)
    ):
        raise CommandRejectedError(gettext("That is for the computer to decide."))
    match command:
        case commands.Move():
            return _decide_move(state, command, actor)
        case commands.Roll() if state.config.is_recorded:
            return [_decide_recorded_roll(state, command, actor)]
        case commands.Roll(typed_dice) if state.phase == "opening":
            return _decide_opening_throw(state, typed_dice, actor)
        case commands.Roll(typed_dice):
            _require_phase(state, "rolling")
            return [
                create_roll_event(
                    state, _get_dice(state, typed_dice, "roll", state.turn_number), actor
                )
            ]
        case commands.EndTurn() if state.config.is_recorded and _is_closed_out(state):
            return [events.TurnEnded(side=side, by=actor)]  # at a real table, nobody rolls then
        case commands.EndTurn():
            return _decide_move(state, commands.Move((), end_turn=True), actor)
        case commands.Double():
            violation = find_double_violation(state)
            # Doubling a dead cube is pointless, but it happens at a real table.
            if violation and not (
                state.config.is_recorded and violation.kind is ViolationKind.DEAD_CUBE
            ):
                raise RuleViolationError(violation)
            return [events.Doubled(side=side, by=actor)]
        case commands.Beaver():
            if violation := find_beaver_violation(state):
                raise RuleViolationError(violation)
            return [events.Beavered(side=side, by=actor, cube=2 * state.cube)]
        case commands.AnswerDouble() if state.phase not in ("doubled", "beavered"):
            raise RuleViolationError(RuleViolation(ViolationKind.NO_DOUBLE_PENDING))
        case commands.AnswerDouble(take=True):
            return [events.DoubleTaken(side=side, by=actor, cube=2 * state.cube)]
        case commands.AnswerDouble():
            return [
                events.DoubleRefused(side=side, by=actor),
                _create_end_event(state, 1 - side, "refused", 1),
            ]
        case commands.Resign(win_size):
            _require_phase(state, "rolling", "moving")
            _require_win_size(state, win_size)
            return [events.ResignationOffered(side=side, by=actor, size=win_size)]
        case commands.AnswerResignation(accept):
            if not state.resignation:
                raise CommandRejectedError(gettext("Nobody has offered to resign."))
            answer_event = events.ResignationAnswered(side=side, by=actor, accepted=accept)
            if accept:
                return [
                    answer_event,
                    _create_end_event(state, side, "resigned", state.resignation.size),
                ]
            return [answer_event]
        case commands.LoseOnTime():
            return [_decide_timeout(state)]
        case commands.StartNextGame():
            return [_decide_next_game(state, actor)]
    return _decide_recording_command(state, command, actor)


def find_double_violation(state: MatchState) -> Optional[RuleViolation]:
    """Return None if the side on turn may double now."""
    if state.phase == "moving":
        return RuleViolation(ViolationKind.DOUBLE_AFTER_ROLL)
    if state.phase != "rolling":
        return PHASE_VIOLATIONS[state.phase]
    if state.turn_number == 1 and not state.from_setup:
        return RuleViolation(ViolationKind.DOUBLE_BEFORE_FIRST_PLAY)
    return state.scoring_context.find_double_violation()


def find_beaver_violation(state: MatchState) -> Optional[RuleViolation]:
    """Return None if the actor may beaver now. A recorded match may also have raccoons."""
    context, is_recorded = state.scoring_context, state.config.is_recorded
    if state.phase != "doubled" and not (is_recorded and state.phase == "beavered"):
        return RuleViolation(ViolationKind.NO_DOUBLE_PENDING)
    if context.length or not (context.allows_beavers or is_recorded):
        return RuleViolation(ViolationKind.BEAVERS_DISABLED)
    if 4 * context.cube > context.cube_limit:
        return RuleViolation(ViolationKind.CUBE_LIMIT, context.cube_limit)
    return None


def create_roll_event(
    state: MatchState, dice: Dice, actor: Actor, opening: bool = False
) -> events.Rolled:
    entering_dice = None
    if state.board[BAR]:
        entering_dice = list_entering_dice(state.variant.rule_set, state.board)
    return events.Rolled(
        side=state.side,
        by=actor,
        game=state.game,
        turn=state.turn_number,
        dice=dice,
        opening=opening or None,
        entries=entering_dice,
    )


def _is_closed_out(state: MatchState) -> bool:
    """Return whether the side on turn is about to roll, and no roll would have a play."""
    turns = (state.position._replace(dice=(die, die)).turn for die in range(1, 7))
    return state.phase == "rolling" and all(map(is_complete, turns))


def _require_phase(state: MatchState, *phases: Phase) -> None:
    if state.phase not in phases:
        raise RuleViolationError(PHASE_VIOLATIONS[state.phase])


def _require_win_size(state: MatchState, win_size: int) -> None:
    if not 1 <= win_size <= len(state.variant.win_names):
        message = gettext("{variant} has no win of that size.")
        raise CommandRejectedError(message.format(variant=gettext(state.variant.title)))


def _get_dice(
    state: MatchState,
    typed_dice: Optional[Dice],
    kind: Literal["roll", "opening"],
    sequence_number: int,
) -> Dice:
    if state.config.seed:
        if typed_dice:
            raise CommandRejectedError(gettext("This match is played with the app's dice."))
        return derive_dice(state.config.seed, kind, state.game, sequence_number)
    if not typed_dice or not all(1 <= die <= 6 for die in typed_dice):
        raise CommandRejectedError(gettext("Enter the two dice, each from 1 to 6."))
    return typed_dice


def _decide_opening_throw(
    state: MatchState, typed_dice: Optional[Dice], actor: Actor
) -> list[GameEvent]:
    throw_number = len(state.throws) + 1
    dice = _get_dice(state, typed_dice, "opening", throw_number)
    throw_event = events.OpeningThrown(by=actor, game=state.game, throw=throw_number, dice=dice)
    state = evolve_state(state, throw_event)
    if not state.started:
        return (
            [throw_event]
            if typed_dice
            else [throw_event, *_decide_opening_throw(state, None, "auto")]
        )
    if state.variant.plays_opening_throw or state.config.sport_rules:
        return [throw_event, create_roll_event(state, dice, "auto", opening=True)]
    return [throw_event]


def _decide_recorded_roll(state: MatchState, command: commands.Roll, actor: Actor) -> GameEvent:
    """Return the event that a match file's roll gives: no opening throw, the higher die first."""
    _require_phase(state, "opening", "rolling")
    first_die, second_die = dice = _get_dice(state, command.dice, "roll", state.turn_number)
    sorted_dice = max(dice), min(dice)
    if state.started:
        return create_roll_event(state, sorted_dice, actor)
    plays_throw = state.variant.plays_opening_throw or bool(state.config.sport_rules)
    if plays_throw and first_die == second_die and command.side is None:
        raise CommandRejectedError(gettext("The opening roll cannot be a double."))
    side = (WHITE if first_die >= second_die else BLACK) if command.side is None else command.side
    is_opening = plays_throw and first_die != second_die
    return create_roll_event(state._replace(side=side), sorted_dice, actor, is_opening)


def _decide_recording_command(state: MatchState, command: Command, actor: Actor) -> list[GameEvent]:
    if not state.config.is_recorded:
        raise CommandRejectedError(gettext("That can be entered only in a transcribed match."))
    if isinstance(command, commands.PlayIllegally):
        _require_phase(state, "moving")
        board, side = command.board, state.side
        play = events.PlayedIllegally(side=side, by=actor, result=Checkers.from_board(board))
        if has_won(board):
            win_size = compute_win_size(state.variant.rule_set, board)
            return [play, _create_end_event(state, side, "borne_off", win_size)]
        state.variant.validate(board)
        return [play, events.TurnEnded(side=side, by=actor)]
    _require_phase(state, "opening", "rolling", "moving")
    if isinstance(command, commands.Concede):
        _require_win_size(state, command.size)
        return [_create_end_event(state, 1 - command.side, "resigned", command.size)]
    assert isinstance(command, commands.Settle)
    return [
        events.GameEnded(
            by="auto", winner=command.winner, ending="settled", size=1, points=command.points
        )
    ]


def _decide_timeout(state: MatchState) -> events.GameEnded:
    """The opponent wins a single game, or as many points as it needs to win the match."""
    if state.result:
        raise RuleViolationError(PHASE_VIOLATIONS["over"])
    winner = 1 - state.actor
    points = max(state.cube, state.config.length - state.score[winner])
    return events.GameEnded(by="auto", winner=winner, ending="timeout", size=1, points=points)


def _decide_move(state: MatchState, command: commands.Move, actor: Actor) -> list[GameEvent]:
    _require_phase(state, "moving")
    turn, side = state.turn, state.side
    assert turn
    new_events: list[GameEvent] = []
    for source, die, _ in command.steps:
        if violation := find_violation(turn, source, die):
            raise RuleViolationError(violation)
        _, turn = turn.apply_step(source, die)
        new_events.append(events.Moved(side=side, by=actor, point=source, die=die))
    if has_won(turn.board):
        win_size = compute_win_size(turn.rule_set, turn.board)
        new_events.append(_create_end_event(state, side, "borne_off", win_size))
    elif command.end_turn:
        if not is_complete(turn):
            raise CommandRejectedError(
                gettext("You must play as many dice as possible before picking them up.")
            )
        new_events.append(events.TurnEnded(side=side, by=actor))
    return new_events


def _create_end_event(
    state: MatchState, winner: int, ending: Ending, win_size: int
) -> events.GameEnded:
    points = state.scoring_context.compute_points(win_size)
    return events.GameEnded(by="auto", winner=winner, ending=ending, size=win_size, points=points)


def _decide_next_game(state: MatchState, actor: Actor) -> events.GameStarted:
    is_money_session = state.config.is_recorded and not state.config.length
    if not state.result or (state.finished and not is_money_session):
        raise CommandRejectedError(
            gettext("The match is over.")
            if state.finished
            else gettext("This game is not over yet.")
        )
    previous_score = add_points(state.score, state.result.winner, -state.result.points)
    crawford = is_crawford_game(state.config.length, state.score, previous_score)
    return events.GameStarted(
        by="auto" if state.config.is_recorded else actor,
        game=state.game + 1,
        score=state.score,
        crawford=crawford,
        first_side=state.result.winner if state.variant.winner_starts_next_game else None,
    )
