"""Writes a match as JSON Lines: a header, every event of its stream, and its rollouts."""

from gammon.analysis.rollout_exchange import list_match_rollout_events
from gammon.events.base import encode_json
from gammon.events.storage import FORMAT_VERSION
from gammon.formats.record import MatchRecord
from gammon.i18n import gettext_noop


class JsonLinesWriter:
    name = "jsonl"
    title = gettext_noop("Gammon events")
    suffix = ".jsonl"

    def write_match(self, record: MatchRecord) -> str:
        assert record.source
        header = {"gammon": FORMAT_VERSION, "match": record.gammon_id, "players": record.names}
        lines = [encode_json(header)]
        log, match_id = record.source.log, record.gammon_id
        rollout_events = list_match_rollout_events(log, match_id)
        for _, timestamp, event in [*log.read_stream(match_id), *rollout_events]:
            lines.append(encode_json({"type": event.type, "time": timestamp, "data": event}))
        return "\n".join(lines) + "\n"


WRITER = JsonLinesWriter()
