#!/usr/bin/env python3
"""Check PTX files through libptxkit with ctypes: check.py [--normalize] FILE..."""
import collections
import ctypes
import pathlib
import sys
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p

OK, ERRORS, FAILED = range(3)
SEVERITIES = ("note", "warning", "error")
Diagnostic = collections.namedtuple("Diagnostic", "line column severity rule message")

lib = ctypes.CDLL("libptxkit.so.1")
for symbol, returns, takes in [
    ("check", c_void_p, [c_char_p, c_char_p, c_size_t, POINTER(c_char_p)]),
    ("normalize", c_void_p, [c_char_p, c_char_p, c_size_t, POINTER(c_char_p)]),
    ("result_free", None, [c_void_p]),
    ("result_status", c_int, [c_void_p]),
    ("result_log", c_char_p, [c_void_p]),
    ("result_output", c_char_p, [c_void_p, POINTER(c_size_t)]),
    ("result_diagnostic", c_void_p, [c_void_p, c_size_t]),
    ("diagnostic_line", c_size_t, [c_void_p]),
    ("diagnostic_column", c_size_t, [c_void_p]),
    ("diagnostic_severity", c_int, [c_void_p]),
    ("diagnostic_rule", c_char_p, [c_void_p]),
    ("diagnostic_message", c_char_p, [c_void_p]),
]:
    declared = getattr(lib, "ptxkit_" + symbol)
    declared.restype, declared.argtypes = returns, takes


def call(function, ptx, *options):
    """The output, or None, and the diagnostics for the bytes `ptx`."""
    words = (c_char_p * (len(options) + 1))(*(option.encode() for option in options))
    result = function(None, ptx, len(ptx), words)
    try:
        if lib.ptxkit_result_status(result) == FAILED:
            raise RuntimeError(lib.ptxkit_result_log(result).decode(errors="replace"))
        diagnostics = []
        while found := lib.ptxkit_result_diagnostic(result, len(diagnostics)):
            diagnostics.append(Diagnostic(
                lib.ptxkit_diagnostic_line(found),
                lib.ptxkit_diagnostic_column(found),
                SEVERITIES[lib.ptxkit_diagnostic_severity(found)],
                lib.ptxkit_diagnostic_rule(found).decode(),
                lib.ptxkit_diagnostic_message(found).decode(errors="replace"),
            ))
        return lib.ptxkit_result_output(result, None), diagnostics
    finally:
        lib.ptxkit_result_free(result)


def main(arguments):
    function = lib.ptxkit_normalize if "--normalize" in arguments else lib.ptxkit_check
    has_errors = False
    for path in (argument for argument in arguments if argument != "--normalize"):
        output, diagnostics = call(function, pathlib.Path(path).read_bytes(), "-Wall")
        for d in diagnostics:
            print(f"{path}:{d.line}:{d.column}: {d.severity}: {d.message} [{d.rule}]", file=sys.stderr)
            has_errors |= d.severity == "error"
        sys.stdout.buffer.write(output or b"")
    return int(has_errors)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
