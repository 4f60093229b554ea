"""Serialises records as JSON arrays, and reads them back by their type annotations."""

import enum
import json
import zlib
from functools import partial
from types import NoneType
from typing import Any, Callable, Generic, Optional, TypeVar, Union, get_args, get_origin

from gammon.rules.variants import VARIANTS, Variant

Value = TypeVar("Value")
_Converter = Callable[[Any], Any]

DECIMAL_PLACES = 5
DECODING_ERRORS = (ValueError, TypeError, LookupError, zlib.error)


class Codec(Generic[Value]):
    """`annotation` may nest NamedTuples, tuples, unions, enums, bytes, variants and scalars."""

    def __init__(self, annotation: Any) -> None:
        self.layout = _describe_layout(annotation)  # text is readable only with an equal layout
        self._convert = _create_converter(annotation) or _keep_value

    def encode(self, value: Value) -> str:
        return _dump_json(json.loads(_dump_json(value), parse_float=_parse_rounded_float))

    def decode(self, text: Union[str, bytes]) -> Value:
        """Raises one of `DECODING_ERRORS` if `text` is corrupt."""
        return self._convert(json.loads(text))  # type: ignore[no-any-return]


def _encode_leaf(value: Union[bytes, Variant, enum.Enum]) -> Any:
    if isinstance(value, bytes):
        return value.hex()
    return value.name if isinstance(value, Variant) else value.value


_dump_json = json.JSONEncoder(separators=(",", ":"), default=_encode_leaf).encode


def _parse_rounded_float(text: str) -> float:
    return round(float(text), DECIMAL_PLACES)


def _keep_value(value: Any) -> Any:
    return value


def _describe_layout(annotation: Any) -> str:
    if hasattr(annotation, "_fields"):
        fields = annotation.__annotations__.items()
        return f"({','.join(name + _describe_layout(field_type) for name, field_type in fields)})"
    return "".join(map(_describe_layout, get_args(annotation)))


def _create_converter(annotation: Any) -> Optional[_Converter]:
    """Return the function from parsed JSON to `annotation`, or None if no conversion is needed."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Union:
        return _create_union_converter([option for option in arguments if option is not NoneType])
    if origin is tuple and arguments[-1] is Ellipsis:
        convert_item = _create_converter(arguments[0])
        return partial(_convert_items, convert_item) if convert_item else tuple
    if origin is tuple:
        return _create_record_converter(tuple, arguments)
    if hasattr(annotation, "_fields"):
        return _create_record_converter(annotation._make, annotation.__annotations__.values())
    if isinstance(annotation, enum.EnumMeta):
        return annotation
    return {bytes: bytes.fromhex, Variant: VARIANTS.__getitem__}.get(annotation)


def _convert_items(convert_item: _Converter, items: list[Any]) -> tuple[Any, ...]:
    return tuple([item if item is None else convert_item(item) for item in items])


def _create_record_converter(create_record: _Converter, field_types: Any) -> _Converter:
    converters = [
        (index, converter)
        for index, converter in enumerate(map(_create_converter, field_types))
        if converter
    ]

    def convert_record(fields: list[Any]) -> Any:
        for index, converter in converters:
            if fields[index] is not None:
                fields[index] = converter(fields[index])
        return create_record(fields)

    return convert_record if converters else create_record


def _create_union_converter(options: list[Any]) -> Optional[_Converter]:
    """A null is never converted. Several `options` must be records of different lengths."""
    if len(options) == 1:
        return _create_converter(options[0])
    converters: Any = {len(option._fields): _create_converter(option) for option in options}
    assert len(converters) == len(options), f"{options} cannot be told apart"
    return lambda fields: converters[len(fields)](fields)
