#!/usr/bin/env python3
"""Compare ptxkit's verdict with ptxas's on statements generated from the instruction table.

Run it from the build directory. It prints each disagreement that known-differences.txt does not
list, and fails if there is one.
"""
import argparse
import collections
import os
import pathlib
import random
import re
import subprocess
import sys
import tempfile
import time

sys.dont_write_bytecode = True
from edits import REGISTER, Editor

HEADER_LINES = 2
PTXKIT_BATCH = 45  # two errors each stay under the number that one file shows
PTXAS_BATCH = 250  # a syntax error stops ptxas, and the rest of its batch must be sent again
Case = collections.namedtuple("Case", "version target statement")


def module(cases):
    """One kernel a line, so that statements cannot affect each other."""
    version, target, _ = cases[0]
    wide = ".address_size 64" if version >= 23 else ""
    lines = [f".version {version // 10}.{version % 10} .target {target} {wide}",
             ".global .align 16 .b8 gvar[256]; .const .align 16 .b8 cvar[256];"]
    for number, case in enumerate(cases):
        counts = collections.Counter()
        for prefix, index in REGISTER.findall(case.statement):
            counts[prefix] = max(counts[prefix], int(index) + 1)
        declared = [f".reg .{'pred' if p == 'p' else p[:-1]} %{p}<{n}>;" for p, n in counts.items()]
        declared += [f".{s} .align 16 .b8 {s[0]}var[256];" for s in ("shared", "local") if s[0] + "var" in case.statement]
        lines.append(f".entry k{number}(.param .align 16 .b8 pvar[64]) {{ {' '.join(declared)} {case.statement} done: ret; }}")
    return "\n".join(lines) + "\n"


def batches(cases, size):
    groups = collections.defaultdict(list)
    for case in cases:
        groups[case.version, case.target].append(case)
    return [group[i : i + size] for group in groups.values() for i in range(0, len(group), size)]


def ask_ptxkit(program, cases, scratch):
    files = {str(scratch / f"{i}.ptx"): batch for i, batch in enumerate(batches(cases, PTXKIT_BATCH))}
    for path, batch in files.items():
        pathlib.Path(path).write_text(module(batch))
    result = subprocess.run([program, "check", "-w", "-Wno-legacy-ptx", *files], capture_output=True, text=True)
    if result.returncode not in (0, 1):
        sys.exit(f"ptxkit exited with {result.returncode}: {result.stderr[-300:]}")
    errors = {}
    for path, line, message in re.findall(r"^(\S+):(\d+):\d+: error: (.*)", result.stderr, re.M):
        index = int(line) - HEADER_LINES - 1
        for case in files[path][index : index + 1] if index >= 0 else files[path]:
            errors.setdefault(case, message)
    return errors


def ask_ptxas(program, cases, scratch, architecture):
    """ptxas's first message for each case that it rejects."""
    version, target, _ = cases[0]
    number = int(target[3:].rstrip("af"))
    arch = "75" if number < 75 else target[3:].replace("101", "110")
    path = scratch / "ptxas.ptx"
    path.write_text(module(cases))
    command = [program, *["-c"] * (version >= 31), f"-arch={architecture}_{arch}", "-o", os.devnull, path]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    errors, untried = {}, []
    for line, severity, message in re.findall(r"ptxas\.ptx, line (\d+); (error|fatal) *: (.*)", result.stderr):
        index = int(line) - HEADER_LINES - 1
        if 0 <= index < len(cases):
            errors.setdefault(cases[index], message)
            untried = cases[index + 1 :] if severity == "fatal" else []
    if result.returncode < 0 or (result.returncode and not errors):
        if len(cases) == 1:
            return errors or {cases[0]: (re.findall(r"(?:error|fatal) *: *(.*)", result.stderr) or ["crash"])[0]}
        middle = len(cases) // 2
        return ask_ptxas(program, cases[:middle], scratch, architecture) | ask_ptxas(program, cases[middle:], scratch, architecture)
    # Some instructions are macros. An error in one has the macro's line, and may hide the rest.
    if errors and (architecture == "sm" or re.search(r"^ptxas <.*; (error|fatal)", result.stderr, re.M)):
        untried = [case for case in cases if case not in errors]
    return errors | (ask_ptxas(program, untried, scratch, architecture) if untried else {})


def pick_platform(chance, versions, targets, oldest, excluded):
    """Mostly one that has the instruction, and otherwise one at the edge of its gate."""
    usable = [(bit, name, since) for bit, (name, since) in enumerate(targets) if name != "sm_82"]
    allowed = [t for t in usable if not excluded >> t[0] & 1] or usable
    kind = chance.random()
    if kind < 0.7:
        modern = [t for t in allowed if t[1] in ("sm_90a", "sm_100a", "sm_103a", "sm_120a")]
        return versions[-1], chance.choice(modern or allowed)[1]
    if kind < 0.85:
        return versions[-1], chance.choice([t for t in usable if t[2] >= 20])[1]
    version = versions[max(versions.index(max(oldest, 31)) - chance.randint(0, 1), versions.index(31))]
    named = [t for t in allowed if 20 <= t[2] <= version] or [t for t in usable if 20 <= t[2] <= version][-1:]
    return version, chance.choice(named[:2])[1]


def generate(options):
    command = [options.generator, str(options.seed), str(options.count * 5 // 4), *options.opcodes]
    versions, targets, modifiers, *rows = subprocess.check_output(command, text=True).splitlines()
    versions = [int(word) for word in versions.split()]
    targets = [(word.split(":")[0], int(word.split(":")[1])) for word in targets.split()]
    rows = [row.split("\t") for row in rows]
    chance = random.Random(options.seed)
    editor = Editor(chance, modifiers.split(), [row[2] for row in rows])
    cases = (Case(*pick_platform(chance, versions, targets, int(oldest), int(excluded)), editor.edit(mnemonic, operands))
             for oldest, excluded, mnemonic, operands in rows)
    return list(dict.fromkeys(cases))[: options.count]


def describe(case, ours, theirs):
    statement = re.sub(r"(%\w+, )(?:%\w+, ){3,}", lambda match: f"{match[1]}({match[0].count(',') - 1} more), ", case.statement)
    place = f"{case.version // 10}.{case.version % 10} {case.target} {statement}"
    if case in ours:
        return f"wrongly rejected: {place} -- {ours[case]}"
    return f"wrongly accepted: {place} -- {theirs[case]}"


def known_differences():
    lines = pathlib.Path(__file__).with_name("known-differences.txt").read_text().splitlines()
    patterns = [re.compile(line) for line in lines if line and not line.startswith("#")]
    return lambda description: any(pattern.search(description) for pattern in patterns)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opcodes", nargs="*", help="only these opcodes")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=int(time.time()))
    parser.add_argument("--compile", action="store_true", help="also compile all that both accept (slow)")
    parser.add_argument("--confirm", type=int, default=200, help="how many disagreements to compile alone")
    parser.add_argument("--ptxas", default=os.environ.get("PTXAS", "ptxas"))
    parser.add_argument("--ptxkit", default="./ptxkit")
    parser.add_argument("--generator", default="testsuite/differential/generate")
    options = parser.parse_args()

    cases, is_known = generate(options), known_differences()
    with tempfile.TemporaryDirectory() as directory:
        scratch = pathlib.Path(directory)
        ours, theirs = ask_ptxkit(options.ptxkit, cases, scratch), {}
        for batch in batches(cases, PTXAS_BATCH):
            theirs |= ask_ptxas(options.ptxas, batch, scratch, "compute")
        # Parsing alone lets some nonsense through, so the compiler has the last word.
        accepted = [case for case in cases if case not in theirs]
        doubted = [case for case in accepted if case in ours and not is_known(describe(case, ours, theirs))]
        agreed = [case for case in accepted if case not in ours] if options.compile else []
        for batch in batches(doubted[: options.confirm], 1) + batches(agreed, PTXKIT_BATCH):
            theirs |= ask_ptxas(options.ptxas, batch, scratch, "sm")

    differences = [describe(case, ours, theirs) for case in cases if (case in ours) != (case in theirs)]
    unknown = sorted((d for d in differences if not is_known(d)), key=lambda d: (d[:16], d.split()[4]))
    print(*unknown, sep="\n")
    print(f"seed {options.seed}: {len(cases)} statements, {len(cases) - len(theirs)} valid; "
          f"{len(differences) - len(unknown)} known and {len(unknown)} other disagreements")
    return bool(unknown)


if __name__ == "__main__":
    sys.exit(main())
