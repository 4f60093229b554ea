import ast
import json
import re
import string

import pytest
from click.testing import CliRunner

from gammon import i18n
from gammon.cli import gammon
from gammon.play.profile import change_settings
from gammon.rules.variants import VARIANTS
from tests.helpers.matches import create_blundered_game
from tools import translations

UPDATE_MESSAGE = "run `make translations`"
CYRILLIC_PATTERN = re.compile("[а-яё]", re.IGNORECASE)
# Checker moves, options, file extensions and quoted commands.
VERBATIM_PATTERN = re.compile(r"\d+(?:/(?:\d+|off)\*?)+|--[a-z]+|(?<= )\.[a-z]+|`gammon [^`]+`")
PROSE_PATTERN = re.compile(r"^[A-Z][a-z]+\b|\b[a-z]{2,} [a-z]{2,}\b")
TEXT_FUNCTIONS = {
    *("Action", "Button", "Column", "Entry", "Label", "MenuButton", "Switch", "Tooltip"),
    *("Dropdown", "SegmentedButton", "create_card", "create_heading", "set_text", "show_message"),
    *("BadParameter", "UsageError", "echo", "print_table", "show_progress_bar"),
    *("CommandRejectedError", "CorruptStreamError", "GammonError", "LineError", "StorageError"),
}
TEXT_KEYWORDS = {"empty_text", "help", "label", "text", "title"}
PRODUCT_NAME = "Gammon"


@pytest.fixture(scope="module")
def template():
    return translations.extract_template()


@pytest.fixture(scope="module")
def catalogue():
    return translations.load_catalogue("ru")


def get_message_keys(catalogue):
    return {(message.context, message.id) for message in catalogue if message.id}


def list_placeholders(text):
    text = text.replace(":,}", "}")  # Russian omits the thousands separator
    fields = {field[1:] for field in string.Formatter().parse(text) if field[1] is not None}
    return fields | set(re.findall(r"%\(\w+\)s", text))


def iterate_translations(catalogue):
    """Yield (source forms, translated form) for each translated form in `catalogue`."""
    for message in catalogue:
        if message.pluralizable:
            yield from ((message.id, text) for text in message.string)
        elif message.id:
            yield (message.id,), message.string


def test_catalogue_has_exactly_the_messages_of_the_sources(catalogue, template):
    assert get_message_keys(catalogue) == get_message_keys(template), UPDATE_MESSAGE
    assert not catalogue.obsolete, UPDATE_MESSAGE


def test_extraction_covers_code_lessons_reference_pages_and_click(template):
    assert {"New game", "One die", "Where rule books differ", "Usage:"} <= {
        message.id for message in template
    }


def test_no_message_is_untranslated_or_fuzzy(catalogue):
    assert translations.list_untranslated_messages(catalogue) == []
    assert not catalogue.fuzzy


def test_no_translation_is_a_copy_of_an_english_sentence(catalogue):
    assert [
        text
        for _, text in iterate_translations(catalogue)
        if re.search("[a-z]{3}", re.sub(r"{.*?}", "", text)) and not CYRILLIC_PATTERN.search(text)
    ] == []


def test_translations_preserve_placeholders_and_notation(catalogue):
    for source_forms, text in iterate_translations(catalogue):
        assert list_placeholders(text) in map(list_placeholders, source_forms), text
        actual = set(VERBATIM_PATTERN.findall(text.replace("/выброс", "/off")))
        assert set(VERBATIM_PATTERN.findall(source_forms[0])) <= actual


def test_plural_messages_have_three_forms(catalogue):
    assert {len(message.string) for message in catalogue if message.pluralizable} == {3}


@pytest.mark.parametrize(
    "counts, expected", [((1, 21, 101), "матч"), ((2, 4, 22), "матча"), ((0, 5, 11, 112), "матчей")]
)
def test_plural_form_is_selected_by_count(counts, expected):
    i18n.set_language("ru")
    for count in counts:
        assert i18n.ngettext("{count:,} match", "{count:,} matches", count).split()[1] == expected


def test_compiled_catalogue_matches_po_file(catalogue):
    mo_path = translations.get_po_path("ru").with_suffix(".mo")
    assert mo_path.read_bytes() == translations.compile_catalogue(catalogue), UPDATE_MESSAGE


def iterate_unwrapped_literals(node):
    """Yield the string literals under `node`, except those passed to a function."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node
    elif isinstance(node, ast.Call):
        yield from iterate_unwrapped_literals(node.func)  # as in "...".format()
    elif not isinstance(node, (ast.Compare, ast.Subscript)):
        for child in ast.iter_child_nodes(node):
            yield from iterate_unwrapped_literals(child)


def find_unmarked_literals(source):
    """Return the user-facing English literals in `source` that are not wrapped in gettext."""
    literals = []
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call):
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            arguments = [keyword.value for keyword in call.keywords if keyword.arg in TEXT_KEYWORDS]
            for argument in arguments + (call.args if name in TEXT_FUNCTIONS else []):
                literals += [literal.value for literal in iterate_unwrapped_literals(argument)]
    return [
        text
        for text in literals
        if PROSE_PATTERN.search(text.strip()) and text.strip() != PRODUCT_NAME
    ]


@pytest.mark.parametrize(
    "source, expected",
    [
        ('Button(row, "Roll", action)', ["Roll"]),
        ('raise GammonError(f"{path} is missing.")', [" is missing."]),
        ('label.set_text("Game {n}".format(n=1) if n else "")', ["Game {n}"]),
        ('click.option("--all", help="Every match.")', ["Every match."]),
        ('Button(row, gettext("Roll"), side="left")', []),
    ],
)
def test_static_check_finds_unmarked_literals(source, expected):
    assert find_unmarked_literals(source) == expected


def test_no_user_facing_literal_bypasses_gettext():
    assert [
        (path.name, text)
        for path in translations.PACKAGE_DIRECTORY.rglob("*.py")
        if path.name != "protocol.py"  # its errors are JSON values, which are not translated
        for text in find_unmarked_literals(path.read_bytes())
    ] == []


@pytest.fixture
def run_command(path):
    def invoke_command(*arguments, **environment):
        return CliRunner().invoke(gammon, ["--db", str(path), *arguments], env=environment).output

    return invoke_command


@pytest.mark.parametrize("name", [None, *gammon.commands])
def test_all_help_is_translated(run_command, name):
    output = run_command(*filter(None, [name]), "--help", GAMMON_LANGUAGE="ru")
    assert output.startswith("Вызов:") and "Показать эту справку" in output
    command = gammon.commands.get(name, gammon)
    help_texts = [getattr(item, "help", None) for item in (command, *command.params)]
    assert command.help or command.hidden
    assert all(map(CYRILLIC_PATTERN.search, filter(None, help_texts)))


@pytest.mark.parametrize(
    "arguments, expected",
    [
        (["histroy"], "Ошибка: Нет команды 'histroy'."),
        (["--colour"], "Ошибка: Нет такого параметра: --colour"),
        (["history", "--colour"], "Ошибка: Нет такого параметра: --colour"),
        (["backup", "."], "Файл '.' оказался каталогом."),
        (["backup"], "Ошибка: Не указан аргумент 'FILE'."),
        (["analyse"], "Ошибка: Укажите либо ID матча, либо --all."),
    ],
)
def test_usage_errors_are_translated(run_command, arguments, expected):
    assert expected in run_command(*arguments, GAMMON_LANGUAGE="ru")


@pytest.mark.parametrize(
    "setting, environment, expected",
    [
        ("system", {"LANGUAGE": "ru_RU:en"}, "Партий пока нет"),
        ("system", {"LANGUAGE": None, "LC_ALL": "ru_RU.UTF-8"}, "Партий пока нет"),
        ("system", {"LANGUAGE": "de_DE"}, "No games yet"),
        ("ru", {}, "Партий пока нет"),
        ("en", {"LANGUAGE": "ru"}, "No games yet"),
        ("ru", {"GAMMON_LANGUAGE": "en"}, "No games yet"),
    ],
)
def test_language_precedence_is_environment_then_setting_then_locale(
    run_command, log, setting, environment, expected
):
    change_settings(log, language=setting)
    assert expected in run_command("history", **environment)


def test_help_uses_language_setting_of_gammon_db_database(log, path):
    change_settings(log, language="ru")
    output = CliRunner().invoke(gammon, ["--help"], env={"GAMMON_DB": str(path)}).output
    assert output.startswith("Вызов:")


def test_commands_write_russian_text_and_unchanged_json(run_command, log):
    match = create_blundered_game(log, names=("Анна", "Борис"))
    for arguments in (
        ["analyse", match.id],
        ["hint", "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"],
        *(["history"], ["results"], ["dice"], ["mistakes"]),
    ):
        text = run_command(*arguments, GAMMON_LANGUAGE="ru")
        assert CYRILLIC_PATTERN.search(text)
        latin_words = re.findall(r"(?<![\w=-])[A-Za-z][a-z]{2,}\b", text.replace(match.id[:8], ""))
        assert set(latin_words) <= set(VARIANTS)  # the values of --variant
        english_json, russian_json = (
            run_command(*arguments, "--json", GAMMON_LANGUAGE=language) for language in ("en", "ru")
        )
        assert json.loads(russian_json) == json.loads(english_json)
