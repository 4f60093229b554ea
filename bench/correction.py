"""Times corrections at the start of a long 25-point match: `python -m bench.correction`."""

import random
import tempfile
from pathlib import Path

from bench.common import measure_seconds
from gammon.events.log import EventLog
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import Concede, Roll
from gammon.projections.actions import list_actions
from tests.helpers.matches import choose_random_command, start_match

TURN_COUNT = 45  # in each game, which the sides then concede alternately


def transcribe_match(log):
    match = start_match(log, dice="imported", is_transcribed=True, length=25)
    generator = random.Random(1)
    with log.begin_transaction():
        while not (state := match.state).finished:
            if not state.started:
                match.execute_command(Roll((3, 1)))
            elif state.turn_number > TURN_COUNT and not state.result:
                match.execute_command(Concede(state.game % 2, 1))
            else:
                match.execute_command(choose_random_command(state, generator, 0))
    return match


def run_benchmark(log):
    match = transcribe_match(log)
    print(f"{match.state.game} games, {match.timeline.version:,} events")
    actions = list_actions(match.timeline)
    end_index = next(index for index, action in enumerate(actions) if action.after.result)
    for label, *arguments in [
        ("replacing the first turn", 1, 2, [actions[1]]),
        ("deleting the second turn", 2, 3, []),
        ("inserting it again", 2, 2, [actions[2]]),
        ("changing the first result", end_index, end_index + 1, [[Concede(0, 1)]]),
    ]:
        print(f"{label}: {measure_seconds(match.rebase_line, *arguments):.3f} s")
    print(f"loading the match afterwards: {measure_seconds(MatchAggregate, log, match.id):.3f} s")
    log.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        run_benchmark(EventLog(Path(directory, "gammon.db")))
