import pytest

from accounts.rosters import Columns, NotAClassList, read_roster

BOTH = ["Sam|Kettle", "Bo|Nan"]


@pytest.mark.parametrize(
    "header",
    [
        "FIRST_NAME,LAST_NAME",
        "studentFirstName,studentLastName",
        "Pupil's forename *,Pupil's surname *",
        "Legal First Name,Legal Last Name",
        "First name (required),Last name (required)",
        "Name (first),Name (last)",
        "First,Last",
        "Name,Surname",
        "Preferred name,Surname",
        "Prénom,Nom",
        "Prenom de l'eleve,Nom de l'eleve",
        "Vorname,Name",
        "Nombre,Apellidos",
        "Nombre(s),Apellido(s)",
        "Nome,Cognome",
        "Nome,Sobrenome",
        "Voornaam,Achternaam",
        "Prénom / First name,Nom / Last name",
    ],
)
def test_two_name_columns_are_recognised_in_either_order(names, header):
    assert names(f"{header}\nSam,Kettle\nBo,Nan") == BOTH
    assert names(",".join(header.split(",")[::-1]) + "\nKettle,Sam\nNan,Bo") == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "Name\nKettle, Sam\nNan, Bo",
        "Name\nKettle,Sam\nNan,Bo",
        "Last name, First name\nKettle, Sam\nNan, Bo",
        '"Name (First, Last)"\n"Sam, Kettle"\n"Bo, Nan"',
        "Nom Prénom;Classe\nKettle Sam;5B\nNan Bo;5B",
        "Nombre y apellidos\nSam Kettle\nBo Nan",
        "Name,First name\nSam Kettle,Sam\nBo Nan,Bo",
        "Name,Preferred name\nSam Kettle,Sammy\nBo Nan,",
        "Student,Name\nS1001,Sam Kettle\nS1002,Bo Nan",
        "Parent name,Name,Teacher\nAda Kettle,Sam Kettle,Ines Marlow\nLi Nan,Bo Nan,Ines Marlow",
        "Name (guardian),Child\nAda Kettle,Sam Kettle\nLi Nan,Bo Nan",
        "Name,Child's name\nAda Kettle,Sam Kettle\nLi Nan,Bo Nan",
        "Parent,,Student,\nFirst,Last,First,Last\nAda,Kettle,Sam,Kettle\nLi,Nan,Bo,Nan",
        "ID,Name,\n,First,Last\n1001,Sam,Kettle\n1002,Bo,Nan",
        "1\tSam Kettle\t5B\n2\tBo Nan\t5B",
    ],
)
def test_the_students_own_names_are_found(names, text):
    assert names(text) == BOTH


def test_the_parts_of_a_last_name_are_joined(names):
    assert names("Roepnaam;Tussenvoegsel;Achternaam\nJan;van der;Berg") == ["Jan|van der Berg"]
    assert names("Apellido 1;Apellido 2;Nombre\nGil;Ruiz;Ana") == ["Ana|Gil Ruiz"]


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("Sam,Kettle\nBo,Nan", BOTH),
        ("KETTLE\tSam\nNAN\tBo", ["Sam|KETTLE", "Bo|NAN"]),
        ("Eesnimi,Perenimi,Vanus\nSam,Kettle,10\nBo,Nan,9", BOTH),
        ("Name,Name\nSam Kettle,Ada Gil\nBo Nan,Jo Ruiz", BOTH),
        ("Name,\nSam,Kettle\nBo,Nan", ["Sam|", "Bo|"]),
        ("First name,Last name,Student name\nAda,Kettle,Sam Kettle\nLi,Nan,Bo Nan", BOTH),
        ("Parent name,Email\nAda Kettle,a@b.example\nLi Nan,l@b.example", []),
        ("Surname,Class\nKettle,5B\nNan,5B", ["Kettle|", "Nan|"]),
    ],
)
def test_ambiguous_columns_give_a_guess_and_a_doubt(names, text, guess):
    assert names(text, doubt="check the columns") == guess


def test_an_unquoted_comma_that_shifts_a_row_is_doubted(names):
    names("Name,Class\nKettle, Sam,5B\nNan, Bo,5B", doubt="more cells")


def test_a_header_sorted_among_the_names_is_doubted(names):
    assert names("Bo,Nan\nFirst name,Last name\nSam,Kettle", doubt="above") == ["Sam|Kettle"]


def test_a_second_table_with_other_columns_is_doubted(names):
    names("First name,Surname\nSam,Kettle\n\nSurname,First name\nNan,Bo", doubt="line 4")


def test_a_pick_settles_the_doubt(names):
    assert names("Kettle,Sam\nNan,Bo", columns=Columns(first_name=1, last_name=0)) == BOTH
    assert read_roster(b"Kettle,Sam\nNan,Bo").headings == ["Column 1", "Column 2"]


@pytest.mark.parametrize(
    "pick",
    [Columns(), Columns(school_id=0), Columns(full_name=2), Columns(full_name=-1), Columns(0, 0)],
)
def test_an_impossible_pick_is_refused(pick):
    with pytest.raises(NotAClassList, match="pick"):
        read_roster(b"Kettle,Sam\nNan,Bo", columns=pick)


@pytest.mark.parametrize(
    ("cell", "school_id"),
    [
        ("1234.0", "1234"),
        ("1.234E+03", "1234"),
        ('="0042"', "0042"),
        ("'0042", "0042"),
        ("12E4", "12E4"),
        ("N/A", ""),
        ("0", ""),
    ],
)
def test_an_id_is_restored(cell, school_id):
    roster = read_roster(f"Name,Student ID\nSam Kettle,{cell}".encode())
    assert (roster.entries[0].school_id, roster.doubt) == (school_id, "")


def test_a_rounded_id_is_left_out_and_doubted():
    roster = read_roster(b"Name,Student ID\nSam Kettle,1.23457E+12")
    assert roster.entries[0].school_id == ""
    assert "damaged" in roster.doubt


@pytest.mark.parametrize("heading", ["No.", "#", "ID", "Roll no", "Student number"])
def test_row_numbers_are_not_school_ids(heading):
    roster = read_roster(f"{heading},Name\n2,Sam Kettle\n1,Bo Nan\n4,Ana Gil".encode())
    assert roster.columns == Columns(full_name=1)
    assert bool(roster.doubt) == (heading == "Student number")


@pytest.mark.parametrize(("second", "column"), [("502", 0), ("501", None)])
def test_a_school_id_column_may_number_the_school(second, column):
    roster = read_roster(f"School ID,Name\n501,Sam Kettle\n{second},Bo Nan".encode())
    assert roster.columns.school_id == column
