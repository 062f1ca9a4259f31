"""Children and boards that follow `connection.js` and `seat.js`, on links that keep breaking."""

import asyncio
import re
import time
from collections import deque
from itertools import permutations
from random import Random

from websockets.exceptions import ConnectionClosed, InvalidHandshake

from tests.support.clients import Student, Teacher, attribute
from tests.support.polling import Closed
from tools.soak.record import Away, Fault, Sent, clue_for

ROWS = ["".join(row) for row in permutations("123456", 4)]
TRIES = 10
FINISHED = TRIES + 1
ROUND_OVER_SCENES = ("results", "platform")
FINISHED_SCENES = ("cracked", "spent", *ROUND_OVER_SCENES)

# The chances of each, for one guess.
DROP_CHANCE = 1 / 200
ABSENCE_CHANCE = 1 / 200
# Ten of the longest stay under every limit of the tab rule.
ABSENCE_MS = range(20, 400)
# For one connection, and for one absence or press.
EARLY_DROP_CHANCE = 1 / 10
# For one round. A child who aims to win does so on one of the last two tries.
WIN_CHANCE = 1 / 4

PATIENCE_SECONDS = 300
LAST_CLOSE_CODES = (4403, 4410)
# After these the child or the teacher presses again.
PASSING_REFUSALS = ("not_saved", "too_fast")
DROP = {"type": "drop"}


class Dropped(Exception):
    pass


LINK_ERRORS = (Dropped, Closed, ConnectionClosed, InvalidHandshake, OSError, EOFError)


class Page:
    """Mixed into a client. A subclass has `on_open`, `on_message` and `state`."""

    def prepare(self, record, seed):
        self.record = record
        # Apart, so that the number of reconnections does not change what is played.
        self.rng, self.link_rng = Random(f"{seed} play"), Random(f"{seed} link")
        self.outgoing = None
        self.changed = asyncio.Event()
        return self

    async def stay_connected(self, server_is_up, is_over):
        self.failures = 0
        # A task group swallows a cancellation that arrives together with its link's error.
        while not is_over.is_set():
            # While the server is down, its port is not ours to connect to.
            await server_is_up.wait()
            try:
                await self._use_one_link()
            except* LINK_ERRORS as errors:
                for error in errors.exceptions:
                    if (code := _close_code(error)) in LAST_CLOSE_CODES:
                        raise Fault(f"{self.state}: closed for good with {code}") from None
            finally:
                self.outgoing = None
                self._abort()
            longest = min(2, 0.25 * 2 ** min(self.failures, 3))
            self.failures += 1
            await asyncio.sleep(longest * self.link_rng.uniform(0.5, 1))

    async def _use_one_link(self):
        await self.open(self.path)
        self.outgoing = asyncio.Queue()
        self.on_open()
        if self.link_rng.random() < EARLY_DROP_CHANCE:
            self.drop_within(0.2)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._write())
            tasks.create_task(self._read())

    async def _write(self):
        while (message := await self.outgoing.get()) is not DROP:
            fields = dict(message)
            await self.send(fields.pop("type"), **fields)
            self.on_sent(message)
        self.record.counts["dropped links"] += 1
        self._abort()
        raise Dropped

    async def _read(self):
        while True:
            self.on_message(await self.receive())
            self.failures = 0
            self.changed.set()

    def on_sent(self, message):
        pass

    def _abort(self):
        """With no goodbye, and without reading what has arrived."""
        if self.socket and self.is_polling:
            self.socket.polling.cancel()
            for *_, writer in self.socket.idle:
                writer.transport.abort()
        elif self.socket:
            self.socket.transport.abort()

    def queue(self, message):
        """Returns whether there was a link to send it on."""
        if self.outgoing:
            self.outgoing.put_nowait(message)
        return self.outgoing is not None

    def drop_within(self, seconds):
        delay = self.link_rng.uniform(0, seconds)
        asyncio.get_running_loop().call_later(delay, self.queue, DROP)

    async def wait_for(self, what, condition):
        if condition():
            return
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not condition():
                    self.changed.clear()
                    await self.changed.wait()
        except TimeoutError:
            raise Fault(f"{self.state}: waited {PATIENCE_SECONDS} s for {what}") from None


def _close_code(error):
    if isinstance(error, ConnectionClosed):
        return error.rcvd and error.rcvd.code
    return error.code if isinstance(error, Closed) else None


class Child(Page, Student):
    round = seat = next_try = 0
    scene = pending = None
    is_fresh = True

    def __init__(self, url, name):
        super().__init__(url, name)
        self.unnoted = {}
        """By key, each absence's newest report and its entry in the record."""
        self.unanswered = deque()
        """What this link has sent. Replies keep their order, and a refusal names no guess."""

    @property
    def state(self):
        return f"Round {self.round}, seat {self.seat}, on {self.scene!r} at try {self.next_try}"

    @property
    def guesses(self):
        return self.record.guesses[self.round, self.seat]

    async def play(self, round_id):
        await self.wait_for("the round", lambda: (self.round, self.scene) == (round_id, "playing"))
        await asyncio.sleep(self.runs_from - time.time() + 0.01)
        wins_from = self.rng.choice((9, 10)) if self.rng.random() < WIN_CHANCE else FINISHED
        for number in range(1, TRIES + 1):
            if self.rng.random() < ABSENCE_CHANCE:
                await self._look_away()
            gems = self.rng.choice(ROWS)
            await self._guess(number, self._row_that_fits() if number >= wins_from else gems)
            if self.next_try == FINISHED:
                break

    async def see_results(self):
        await self.wait_for("the results", lambda: self.scene in ROUND_OVER_SCENES)

    def _row_that_fits(self):
        told = [sent for sent in self.guesses if sent.clue]
        for row in ROWS:
            if all(clue_for(row, sent.gems) == sent.clue for sent in told):
                return row
        raise Fault(f"{self.state}: no code fits {told}")

    async def _guess(self, number, gems):
        sent = Sent(gems)
        self.guesses.append(sent)
        drop = self.rng.random() < DROP_CHANCE and self.rng.choice(("before", "after", "soon"))
        while True:
            await self.wait_for(
                "a reply",
                lambda: sent.is_acknowledged or (not self.pending and self.scene == "playing"),
            )
            if sent.is_acknowledged:
                break
            if drop == "before":
                self.queue(DROP)
            row = [int(gem) for gem in gems]
            self.pending = {"type": "guess", "round": self.round, "number": number, "gems": row}
            self._send_pending()
            if drop == "after":
                self.queue(DROP)
            elif drop == "soon":
                self.drop_within(0.3)
            drop = None
        await self.wait_for("its row", lambda: self.next_try > number)

    async def _look_away(self):
        """Reports the length that was meant, since on a busy machine a sleep can overrun."""
        where, ms = self.rng.choice(("hidden", "unfocused")), self.rng.choice(ABSENCE_MS)
        away = Away(time.time())
        self.record.absences[self.round, self.seat].append(away)
        self.record.counts["absences"] += 1
        report = {
            "type": "absence",
            "round": self.round,
            "arming": self.arming,
            "key": f"{self.rng.getrandbits(64):016x}",
            "unfocused_ms": 0,
            "hidden_ms": 0,
            "unloaded_ms": 0,
        }
        self._report({**report, "serial": 1, "where": where}, away)
        if self.rng.random() < EARLY_DROP_CHANCE:
            self.drop_within(ms / 1000)
        await asyncio.sleep(ms / 1000)
        self._report({**report, "serial": 2, "where": "back", f"{where}_ms": ms}, away)

    def _report(self, report, away):
        self.unnoted[report["key"]] = report, away
        self._ask(report)

    def _ask(self, message):
        if self.queue(message):
            self.unanswered.append(message)

    def _send_pending(self):
        for report, _ in self.unnoted.values():
            self._ask(report)
        if self.pending:
            self._ask(self.pending)

    def on_open(self):
        self.unanswered.clear()
        self.queue({"type": "hello", "page": self.page, "fresh": self.is_fresh})
        self.record.counts["resends"] += self.pending is not None
        self._send_pending()

    def on_sent(self, message):
        if message.get("where") == "back" and message["key"] in self.unnoted:
            self.unnoted[message["key"]][1].reported_at = time.time()

    def on_message(self, message):
        match message["type"]:
            case "show":
                self._on_screen(message["parts"]["seat"])
            case "clue":
                self._on_clue(message, self.unanswered.popleft())
            case "noted":
                self._on_noted(self.unanswered.popleft())
            case "refused":
                self._on_refusal(message["reason"])

    def _on_screen(self, html):
        self.is_fresh = False
        self.scene = attribute(html, "scene")
        if self.scene == "playing":
            shown = int(attribute(html, "round")), int(attribute(html, "try"))
            if shown < (self.round, self.next_try):
                raise Fault(f"{self.state}: the screen went back to round and try {shown}")
            self.round, self.next_try = shown
            self.seat = int(attribute(html, "owner").removeprefix("seat-"))
            self.arming = int(attribute(html, "arming"))
            self.runs_from = int(attribute(html, "runs-from")) / 1000
        elif self.scene in FINISHED_SCENES:
            self.next_try = FINISHED
        elif self.scene not in ("lobby", "out"):
            raise Fault(f"{self.state}: nothing that was done leads to this screen")
        if self.round:
            # A page forgets a guess once a screen has its row, so that too is a promise.
            for sent in self.guesses[: self.next_try - 1]:
                self.record.acknowledge(sent)
        if self.pending and (self.scene != "playing" or self.pending["number"] != self.next_try):
            self.pending = None

    def _on_clue(self, message, asked):
        if (message["round"], message["number"]) != (asked["round"], asked.get("number")):
            raise Fault(f"{self.state}: {asked} was answered by {message}")
        sent = self._sent(asked)
        if sent.clue:
            raise Fault(f"{self.state}: {asked} was counted twice")
        sent.clue = message["exact"], message["misplaced"]
        self.record.acknowledge(sent)
        self.pending = None
        if "html" in message and (asked["round"], asked["number"]) == (self.round, self.next_try):
            self.next_try = FINISHED if message["exact"] == len(sent.gems) else self.next_try + 1

    def _on_noted(self, asked):
        report, away = self.unnoted.get(asked["key"], (None, None))
        if report is asked:
            del self.unnoted[asked["key"]]
            if report["where"] == "back":
                away.noted_at = time.time()

    def _on_refusal(self, reason):
        asked = self.unanswered.popleft() if self.unanswered else None
        if reason == "already_counted":
            self.record.counts["already counted"] += 1
            self.record.acknowledge(self._sent(asked))
        elif reason in PASSING_REFUSALS:
            self.record.counts[f"refused as {reason}"] += 1
            self.pending = None
        else:
            raise Fault(f"{self.state}: {asked} was refused as {reason}")

    def _sent(self, guess):
        return self.record.guesses[guess["round"], self.seat][guess["number"] - 1]


class Board(Page, Teacher):
    button = pending = None
    was_resent = False

    @property
    def state(self):
        return f"The board of room {self.code}, offering {self.button!r}"

    async def press(self, command):
        self.pending, self.was_resent = {"type": command}, False
        self.queue(self.pending)
        if self.rng.random() < EARLY_DROP_CHANCE:
            self.drop_within(0.3)
        await self.wait_for(f"a reply to {command}", lambda: not self.pending)

    async def see_button(self, button):
        await self.wait_for(button, lambda: self.button == button)

    def on_open(self):
        """As a teacher would, presses again when the page cannot say whether it went through."""
        if self.pending:
            self.was_resent = True
            self.queue(self.pending)

    def on_message(self, message):
        match message["type"], message.get("reason"):
            case "show", _:
                for html in message["parts"].values():
                    if found := re.search(r'id="(start|end-round|next-round|play-again)"', html):
                        self.button = found[1]
            case "done", _:
                self.pending = None
            case "refused", "round_running" | "not_now" if self.was_resent:
                self.pending = None
            case "refused", reason if reason in PASSING_REFUSALS:
                self.on_open()
            case "refused", reason:
                raise Fault(f"{self.state}: {self.pending} was refused as {reason}")
