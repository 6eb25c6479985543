"""What the functions give back, copied out of the library's memory."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from ._library import FAILED, OK, library

_SEVERITIES: tuple[Literal["note", "warning", "error"], ...] = ("note", "warning", "error")


@dataclass(frozen=True)
class Diagnostic:
    """A finding. Line and column count from 1, and the column counts bytes."""

    rule: str
    severity: Literal["note", "warning", "error"]
    message: str
    line: int
    column: int
    help: str | None
    notes: list[Diagnostic]


@dataclass(frozen=True)
class Result:
    """It is true if `ok`. `log` is what the command prints on stderr, and `output` what a kernel printed."""

    ok: bool
    diagnostics: list[Diagnostic]
    log: str = field(repr=False)
    output: str = ""

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.log


class Error(Exception):
    """The work could not be done. `result` holds whatever was found on the way."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result


def _readable(text: bytes) -> str:
    return text.decode("utf-8", "backslashreplace")


def _diagnostics(item_at: Callable[[int | None, int], int | None], owner: int | None) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    while item := item_at(owner, len(found)):
        advice = library.ptxkit_diagnostic_help(item)
        found.append(
            Diagnostic(
                rule=_readable(library.ptxkit_diagnostic_rule(item)),
                severity=_SEVERITIES[library.ptxkit_diagnostic_severity(item)],
                message=_readable(library.ptxkit_diagnostic_message(item)),
                line=library.ptxkit_diagnostic_line(item),
                column=library.ptxkit_diagnostic_column(item),
                help=None if advice is None else _readable(advice),
                notes=_diagnostics(library.ptxkit_diagnostic_note, item),
            )
        )
    return found


def take_result(pointer: int | None) -> Result:
    """Frees the library's result, and raises Error if it failed."""
    try:
        status = library.ptxkit_result_status(pointer)
        length = ctypes.c_size_t()
        output = library.ptxkit_result_output(pointer, length)
        result = Result(
            ok=status == OK,
            diagnostics=_diagnostics(library.ptxkit_result_diagnostic, pointer),
            log=_readable(library.ptxkit_result_log(pointer)),
            output=ctypes.string_at(output, length.value).decode("utf-8", "surrogateescape") if output else "",
        )
    finally:
        library.ptxkit_result_free(pointer)
    if status == FAILED:
        raise Error(result)
    return result
