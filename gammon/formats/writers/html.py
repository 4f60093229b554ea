"""Writes a match report as one self-contained HTML file."""

from gammon.events.log import EventLog
from gammon.formats.record import MatchRecord
from gammon.i18n import gettext_noop
from gammon.projections.timeline import Timeline


class HtmlWriter:
    name = "html"
    title = gettext_noop("Match report with diagrams")
    suffix = ".html"

    def write_match(self, record: MatchRecord) -> str:
        """Analyse the games of `record` without a current analysis, then render the report."""
        from gammon.analysis.batch import analyse_match

        assert record.source
        analyse_match(*record.source)
        return render_match_report(*record.source)


def render_match_report(log: EventLog, timeline: Timeline) -> str:
    """Render the games of `timeline` whose analysis is cached in `log`."""
    from gammon.formats.html_report.page import render_page

    return render_page(log, timeline)


WRITER = HtmlWriter()
