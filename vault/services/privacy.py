"""This app's share of exporting and purging. Erasing a card takes its runs with it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Q

from accounts.models import User
from vault.models import Puzzle, Run


def export(student: User) -> dict[str, Any]:
    runs = Run.objects.filter(card__user=student).prefetch_related("vaults").order_by("pk")
    puzzles = Puzzle.objects.filter(card__user=student).order_by("pk")
    return {
        "solo_runs": [_run(run) for run in runs],
        "second_chances": list(puzzles.values("made_at", "solved_at", "game", "guesses", "code")),
    }


def _run(run: Run) -> dict[str, Any]:
    return {
        "mode": run.mode,
        "started_at": run.started_at,
        "ended_at": run.ended_at,
        "score": run.score,
        "vaults": [
            {
                "guesses": vault.guesses.split(),
                "peeked": vault.peeked_slot is not None,
                "code": vault.code if run.ended_at or vault.state.is_over else None,
            }
            for vault in sorted(run.vaults.all(), key=lambda vault: vault.number)
        ],
    }


def cards_with_second_chances(*, since: datetime) -> Iterable[int]:
    recent = Puzzle.objects.filter(Q(made_at__gte=since) | Q(solved_at__gte=since))
    return recent.values_list("card", flat=True)


def purge(*, before: datetime) -> None:
    Run.objects.filter(ended_at__lt=before).delete()
    Puzzle.objects.filter(made_at__lt=before).delete()
