import pytest

from accounts.rosters import read_roster


@pytest.fixture
def names():
    """Reads a list as "first|last" strings, and checks whether it raised a doubt."""

    def read(data, *, doubt="", columns=None):
        roster = read_roster(data.encode() if isinstance(data, str) else data, columns=columns)
        assert doubt in roster.doubt if doubt else roster.doubt == ""
        return [f"{entry.first_name}|{entry.last_name}" for entry in roster.entries]

    return read
