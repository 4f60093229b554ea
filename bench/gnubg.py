"""A GNU Backgammon client, used as an opponent and as a reference evaluator."""

import os
import shutil
import socket
import subprocess
import time

from gammon.formats.plays import apply_hops
from gammon.formats.readers.mat import parse_hops
from gammon.rules.movement import BAR, OFF, OPPONENT
from gammon.rules.position import Position
from gammon.rules.variants import BACKGAMMON

_COMMAND = [shutil.which("gnubg", path=f"{os.environ['PATH']}:/usr/games"), "-t", "-q", "-r"]
_SETUP_SCRIPT = "set threads 1\nset jacoby off\nset beavers 0\n"
_CONNECT_ATTEMPT_COUNT = 100


def run_script(script):
    """Return gnubg's stdout and stderr for the commands in `script`."""
    process = subprocess.run(
        _COMMAND, input=_SETUP_SCRIPT + script, capture_output=True, encoding="utf-8"
    )
    return process.stdout + process.stderr


class Player:
    """Uses gnubg's `external` socket, because its Python interface sleeps in every call."""

    def __init__(self, plies, is_cubeful=False):
        with socket.create_server(("127.0.0.1", 0)) as probe_socket:
            port = probe_socket.getsockname()[1]
        self.process = subprocess.Popen(
            _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
        )
        commands = [
            f"set evaluation {decision} evaluation {setting}"
            for decision in ("chequerplay", "cubedecision")
            for setting in (f"plies {plies}", "prune on")
        ]
        commands.append(
            f"set evaluation chequerplay evaluation cubeful {'on' if is_cubeful else 'off'}"
        )
        commands.append(f"external 127.0.0.1:{port}")
        print(_SETUP_SCRIPT + "\n".join(commands), file=self.process.stdin, flush=True)
        for _ in range(_CONNECT_ATTEMPT_COUNT):
            try:
                self._stream = socket.create_connection(("127.0.0.1", port)).makefile("rw")
                return
            except ConnectionRefusedError:
                time.sleep(0.1)
        self.process.kill()
        raise RuntimeError(f"gnubg did not listen on port {port}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def choose_play(self, board, dice):
        """Return the board after gnubg's play in a single game without a cube."""
        return parse_play(board, self.send_line(format_board(Position(BACKGAMMON, board, dice))))

    def send_line(self, line):
        self._stream.write(line + "\n")
        self._stream.flush()
        return self._stream.readline()


def parse_play(board, reply):
    return apply_hops(BACKGAMMON.rule_set, board, parse_hops(reply))


def format_board(position, was_doubled=False):
    """Return a FIBS board line. With `was_doubled`, `position` is the doubler's."""
    board, scoring_context = position.board, position.scoring_context
    points = [board[point] - board[OPPONENT + BAR - point] for point in range(1, BAR)]
    cube_access = (int(scoring_context.owner != "opp"), int(scoring_context.owner != "me"))
    is_post_crawford = (
        scoring_context.length - 1 in scoring_context.score and not scoring_context.crawford
    )
    # gnubg 1.07 reads the scores in reverse order, except when it answers a double.
    score = scoring_context.score if was_doubled else scoring_context.score[::-1]
    fields = [
        *("board", "me", "opp", scoring_context.length, *score),
        *(-board[OPPONENT + BAR], *points, board[BAR]),
        *(1, *(position.dice or (0, 0)), 0, 0),
        *(scoring_context.cube, *cube_access, int(was_doubled), 1, -1, 0, BAR),
        *(board[OFF], board[OPPONENT + OFF], board[BAR], board[OPPONENT + BAR]),
        *(2, 0, int(is_post_crawford), 0),
    ]
    return ":".join(map(str, fields))
