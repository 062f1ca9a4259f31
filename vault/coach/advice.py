"""One thing done well, and one thing to try next."""

from collections import Counter

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from vault.coach.sentences import figure
from vault.engine.findings import Review, Verdict
from vault.engine.objections import Slip

TIPS = {
    Slip.SAME_ROW: gettext_lazy(
        "The same row always gets the same clue. Change at least one gem each time."
    ),
    Slip.REPEATED_COLOUR: gettext_lazy(
        "When you are close, use each colour only once. The code never repeats a colour."
    ),
    Slip.WRONG_COLOURS: gettext_lazy(
        "Keep track of the colours that cannot be in the code, and leave them out."
    ),
    Slip.DROPPED_COLOURS: gettext_lazy(
        "When a clue shows that some colours are in the code, keep using them."
    ),
    Slip.WRONG_SLOTS: gettext_lazy("When a gem is in the wrong slot, move it to a new one."),
    Slip.MOVED_GEMS: gettext_lazy(
        "When some gems are in the right slot, leave that many gems where they are."
    ),
}


def done_well(review: Review, *, is_cracked: bool) -> str:
    later = review[1:]
    if is_cracked and not later:
        return _("You cracked it on your very first try. What luck!")
    if len(later) >= 2 and all(tried.verdict == Verdict.COULD_BE for tried in later):
        return _("Each new row fitted all the clues that came before it. That is careful thinking.")
    if is_cracked and review[-1].codes_before == 1 and not review[-2].missed_the_only_code:
        return _("When only one code fitted your clues, you found it straight away.")
    narrowing = [tried for tried in review if tried.codes_after < tried.codes_before]
    # The opener only if nothing else will do, and a big cut before a small one that is as strong.
    best = max(
        narrowing or review,
        key=lambda tried: (
            tried.stronger is None,
            tried.number > 1 and tried.codes_before > 3,
            round(tried.strength, 1),
            tried.codes_before,
        ),
    )
    if best.stronger:
        praise = _("Try %(try)d helped.")
    elif best.verdict == Verdict.TEST:
        praise = _("Try %(try)d was a good test.")
    else:
        praise = _("Try %(try)d was a good choice.")
    cut = ngettext(
        "It cut %(before)s code down to %(after)s.",
        "It cut %(before)s codes down to %(after)s.",
        best.codes_before,
    )
    return f"{praise} {cut}" % {
        "try": best.number,
        "before": figure(best.codes_before),
        "after": figure(best.codes_after),
    }


def try_next(review: Review) -> str:
    slips = Counter(tried.slip for tried in review if tried.slip)
    missed = next((tried for tried in review if tried.missed_the_only_code), None)
    if missed and not slips[Slip.SAME_ROW]:
        return _(
            "You had enough clues to find the code on try %(try)d. "
            "Before you send a row, check it against each old clue."
        ) % {"try": missed.number}
    if slips:
        return str(TIPS[Slip.SAME_ROW if slips[Slip.SAME_ROW] else slips.most_common(1)[0][0]])
    if review[0].stronger and len(set(review[0].guess)) <= 2:
        return _("Put more colours in your first row, so that its clue tells you more.")
    if improvable := [tried for tried in review if tried.stronger]:
        weakest = min(improvable, key=lambda tried: tried.strength)
        return _("The coach has another row for try %(try)d. Can you see what it would test?") % {
            "try": weakest.number
        }
    return _("After each clue, say one thing that you know for sure. Then pick your next row.")
