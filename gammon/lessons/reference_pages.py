"""Rules reference pages. Each line of a file in `reference` is a heading or a paragraph."""

from pathlib import Path
from typing import Iterator, NamedTuple

from gammon.i18n import gettext
from gammon.rules.variants import Variant

REFERENCE_DIRECTORY = Path(__file__).parent / "reference"
HEADING_PREFIX = "# "


class Paragraph(NamedTuple):
    line_number: int
    prefix: str  # `HEADING_PREFIX` or ""
    message: str


def parse_paragraphs(text: str) -> Iterator[Paragraph]:
    for line_number, line in enumerate(text.splitlines(), 1):
        prefix = HEADING_PREFIX if line.startswith(HEADING_PREFIX) else ""
        if line:
            yield Paragraph(line_number, prefix, line.removeprefix(prefix))


def load_reference(variant: Variant) -> str:
    """Return the translated rules of `variant`: its own page, if it has one, then its family's."""
    names = [*dict.fromkeys((variant.name, variant.family.name)), "matches"]
    if variant.allows_cube:
        names.insert(-1, "cube")
    paths = (REFERENCE_DIRECTORY / f"{name}.txt" for name in names)
    return "\n".join(
        paragraph.prefix + gettext(paragraph.message)
        for path in filter(Path.exists, paths)
        for paragraph in parse_paragraphs(path.read_text(encoding="utf-8"))
    )
