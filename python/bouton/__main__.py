"""The `bouton` command."""

import signal
import sys

from bouton import _native


def main() -> None:
    """Runs the command line, which handles Ctrl-C itself."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["bouton", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
