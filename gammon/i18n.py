"""Message translation. English is the source language; catalogues are in `gammon/locale`."""

import contextlib
import functools
import locale
import os
from contextvars import ContextVar
from gettext import NullTranslations, translation
from pathlib import Path
from typing import Any, Iterator, Optional

DOMAIN = "gammon"
LOCALE_DIRECTORY = Path(__file__).parent / "locale"
SOURCE_LANGUAGE = "en"
LANGUAGE_NAMES = {"en": "English", "ru": "Русский"}
_NUMBER_SEPARATORS: dict[str, dict[int, Any]] = {
    "en": {},
    "ru": str.maketrans(".,", ",\N{NO-BREAK SPACE}"),
}

_process_language = SOURCE_LANGUAGE
_language_override: ContextVar[Optional[str]] = ContextVar("language_override", default=None)


def set_language(language: str) -> None:
    """Set `language` for all threads."""
    global _process_language
    _process_language = language


def resolve_language(setting: str, system_locale: Optional[str] = None) -> str:
    """GAMMON_LANGUAGE overrides `setting`, whose value "system" selects `system_locale`."""
    requested_locale = os.environ.get("GAMMON_LANGUAGE") or setting
    if requested_locale == "system":
        requested_locale = system_locale or _get_system_locale()
    language = requested_locale[:2].lower()
    return language if language in LANGUAGE_NAMES else SOURCE_LANGUAGE


def get_language() -> str:
    return _language_override.get() or _process_language


@contextlib.contextmanager
def use_source_language() -> Iterator[None]:
    """Disable translation in this thread, for machine-readable output."""
    token = _language_override.set(SOURCE_LANGUAGE)
    try:
        yield
    finally:
        _language_override.reset(token)


def format_number(value: float, format_spec: str = "") -> str:
    """Return `format(value, format_spec)` with the separators of the current language."""
    return format(value, format_spec).translate(_NUMBER_SEPARATORS[get_language()])


class _LocalisedFloat(float):
    def __format__(self, format_spec: str) -> str:
        return format_number(float(self), format_spec)


class _Message(str):
    """A translated message. It formats the floats among its named fields with `format_number`."""

    def format(self, *values: object, **fields: object) -> str:
        for name, value in fields.items():
            if isinstance(value, float):
                fields[name] = _LocalisedFloat(value)
        return super().format(*values, **fields)


def gettext(message: str) -> str:
    return _Message(_load_catalogue(get_language()).gettext(message)) if message else ""


def ngettext(singular: str, plural: str, count: int) -> str:
    return _Message(_load_catalogue(get_language()).ngettext(singular, plural, count))


def pgettext(context: str, message: str) -> str:
    return _Message(_load_catalogue(get_language()).pgettext(context, message))


def gettext_noop(message: str) -> str:
    """Mark `message` for extraction without translating it; call `gettext` on display."""
    return message


def _get_system_locale() -> str:
    with contextlib.suppress(ValueError):  # a variable names an unknown locale
        return locale.getdefaultlocale(("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))[0] or ""
    return ""


@functools.lru_cache(maxsize=None)
def _load_catalogue(language: str) -> NullTranslations:
    return translation(DOMAIN, LOCALE_DIRECTORY, [language], fallback=True)
