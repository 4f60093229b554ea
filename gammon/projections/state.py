"""The state of a match, and how each game event changes it. Rules are not checked here."""

from typing import Any, Callable, Literal, NamedTuple, Optional

from gammon.events import match as events
from gammon.events.base import Event
from gammon.events.match import GameEnded, GameEvent, ResignationOffered
from gammon.events.match_config import MatchConfig, PlayerConfig
from gammon.rules.board import Board, Dice, orient_board, swap_sides
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position import MAX_CUBE_VALUE, Owner, Position, ScoringContext
from gammon.rules.scoring import Score, add_points
from gammon.rules.turn import Steps, Turn, begin_turn
from gammon.rules.variants import VARIANTS, Variant

Phase = Literal["opening", "rolling", "moving", "doubled", "beavered", "resigning", "over"]
DecisionKey = tuple[int, int, int, bool]  # game, turn, side, and whether the dice are rolled


class Play(NamedTuple):
    side: int
    dice: Dice
    steps: Steps


class MatchState(NamedTuple):
    config: MatchConfig
    game: int = 0
    score: Score = (0, 0)
    crawford: bool = False
    started: bool = False  # the starting side is determined
    throws: tuple[Dice, ...] = ()
    cube: int = 1
    cube_owner: Optional[int] = None
    is_doubled: bool = False
    beaver_side: Optional[int] = None  # the side whose beaver awaits an answer
    resignation: Optional[ResignationOffered] = None
    result: Optional[GameEnded] = None
    # The following fields change most often, and are last because slicing beats `_replace`.
    board: Board = b""  # oriented for `side`, at the start of its turn
    side: int = WHITE  # whose turn it is
    turn_number: int = 1
    last_play: Optional[Play] = None
    dice: Optional[Dice] = None
    turn: Optional[Turn] = None
    steps: Steps = ()

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.config.variant]

    @property
    def phase(self) -> Phase:
        if self.result:
            return "over"
        if self.resignation:
            return "resigning"
        if self.is_doubled:
            return "doubled"
        if self.beaver_side is not None:
            return "beavered"
        if self.dice:
            return "moving"
        return "rolling" if self.started else "opening"

    @property
    def actor(self) -> int:
        """The side that makes the next decision."""
        if self.resignation:
            return 1 - self.resignation.side
        if self.beaver_side is not None:
            return 1 - self.beaver_side
        return 1 - self.side if self.is_doubled else self.side

    @property
    def decision(self) -> DecisionKey:
        return self.game, self.turn_number, self.actor, self.dice is not None

    @property
    def clock_period(self) -> Optional[tuple[int, int, int]]:
        """A key that changes whenever the clock is passed; None while no clock runs."""
        if self.result or not self.started:
            return None
        return self.game, self.turn_number, self.actor

    @property
    def actor_config(self) -> PlayerConfig:
        return self.config.seats[self.actor]

    @property
    def finished(self) -> bool:
        return self.result is not None and self.config.is_final_score(self.score)

    @property
    def from_setup(self) -> bool:
        return self.game == 1 and self.config.setup is not None

    @property
    def current_board(self) -> Board:
        """The board oriented for `side`, with `steps` applied."""
        return self.turn.board if self.turn else self.board

    @property
    def white_board(self) -> Board:
        return orient_board(self.side, self.current_board)

    @property
    def scoring_context(self) -> ScoringContext:
        """The cube and the score from the perspective of `side`."""
        config = self.config
        owners: dict[Optional[int], Owner] = {None: "centre", self.side: "me"}
        return ScoringContext(
            self.cube,
            owners.get(self.cube_owner, "opp") if config.doubling else None,
            config.length,
            (self.score[self.side], self.score[1 - self.side]),
            self.crawford,
            config.jacoby and not config.length,
            bool(config.allows_beavers) and not config.length,
            config.cube_limit or MAX_CUBE_VALUE,
        )

    @property
    def position(self) -> Position:
        """The position at the start of the turn: the engine's only input."""
        return Position(self.variant, self.board, self.dice, self.scoring_context)

    def is_beaver(self, event: Event) -> bool:
        """Whether `event` is a beaver in this state, also as formats 1 and 2 stored one."""
        if isinstance(event, events.DoubleTaken):
            return event.cube > 2 * self.cube
        return event.type == "beavered"


_create_state = MatchState._make


def create_initial_state(config: MatchConfig) -> MatchState:
    return MatchState(config, board=VARIANTS[config.variant].start)


def evolve_state(state: MatchState, event: GameEvent) -> MatchState:
    """Return `state` with `event` applied. Raise ValueError if `event` is invalid in it."""
    return _HANDLERS[event.type](state, event)


def _apply_move(state: MatchState, event: events.Moved) -> MatchState:
    if not state.turn:
        raise ValueError(f"move from point {event.point} before the roll: state.turn is None")
    step, turn = state.turn.apply_step(event.point, event.die)
    return _create_state(state[:-2] + (turn, state.steps + (step,)))


def _apply_roll(state: MatchState, event: events.Rolled) -> MatchState:
    return _set_dice(_set_side_on_turn(state, event.side), event.dice)


def _end_turn(state: MatchState, event: events.TurnEnded) -> MatchState:
    board = swap_sides(state.current_board)
    last_play = Play(state.side, state.dice, state.steps) if state.dice else None
    return _create_state(
        state[:-7] + (board, 1 - state.side, state.turn_number + 1, last_play, None, None, ())
    )


def _apply_illegal_play(state: MatchState, event: events.PlayedIllegally) -> MatchState:
    return state._replace(turn=Turn(state.variant.rule_set, event.result.board, (), 0))


def _set_position(state: MatchState, event: events.PositionSet) -> MatchState:
    return state._replace(
        board=event.checkers.board,
        side=event.side,
        started=True,
        dice=None,
        turn=None,
        steps=(),
        last_play=None,
        cube=event.cube,
        cube_owner=event.cube_owner,
        is_doubled=False,
        beaver_side=None,
    )


def _start_game(state: MatchState, event: events.GameStarted) -> MatchState:
    config = state.config
    state = create_initial_state(config)._replace(
        game=event.game,
        score=event.score,
        crawford=event.crawford,
        started=config.first_move == "white",
    )
    if not (state.from_setup and (setup := config.setup)):
        return state if event.first_side is None else _set_side_on_turn(state, event.first_side)
    state = state._replace(
        board=setup.checkers.board,
        side=setup.side,
        started=True,
        cube=setup.cube,
        cube_owner=setup.cube_owner,
    )
    return _set_dice(state, setup.dice) if setup.dice else state


def _apply_opening_throw(state: MatchState, event: events.OpeningThrown) -> MatchState:
    white, black = event.dice
    state = state._replace(throws=(*state.throws, event.dice))
    return state if white == black else _set_side_on_turn(state, WHITE if white > black else BLACK)


def _take_cube(state: MatchState, cube: int, beaver_side: Optional[int] = None) -> MatchState:
    return state._replace(
        is_doubled=False, beaver_side=beaver_side, cube=cube, cube_owner=1 - state.side
    )


def _end_game(state: MatchState, event: GameEnded) -> MatchState:
    score = add_points(state.score, event.winner, event.points)
    return state._replace(
        result=event, score=score, is_doubled=False, beaver_side=None, resignation=None
    )


def _set_side_on_turn(state: MatchState, side: int) -> MatchState:
    if state.started and side == state.side:
        return state
    board = state.board if side == state.side else swap_sides(state.board)
    return state._replace(board=board, side=side, started=True)


def _set_dice(state: MatchState, dice: Dice) -> MatchState:
    turn = begin_turn(state.variant.rule_set, state.board, dice)
    return _create_state(state[:-3] + (dice, turn, ()))


# A dictionary, because isinstance is slow on pydantic models and a log has millions of events.
_HANDLERS: dict[str, Callable[[MatchState, Any], MatchState]] = {
    "moved": _apply_move,
    "rolled": _apply_roll,
    "turn_ended": _end_turn,
    "played_illegally": _apply_illegal_play,
    "position_set": _set_position,
    "game_started": _start_game,
    "opening_thrown": _apply_opening_throw,
    "doubled": lambda state, event: _set_side_on_turn(state, event.side)._replace(is_doubled=True),
    "beavered": lambda state, event: _take_cube(state, event.cube, beaver_side=event.side),
    "double_taken": lambda state, event: _take_cube(state, event.cube),
    "double_refused": lambda state, event: state._replace(is_doubled=False, beaver_side=None),
    "resignation_offered": lambda state, event: state._replace(resignation=event),
    "resignation_answered": lambda state, event: state._replace(resignation=None),
    "game_ended": _end_game,
}
