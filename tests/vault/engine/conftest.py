import pytest

from vault.engine.rules import GAMES


@pytest.fixture(params=GAMES, scope="module")
def rules(request):
    return GAMES[request.param]
