"""CSV export."""

import csv
import io
from pathlib import Path
from typing import Iterable, Sequence

from gammon.files import write_text

_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def save_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Write `rows` to `path`, escaping cells that start with one of `_FORMULA_PREFIXES`."""
    csv_buffer = io.StringIO()
    csv.writer(csv_buffer).writerows(map(_escape_formula, row) for row in rows)
    write_text(path, "\ufeff" + csv_buffer.getvalue())  # Excel detects UTF-8 by the BOM


def _escape_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_PREFIXES) else cell
