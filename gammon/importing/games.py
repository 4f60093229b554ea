"""Games as sequences of plays and cube actions, which do not depend on a file's format."""

from itertools import takewhile
from typing import Iterable, NamedTuple, Optional

from gammon.events.match import GameEnded
from gammon.events.match_config import MatchConfig
from gammon.projections.actions import LineAction
from gammon.rules.scoring import Score

Signature = tuple[object, ...]  # from the actor's view, so that swapping the sides changes none


class Game(NamedTuple):
    actions: list[LineAction]  # from its `game_started`
    signatures: list[Signature]
    signed_actions: list[LineAction]  # the action of each signature

    @property
    def config(self) -> MatchConfig:
        return self.actions[0].after.config

    @property
    def score(self) -> Score:
        return self.actions[0].after.score

    @property
    def first_side(self) -> int:
        return self.signed_actions[0].nodes[0].state.side

    @property
    def result(self) -> Optional[GameEnded]:
        return self.actions[-1].after.result

    @property
    def outcome(self) -> Optional[tuple[int, int]]:
        """The winner and the points, which some formats cut to the match length."""
        if not (result := self.result):
            return None
        match_length = self.config.length
        needed_points = match_length - self.score[result.winner] if match_length else result.points
        return result.winner if result.points else -1, min(result.points, needed_points)

    def compute_anchors(self) -> dict[int, tuple[int, str]]:
        """Map each version to the number of signed actions before it, and its event's type."""
        signed_versions = {action.version for action in self.signed_actions}
        anchors: dict[int, tuple[int, str]] = {}
        signed_count = 0
        for action in self.actions:
            anchors |= {node.version: (signed_count, node.event.type) for node in action.nodes}
            signed_count += action.version in signed_versions
        return anchors

    def count_shared_actions(self, other: "Game") -> int:
        pairs = zip(self.signatures, other.signatures)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

    def contradicts_game(self, other: "Game") -> bool:
        return any(first != second for first, second in zip(self.signatures, other.signatures))

    def contains_game(self, other: "Game") -> bool:
        """Whether this game has the score, every action and any outcome of `other`."""
        has_outcome = other.outcome in (None, self.outcome) or other.result == self.result
        return (
            self.score == other.score
            and has_outcome
            and self.signatures[: len(other.signatures)] == other.signatures
        )


def split_games(actions: Iterable[LineAction]) -> dict[int, Game]:
    """Return the games of the line `actions`, by number."""
    games: dict[int, Game] = {}
    for action in actions:
        if action.event.type == "game_started":
            game = games[action.after.game] = Game([], [], [])
        if games:
            game.actions.append(action)
            if signature := _compute_signature(action):
                game.signatures.append(signature)
                game.signed_actions.append(action)
    for game in games.values():
        # A last roll that moved nothing is a dance in one format, and unplayed in another.
        if game.signed_actions and _is_dance(game.signed_actions[-1]):
            del game.signatures[-1], game.signed_actions[-1]
    return games


def _is_dance(action: LineAction) -> bool:
    return action.nodes[-1].event.type == "turn_ended" and not any(
        node.event.type in ("moved", "played_illegally") for node in action.nodes
    )


def _compute_signature(action: LineAction) -> Optional[Signature]:
    """Return None for what not every format writes, such as a resignation or a beaver's take."""
    before, event_type = action.before, action.event.type
    if event_type in ("doubled", "double_taken", "beavered", "double_refused"):
        kind = "beavered" if before.is_beaver(action.event) else event_type
        return None if before.phase == "beavered" else (kind,)
    state = action.nodes[-2].state if len(action.nodes) > 1 else before
    result = action.after.result
    is_play = action.nodes[-1].event.type == "turn_ended" or result and result.ending == "borne_off"
    return (*sorted(state.dice), state.current_board) if is_play and state.dice else None
