"""The event loop's spare threads."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections

P = ParamSpec("P")
T = TypeVar("T")


class TidyThreads(ThreadPoolExecutor):
    """Connects past the pool, and closes any connection that a job leaves open.

    Django draws error pages on these threads, where no request's end closes their connection, so
    it would outlive a restart of PostgreSQL. And the request holds one of the pool's meanwhile: a
    crowd of them would have them all, each waiting for one more.
    """

    def __init__(self) -> None:
        super().__init__(max_workers=8, thread_name_prefix="spare", initializer=_leave_the_pool)

    def submit(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        def tidily() -> T:
            try:
                return job(*args, **kwargs)
            finally:
                connections.close_all()

        return super().submit(tidily)


def _leave_the_pool() -> None:
    own = connections[DEFAULT_DB_ALIAS]
    options = {**own.settings_dict["OPTIONS"]}
    options.pop("pool", None)
    own.settings_dict = {**own.settings_dict, "OPTIONS": options}
