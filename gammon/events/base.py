"""The base class of events, and the strict types of their fields."""

import contextlib
import functools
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
TIMESTAMP_PATTERN = r"(19[7-9]|2\d\d)\d-\d\d-\d\dT\d\d:\d\d:\d\dZ\Z"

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
    Timestamp = str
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
    Timestamp = constr(strict=True, regex=TIMESTAMP_PATTERN)
    Rating = confloat(ge=-(10**6), le=10**6)


ModelType = TypeVar("ModelType", bound="Model")


class Model(BaseModel):
    class Config:
        frozen = True
        extra = Extra.forbid

    @classmethod
    def create(cls: Type[ModelType], /, **fields: Any) -> ModelType:
        """Equivalent to the constructor, but each distinct field value is validated only once.

        A log, or a client of the protocol, repeats a few hundred small values millions of times.
        """
        values = dict(_get_default_values(cls))
        for name, value in fields.items():
            cache_key = cls, name, repr(value)  # unlike ==, repr distinguishes 1, True and 1.0
            if (validated_value := _validated_values.get(cache_key, _MISSING)) is _MISSING:
                if (validated_value := _validate_field(cache_key, value)) is _MISSING:
                    return cls(**fields)  # raises ValidationError
            values[name] = validated_value
        if not _list_required_fields(cls) <= fields.keys():
            return cls(**fields)
        model = cls.__new__(cls)
        object.__setattr__(model, "__dict__", values)
        object.__setattr__(model, "__fields_set__", set(fields))
        return model


class Event(Model):
    """Each subclass declares a literal `type`, which the log stores in a column."""

    types: ClassVar[dict[str, Type["Event"]]] = {}
    type: str

    def __init_subclass__(cls) -> None:
        if name := cls.__fields__["type"].default:
            Event.types[name] = cls


_CacheKey = tuple[Type[Model], str, str]  # a model, the name of a field, and the repr of a value
_MISSING = object()
_MAX_MEMOISED_LENGTH = 56
_MAX_VALIDATED_VALUES = 20_000
_validated_values: dict[_CacheKey, Any] = {}


@functools.lru_cache(maxsize=None)
def _get_default_values(model: Any) -> dict[str, Any]:
    return {name: field.default for name, field in model.__fields__.items()}


@functools.lru_cache(maxsize=None)
def _list_required_fields(model: Any) -> frozenset[str]:
    return frozenset(name for name, field in model.__fields__.items() if field.required)


def _validate_field(cache_key: _CacheKey, value: Any) -> Any:
    """Return the validated `value`, or _MISSING if it is invalid. Memoise a short, hashable one."""
    model, name, value_repr = cache_key
    if name not in model.__fields__:
        return _MISSING
    validated_value, errors = model.__fields__[name].validate(value, {}, loc=name, cls=model)
    if errors:
        return _MISSING
    if len(value_repr) <= _MAX_MEMOISED_LENGTH:
        if len(_validated_values) > _MAX_VALIDATED_VALUES:
            _validated_values.clear()
        with contextlib.suppress(TypeError):  # a mutable value must not be shared
            hash(validated_value)
            _validated_values[cache_key] = validated_value
    return validated_value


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
