"""Check, format, normalize and run NVIDIA PTX, without CUDA or a GPU.

`text` is a module's source, and `name` stands for its file in messages. `options` are the command's, one word each,
as in ["-Wall", "--arch=sm_90"]. Any number of threads may call these at once.
"""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterable, Sequence

from . import _arguments
from ._library import Argument, Shape, library
from ._result import Diagnostic, Error, Result, take_result

__all__ = ["Diagnostic", "Error", "Result", "check", "format", "normalize", "run"]
__version__: str = library.ptxkit_version().decode()


def _encoded(text: str | bytes) -> bytes:
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"expected text or bytes, not {type(text).__name__}")
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text


def _source(text: str | bytes, name: str, options: Iterable[str]) -> tuple[bytes, bytes, int, object]:
    if isinstance(options, str):
        raise TypeError(f"options is a list of words, as in [{options!r}]")
    data, words = _encoded(text), [_encoded(option) for option in options]
    return _encoded(name), data, len(data), (ctypes.c_char_p * (len(words) + 1))(*words)


def _rewritten(result: Result) -> str:
    if not result.ok:
        raise Error(result)
    return result.output


def check(text: str | bytes, *, name: str = "<input>", options: Iterable[str] = ()) -> Result:
    """Gives ptxas's verdict, and warns of bugs that ptxas lets through."""
    return take_result(library.ptxkit_check(*_source(text, name, options)))


def format(text: str | bytes, *, name: str = "<input>", options: Iterable[str] = ()) -> str:
    """Changes layout only. Raises Error if the text does not parse."""
    return _rewritten(take_result(library.ptxkit_format(*_source(text, name, options))))


def normalize(text: str | bytes, *, name: str = "<input>", options: Iterable[str] = ()) -> str:
    """Gives the one canonical text of a module. Raises Error if it has errors."""
    return _rewritten(take_result(library.ptxkit_normalize(*_source(text, name, options))))


def _parameters(module: ctypes.c_void_p, kernel: bytes | None) -> list[_arguments.Parameter]:
    found: list[_arguments.Parameter] = []
    size = ctypes.c_size_t()
    while spelling := library.ptxkit_module_parameter(module, kernel, len(found), size):
        found.append(_arguments.Parameter(spelling.decode(), size.value))
    return found


def _launch(module: ctypes.c_void_p, kernel: bytes | None, shape: Shape, args: Sequence[object]) -> Result:
    parameters = _parameters(module, kernel)
    # With a wrong kernel or count the library is left to say so.
    arguments, kept = (Argument * len(args))(), []
    for index, parameter in enumerate(parameters if len(parameters) == len(args) else []):
        try:
            passing, memory = _arguments.passed(args[index], parameter)
        except (OverflowError, TypeError, ValueError) as error:
            raise type(error)(f"argument {index}: {error}") from None
        kept.append(memory)
        arguments[index] = Argument(passing, ctypes.addressof(memory), len(memory))
    return take_result(library.ptxkit_launch(module, kernel, shape, arguments, len(args)))


def run(
    text: str | bytes,
    kernel: str | None = None,
    grid: int | Sequence[int] | None = None,
    block: int | Sequence[int] | None = None,
    args: Sequence[object] = (),
    *,
    cluster: int | Sequence[int] | None = None,
    shared: int = 0,
    name: str = "<input>",
    options: Iterable[str] = (),
) -> Result:
    """Runs a kernel on the CPU, and finds its races, overruns and hangs. Writable buffers change in place.

    The grid counts blocks. `block` defaults to the kernel's .reqntid, or else to 32. `shared` is the dynamic shared
    memory in bytes. Raises Error for a launch that no GPU would start, a limit, or something that is not modelled.
    """
    shape = Shape(
        _arguments.extent("grid", grid),
        _arguments.extent("block", block),
        _arguments.extent("cluster", cluster),
        _arguments.count("shared", shared, 0),
    )
    words = options if isinstance(options, str) else [f"-j{min(os.cpu_count() or 1, 1024)}", *options]
    module = ctypes.c_void_p()
    try:
        loaded = take_result(library.ptxkit_load(*_source(text, name, words), module))
        return _launch(module, None if kernel is None else _encoded(kernel), shape, args) if loaded.ok else loaded
    finally:
        library.ptxkit_module_free(module)
