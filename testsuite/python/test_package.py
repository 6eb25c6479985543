"""The installed package. scripts/python.sh runs this."""

import array
import ctypes
import os
import pathlib
import struct
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

import ptxkit

try:
    import numpy
except ImportError:
    numpy = None

EXAMPLES = pathlib.Path(os.environ["EXAMPLES"])
SAXPY = (EXAMPLES / "saxpy.ptx").read_text()
RACY = (EXAMPLES / "run/missing-barrier.ptx").read_text()
INVALID = (EXAMPLES / "bad/register-width.ptx").read_text()


def echo(declaration, value, load="u32"):
    """The first 4 bytes of the parameter, as the kernel sees them."""
    out = bytearray(4)
    text = f""".version 8.0\n.target sm_80\n.address_size 64
        .entry k(.param .u64 out, .param {declaration}) {{
        .reg .b32 %r; .reg .b64 %a;
        ld.param.u64 %a, [out]; ld.param.{load} %r, [p]; st.global.b32 [%a], %r; ret; }}"""
    assert ptxkit.run(text, block=1, args=[out, value]).ok
    return bytes(out)


def rules(result):
    return [diagnostic.rule for diagnostic in result.diagnostics]


class Text(unittest.TestCase):
    def test_check(self):
        self.assertEqual(ptxkit.check(SAXPY), ptxkit.Result(True, [], ""))
        result = ptxkit.check(INVALID.encode(), name="k.ptx")
        self.assertFalse(result)
        first = result.diagnostics[0]
        self.assertEqual((first.rule, first.severity, first.line, first.column), ("register-width", "error", 14, 18))
        self.assertEqual(first.notes[0].severity, "note")
        self.assertIn("k.ptx:14:18: error: ", result.log)

    def test_options(self):
        self.assertEqual(rules(ptxkit.check(SAXPY, options=["--arch=sm_75"])), ["arch-mismatch"])
        self.assertRaisesRegex(ptxkit.Error, "unknown option", ptxkit.check, SAXPY, options=["--nothing"])
        self.assertRaisesRegex(TypeError, "list of words", ptxkit.check, SAXPY, options="-Wall")
        self.assertRaisesRegex(TypeError, "not PosixPath", ptxkit.check, EXAMPLES)

    def test_rewriting_agrees_with_the_command(self):
        for function, command in (ptxkit.format, "fmt"), (ptxkit.normalize, "normalize"):
            printed = subprocess.check_output(["ptxkit", command, "-"], input=SAXPY, text=True)
            self.assertEqual(function(SAXPY), printed)
        with self.assertRaises(ptxkit.Error) as caught:
            ptxkit.normalize(INVALID)
        self.assertIn("register-width", rules(caught.exception.result))

    def test_bytes_that_are_not_utf8_survive(self):
        self.assertIn("// \udcff\n", ptxkit.format(b"// \xff\n" + SAXPY.encode()))


class Run(unittest.TestCase):
    def test_saxpy(self):
        x, y = array.array("f", range(100)), array.array("f", [1] * 100)
        self.assertTrue(ptxkit.run(SAXPY, "saxpy", grid=4, args=[100, 2, x.tobytes(), y]).ok)
        self.assertEqual(list(y), [2 * i + 1 for i in range(100)])

    @unittest.skipUnless(numpy, "NumPy is not installed")
    def test_numpy(self):
        x, y = numpy.arange(64, dtype="f4").reshape(8, 8), numpy.ones((8, 8), "f4")
        self.assertTrue(ptxkit.run(SAXPY, block=(64, 1), args=[numpy.int32(64), numpy.float32(0.5), x, y]).ok)
        numpy.testing.assert_array_equal(y, x / 2 + 1)
        with self.assertRaisesRegex(ValueError, "argument 2: .* not contiguous"):
            ptxkit.run(SAXPY, args=[1, 1, x[:, 0], y])
        self.assertRaisesRegex(ptxkit.Error, "8 bytes", ptxkit.run, SAXPY, args=[numpy.int64(1), 1, x, y])

    def test_race(self):
        words = array.array("I", range(64))
        result = ptxkit.run(RACY, args=[words])
        self.assertEqual((result.ok, rules(result)), (False, ["data-race"]))
        self.assertTrue(ptxkit.run(RACY, args=[words], options=["-w"]).ok)

    def test_race_through_overlapping_arguments(self):
        view = memoryview(array.array("f", range(65)))
        self.assertTrue(ptxkit.run(SAXPY, block=64, args=[64, 1, view, view]).ok)
        self.assertIn("data-race", rules(ptxkit.run(SAXPY, block=64, args=[64, 1, view[1:], view[:-1]])))

    def test_a_kernel_stays_inside_its_buffers(self):
        whole = array.array("f", [1] * 8)
        result = ptxkit.run(SAXPY, args=[8, 1, bytes(whole), memoryview(whole)[:4]])
        self.assertEqual(rules(result), ["out-of-bounds"])
        self.assertEqual(list(whole[4:]), [1] * 4)
        self.assertFalse(ptxkit.run(SAXPY, args=[1, 1, whole, bytes(4)]).ok)
        self.assertFalse(ptxkit.run(SAXPY, args=[1, 1, None, bytearray()]).ok)

    def test_scalars(self):
        class Pair(ctypes.Structure):
            _fields_ = [("a", ctypes.c_int32), ("b", ctypes.c_int32)]

        self.assertEqual(echo(".u32 p", -2), struct.pack("<i", -2))
        self.assertEqual(echo(".f32 p", 3), struct.pack("<f", 3))
        self.assertEqual(echo(".b32 p", 3), struct.pack("<i", 3))
        self.assertEqual(echo(".b32 p", 3.0), struct.pack("<f", 3))
        self.assertEqual(echo(".u32 p", ctypes.c_uint32(7)), struct.pack("<i", 7))
        self.assertEqual(echo(".align 4 .b8 p[8]", Pair(5, 6)), struct.pack("<i", 5))
        self.assertEqual(echo(".align 4 .b8 p[12]", b"abcdefghijkl"), b"abcd")
        self.assertRaisesRegex(TypeError, "argument 1", echo, ".u32 p", 1.5)
        self.assertRaisesRegex(OverflowError, "argument 1", echo, ".u32 p", 2**32)

    def test_refusals(self):
        self.assertIn("register-width", rules(ptxkit.run(INVALID)))
        self.assertRaisesRegex(ptxkit.Error, "takes 4 arguments, not 1", ptxkit.run, SAXPY, args=[1])
        self.assertRaisesRegex(ptxkit.Error, "no kernel is named 'k'", ptxkit.run, SAXPY, "k")
        self.assertRaisesRegex(ptxkit.Error, "1024 threads", ptxkit.run, SAXPY, block=2048, args=[0, 0, None, None])
        self.assertRaisesRegex(ValueError, "grid", ptxkit.run, SAXPY, grid=0)

    def test_threads(self):
        def scale(factor):
            y = array.array("f", [0] * 32)
            ptxkit.run(SAXPY, args=[32, factor, array.array("f", [1] * 32), y])
            return y[31]

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(scale, range(16))), list(range(16)))


class Command(unittest.TestCase):
    def test_status(self):
        result = subprocess.run(["ptxkit", "check", "-"], input=INVALID, text=True, capture_output=True)
        self.assertEqual(result.returncode, 1)

    @unittest.skipUnless(sys.platform == "linux", "the driver has another name")
    def test_it_finds_the_driver_of_the_wheel(self):
        program = "import ctypes; print(ctypes.CDLL('libcuda.so.1').cuInit(0), open('/proc/self/maps').read())"
        printed = subprocess.check_output(["ptxkit", "run", "--", sys.executable, "-c", program], text=True)
        self.assertTrue(printed.startswith("0 "))
        self.assertIn(os.path.realpath(os.path.dirname(ptxkit.__file__)) + "/_native/libexec", printed)
