from dataclasses import replace
from random import SystemRandom

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from accounts.access import player_of
from accounts.devices import needs_device
from vault.coach.pages import latest_note
from vault.drawing import Pad
from vault.engine.rules import Illegal
from vault.forms import CAUGHT_UP, PROBLEMS, MoveForm
from vault.services import puzzles
from vault.services.practice import Practice


@require_http_methods(["GET", "HEAD", "POST"])
@needs_device
def practice_page(request: HttpRequest) -> HttpResponse:
    """Also serves the pad alone, for a student who practises inside a room."""
    practice = Practice.load(request.session.get("practice"))
    is_fragment = "HX-Request" in request.headers
    problem: object = ""
    if request.method == "POST":
        was_over = practice.state.is_over
        practice, problem = _take_turn(practice, MoveForm(request.POST))
        if practice.state.is_over and not was_over:
            play = practice.shown
            puzzles.keep(
                player_of(request), play, tries=play.missed_certainty(), now=timezone.now()
            )
        request.session["practice"] = practice.dump()
        if not is_fragment:
            return redirect("practice")
    state = practice.state
    pad = Pad.of(state, "practice-pad", str(practice.number), has_helper=practice.has_helper)
    template = "vault/_practice.html" if is_fragment else "vault/practice.html"
    context = {"practice": practice, "state": state, "pad": pad, "problem": problem}
    if practice.is_coached and not state.is_over:
        context["note"] = latest_note(practice.shown)
    return render(request, template, context)


def _take_turn(practice: Practice, form: MoveForm) -> tuple[Practice, object]:
    """The vault after the move, and what to say of it."""
    if not form.is_valid():
        return practice, CAUGHT_UP
    move = form.cleaned_data["move"]
    if move in ("classic", "helper"):
        return practice.with_clues(helper=move == "helper"), ""
    if move in ("coach", "alone"):
        return replace(practice, is_coached=move == "coach"), ""
    seen = form.cleaned_data["key"], form.cleaned_data["number"]
    if seen != (str(practice.number), len(practice.state.guesses) + 1):
        return practice, CAUGHT_UP
    if move == "next":
        return practice.next_vault(), ""
    played = practice.play(form.cleaned_data["gems"], SystemRandom())
    return (practice, PROBLEMS[played]) if isinstance(played, Illegal) else (played, "")
