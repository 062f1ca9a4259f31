import platform
import subprocess
import sys

import pytest
from django.contrib.auth.hashers import Argon2PasswordHasher

from accounts.hashers import ClassroomHasher
from config import memory
from tests.support.server import ROOT

pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc is tidied.")

# glibc maps a first large block by itself, and takes later ones from the heap, which it keeps.
START = """
import gc
from config import memory
def large_block(): return b"x" * 19_000_000
gc.disable()
large_block()
start = size = memory.tidy(0)
"""


def megabytes_kept(steps):
    """In a process of its own, whose heap no other test has used."""
    script = f"{START}{steps}; print(memory.resident_bytes() - start)"
    return int(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT)) / 1e6


def test_memory_that_was_in_use_at_one_tidying_is_given_back_at_the_next():
    tidied_in_use = "block = large_block(); size = memory.tidy(size); del block"
    assert megabytes_kept(tidied_in_use) > 15
    assert megabytes_kept(f"{tidied_in_use}; memory.tidy(size)") < 2


def test_a_passing_peak_does_not_put_off_the_next_collection():
    peak = "block = large_block(); size = memory.tidy(size); del block; size = memory.tidy(size)"
    garbage = "cycle = [large_block()]; cycle.append(cycle); del cycle"
    assert megabytes_kept(f"{peak}; {garbage}") > 15
    assert megabytes_kept(f"{peak}; {garbage}; memory.tidy(size)") < 2


def test_a_little_garbage_is_not_worth_stopping_every_room_for():
    garbage = "cycle = [b'x' * 5_000_000]; cycle.append(cycle); del cycle"
    assert megabytes_kept(f"{garbage}; memory.tidy(size)") > 4


def test_a_hash_under_way_is_not_taken_for_growth(monkeypatch):
    def while_hashing(*arguments):
        return memory.tidy(0)

    monkeypatch.setattr(Argon2PasswordHasher, "verify", while_hashing)
    assert ClassroomHasher().verify("password", "stored") == 0
    assert memory.tidy(0) > 0
