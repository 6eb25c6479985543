"""Runs every command on each extreme input, at a fifth of its size and in full, under caps on time and memory.

usage: make extremes [SHAPES='NAME...']

It fails on a crash, a cap, a flood of messages, or a cost that grows much faster than the input.
"""
import os
import pathlib
import resource
import sys
import tempfile

import shapes
from cost import PTXKIT, cost

MAX_SECONDS, MAX_BYTES, MAX_MESSAGE_BYTES = 10, 2 << 30, 10**6
SCALE = float(os.environ.get("SCALE", 1))
WORST_GROWTH, NOISE_SECONDS = 12, 0.25  # linear is 5, and quadratic 25

COMMANDS = {
    ".ptx": ["check -Wall -Wb8-strict -Wunused-register", "fmt", "normalize --keep-comments", "cfg", "requires", "as -o /dev/null", "diff {small}"],
    ".ll": ["gen"],
    ".cu": ["check -Wall"],
    ".py": ["check -Wall"],
    ".rs": ["check -Wall"],
    ".ir": ["check -Wall -x llvm"],
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))


def complaint(small, large):
    if large.status not in (0, 1, 2):
        return f"ends with {large.status}"
    if "out of memory" in large.stderr or "--help" in large.stderr:
        return large.stderr.strip()
    if len(large.stderr) > MAX_MESSAGE_BYTES:
        return f"prints {len(large.stderr)} bytes of messages"
    if large.cpu > NOISE_SECONDS and large.cpu > WORST_GROWTH * small.cpu and large.status == small.status:
        return f"takes {large.cpu / small.cpu:.0f} times as long on five times the input"
    return None


def try_shape(name, scratch):
    suffix = pathlib.Path(name).suffix or ".ptx"
    paths = [shapes.write(name, scratch / f"{scale}{suffix}", scale * SCALE) for scale in (0.2, 1)]
    figures, complaints = [], []
    for command in COMMANDS[suffix]:
        words = command.format(small=paths[0]).split()
        small, large = (cost(PTXKIT, *words, path, preexec_fn=cap) for path in paths)
        figures.append(f"{words[0]} {large.cpu:.2f} s {large.peak_mb:.0f} MB [{large.status}]")
        if reason := complaint(small, large):
            complaints.append(f"    FAIL: {words[0]} {reason}")
    print(f"{name} ({paths[1].stat().st_size / 1e6:.1f} MB): {', '.join(figures)}", *complaints, sep="\n", flush=True)
    return not complaints


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        passed = [try_shape(name, pathlib.Path(directory)) for name in sys.argv[1:] or shapes.SHAPES]
    print(f"{sum(passed)} of {len(passed)} shapes pass")
    sys.exit(not all(passed))
