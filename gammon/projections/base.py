"""The interface of a projection: tables that are derived from the log, one match at a time."""

import abc
from typing import TYPE_CHECKING, ClassVar, Iterable, Mapping, Sequence

from pydantic import BaseModel

from gammon.events.log import EventLog


class Row(BaseModel):
    """A subclass defines a table: each field is a column."""

    match: str

    if not TYPE_CHECKING:  # pydantic's mypy plugin declares it

        @classmethod
        def construct(cls, **values):
            """Create a row without validation or defaults; `values` must contain every field."""
            row = cls.__new__(cls)
            object.__setattr__(row, "__dict__", values)
            return row


class Projection(abc.ABC):
    name: ClassVar[str]
    version: ClassVar[int]  # changing it, or any row model's fields, rebuilds the tables
    row_models: ClassVar[Mapping[str, type[Row]]]  # by table name
    indexes: ClassVar[Mapping[str, Sequence[Sequence[str]]]] = {}  # columns, by table name
    # Rows that depend on nothing else can be built without the write lock.
    reads_only_events: ClassVar[bool] = False

    @abc.abstractmethod
    def build_rows(self, log: EventLog, match_id: str) -> Iterable[Row]:
        """Return all the rows that the tables should hold for `match_id`."""
