"""Solo play. A card that has played has one open run, whose newest vault is being played."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import Card
from vault.engine import rules, scoring
from vault.engine.gems import from_digits, rows_from_text, rows_to_text
from vault.engine.play import Peek, Play
from vault.engine.state import Vault

# Viewing the start page stores nothing, so a card's first vault has a key that needs no row.
FIRST_KEY = "first"


class Mode(models.TextChoices):
    CLASSIC = "classic", _("Classic")
    TRICKY = "tricky", _("Tricky")


class Run(models.Model):
    card = models.ForeignKey(Card, models.CASCADE, related_name="runs")
    mode = models.CharField(max_length=8, choices=Mode, default=Mode.CLASSIC)
    score = models.PositiveIntegerField(default=0)
    cracked = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_open_run_per_card", fields=["card"], condition=models.Q(ended_at=None)
            )
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"


class SoloVault(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="vaults", db_index=False)
    number = models.PositiveIntegerField(default=1)
    key = models.CharField(max_length=16, default=FIRST_KEY)
    """Every move names the vault that it was meant for."""
    code = models.CharField(max_length=6)
    guesses = models.TextField(blank=True)
    """Separated by spaces."""
    peeked_slot = models.PositiveSmallIntegerField(null=True)
    peeked_after = models.PositiveSmallIntegerField(default=0)
    """How many tries came before the Peek."""

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_vault_per_number", fields=["run", "number"])
        ]

    def __str__(self) -> str:
        return f"Vault {self.number} of {self.run}"

    @property
    def state(self) -> Vault:
        guesses = rows_from_text(self.guesses)
        return Vault(rules.GAMES[self.run.mode], from_digits(self.code), guesses, self.peeked_slot)

    @state.setter
    def state(self, vault: Vault) -> None:
        if self.peeked_slot != vault.peeked_slot:
            self.peeked_slot, self.peeked_after = vault.peeked_slot, len(vault.guesses)
        self.guesses = rows_to_text(vault.guesses)

    @property
    def shown(self) -> Play:
        state = self.state
        peek = None if self.peeked_slot is None else Peek(self.peeked_slot, self.peeked_after)
        return Play(state.rules, state.guesses, state.code, peek=peek)

    @property
    def is_untouched(self) -> bool:
        """Nothing at all has happened in this vault's run."""
        return self.number == 1 and not self.guesses and self.peeked_slot is None

    @property
    def payout(self) -> scoring.Payout:
        """What cracking it paid, or would pay on the next try."""
        state = self.state
        return scoring.payout(
            len(state.guesses) + (not state.is_over),
            tricky=self.run.mode == Mode.TRICKY,
            cracked_before=self.number - 1,
            peeked=self.peeked_slot is not None,
        )
