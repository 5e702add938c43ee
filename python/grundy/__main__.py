"""The `grundy` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would only note Ctrl-C, and let the job run on.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(["grundy", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
