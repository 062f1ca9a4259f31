"""Runs the analysis in a process of its own.

On a thread it would hold Python's lock against every live room. This also keeps numpy's memory
out of the server, and gives it back once nobody has asked for a while. `multiprocessing` would
leave its workers behind when the server is killed; this one ends when its pipe closes.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock, Timer

from vault.engine.findings import Review
from vault.engine.play import Play

IDLE_SECONDS = 300


class Analyst:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._turn = Lock()
        self._idling: Timer | None = None

    def review(self, play: Play) -> Review:
        """Blocks, so call it neither on the event loop nor on the writer's thread."""
        with self._turn:
            self._put_off_stopping()
            try:
                return self._ask(play)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._stop()
                return self._ask(play)

    def stop(self) -> None:
        with self._turn:
            self._stop()

    def _ask(self, play: Play) -> Review:
        self.process = self.process or subprocess.Popen(
            [sys.executable, "-m", "vault.engine.worker"],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.process.stdin
        assert self.process.stdout
        pickle.dump(play, self.process.stdin)
        self.process.stdin.flush()
        reviewed: Review = pickle.load(self.process.stdout)
        return reviewed

    def _stop(self) -> None:
        if self.process:
            with suppress(OSError), self.process:
                self.process.kill()
            self.process = None

    def _put_off_stopping(self) -> None:
        if self._idling:
            self._idling.cancel()
        self._idling = Timer(IDLE_SECONDS, self.stop)
        self._idling.daemon = True
        self._idling.start()


analyst = Analyst()
# A class asks for its reviews just after the round's own analysis has made them.
review_of = lru_cache(maxsize=256)(analyst.review)
