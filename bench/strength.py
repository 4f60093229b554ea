"""Equity loss and time versus gnubg: `python -m bench.strength [play|cube|levels]... [--short]`.

Both programs answer each case in turn over their own protocols, on one core. The time is that of
the round trip, and the CPU time is the server's. Losses are in thousandths of a point.
`--cases` names a directory of `*-plays*.jsonl.gz` and `*-cubes*.jsonl.gz`; see cases/README.md.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from bench import common, gnubg
from gammon.cli.position_json import PositionFields
from gammon.rules.movement import BAR, OPPONENT
from gammon.rules.players import LEVELS, STYLES

SHORT_STRIDE = 4
# Each group is a gnubg depth, and the request fields of the players compared with it.
COMPARISON_GROUPS = ((2, ({"level": "master"}, {"level": "grandmaster"})), (0, ({"depth": 0},)))


def create_position(case):
    return PositionFields(**select_position_fields(case)).create_position("dice" not in case)


def select_position_fields(case):
    return {name: case[name] for name in PositionFields.__fields__ if name in case}


class GammonClient:
    """A client of the `gammon engine` line protocol, which runs in a subprocess."""

    def __init__(self, **fields):
        self.name = ", ".join(f"{name} {value}" for name, value in fields.items())
        self._fields = fields
        self.process = subprocess.Popen(
            [*common.GAMMON_COMMAND, "engine"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def format_requests(self, case):
        request_type = "play" if "dice" in case else "cube"
        return [json.dumps(select_position_fields(case) | self._fields | {"ask": request_type})]

    def send_line(self, line):
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()
        return self.process.stdout.readline()

    def parse_decision(self, case, replies):
        reply = json.loads(replies[0])
        return common.parse_board(reply) if "dice" in case else (reply["double"], reply["take"])


class GnubgClient(gnubg.Player):
    def __init__(self, plies, is_cubeful):
        super().__init__(plies, is_cubeful)
        self.name = f"gnubg {plies}-ply"

    def format_requests(self, case):
        position = create_position(case)
        lines = [gnubg.format_board(position)]
        if not position.dice:
            lines.append(gnubg.format_board(position, was_doubled=True))
        return lines

    def parse_decision(self, case, replies):
        if "dice" in case:
            return gnubg.parse_play(common.parse_board(case), replies[0])
        return replies[0].strip() == "double", replies[1].strip() != "drop"


def compute_loss(case, decision):
    """Return the loss of `decision`; a play absent from `case` gets the maximum listed loss."""
    if "dice" in case:
        losses = {common.parse_board(result): result["loss"] for result in case["results"]}
        return 1000 * losses.get(decision, max(losses.values()))
    should_double, should_take = decision
    no_double_equity, double_equity = case["no_double"], min(
        case["double_take"], case["double_pass"]
    )
    double_loss = max(double_equity, no_double_equity) - (
        double_equity if should_double else no_double_equity
    )
    take_loss = case["double_take" if should_take else "double_pass"] - double_equity
    return 1000 * (double_loss + take_loss)


def read_cpu_seconds(process):
    paths = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in paths) / 1e9


def request_decision(client, case):
    """Return the decision and the duration of its round trips."""
    requests = client.format_requests(case)
    start_time = time.perf_counter()
    replies = [client.send_line(request) for request in requests]
    duration = time.perf_counter() - start_time
    return client.parse_decision(case, replies), duration


def compare_clients(clients, cases):
    for client in clients:
        request_decision(client, cases[-1])  # waits for start-up
    start_times = [read_cpu_seconds(client.process) for client in clients]
    rows = [[request_decision(client, case) for client in clients] for case in cases]
    for client, start_time, results in zip(clients, start_times, zip(*rows)):
        decisions, durations = zip(*results)
        losses = list(map(compute_loss, cases, decisions))
        cpu_seconds = read_cpu_seconds(client.process) - start_time
        line = f"  {client.name}: loss {common.format_mean(losses, 2)}"
        line += f", {1000 * statistics.fmean(durations):.3f} ms"
        print(f"{line}, CPU {1000 * cpu_seconds / len(cases):.3f} ms", flush=True)


def measure_decisions(decision_type, directory, stride):
    for path in sorted(directory.glob(f"*-{decision_type}s*.jsonl.gz")):
        dataset_name = path.name.removesuffix(".jsonl.gz")
        cases = common.load_cases(dataset_name, directory)[::stride]
        print(f"{dataset_name}, {len(cases)} cases")
        for plies, field_sets in COMPARISON_GROUPS:
            with contextlib.ExitStack() as stack:
                clients = [stack.enter_context(GammonClient(**fields)) for fields in field_sets]
                clients.append(stack.enter_context(GnubgClient(plies, "cube" in cases[0])))
                compare_clients(clients, cases)


def measure_levels(stride):
    cases = common.load_cases("backgammon-plays")[::stride]
    print(f"backgammon-plays, {len(cases)} cases")
    field_sets = [{"level": level} for level in LEVELS[: LEVELS.index("expert")]]
    for fields in field_sets + [{"level": "expert", "style": style} for style in STYLES]:
        with GammonClient(**fields) as client:
            boards = [request_decision(client, case)[0] for case in cases]
        hit_count = sum(
            board[OPPONENT + BAR] - common.parse_board(case)[OPPONENT + BAR]
            for case, board in zip(cases, boards)
        )
        losses = list(map(compute_loss, cases, boards))
        print(
            f"  {client.name}: loss {common.format_mean(losses, 1)}, {hit_count} hits", flush=True
        )


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["play", "cube", "levels"])
    parser.add_argument("--cases", metavar="DIRECTORY", type=Path, default=common.CASES_DIRECTORY)
    parser.add_argument("--short", action="store_true", help="use a quarter of the cases")
    parser.add_argument("--all-cores", action="store_true", help="let the grandmaster use them")
    options = parser.parse_args()
    if not options.all_cores:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    stride = SHORT_STRIDE if options.short else 1
    for benchmark_name in options.parts:
        if benchmark_name == "levels":
            measure_levels(stride)
        else:
            measure_decisions(benchmark_name, options.cases, stride)


if __name__ == "__main__":
    run_benchmark()
