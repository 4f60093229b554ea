"""Builders for positions and matches."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

from gammon.errors import CommandRejectedError
from gammon.events.match_config import MatchConfig, PlayerConfig
from gammon.play import commands
from gammon.play.aggregate import MatchAggregate
from gammon.play.decide import find_beaver_violation
from gammon.play.profile import get_or_create_player
from gammon.projections.profile import COMPUTER, PlayerRegistry
from gammon.rules.board import create_board
from gammon.rules.position import Position, ScoringContext
from gammon.rules.turn import Step, get_legal_steps
from gammon.rules.variants import BACKGAMMON

ROOT = Path(__file__).parents[2]
START = {24: 2, 13: 5, 8: 3, 6: 5}
GAMMON_COMMAND = [sys.executable, "-m", "gammon"]


def load_cases(name):
    path = ROOT / "tests/cases" / name
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return [json.loads(line) for line in file]


def parse_board(sides):
    return create_board(
        *(
            {int(point): checker_count for point, checker_count in sides[side].items()}
            for side in ("me", "opp")
        )
    )


def create_position(me=START, opp=START, dice=None, variant=BACKGAMMON, **scoring_fields):
    return Position(variant, create_board(me, opp), dice, ScoringContext(**scoring_fields))


def create_move(*steps, end_turn=False):
    return commands.Move(tuple(Step(*step) for step in steps), end_turn)


def start_match(
    log, position=None, side=0, names=("Ann", "Bob"), level=None, first_side=None, **config
):
    white, black = (
        PlayerConfig(player=get_or_create_player(log, PlayerRegistry(log), name)) for name in names
    )
    if level:
        black = PlayerConfig(player=COMPUTER, level=level, style="balanced")
    config = MatchConfig(**{"variant": "backgammon", "seats": (white, black), **config})
    return MatchAggregate.start_match(log, config, position, side, first_side)


def choose_random_command(state, generator, double_probability=0.03):
    """Return a legal command for `state`; `Resign` has probability `double_probability` / 3."""
    if state.result:
        return commands.StartNextGame()
    if state.resignation:
        return commands.AnswerResignation(generator.random() < 0.5)
    if state.phase in ("doubled", "beavered"):
        if not find_beaver_violation(state) and generator.random() < 0.5:
            return commands.Beaver()
        return commands.AnswerDouble(generator.random() < 0.7)
    if state.started and generator.random() < double_probability / 3:
        return commands.Resign(generator.randint(1, len(state.variant.win_names)))
    if state.turn:
        steps = list(get_legal_steps(state.turn))
        return commands.Move((generator.choice(steps),)) if steps else commands.EndTurn()
    if (
        state.turn_number > 1
        and not state.scoring_context.find_double_violation()
        and generator.random() < double_probability
    ):
        return commands.Double()
    typed_dice = (generator.randint(1, 6), generator.randint(1, 6))
    return commands.Roll(None if state.config.seed else typed_dice)


def play_random_match(match, generator, double_probability=0.03, undo_probability=0.0):
    with match.log.begin_transaction():
        while not match.state.finished:
            if generator.random() < undo_probability:
                for action in generator.choices(
                    [match.undo_action, match.undo_action, match.redo_action], k=4
                ):
                    try:
                        action()
                    except CommandRejectedError:
                        pass
            if not match.state.finished:
                match.execute_command(
                    choose_random_command(match.state, generator, double_probability)
                )
    return match


def create_won_game(log, winner=0, **options):
    """Return a single game that `winner` wins by immediate resignation."""
    match = start_match(log, first_side=1 - winner, **options)
    for command in (commands.Resign(1), commands.AnswerResignation(True)):
        match.execute_command(command, by="computer" if match.state.actor_config.level else "human")
    return match


def play_blundered_game(match):
    """Play one game in `match`: Ann blunders with 3-1, Bob plays 6-1 correctly, Ann resigns."""
    match.execute_command(commands.Roll((3, 1)))
    match.execute_command(create_move((6, 3), (6, 1), end_turn=True))
    match.execute_command(commands.Roll((6, 1)))
    match.execute_command(create_move((13, 6), (8, 1), end_turn=True))
    match.execute_command(commands.Resign(1))
    match.execute_command(commands.AnswerResignation(True))


def create_blundered_game(log, **options):
    """Return a single game that `play_blundered_game` has played."""
    match = start_match(log, dice="typed", doubling=False, **options)
    play_blundered_game(match)
    return match


def run_cli(*arguments, **options):
    command = [*GAMMON_COMMAND, *map(str, arguments)]
    process = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, **options)
    assert "Traceback" not in process.stderr
    return process


def mutate_text(text, generator):
    """Return `text` with one to three random substitutions, deletions or insertions."""
    for _ in range(generator.randint(1, 3)):
        index, replaced_length = generator.randrange(len(text)), generator.choice([0, 1, 1, 1, 9])
        replacement = generator.choice(
            [*'0123456789/:*()?-aAoO \n"{}²', "", text[index : index + 30]]
        )
        text = text[:index] + replacement + text[index + replaced_length :]
    return text
