"""The `trellis` command, which is the native program that comes with the package.

This stands outside the package, whose import would take longer than most commands do.
"""

import os
import signal
import sys


def main() -> None:
    """Runs the program with this one's arguments."""
    here = os.path.dirname(__file__)
    name = "trellis.exe" if os.name == "nt" else "trellis"
    program = os.path.join(here, "trellis_tagger", "bin", name)
    if not os.path.exists(program):
        program = os.path.join(here, "..", "..", "build", "native", name)  # In a clone.
    command = [program, *sys.argv[1:]]
    if sys.platform == "win32":
        import subprocess

        # Windows cannot replace a process. Ctrl-C reaches both, and is for the program to answer.
        signal.signal(signal.SIGINT, lambda _number, _frame: None)
        sys.exit(subprocess.call(command))
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(program, command)
