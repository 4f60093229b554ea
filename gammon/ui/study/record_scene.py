"""Builds board scenes from a `PositionRecord`."""

from gammon.events.settings import Settings
from gammon.i18n import gettext
from gammon.rules.players import SIDE_NAMES, WHITE
from gammon.rules.position_record import PositionRecord
from gammon.ui.board.scene import Cube, PlayerLabel, Scene
from gammon.ui.scenes import (
    build_position_scene,
    build_rolled_dice,
    format_player_statistics,
    format_score,
)


def get_side_names() -> tuple[str, str]:
    white_name, black_name = map(gettext, SIDE_NAMES)
    return white_name, black_name


def get_deciding_side(record: PositionRecord) -> int:
    return 1 - record.side if record.is_doubled else record.side


def build_record_scene(
    record: PositionRecord, player_names: tuple[str, str], settings: Settings, own_side: int = WHITE
) -> Scene:
    variant, board, dice, scoring_context = record.white_position
    actor = get_deciding_side(record)
    cube = Cube(scoring_context.cube, scoring_context.get_owning_side(WHITE))
    if record.is_doubled:
        cube = Cube(2 * scoring_context.cube, actor, is_offered=True)
    return build_position_scene(variant, board, settings, own_side)._replace(
        active_side=record.side,
        player_labels=tuple(
            PlayerLabel(name, _format_statistics(record, side, settings), side == actor)
            for side, name in enumerate(player_names)
        ),
        dice_groups=(build_rolled_dice(record.side, dice),) if dice else (),
        cube=cube if scoring_context.owner and not scoring_context.crawford else None,
    )


def replace_scene_board(scene: Scene, record: PositionRecord, settings: Settings) -> Scene:
    """Return a non-interactive copy of `scene` with the board of `record`."""
    return scene._replace(
        board=record.white_position.board,
        player_labels=tuple(
            label._replace(statistics=_format_statistics(record, side, settings))
            for side, label in enumerate(scene.player_labels)
        ),
        arrows=(),
        last_play=(),
        movable_points=(),
        draggable_points=(),
        target_points=(),
        selected_point=None,
    )


def _format_statistics(record: PositionRecord, side: int, settings: Settings) -> str:
    _, board, _, scoring_context = record.white_position
    match_length = scoring_context.length
    score_text = format_score(scoring_context.score[side], match_length) if match_length else ""
    return format_player_statistics(board, side, settings, score_text)
