"""A match with all its lines, and the full state after every event."""

from typing import Optional

from gammon.errors import GammonError
from gammon.events import match as events
from gammon.events.log import EventLog
from gammon.events.match import Action, GameEvent
from gammon.i18n import gettext
from gammon.projections.event_tree import EventTree, TreeNode
from gammon.projections.state import DecisionKey, MatchState, create_initial_state, evolve_state

Node = TreeNode[MatchState]


class Timeline(EventTree[MatchState]):
    create_root_state = staticmethod(create_initial_state)
    evolve_state = staticmethod(evolve_state)

    @classmethod
    def load_match(cls, log: EventLog, match_id: str) -> "Timeline":
        timeline = cls(match_id, log.read_stream(match_id))
        if not timeline.nodes:
            raise GammonError(gettext("There is no match {match_id}.").format(match_id=match_id))
        return timeline

    def has_seen_help(self, decision: DecisionKey) -> bool:
        """Whether a hint or a second try has been given at `decision`, on any line."""
        return any(
            self.nodes[record.head].state.decision == decision for record in self.help_records
        )

    def get_game_line(self, tip: Optional[int] = None) -> list[Node]:
        """Return the game that `tip` belongs to, from its start up to `tip`."""
        line = []
        for node in self.iterate_ancestors(tip):
            line.append(node)
            if node.event.type == "game_started":
                break
        return line[::-1]

    def get_game_tips(self) -> dict[int, int]:
        """Map each game on the current line to the version of its last event."""
        tips: dict[int, int] = {}
        for node in self.iterate_ancestors():
            if node.state.game:
                tips.setdefault(node.state.game, node.version)
        return dict(reversed(tips.items()))

    def list_abandoned_branch_heads(self, game: int) -> list[int]:
        """Return the leaf versions of the undone lines of `game` with a non-`moved` event."""
        nodes = [node for node in self.list_nodes() if node.state.game == game]
        parents = {node.parent for node in nodes}
        current_line_versions = {node.version for node in self.iterate_ancestors()}

        def find_last_action(tip: int) -> int:
            ancestors = self.iterate_ancestors(tip)
            return next(node.version for node in ancestors if node.event.type != "moved")

        tips = (node.version for node in nodes if node.version not in parents)
        return [tip for tip in tips if find_last_action(tip) not in current_line_versions]

    def create_undo_event(self) -> Optional[events.Undone]:
        """Return the undo to just before a human's last own action, or None if there is none."""
        state = self.state
        for node in self.iterate_ancestors():
            event = node.event
            if not isinstance(event, GameEvent) or event.by != "human":
                continue
            if (
                isinstance(event, Action)
                and state.config.seats[event.side].level
                and state.config.seed
            ):
                continue  # the user only triggered the computer's roll
            is_same_turn = node.state.decision[:2] == state.decision[:2] and not state.result
            is_unassisted = isinstance(event, events.GameStarted) or (
                isinstance(event, events.Moved) and is_same_turn
            )
            return events.Undone(to=node.parent, take_back=not is_unassisted)
        return None
