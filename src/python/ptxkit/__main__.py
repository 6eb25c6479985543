"""The ptxkit command."""

import os
import signal
import sys

from ._library import NATIVE


def main() -> None:
    # Python ignores these, and what is ignored stays so in the next program.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(NATIVE / "bin/ptxkit", ["ptxkit", *sys.argv[1:]])


if __name__ == "__main__":
    main()
