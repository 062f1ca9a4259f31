import pytest

from tests.support.factories import ClassFactory, StudentFactory


@pytest.fixture
def maya(db):
    return StudentFactory(username="maya27", first_name="Maya", last_name="Okafor")


@pytest.fixture
def classroom(maya):
    return ClassFactory(pupils=[maya])


@pytest.fixture
def teaching(client, classroom, settings):
    """The class's teacher's browser."""
    settings.LAN_ADDRESSES = ["10.1.2.3"]
    client.force_login(classroom.teachers.get())
    return client
