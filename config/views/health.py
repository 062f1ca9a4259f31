from django.core.cache import cache
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts.models import User
from config import unavailable
from rooms.live import outages


@require_safe
def check(request: HttpRequest) -> HttpResponse:
    works = {"database": _database_works(), "redis": _redis_works()}
    if faults := [name for name, is_working in works.items() if not is_working]:
        return unavailable.answer("".join(f"{name} unavailable\n" for name in faults), "text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


def _database_works() -> bool:
    # A locked or full database can be read, so only the last failed write can tell of it.
    if outages.database.is_on:
        return False
    try:
        User.objects.exists()
    except Error as error:
        outages.database.begin(error)
        return False
    return True


def _redis_works() -> bool:
    try:
        cache.set("health", True)
    except outages.REDIS_ERRORS as error:
        outages.redis.begin(error)
        return False
    return True
