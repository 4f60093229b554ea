"""Builds the board's scene from a match state, and its theme from the settings."""

from collections import Counter
from itertools import pairwise
from typing import Iterable, Optional

from gammon.events.match_config import MatchConfig
from gammon.events.settings import Settings
from gammon.i18n import gettext
from gammon.projections.state import MatchState
from gammon.rules.board import Board, Dice, count_pips, orient_board
from gammon.rules.movement import BAR, OFF
from gammon.rules.notation import list_checker_paths
from gammon.rules.players import BLACK, WHITE
from gammon.rules.turn import Step
from gammon.rules.variants import Variant
from gammon.text.level_names import get_level_names
from gammon.ui.board.scene import Arrow, ArrowKind, Cube, DiceGroup, Die, PlayerLabel, Scene
from gammon.ui.board.theme import BOARD_COLOURS, BoardTheme
from gammon.ui.theme import theme


def create_board_theme(settings: Settings) -> BoardTheme:
    return BoardTheme(
        BOARD_COLOURS[settings.board_theme],
        background=theme.colours.page,
        text=theme.colours.text,
        muted_text=theme.colours.muted,
        active_text=theme.colours.accent,
        alert_text=theme.colours.bad,
        name_fonts=tuple(theme.get_font(size, bold=True) for size in (15, 12, 10, 8)),
        statistics_font=theme.get_font(14),
        clock_font=theme.get_font(16, bold=True),
        scale=theme.scale,
    )


def find_only_human_side(config: MatchConfig) -> Optional[int]:
    """Return the human's side in a match against the computer, and otherwise None."""
    human_sides = [side for side, player in enumerate(config.seats) if not player.level]
    return human_sides[0] if len(human_sides) == 1 else None


def build_arrows(side: int, steps: Iterable[Step], kind: ArrowKind = "best") -> tuple[Arrow, ...]:
    """Return one arrow for each move as the notation writes it: `24/16(2)` is one arrow."""
    moves = Counter(move for path in list_checker_paths(steps) for move in pairwise(path))
    return tuple(Arrow(side, *move, kind, checker_count) for move, checker_count in moves.items())


def build_position_scene(
    variant: Variant, white_board: Board, settings: Settings, own_side: int = WHITE
) -> Scene:
    return Scene(
        variant,
        white_board,
        bottom_side={"white": WHITE, "black": BLACK}.get(settings.bottom, own_side),
        is_mirrored=variant.can_be_mirrored and settings.home_side == "left",
        shows_point_numbers=settings.point_numbers,
    )


def format_player_statistics(
    white_board: Board, side: int, settings: Settings, score_text: str = ""
) -> str:
    board = orient_board(side, white_board)
    text_parts = [
        gettext("Bar {count}").format(count=board[BAR]) if board[BAR] else "",
        gettext("Off {count}").format(count=board[OFF]) if board[OFF] else "",
        gettext("Pips {count}").format(count=count_pips(board)) if settings.pip_counts else "",
        score_text,
    ]
    return "    ".join(filter(None, text_parts))


def format_score(score: int, match_length: int) -> str:
    template = gettext("Score {score} of {length}") if match_length else gettext("Score {score}")
    return template.format(score=score, length=match_length)


def build_match_scene(
    state: MatchState, player_names: tuple[str, str], settings: Settings
) -> Scene:
    """Return a scene in which nothing is selected or clickable."""
    human_side, board = find_only_human_side(state.config), state.white_board
    length = state.config.length
    has_score = length or state.game > 1
    last_play = None if state.steps else state.last_play
    player_labels = tuple(
        PlayerLabel(
            _format_name_with_level(state.config, side, name),
            format_player_statistics(
                board, side, settings, format_score(state.score[side], length) if has_score else ""
            ),
            is_on_turn=side == state.actor and state.phase not in ("opening", "over"),
        )
        for side, name in enumerate(player_names)
    )
    return build_position_scene(state.variant, board, settings, human_side or WHITE)._replace(
        active_side=state.side if human_side is None else human_side,
        player_labels=player_labels,
        dice_groups=_build_dice_groups(state),
        cube=_build_cube(state),
        last_play=build_arrows(last_play.side, last_play.steps) if last_play else (),
    )


def build_rolled_dice(
    side: int, dice: Dice, unused_faces: Optional[Iterable[int]] = None
) -> DiceGroup:
    """Return `dice` in descending order. If `unused_faces` is None, no die is marked as used."""
    faces = [dice[0]] * 4 if dice[0] == dice[1] else sorted(dice, reverse=True)
    used_counts = Counter(faces) - Counter(faces if unused_faces is None else unused_faces)
    return DiceGroup(
        side,
        tuple(
            Die(side, face, is_used=faces[:index].count(face) < used_counts[face])
            for index, face in enumerate(faces)
        ),
    )


def _format_name_with_level(config: MatchConfig, side: int, name: str) -> str:
    player = config.seats[side]
    if not player.level or not player.style:
        return name
    return gettext("{name} ({level})").format(
        name=name, level=get_level_names()[player.level].lower()
    )


def _build_cube(state: MatchState) -> Optional[Cube]:
    if state.is_doubled or state.beaver_side is not None:
        return Cube(2 * state.cube, state.actor, is_offered=True)
    if state.config.doubling and not state.crawford:
        return Cube(state.cube, state.cube_owner)
    return None


def _build_dice_groups(state: MatchState) -> tuple[DiceGroup, ...]:
    side, last_play = state.side, state.last_play
    if state.dice and state.turn:
        return (build_rolled_dice(side, state.dice, state.turn.dice),)
    if state.phase == "opening":
        opening_dice = Die(WHITE, 0), Die(BLACK, 0)
        return (DiceGroup(find_only_human_side(state.config) or WHITE, opening_dice),)
    if state.phase != "rolling":
        return ()
    unrolled_group = DiceGroup(side, (Die(side, 0), Die(side, 0)))
    if last_play:
        return build_rolled_dice(last_play.side, last_play.dice, ()), unrolled_group
    return (unrolled_group,)
