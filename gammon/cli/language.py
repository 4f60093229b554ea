"""Selects the command line's language, and translates its help."""

import contextlib
import functools
import gettext as standard_gettext
import os
from pathlib import Path
from typing import Optional

import click

from gammon import i18n
from gammon.errors import GammonError
from gammon.paths import get_default_log_path

PROTOCOL_COMMAND = "engine"  # it is not translated, and never opens the event log


class TranslatedGroup(click.Group):
    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        try:
            return super().parse_args(context, list(arguments))
        except click.UsageError:
            # click has already formatted the message; parsing again raises it translated.
            self._apply_language(context)
            return super().parse_args(context, arguments)

    def resolve_command(
        self, context: click.Context, arguments: list[str]
    ) -> tuple[Optional[str], Optional[click.Command], list[str]]:
        if arguments[0] != PROTOCOL_COMMAND or "--help" in arguments:
            self._apply_language(context)
        return super().resolve_command(context, arguments)

    def format_help(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        self._apply_language(context)
        super().format_help(context, formatter)

    def _apply_language(self, context: click.Context) -> None:
        # `context.obj` is None until click has processed --db and its environment variable.
        log_path = Path(context.obj or os.environ.get("GAMMON_DB") or get_default_log_path())
        i18n.set_language(i18n.resolve_language(_read_language_setting(log_path)))
        # click translates its own messages through the standard library's global domain.
        standard_gettext.bindtextdomain(
            standard_gettext.textdomain(i18n.DOMAIN), i18n.LOCALE_DIRECTORY
        )
        os.environ["LANGUAGE"] = i18n.get_language()
        for command in (self, *self.commands.values()):
            _translate_attribute(command, "help")
            for parameter in command.params:
                _translate_attribute(parameter, "help")
                if isinstance(parameter.type, click.Path):
                    _translate_attribute(parameter.type, "name")


def _translate_attribute(owner: object, attribute_name: str) -> None:
    if source_text := _get_source_text(owner, attribute_name):
        setattr(owner, attribute_name, i18n.gettext(source_text))


@functools.lru_cache(maxsize=None)
def _get_source_text(owner: object, attribute_name: str) -> Optional[str]:
    """Return the untranslated `attribute_name` of `owner`, cached before it is overwritten."""
    return getattr(owner, attribute_name, None)


def _read_language_setting(path: Path) -> str:
    if not os.path.exists(path):
        return "system"
    from gammon.events.log import EventLog
    from gammon.events.storage import OpenMode
    from gammon.projections.profile import load_settings

    # The command itself reports an event log that cannot be opened.
    with contextlib.suppress(GammonError), contextlib.closing(
        EventLog(path, OpenMode.EXISTING)
    ) as log:
        return load_settings(log).language
    return "system"
