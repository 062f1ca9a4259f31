"""What the coach made of a round, once it was over."""

from django.db import models

from rooms.models.attempts import Attempt


class Reasoning(models.Model):
    """An attempt's `Tally`. It holds no gem, and outlasts the tries that it was made from."""

    attempt = models.OneToOneField(
        Attempt, models.CASCADE, primary_key=True, related_name="reasoning"
    )
    tries = models.PositiveSmallIntegerField()
    fitted = models.PositiveSmallIntegerField()
    tests = models.PositiveSmallIntegerField()
    strength = models.FloatField()
    slips = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"The reasoning of {self.attempt}"


class Debrief(models.Model):
    """A solve that the teacher can step through on the projector. The best has the lowest id."""

    attempt = models.OneToOneField(Attempt, models.CASCADE, related_name="debrief")
    slides = models.JSONField()
    position = models.PositiveSmallIntegerField(null=True)
    """The slide on the projector, if this solve is."""
    is_named = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"The debrief of {self.attempt}"
