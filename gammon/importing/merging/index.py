"""Indexes the stored matches by opening rolls, independently of notation and names."""

import json
from dataclasses import dataclass, field
from typing import Any, Iterable, Iterator, NamedTuple, Optional

from gammon.events.log import EncodedEvent, EventLog
from gammon.projections.base import Projection, Row
from gammon.rules.scoring import add_points, is_match_over

KEY_ROLL_COUNT = 10
_ROLL_TEXT_LENGTH = 3
_INDEXED_TYPES = (
    "match_started",
    "match_corrected",
    "match_described",
    "game_started",
    "rolled",
    "game_ended",
)
_EVENTS_SQL = f"""SELECT type, time, CAST(data AS BLOB) FROM events
    WHERE stream = ? AND type IN {_INDEXED_TYPES} ORDER BY version"""


class MatchHeader(NamedTuple):
    """Metadata that distinguishes matches with the same moves."""

    match: str
    white: str  # a player id in the log, and a name in a file
    black: str
    variant: str
    length: int
    source: str  # of the dice
    started: Optional[str]
    source_id: Optional[str]
    is_described: bool
    first_game: int
    last_game: int
    roll_count: int

    @property
    def is_played(self) -> bool:
        """Whether the match was played in any Gammon installation."""
        return self.source != "imported"

    @property
    def is_legacy(self) -> bool:
        """Whether the match was imported by Gammon 1.0.0, whose parsers had errors."""
        return not self.is_played and not self.is_described


@dataclass
class _GameOpening:
    number: int
    score: tuple[int, int]  # after the game, once it has ended
    rolls: dict[int, str] = field(default_factory=dict)  # by turn

    @property
    def key(self) -> str:
        return f"{self.number}:" + "".join(self.rolls.values())


class Fingerprint(NamedTuple):
    header: MatchHeader
    opening_keys: list[str]  # one for each game
    continuation_keys: list[str]  # `from N` if game 1 is missing; `until N` if more may follow

    @property
    def keys(self) -> list[str]:
        source_keys = [f"id {self.header.source_id}"] if self.header.source_id else []
        return [*self.opening_keys, *self.continuation_keys, *source_keys]


def compute_fingerprint(match_id: str, encoded_events: Iterable[EncodedEvent]) -> Fingerprint:
    """Fingerprint `encoded_events`, ignoring undo: each turn's last roll is usually current."""
    config: dict[str, Any] = {}
    description: Optional[dict[str, Any]] = None
    games: dict[int, _GameOpening] = {}
    first_timestamp, roll_count = None, 0
    game = _GameOpening(0, (0, 0))
    for event_type, timestamp, data in encoded_events:
        if event_type not in _INDEXED_TYPES:
            continue
        if event_type == "rolled":
            roll_count += 1
            if len(game.rolls) == KEY_ROLL_COUNT:
                continue
        fields = json.loads(data)
        if event_type == "rolled":
            if fields["turn"] <= KEY_ROLL_COUNT:
                games.get(fields["game"], game).rolls[fields["turn"]] = _format_roll(fields["dice"])
        elif event_type == "game_started":
            white_score, black_score = fields["score"]
            game = games[fields["game"]] = _GameOpening(fields["game"], (white_score, black_score))
            if game.number == 1 and (setup_dice := config.get("setup", {}).get("dice")):
                game.rolls[1] = _format_roll(setup_dice)
        elif event_type == "game_ended":
            game.score = add_points(game.score, fields["winner"], fields["points"])
        elif event_type == "match_described":
            description = fields
        else:
            config, games = fields.get("terms") or fields["config"], {}
            roll_count = 0
            first_timestamp = first_timestamp or timestamp
    header = MatchHeader(
        match_id,
        config["seats"][0]["player"],
        config["seats"][1]["player"],
        config["variant"],
        config["length"],
        config["dice"],
        first_timestamp if description is None else description.get("started"),
        description.get("source_id") if description else None,
        description is not None,
        min(games),
        max(games),
        roll_count,
    )
    continuation_keys = [f"from {min(games)}"] if min(games) > 1 else []
    if not header.is_played and not (header.length and is_match_over(header.length, game.score)):
        continuation_keys.append(f"until {game.number + 1}")
    opening_keys = [opening.key for opening in games.values()]
    return Fingerprint(header, opening_keys, continuation_keys)


def _format_roll(dice: list[int]) -> str:
    return f" {max(dice)}{min(dice)}"


class _HeaderRow(Row):
    white: str
    black: str
    variant: str
    length: int
    source: str
    started: Optional[str]
    source_id: Optional[str]
    is_described: bool
    first_game: int
    last_game: int
    roll_count: int


class _KeyRow(Row):
    key: str


class ImportIndex(Projection):
    """Unregistered projection: only the importer reads and updates it."""

    name = "import_index"
    version = 2
    reads_only_events = True
    row_models = {"import_headers": _HeaderRow, "import_keys": _KeyRow}
    indexes = {"import_keys": [("key", "match")]}

    def build_rows(self, log: EventLog, match_id: str) -> Iterator[Row]:
        try:
            fingerprint = compute_fingerprint(match_id, log.query_rows(_EVENTS_SQL, [match_id]))
        except (LookupError, ValueError, TypeError, AttributeError):
            return  # a corrupt match is not indexed, so its file is imported as a new match
        yield _HeaderRow.construct(**fingerprint.header._asdict())
        for key in fingerprint.keys:
            yield _KeyRow.construct(match=match_id, key=key)


IMPORT_INDEX = ImportIndex()
_HEADERS_SQL = f"SELECT {', '.join(MatchHeader._fields)} FROM import_headers"


def load_header(log: EventLog, match_id: str) -> Optional[MatchHeader]:
    rows = log.query_rows(f"{_HEADERS_SQL} WHERE match = ?", [match_id])
    return MatchHeader(*rows[0]) if rows else None


def find_candidates(log: EventLog, fingerprint: Fingerprint) -> list[MatchHeader]:
    """Return the matches that share an opening with `fingerprint`, or that it may continue."""
    exact_keys = [f"id {fingerprint.header.source_id}"] if fingerprint.header.source_id else []
    for key in fingerprint.continuation_keys:
        direction, game_number = key.split()
        exact_keys.append(f"{'until' if direction == 'from' else 'from'} {game_number}")
    for key in fingerprint.opening_keys:
        exact_keys += [
            key[:end_index] for end_index in range(len(key), key.index(":"), -_ROLL_TEXT_LENGTH)
        ]
    # A short key may be a prefix of a stored key. `!` sorts just after the space before a roll.
    short_keys = [key for key in fingerprint.opening_keys if key.count(" ") < KEY_ROLL_COUNT]
    rows = log.query_rows(
        f"""{_HEADERS_SQL} WHERE match IN (
            SELECT match FROM import_keys WHERE key IN (SELECT value FROM json_each(?)) UNION
            SELECT match FROM json_each(?) AS prefix CROSS JOIN import_keys
            WHERE import_keys.key > prefix.value AND import_keys.key < prefix.value || '!'
        ) AND variant = ? ORDER BY rowid""",
        [json.dumps(exact_keys), json.dumps(short_keys), fingerprint.header.variant],
    )
    return [MatchHeader(*row) for row in rows]


def find_same_openings(log: EventLog, fingerprint: Fingerprint) -> Optional[str]:
    """Return the id of a match with the first `KEY_ROLL_COUNT` rolls of `fingerprint`."""
    key = fingerprint.opening_keys[0]
    rows = log.query_rows("SELECT match FROM import_keys WHERE key = ? LIMIT 1", [key])
    return rows[0][0] if rows and key.count(" ") == KEY_ROLL_COUNT else None
