"""The commands engine and compile-engine."""

import sys

import click

from gammon.engine import warmup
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


@click.command(warmup.COMPILE_COMMAND_NAME, hidden=True)
def compile_engine() -> None:
    warmup.compile_engine()


COMMANDS = (serve_protocol, compile_engine)
