"""Writes a match as SGF, in the dialect of GNU Backgammon."""

from typing import Iterator

from gammon import __version__
from gammon.errors import GammonError
from gammon.formats import sgf_notation
from gammon.formats.record import (
    IRREGULAR_ENDINGS,
    CubeAction,
    GameRecord,
    MatchRecord,
    Play,
    PositionSetup,
    RecordedAction,
)
from gammon.formats.sgf_notation import POINT_LETTERS, SIDE_LETTERS
from gammon.i18n import gettext, gettext_noop
from gammon.rules.board import Board, get_own_points, orient_board
from gammon.rules.position import MAX_CUBE_VALUE
from gammon.rules.variants import VARIANTS


class SgfWriter:
    name = "sgf"
    title = gettext_noop("GNU Backgammon match")
    suffix = ".sgf"

    def write_match(self, record: MatchRecord) -> str:
        if not VARIANTS[record.config.variant].has_exchange_formats:
            raise GammonError(
                gettext("The .sgf format cannot hold narde; export this match as text instead.")
            )
        return "".join(
            "(;" + "\n;".join(_format_nodes(record, game)) + ")\n" for game in record.games
        )


def _format_property(name: str, value: str) -> str:
    """Return the SGF property `name` with the escaped `value`, or "" if `value` is empty."""
    escaped_value = value.replace("\\", "\\\\").replace("]", "\\]").replace("\0", "")
    return f"{name}[{escaped_value}]" if escaped_value else ""


def _format_nodes(record: MatchRecord, game: GameRecord) -> Iterator[str]:
    yield _format_root_node(record, game)
    for action in game.actions:
        *nodes, last_node = _format_action(action)
        yield from nodes
        yield last_node + _format_property("C", action.comment)
    if game.result and game.result.comment:
        yield _format_property("C", game.result.comment)


def _format_root_node(record: MatchRecord, game: GameRecord) -> str:
    properties = dict(zip(sgf_notation.NAME_PROPERTIES, record.names))
    if game is record.games[0]:
        properties |= _build_match_properties(record)
    properties["RU"] = _format_rules(record, game)
    if game.initial_cube > 1:
        properties["CV"] = str(game.initial_cube)
    if (result := game.result) and result.points:
        resignation_mark = "" if result.ending in ("borne_off", "refused") else "R"
        properties["RE"] = f"{SIDE_LETTERS[result.winner]}+{result.points}{resignation_mark}"
    if result and result.ending in IRREGULAR_ENDINGS:
        properties[sgf_notation.ENDING_PROPERTY] = str(result.ending)
    properties["C"] = game.comment
    white_score, black_score = game.score
    return (
        f"FF[4]GM[{sgf_notation.BACKGAMMON_GAME_TYPE}]CA[UTF-8]"
        f"AP[{sgf_notation.APPLICATION_NAME}:{__version__}]"
        f"MI[length:{record.config.length}][game:{game.number - 1}]"
        f"[ws:{white_score}][bs:{black_score}]"
    ) + "".join(_format_property(name, value) for name, value in properties.items())


def _build_match_properties(record: MatchRecord) -> dict[str, str]:
    metadata = record.metadata
    properties = {
        name: getattr(metadata, field) for name, field in sgf_notation.TEXT_PROPERTIES.items()
    }
    for name, rating in zip(sgf_notation.RATING_PROPERTIES, metadata.ratings):
        properties[name] = "" if rating is None else f"{rating:.2f}"
    if metadata.started:
        properties["DT"] = metadata.started.date().isoformat()
    if metadata.started and metadata.has_time:
        properties[sgf_notation.START_TIME_PROPERTY] = metadata.started.isoformat("T", "seconds")
    return properties | {"GC": record.comment, sgf_notation.MATCH_ID_PROPERTY: record.gammon_id}


def _format_rules(record: MatchRecord, game: GameRecord) -> str:
    config = record.config
    rules = {
        "NoCube": not config.doubling,
        "Crawford": config.crawford and config.length > 0,
        "CrawfordGame": game.is_crawford,
        "Jacoby": config.jacoby and config.doubling and not config.length,
        sgf_notation.BEAVERS_RULE: config.beavers,
        f"{sgf_notation.CUBE_LIMIT_RULE}{config.cube_limit}": config.cube_limit < MAX_CUBE_VALUE,
        **{rule: name == config.variant for name, rule in sgf_notation.VARIANT_RULES.items()},
    }
    return ":".join(rule for rule, is_enabled in rules.items() if is_enabled)


def _format_action(action: RecordedAction) -> list[str]:
    """Return the nodes for `action`. GNU Backgammon reads one set-up change from each node."""
    side_letter = SIDE_LETTERS[action.side]
    if isinstance(action, CubeAction):
        return [f"{side_letter}[{'double' if action.kind == 'beaver' else action.kind}]"]
    if isinstance(action, PositionSetup):
        owner = "c" if action.cube_owner is None else SIDE_LETTERS[action.cube_owner].lower()
        board_node = _format_board(orient_board(action.side, action.board), action.side)
        return [f"CV[{action.cube}]", f"CP[{owner}]", board_node]
    dice = f"{max(action.dice)}{min(action.dice)}"
    roll_node = f"PL[{side_letter}]DI[{dice}]"
    if not isinstance(action, Play):
        return [roll_node]
    if action.is_illegal and action.result:
        return [roll_node, _format_board(orient_board(action.side, action.result), 1 - action.side)]
    letters = "".join(POINT_LETTERS[action.side][point] for hop in action.hops for point in hop)
    return [f"{side_letter}[{dice}{letters}]"]


def _format_board(white_board: Board, side_on_turn: int) -> str:
    node = f"PL[{SIDE_LETTERS[side_on_turn]}]AE[a:y]"
    for side, side_letter in enumerate(SIDE_LETTERS):
        checker_counts = get_own_points(orient_board(side, white_board))
        values = "".join(
            f"[{POINT_LETTERS[side][point]}]" * checker_count
            for point, checker_count in checker_counts.items()
        )
        node += f"A{side_letter}{values}" if values else ""
    return node


WRITER = SgfWriter()
