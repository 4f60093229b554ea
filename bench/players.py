"""The computer's levels, as players for a duel."""

from gammon.engine.opponent import ComputerPlayer
from gammon.rules.position import Position


def create_level_player(engine, variant, level, style="balanced"):
    player = ComputerPlayer(engine, level, style)
    return lambda board, dice: player.choose_play(Position(variant, board, dice)).board
