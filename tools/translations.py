"""Updates each .po file from the sources, compiles its .mo file and lists missing translations."""

import ast
import io
import sys
from pathlib import Path
from typing import BinaryIO, Iterator, Optional

import click
from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from gammon.i18n import DOMAIN, LANGUAGE_NAMES, LOCALE_DIRECTORY, SOURCE_LANGUAGE

MAPPING_PATH = Path(__file__).with_name("babel.cfg")
PACKAGE_DIRECTORY = LOCALE_DIRECTORY.parent
CLICK_DIRECTORY = Path(click.__file__).parent
# The modules of click that write help and usage errors.
CLICK_MODULES = ("core", "decorators", "exceptions", "formatting", "parser", "types")
TARGET_LANGUAGES = [language for language in LANGUAGE_NAMES if language != SOURCE_LANGUAGE]
# Babel's notation: the 1-based indices of the message arguments, with "c" for the context.
KEYWORDS = {
    "_": None,
    "gettext": None,
    "gettext_noop": None,
    "ngettext": (1, 2),
    "pgettext": ((1, "c"), 2),
}


def extract_python(
    file: BinaryIO, *_: object, **__: object
) -> Iterator[tuple[int, str, tuple[Optional[str], ...], list[str]]]:
    """Yield the gettext calls in `file`. Babel's built-in extractor omits calls in f-strings."""
    calls = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id in KEYWORDS:
            arguments = tuple(
                argument.value if isinstance(argument, ast.Constant) else None
                for argument in call.args
            )
            yield call.lineno, call.func.id, arguments, []


def extract_template() -> Catalog:
    """Return the messages of Gammon's code and data, followed by those of click."""
    with MAPPING_PATH.open(encoding="utf-8") as file:
        package_methods, _ = parse_mapping(file)
    click_methods = [(f"{module}.py", extract_python) for module in CLICK_MODULES]
    template = Catalog()
    for directory, methods in (
        (PACKAGE_DIRECTORY, package_methods),
        (CLICK_DIRECTORY, click_methods),
    ):
        for filename, _, message_id, _, context in extract_from_dir(
            str(directory), methods, keywords=KEYWORDS
        ):
            # Omit line numbers, so that the .po file changes only when messages change.
            location = (Path(directory.name, filename).as_posix(), None)
            template.add(message_id, locations=[location], context=context)
    return template


def get_po_path(language: str) -> Path:
    return LOCALE_DIRECTORY / language / "LC_MESSAGES" / f"{DOMAIN}.po"


def load_catalogue(language: str) -> Catalog:
    with get_po_path(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def save_catalogue(catalogue: Catalog, language: str) -> None:
    """Write the .po file, without obsolete messages, and the .mo file compiled from it."""
    po_path = get_po_path(language)
    with po_path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    po_path.with_suffix(".mo").write_bytes(compile_catalogue(load_catalogue(language)))


def compile_catalogue(catalogue: Catalog) -> bytes:
    output = io.BytesIO()
    write_mo(output, catalogue)
    return output.getvalue()


def update_catalogue(catalogue: Catalog, template: Catalog) -> None:
    template.creation_date = catalogue.creation_date
    catalogue.update(template, no_fuzzy_matching=True)


def list_untranslated_messages(catalogue: Catalog) -> list[Message]:
    return [
        message
        for message in catalogue
        if message.id
        and (message.fuzzy or not all(message.string if message.pluralizable else [message.string]))
    ]


def main() -> None:
    template = extract_template()
    untranslated_count = 0
    for language in TARGET_LANGUAGES:
        catalogue = load_catalogue(language)
        update_catalogue(catalogue, template)
        save_catalogue(catalogue, language)
        for message in list_untranslated_messages(catalogue):
            untranslated_count += 1
            print(f"{language}: untranslated: {message.id!r}")
    sys.exit(1 if untranslated_count else 0)


if __name__ == "__main__":
    main()
