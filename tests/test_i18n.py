"""The choice of a language, and its number format."""

import pytest

from gammon.i18n import format_number, gettext, resolve_language, set_language, use_source_language


@pytest.mark.parametrize(
    "language, value, format_spec, expected",
    [
        ("en", -1234.5, "+,.2f", "-1,234.50"),
        ("ru", -1234.5, "+,.2f", "-1\N{NO-BREAK SPACE}234,50"),
        ("ru", 0.203, ".1%", "20,3%"),
    ],
)
def test_numbers_have_the_separators_of_the_language(language, value, format_spec, expected):
    set_language(language)
    assert format_number(value, format_spec) == expected


def test_message_localises_its_floats_but_not_its_text_fields():
    set_language("ru")
    fields = {"name": "v1.5", "loss": 0.25}
    assert gettext("{name}: {loss:.3f}.").format(**fields) == "v1.5: 0,250."
    with use_source_language():
        assert gettext("{name}: {loss:.3f}.").format(**fields) == "v1.5: 0.250."


@pytest.mark.parametrize(
    "override, setting, system_locale, expected",
    [
        ("", "system", "ru_RU", "ru"),
        ("", "system", "de_DE", "en"),
        ("", "en", "ru_RU", "en"),
        ("ru", "en", "en_GB", "ru"),
    ],
)
def test_language_precedence_is_environment_then_setting_then_locale(
    monkeypatch, override, setting, system_locale, expected
):
    monkeypatch.setenv("GAMMON_LANGUAGE", override)
    assert resolve_language(setting, system_locale) == expected
