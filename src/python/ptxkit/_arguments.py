"""Turns Python's values into a kernel's arguments."""

from __future__ import annotations

import ctypes
import operator
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

from ._library import BUFFER, READ_ONLY_BUFFER, VALUE

POINTER_SIZE = 8
FLOAT_CODES = {2: "<e", 4: "<f", 8: "<d"}


class Parameter(NamedTuple):
    type: str
    size: int


class Passed(NamedTuple):
    passing: int
    memory: ctypes.Array[ctypes.c_char]  # it keeps the caller's buffer from being moved or freed


def _copied(data: bytes) -> ctypes.Array[ctypes.c_char]:
    return (ctypes.c_char * len(data)).from_buffer_copy(data)


def _number_bytes(number: float, parameter: Parameter) -> bytes:
    is_float_type = parameter.type == f".f{8 * parameter.size}"
    is_untyped = parameter.type == f".b{8 * parameter.size}"
    if (is_float_type or (is_untyped and isinstance(number, float))) and parameter.size in FLOAT_CODES:
        return struct.pack(FLOAT_CODES[parameter.size], number)
    if isinstance(number, float) or parameter.type[1] not in "bsu":
        raise TypeError(f"a {type(number).__name__} cannot stand for {parameter.size} bytes of {parameter.type}")
    return number.to_bytes(parameter.size, "little", signed=number < 0)


def _is_scalar(value: object, view: memoryview) -> bool:
    """Those of NumPy are read-only, unlike its arrays of no dimension. Those of ctypes include structures."""
    return view.ndim == 0 and (view.readonly or not hasattr(value, "__array_interface__"))


def passed(value: Any, parameter: Parameter) -> Passed:
    if value is None:
        return Passed(VALUE, _copied(bytes(POINTER_SIZE)))
    if isinstance(value, (int, float)):
        return Passed(VALUE, _copied(_number_bytes(value, parameter)))
    view = memoryview(value)
    if _is_scalar(value, view) or (isinstance(value, bytes) and parameter.size != POINTER_SIZE):
        return Passed(VALUE, _copied(view.tobytes()))
    if not view.c_contiguous:
        raise ValueError("the buffer is not contiguous in C order")
    if view.readonly:
        return Passed(READ_ONLY_BUFFER, _copied(view.tobytes()))
    return Passed(BUFFER, (ctypes.c_char * view.nbytes).from_buffer(view))


def count(name: str, value: int, least: int) -> int:
    if not least <= operator.index(value) < 2**32:
        raise ValueError(f"{name} must be from {least} to {2**32 - 1}, not {value}")
    return operator.index(value)


def extent(name: str, value: int | Sequence[int] | None) -> tuple[int, ...]:
    if value is None:
        return ()
    sizes = value if isinstance(value, Sequence) else [value]
    if not 1 <= len(sizes) <= 3:
        raise ValueError(f"{name} takes one to three sizes, not {len(sizes)}")
    return tuple(count(name, size, 1) for size in sizes)
