"""Launches small kernels with the ptxkit that is on the path."""

import json
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

HEADER = ".version 8.8\n.target {target}\n.address_size 64\n"

# %t is the thread, %b the block, %g the thread in the grid, and %a0... the arguments.
PROLOGUE = """
.reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<16>, %t, %b, %g; .reg .b64 %d<16>, %a<8>;
mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %g, %ntid.x; mad.lo.u32 %g, %g, %b, %t;
"""


def put(value, argument=0, index="%g"):
    """Stores a word at an index of a buffer."""
    return f"mad.wide.u32 %d15, {index}, 4, %a{argument}; st.global.u32 [%d15], {value};\n"


def get(register, argument=0, index="%g"):
    return f"mad.wide.u32 %d15, {index}, 4, %a{argument}; ld.global.u32 {register}, [%d15];\n"


def at(register, variable, index="%t", size=4):
    """The address of an element of a variable, in its own space."""
    return f"mov.u32 %r15, {variable}; mad.lo.u32 {register}, {index}, {size}, %r15;\n"


def wait(mbarrier, parity=0):
    return f"{{ W: mbarrier.try_wait.parity.shared.b64 %p7, [{mbarrier}], {parity}; @!%p7 bra W; }}\n"


def module(body, buffers=1, top="", target="sm_90"):
    parameters = ", ".join(f".param .u64 a{i}" for i in range(buffers))
    loads = " ".join(f"ld.param.u64 %a{i}, [a{i}];" for i in range(buffers))
    header = HEADER.format(target=target)
    return f"{header}{top}\n.visible .entry k({parameters})\n{{{PROLOGUE}{loads}\n{body}\nret;\n}}\n"


class Outcome:
    def __init__(self, process, text, saved):
        self.status, self.stderr, self.lines = process.returncode, process.stderr, text.splitlines()
        self.findings = json.loads(process.stdout)["diagnostics"] if process.stdout else []
        self.rules = {finding["rule"] for finding in self.findings}
        self.text = json.dumps(self.findings, indent=1) + process.stderr
        self.words = [list(struct.unpack(f"<{len(data) // 4}I", data)) for data in saved]

    def marked_lines(self):
        """The text of each line that a finding or a note names."""
        places = [p for finding in self.findings for p in [finding, *finding["notes"]]]
        return [self.lines[place["line"] - 1] for place in places]


def launch(text, buffers, block=32, grid=1, options=(), others=()):
    """Each buffer is what follows the type in --arg, such as "[32]=0"."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [folder / f"{i}.ptx" for i in range(1 + len(others))]
        for file, content in zip(files, [text, *others]):
            file.write_text(content)
        command = ["ptxkit", "run", "--format=json", *files, f"--block={block}", f"--grid={grid}"]
        for i, buffer in enumerate(buffers):
            command += ["--arg", f"u32{buffer}", "--save", f"{i}={folder}/{i}.out"]
        process = subprocess.run(
            [*command, *options], capture_output=True, text=True, timeout=100, check=False
        )
        return Outcome(process, text, [f.read_bytes() for f in sorted(folder.glob("*.out"))])


class KernelTest(unittest.TestCase):
    def run_body(self, body, buffers=("[1024]=0",), top="", target="sm_90", **how):
        return launch(module(body, len(buffers), top, target), buffers, **how)

    def clean(self, body, **how):
        outcome = self.run_body(body, **how)
        self.assertEqual((outcome.status, outcome.rules), (0, set()), outcome.text)
        return outcome

    def gives(self, body, expected, options=(), **how):
        """The start of the first buffer, with the sanitizer and without."""
        expected = [value & 0xFFFFFFFF for value in expected]
        for flags in ([], ["-w"]):
            outcome = self.clean(body, options=[*options, *flags], **how)
            self.assertEqual(outcome.words[0][: len(expected)], expected)

    def finds(self, rule, body, *texts, status=1, **how):
        """If a line says HERE, the rule's finding or one of its notes must name it."""
        outcome = self.run_body(body, **how)
        self.assertEqual(outcome.status, status, outcome.text)
        self.assertIn(rule, outcome.rules, outcome.text)
        for text in texts:
            self.assertIn(text, outcome.text)
        for line in outcome.lines:
            if "HERE" in line:
                self.assertIn(line, outcome.marked_lines(), outcome.text)
        return outcome
