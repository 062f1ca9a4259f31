from django.db import models

from accounts.models.users import Role, User


class Invitation(models.Model):
    """A one-time link that creates a teacher's account, or resets one. Using it deletes it."""

    token_hash = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=8, choices=Role)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    """Whose password it resets."""
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.get_role_display()
