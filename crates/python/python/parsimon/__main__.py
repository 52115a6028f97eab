"""The `parsimon` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line and returns its exit status."""
    # Python's own handler would only take note of Ctrl-C until the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
