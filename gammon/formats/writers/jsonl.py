"""Writes a match as JSON Lines: a header, then every event of its stream."""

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
        for _, timestamp, event in record.source.log.read_stream(record.gammon_id):
            lines.append(encode_json({"type": event.type, "time": timestamp, "data": event}))
        return "\n".join(lines) + "\n"


WRITER = JsonLinesWriter()
