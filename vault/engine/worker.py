"""The analyst's process: reads plays and writes their reviews, until its input closes."""

import os
import pickle
import signal
import sys
from contextlib import suppress

from vault.engine.analysis import review_play

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which we follow.
    if hasattr(os, "nice"):
        os.nice(19)
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(review_play(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
