"""Words in a name column that are not a name: titles, totals, footers and the like."""

import re

from accounts.rosters.heading_words import STUDENT
from accounts.rosters.headings import Kind, read_heading
from accounts.rosters.text import has_digits, key, keys, words

LABELS = keys("""
    total, totals, subtotal, grand total, average, averages, avg, median, maximum, minimum,
    points, points possible, max points, max score, maximum score, out of, date, due date,
    class average, overall average, class list, class roster, class register, name list,
    student list, list of students, list of pupils, attendance, register, roster, class, year,
    grade, group, section, period, room, table, team, form, boys, girls, students, pupils,
    children, child, notes, note, signature, confidential, end of report, end of list, headcount,
    number of students, number of pupils, number on roll, total students, total pupils,
    student count, printed, exported, generated, created, updated, source, school, term, report,
    summe, gesamt, insgesamt, anzahl, durchschnitt, mittelwert, punkte, datum, klasse,
    klassenliste, gruppe, moyenne, effectif, classe, groupe, liste des élèves, promedio, puntos,
    fecha, clase, curso, grupo, lista de alumnos, turma, totale, totaal, gemiddelde, klas, groep,
    razem, итого, всего, класс, 合計, 合计, 平均
""")
# Each of these is also somebody's whole name.
NAME_OR_LABEL = keys("max, min, mean, sum, suma, summa, count, page, media, mode, seite, página")
TITLE_WORDS = keys("""
    class, school, academy, primary, elementary, college, term, semester, roster, register, grade,
    year, homeroom, group, list, maths, math, science, klasse, schule, classe, école, escuela
""")
STAFF_SECTIONS = keys("staff, teachers, adults, parents, guardians, enseignants, profesores")
LEAVER_SECTIONS = keys("leavers, withdrawn, inactive, former students, withdrawn students")
TEST_STUDENTS = keys("""
    test student, student test, test pupil, test user, demo student, sample student, dummy student,
    example student, test account, testschüler, testteilnehmer, élève test, étudiant test,
    estudiante de prueba, alumno de prueba, aluno de teste
""")
CALENDAR = keys("""
    january, february, march, april, may, june, july, august, september, october, november,
    december, jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, monday, tuesday,
    wednesday, thursday, friday, saturday, sunday, autumn, fall, winter, spring, summer, term
""")
FOOTER = re.compile(r"(printed|exported|generated|created|updated) (by|on|at|from)\b", re.I)


def is_a_label(text: str) -> bool:
    """A keyword inside a name is not enough: "Sam Page" and "Tess Total" are children."""
    every = words(text)
    spelt = [word for word in every if word.isalpha() and (len(word) > 1 or not word.isascii())]
    if "".join(every) in LABELS or FOOTER.match(text) or text.startswith("#"):
        return True
    before, colon, after = text.partition(":")
    if colon and (not after or is_a_label(before) or read_heading(before).kind is not Kind.UNKNOWN):
        return True
    if not has_digits(text):
        return len(every) == 2 and every[0] in LABELS and every[1] in ("a", "b", "c", "d")
    if is_a_stand_in(text):
        return False
    if re.search(r"\d{4}|\d(st|nd|rd|th)\b|^\d", text) and CALENDAR.issuperset(spelt):
        return True
    if re.match(r"(page|seite|página|count|sum) \d", text, re.IGNORECASE):
        return True
    return bool(spelt) and (
        spelt[0] in LABELS or "".join(spelt) in LABELS or STUDENT.issuperset(spelt)
    )


def is_a_stand_in(text: str) -> bool:
    """A school that keeps real names out of the game lists "Student 1" and so on."""
    return re.fullmatch(r"(student|pupil|player) ?\d+", text, re.IGNORECASE) is not None


def could_be_a_title(text: str) -> bool:
    return not TITLE_WORDS.isdisjoint(words(text))


def is_a_test_student(first: str, last: str) -> bool:
    return key(first + last) in TEST_STUDENTS or key(last + first) in TEST_STUDENTS
