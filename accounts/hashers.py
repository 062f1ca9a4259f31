from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import TypeVar

from django.contrib.auth.hashers import Argon2PasswordHasher

T = TypeVar("T")

# A thread rather than a lock: the allocator keeps a hash's memory for each thread that made one.
_hashing = ThreadPoolExecutor(max_workers=1, thread_name_prefix="hashing")
under_way = Lock()
"""Held while a hash has its 19 MiB."""


class ClassroomHasher(Argon2PasswordHasher):
    """Argon2id sized for a class that signs in at once on a small server.

    With Django's parameters forty sign-ins take gigabytes, and run side by side they stall the
    rooms that are playing.
    """

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        return _in_turn(super().encode, password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        return _in_turn(super().verify, password, encoded)


def _in_turn(work: Callable[[str, str], T], *arguments: str) -> T:
    def announced() -> T:
        with under_way:
            return work(*arguments)

    return _hashing.submit(announced).result()
