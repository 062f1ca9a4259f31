"""What columns are called. Case, accents, spaces and punctuation make no difference."""

from accounts.rosters.text import keys

FIRST = keys("""
    first name, first names, first, fname, given name, given names, given, forename, forenames,
    christian name, frist name, fist name, 1st name, name first, prénom, prénoms, vorname,
    vornamen, rufname, nombres, primer nombre, nombre de pila, primeiro nome, nome próprio,
    voornaam, voornamen, roepnaam, imię, imiona, förnamn, fornavn, etunimi, keresztnév, utónév,
    křestní jméno, prenume, nama depan, tên, enw cyntaf, όνομα, ім'я, الاسم الأول, שם פרטי, 名,
    名字
""")
LAST = keys("""
    last name, last names, last, lname, surname, surnames, sirname, family name, family,
    second name, name last, nom de famille, nom d'usage, nachname, familienname, zuname, apellido,
    apellidos, primer apellido, apellido 1, apellido paterno, sobrenome, apelido, último nome,
    cognome, cognom, cognoms, achternaam, familienaam, nazwisko, efternamn, etternavn, efternavn,
    sukunimi, vezetéknév, příjmení, priezvisko, prezime, nume de familie, soyad, soyadı, soyisim,
    nama belakang, họ, cyfenw, επώνυμο, фамилия, прізвище, اسم العائلة, שם משפחה, 姓, 姓氏, 성
""")
# The whole name when alone, and the other half beside a column of first or last names.
NAME = keys("""
    name, names, nom, noms, nombre, nome, naam, namn, navn, nimi, név, jméno, meno, ime, nume, ad,
    adı, isim, nama, enw, имя, الاسم, שם, नाम, 名前, 이름
""")
FULL = keys("""
    full name, full names, display name, complete name, nom complet, nombre completo,
    nome completo, vollständiger name, vor- und nachname, volledige naam, voor- en achternaam,
    nama lengkap, ονοματεπώνυμο, 姓名, 学生姓名, 學生姓名, 氏名, 生徒氏名, 児童氏名, 성명,
    الاسم الكامل, اسم الطالب
""")
FULL_LAST_FIRST = keys("sortable name, sort name, nominativo, фио, піб")
NICKNAME = keys("nickname, known as, goes by")
PARTICLE = keys("tussenvoegsel, tussenvoegsels, voorvoegsel, voorvoegsels")
SECOND_SURNAME = keys("segundo apellido, apellido 2, apellido materno")

SCHOOL_ID = keys("""
    sis id, sis user id, id number, id no, identifier, admission number, admission no, adm no,
    adno, upn, uln, local id, perm id, matricule, matrícula, matricola, matrikelnummer, ine, nia,
    schülernummer, leerlingnummer, stamnummer, elevnummer, 学号, 學號, 学籍番号, 학번
""")
ID = keys("id, identifiant, identificador")
OTHER_ID = keys("sourced id, user id, person id, external id, state id, ssid, school id, unique id")
# A place in the list, unless the heading also says "student".
NUMBER = keys("no, nr, num, number, n, nº, numero, nummer, roll no, roll number, row, lp, code")
ACCOUNT = keys("""
    email, email address, mail, username, user, login, login id, sis login id, courriel,
    adresse email, correo, correo electrónico, e-mail-adresse, benutzername
""")
ROLE = keys("role, roles, role1, user role, type, user type, position, rolle, rol, ruolo, fonction")
STATUS = keys("""
    status, enrolment status, enrollment status, enroll status, enrolment, enrollment, statut,
    estado, stato, situação
""")
ENROLLED = keys("active, is active, enabled, enabled user, enrolled, on roll, aktiv, actif, activo")
LEFT = keys("""
    left, leaver, withdrawn, deleted, inactive, archived, leaving date, date of leaving, date left,
    leave date, exit date, withdrawal date, date de sortie, austrittsdatum, fecha de baja
""")
OTHER = keys("""
    class, class name, form, reg, reg group, group, year, year group, grade, grade level, section,
    homeroom, house, school, school name, course, subject, gender, sex, dob, date of birth, age,
    birthday, middle name, middle names, middle, address, city, town, phone, notes, comments,
    score, password, classe, klasse, clase, curso, grupo, turma, klas, klasa, класс
""")

STUDENT = keys("""
    student, students, pupil, pupils, child, childs, children, learner, learners, participant,
    participants, élève, élèves, étudiant, étudiants, enfant, schüler, schülerin, schülers,
    schülerinnen, kind, kindes, alumno, alumna, alumnos, estudiante, estudiantes, aluno, aluna,
    alunos, alunno, alunni, studente, leerling, leerlingen, elev, uczeń, ucznia, öğrenci, siswa,
    ученик, ученика, учащийся
""")
ADULT = keys("""
    parent, parents, guardian, guardians, carer, mother, mothers, father, fathers, contact,
    contacts, emergency, teacher, teachers, tutor, staff, instructor, adult, responsable, père,
    mère, enseignant, professeur, eltern, mutter, vater, lehrer, lehrkraft, erziehungsberechtigte,
    padre, madre, profesor, professor, responsável, genitore, docente, ouder, leerkracht
""")
# Words that make a column the second choice beside a plain one.
VARIANT = keys("legal, official, preferred, chosen, usual")
FILLER = keys("""
    s, of, the, your, what, is, and, a, o, de, du, l, des, der, del, do, da, dell, dello, van, et,
    und, y, e, en, i, och, og, ve, và, in, innen, required, optional
""")
# Headings that are also children's names, and so need another heading beside them.
ALSO_NAMES = keys("first, last, given, child, kind, ime, ad, adı, ho, ten, nimi, meno")
