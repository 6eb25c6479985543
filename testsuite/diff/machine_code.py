"""ptxas makes the same machine code from a kernel and from its normal form, and from two kernels
that diff calls the same. Usage: machine_code.py PTXAS [SEED [KERNELS]]"""

import json
import pathlib
import random
import re
import struct
import subprocess
import sys

HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n.const .u32 g = 7;\n"
OPENING = (
    "(.param .u64 out, .param .u32 n) {\n"
    ".reg .b32 x, i, end; .reg .b64 a, w; .reg .pred p;\n"
    "ld.param.u64 a, [out]; ld.param.u32 end, [n]; mov.u32 x, %tid.x;\n"
)
CLOSING = "L:\nst.global.u32 [a], x;\nret;\n}\n"
NOUNROLL = '.pragma "nounroll";'


def label(rng):
    """Only for use before a pragma: elsewhere an unused label can still nudge the optimizer."""
    return f"U{rng.randrange(10**6)}:"


def loop(rng):
    name = f"LOOP{rng.randrange(10**6)}"
    body = ["ld.global.u32 i, [a];", "add.s32 x, x, i;", "add.s64 a, a, 4;"]
    at = rng.choice([0, 0, 1, 2])
    body.insert(at, NOUNROLL)
    extras = [NOUNROLL, label(rng), label(rng), ".reg .b32 spare;"]
    for extra in rng.sample(extras, rng.randrange(3)):
        body.insert(at if extra == NOUNROLL else rng.randrange(at + 1), extra)
        at += 1
    if rng.random() < 0.3:
        first = rng.randrange(len(body))
        body.insert(rng.randrange(first, len(body)) + 1, "}")
        body.insert(first, "{")
    return [f"{name}:", *body, "sub.s32 end, end, 1; setp.gt.s32 p, end, 0;", f"@p bra {name};"]


def piece(rng, depth):
    number = rng.randrange(2, 100)
    choices = [
        [f"mad.lo.s32 x, x, {number}, end;"],
        # ptxas can crash on a branch to the very next instruction.
        [f"setp.eq.u32 p, x, {number}; @p bra L; xor.b32 x, x, 5;"],
        ["ld.const.u32 i, [g]; xor.b32 x, x, i;"],
    ]
    if depth < 2:
        shadows = [
            [".reg .b32 x; mov.u32 x, %ntid.x;"],
            [
                *rng.choice([[f".const .u32 g = {number};"], []]),
                f".const .u64 t{number} = g;",
                f"ld.const.u64 w, [t{number}]; st.global.u64 [a+8], w;",
            ],
            [],
            [],
            [],
        ]
        inner = [line for _ in range(2) for line in piece(rng, depth + 1)]
        if rng.random() < 0.5:
            inner = [*choices[1], *inner, "L:"]
        choices += 3 * [["{", *rng.choice(shadows), *inner, "}"]]
    return rng.choice(choices)


def body(rng):
    pieces = [piece(rng, 0) for _ in range(3)]
    pieces.insert(rng.randrange(4), loop(rng))
    return [line for lines in pieces for line in lines]


def is_balanced(lines):
    depth = 0
    for line in lines:
        depth += (line == "{") - (line == "}")
        if depth < 0:
            return False
    return depth == 0


def edited(rng, original):
    """One edit that leaves every instruction as it is."""
    while True:
        lines = list(original)
        at = rng.choice([i for i, line in enumerate(lines) if line[0] in "{}." or line[-1] == ":"])
        kind = rng.randrange(5)
        if kind == 0:
            lines.insert(lines.index(NOUNROLL), label(rng))
        elif kind == 1:
            del lines[at]
        else:
            lines.insert(max(0, at + rng.choice([-2, -1, 1, 2])), lines.pop(at))
        if is_balanced(lines) and lines != original:
            return lines


def kernel(number, lines):
    return f".visible .entry k{number}" + OPENING + "\n".join(lines) + "\n" + CLOSING


def write(path, kernels):
    pathlib.Path(path).write_text(HEADER + "".join(kernels.values()))
    return path


def ptxkit(*arguments):
    result = subprocess.run(["ptxkit", *arguments], capture_output=True, text=True, check=False)
    assert result.returncode <= 1, result.stderr
    return result.stdout


def valid(kernels):
    path = write("all.ptx", kernels)
    lines = pathlib.Path(path).read_text().splitlines()
    report = json.loads(ptxkit("check", "-w", "--max-shown=0", "--format=json", path))
    wrong = {
        re.findall(r"\.entry (k\d+)", "\n".join(lines[: error["line"]]))[-1]
        for error in report["diagnostics"]
    }
    return {name: text for name, text in kernels.items() if name not in wrong}


def machine_code(ptxas, path):
    subprocess.run([ptxas, "-w", "-arch=sm_80", "-o", "out.cubin", path], check=True)
    elf = pathlib.Path("out.cubin").read_bytes()
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    size, count, names = struct.unpack_from("<HHH", elf, 0x3A)
    headers = [struct.unpack_from("<I20xQQ", elf, table + i * size) for i in range(count)]
    sections = {
        elf[headers[names][1] + name :].split(b"\0", 1)[0].decode(): elf[start : start + length]
        for name, start, length in headers
    }
    return {n: data for n, data in sections.items() if n.startswith((".text.", ".nv.constant3"))}


def count_differences(what, old, new, *sources):
    names = [name for name in old if old[name] != new[name]]
    for name in names[:3]:
        texts = [source.get(name.rpartition(".")[2], "") for source in sources]
        print(f"{what} in {name}:", *texts, sep="\n")
    return len(names)


def main(ptxas, seed="1", count="40"):
    rng = random.Random(int(seed))
    bodies = [body(rng) for _ in range(int(count))]
    old = valid({f"k{i}": kernel(i, lines) for i, lines in enumerate(bodies)})
    new = valid({f"k{i}": kernel(i, edited(rng, lines)) for i, lines in enumerate(bodies)})

    faults, code = 0, machine_code(ptxas, write("old.ptx", old))
    for options in ([], ["--strip-debug"], ["--strip-debug", "--keep-names"]):
        pathlib.Path("normal.ptx").write_text(ptxkit("normalize", *options, "old.ptx"))
        normal = machine_code(ptxas, "normal.ptx")
        faults += count_differences(f"normalize {options} changes the code", code, normal, old)
        assert not ptxkit("diff", *options[:1], "old.ptx", "normal.ptx"), "diff sees a normal form"

    changes = ptxkit("diff", write("old.ptx", old), write("new.ptx", new))
    differing = set(re.findall(r"^@@ .* @@ (k\d+)$", changes, re.MULTILINE))
    same = [name for name in old if name in new and name not in differing]
    before, after = (
        machine_code(ptxas, write("same.ptx", {name: side[name] for name in same}))
        for side in (old, new)
    )
    faults += count_differences("diff misses a change", before, after, old, new)
    print(f"{len(old)} kernels, {len(same)} edits that diff calls the same, {faults} faults")
    return faults > 0 or not same


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
