from datetime import datetime
from typing import Any

from accounts.access import as_student
from accounts.devices import device_in
from accounts.models import Player
from rooms import commands
from rooms.commands import Message
from rooms.consumers.base import TRY_AGAIN, RoomConsumer
from rooms.live import heartbeats, pushes, quotas
from rooms.live.writer import writer
from rooms.models import Seat
from rooms.refusals import Refusal, Refused
from rooms.rules import traffic
from rooms.screens import seat_drawing, viewers
from rooms.screens.shapes import SeatScreen
from rooms.services.guesses import Counted

# These are faults of the guess alone. Any other refusal shows that the page is behind.
GUESS_FAULTS = (Refusal.WRONG_LENGTH, Refusal.UNKNOWN_GEM, Refusal.NOT_SAVED)


class SeatConsumer(RoomConsumer):
    most_sockets = traffic.SOCKETS_PER_SEAT
    seat_id: int
    screen: SeatScreen | None = None
    page = ""
    """Empty until the page has said hello."""

    def admit(self, key: str) -> list[str] | None:
        scope: Any = self.scope
        self.holder = Player(as_student(self.user), device_in(scope["cookies"]))
        seat = Seat.objects.held_by(self.holder).filter(room__key=key).first()
        if seat is None:
            return None
        self.room_id, self.seat_id, self.last_page = seat.room_id, seat.pk, seat.page
        self.sender = self.owner = quotas.for_seat(seat.pk)
        return [pushes.seat_group(seat.pk), pushes.class_group(seat.room_id)]

    async def handle(self, message: Message, stamp: datetime) -> None:
        match message["type"]:
            case "guess" if self.page:
                await self._guess(message, stamp)
            case "absence" if self.page:
                service = commands.read_absence(message, seat_id=self.seat_id, page=self.page)
                self.charge_for_redraw()
                await writer.perform(self.room_id, service)
                await self.tell("noted", key=message["key"], serial=message["serial"])
            case "beat":
                if self.page:
                    heartbeats.beat(self.seat_id, self.channel_name)
            case "hello":
                await self._hello(message)
            case kind if kind in commands.TEACHER_COMMANDS:
                raise Refused(Refusal.TEACHERS_ONLY)
            case _:
                raise Refused(Refusal.MALFORMED)

    async def _hello(self, message: Message) -> None:
        service = commands.read_hello(message, seat_id=self.seat_id, holder=self.holder)
        self.charge_for_redraw()
        if message["page"] == self.last_page and not message["fresh"] and not self.page:
            # The same page after a break has nothing to store, and a school comes back at once.
            self.page = self.last_page
            heartbeats.beat(self.seat_id, self.channel_name)
            writer.refresh(self.room_id, self.seat_id)
            return
        try:
            self.version = (await writer.perform(self.room_id, service)).version
        except Refused as refused:
            if refused.refusal == Refusal.ROOM_CLOSED:
                self.page = message["page"]
                writer.refresh(self.room_id, self.seat_id)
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
            if outcome not in GUESS_FAULTS:
                self.charge_for_redraw()
                writer.refresh(self.room_id, self.seat_id)
            raise Refused(outcome)
        self.version = outcome.version
        await self.tell(
            "clue",
            round=guess.round_id,
            number=guess.number,
            **outcome.clue._asdict(),
            **self._add_row(outcome),
        )
        if outcome.is_last and self.screen:
            await self._show_screen(self.screen)

    def _add_row(self, counted: Counted) -> dict[str, str]:
        """The new row, drawn. Nothing where a whole screen must follow instead."""
        guess, screen = counted.guess, self.screen
        is_next_row = (
            screen
            and screen["round"]
            and (screen["round"]["id"], len(screen["rows"])) == (guess.round_id, guess.number - 1)
        )
        if not screen or not is_next_row:
            self.screen = None
            writer.refresh(self.room_id, self.seat_id)
            return {}
        self.screen = viewers.for_seat_after(screen, counted)
        return seat_drawing.draw_new_row(self.screen["rows"][-1], guess.number, counted.rules)

    async def refuse(self, refusal: Refusal) -> None:
        await super().refuse(refusal)
        if refusal == Refusal.SUPERSEDED:
            await self._step_aside()

    async def new_screen(self, event: Message) -> None:
        screen: SeatScreen = event["screen"]
        if not self.page or not self.is_open:
            return
        if event["version"] < self.version:
            # It was drawn before our last try, and would take that row off the page.
            writer.refresh(self.room_id, self.seat_id)
            return
        self.version = event["version"]
        if screen["page"] != self.page and not screen["is_closed"]:
            await self._step_aside()
            return
        await self._show_screen(screen)

    async def _show_screen(self, screen: SeatScreen) -> None:
        self.screen = screen
        await self.show({"seat": seat_drawing.draw_seat(screen)})
        if screen["is_closed"]:
            await self.finish()

    async def classmate_won(self, event: Message) -> None:
        if self.page and event["seat"] != self.seat_id:
            await self.tell("win", html=seat_drawing.draw_win(event["name"], event["place"]))

    def let_go(self) -> None:
        super().let_go()
        if self.page:
            heartbeats.stop(self.seat_id, self.channel_name)

    async def _step_aside(self) -> None:
        await self.show({"seat": seat_drawing.draw_superseded()})
        await self.finish()
