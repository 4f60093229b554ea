"""Builds the side panel's prompt for each game phase."""

from typing import NamedTuple

from gammon.i18n import gettext, ngettext
from gammon.play.automation import has_no_legal_play
from gammon.play.decide import find_double_violation
from gammon.projections.history import format_match_length
from gammon.projections.state import MatchState
from gammon.rules.messages import format_violations
from gammon.rules.movement import BAR
from gammon.rules.notation import format_dice, format_play
from gammon.rules.players import WHITE
from gammon.rules.turn import Turn, is_complete
from gammon.rules.violations import find_blocked_turn_cause
from gammon.text.game_result import get_win_titles, has_match_winner

PlayerNames = tuple[str, str]


class Prompt(NamedTuple):
    caption: str
    title: str
    message: str


def format_match_caption(state: MatchState) -> str:
    config = state.config
    caption_parts = [gettext(state.variant.title), format_match_length(config.length)]
    if config.is_practice:
        caption_parts.append(gettext("Practice"))
    elif config.length:
        caption_parts.append(gettext("Game {number}").format(number=state.game))
    if state.crawford:
        caption_parts.append(gettext("Crawford"))
    if config.stake > 1:
        caption_parts.append(gettext("Stake {stake:,}").format(stake=config.stake))
    if config.jacoby:
        caption_parts.append(gettext("Jacoby"))
    if config.allows_beavers:
        caption_parts.append(gettext("Beavers"))
    if config.sport_rules:
        caption_parts.append(gettext("Sport rules"))
    return " · ".join(caption_parts)


def build_game_prompt(
    state: MatchState,
    player_names: PlayerNames,
    uses_one_click: bool,
) -> Prompt:
    name, opponent_name = player_names[state.actor], player_names[1 - state.actor]
    if state.result:
        title = (
            gettext("The match is over") if has_match_winner(state) else gettext("The game is over")
        )
        message = ""
    elif state.resignation:
        title = gettext("{name} offers to resign").format(name=opponent_name)
        message = _format_resignation_offer(state, state.resignation.size)
    elif state.is_doubled:
        title = gettext("{name} doubles to {cube}").format(name=opponent_name, cube=2 * state.cube)
        message = ngettext(
            "Take and own the cube, or refuse and lose {count:,} point.",
            "Take and own the cube, or refuse and lose {count:,} points.",
            state.cube,
        ).format(count=state.cube)
    elif state.phase == "beavered":
        title = gettext("{name} beavers to {cube}").format(name=opponent_name, cube=2 * state.cube)
        message = ngettext(
            "{name} redoubles and keeps the cube. Take, or refuse and lose {count:,} point.",
            "{name} redoubles and keeps the cube. Take, or refuse and lose {count:,} points.",
            state.cube,
        ).format(name=opponent_name, count=state.cube)
    elif state.phase == "opening":
        title = gettext("Who starts?")
        message = _format_opening_instruction(state, player_names[WHITE])
    elif not state.dice or not state.turn:
        title = gettext("{name} to roll").format(name=name)
        lines = _format_last_action(state, player_names), _format_roll_instruction(state)
        message = "\n".join(filter(None, lines))
    elif has_no_legal_play(state) and not state.actor_config.level:
        title = gettext("{name} cannot play {dice}").format(name=name, dice=format_dice(state.dice))
        message = " ".join([_format_block_cause(state.turn), gettext("The turn passes.")])
    else:
        title = gettext("{name} to play {dice}").format(name=name, dice=format_dice(state.dice))
        if state.actor_config.level:
            message = _format_last_action(state, player_names)
        else:
            message = _format_move_instruction(state.turn, uses_one_click)
    return Prompt(format_match_caption(state), title, message)


def format_resignation_costs(state: MatchState) -> str:
    """Return one line per win size of `state.variant`, with its point value."""
    lines = [gettext("What do you offer?")]
    for win_size, win_name in get_win_titles(state.variant).items():
        points = state.scoring_context.compute_points(win_size)
        template = ngettext("{win_name}: {count:,} point", "{win_name}: {count:,} points", points)
        lines.append(template.format(win_name=win_name, count=points))
    return "\n".join(lines)


def format_take_message(state: MatchState, player_names: PlayerNames, side: int) -> str:
    """Return the message for `state`, which must directly follow a take by `side`."""
    if side == state.cube_owner:
        template = gettext("{name} took the double, and owns the cube.")
    else:
        template = gettext("{name} took the beaver.")
    lines = template.format(name=player_names[side]), _format_roll_instruction(state)
    return "\n".join(filter(None, lines))


def _format_resignation_offer(state: MatchState, win_size: int) -> str:
    points = state.scoring_context.compute_points(win_size)
    return ngettext(
        "The offer: {win_name}, {count:,} point. Accept it, or decline and play on.",
        "The offer: {win_name}, {count:,} points. Accept it, or decline and play on.",
        points,
    ).format(win_name=gettext(state.variant.win_names[win_size - 1]), count=points)


def _format_opening_instruction(state: MatchState, white_name: str) -> str:
    sentences = [gettext("A tie: throw again.")] if state.throws else []
    sentences.append(gettext("Each side throws one die, and the higher starts."))
    if not state.config.seed:
        template = gettext("Click or type the two dice, {name}'s first.")
        sentences.append(template.format(name=white_name))
    return " ".join(sentences)


def _format_last_action(state: MatchState, player_names: PlayerNames) -> str:
    if play := state.last_play:
        if play.steps:
            template = gettext("{name} played {dice}: {play}.")
        else:
            template = gettext("{name} rolled {dice} and had no legal move.")
        return template.format(
            name=player_names[play.side],
            dice=format_dice(play.dice),
            play=format_play(play.steps),
        )
    if state.throws:
        return gettext("{name} won the throw, {dice}.").format(
            name=player_names[state.side], dice=format_dice(state.throws[-1])
        )
    return ""


def _format_roll_instruction(state: MatchState) -> str:
    can_double = find_double_violation(state) is None and not state.actor_config.level
    if not state.config.seed:
        if can_double:
            return gettext("Click or type the two dice, or double.")
        return gettext("Click or type the two dice.")
    if can_double:
        return gettext("Roll, or press the cube to double.")
    return "" if state.last_play or state.throws else gettext("Press the dice to roll.")


def _format_move_instruction(turn: Turn, uses_one_click: bool) -> str:
    if is_complete(turn):
        sentences = [_format_block_cause(turn)] if turn.dice else []
        return " ".join([*sentences, gettext("Pick up the dice to end the turn.")])
    if turn.board[BAR]:
        return gettext("Enter from the bar first.")
    if not uses_one_click:
        return gettext("Choose a checker, then where it goes.")
    if len(set(turn.dice)) == 2:
        return gettext("Click a checker to play the left die, or right-click for the other.")
    return gettext("Click a checker to move it.")


def _format_block_cause(turn: Turn) -> str:
    return format_violations(find_blocked_turn_cause(turn))
