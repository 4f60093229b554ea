"""Fixtures of the reader and writer tests."""

import pytest

from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.formats.record_builder import build_match_record
from gammon.importing.importer import import_paths
from tests.helpers.importing import get_messages, write_file


@pytest.fixture
def import_record(tmp_path):
    """Import text into an empty history. The record's `report_text` is the import's report."""

    def import_text(text, file_encoding="utf-8", **options):
        log = EventLog(None)
        report = import_paths(log, [write_file(tmp_path, text, file_encoding)], **options)
        if report.failures:
            assert log.get_last_position() == 0
            raise GammonError(report.failures[0])
        record = build_match_record(log, *report.added_ids)
        record.report_text = get_messages(report)
        return record

    return import_text
