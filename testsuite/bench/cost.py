"""What a command costs. The scripts that use this run in the build directory."""
import collections
import os
import subprocess

PTXKIT = os.environ.get("PTXKIT", "./ptxkit")

Cost = collections.namedtuple("Cost", "cpu wall peak_mb status stderr")


def cost(*command, **options):
    result = subprocess.run(["testsuite/bench/measure", *command], capture_output=True, check=True, **options)
    cpu, wall, peak, status = result.stdout.split()
    return Cost(float(cpu), float(wall), int(peak) * 1024 / 1e6, int(status), result.stderr.decode(errors="replace"))
