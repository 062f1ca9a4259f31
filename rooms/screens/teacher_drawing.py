"""The board and the control page as HTML, in the active language.

A screen is a frame with named parts. An artist remembers what its page has, and hands over only
the parts that changed, or the whole screen when the frame did.
"""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from accounts.address import qr_code
from rooms.forms import SetupForm
from rooms.models import Level
from rooms.models.setup import RULES
from rooms.rules.limits import MAX_SEATS
from rooms.screens.shapes import Board, Solve, TeacherScreen, Tile
from vault.coach import sentences
from vault.coach.pages import Dots
from vault.drawing import cached_per_language, draw_clue, draw_row
from vault.engine.findings import Certain
from vault.engine.objections import Objection

# The most tiles for each number of columns, chosen to keep tiles wide on a projector.
COLUMNS = ((2, 2), (3, 3), (4, 2), (6, 3), (12, 4), (20, 5), (24, 6), (35, 7), (MAX_SEATS, 8))
# With this many students still playing or fewer, the board names them.
NAMED_WAIT = 3
# Names are escaped, so none can pass for a marker.
MARKER = re.compile(r"<!--part ([\w-]+)-->")


class TeacherArtist:
    name: str
    """The frame's element id, and its folder of templates."""

    def __init__(self, address: str | None) -> None:
        self.address = address
        self._frame = ""
        self._parts: dict[str, str] = {}
        self._shells: dict[int, tuple[object, str]] = {}

    def draw(self, screen: TeacherScreen) -> SafeString:
        tiles = {tile["seat"]: tile for tile in screen["board"]["tiles"]}
        return SafeString(self.redraw(screen, tiles)[self.name])

    def redraw(self, screen: TeacherScreen, tiles: Mapping[int, Tile]) -> dict[str, str]:
        context = _context(screen, tiles, self.address)
        frame = render_to_string(f"rooms/{self.name}/_frame.html", context)
        changed: dict[str, str] = {}
        for part in MARKER.findall(frame):
            if part.startswith("tile-"):
                changed |= self._redraw_tile(screen, tiles[int(part.removeprefix("tile-"))])
            else:
                changed |= self._keep(part, render_to_string(self._templates(part), context))
        if frame == self._frame:
            return changed
        self._frame = frame
        return {self.name: MARKER.sub(lambda marker: self._parts[marker[1]], frame)}

    def redraw_tries(
        self, screen: TeacherScreen, tiles: Mapping[int, Tile], seats: Collection[int]
    ) -> dict[str, str]:
        """When nothing has changed but that these seats have new tries."""
        changed: dict[str, str] = {}
        for seat in seats:
            changed |= self._redraw_tile(screen, tiles[seat])
        if any(tiles[seat]["status"] != "playing" for seat in seats):
            context = _context(screen, tiles, self.address)
            changed |= self._keep("news", render_to_string(self._templates("news"), context))
        return changed

    def _redraw_tile(self, screen: TeacherScreen, tile: Tile) -> dict[str, str]:
        """Most tries change only the lights and their count, which go into a kept shell."""
        seat, context = tile["seat"], _tile_context(screen, tile) | {"clues": None}
        if seat not in self._shells or self._shells[seat][0] != context:
            self._shells[seat] = context, render_to_string(f"rooms/{self.name}/_tile.html", context)
        html = self._shells[seat][1].replace("<!--count-->", str(len(tile["clues"])))
        html = html.replace("<!--columns-->", _columns(tile, RULES[_level(screen["board"])].slots))
        return self._keep(f"tile-{seat}", html)

    def _keep(self, part: str, html: str) -> dict[str, str]:
        is_new = self._parts.get(part) != html
        self._parts[part] = html
        return {part: html} if is_new else {}

    def _templates(self, part: str) -> list[str]:
        return [f"rooms/{self.name}/_{part}.html", f"rooms/teacher/_{part}.html"]


class BoardArtist(TeacherArtist):
    name = "board"


class ControlArtist(TeacherArtist):
    name = "control"


def _context(
    screen: TeacherScreen, tiles: Mapping[int, Tile], address: str | None
) -> dict[str, Any]:
    board, reveal = screen["board"], screen["reveal"]
    private = {entry["seat"]: entry for entry in screen["private"] or []}
    own_codes = dict(reveal["own"]) if reveal else {}
    seats: list[dict[str, Any]] = [
        {**tile, "private": private.get(seat), "code": own_codes.get(seat)}
        for seat, tile in tiles.items()
    ]
    present = [seat for seat in seats if seat["status"] != "removed"]
    playing = [seat for seat in present if seat["status"] == "playing"]
    out = [seat for seat in present if seat["status"] == "out"]
    link = address and address + reverse("rooms:join_by_link", args=[board["key"]])
    dealt = len(board["tile_order"])
    return {
        **board,
        "reveal": reveal,
        "solve": reveal and reveal["solve"] and _solve_context(reveal["solve"], board),
        "level": Level(_level(board)).label,
        "rules": RULES[_level(board)],
        "max_seats": MAX_SEATS,
        "seats": present,
        "removed": [seat for seat in seats if seat["status"] == "removed"],
        "late": [
            seat for seat in present if seat["status"] == "waiting" and not seat["is_offline"]
        ],
        "out": out,
        "waiting_for": playing + out if len(playing) <= min(NAMED_WAIT, dealt // 2) else [],
        "finishers": sorted((seat for seat in present if seat["place"]), key=lambda s: s["place"]),
        "columns": next((columns for most, columns in COLUMNS if dealt <= most), COLUMNS[-1][1]),
        "settings": _settings(tuple(board["setup"].items()), board["is_demo"]),
        "address": address and address.removeprefix("http://") + reverse("rooms:join").rstrip("/"),
        "link": link,
        "qr": link and _qr_code(link),
    }


def _solve_context(solve: Solve, board: Board) -> dict[str, Any]:
    slide, slots = solve["slide"], RULES[_level(board)].slots
    left = slide["codes_after" if slide["is_answered"] else "codes_before"]
    return {
        **solve,
        **slide,
        "rows": [draw_row(**row, slots=slots, can_copy=False) for row in solve["rows"]],
        "certain": Certain(*slide["certain"]),
        "why_not": slide["objection"] and sentences.why_not(Objection(*slide["objection"])),
        "dots": Dots(slide["codes_before"], left),
        "codes_left": sentences.codes_left(left),
    }


def _tile_context(screen: TeacherScreen, tile: Tile) -> dict[str, Any]:
    board = screen["board"]
    private = next(
        (entry for entry in screen["private"] or [] if entry["seat"] == tile["seat"]), None
    )
    return {**tile, "private": private, "stage": board["stage"], "rules": RULES[_level(board)]}


def _level(board: Board) -> str:
    level: str = board["round"]["level"] if board["round"] else board["setup"]["level"]
    return level


def _columns(tile: Tile, slots: int) -> str:
    return "".join(_column(exact, misplaced, slots) for exact, misplaced in tile["clues"])


@cached_per_language
def _column(exact: int, misplaced: int, slots: int) -> str:
    clue = draw_clue(exact, misplaced, slots)
    return f'<li data-exact="{exact:d}" data-misplaced="{misplaced:d}">{clue}</li>'


@cached_per_language
def _settings(setup: tuple[tuple[str, Any], ...], is_demo: bool) -> SafeString:
    form = SetupForm(initial=dict(setup), label_suffix="", use_required_attribute=False)
    form.fields["tab_rule"].disabled = is_demo
    return render_to_string("rooms/teacher/_setup_fields.html", {"form": form})


_qr_code = lru_cache(maxsize=128)(qr_code)
