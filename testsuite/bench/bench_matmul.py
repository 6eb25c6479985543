"""Triton's f16 matmul of 1024 by 1024 by 1024 under `ptxkit run -j1`, beside a plain C loop.

usage: make bench-matmul KERNELS='PATH...'

Each kernel takes (a, b, c, m, n, k) and Triton's two scratch pointers, all matrices row-major. A
block of 128 threads computes 128 by 128 elements of c, at (%ctaid.x, %ctaid.y).
"""

import pathlib
import random
import struct
import sys
import tempfile

from bench import best, duration, row, table
from cost import PTXKIT

SIDE = 1024
SHARED_BYTES = 100 * 1024


def write_matrix(path: pathlib.Path, generator: random.Random) -> list[int]:
    values = generator.choices((-2, -1, 0, 1, 2), k=SIDE * SIDE)
    path.write_bytes(struct.pack(f"<{len(values)}e", *values))
    return values


def verify(path: pathlib.Path, a: list[int], b: list[int]) -> None:
    """One element in each row, and so several from every block."""
    c = path.read_bytes()
    for i in range(SIDE):
        j = i * 389 % SIDE
        expected = sum(x * y for x, y in zip(a[i * SIDE : (i + 1) * SIDE], b[j::SIDE]))
        if struct.unpack_from("<e", c, 2 * (i * SIDE + j))[0] != expected:
            sys.exit(f"element ({i}, {j}) is not {expected}")


def main(kernels: list[str]) -> None:
    with tempfile.TemporaryDirectory() as directory:
        scratch = pathlib.Path(directory)
        generator = random.Random(1)
        a, b = (write_matrix(scratch / name, generator) for name in "ab")
        matrix = f"f16[{SIDE},{SIDE}]"
        arguments = [f"{matrix}=@{scratch}/a", f"{matrix}=@{scratch}/b", matrix, *[f"u32={SIDE}"] * 3, "u64=0", "u64=0"]
        launch = ["-j1", "--grid", f"{SIDE // 128},{SIDE // 128}", "--block", "128", "--shared", str(SHARED_BYTES)]
        launch += ["--save", f"2={scratch}/c", *(word for argument in arguments for word in ("--arg", argument))]
        loop = best("testsuite/bench/run/matmul").cpu
        table(f"CPU time; the C loop takes {duration(loop)}", "Kernel", "`-w`", "To the loop", "Sanitized", "To `-w`")
        for kernel in kernels:
            times = []
            for flags in (["-w"], []):
                times.append(best(PTXKIT, "run", *flags, kernel, *launch).cpu)
                verify(scratch / "c", a, b)
            plain, sanitized = times
            row(
                pathlib.Path(kernel).stem,
                duration(plain),
                f"{plain / loop:.2f}",
                duration(sanitized),
                f"{sanitized / plain:.1f}",
            )


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
