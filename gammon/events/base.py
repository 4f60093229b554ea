"""The base class of events, and the strict types of their fields."""

import json
from typing import TYPE_CHECKING, Any, ClassVar, Type, TypeVar

from pydantic import BaseModel, Extra, ValidationError, confloat, conint, constr

from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.rules.position import MAX_MATCH_LENGTH

MAX_STAKE = 1_000_000
MAX_NAME_LENGTH = 60
MAX_NOTE_LENGTH = 5000
MAX_LABEL_LENGTH = 200
MAX_MERGED_NOTE_LENGTH = 1_000_000  # a note that joins several texts can still be edited
_WRITTEN_TIME_PATTERN = r"(19[7-9]|2\d\d)\d-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d\d\d)?Z?)?\Z"

if TYPE_CHECKING:
    Side = int
    Die = int
    Point = int
    Size = int
    Count = int
    Length = int
    Stake = int
    Id = str
    Name = str
    Text = str
    Label = str
    NoteText = str
    WrittenTime = str
    Rating = float
else:
    Side = conint(strict=True, ge=0, le=1)
    Die = conint(strict=True, ge=1, le=6)
    Point = conint(strict=True, ge=1, le=25)
    Size = conint(strict=True, ge=1, le=3)
    Count = conint(strict=True, ge=0, le=10**9)
    Length = conint(strict=True, ge=0, le=MAX_MATCH_LENGTH)
    Stake = conint(strict=True, ge=1, le=MAX_STAKE)
    Id = constr(strict=True, regex=r"[0-9a-z-]{1,40}\Z")
    Name = constr(strict=True, min_length=1, max_length=MAX_NAME_LENGTH)
    Text = constr(strict=True, max_length=MAX_NOTE_LENGTH)
    Label = constr(strict=True, max_length=MAX_LABEL_LENGTH)
    NoteText = constr(strict=True, max_length=MAX_MERGED_NOTE_LENGTH)
    WrittenTime = constr(strict=True, regex=_WRITTEN_TIME_PATTERN)
    Rating = confloat(ge=-(10**6), le=10**6)


ModelType = TypeVar("ModelType", bound="Model")


class Model(BaseModel):
    class Config:
        frozen = True
        extra = Extra.forbid


class Event(Model):
    """Each subclass declares a literal `type`, which the log stores in a column."""

    types: ClassVar[dict[str, Type["Event"]]] = {}
    is_game_event: ClassVar[bool] = False  # it becomes a node of a match's tree
    is_help: ClassVar[bool] = False
    type: str

    def __init_subclass__(cls) -> None:
        if name := cls.__fields__["type"].default:
            Event.types[name] = cls


def _get_stored_fields(model: Model) -> dict[str, Any]:
    return {
        name: value for name, value in vars(model).items() if value is not None and name != "type"
    }


encode_json = json.JSONEncoder(separators=(",", ":"), default=_get_stored_fields).encode


def format_validation_error(error: ValidationError) -> str:
    """Return the first error of `error`, prefixed with the path of its field."""
    first_error = error.errors()[0]
    field_path = ".".join(str(part) for part in first_error["loc"] if part != "__root__")
    return f"{field_path}: {first_error['msg']}" if field_path else first_error["msg"]


class CorruptStreamError(GammonError):
    def __init__(self, stream: str, version: int, cause: object) -> None:
        message = gettext("Event {version} of {stream} is damaged ({cause}).")
        super().__init__(message.format(version=version, stream=stream, cause=cause))
