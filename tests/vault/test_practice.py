import pytest

from accounts.models import Card
from tests.support.solo import Tab

pytestmark = pytest.mark.django_db


@pytest.fixture
def tab():
    return Tab(path="/practice/")


def test_practice_has_either_kind_of_clue_and_pays_nothing(tab):
    tab.guess("1122")
    assert 'class="clue lights"' in tab.page
    tab.press("helper")
    tab.reload()
    assert tab.page.count('class="gem lights"') == 4

    tab.guess(tab.client.session["practice"]["code"])
    assert "You cracked it in 2 tries!" in tab.page
    assert not Card.objects.exists()


def test_after_ten_tries_the_code_is_shown_and_a_new_vault_can_start(tab):
    for _ in range(10):
        assert "The code was" not in tab.page
        last = tab.guess("1122")
    assert "The code was" in tab.page

    next_vault = tab.press("next")
    tab.post(last)
    tab.guess("1122")
    tab.post(next_vault)
    assert tab.rows == 1
