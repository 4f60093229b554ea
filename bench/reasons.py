"""How many mistakes get a feature of the board: `python -m bench.reasons MATCHES [--cases DIR]`.

MATCHES is a directory of match files. Where they hold fewer than 1,000 mistakes, other plays in
the same positions fill the sample. `--cases` names a directory of `*-plays*.jsonl.gz`, whose own
losses select one such play in each position. Each source is reported apart.
"""

import argparse
import random
import time
from pathlib import Path

from bench import common
from bench.strength import create_position
from gammon.analysis.batch import analyse_match, list_pending_games
from gammon.analysis.cache import load_match_analyses
from gammon.analysis.models import PlayAnalysis
from gammon.analysis.positions import create_plays
from gammon.analysis.reasons.cubes import find_cube_reasons
from gammon.analysis.reasons.plays import PROBABILITY_KINDS, compare_plays
from gammon.engine.search import Engine
from gammon.events.log import EventLog
from gammon.importing.importer import import_paths
from gammon.projections.timeline import Timeline

MIN_LOSS = 0.06
SAMPLE_SIZE = 1000


def generate_decisions(directory):
    log = EventLog(None)
    import_paths(log, [directory])
    for match_id in dict.fromkeys(game.match_id for game in list_pending_games(log)):
        timeline = Timeline.load_match(log, match_id)
        analyse_match(log, timeline)
        for game in load_match_analyses(log, timeline, with_details=True):
            yield from (decision for decision in game.decisions if decision.analysis)


def generate_case_comparisons(directory):
    engine = Engine()
    for path in sorted(directory.glob("*-plays*.jsonl.gz")):
        for case in common.load_cases(path.name.removesuffix(".jsonl.gz"), directory):
            results = sorted(case["results"], key=lambda result: result["loss"])
            mistake = next((result for result in results if result["loss"] >= MIN_LOSS), None)
            if mistake:
                position = create_position(case)
                boards = [common.parse_board(result) for result in (results[0], mistake)]
                candidates = engine.evaluate_plays(position, boards, 0)
                yield position, *create_plays(position.turn, candidates)


def report_plays(title, comparisons):
    """Only a merit of the better play counts as a feature, and never its cost."""
    feature_count, durations = 0, []
    for comparison in comparisons:
        start_time = time.process_time()
        reasons = compare_plays(*comparison)
        durations.append(time.process_time() - start_time)
        feature_count += any(
            reason.kind not in PROBABILITY_KINDS and not reason.is_opposing for reason in reasons
        )
    if durations:
        print(f"{title}: {feature_count} of {len(durations)}, {feature_count / len(durations):.1%}")
        print(f"  CPU time: {common.format_durations(durations)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", type=Path)
    parser.add_argument("--cases", type=Path)
    arguments = parser.parse_args()
    mistakes, other_plays, cube_reasons = [], [], []
    for decision in generate_decisions(arguments.matches):
        analysis = decision.analysis
        if decision.choice.action == "play" and isinstance(analysis, PlayAnalysis):
            play = next((play for play in analysis.plays if play.loss >= MIN_LOSS), None)
            if decision.loss >= MIN_LOSS:
                play = analysis.find_play(decision.played_board)
                mistakes.append((analysis.position, analysis.best, play))
            elif play:
                other_plays.append((analysis.position, analysis.best, play))
        elif decision.kind in ("double", "take") and decision.loss >= MIN_LOSS:
            cube_reasons.append(find_cube_reasons(analysis, decision.kind == "take"))
    report_plays("Checker mistakes", mistakes)
    asset_count = sum(bool(reasons.assets) for reasons in cube_reasons)
    print(f"Cube mistakes: {len(cube_reasons)} with the race, {asset_count} with another feature")
    random.Random(1).shuffle(other_plays)
    missing_count = max(SAMPLE_SIZE - len(mistakes) - len(cube_reasons), 0)
    report_plays("Other plays in the same matches", other_plays[:missing_count])
    if arguments.cases:
        report_plays("Cases", generate_case_comparisons(arguments.cases))


if __name__ == "__main__":
    main()
