"""The start page."""

from random import SystemRandom
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from accounts.access import player_of
from accounts.devices import needs_device
from accounts.models import Card, Player
from accounts.ranks import Rank
from accounts.services.cards import title_to_celebrate
from vault.drawing import Pad
from vault.engine import scoring
from vault.forms import CAUGHT_UP, PROBLEMS, MoveForm
from vault.models import Mode, Run, SoloVault
from vault.services import solo
from vault.services.solo import Turn


@require_http_methods(["GET", "HEAD", "POST"])
@needs_device
def start_page(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    form = MoveForm(request.POST if request.method == "POST" else None)
    turn = _take_turn(player, form) if form.is_valid() else None
    is_fragment = "HX-Request" in request.headers
    if request.method == "POST" and not is_fragment:
        return redirect("home")
    card = Card.objects.of(player).first()
    turn = turn or Turn(
        solo.current_vault(card) or SoloVault(run=Run()), was_stale=bool(form.errors)
    )
    template = "vault/_solo.html" if is_fragment else "vault/solo.html"
    return render(request, template, _context(turn, card))


def _take_turn(player: Player, form: MoveForm) -> Turn | None:
    """None for a move that changes nothing and only asks for the vault being played."""
    move, number = form.cleaned_data["move"], form.cleaned_data["number"]
    common = {"key": form.cleaned_data["key"], "now": timezone.now(), "rng": SystemRandom()}
    if move == "guess":
        return solo.guess(player, number=number, gems=form.cleaned_data["gems"], **common)
    if move == "peek":
        return solo.peek(player, number=number, **common)
    if move == "finish" or move in Mode.values:
        return solo.finish_run(player, mode=None if move == "finish" else Mode(move), **common)
    return None


def _context(turn: Turn, card: Card | None) -> dict[str, Any]:
    vault, state = turn.vault, turn.vault.state
    has_banked = turn.banked or vault.run.ended_at
    return {
        "vault": vault,
        "run": vault.run,
        "state": state,
        "pad": Pad.of(state, "solo-pad", vault.key, look="pips"),
        "payout": vault.payout,
        "spare_tries": state.rules.tries - len(state.guesses),
        "streak_percent": scoring.streak_percent(vault.number - 1),
        "tricky_factor": scoring.TRICKY_PERCENT / 100,
        "peek_cost": scoring.PEEK_COST,
        "banked": turn.banked,
        "problem": PROBLEMS[turn.problem] if turn.problem else CAUGHT_UP if turn.was_stale else "",
        "rank": Rank(card.total if card else 0),
        "new_title": title_to_celebrate(card) if card and has_banked else None,
    }
