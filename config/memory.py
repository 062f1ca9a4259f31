"""Keeps a serving process small, and its pauses short."""

import asyncio
import ctypes
import gc
import mmap
import platform
import sys
from importlib.abc import MetaPathFinder
from pathlib import Path

from accounts import hashers

M_ARENA_MAX = -8
RESIDENT = Path("/proc/self/statm")
LOOK_EVERY_SECONDS = 3
GROWTH_BYTES = 8_000_000
# openpyxl and Twisted load these if they can, and we use none. The coach has its own process.
UNUSED = ("numpy", "PIL", "OpenSSL")

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


class _AsIfNotInstalled(MetaPathFinder):
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in UNUSED:
            raise ModuleNotFoundError(f"The server does not load {name}.", name=name)


def before_loading() -> None:
    sys.meta_path.insert(0, _AsIfNotInstalled())
    # Django gives each request a thread, and glibc would give each thread a heap to keep.
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)


def after_loading() -> None:
    """Call from the event loop."""
    # Every room waits while the collector walks a thousand sockets' objects. So it skips what is
    # loaded by now, which lives for good, and runs less often than by default.
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 5, 20)
    if _glibc and RESIDENT.exists():
        _keep_tidy(resident_bytes())


def _keep_tidy(tidy_size: int) -> None:
    asyncio.get_running_loop().call_later(LOOK_EVERY_SECONDS, _keep_tidy, tidy(tidy_size))


def tidy(tidy_size: int) -> int:
    """Give back what a rush of sign-ins or new sockets has finished with. Returns the new size.

    Trimming is cheap, so it is done whatever the size: the last one may have been a passing peak.
    Collecting stops every room, so it waits for growth that is neither a hash's nor trimmed away.
    """
    if hashers.under_way.locked():
        return tidy_size
    size = _trimmed_size()
    if size <= tidy_size + GROWTH_BYTES:
        return min(size, tidy_size)
    gc.collect()
    return _trimmed_size()


def _trimmed_size() -> int:
    if _glibc:
        _glibc.malloc_trim(0)
    return resident_bytes()


def resident_bytes() -> int:
    return int(RESIDENT.read_text().split()[1]) * mmap.PAGESIZE
