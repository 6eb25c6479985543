"""ptxkit beside parse-only ptxas, as Markdown tables.

usage: PTXAS=/path/to/ptxas make bench PTX_DIRECTORY=/path/to/valid/ptx
"""
import os
import pathlib
import platform
import re
import shutil
import subprocess
import sys
import tempfile

import shapes
from cost import PTXKIT, cost

PTXAS = os.environ.get("PTXAS", "ptxas")
PEER = "ptxas, parse only"
OURS = {
    "check": [PTXKIT, "check"],
    "check -j1": [PTXKIT, "check", "-j1"],
    "check -w": [PTXKIT, "check", "-w"],
    "fmt": [PTXKIT, "fmt"],
    "normalize": [PTXKIT, "normalize"],
    "the bare scanner": ["testsuite/bench/scan"],
}
REPEATS = 3
SMALL_BYTES = 20_000


def peer(path):
    with path.open("rb") as file:
        number, suffix = re.search(rb"\.target\s+sm_(\d+)([af]?)", file.read(1 << 16)).groups()
    return [PTXAS, "-c", f"-arch=compute_{max(int(number), 75)}{suffix.decode()}", "-o", os.devnull]


def best(*command, repeats=REPEATS, key=lambda run: run.cpu):
    runs = [cost(*command) for _ in range(repeats)]
    for run in runs:
        if run.status:
            sys.exit(f"{' '.join(map(str, command))} exits {run.status}:\n{run.stderr[:2000]}")
    return min(runs, key=key)


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def table(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def megabytes(paths):
    return sum(path.stat().st_size for path in paths) / 1e6


def side_by_side(title, paths, repeats=REPEATS):
    """One process for each file. The programs take turns, so that noise falls on all alike."""
    runs = {name: [] for name in (PEER, *OURS)}
    for path in paths:
        for name, command in {PEER: peer(path), **OURS}.items():
            runs[name].append(best(*command, path, repeats=repeats))
    times = {name: sum(run.cpu for run in each) for name, each in runs.items()}
    peaks = {name: max(run.peak_mb for run in each) for name, each in runs.items()}
    table(title, "", "CPU time", "Times faster", "Peak memory", "Times less")
    for name in runs:
        row(name, duration(times[name]), f"{times[PEER] / times[name]:.1f}",
            f"{peaks[name]:.1f} MB", f"{peaks[PEER] / peaks[name]:.1f}")


def growth(title, shape, commands, scratch):
    small, large = (shapes.write(shape, scratch / f"{scale}.ptx", scale) for scale in (0.1, 1))
    table(f"{title} ({megabytes([large]):.0f} MB), against a tenth of it",
          "", "CPU time", "Growth", "Peak memory", "Growth")
    for name, command in commands.items():
        before, after = best(*command, small), best(*command, large)
        row(name, duration(after.cpu), f"{after.cpu / before.cpu:.1f}",
            f"{after.peak_mb:.0f} MB", f"{after.peak_mb / before.peak_mb:.1f}")


def threads(title, path):
    table(f"check on {title}", "", "Wall time", "Times faster")
    walls = {jobs: best(PTXKIT, "check", jobs, path, key=lambda run: run.wall).wall for jobs in ("-j1", "-j2")}
    for jobs, wall in walls.items():
        row(jobs, duration(wall), f"{walls['-j1'] / wall:.2f}")


def describe_machine():
    cpuinfo = pathlib.Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    release = re.search(r"V([\d.]+)", subprocess.check_output([PTXAS, "--version"], text=True))
    print(f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores; ptxas {release[1]}. "
          f"Each figure is the best of {REPEATS} runs or more.")


def main(directory):
    paths = sorted(pathlib.Path(directory).rglob("*.ptx"), key=lambda path: (-path.stat().st_size, path))
    if not paths or not shutil.which(PTXAS):
        sys.exit(__doc__)
    describe_machine()
    large = paths[:24:4]
    side_by_side(f"{len(large)} large files, {megabytes(large):.0f} MB", large)
    small = [path for path in paths if path.stat().st_size < SMALL_BYTES]
    small = small[::len(small) // 100 or 1][:100]
    if small:
        side_by_side(f"{len(small)} small files, {megabytes(small):.1f} MB, a process for each", small)
    side_by_side("One small kernel, examples/saxpy.ptx, with start-up",
                 [pathlib.Path(__file__).parents[2] / "examples/saxpy.ptx"], repeats=50)
    with tempfile.TemporaryDirectory() as name:
        growth("10,000 kernels", "kernels", OURS, pathlib.Path(name))
        lints = {"check -w": OURS["check -w"], "check": OURS["check"], "check -Wall": [PTXKIT, "check", "-Wall"]}
        growth("One function of 100,000 blocks and 1,000,000 registers", "blocks-and-registers", lints,
               pathlib.Path(name))
    threads(f"the largest file, {megabytes(paths[:1]):.0f} MB", paths[0])
    threads(f"the directory: {len(paths)} files, {megabytes(paths):.0f} MB", directory)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
