"""One school's data, with as many server processes and clients as a test wants."""

import asyncio
import re

from websockets.exceptions import WebSocketException

from tests.support.clients import Client, Student, Teacher
from tests.support.server import Server
from tests.support.services import PATIENCE

# No code of the Easy level repeats a colour, so these never win.
MISSES = [(1, 1, 2, 2), (3, 3, 4, 4), (5, 5, 6, 6)]


async def eventually(attempt):
    """The first true result of an async function."""
    async with asyncio.timeout(PATIENCE):
        while True:
            try:
                if result := await attempt():
                    return result
            except (OSError, WebSocketException):
                pass
            await asyncio.sleep(0.1)


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.settings = {"database_url": ""}
        self.servers = []
        self.clients = []

    def server(self, **settings):
        """Another process for the same data, not yet started."""
        server = Server(self.folder, **{**self.settings, **settings})
        server.log = self.folder / f"stderr-{server.port}.log"
        return server

    def start(self, **settings):
        server = self.server(**settings).start()
        self.servers.append(server)
        return server

    def client(self, server, kind=Client, *arguments):
        self.clients.append(kind(server.url, *arguments))
        return self.clients[-1]

    async def room(self, server, *students_servers, **settings):
        """A teacher on one server, and a student on each of the others, with a round begun."""
        await asyncio.to_thread(server.add_teacher, "rivera")
        teacher = await self.client(server, Teacher).sign_in("rivera")
        await teacher.start_room(**settings)
        students = [
            await self.client(each, Student, f"Pupil {number}").join(teacher.code)
            for number, each in enumerate(students_servers)
        ]
        await teacher.send("start")
        await asyncio.gather(*(student.await_round() for student in students))
        return teacher, *students

    async def health_becomes(self, server, text):
        monitor = self.client(server)

        async def has_become():
            return (await monitor.http.get("/healthz")).text == text

        await eventually(has_become)


def move(client, server):
    """As a proxy would. Cookies take no notice of the port."""
    client.url = client.http.base_url = server.url


def rows(html):
    return re.findall(r'data-copy="(\d+)"', html)
