"""Builds HTML and SVG as an element tree, whose serializer escapes all text."""

from typing import Iterable, Sequence, Union
from xml.etree.ElementTree import Element


def create_element(
    selector: str, *content: Union[Element, str, None], **attributes: object
) -> Element:
    """`selector` is a tag with optional classes, as in CSS. `content` is text, then children."""
    tag, *classes = selector.split(".")
    element = Element(tag, {"class": " ".join(classes)} if classes else {})
    for name, value in attributes.items():
        element.set(
            name.replace("_", "-"),
            f"{round(value, 1):g}" if isinstance(value, float) else str(value),
        )
    element.text = "".join(item for item in content if isinstance(item, str))
    element.extend([item for item in content if isinstance(item, Element)])
    return element


def create_table(selector: str, headings: Sequence[str], rows: Iterable[Element]) -> Element:
    heading_row = create_element("tr", *(create_element("th", heading) for heading in headings))
    return create_element(
        selector, create_element("thead", heading_row), create_element("tbody", *rows)
    )


def create_row(cells: Iterable[Union[Element, str]], selector: str = "tr") -> Element:
    return create_element(selector, *(create_element("td", cell) for cell in cells))
