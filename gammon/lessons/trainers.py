"""The trainers. Each generates a puzzle from a number, with the engine playing both sides."""

import itertools
from random import Random
from typing import TYPE_CHECKING, Iterator, NamedTuple, Optional

from gammon.engine.results import Candidate
from gammon.events.training import TrainerKind, TrainerScore
from gammon.lessons.drills import MAX_CORRECT_LOSS
from gammon.lessons.puzzles import OpeningPlay, Puzzle
from gammon.rules.board import ROLLS, Dice, count_pips, has_won
from gammon.rules.players import BLACK
from gammon.rules.position import Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.turn import find_steps
from gammon.rules.variants import Variant

if TYPE_CHECKING:
    from gammon.engine.search import Engine

EARLY_TURNS = range(2, 10)
PIP_COUNT_TURNS = range(6, 34)
RACE_WIN_RANGE = 0.62, 0.86  # from a clear no double to a clear pass
MAX_RACE_GAMMON_PROBABILITY = 0.005
MIN_RACE_PIP_COUNT = 20

_SCORING_CONTEXTS: dict[TrainerScore, ScoringContext] = {
    "money": ScoringContext(owner="centre"),
    "double_match_point": ScoringContext(owner="centre", length=5, score=(4, 4)),
    "gammon_go": ScoringContext(owner="centre", length=5, score=(3, 4), crawford=True),
    "gammon_save": ScoringContext(owner="centre", length=5, score=(4, 3), crawford=True),
}
_RACE_CONTEXTS = ScoringContext(1, "centre"), ScoringContext(2, "me")
# Every double and first redouble before the Crawford game of a match to 7, for the doubler.
_DOUBLER_CONTEXTS = [
    context
    for score in itertools.product(range(6), repeat=2)
    for context in (race._replace(length=7, score=(score[0], score[1])) for race in _RACE_CONTEXTS)
    if not context.find_double_violation()
]


class Trainer(NamedTuple):
    kind: TrainerKind
    variant: Variant
    score: TrainerScore = "money"

    @property
    def has_scores(self) -> bool:
        return self.kind in ("opening", "reply") and self.variant.has_cube_by_default

    @property
    def puzzle_count(self) -> Optional[int]:
        """None if there is no end to the puzzles."""
        if self.kind == "take_point":
            return len(_DOUBLER_CONTEXTS)
        if self.kind == "reply":
            return len(_list_opening_rolls(self.variant)) * len(ROLLS)
        if self.kind == "opening" and _has_opening_choices(self.variant):
            return len(_list_opening_rolls(self.variant))
        return None

    @property
    def start_position(self) -> Position:
        context = _SCORING_CONTEXTS[self.score] if self.variant.has_cube_by_default else None
        return Position(self.variant, self.variant.start, None, context or ScoringContext())

    def create_puzzle(self, engine: "Engine", number: int) -> Puzzle:
        """Return the puzzle `number`, which is less than any `puzzle_count`."""
        start, random, puzzle_id = self.start_position, Random(number), str(number)
        if self.kind == "reply":
            return _create_reply_puzzle(engine, start, number)
        if self.kind == "pip_count":
            position = _sample_position(engine, start, random, PIP_COUNT_TURNS)
            record = PositionRecord(position._replace(dice=None))
            return Puzzle(puzzle_id, record, question="pip_count")
        if self.kind == "take_point":
            context = _DOUBLER_CONTEXTS[number]
            position = _sample_race(engine, start, random)._replace(scoring_context=context)
            return Puzzle(puzzle_id, PositionRecord(position, BLACK, True), question="take_point")
        if self.kind == "race_cube":
            context = random.choice(_RACE_CONTEXTS)
            position = _sample_race(engine, start, random)._replace(scoring_context=context)
        elif _has_opening_choices(self.variant):
            position = start._replace(dice=_list_opening_rolls(self.variant)[number])
        else:
            position = _sample_early_choice(engine, start, random)
        return Puzzle(puzzle_id, PositionRecord(position))


def list_trainers(variant: Variant) -> list[Trainer]:
    is_available: dict[TrainerKind, bool] = {
        "opening": True,
        "reply": _has_opening_choices(variant),
        "pip_count": True,
        "race_cube": variant.has_cube_by_default,
        "take_point": variant.has_cube_by_default,
    }
    return [Trainer(kind, variant) for kind in is_available if is_available[kind]]


def _has_opening_choices(variant: Variant) -> bool:
    """The head rule forces nearly every first play and first reply."""
    return not variant.rule_set.has_head_rule


def _list_opening_rolls(variant: Variant) -> list[Dice]:
    return [dice for dice in ROLLS if dice[0] != dice[1] or not variant.plays_opening_throw]


def _create_reply_puzzle(engine: "Engine", start: Position, number: int) -> Puzzle:
    opening_index, reply_index = divmod(number, len(ROLLS))
    dice = _list_opening_rolls(start.variant)[opening_index]
    opening = start.pass_turn(start.board)._replace(dice=dice)
    board = engine.find_best_play(opening).board
    return Puzzle(
        str(number),
        PositionRecord(opening.pass_turn(board)._replace(dice=ROLLS[reply_index])),
        opening_play=OpeningPlay(dice, find_steps(opening.turn, board) or ()),
    )


def _generate_game(
    engine: "Engine", position: Position, random: Random
) -> Iterator[tuple[Position, Candidate]]:
    """Yield each turn of one game from `position`, with its best play at depth 0."""
    while True:
        position = position._replace(dice=(random.randint(1, 6), random.randint(1, 6)))
        play = engine.find_best_play(position, depth=0)
        if has_won(play.board):
            return
        yield position, play
        position = position.pass_turn(play.board)


def _sample_position(engine: "Engine", start: Position, random: Random, turns: range) -> Position:
    """Return a game's position after a number of `turns`, or its last if the game is shorter."""
    game = _generate_game(engine, start, random)
    *_, (position, _) = itertools.islice(game, random.choice(turns) + 1)
    return position


def _sample_early_choice(engine: "Engine", start: Position, random: Random) -> Position:
    """Return an early position in which some play is incorrect."""
    while True:
        position = _sample_position(engine, start, random, EARLY_TURNS)
        plays = engine.rank_plays(position, depth=0)
        if plays[0].equity - plays[-1].equity > 2 * MAX_CORRECT_LOSS:
            return position


def _sample_race(engine: "Engine", start: Position, random: Random) -> Position:
    """Return a race without gammons in which the side on turn may consider doubling."""
    while True:
        races = [
            position.pass_turn(play.board)
            for position, play in _generate_game(engine, start, random)
            if not start.variant.has_contact(play.board)
            and count_pips(play.board) >= MIN_RACE_PIP_COUNT
            and RACE_WIN_RANGE[0] <= play.probabilities.lose <= RACE_WIN_RANGE[1]
            and play.probabilities.lose_gammon <= MAX_RACE_GAMMON_PROBABILITY
        ]
        if races:
            return random.choice(races)
