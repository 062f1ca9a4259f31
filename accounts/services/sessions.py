from collections.abc import Iterable

from django.db.models import F

from accounts.models import User


def sign_out_everywhere(user_ids: Iterable[int]) -> None:
    User.objects.filter(pk__in=user_ids).update(sign_outs=F("sign_outs") + 1)
