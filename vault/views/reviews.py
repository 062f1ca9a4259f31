"""Reviews exist only for vaults that are over, so that none is a solver for a live one."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.access import player_of
from accounts.models import Card
from vault.coach.pages import review_context
from vault.drawing import Look
from vault.engine.play import Play
from vault.models import SoloVault
from vault.services.practice import Practice


def render_review(
    request: HttpRequest, play: Play, way_back: str, look: Look = "lights"
) -> HttpResponse:
    template = "vault/_review.html" if "HX-Request" in request.headers else "vault/review.html"
    return render(request, template, {**review_context(play, look), "way_back": way_back})


@require_safe
def solo_review(request: HttpRequest, vault_id: int) -> HttpResponse:
    own = SoloVault.objects.filter(run__card__in=Card.objects.of(player_of(request)))
    vault = get_object_or_404(own.select_related("run"), pk=vault_id)
    if not vault.state.is_over:
        raise Http404
    return render_review(request, vault.shown, reverse("home"), look="pips")


@require_safe
def practice_review(request: HttpRequest) -> HttpResponse:
    practice = Practice.load(request.session.get("practice"))
    if not practice.state.is_over:
        raise Http404
    return render_review(request, practice.shown, reverse("practice"))
