"""A position and its analysis as plain text, for forums and terminals."""

from typing import Iterator, Optional

from tabulate import tabulate

from gammon.analysis.models import Choice, CubeAnalysis, PlayAnalysis, PositionAnalysis
from gammon.i18n import format_number, gettext, ngettext
from gammon.rules.board import Board, count_pips, orient_board
from gammon.rules.movement import BAR, OFF, OPPONENT
from gammon.rules.notation import format_dice, format_play
from gammon.rules.position import ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.text.advice import explain_choice, explain_position
from gammon.text.analysis_names import (
    format_equity,
    format_percentage,
    format_precision,
    format_probabilities,
    format_right_action,
)

CHECKER_SYMBOLS = ("X", "O")  # by side
STACK_HEIGHT = 5
_BORDER = "+------------------+---+------------------+"


def format_position_text(
    record: PositionRecord,
    names: tuple[str, str],
    analysis: Optional[PositionAnalysis] = None,
    position_id: str = "",
    played: Optional[Choice] = None,
    note: str = "",
) -> str:
    """Draw the board in the numbering of the side on turn. `names` are White's and Black's."""
    sections = [
        position_id,
        "\n".join(_generate_diagram(record)),
        "\n".join([*_generate_side_lines(record, names), *describe_position(record, names)]),
    ]
    if analysis:
        sections.append(format_analysis_table(analysis, record.is_doubled, played))
        if played and played.kind in ("play", "double", "take") and played.action != "unplayed":
            sections.append(explain_choice(analysis, played))
        else:
            sections.append(explain_position(analysis, record.is_doubled))
    return "\n\n".join(filter(None, [*sections, note.strip()])) + "\n"


def describe_position(record: PositionRecord, names: tuple[str, str]) -> list[str]:
    """Return sentences describing the score, the cube and the pending decision of `record`."""
    position = record.position
    own_name, opponent_name = names[record.side], names[1 - record.side]
    if position.dice:
        decision_text = gettext("{name} to play {dice}.").format(
            name=own_name, dice=format_dice(position.dice)
        )
    elif record.is_doubled:
        decision_text = gettext("{name} doubles.").format(name=own_name)
    else:
        decision_text = gettext("{name} is on roll.").format(name=own_name)
    scoring_context = position.scoring_context
    sentences = [
        _describe_score(record.white_position.scoring_context, names),
        gettext("This is the Crawford game.") if scoring_context.crawford else "",
        _describe_cube(scoring_context, own_name, opponent_name),
        decision_text,
    ]
    return [sentence for sentence in sentences if sentence]


def format_analysis_table(
    analysis: PositionAnalysis, is_doubled: bool, played: Optional[Choice] = None
) -> str:
    if isinstance(analysis, CubeAnalysis):
        return "\n".join(_generate_cube_lines(analysis, is_doubled))
    return _format_play_table(analysis, played)


def format_equity_with_error(equity: float, standard_error: float) -> str:
    return format_equity(equity) + (
        f" ± {format_number(standard_error, '.3f')}" if standard_error else ""
    )


def list_cube_estimates(analysis: CubeAnalysis) -> list[tuple[str, float, float]]:
    """Return each option's title, equity and standard error; a right beaver replaces the take."""
    cube = analysis.cube
    no_double = gettext("No double"), cube.no_double, cube.no_double_standard_error
    if not cube.can_double:
        return [no_double]
    if cube.should_beaver:
        take = gettext("Double, beaver"), cube.double_beaver, 2 * cube.double_take_standard_error
    else:
        take = gettext("Double, take"), cube.double_take, cube.double_take_standard_error
    return [no_double, take, (gettext("Double, pass"), cube.double_pass, 0.0)]


def list_cube_options(analysis: CubeAnalysis) -> list[tuple[str, str, str]]:
    """Return each option's title, equity and equity difference (empty for the best option)."""
    cube = analysis.cube
    best_index = (1 if cube.should_take else 2) if cube.should_double else 0
    return [
        (
            title,
            format_equity_with_error(equity, standard_error),
            "" if index == best_index else format_equity(equity - cube.equity),
        )
        for index, (title, equity, standard_error) in enumerate(list_cube_estimates(analysis))
    ]


def describe_take_points(analysis: CubeAnalysis, names: tuple[str, str]) -> list[str]:
    """Return the taker's take point here, and in a match both sides' without gammons.

    `names` are the doubler's and the taker's.
    """
    if not analysis.cube.can_double:
        return []
    # Imported here, because they load numpy.
    from gammon.analysis.take_points import compute_taker_take_point
    from gammon.engine.match_equity import compute_take_point

    variant, context = analysis.position.variant, analysis.position.scoring_context
    lines = [
        gettext("Take point with these gammons: {take_point}; {player} wins {wins}.").format(
            player=names[1],
            take_point=format_percentage(compute_taker_take_point(analysis)),
            wins=format_percentage(analysis.probabilities.lose),
        )
    ]
    if context.length:
        template = gettext(
            "Take points without gammons: {doubler_value} for {doubler}, {taker_value} for {taker}."
        )
        doubler_value, taker_value = (
            format_percentage(compute_take_point(variant, side_context).live_cube)
            for side_context in (context, context.swap_sides())
        )
        lines.append(
            template.format(
                doubler=names[0],
                taker=names[1],
                doubler_value=doubler_value,
                taker_value=taker_value,
            )
        )
    return lines


def _describe_score(white_scoring_context: ScoringContext, names: tuple[str, str]) -> str:
    if not white_scoring_context.length:
        return (
            gettext("Single game, Jacoby rule.")
            if white_scoring_context.jacoby
            else gettext("Single game.")
        )
    return ngettext(
        "Match to {length} point: {white} {white_score}, {black} {black_score}.",
        "Match to {length} points: {white} {white_score}, {black} {black_score}.",
        white_scoring_context.length,
    ).format(
        length=white_scoring_context.length,
        white=names[0],
        black=names[1],
        white_score=white_scoring_context.score[0],
        black_score=white_scoring_context.score[1],
    )


def _describe_cube(scoring_context: ScoringContext, own_name: str, opponent_name: str) -> str:
    if scoring_context.owner is None or scoring_context.crawford:
        return ""
    if scoring_context.owner == "centre":
        return gettext("The cube is in the centre, at {cube}.").format(cube=scoring_context.cube)
    owner_name = own_name if scoring_context.owner == "me" else opponent_name
    return gettext("{name} owns the cube at {cube}.").format(
        name=owner_name, cube=scoring_context.cube
    )


def _generate_side_lines(record: PositionRecord, names: tuple[str, str]) -> Iterator[str]:
    for side, name in enumerate(names):
        board = orient_board(side, record.white_position.board)
        yield gettext("{symbol}: {name}. Pips: {pips}. Off: {off}.").format(
            symbol=CHECKER_SYMBOLS[side], name=name, pips=count_pips(board), off=board[OFF]
        )


def _generate_diagram(record: PositionRecord) -> Iterator[str]:
    variant, board = record.position.variant, record.position.board
    own_symbol, opponent_symbol = CHECKER_SYMBOLS[record.side], CHECKER_SYMBOLS[1 - record.side]

    def get_stack(point: int) -> tuple[int, str]:
        opponent_count = board[OPPONENT + variant.get_opponent_point(point)]
        return (board[point], own_symbol) if board[point] else (opponent_count, opponent_symbol)

    top_points, bottom_points = range(13, 25), range(12, 0, -1)
    top_stacks = [get_stack(point) for point in top_points]
    bottom_stacks = [get_stack(point) for point in bottom_points]
    yield _format_point_numbers(top_points)
    yield _BORDER
    for row_index in range(STACK_HEIGHT):
        yield _format_diagram_row(top_stacks, (board[BAR], own_symbol), row_index)
    yield _format_diagram_row([(0, "")] * len(top_stacks), (0, ""), 0)
    for row_index in reversed(range(STACK_HEIGHT)):
        yield _format_diagram_row(
            bottom_stacks, (board[OPPONENT + BAR], opponent_symbol), row_index
        )
    yield _BORDER
    yield _format_point_numbers(bottom_points)


def _format_point_numbers(points: range) -> str:
    cells = [f"{point:2} " for point in points]
    return f" {''.join(cells[:6])}     {''.join(cells[6:])}".rstrip()


def _format_diagram_row(stacks: list[tuple[int, str]], bar: tuple[int, str], row_index: int) -> str:
    def format_cell(checker_count: int, symbol: str) -> str:
        is_overflowing = row_index == STACK_HEIGHT - 1 and checker_count > STACK_HEIGHT
        return f"{checker_count if is_overflowing else symbol * (checker_count > row_index):>2} "

    cells = [format_cell(*stack) for stack in stacks]
    return f"|{''.join(cells[:6])}|{format_cell(*bar)}|{''.join(cells[6:])}|"


def _format_play_table(analysis: PlayAnalysis, played_choice: Optional[Choice]) -> str:
    played_board: Optional[Board] = None
    if played_choice and played_choice.action == "play":
        played_board = analysis.position.turn.apply_steps(played_choice.steps).board
    rows = [
        (
            "* " * (play.board == played_board) + format_play(play.steps),
            format_precision(play.depth, play.trial_count),
            format_equity_with_error(play.equity, play.standard_error),
            format_number(play.loss, ".3f"),
            format_probabilities(play.probabilities, analysis.position.variant),
        )
        for play in analysis.plays
    ]
    column_headers = [
        gettext("Action"),
        gettext("Depth"),
        gettext("Equity"),
        gettext("Cost"),
        gettext("Chances"),
    ]
    return tabulate(rows, column_headers, disable_numparse=True)


def _generate_cube_lines(analysis: CubeAnalysis, is_doubled: bool) -> Iterator[str]:
    cube_evaluation = analysis.cube
    column_headers = [gettext("Action"), gettext("Equity"), gettext("Difference")]
    yield tabulate(list_cube_options(analysis), column_headers, disable_numparse=True)
    yield ""
    yield gettext("Right action: {action} ({precision})").format(
        action=format_right_action(analysis),
        precision=format_precision(cube_evaluation.depth, cube_evaluation.trial_count),
    )
    yield format_probabilities(
        analysis.get_decider_probabilities(is_doubled), analysis.position.variant
    )
    yield from describe_take_points(analysis, (gettext("the doubler"), gettext("the taker")))
