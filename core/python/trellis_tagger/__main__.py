"""The `trellis` command, which is the native program that comes with the package."""

import os
import signal
import subprocess
import sys

from ._files import PACKAGE, find_shipped


def main() -> None:
    """Runs the program with this one's arguments."""
    name = "trellis.exe" if os.name == "nt" else "trellis"
    installed = PACKAGE / "bin" / name
    program = installed if installed.exists() else find_shipped(f"build/native/{name}")
    if program is None:
        sys.exit("trellis: the program is not built; in a clone, run `npm run build -- cli`")
    command = [str(program), *sys.argv[1:]]
    if os.name != "nt":
        # Python ignores these, and the program would inherit that.
        for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored, signal.SIG_DFL)
        os.execv(program, command)
    # Windows cannot replace a process. Ctrl-C reaches both, and is for the program to answer.
    signal.signal(signal.SIGINT, lambda _number, _frame: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
