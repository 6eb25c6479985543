"""ptxkit run beside Oclgrind and beside plain C, as Markdown tables. usage: make bench-run"""

import pathlib
import shutil
import tempfile

from bench import best, duration, row, table
from cost import PTXKIT

HERE = pathlib.Path(__file__).resolve().parent / "run"
MODES = {"-w": (["-w"], []), "sanitized": ([], ["--data-races", "--uninitialized"])}

# Each size has about ten times the work of the one before.
SIZES = {
    "saxpy": (1 << 20, 10 << 20),
    "matmul": (128, 272),
    "reduce": (1 << 18, 10 << 18),
}


def launch(kernel, n):
    """The grid, the block, and each argument as (type, elements or None, value)."""
    if kernel == "saxpy":
        return (n // 256, 1), (256, 1), [("f32", None, 2), ("f32", n, 2), ("f32", n, 3)]
    if kernel == "matmul":
        return (n // 16, n // 16), (16, 16), [*[("f32", n * n, 2)] * 3, ("s32", None, n)]
    return (n // 256, 1), (256, 1), [("s32", n, 2), ("s32", n // 256, 0)]


def ours(kernel, n, *options):
    grid, block, arguments = launch(kernel, n)
    words = [f"--grid={grid[0]},{grid[1]}", f"--block={block[0]},{block[1]}"]
    words += [f"--arg={t}{f'[{count}]' if count else ''}={value}" for t, count, value in arguments]
    return [PTXKIT, "run", HERE / "kernels.ptx", "--kernel", kernel, *words, *options]


def oclgrind(kernel, n, scratch, options):
    grid, block, arguments = launch(kernel, n)
    lines = [HERE / "kernels.cl", kernel, f"{grid[0] * block[0]} {grid[1] * block[1]} 1"]
    lines.append(f"{block[0]} {block[1]} 1")
    for kind, count, value in arguments:
        name = "float" if kind == "f32" else "int"
        lines.append(f"<size={4 * (count or 1)} {name} fill={value}>")
    path = scratch / "launch.sim"
    path.write_text("".join(f"{line}\n" for line in lines))
    return best("oclgrind-kernel", "--num-threads", "1", *options, path, repeats=1).cpu


def main(scratch):
    has_peer = shutil.which("oclgrind-kernel")
    table("On one thread, with start-up. The last four columns are at ten times the work.",
          "", "CPU time", "Times Oclgrind's speed", "Times C's time", "Peak memory", "Growth",
          "Times the time of -w", "Peak memory", "Two cores")  # fmt: skip
    for kernel, (small, large) in SIZES.items():
        limit = best("testsuite/bench/run/loops", kernel, str(small), repeats=5).cpu
        plain = None
        for mode, (options, peer_options) in MODES.items():
            one = best(*ours(kernel, small, "-j1", *options), repeats=5)
            ten = best(*ours(kernel, large, "-j1", *options))
            two = best(*ours(kernel, large, "-j2", *options), key=lambda run: run.wall)
            plain = plain or ten.cpu
            peer = has_peer and f"{oclgrind(kernel, small, scratch, peer_options) / one.cpu:.0f}"
            row(f"{kernel}, {mode}", duration(one.cpu), peer or "not installed",
                f"{one.cpu / limit:.1f}", f"{one.peak_mb:.0f} MB", f"{ten.cpu / one.cpu:.1f}",
                f"{ten.cpu / plain:.1f}", f"{ten.peak_mb:.0f} MB", f"{ten.wall / two.wall:.2f}")  # fmt: skip
    tiny = best(*ours("saxpy", 256), repeats=50)
    print(f"\nOne block of saxpy, sanitized, with start-up: {duration(tiny.cpu)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(pathlib.Path(name))
