"""Reads backgammon SGF, as GNU Backgammon, Gibbon and BackgammonHub write it."""

import contextlib
import re
from datetime import datetime
from typing import Any, Iterator, Optional

from gammon.errors import GammonError
from gammon.formats import sgf_notation
from gammon.formats.dates import parse_date_and_time
from gammon.formats.decoding import TextDecoder, decode_prefix
from gammon.formats.readers.galaxy import convert_galaxy_money_game
from gammon.formats.readers.sgf_game import GameBuilder, create_value_error
from gammon.formats.readers.sgf_syntax import GAME_START_PATTERN, Node, parse_games
from gammon.formats.readers.stored_analysis import AnalysisCollector
from gammon.formats.record import (
    MAX_GAME_COUNT,
    ClaimedResult,
    CubeAction,
    GameRecord,
    LineError,
    MatchMetadata,
    MatchRecord,
    PositionSetup,
    Record,
    RecordConfig,
    convert_cube_limit,
    locate_errors,
    parse_irregular_ending,
)
from gammon.formats.single_position import build_position
from gammon.i18n import gettext
from gammon.rules.players import WHITE
from gammon.rules.variants import VariantName

_ROOT_NODE_PATTERN = re.compile(r"\(\s*;\s*(?:FF|GM)\[\d")
_MAT_GAME_PATTERN = re.compile(r"[\r\n][ \t]*Game \d+[ \t]*[\r\n]", re.I)
_ENCODING_PATTERN = re.compile(r"(?<![A-Z])CA\[([-\w]{1,40})\]")
_RESULT_PATTERN = re.compile(r"([WB])\+ ?([0-9]{1,6}(?![0-9]))? ?(T)?", re.IGNORECASE)
_CUBE_LIMIT_PATTERN = re.compile(sgf_notation.CUBE_LIMIT_RULE + r"([0-9]{1,4})")
_NUMBER_PATTERN = re.compile(r"[0-9]{1,6}")
_RATING_PATTERN = re.compile(r"[0-9]{1,5}(?:[.,][0-9]+)?(?![0-9a-z])")
_MATCH_INFO_KEYS = ("length", "game", "ws", "bs")
_MAX_DATE_LENGTH = 100


class SgfReader:
    has_signature = True

    def detect_format(self, data: bytes) -> bool:
        prefix = decode_prefix(data)
        if GAME_START_PATTERN.match(prefix):
            return True
        # Text may precede the first game, but in a .mat file the pattern is a name or a comment.
        return bool(_ROOT_NODE_PATTERN.search(prefix) and not _MAT_GAME_PATTERN.search(prefix))

    def read_matches(self, data: bytes, decoder: TextDecoder) -> Iterator[Record]:
        encoding = _ENCODING_PATTERN.search(decode_prefix(data))
        analysis: Optional[AnalysisCollector] = None  # of the current match
        for nodes in parse_games(decoder.decode_text(data, encoding[1] if encoding else None)):
            with locate_errors(nodes[0].line_number):
                header, game = _parse_root_node(nodes[0])
            if analysis is None or not _is_same_match(analysis.match, header, game):
                if analysis:
                    yield _finish_match(analysis)
                analysis = AnalysisCollector("gnubg", header)
            _append_game(analysis.match, game)
            GameBuilder(analysis.match, analysis).add_nodes(nodes)
        if analysis is None:
            raise GammonError(gettext("The SGF file holds no game."))
        yield _finish_match(analysis)


def _parse_root_node(root: Node) -> tuple[MatchRecord, GameRecord]:
    """Return the match and the game that `root` describes, both still empty."""
    if root.get_value("GM") != sgf_notation.BACKGAMMON_GAME_TYPE:
        raise GammonError(gettext("this SGF file records another game than backgammon."))
    match_info = _parse_match_info(root)
    rules = {token.strip().lower() for token in root.get_value("RU").split(":")}
    cube_limit = _CUBE_LIMIT_PATTERN.search(root.get_value("RU"))
    config = RecordConfig(
        _get_variant_name(rules),
        match_info["length"],
        crawford=not rules.isdisjoint(("crawford", "crawfordgame")),
        jacoby="jacoby" in rules and not match_info["length"],
        doubling="nocube" not in rules,
        beavers=sgf_notation.BEAVERS_RULE.lower() in rules and not match_info["length"],
        cube_limit=convert_cube_limit(int(cube_limit[1]) if cube_limit else 0),
    )
    white_name, black_name = map(root.get_value, sgf_notation.NAME_PROPERTIES)
    match = MatchRecord(
        (white_name, black_name),
        config,
        metadata=_parse_metadata(root),
        comment=root.get_value("GC"),
        gammon_id=_get_private_value(root, sgf_notation.MATCH_ID_PROPERTY),
        line_number=root.line_number,
    )
    game = GameRecord(
        match_info["game"] + 1,
        (match_info["ws"], match_info["bs"]),
        result=_parse_result(root, match_info),
        is_crawford="crawfordgame" in rules,
        comment=root.get_value("C"),
        line_number=root.line_number,
    )
    return match, game


def _parse_match_info(root: Node) -> dict[str, int]:
    match_info = dict.fromkeys(_MATCH_INFO_KEYS, 0)
    for value in root.iterate_values("MI"):
        key, _, number_text = (part.strip() for part in value.lower().partition(":"))
        if key in match_info:
            if not _NUMBER_PATTERN.fullmatch(number_text):
                raise create_value_error("MI", value)
            match_info[key] = int(number_text)
    return match_info


def _get_variant_name(rules: set[str]) -> VariantName:
    if any(rule.startswith("hypergammon") for rule in rules):
        raise GammonError(gettext("Gammon does not play {variant}.").format(variant="Hypergammon"))
    for name, rule in sgf_notation.VARIANT_RULES.items():
        if rule.lower() in rules:
            return name
    return "backgammon"


def _parse_result(root: Node, match_info: dict[str, int]) -> Optional[ClaimedResult]:
    """Return None if the property `RE` has no winner (`0`, `Void`, `?`), unless it was settled."""
    ending = parse_irregular_ending(_get_private_value(root, sgf_notation.ENDING_PROPERTY))
    if not (result := _RESULT_PATTERN.match(root.get_value("RE"))):
        return ClaimedResult(WHITE, 0, ending) if ending == "settled" else None
    winner, points = sgf_notation.SIDE_LETTERS.index(result[1].upper()), int(result[2] or 0)
    if not result[3]:
        return ClaimedResult(winner, points, ending)
    needed_points = max(match_info["length"] - match_info["bs" if winner else "ws"], 0)
    return ClaimedResult(winner, points or needed_points, "timeout")  # `W+Time`


def _parse_metadata(root: Node) -> MatchMetadata:
    ratings = (
        _RATING_PATTERN.match(root.get_value(name)) for name in sgf_notation.RATING_PROPERTIES
    )
    white_rating, black_rating = (
        float(rating[0].replace(",", ".")) or None if rating else None for rating in ratings
    )
    text_fields: dict[str, Any] = {
        field: root.get_value(name) for name, field in sgf_notation.TEXT_PROPERTIES.items()
    }
    metadata = MatchMetadata(ratings=(white_rating, black_rating), **text_fields)
    try:
        started, has_time = _parse_start_time(root)
        return metadata._replace(started=started, has_time=has_time)
    except GammonError as error:
        return metadata._replace(date_error=str(error))


def _parse_start_time(root: Node) -> tuple[Optional[datetime], bool]:
    """As `parse_date_and_time`, for the start time in `root`."""
    with contextlib.suppress(ValueError):
        time_text = _get_private_value(root, sgf_notation.START_TIME_PROPERTY)
        return datetime.fromisoformat(time_text), True
    date_text = root.get_value("DT")[:_MAX_DATE_LENGTH]
    return parse_date_and_time(date_text) if date_text else (None, False)


def _get_private_value(root: Node, name: str) -> str:
    """Return the private property `name` of `root`, or "" if `AP` is another application."""
    application_name = root.get_value("AP").partition(":")[0]
    return root.get_value(name) if application_name == sgf_notation.APPLICATION_NAME else ""


def _is_same_match(match: MatchRecord, header: MatchRecord, game: GameRecord) -> bool:
    """Return whether `game` continues `match`; a new match resets the game number and score."""
    has_same_players = header.names in (match.names, ("", ""))
    is_restart = game.number <= match.games[-1].number and game.score == (0, 0)
    return has_same_players and header.config.length == match.config.length and not is_restart


def _append_game(match: MatchRecord, game: GameRecord) -> None:
    if len(match.games) == MAX_GAME_COUNT:
        message = gettext("the SGF match is too long: it has over {limit} games.")
        raise LineError(game.line_number, message.format(limit=MAX_GAME_COUNT))
    if match.games:
        game.number = match.games[-1].number + 1
        game.is_crawford = game.is_crawford or None  # not every application marks that game
    elif game.number == 2 and game.score == (0, 0):
        game.number = 1  # the specification counts games from 1, and GNU Backgammon from 0
    match.games.append(game)


def _finish_match(analysis: AnalysisCollector) -> Record:
    """Return the match, or a position if it is a set-up with at most one turn and no result."""
    match = analysis.match
    analysis.finish_match()
    convert_galaxy_money_game(match)
    if not (match.gammon_id or any(game.actions or game.result for game in match.games)):
        raise LineError(match.line_number, gettext("the SGF match has no rolls and no result."))
    game = match.games[0]
    if len(match.games) > 1 or game.result or match.gammon_id or not game.actions:
        return match
    setup, *actions = game.actions
    rolls = [action for action in actions if not isinstance(action, CubeAction)]
    if not isinstance(setup, PositionSetup) or len(rolls) > 1 or (rolls and actions != rolls):
        return match
    return build_position(match, setup)


READER = SgfReader()
