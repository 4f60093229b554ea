"""Merges the games of a file into a stored match, action by action."""

import itertools
from dataclasses import dataclass, replace
from typing import Iterable, Iterator, Optional

from gammon.events import match as events
from gammon.events.base import Event
from gammon.events.dice import derive_dice
from gammon.events.match_config import MatchConfig
from gammon.i18n import gettext
from gammon.importing.merging.editor import (
    NoteHistories,
    StreamEditor,
    list_line_nodes,
    list_other_tips,
)
from gammon.importing.merging.outlines import (
    Anchor,
    GameOutline,
    Outline,
    Relation,
    branch_game,
    build_outline,
    combine_games,
    compare_games,
)
from gammon.projections.timeline import Timeline
from gammon.rules.scoring import is_crawford_game

AnchoredNotes = list[tuple[Anchor, list[str]]]


@dataclass(frozen=True)
class MergePolicy:
    config: MatchConfig  # the configuration after the merge
    replaces_games: bool = False  # the stored games may have been parsed incorrectly
    may_replace_results: bool = False
    is_own_export: bool = False  # its comments were notes, perhaps on another event of the game


def merge_line(
    editor: StreamEditor,
    incoming_timeline: Timeline,
    incoming_notes: NoteHistories,
    policy: MergePolicy,
    tip: Optional[int] = None,
) -> None:
    """Merge the line of `incoming_timeline` that ends at `tip`, by default its current one."""
    stored_timeline = editor.timeline
    stored_outline, incoming_outline = build_outline(stored_timeline), build_outline(
        incoming_timeline, tip
    )
    notes = _collect_anchored_notes(incoming_timeline, tip, incoming_outline, incoming_notes)
    if stored_timeline.state.config.dice != "imported":
        incoming_outline = _adapt_outline(incoming_outline, stored_timeline.state.config)
    outline, divergent_game = _merge_outlines(editor, stored_outline, incoming_outline, policy)
    line = _list_events(outline)
    if policy.config != stored_timeline.state.config or (
        policy.config.dice == "imported"
        and not divergent_game
        and not _starts_with(line, _list_events(stored_outline))
    ):
        _rewrite_match(editor, stored_outline if divergent_game else outline, policy.config)
    stored_head, previous_version = stored_timeline.head, stored_timeline.version
    versions = editor.add_line(line)
    if divergent_game and stored_timeline.version != previous_version:
        editor.warnings.append(
            gettext(
                "Game {game} differs from the stored one. Both lines are kept, and Review shows "
                "the shorter as taken back."
            ).format(game=divergent_game)
        )
    is_preferred = not divergent_game or (
        tip is None
        and _rank_line(stored_timeline, versions[-1], outline)
        > _rank_line(stored_timeline, stored_head, stored_outline)
    )
    editor.move_head(versions[-1] if is_preferred else stored_head)
    if policy.is_own_export:
        notes = _remove_known_notes(notes, editor.note_histories)
    _attach_notes(editor, outline, versions, notes)


def _list_events(outline: Outline) -> list[Event]:
    return [event for game in outline.values() for _, event in game.iterate_events()]


def _starts_with(line: list[Event], prefix: list[Event]) -> bool:
    return len(line) >= len(prefix) and all(
        event is prefix_event or event == prefix_event for event, prefix_event in zip(line, prefix)
    )


def _rank_line(timeline: Timeline, tip: int, outline: Outline) -> tuple[bool, int]:
    action_count = sum(len(game.actions) for game in outline.values())
    return timeline.nodes[tip].state.finished, action_count


def _merge_outlines(
    editor: StreamEditor, stored_outline: Outline, incoming_outline: Outline, policy: MergePolicy
) -> tuple[Outline, Optional[int]]:
    """Return the merged outline, and the number of the first divergent game or None."""
    merged_outline: Outline = {}
    divergent_game = None
    for game_number in sorted(stored_outline.keys() | incoming_outline.keys()):
        stored_game, incoming_game = stored_outline.get(game_number), incoming_outline.get(
            game_number
        )
        if not incoming_game:
            if stored_game and not divergent_game:
                merged_outline[game_number] = stored_game
        elif not stored_game or divergent_game:
            merged_outline[game_number] = incoming_game
        elif (
            relation := compare_games(stored_game, incoming_game, policy.config.length)
        ) is Relation.DIVERGENT:
            merged_outline[game_number], divergent_game = (
                branch_game(stored_game, incoming_game),
                game_number,
            )
        else:
            merged_outline[game_number] = _merge_game(
                editor, stored_game, incoming_game, relation, policy
            )
    if policy.config.dice == "imported":
        _clear_later_crawford_flags(merged_outline, policy.config.length)
    return merged_outline, divergent_game


def _clear_later_crawford_flags(outline: Outline, match_length: int) -> None:
    """Clear Crawford flags in `outline` that were inferred for a post-Crawford game."""
    for previous_game, game in itertools.pairwise(list(outline.values())):
        if game.start.crawford and not is_crawford_game(
            match_length, game.start.score, previous_game.start.score
        ):
            start = game.start.copy(update={"crawford": False})
            outline[start.game] = replace(game, start=start)


def _merge_game(
    editor: StreamEditor,
    stored_game: GameOutline,
    incoming_game: GameOutline,
    relation: Relation,
    policy: MergePolicy,
) -> GameOutline:
    if stored_game.result and policy.config.dice != "imported":
        game = stored_game
    elif (
        policy.replaces_games
        and incoming_game.result
        and incoming_game.required_action_count >= stored_game.required_action_count
    ):
        game = incoming_game
    elif relation is Relation.OTHER_RESULT:
        replaces_result = policy.may_replace_results and not _had_result(
            editor.timeline, incoming_game
        )
        game = combine_games(stored_game, incoming_game, replaces_result)
    else:
        has_uncut_points = bool(
            stored_game.result
            and incoming_game.result
            and incoming_game.result.points > stored_game.result.points
        )
        game = combine_games(stored_game, incoming_game, has_uncut_points)
    if relation is Relation.OTHER_RESULT:
        message = (
            gettext("The file gives game {game} another result; the stored one is kept.")
            if game.result is stored_game.result
            else gettext("The result of game {game} was corrected.")
        )
        editor.warnings.append(message.format(game=stored_game.start.game))
    return game


def _had_result(timeline: Timeline, game: GameOutline) -> bool:
    """Return whether `timeline` ever had `game.result`; prevents oscillating corrections."""
    return any(
        node.event.type == "game_ended"
        and node.state.game == game.start.game
        and node.event == game.result
        for node in timeline.nodes.values()
    )


def _rewrite_match(editor: StreamEditor, outline: Outline, config: MatchConfig) -> None:
    """Store `outline` under a new root, and copy the notes and the other lines."""
    stored_timeline = editor.timeline
    notes = _collect_anchored_notes(
        stored_timeline, None, build_outline(stored_timeline), editor.note_histories
    )
    current_versions = {node.version for node in stored_timeline.iterate_ancestors()}
    other_lines = [
        list_line_nodes(stored_timeline, tip) for tip in list_other_tips(stored_timeline)
    ]
    editor.replace_root(config)
    versions = editor.add_line(_list_events(outline))
    _attach_notes(editor, outline, versions, notes)
    for nodes in other_lines:
        for node, version in zip(nodes, editor.add_line(node.event for node in nodes)):
            if node.version in stored_timeline.notes and node.version not in current_versions:
                editor.merge_note(version, editor.note_histories[node.version])
    editor.move_head(versions[-1])


def _iterate_anchors(outline: Outline) -> Iterable[Anchor]:
    return (anchor for game in outline.values() for anchor, _ in game.iterate_events())


def _collect_anchored_notes(
    timeline: Timeline, tip: Optional[int], outline: Outline, histories: NoteHistories
) -> AnchoredNotes:
    return [
        (anchor, histories[node.version])
        for node, anchor in zip(list_line_nodes(timeline, tip), _iterate_anchors(outline))
        if histories.get(node.version)
    ]


def _remove_known_notes(notes: AnchoredNotes, histories: NoteHistories) -> AnchoredNotes:
    known_text = " ".join(" ".join(text.split()) for texts in histories.values() for text in texts)
    return [
        (anchor, history)
        for anchor, history in notes
        if any(" ".join(line.split()) not in known_text for line in history[-1].splitlines())
    ]


def _attach_notes(
    editor: StreamEditor, outline: Outline, versions: list[int], notes: AnchoredNotes
) -> None:
    """Attach `notes` by event, falling back to the action, then to the end of the game."""
    versions_by_anchor: dict[tuple[object, ...], int] = {}
    for anchor, version in zip(_iterate_anchors(outline), versions) if notes else ():
        versions_by_anchor.setdefault(anchor, version)
        versions_by_anchor.setdefault(anchor[:2], version)
        versions_by_anchor[anchor[:1]] = version
    for anchor, history in notes:
        prefix = next(
            anchor[:prefix_length]
            for prefix_length in (3, 2, 1)
            if anchor[:prefix_length] in versions_by_anchor
        )
        editor.merge_note(versions_by_anchor[prefix], history)


def _adapt_outline(outline: Outline, config: MatchConfig) -> Outline:
    return {
        game_number: replace(
            game,
            actions=[
                action._replace(events=list(_adapt_events(action.events, config)))
                for action in game.actions
            ],
            tail=list(_adapt_events(game.tail, config)),
        )
        for game_number, game in outline.items()
    }


def _adapt_events(action_events: list[Event], config: MatchConfig) -> Iterator[Event]:
    """Restore the actor and exact dice of `action_events`, which exports omit, from `config`."""
    for event in action_events:
        if isinstance(event, events.Action) and config.seats[event.side].level:
            event = event.copy(update={"by": "computer"})
        if isinstance(event, events.Rolled) and event.opening and config.first_move == "white":
            event = event.copy(update={"opening": None})
        if isinstance(event, events.Rolled) and config.seed:
            throws = list(_derive_throws(config.seed, event.game)) if event.opening else []
            dice = (
                throws[-1].dice
                if throws
                else derive_dice(config.seed, "roll", event.game, event.turn)
            )
            if sorted(dice) == sorted(event.dice):
                yield from throws
                event = event.copy(update={"dice": dice, "by": "auto" if throws else event.by})
        yield event


def _derive_throws(seed: str, game: int) -> Iterator[events.OpeningThrown]:
    for throw_number in itertools.count(1):
        dice = derive_dice(seed, "opening", game, throw_number)
        actor: events.Actor = "human" if throw_number == 1 else "auto"
        yield events.OpeningThrown(by=actor, game=game, throw=throw_number, dice=dice)
        if dice[0] != dice[1]:
            return
