"""The player card, which gathers points from solo play and from rooms."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import player_of, safe_next
from accounts.models import Card, Player
from accounts.ranks import TITLES, Rank
from accounts.services import cards, offers
from vault.engine.rules import CLASSIC
from vault.services import guest_cards, solo

RECENT_AWARDS = 10
PUZZLES = 3


@require_safe
def card_page(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    card = Card.objects.of(player).first()
    counts = [card.cracked_in.get(str(n), 0) if card else 0 for n in range(1, CLASSIC.tries + 1)]
    context = {
        "card": card,
        "offer": offers.open_offer(player.user, player.device) if player.user else None,
        "rank": Rank(card.total if card else 0),
        "titles": TITLES,
        "new_title": cards.title_to_celebrate(card) if card else None,
        "unbanked": _unbanked(card),
        "puzzles": card.puzzles.filter(solved_at=None).order_by("-pk")[:PUZZLES] if card else [],
        "last_vault": solo.last_finished(card) if card else None,
        "chart": counts,
        "tallest": max(counts),
        "awards": card.awards.order_by("-at", "-pk")[:RECENT_AWARDS] if card else [],
    }
    return render(request, "config/card.html", context)


@require_POST
def start_afresh(request: HttpRequest) -> HttpResponse:
    """Only ever this browser's guest card, whoever is signed in."""
    Card.objects.of(Player(None, player_of(request).device)).delete()
    return redirect("card")


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def offer_page(request: HttpRequest) -> HttpResponse:
    user, device = player_of(request)
    assert user is not None
    if request.method == "POST":
        is_theirs = request.POST.get("answer") == "yes"
        guest_cards.answer_offer(user, device, is_theirs=is_theirs, now=timezone.now())
    elif offer := offers.open_offer(user, device):
        total = offer.card.total + _unbanked(offer.card)
        return render(request, "config/offer.html", {"total": total})
    return redirect(safe_next(request) or "card")


def _unbanked(card: Card | None) -> int:
    vault = solo.current_vault(card)
    return vault.run.score if vault else 0
