"""The HTTP fallback's client, in the shape of a `websockets` connection.

It speaks HTTP itself, because httpx would cost the load tests more than the server does.
"""

import asyncio
import json
from contextlib import suppress
from itertools import cycle
from urllib.parse import quote, urlsplit


class Closed(Exception):
    def __init__(self, *, code=None, status=None):
        super().__init__(f"close code {code}, HTTP status {status}")
        self.code, self.status = code, status


class PollingSocket:
    def __init__(self, urls, path, cookie):
        self.hosts = cycle([urlsplit(url).netloc for url in urls])
        self.target = f"/poll{path}"
        self.cookie = cookie
        self.idle = []
        self.sent = self.heard = 0
        self.inbox = asyncio.Queue()
        self.posting = asyncio.Lock()
        self.polling = None

    async def open(self, *, listens=True):
        self.target += f"?link={quote((await self.ask({}))['link'])}"
        if listens:
            self.polling = asyncio.create_task(self._poll())
        return self

    async def ask(self, request):
        """The answer to one request, which may be raw bytes. Raises Closed for any refusal."""
        host = next(self.hosts)
        body = request if isinstance(request, bytes) else json.dumps(request).encode()
        reader, writer = await self._connection(host)
        try:
            head = (
                f"POST {self.target} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n"
                f"Cookie: {self.cookie}\r\nContent-Length: {len(body)}\r\n\r\n"
            )
            writer.write(head.encode() + body)
            first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = dict(line.lower().split(": ", 1) for line in lines)
            answer = await reader.readexactly(int(headers.get("content-length", 0)))
        except BaseException:
            writer.close()
            raise
        self.idle.append((host, reader, writer))
        if (status := int(first.split()[1])) >= 300:
            raise Closed(status=status)
        return json.loads(answer or "{}")

    async def _connection(self, host):
        for entry in self.idle:
            if entry[0] == host and not entry[1].at_eof():
                self.idle.remove(entry)
                return entry[1:]
        return await asyncio.open_connection(*host.split(":"))

    async def _poll(self):
        try:
            while True:
                news = await self.ask({"heard": self.heard, "wait": True})
                self.heard += len(news["messages"])
                for message in news["messages"]:
                    self.inbox.put_nowait(json.dumps(message))
                if news["closed"]:
                    raise Closed(code=news["closed"])
        except (Closed, OSError, EOFError) as error:
            self.inbox.put_nowait(error)

    async def send(self, text):
        async with self.posting:
            await self.ask({"sent": self.sent, "messages": [text]})
            self.sent += 1

    async def recv(self):
        if isinstance(received := await self.inbox.get(), Exception):
            raise received
        return received

    async def close(self):
        if self.polling:
            self.polling.cancel()
        with suppress(Closed, OSError, EOFError):
            await self.ask({"close": True})
        for _, _, writer in self.idle:
            writer.close()
        self.idle.clear()
