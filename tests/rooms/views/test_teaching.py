import pytest
from django.utils import timezone

from accounts.address import public_address
from rooms.models import Room
from tests.support.factories import AdminFactory, StudentFactory, TeacherFactory
from tests.support.lesson import Lesson


@pytest.mark.parametrize("page", ["board", "control"])
def test_only_its_own_teacher_or_a_school_admin_opens_a_room(client, lesson, page):
    url = f"/teach/{lesson.room.key}/{page}/"
    assert client.get(url).url.startswith("/login/")
    for user, status in [
        (StudentFactory(), 403),
        (TeacherFactory(), 404),
        (lesson.teacher, 200),
        (AdminFactory(), 200),
    ]:
        client.force_login(user)
        assert client.get(url).status_code == status


def test_a_teacher_finds_their_running_room_and_no_one_elses(client, lesson):
    other = Lesson(seed=1)
    client.force_login(lesson.teacher)
    page = client.get("/teach/").text
    assert f"/teach/{lesson.room.key}/board/" in page
    assert other.room.key not in page


def test_results_outlive_the_room(client, lesson, ava):
    lesson.crack(ava)
    lesson.press("end_game")
    lesson.press("play_again")
    lesson.press("close_room", sign_out=False)
    client.force_login(lesson.teacher)
    assert lesson.room.key in client.get("/teach/").text
    assert "5 points" in client.get(f"/teach/{lesson.room.key}/board/").text


@pytest.mark.django_db(transaction=True)
def test_a_new_demo_closes_the_last_one_and_no_real_room(client):
    lesson = Lesson(now=timezone.now())
    client.force_login(lesson.teacher)
    client.post("/teach/demo/")
    page = client.post("/teach/demo/", follow=True).text

    assert "data-seat-socket" in page
    assert "data-teacher-socket" in page
    assert sorted(Room.objects.open().values_list("is_demo", flat=True)) == [False, True]


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        ("http://localhost:8000", "http://10.1.2.3:8000"),
        ("http://127.0.0.1:9000", "http://10.1.2.3:9000"),
        ("http://[::1]", "http://10.1.2.3"),
        ("http://0.0.0.0:8000", "http://10.1.2.3:8000"),
        ("http://10.9.9.9:8000", "http://10.9.9.9:8000"),
    ],
)
def test_the_board_shows_an_address_that_others_can_reach(settings, origin, address):
    settings.LAN_ADDRESSES = ["10.1.2.3"]
    assert public_address(origin) == address
    settings.SITE_URL = "https://vault.school.example"
    assert public_address(origin) == settings.SITE_URL


def test_a_computer_on_no_network_says_so_instead_of_showing_localhost(client, settings, lesson):
    settings.LAN_ADDRESSES = []
    client.force_login(lesson.teacher)
    page = client.get(f"/teach/{lesson.room.key}/board/", headers={"Host": "localhost"}).text
    assert "on no network" in page
    assert "localhost" not in page
