"""Adds the notes of one copy of a match to the same moves in another, whose events may differ."""

from collections import Counter
from functools import reduce

from gammon.events.match import NoteWritten
from gammon.importing.copies import MatchCopy
from gammon.importing.games import split_games
from gammon.projections.actions import list_actions, list_pending_actions
from gammon.projections.notes import Note
from gammon.projections.timeline import Timeline


def merge_notes(stored: MatchCopy, incoming: MatchCopy) -> None:
    """Add each note of `incoming` to the same action in `stored`, or else to the nearest one."""
    source = incoming.timeline
    versions = _list_live_versions(source)
    targets = {
        version: find_same_version(stored, incoming, version)
        for version in source.note_histories
        if version in versions
    }
    if incoming.is_lossless:
        merge_revisions(stored, incoming, targets)
    else:
        for version, target in targets.items():
            _merge_comment(stored, source.notes[version], target, stored.id == incoming.id)


def merge_revisions(stored: MatchCopy, incoming: MatchCopy, targets: dict[int, int]) -> None:
    """Add the revisions of each note to its version in `targets`.

    A correction can move a note in one copy only, so a revision is also known by its time.
    """
    timeline, source = stored.timeline, incoming.timeline
    stored_counts = Counter((time, event.text) for time, event in _list_note_events(stored))
    incoming_events = _list_note_events(incoming)
    incoming_counts = Counter((time, event.text) for time, event in incoming_events)
    times_by_text = {event.text: time for time, event in incoming_events}
    times = {
        (source.resolve_version(event.at), event.text): time for time, event in incoming_events
    }
    for version, target in targets.items():
        for revision_id, (text, replaced_ids) in source.note_histories[version].revisions:
            time = times.get((version, text), times_by_text.get(text, ""))
            holders = (
                holder
                for holder in (target, *timeline.note_histories)
                if dict(timeline.get_note(holder).revisions).keys() & replaced_ids
            )
            at = next(holders, target) if replaced_ids else target
            is_known = revision_id in dict(timeline.get_note(at).revisions)
            if not is_known and stored_counts[time, text] < max(incoming_counts[time, text], 1):
                stored.append_events([NoteWritten(at=at, text=text, replaces=replaced_ids)], time)


def _list_live_versions(timeline: Timeline) -> set[int]:
    """Leave out former roots: their notes were copied to the new root, or are being copied."""
    pending_nodes = (node for action in list_pending_actions(timeline) for node in action.nodes)
    return {node.version for node in (*timeline.list_nodes(), *pending_nodes)}


def _list_note_events(copy: MatchCopy) -> list[tuple[str, NoteWritten]]:
    versions = _list_live_versions(copy.timeline)
    return [
        (time, event)
        for _, time, event in copy.stored_events
        if isinstance(event, NoteWritten) and copy.timeline.resolve_version(event.at) in versions
    ]


def _merge_comment(stored: MatchCopy, text: str, target: int, is_export: bool) -> None:
    """An export joins the notes of a turn into one comment, and may move it within its game."""
    timeline = stored.timeline
    game_number = timeline.nodes[target].state.game
    notes = (
        timeline.note_histories[version]
        for version in timeline.note_histories.keys() & timeline.nodes.keys()
        if version == target or is_export and timeline.nodes[version].state.game == game_number
    )
    stored.append_events(reduce(Note.merge_note, notes, Note()).list_comment_events(text, target))


def find_same_version(stored: MatchCopy, incoming: MatchCopy, version: int) -> int:
    """Return the version in `stored` of the event `version` of `incoming`, after corrections."""
    node = incoming.timeline.nodes[version]
    number = node.state.game
    source_game = incoming.games.get(number)
    if not source_game or version not in source_game.compute_anchors():
        source_game = split_games(list_actions(incoming.timeline, version)).get(number)
    game = stored.games.get(number)
    if source_game and not (game and game.contains_game(source_game)):
        former_games = stored.iterate_former_games(number)
        replaced_game = next((old for old in former_games if old.contains_game(source_game)), None)
        if replaced_game and stored.config.is_recorded:
            game = replaced_game
    if not (source_game and game):
        nearest_number = min(stored.games, key=lambda other_number: abs(other_number - number))
        return stored.games[nearest_number].actions[0].version
    anchor = source_game.compute_anchors()[version]
    versions = {other: version for version, other in reversed(game.compute_anchors().items())}
    same_turn_versions = (
        action.version for action in game.signed_actions[anchor[0] : anchor[0] + 1]
    )
    target = versions.get(anchor, next(same_turn_versions, game.actions[-1].version))
    return stored.timeline.resolve_version(target)
