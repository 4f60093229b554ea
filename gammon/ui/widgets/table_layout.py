"""A table's cells and columns, and how their texts are fitted to a width."""

from bisect import bisect_right
from operator import attrgetter
from typing import Any, Callable, Iterable, Iterator, NamedTuple, Optional, Sequence, Union

from gammon.ui.theme import scale_pixels

ELLIPSIS = "..."


class Cell(NamedTuple):
    text: str
    colour: str = ""  # a `Palette` field name
    is_bold: bool = False
    detail: str = ""  # a second, muted line
    icon: Any = None  # a PhotoImage, drawn before the text
    bar: Optional[float] = None  # the length of a horizontal bar, as a fraction of the column


class Column(NamedTuple):
    title: str
    get_cell: Callable[[Any], Union[Cell, str]]
    get_sort_key: Optional[Callable[[Any], Any]] = None
    align_right: bool = False
    min_width: int = 0  # if positive, the column takes spare width and can shrink to this
    wraps: bool = False  # otherwise a text that is too wide is truncated
    drop_order: int = 0  # if positive, the order in which columns are hidden for lack of width
    glossary_term: str = ""  # explained in a tooltip on the heading

    def format_cell(self, row: object) -> Cell:
        cell = self.get_cell(row)
        return cell if isinstance(cell, Cell) else Cell(cell)


def iterate_cells(columns: Sequence[Column], rows: Iterable[object]) -> Iterator[list[str]]:
    """Yield the titles of `columns`, then the cell texts of each row."""
    yield [column.title for column in columns]
    for row in rows:
        yield [column.format_cell(row).text for column in columns]


def fit_columns(
    columns: Sequence[Column], text_widths: Sequence[int], total_width: int
) -> dict[int, int]:
    """Return the width of each visible column by index, given the widths of their texts."""
    widths = {
        index: min(width, scale_pixels(column.min_width) or width)
        for index, (column, width) in enumerate(zip(columns, text_widths))
    }
    for column in sorted(columns, key=attrgetter("drop_order")):
        if column.drop_order and sum(widths.values()) > total_width:
            del widths[columns.index(column)]
    flexible_indices = [index for index in widths if columns[index].min_width]
    # The columns that lack least are completed first, and the others share what remains.
    flexible_indices.sort(key=lambda index: text_widths[index] - widths[index])
    for rank, index in enumerate(flexible_indices):
        share = max(total_width - sum(widths.values()), 0) // (len(flexible_indices) - rank)
        widths[index] = min(widths[index] + share, text_widths[index])
    stretched_indices = flexible_indices or list(widths)
    spare_width = max(total_width - sum(widths.values()), 0)
    for index in stretched_indices:
        widths[index] += spare_width // len(stretched_indices)
    return widths


def fit_text(text: str, width: int, measure_width: Callable[[str], int], wraps: bool) -> list[str]:
    """Return `text` as lines that are at most `width` pixels wide; one line unless `wraps`."""
    if measure_width(text) <= width:
        return [text]
    lines: list[str] = []
    for word in text.split(" ") if wraps else [text]:
        if lines and measure_width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [_truncate_text(line, width, measure_width) for line in lines]


def _truncate_text(text: str, width: int, measure_width: Callable[[str], int]) -> str:
    if measure_width(text) <= width:
        return text
    length = bisect_right(
        range(1, len(text)), width, key=lambda length: measure_width(text[:length] + ELLIPSIS)
    )
    return text[:length].rstrip() + ELLIPSIS
