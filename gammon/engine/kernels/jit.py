"""Compilation options and decorators, and every use of numba's private API.

- The cache locator: numba's own ones ignore changes to callees in other files, and depend on the
  working directory in a frozen application.
- `_nrt`: reference counting of array views would dominate the inner loops.
- `no_cfunc_wrapper`: the wrapper is never called, and lengthens the first launch.
"""

import functools
import inspect
from typing import Any, Callable, TypeVar, cast

import numba
from numba import types
from numba.core import caching
from numba.extending import intrinsic, register_jitable

from gammon.engine import cube_model
from gammon.engine.cache import get_compiled_code_directory
from gammon.rules import movement

Function = TypeVar("Function", bound=Callable[..., Any])

# Without `_nrt`, kernels cannot allocate.
_OPTIONS = dict(fastmath=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)

_CACHE_DIRECTORY = get_compiled_code_directory()


class _CacheLocator(caching._CacheLocator):  # type: ignore[misc]
    """Keys the kernels' cache by the source hash in `_CACHE_DIRECTORY`'s name alone."""

    def __init__(self, function: Callable[..., Any], source_path: str) -> None:
        self._py_file = source_path
        self._line_number = function.__code__.co_firstlineno

    def get_cache_path(self) -> str:
        return str(_CACHE_DIRECTORY)

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return str(self._line_number)

    @classmethod
    def from_function(cls, function: Callable[..., Any], source_path: str) -> Any:
        return cls(function, source_path) if function.__module__.startswith(__package__) else None


caching._CacheImpl._locator_classes.insert(0, _CacheLocator)


def compile_kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    decorator = numba.njit(nogil=True, cache=_CACHE_DIRECTORY is not None, **_OPTIONS)
    return cast(Function, decorator(function))


def register_helper(function: Function) -> Function:
    """Make a function callable from kernels."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def define_intrinsic(return_type: Any) -> Callable[[Callable[..., Any]], Any]:
    """Decorate an IR emitter. It receives arrays as data pointers, and integers as 64 bits."""

    def decorate(emitter: Callable[..., Any]) -> Any:
        def resolve_types(typing_context: Any, *argument_types: Any) -> Any:
            def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                arguments = [
                    context.make_array(value_type)(context, builder, value).data
                    if isinstance(value_type, types.Array)
                    else context.cast(builder, value, value_type, types.int64)
                    for value_type, value in zip(signature.args, values)
                ]
                return emitter(builder, *arguments)

            return return_type(*argument_types), generate_code

        # numba binds a call's arguments by this signature.
        setattr(resolve_types, "__signature__", inspect.signature(emitter))
        return intrinsic(functools.wraps(emitter)(resolve_types))

    return decorate


for _module in (movement, cube_model):
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            register_helper(_function)
