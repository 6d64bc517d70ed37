"""The entry point. It imports little, so that an early Ctrl-C prints no traceback."""

import signal
import sys


def run() -> None:
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from driftglass.cli.main import main

    # These have nothing to save until they serve, and then handle the signal themselves.
    if sys.argv[1:2] not in (["gateway"], ["worker"], ["up"]):
        signal.signal(signal.SIGINT, usual)
    main()


if __name__ == "__main__":
    run()
