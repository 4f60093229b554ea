"""Writes a backgammon match as a .mat file."""

from typing import Iterator, Optional

from gammon.errors import GammonError
from gammon.formats.mat_notation import ENDING_TAG, NAME_SEPARATORS, UNPLAYED_ROLL_COMMENT
from gammon.formats.record import (
    IRREGULAR_ENDINGS,
    CubeAction,
    GameRecord,
    MatchRecord,
    Play,
    PositionSetup,
    UnplayedRoll,
)
from gammon.formats.snowie import format_snowie_board
from gammon.i18n import gettext, gettext_noop
from gammon.rules.board import Board, has_won, swap_sides
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position import MAX_CUBE_VALUE
from gammon.rules.turn import begin_turn, generate_plays
from gammon.rules.variants import BACKGAMMON, VARIANTS

COLUMN_WIDTH = 32


class MatWriter:
    name = "mat"
    title = gettext_noop("Match file, without notes")
    suffix = ".mat"

    def write_match(self, record: MatchRecord) -> str:
        if not VARIANTS[record.config.variant].has_exchange_formats:
            raise GammonError(
                gettext(
                    "The .mat format holds backgammon only; export this match as text or as "
                    "JSON Lines."
                )
            )
        white_name, black_name = map(_format_name, record.names)
        lines = [f'; [{name} "{value}"]' for name, value in _build_tags(record).items() if value]
        lines += ["", f" {record.config.length} point match"]
        for game in record.games:
            white_heading = f"{white_name} : {game.score[WHITE]}"
            lines += ["", f" Game {game.number}"]
            lines.append(f" {white_heading:{COLUMN_WIDTH + 3}} {black_name} : {game.score[BLACK]}")
            lines += _format_rows(record, game)
        return "\n".join(line.rstrip() for line in lines) + "\n"


WRITER = MatWriter()


def _format_name(name: str) -> str:
    return " ".join(name.translate(NAME_SEPARATORS).split()) or "-"


def _build_tags(record: MatchRecord) -> dict[str, str]:
    metadata, config = record.metadata, record.config
    tags = {
        "Site": metadata.place,
        "Match ID": metadata.site_match_id,
        "Event": metadata.event,
        "Round": metadata.round,
    }
    for player_number, name in enumerate(record.names, 1):
        tags[f"Player {player_number}"] = name
    for player_number, rating in enumerate(metadata.ratings, 1):
        tags[f"Player {player_number} Elo"] = f"{rating:.2f}/0" if rating else ""
    if metadata.started:
        tags["EventDate"] = f"{metadata.started:%Y.%m.%d}"
    if metadata.started and metadata.has_time:
        tags["EventTime"] = f"{metadata.started:%H.%M}"
    tags["Gammon ID"] = record.gammon_id
    if config.variant != BACKGAMMON.name:
        tags["Variation"] = VARIANTS[config.variant].title.replace("gammon", "Gammon")
    if not config.length:
        tags["Jacoby"] = "On" if config.jacoby else "Off"
        tags["Beaver"] = "On" if config.beavers else ""
    tags["Crawford"] = "" if config.crawford else "Off"
    cube_limit = config.cube_limit if config.doubling else 1
    tags["CubeLimit"] = str(cube_limit) if cube_limit < MAX_CUBE_VALUE else ""
    for game in record.games:
        if game.result and game.result.ending in IRREGULAR_ENDINGS:
            tags[ENDING_TAG.format(game=game.number)] = str(game.result.ending)
    tags["Transcriber"] = metadata.annotator
    return {name: " ".join(value.split()) for name, value in tags.items()}


def _format_rows(record: MatchRecord, game: GameRecord) -> Iterator[str]:
    rows: list[list[str]] = []
    cells = list(_format_cells(record, game))
    winning_roll = _find_resigned_winning_roll(record, game)
    for side, text in cells[:-1] if winning_roll else cells:
        if side == WHITE or not rows or rows[-1][side]:
            rows.append(["", ""])
        rows[-1][side] = text
    result = game.result if game.result and game.result.points else None
    win_text = f" Wins {result.points} point{'s' * (result.points > 1)}" if result else ""
    # GNU Backgammon misreads a win on a separate line when the last row's `BLACK` cell is empty.
    if result and result.winner == BLACK and rows and not rows[-1][BLACK]:
        rows[-1][BLACK], result = win_text, None
    for row_number, (left_text, right_text) in enumerate(rows, 1):
        if winning_roll and row_number == len(rows):
            yield "; " + UNPLAYED_ROLL_COMMENT.format(
                dice="%d%d" % winning_roll.dice, player=winning_roll.side + 1
            )
        yield f"{row_number:3}) {left_text:{COLUMN_WIDTH - 1}} {right_text}"
    if result:
        yield " " * (5 + COLUMN_WIDTH * result.winner) + win_text


def _find_resigned_winning_roll(record: MatchRecord, game: GameRecord) -> Optional[UnplayedRoll]:
    """Return the unplayed winning roll of `game`, if any; GNU Backgammon would auto-play it."""
    roll = game.actions[-1] if game.actions else None
    plays = [action for action in game.actions if isinstance(action, Play)]
    if not (game.result and isinstance(roll, UnplayedRoll) and plays and plays[-1].result):
        return None
    board = plays[-1].result if plays[-1].side == roll.side else swap_sides(plays[-1].result)
    turn = begin_turn(VARIANTS[record.config.variant].rule_set, board, roll.dice)
    return roll if any(has_won(result_board) for _, result_board in generate_plays(turn)) else None


def _is_implied_take(game: GameRecord, index: int) -> bool:
    """A roll after a beaver implies its take, which GNU Backgammon would otherwise count twice."""
    actions = game.actions[max(index - 1, 0) : index + 2]
    kinds = [action.kind if isinstance(action, CubeAction) else "roll" for action in actions]
    return kinds == ["beaver", "take", "roll"]


def _format_cells(record: MatchRecord, game: GameRecord) -> Iterator[tuple[int, str]]:
    cube_value, cube_owner = 1, None
    for index, action in enumerate(game.actions):
        if _is_implied_take(game, index):
            continue
        if isinstance(action, PositionSetup):
            raise GammonError(
                gettext(
                    "The .mat format cannot hold a set-up position; export this match as SGF or "
                    "as JSON Lines."
                )
            )
        if isinstance(action, CubeAction):
            if action.kind == "double":
                cube_owner = 1 - action.side
            cube_value *= 2 if action.kind in ("double", "beaver") else 1
            double_texts = {
                "double": f"Doubles => {cube_value}",
                "beaver": f"Beavers => {cube_value}",
            }
            yield action.side, " " + {"take": "Takes", "drop": "Drops", **double_texts}[action.kind]
            continue
        if not isinstance(action, Play):
            tokens = ["???"]
        elif action.is_illegal and action.result:
            position = _format_position(
                record, game, action.side, action.result, cube_value, cube_owner
            )
            tokens = [f"Illegal play ({position})"]
        else:
            tokens = [f"{step.source}/{step.target}{'*' * step.hit}" for step in action.steps]
        yield action.side, " ".join([f"{max(action.dice)}{min(action.dice)}:", *tokens])


def _format_position(
    record: MatchRecord,
    game: GameRecord,
    side: int,
    board: Board,
    cube_value: int,
    cube_owner: Optional[int],
) -> str:
    """Format `board`, the position after the play of `side`, in Snowie's text format."""
    config, opponent = record.config, 1 - side
    fields = (
        *(config.length, int(config.jacoby), 1, 0, side),
        *(_format_name(record.names[opponent]), _format_name(record.names[side])),
        *(int(bool(game.is_crawford)), game.score[opponent], game.score[side], cube_value),
        0 if cube_owner is None else 1 if cube_owner == opponent else -1,
        *(format_snowie_board(board), 0, 0),
    )
    return "".join(f"{field};" for field in fields)
