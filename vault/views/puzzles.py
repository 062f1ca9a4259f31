from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.access import player_of
from accounts.models import Card
from vault.coach.sentences import why_not
from vault.drawing import Pad
from vault.engine.state import Vault
from vault.forms import CAUGHT_UP, PROBLEMS, MoveForm
from vault.models import Mode, Puzzle
from vault.services import puzzles


@require_http_methods(["GET", "HEAD", "POST"])
def puzzle_page(request: HttpRequest, puzzle_id: int) -> HttpResponse:
    own = Puzzle.objects.filter(card__in=Card.objects.of(player_of(request)))
    puzzle = get_object_or_404(own, pk=puzzle_id)
    is_move = request.method == "POST" and not puzzle.solved_at
    problem = _answer(puzzle, MoveForm(request.POST)) if is_move else ""
    play = puzzle.shown
    state = Vault(
        replace(play.rules, tries=len(play.guesses) + 1),
        play.code,
        (*play.guesses, play.code) if puzzle.solved_at else play.guesses,
        puzzle.peeked_slot,
    )
    pad = Pad.of(
        state,
        "puzzle-pad",
        str(puzzle.pk),
        look="pips" if puzzle.game in Mode.values else "lights",
        has_helper=puzzle.has_helper,
    )
    template = "vault/_puzzle.html" if "HX-Request" in request.headers else "vault/puzzle.html"
    return render(request, template, {"puzzle": puzzle, "pad": pad, "problem": problem})


def _answer(puzzle: Puzzle, form: MoveForm) -> object:
    if not form.is_valid():
        return CAUGHT_UP
    row = form.cleaned_data["gems"]
    if illegal := puzzle.shown.rules.check_guess(row):
        return PROBLEMS[illegal]
    objection = puzzles.answer(puzzle, row, now=timezone.now())
    return _("Not that one. %(why)s") % {"why": why_not(objection)} if objection else ""
