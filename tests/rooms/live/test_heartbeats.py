from collections import Counter
from itertools import accumulate, islice
from random import Random

from rooms.live.heartbeats import BEAT_SECONDS, pauses


def test_a_school_that_connects_in_one_instant_does_not_beat_together():
    rng = Random(0)
    beats = [at for _ in range(1000) for at in accumulate(islice(pauses(rng), 30))]
    busiest_tenth_of_a_second = max(Counter(int(at * 10) for at in beats).values())
    assert busiest_tenth_of_a_second <= 40


def test_sockets_that_beat_together_once_drift_apart():
    rng = Random(0)
    five_beats_later = [sum(islice(pauses(rng), 1, 6)) for _ in range(1000)]
    assert max(Counter(int(at * 10) for at in five_beats_later).values()) <= 100


def test_no_pause_is_longer_than_pages_and_other_processes_allow_for():
    rng = Random(0)
    assert max(pause for _ in range(1000) for pause in islice(pauses(rng), 3)) <= BEAT_SECONDS
