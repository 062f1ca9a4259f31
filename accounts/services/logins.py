"""Students' secrets. Only hashes are kept, so making a card replaces the one before."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from django.contrib.auth.hashers import check_password, make_password
from django.db.models import QuerySet

from accounts import credentials, throttle
from accounts.models import User

# Each takes a password hash, which is slow by design.
MOST_AT_ONCE = 120


@dataclass(frozen=True)
class Login:
    student: User
    password: str
    token: str
    """For the QR code."""
    picture_keys: Sequence[str]

    @property
    def pictures(self) -> list[tuple[str, object]]:
        return [(key, credentials.PICTURES[key]) for key in self.picture_keys]


def issue(students: Sequence[User], *, rng: Random) -> list[Login]:
    """Signs them out everywhere, and ends any cool-off."""
    # A card from any of their classes must open a picture class too, as it replaces the last one.
    with_pictures = User.objects.filter(
        pk__in=[student.pk for student in students],
        memberships__classroom__uses_pictures=True,
        memberships__left_at=None,
    )
    needs_pictures = set(with_pictures.values_list("pk", flat=True))
    logins = []
    for student in students:
        pictures = credentials.new_pictures(rng) if student.pk in needs_pictures else []
        login = Login(student, credentials.new_password(rng), credentials.new_token(rng), pictures)
        student.set_password(login.password)
        student.token_hash = credentials.hash_token(login.token)
        student.pictures_hash = make_password(" ".join(pictures)) if pictures else ""
        logins.append(login)
    User.objects.bulk_update(students, ["password", "token_hash", "pictures_hash"])
    for student in students:
        throttle.unlock(student.username)
    return logins


def revoke(students: QuerySet[User]) -> None:
    students.update(password=make_password(None), token_hash="", pictures_hash="")


def student_with_token(token: str) -> User | None:
    return User.objects.students().filter(token_hash=credentials.hash_token(token)).first()


def pictures_match(student: User, pictures: str) -> bool:
    return bool(student.pictures_hash) and check_password(pictures, student.pictures_hash)
