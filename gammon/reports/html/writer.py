"""Writes a match report as one self-contained HTML file."""

from gammon.formats.record import MatchRecord
from gammon.i18n import gettext_noop


class HtmlWriter:
    name = "html"
    title = gettext_noop("Match report with diagrams")
    suffix = ".html"

    def write_match(self, record: MatchRecord) -> str:
        """Analyse the games of `record` without a current analysis, then render the report."""
        from gammon.analysis.batch import analyse_match
        from gammon.reports.html.page import render_page

        assert record.source
        analyse_match(*record.source)
        return render_page(*record.source)


WRITER = HtmlWriter()
