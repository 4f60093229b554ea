"""The command engine."""

import sys

import click

from gammon.i18n import gettext_noop, use_source_language


@click.command("engine", help=gettext_noop("Answer one JSON request a line on standard input."))
def serve_protocol() -> None:
    from gammon.cli.protocol import handle_request
    from gammon.engine.search import Engine

    engine = Engine()
    with use_source_language():
        for line in sys.stdin:
            if line.strip():
                sys.stdout.write(handle_request(engine, line) + "\n")
                sys.stdout.flush()


COMMANDS = (serve_protocol,)
