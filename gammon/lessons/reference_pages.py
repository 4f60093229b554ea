"""Rules reference pages. Each line of a file in `reference` is a heading or a paragraph."""

from pathlib import Path
from typing import Iterator, NamedTuple

from gammon.i18n import gettext
from gammon.rules.variants import VariantName

REFERENCE_DIRECTORY = Path(__file__).parent / "reference"
HEADING_PREFIX = "# "
_PAGE_NAMES: dict[VariantName, tuple[str, ...]] = {
    "backgammon": ("backgammon", "cube"),
    "nackgammon": ("nackgammon", "backgammon", "cube"),
    "narde": ("narde", "cube"),
}


class Paragraph(NamedTuple):
    line_number: int
    prefix: str  # `HEADING_PREFIX` or ""
    message: str


def parse_paragraphs(text: str) -> Iterator[Paragraph]:
    for line_number, line in enumerate(text.splitlines(), 1):
        prefix = HEADING_PREFIX if line.startswith(HEADING_PREFIX) else ""
        if line:
            yield Paragraph(line_number, prefix, line.removeprefix(prefix))


def load_reference(variant_name: VariantName) -> str:
    """Return the translated rules of `variant_name`."""
    paths = (REFERENCE_DIRECTORY / f"{name}.txt" for name in _PAGE_NAMES[variant_name])
    return "\n".join(
        paragraph.prefix + gettext(paragraph.message)
        for path in paths
        for paragraph in parse_paragraphs(path.read_text(encoding="utf-8"))
    )
