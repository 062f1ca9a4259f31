"""The settings for the database, the cache and the channel layer."""

from pathlib import Path
from typing import Any

import dj_database_url

PAGE_PATIENCE_SECONDS = 10
# A page gives up on a guess after five seconds, and must hear before then that it was not saved.
WRITER_PATIENCE_SECONDS = 4
REDIS_TIMEOUTS = {"socket_timeout": 2, "socket_connect_timeout": 2}


def database(url: str, folder: Path) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "crackvault.sqlite3",
            "OPTIONS": _sqlite_options(PAGE_PATIENCE_SECONDS),
            # Tests write from several threads, which SQLite's in-memory mode cannot do.
            "TEST": {"NAME": folder / "test.sqlite3"},
        }
    pool = {
        "min_size": 2,
        "max_size": 16,
        "timeout": PAGE_PATIENCE_SECONDS,
        # The pool doubles its pauses until this is up, so a long one would delay recovery.
        "reconnect_timeout": 3,
    }
    return {
        **dj_database_url.parse(url, conn_health_checks=True),
        "OPTIONS": {**_postgres_options(url, PAGE_PATIENCE_SECONDS), "pool": pool},
    }


def writer_options(url: str) -> dict[str, Any]:
    """The writer stays out of the pool, where forty sign-ins would keep it waiting."""
    if url:
        return _postgres_options(url, WRITER_PATIENCE_SECONDS)
    return _sqlite_options(WRITER_PATIENCE_SECONDS)


def cache(redis_url: str) -> dict[str, Any]:
    if not redis_url:
        return {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            "OPTIONS": {"MAX_ENTRIES": 100_000},
        }
    return {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        # Django would split a string at any comma in the password.
        "LOCATION": [redis_url],
        "KEY_PREFIX": "crackvault",
        "OPTIONS": REDIS_TIMEOUTS,
    }


def channel_layer(redis_url: str) -> dict[str, Any]:
    if not redis_url:
        return {"BACKEND": "config.channel_layer.LocalChannelLayer"}
    return {
        "BACKEND": "config.shared_layer.SharedChannelLayer",
        "CONFIG": {"address": redis_url, **REDIS_TIMEOUTS},
    }


def _sqlite_options(patience: int) -> dict[str, Any]:
    return {
        # A deferred transaction that reads and then writes fails at once on a busy database.
        "transaction_mode": "IMMEDIATE",
        "timeout": patience,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }


def _postgres_options(url: str, patience: int) -> dict[str, Any]:
    given = dj_database_url.parse(url).get("OPTIONS") or {}
    return {
        "connect_timeout": patience,
        # These notice a host that vanishes without closing its connections.
        "tcp_user_timeout": patience * 1000,
        "keepalives_idle": patience,
        "keepalives_interval": 1,
        **given,
        "options": f"-c lock_timeout={patience}s {given.get('options', '')}",
    }
