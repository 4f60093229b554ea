"""Writes a match of any variant as a human-readable transcript."""

from typing import Iterator

from gammon.formats.record import (
    ClaimedResult,
    CubeAction,
    GameRecord,
    MatchRecord,
    Play,
    PositionSetup,
    UnplayedRoll,
)
from gammon.i18n import format_number, gettext, gettext_noop, ngettext
from gammon.rules.board import Board, get_own_points, orient_board
from gammon.rules.notation import format_dice, format_play, format_point
from gammon.rules.position import MAX_CUBE_VALUE
from gammon.rules.variants import VARIANTS

_INDENT = " " * 6
_CUBE_ACTION_TEXTS = {
    "double": gettext_noop("doubles to {cube}"),
    "beaver": gettext_noop("beavers to {cube}"),
    "take": gettext_noop("takes"),
    "drop": gettext_noop("refuses"),
}


class TranscriptWriter:
    name = "text"
    title = gettext_noop("Readable transcript")
    suffix = ".txt"

    def write_match(self, record: MatchRecord) -> str:
        sections = [_format_heading(record), *(_format_game(record, game) for game in record.games)]
        sections.append(_format_final_score(record))
        return "\n\n".join("\n".join(line.rstrip() for line in lines) for lines in sections) + "\n"


def _format_heading(record: MatchRecord) -> Iterator[str]:
    config, metadata = record.config, record.metadata
    yield gettext("{game}: {white} (White) against {black} (Black)").format(
        game=gettext(VARIANTS[config.variant].title), white=record.names[0], black=record.names[1]
    )
    if config.length:
        yield ngettext("Match to {count} point", "Match to {count} points", config.length).format(
            count=config.length
        )
    if not config.doubling:
        yield gettext("Played without the cube")
    elif config.jacoby and not config.length:
        yield gettext("Played with the Jacoby rule")
    if config.beavers:
        yield gettext("Played with beavers")
    if config.cube_limit < MAX_CUBE_VALUE:
        yield gettext("The cube is limited to {cube}.").format(cube=config.cube_limit)
    date = metadata.started.date().isoformat() if metadata.started else ""
    for template, value in (
        (gettext("Date: {value}"), date),
        (gettext("Event: {value}"), metadata.event),
        (gettext("Round: {value}"), metadata.round),
        (gettext("Place: {value}"), metadata.place),
    ):
        if value:
            yield template.format(value=value)
    for name, rating in zip(record.names, metadata.ratings):
        if rating is not None:
            yield gettext("Rating of {name}: {rating}").format(
                name=name, rating=format_number(rating, "g")
            )
    yield gettext("Each play is numbered from its player's side, from 24 down to 1.")
    yield from _format_note(record.comment)


def _format_game(record: MatchRecord, game: GameRecord) -> Iterator[str]:
    template = (
        gettext("Game {number}, the Crawford game ({score})")
        if game.is_crawford
        else gettext("Game {number} ({score})")
    )
    yield template.format(number=game.number, score=_format_score(record, game.score))
    yield from _format_note(game.comment)
    name_width, cube_value, roll_count = max(map(len, record.names)), game.initial_cube, 0
    if cube_value > 1:
        yield _INDENT + gettext("The cube starts at {cube}.").format(cube=cube_value)
    for action in game.actions:
        name = record.names[action.side].ljust(name_width)
        if isinstance(action, PositionSetup):
            cube_value = action.cube
            yield from _format_setup(record, action)
        elif isinstance(action, CubeAction):
            cube_value *= 2 if action.kind in ("double", "beaver") else 1
            action_text = gettext(_CUBE_ACTION_TEXTS[action.kind]).format(cube=cube_value)
            yield f"{_INDENT}{name}  {action_text}"
        else:
            roll_count += 1
            yield f"{roll_count:4}. {name}  {format_dice(action.dice)}  {_format_play(action)}"
            if isinstance(action, Play) and action.is_illegal and action.result:
                yield from _format_checkers(record, orient_board(action.side, action.result))
        yield from _format_note(action.comment)
    if game.result:
        yield _INDENT + _format_result(record, game.result)
        yield from _format_note(game.result.comment)
    else:
        yield _INDENT + gettext("The game is unfinished.")


def _format_play(action: Play | UnplayedRoll) -> str:
    if isinstance(action, UnplayedRoll):
        return gettext("not played")
    return gettext("illegal play, leaving:") if action.is_illegal else format_play(action.steps)


def _format_setup(record: MatchRecord, setup: PositionSetup) -> Iterator[str]:
    template = gettext("Set-up position, with {name} on turn:")
    yield _INDENT + template.format(name=record.names[setup.side])
    yield from _format_checkers(record, orient_board(setup.side, setup.board))
    if setup.cube_owner is not None:
        template = gettext("{name} owns the cube at {cube}.")
        yield _INDENT + template.format(name=record.names[setup.cube_owner], cube=setup.cube)
    elif setup.cube > 1:
        yield _INDENT + gettext("The cube starts at {cube}.").format(cube=setup.cube)


def _format_checkers(record: MatchRecord, white_board: Board) -> Iterator[str]:
    """List each side's points, with the checker count in brackets if it is above one."""
    for side, name in enumerate(record.names):
        points = " ".join(
            format_point(point) + (f"({checker_count})" if checker_count > 1 else "")
            for point, checker_count in get_own_points(orient_board(side, white_board)).items()
        )
        yield f"{_INDENT}  {name}: {points}"


def _format_result(record: MatchRecord, result: ClaimedResult) -> str:
    points = result.points
    if not points:
        return gettext("The game is settled, and nobody scores.")
    if result.ending == "settled":
        template = ngettext(
            "The game is settled. {winner} wins {count} point.",
            "The game is settled. {winner} wins {count} points.",
            points,
        )
    elif result.ending == "timeout":
        template = ngettext(
            "{loser} loses on time. {winner} wins {count} point.",
            "{loser} loses on time. {winner} wins {count} points.",
            points,
        )
    elif result.ending == "resigned":
        template = ngettext(
            "{loser} resigns. {winner} wins {count} point ({size}).",
            "{loser} resigns. {winner} wins {count} points ({size}).",
            points,
        )
    elif result.ending == "refused":
        template = ngettext("{winner} wins {count} point.", "{winner} wins {count} points.", points)
    else:
        template = ngettext(
            "{winner} wins {count} point ({size}).",
            "{winner} wins {count} points ({size}).",
            points,
        )
    return template.format(
        winner=record.names[result.winner],
        loser=record.names[1 - result.winner],
        count=points,
        size=gettext(VARIANTS[record.config.variant].win_names[(result.size or 1) - 1]),
    )


def _format_final_score(record: MatchRecord) -> Iterator[str]:
    last_game = record.games[-1] if record.games else GameRecord(1)
    score = list(last_game.score)
    if last_game.result:
        score[last_game.result.winner] += last_game.result.points
    is_finished = last_game.result and max(score) >= record.config.length
    template = gettext("Final score: {score}") if is_finished else gettext("Score so far: {score}")
    yield template.format(score=_format_score(record, (score[0], score[1])))


def _format_score(record: MatchRecord, score: tuple[int, int]) -> str:
    return ", ".join(f"{name} {points}" for name, points in zip(record.names, score))


def _format_note(text: str) -> Iterator[str]:
    return (f"{_INDENT}> {line}" for line in text.splitlines())


WRITER = TranscriptWriter()
