"""The interface of a projection: tables that are derived from the log, one match at a time."""

import abc
from dataclasses import dataclass
from typing import ClassVar, Iterable, Mapping, Sequence

from gammon.events.log import EventLog


@dataclass
class Row:
    """A subclass, also a dataclass, defines a table: each field is a column."""

    match: str


class Projection(abc.ABC):
    name: ClassVar[str]
    version: ClassVar[int]  # changing it, or any row model's fields, rebuilds the tables
    row_models: ClassVar[Mapping[str, type[Row]]]  # by table name
    indexes: ClassVar[Mapping[str, Sequence[Sequence[str]]]] = {}  # columns, by table name

    @abc.abstractmethod
    def build_rows(self, log: EventLog, match_id: str) -> Iterable[Row]:
        """Return all the rows that the tables should hold for `match_id`."""

    def read_input_stamp(self, log: EventLog, match_id: str) -> object:
        """Return a value that changes with any input of `build_rows` other than the events."""
        return None
