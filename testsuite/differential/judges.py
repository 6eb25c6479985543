"""The verdicts of ptxkit and of ptxas on many statements at once.

A verdict is a dict that maps each rejected case to its first error.
"""
import collections
import concurrent.futures
import os
import pathlib
import re
import subprocess
import sys
import threading

from edits import REGISTER

NEWEST_ISA = {"13.2": 92, "13.3": 93, "13.4": 94}
HEADER_LINES = 2
CRASH = "crash"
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


class Ptxkit:
    BATCH = 45  # two errors each stay under the number that one file shows

    def __init__(self, program, scratch, flags=()):
        self.program, self.scratch, self.flags = os.path.abspath(program), scratch, flags

    def check(self, cases):
        files = {f"{i}.ptx": batch for i, batch in enumerate(batches(cases, self.BATCH))}
        for name, batch in files.items():
            pathlib.Path(self.scratch, name).write_text(module(batch))
        command = [self.program, "check", "-w", "-Wno-legacy-ptx", *self.flags, *files]
        result = subprocess.run(command, capture_output=True, text=True, cwd=self.scratch)
        if result.returncode not in (0, 1):
            sys.exit(f"ptxkit exited with {result.returncode}: {result.stderr[-300:]}")
        errors = {}
        for name, line, message in re.findall(r"^(\d+\.ptx):(\d+):\d+: error: (.*)", result.stderr, re.M):
            index = int(line) - HEADER_LINES - 1
            for case in files[name][index : index + 1] if index >= 0 else files[name]:
                errors.setdefault(case, message)
        return errors


class Ptxas:
    BATCH = 250  # a syntax error stops ptxas, and the rest of its batch must be sent again
    CPU_SECONDS, MEMORY_BYTES = 2, 2 << 30
    LOCATED = re.compile(r"batch\.ptx, line (\d+); (error|fatal) *: (.*)")
    NARROW_ADDRESS = re.compile(r"uses 32-bit address on line '(\d+)'")
    ADVICE = f"give --ptxas a ptxas of one of the releases {', '.join(NEWEST_ISA)}"
    # A mistake at the end keeps an assembler with no parse-only mode from compiling.
    STOPPER = ".entry stop() { bra stopper; }\n"

    def __init__(self, program, scratch):
        self.program, self.scratch = program, scratch
        try:
            banner = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
        except OSError as error:
            sys.exit(f"cannot run {program}: {error.strerror}; {self.ADVICE}")
        release = re.search(r"(?:release|NVRTC) (\d+\.\d+)", banner)
        if not release or release[1] not in NEWEST_ISA:
            found = f"release {release[1]}" if release else "not ptxas"
            sys.exit(f"{program} is {found}; {self.ADVICE}")
        self.release, self.newest_isa = release[1], NEWEST_ISA[release[1]]
        self.always_compiles = "NVRTC" in banner

    def parse(self, cases):
        """Quick, but it lets some nonsense through."""
        return self.judge_all(cases, self.BATCH, "compute")

    def compile(self, cases, size=BATCH):
        return self.judge_all(cases, size, "sm")

    def judge_all(self, cases, size, stage):
        with concurrent.futures.ThreadPoolExecutor() as pool:
            verdicts = pool.map(lambda part: self.judge(batches(part, size), stage), batches(cases, 8 * size))
            return {case: error for verdict in verdicts for case, error in verdict.items()}

    def run(self, cases, stage):
        version, target, _ = cases[0]
        name = target.split(",")[0].removeprefix("sm_")
        arch = "75" if int(name.rstrip("af")) < 75 else name.replace("101", "110")
        path = pathlib.Path(self.scratch, f"{threading.get_ident()}-batch.ptx")
        stops = self.always_compiles and stage == "compute"
        path.write_text(module(cases) + self.STOPPER * stops)
        command = [self.program, *["-c"] * (version >= 31), *["-w"] * stops, f"-arch={stage}_{arch}", "-o", os.devnull, path]
        # ptxas loops and grows for ever on some nonsense, which then counts as a crash.
        seconds = self.CPU_SECONDS + len(cases) // 25
        limited = ["prlimit", f"--cpu={seconds}", f"--as={self.MEMORY_BYTES}", "--core=0", *command]
        result = subprocess.run(limited, capture_output=True, text=True, errors="replace")
        messages = {message for _, _, message in self.LOCATED.findall(result.stderr)}
        if stops and messages and all("stopper" in message for message in messages):
            result.returncode = 0
        elif self.always_compiles and self.NARROW_ADDRESS.search(result.stderr):
            result.returncode = 1  # NVRTC's own module hides that the file has become 32-bit code
        return result

    def blame(self, cases, messages):
        """The errors that name a case's line, and the cases that a fatal one kept ptxas from reading."""
        located = self.LOCATED.findall(messages)
        if "32-Bit" in messages or self.always_compiles:
            located += [(line, "error", "32-bit address") for line in self.NARROW_ADDRESS.findall(messages)]
        errors, unread = {}, []
        for line, severity, message in located:
            index = int(line) - HEADER_LINES - 1
            if 0 <= index < len(cases):
                errors.setdefault(cases[index], message)
                unread = cases[index + 1 :] if severity == "fatal" else unread
        return errors, unread

    def judge(self, pending, stage):
        """One error can hide another, so a case passes only in a run that succeeds."""
        verdict, survivors = {}, []
        while pending:
            cases = pending.pop()
            result = self.run(cases, stage)
            if result.returncode:
                errors, unread = self.blame(cases, result.stderr)
                verdict |= errors
                if errors:
                    survivors += [case for case in cases[: len(cases) - len(unread)] if case not in errors]
                    pending += batches(unread, self.BATCH)
                elif len(cases) > 1:
                    pending += batches(cases, (len(cases) + 3) // 4)
                else:
                    verdict[cases[0]] = (re.findall(r"(?:error|fatal) *: *(.*)", result.stderr) or [CRASH])[0]
            if not pending:
                pending, survivors = batches(survivors, self.BATCH), []
        return verdict


class References:
    """Several releases of ptxas as one judge, which rejects what none of them accepts."""

    def __init__(self, programs, scratch):
        self.releases = sorted((Ptxas(program, scratch) for program in programs), key=lambda ptxas: ptxas.newest_isa)

    def parse(self, cases):
        return self.ask(cases, Ptxas.parse)

    def compile(self, cases, size=Ptxas.BATCH):
        return self.ask(cases, lambda ptxas, known: ptxas.compile(known, size))

    def ask(self, cases, question):
        verdict = dict.fromkeys(cases)
        for ptxas in self.releases:
            errors = question(ptxas, [case for case in verdict if case.version <= ptxas.newest_isa])
            verdict = {case: error or errors.get(case) for case, error in verdict.items()
                       if case in errors or case.version > ptxas.newest_isa}
        return verdict
