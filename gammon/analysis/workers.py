"""The analysis of one game in a worker process, which stores the result itself."""

import functools
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Optional

from gammon.analysis.cache import is_current, store_game_analysis
from gammon.analysis.decision_list import create_game_snapshot
from gammon.analysis.storage import read_game_analyses
from gammon.errors import GammonError
from gammon.events.connection import StorageError
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.projections.timeline import Timeline

if TYPE_CHECKING:
    from gammon.engine.search import Engine


class PendingGame(NamedTuple):
    match_id: str
    tip: Optional[int]  # None: the unfinished game at the head


def analyse_pending_game(
    path: Path, game: PendingGame, depth: int, min_depth: int
) -> Optional[str]:
    """Run in a worker. Return the error message if the game cannot be analysed."""
    from gammon.analysis.games import analyse_game

    try:
        log = _open_log(path)
        timeline = _load_timeline(log, game.match_id)
        timeline.apply_events(log.read_stream(game.match_id, timeline.version))
        tip = game.tip or timeline.head
        stored_analyses = read_game_analyses(log, game.match_id, tip)
        if any(
            is_current(stored_analysis, timeline, min_depth) for stored_analysis in stored_analyses
        ):
            return None  # another process has already stored the analysis
        analysis = analyse_game(_get_engine(), create_game_snapshot(timeline, tip), depth)
        store_game_analysis(log, analysis)
    except StorageError:
        raise  # every other game would fail too
    except GammonError as error:
        return str(error)
    except Exception:  # an exception in one game must not block the remaining games
        return traceback.format_exc()
    return None


@functools.lru_cache(maxsize=None)
def _open_log(path: Path) -> EventLog:
    log = EventLog(path, OpenMode.EXISTING)
    # Cache writes need no durability, and their fsync would block the commit of a move.
    log.query_rows("PRAGMA synchronous = NORMAL")
    return log


@functools.lru_cache(maxsize=1)
def _load_timeline(log: EventLog, match_id: str) -> Timeline:
    return Timeline.load_match(log, match_id)


@functools.lru_cache(maxsize=None)
def _get_engine() -> "Engine":
    from gammon.engine.search import Engine

    return Engine(thread_count=1)
