import pytest
from django.utils import timezone

from accounts.models import Invitation, User
from accounts.services.invitations import accept, invite_first_admin
from tests.support.factories import AdminFactory, TeacherFactory
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db
FIELDS = {"username": "rivera", "password": PASSWORD}


@pytest.fixture
def token():
    return invite_first_admin(now=timezone.now())


def test_the_link_creates_a_school_admin_and_signs_them_in(client, token):
    assert token not in Invitation.objects.get().token_hash
    invitation = Invitation.objects.get()
    response = client.post(f"/welcome/{token}/", FIELDS, follow=True)
    assert response.wsgi_request.path == "/teach/"
    assert response.wsgi_request.user.is_superuser
    assert accept(invitation, username="second", password=PASSWORD) is None


def test_nobody_without_the_newest_link_can_claim_the_site(client, token):
    invite_first_admin(now=timezone.now())
    for guess in (token, "x", Invitation.objects.get().token_hash):
        assert client.post(f"/welcome/{guess}/", FIELDS).status_code == 404
    assert not User.objects.exists()


def test_a_weak_password_does_not_use_up_the_link(client, token):
    assert (
        "too common" in client.post(f"/welcome/{token}/", {**FIELDS, "password": "password"}).text
    )
    assert client.post(f"/welcome/{token}/", FIELDS).status_code == 302


def test_the_link_is_good_only_until_there_is_a_school_admin(client, token):
    TeacherFactory()
    assert client.get(f"/welcome/{token}/").status_code == 200
    AdminFactory()
    assert client.get(f"/welcome/{token}/").status_code == 404
    assert invite_first_admin(now=timezone.now()) is None
