#!/usr/bin/env python3
"""Compare ptxkit's verdict with ptxas's on statements generated from the instruction table.

Run it from the build directory. It prints each disagreement that known-differences.txt does not
list, and fails if there is one.
"""
import argparse
import os
import pathlib
import random
import re
import subprocess
import sys
import tempfile
import time

sys.dont_write_bytecode = True
from edits import Editor
from judges import NEWEST_ISA, Case, Ptxkit, References

MODERN = ("sm_90a", "sm_100a", "sm_103a", "sm_107a", "sm_120a")
SAMPLER = re.compile(r"\[%\w+, %\w+, ")


def pick_platform(chance, versions, targets, newest, oldest, excluded, at_edges):
    """Mostly one that has the instruction, and otherwise one at the edge of its gate."""
    version = chance.choice([each for each in newest if each >= oldest])
    usable = [(bit, name, since) for bit, (name, since) in enumerate(targets) if name != "sm_82" and since <= version]
    allowed = [t for t in usable if not excluded >> t[0] & 1]
    if not allowed and version != newest[-1]:
        return pick_platform(chance, versions, targets, newest[-1:], oldest, excluded, at_edges)
    allowed = allowed or usable
    kind = chance.random()
    if kind < 0.7 or not at_edges:
        return version, chance.choice([t for t in allowed if t[1] in MODERN] or allowed[-1:])[1]
    if kind < 0.85:
        return version, chance.choice([t for t in usable if t[2] >= 20])[1]
    version = versions[max(versions.index(max(oldest, 31)) - chance.randint(0, 1), versions.index(31))]
    named = [t for t in allowed if 20 <= t[2] <= version] or [t for t in usable if 20 <= t[2] <= version][-1:]
    return version, chance.choice(named[:2])[1]


def generate(options, newest):
    """Most statements get one of the ISA versions in `newest`."""
    command = [options.generator, *map(str, (options.seed, options.count * 3 // 2, round(10 * options.since))), *options.opcodes]
    versions, targets, modifiers, *rows = subprocess.check_output(command, text=True).splitlines()
    versions = [int(word) for word in versions.split()]
    targets = [(word.split(":")[0], int(word.split(":")[1])) for word in targets.split()]
    rows = [row.split("\t") for row in rows]
    rows = [row for row in rows if int(row[0]) <= newest[-1]]
    chance = random.Random(options.seed)
    editor = Editor(chance, modifiers.split(), [row[2] for row in rows])
    cases = {}
    for oldest, excluded, mnemonic, operands in rows:
        version, target = pick_platform(chance, versions, targets, newest, int(oldest), int(excluded), not options.quick)
        if mnemonic.startswith(("tex", "tld4")) and chance.random() < (0.9 if SAMPLER.search(operands) else 0.1):
            target += ",texmode_independent"
        cases[Case(version, target, editor.edit(mnemonic, operands))] = None
    return list(cases)[: options.count]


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


def disagreements(cases, ptxkit, ptxas, compile_all):
    """A description of each, and how many of the cases are valid. Only a compile settles one."""
    ours, theirs = ptxkit.check(cases), ptxas.parse(cases)
    theirs |= ptxas.compile([case for case in cases if case in ours and case not in theirs])
    if compile_all:
        theirs |= ptxas.compile([case for case in cases if case not in ours and case not in theirs])
    # What ptxas makes of one kernel can depend on the others, so each doubt ends with a run alone.
    doubted = {case for case in cases if (case in ours) != (case in theirs)}
    theirs = {case: error for case, error in theirs.items() if case not in doubted} | ptxas.compile(doubted, size=1)
    found = [describe(case, ours, theirs) for case in cases if (case in ours) != (case in theirs)]
    return sorted(found, key=lambda text: (text[:16], text.split()[4])), len(cases) - len(theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opcodes", nargs="*", help="only these opcodes")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=int(time.time()))
    parser.add_argument("--since", type=float, default=0, help="only forms that need this ISA version or a newer one")
    parser.add_argument("--quick", action="store_true", help="only the newest versions and a few targets, for fewer runs of ptxas")
    parser.add_argument("--compile", action="store_true", help="also compile all that both accept (slow)")
    parser.add_argument("--show-known", action="store_true", help="also print the known differences")
    parser.add_argument("--ptxas", action="append", help="give 13.2 and 13.4, or one release to test --cuda (default: $PTXAS)")
    parser.add_argument("--ptxkit", default="./ptxkit")
    parser.add_argument("--generator", default="testsuite/differential/generate")
    options = parser.parse_args()
    programs = options.ptxas or os.environ.get("PTXAS", "ptxas").split(os.pathsep)

    with tempfile.TemporaryDirectory() as scratch:
        ptxas = References(programs, scratch)
        newest = ptxas.releases[-1]
        ptxkit = Ptxkit(options.ptxkit, scratch, ["--cuda", newest.release] if len(programs) == 1 else [])
        cases = generate(options, sorted({min(NEWEST_ISA.values()), newest.newest_isa}))
        differences, valid = disagreements(cases, ptxkit, ptxas, options.compile)

    is_known = known_differences()
    known = [text for text in differences if is_known(text)]
    unknown = [text for text in differences if not is_known(text)]
    for text in [f"known, {text}" for text in known if options.show_known] + unknown:
        print(text)
    rejected = sum(text.startswith("wrongly rejected") for text in known)
    print(f"seed {options.seed}: {len(cases)} statements, {valid} valid; {len(known)} known disagreements "
          f"({rejected} wrongly rejected) and {len(unknown)} others")
    return bool(unknown)


if __name__ == "__main__":
    sys.exit(main())
