"""Analyses many games: those of a match in this process, and an archive in worker processes."""

import threading
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple, Optional

from gammon.analysis.cache import is_current, load_match_analyses, store_game_analysis
from gammon.analysis.decision_list import create_game_snapshot
from gammon.analysis.projection import update_ratings
from gammon.analysis.version import get_analysis_version
from gammon.analysis.workers import PendingGame, analyse_pending_game
from gammon.engine.results import MASTER_DEPTH
from gammon.engine.warmup import compile_in_subprocess
from gammon.events.log import EventLog
from gammon.processes import ProcessPool
from gammon.projections.tables import SUMMARIES, ProgressCallback, update_projection
from gammon.projections.timeline import Timeline

CANCELLATION_POLL_SECONDS = 0.05

_IS_RATED_SQL = (
    "SELECT 1 FROM ratings WHERE match = m.match AND engine = :engine AND depth >= :depth"
)
_PENDING_GAMES_SQL = f"""
    SELECT match, tip, sort_time, position FROM games AS m WHERE side = 0 AND NOT removed
        AND NOT EXISTS ({_IS_RATED_SQL} AND side = 0 AND game = m.game)
    UNION ALL
    SELECT match, NULL, started, touched FROM matches AS m WHERE NOT (finished OR removed)
        AND (source = 'imported' OR :includes_live_games)
        AND games > (SELECT count(*) FROM games WHERE match = m.match AND side = 0)
        AND NOT EXISTS
            ({_IS_RATED_SQL} AND game NOT IN (SELECT game FROM games WHERE match = m.match))
    ORDER BY 3 DESC, 4 DESC"""


class BatchOptions(NamedTuple):
    worker_count: int
    depth: int = MASTER_DEPTH
    is_background: bool = False  # low priority; skips live games, and never deepens an analysis


class BatchResult(NamedTuple):
    analysed_games: set[PendingGame]
    errors: dict[PendingGame, str]


def analyse_match(
    log: EventLog,
    timeline: Timeline,
    depth: int = MASTER_DEPTH,
    report_progress: Optional[ProgressCallback] = None,
) -> None:
    """Analyse and store each game on the active branch of `timeline` with no current analysis."""
    analyses = load_match_analyses(log, timeline)
    current_tips = {analysis.tip for analysis in analyses if is_current(analysis, timeline, depth)}
    tips = [tip for tip in timeline.get_game_tips().values() if tip not in current_tips]
    if not tips:
        return
    from gammon.analysis.games import analyse_game
    from gammon.engine.search import Engine

    engine = Engine()
    for index, tip in enumerate(tips):
        if report_progress:
            report_progress(index, len(tips))
        store_game_analysis(log, analyse_game(engine, create_game_snapshot(timeline, tip), depth))


def list_pending_games(
    log: EventLog, min_depth: int = MASTER_DEPTH, includes_live_games: bool = False
) -> list[PendingGame]:
    """Return the games without a current analysis, newest first."""
    update_projection(log, SUMMARIES)
    update_ratings(log)
    parameters = {
        "engine": get_analysis_version(),
        "depth": min_depth,
        "includes_live_games": includes_live_games,
    }
    return [PendingGame(*row[:2]) for row in log.query_rows(_PENDING_GAMES_SQL, parameters)]


def analyse_archive(
    log: EventLog,
    options: BatchOptions,
    report_progress: ProgressCallback,
    cancel_event: Optional[threading.Event] = None,
    new_games_event: Optional[threading.Event] = None,
) -> BatchResult:
    """Analyse every pending game. Each worker stores its result on completion.

    Setting `new_games_event` repeats the query for pending games.
    """
    min_depth = min(options.depth, MASTER_DEPTH) if options.is_background else options.depth
    submitted_games: set[PendingGame] = set()

    def list_queued_games() -> deque[PendingGame]:
        games = list_pending_games(log, min_depth, includes_live_games=not options.is_background)
        return deque(game for game in games if game not in submitted_games)

    queued_games = list_queued_games()
    errors: dict[PendingGame, str] = {}
    if not queued_games:
        return BatchResult(set(), errors)
    assert log.path
    log.reject_if_read_only()
    compile_in_subprocess()
    running_games: dict[Future[Optional[str]], PendingGame] = {}
    with ProcessPool(options.worker_count, options.is_background) as pool:
        report_progress(0, len(queued_games))
        while (queued_games or running_games) and not (cancel_event and cancel_event.is_set()):
            while queued_games and len(running_games) < options.worker_count:
                game = queued_games.popleft()
                submitted_games.add(game)
                future = pool.submit(analyse_pending_game, log.path, game, options.depth, min_depth)
                running_games[future] = game
            done_futures, _ = wait(running_games, CANCELLATION_POLL_SECONDS, FIRST_COMPLETED)
            if new_games_event and new_games_event.is_set():
                new_games_event.clear()
                queued_games = list_queued_games()
            for future in done_futures:
                game = running_games.pop(future)
                if error := future.result():
                    errors[game] = error
                submitted_count = len(submitted_games)
                report_progress(
                    submitted_count - len(running_games), submitted_count + len(queued_games)
                )
    return BatchResult(submitted_games - {*running_games.values(), *errors}, errors)
