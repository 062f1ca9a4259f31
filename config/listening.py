"""Opens the server's port."""

import errno
import os
import socket

from django.core.management import CommandError

# daphne's default of 50 turns away part of a class that reconnects at once.
BACKLOG = 2048


def listen(host: str, port: int) -> socket.socket:
    """A listening socket, or a CommandError of one line."""
    if not 0 <= port <= 65535:
        raise CommandError(f"There is no port {port}. Choose one from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is already in use. Stop the program that has it, or choose another: "
                f'crackvault serve --port {port + 1}, or make run ARGS="--port {port + 1}".'
            ) from error
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise CommandError(f"Cannot listen on {host}, port {port} ({reason}).") from error
    listener.setblocking(False)
    return listener
