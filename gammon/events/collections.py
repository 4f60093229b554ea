"""The events of saved positions and their collections."""

from typing import Literal, Optional

from pydantic import StrictBool

from gammon.events.base import Count, Event, Id, Length, Model, Name, NoteText
from gammon.events.match_config import Setup
from gammon.rules.variants import VariantName

COLLECTIONS = "collections"


class StoredPosition(Model):
    variant: VariantName
    setup: Setup
    doubling: StrictBool
    length: Length
    score: tuple[Count, Count]  # White's, Black's
    crawford: StrictBool
    jacoby: StrictBool
    doubled: StrictBool  # the side on turn has doubled
    allows_beavers: Optional[Literal[True]] = None
    cube_limit: Optional[Count] = None


class PositionSaved(Event):
    """Adds a position to a collection, or replaces its note and tags there."""

    type: Literal["position_saved"] = "position_saved"
    id: Id
    collection: Name
    position: StoredPosition
    note: NoteText
    tags: tuple[Name, ...]
    match: Optional[Id] = None
    at: Optional[Count] = None  # the version in `match` that it was taken from


class PositionRemoved(Event):
    type: Literal["position_removed"] = "position_removed"
    id: Id
    collection: Name


class CollectionRenamed(Event):
    type: Literal["collection_renamed"] = "collection_renamed"
    collection: Name
    to: Name
