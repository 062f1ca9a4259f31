import asyncio
import logging
import os
from importlib.metadata import version
from ipaddress import ip_address
from threading import Timer
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.services.invitations import invite_first_admin
from config import database, logs
from config.listening import listen
from config.locks import Lock, servers_lock
from config.proxy import BehindProxy
from config.threads import TidyThreads
from rooms.live import outages

logger = logging.getLogger(__name__)

EXIT_SECONDS = 3


class Command(BaseCommand):
    help = "Serve the game to the local network."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="0.0.0.0", help="default: every IPv4 interface")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        # Imported here so that `crackvault help` does not install a reactor.
        from config import daphne
        from config.asgi import application
        from config.timers import start_timers

        logs.print_routine_lines()
        listener = listen(host, port)
        self.reach_redis()
        with database.turn():
            running = servers_lock()
            has_company = self.take_place(running)
            database.upgrade(is_alone=not has_company)
            token = invite_first_admin(now=timezone.now(), keep_earlier=has_company)
        connection.close()

        def on_start() -> None:
            asyncio.get_running_loop().set_default_executor(TidyThreads())
            start_timers()
            address = listener.getsockname()
            self.greet(address[0], address[1], token)

        logger.info(
            "Starting version %s on %s port %d, with %s%s",
            version("crackvault"),
            *listener.getsockname()[:2],
            connection.display_name,
            " and Redis" if settings.REDIS_URL else "",
        )
        running.keep()
        daphne.run(BehindProxy(application), listener, on_start=on_start)
        logger.info("Stopped")
        # A page's thread may be waiting on the event loop, which is gone, and Python would wait
        # for that thread for ever.
        last_resort = Timer(EXIT_SECONDS, os._exit, [0])
        last_resort.daemon = True
        last_resort.start()

    def reach_redis(self) -> None:
        # The last two are how redis-py refuses an option in the address.
        faults: tuple[type[Exception], ...] = (*outages.REDIS_ERRORS, TypeError, ValueError)
        try:
            cache.set("health", True)
        except faults as error:
            raise CommandError(
                f"Cannot use Redis at CRACKVAULT_REDIS_URL ({outages.reason(error)})."
            ) from error

    def take_place(self, running: Lock) -> bool:
        """Whether other servers are running on this data. Only servers with Redis share it."""
        is_alone = running.take()
        if not settings.REDIS_URL and is_alone:
            return False
        running.release()
        if not settings.REDIS_URL or not running.take(shared=True):
            raise CommandError(
                f"Another server is already running on the data in {database.place()}. Stop it "
                "first. To run several, give every one of them the same CRACKVAULT_REDIS_URL."
            )
        return not is_alone

    def greet(self, host: str, port: int, token: str | None) -> None:
        if ip_address(host).is_unspecified:
            host = next(iter(settings.LAN_ADDRESSES), "127.0.0.1")
        site = settings.SITE_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
        lines = [_("Crack the Vault is running. Press Ctrl+C to stop it."), ""]
        if ip_address(host).is_loopback and not settings.SITE_URL:
            lines.append(_("Only this computer can reach it, at %(site)s/") % {"site": site})
        else:
            lines.append(_("Students go to %(site)s/") % {"site": site})
        lines.append(_("Data is kept in %(folder)s") % {"folder": database.place()})
        if token:
            link = site + reverse("accounts:welcome", args=[token])
            lines += ["", _("To create the first teacher, open this one-time link:"), link]
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
