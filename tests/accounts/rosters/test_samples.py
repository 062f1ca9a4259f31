from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.rosters import Columns, NotAClassList, read_roster

SAMPLES = Path(__file__).parent / "samples"
FILES = sorted(path for path in SAMPLES.iterdir() if path.suffix in (".csv", ".txt", ".xlsx"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_sample_gives_its_expected_students(path):
    roster = read_roster(path.read_bytes())
    printed = "".join(f"{entry.first_name}\t{entry.last_name}\n" for entry in roster.entries)
    assert printed == path.with_suffix(".expected").read_text(encoding="utf-8")
    assert roster.doubt == ""


@pytest.mark.parametrize(
    ("name", "line", "school_id"),
    [
        ("canvas-gradebook.csv", 3, "00141"),
        ("clever-students.csv", 2, "001"),
        ("oneroster-users.csv", 3, "001"),
        ("powerschool-tabs.txt", 2, "001"),
        ("excel-semicolons.csv", 4, ""),
        ("register.xlsx", 4, ""),
    ],
)
def test_the_first_student_has_the_right_line_and_id(name, line, school_id):
    entry = read_roster((SAMPLES / name).read_bytes()).entries[0]
    assert (entry.line, entry.school_id) == (line, school_id)


def test_the_preview_has_headings_examples_and_reasons():
    roster = read_roster((SAMPLES / "canvas-gradebook.csv").read_bytes())
    assert roster.headings[:3] == ["Student", "ID", "SIS User ID"]
    assert roster.examples[:3] == ["Lindqvist, Zoë", "71", "00141"]
    assert roster.columns == Columns(full_name=0, school_id=2)
    assert [(row.line, row.text, row.reason) for row in roster.skipped] == [
        (2, "Points Possible", "A heading, total or note"),
        (9, "Student, Test", "A test student"),
    ]


def read_or_refuse(data, columns=None):
    try:
        roster = read_roster(data, columns=columns)
    except NotAClassList as refusal:
        message = str(refusal)
    else:
        assert roster.entries or roster.doubt
        assert len(roster.headings) == len(roster.examples)
        for entry in roster.entries:
            assert entry.first_name
            for value in (entry.first_name, entry.last_name, entry.school_id):
                assert len(value.encode().decode()) <= 150
                assert not set(value) & set("\0\t\n")
        ids = [entry.school_id for entry in roster.entries if entry.school_id]
        assert len(ids) == len(set(ids))
        return
    assert message.endswith(".")


PIECES = [
    *',,,;\t|\n\n\n\r"" ()[]#-.:%\0',
    *["Name", "First name", "Surname", "Student ID", "Role", "Status", "Left", "Parent", "Email"],
    *["Sam", "KETTLE", "van", "Zoë", "王", "Jr", "Mr ", "Total", "Staff", "sep=", "a@b", "x" * 200],
    *["1", "1.", "001", "1.2E+11", "31/02/2020", "²", "٣"],
]
positions = st.none() | st.integers(-1, 3)
picks = st.none() | st.builds(Columns, positions, positions, positions, positions)


@settings(max_examples=200)
@given(st.binary(max_size=200))
def test_any_bytes_are_read_or_refused(data):
    read_or_refuse(data)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40),
    st.sampled_from(["utf-8", "utf-16-le", "cp1252"]),
    picks,
)
def test_any_jumble_of_cells_is_read_or_refused(pieces, encoding, pick):
    read_or_refuse("".join(pieces).encode(encoding, "replace"), pick)


@settings(max_examples=200)
@given(st.sampled_from(FILES), st.integers(0, 6000), st.integers(0, 30), st.binary(max_size=6))
def test_a_damaged_sample_is_read_or_refused(path, place, lost, added):
    data = path.read_bytes()
    place %= len(data)
    read_or_refuse(data[:place] + added + data[place + lost :])
