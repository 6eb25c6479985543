"""libptxkit, as ptxkit.h declares it."""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path

NATIVE = Path(__file__).resolve().parent / "_native"

OK, ERRORS, FAILED = range(3)
VALUE, BUFFER, READ_ONLY_BUFFER = range(3)


class Shape(ctypes.Structure):
    _fields_ = [("grid", c_uint * 3), ("block", c_uint * 3), ("cluster", c_uint * 3), ("shared", c_uint)]


class Argument(ctypes.Structure):
    _fields_ = [("passing", c_int), ("data", c_void_p), ("size", c_size_t)]


def _load() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(NATIVE / "lib" / ("libptxkit.dylib" if sys.platform == "darwin" else "libptxkit.so")))

    def declare(names: str, result: "type | None", *parameters: type) -> None:
        for name in names.split():
            function = getattr(loaded, f"ptxkit_{name}")
            function.restype, function.argtypes = result, parameters

    source = (c_char_p, c_char_p, c_size_t, POINTER(c_char_p))
    declare("version", c_char_p)
    declare("check format normalize", c_void_p, *source)
    declare("load", c_void_p, *source, POINTER(c_void_p))
    declare("launch", c_void_p, c_void_p, c_char_p, POINTER(Shape), POINTER(Argument), c_size_t)
    declare("module_kernel", c_char_p, c_void_p, c_size_t)
    declare("module_parameter", c_char_p, c_void_p, c_char_p, c_size_t, POINTER(c_size_t))
    declare("module_free result_free", None, c_void_p)
    declare("result_status diagnostic_severity", c_int, c_void_p)
    declare("result_log diagnostic_rule diagnostic_message diagnostic_help", c_char_p, c_void_p)
    declare("result_output", c_void_p, c_void_p, POINTER(c_size_t))
    declare("result_diagnostic diagnostic_note", c_void_p, c_void_p, c_size_t)
    declare("diagnostic_line diagnostic_column", c_size_t, c_void_p)
    return loaded


library = _load()
