"""A browser tab on the start page, which posts what its own copy of the page says."""

import re

from django.test import Client

from vault.models import SoloVault

HTMX = {"HX-Request": "true"}


class Tab:
    def __init__(self, client=None, path="/"):
        self.client, self.path = client or Client(), path
        self.reload()

    def reload(self):
        self.page = self.client.get(self.path).text

    def form(self, move, gems=""):
        fields = dict(re.findall(r'name="(key|number)" value="(\w+)"', self.page))
        return {**fields, "move": move, "gems": gems}

    def post(self, form):
        response = self.client.post(self.path, form, headers=HTMX)
        assert response.status_code == 200
        self.page = response.text
        return form

    def press(self, move):
        return self.post(self.form(move))

    def guess(self, gems):
        return self.post(self.form("guess", gems))

    @property
    def rows(self):
        return self.page.count("data-exact=")

    @property
    def vault(self):
        return SoloVault.objects.latest("pk")

    def miss(self, times=1):
        """Never the code: it has a colour twice, or in Tricky differs where no Peek can be."""
        for _ in range(times):
            vault = SoloVault.objects.filter(run__ended_at=None).order_by("pk").last()
            gems = ["1", "1", "2", "2"]
            if vault:
                slot = 1 if vault.peeked_slot == 0 else 0
                gems = list(vault.code)
                gems[slot] = str(int(gems[slot]) % 6 + 1)
            form = self.guess("".join(gems))
        return form

    def crack(self):
        """On the second try, since a card's first code is drawn with its first move."""
        self.miss()
        form = self.guess(self.vault.code)
        self.ending = self.page
        self.press("next")
        return form
