import asyncio
from datetime import datetime
from functools import lru_cache, partial

from accounts.access import as_student
from accounts.devices import device_in
from accounts.models import Player
from rooms.live import commands, heartbeats, pushes, quotas
from rooms.live.announcer import announcer
from rooms.live.commands import Message
from rooms.live.consumers.base import TRY_AGAIN, RoomConsumer
from rooms.live.writer import writer
from rooms.models import Seat
from rooms.refusals import Refusal, Refused
from rooms.rules import traffic
from rooms.screens import seat_drawing, viewers
from rooms.screens.shapes import SeatScreen
from rooms.services import pairs
from rooms.services.action import Service
from rooms.services.guesses import Counted

# Any other refusal means that the page is out of date, so its screen is sent again.
GUESS_ERRORS = (Refusal.WRONG_LENGTH, Refusal.UNKNOWN_GEM, Refusal.NOT_SAVED)

# The event loop keeps only weak references to tasks.
_unsaved_absences: set[asyncio.Task[None]] = set()


@lru_cache(maxsize=1)
def _drawing_turn(loop: asyncio.AbstractEventLoop) -> asyncio.Lock:
    """A lock belongs to one event loop."""
    return asyncio.Lock()


class SeatConsumer(RoomConsumer):
    max_sockets = traffic.SOCKETS_PER_SEAT
    seat_id: int
    screen: SeatScreen | None = None
    page = ""
    """Empty until the page has said hello."""

    def admit(self, key: str) -> list[str] | None:
        self.holder = Player(as_student(self.user), device_in(self.scope["cookies"]))
        seat = Seat.objects.held_by(self.holder).filter(room__key=key).first()
        if seat is None:
            return None
        self.room_id, self.seat_id, self.last_page = seat.room_id, seat.pk, seat.page
        self.rate_limit_key = self.socket_limit_key = quotas.for_seat(seat.pk)
        return [pushes.seat_group(seat.pk), pushes.class_group(seat.room_id)]

    async def handle(self, message: Message, stamp: datetime) -> None:
        match message["type"]:
            case "guess" if self.page:
                await self._guess(message, stamp)
            case "answer" if self.page:
                await self._act(commands.read_answer(message, seat_id=self.seat_id, page=self.page))
            case "take_over" if self.page:
                await self._act(partial(pairs.take_over, seat_id=self.seat_id))
            case "play_alone" if self.page:
                await self._act(partial(pairs.split, seat_id=self.seat_id))
            case "absence" if self.page:
                await self._report_absence(message)
            case "beat":
                if self.page:
                    heartbeats.beat(self.seat_id, self.channel_name)
            case "hello":
                await self._hello(message)
            case kind if kind in commands.TEACHER_COMMANDS:
                raise Refused(Refusal.TEACHERS_ONLY)
            case _:
                raise Refused(Refusal.MALFORMED)

    async def _act(self, service: Service) -> None:
        self.charge_for_redraw()
        await writer.perform(self.room_id, service)
        await self.send_message("done")

    async def _report_absence(self, message: Message) -> None:
        """Returns once the report is in the writer's queue, without waiting for the commit.

        The report of the return is often next. If that waited its turn behind a busy writer, the
        tab rule's timer would get into the queue first, and put the child out.
        """
        service = commands.read_absence(message, seat_id=self.seat_id, page=self.page)
        self.charge_for_redraw()
        task = asyncio.create_task(self._save_absence(service, message))
        _unsaved_absences.add(task)
        task.add_done_callback(_unsaved_absences.discard)
        await asyncio.sleep(0)  # The task starts, so the report is queued before any later guess.

    async def _save_absence(self, service: Service, message: Message) -> None:
        try:
            await writer.perform(self.room_id, service)
        except Refused as refused:
            await self.refuse(refused.refusal)
        else:
            await self.send_message("noted", key=message["key"], serial=message["serial"])

    async def _hello(self, message: Message) -> None:
        service = commands.read_hello(message, seat_id=self.seat_id, holder=self.holder)
        self.charge_for_redraw()
        if message["page"] == self.last_page and not message["fresh"] and not self.page:
            # A reconnecting page changes nothing. Skipping the write helps when 1,000 reconnect.
            self.page = self.last_page
            heartbeats.beat(self.seat_id, self.channel_name)
            announcer.refresh(self.room_id, self.seat_id)
            return
        try:
            self.version = (await writer.perform(self.room_id, service)).version
        except Refused as refused:
            if refused.refusal == Refusal.ROOM_CLOSED:
                self.page = message["page"]
                announcer.refresh(self.room_id, self.seat_id)
            elif refused.refusal == Refusal.NOT_SAVED:
                await self.finish(TRY_AGAIN)  # The page reconnects, and says hello again.
            else:
                raise
            return
        self.page = message["page"]
        heartbeats.beat(self.seat_id, self.channel_name)

    async def _guess(self, message: Message, stamp: datetime) -> None:
        guess = commands.read_guess(
            message, room_id=self.room_id, seat_id=self.seat_id, page=self.page, at=stamp
        )
        outcome = await writer.guess(guess)
        if isinstance(outcome, Refusal):
            if outcome not in GUESS_ERRORS:
                self.charge_for_redraw()
                announcer.refresh(self.room_id, self.seat_id)
            raise Refused(outcome)
        self.version = outcome.version
        await self.send_message(
            "clue",
            round=guess.round_id,
            number=guess.number,
            **outcome.clue._asdict(),
            **self._add_row(outcome),
        )
        if outcome.is_last and self.screen:
            await self._show_screen(self.screen)

    def _add_row(self, counted: Counted) -> dict[str, str]:
        """The new row's HTML. If the page is out of date, it gets a whole screen instead."""
        guess, screen = counted.guess, self.screen
        is_next_row = (
            screen
            and screen["round"]
            and (screen["round"]["id"], len(screen["rows"])) == (guess.round_id, guess.number - 1)
        )
        if not screen or not is_next_row:
            self.screen = None
            announcer.refresh(self.room_id, self.seat_id)
            return {}
        self.screen = viewers.for_seat_after(screen, counted)
        return seat_drawing.draw_new_row(self.screen["rows"][-1], guess.number, counted.rules)

    async def refuse(self, refusal: Refusal) -> None:
        await super().refuse(refusal)
        if refusal == Refusal.SUPERSEDED:
            await self._close_as_superseded()

    async def next_push(self) -> Message:
        """A round's start or end brings every seat a screen at once.

        Letting one through at a time leaves the event loop free for other rooms' guesses. The wait
        is here because in a handler it would hold up this page's own guesses and reports.
        """
        push = await super().next_push()
        if push["type"] == "new.screen":
            async with _drawing_turn(asyncio.get_running_loop()):
                await asyncio.sleep(0)
        return push

    async def new_screen(self, event: Message) -> None:
        screen: SeatScreen = event["screen"]
        if not self.page or not self.is_open:
            return
        if event["version"] < self.version:
            # This screen was read before the latest guess, and would remove its row.
            announcer.refresh(self.room_id, self.seat_id)
            return
        self.version = event["version"]
        if screen["page"] != self.page and not screen["is_closed"]:
            await self._close_as_superseded()
            return
        await self._show_screen(screen)

    async def _show_screen(self, screen: SeatScreen) -> None:
        self.screen = screen
        await self.show({"seat": seat_drawing.draw_seat(screen)})
        if screen["is_closed"]:
            await self.finish()

    async def classmates_won(self, event: Message) -> None:
        wins = [(name, place) for seat_id, name, place in event["wins"] if seat_id != self.seat_id]
        shown = self.screen and self.screen["stage"] == "round" and self.screen["round"]
        if wins and shown and shown["id"] == event["round"]:
            await self.send_message("win", html=seat_drawing.draw_win(*wins[0], len(wins) - 1))

    async def disconnect(self, code: int) -> None:
        await super().disconnect(code)
        if self.page:
            heartbeats.stop(self.seat_id, self.channel_name)

    async def _close_as_superseded(self) -> None:
        await self.show({"seat": seat_drawing.draw_superseded()})
        await self.finish()
