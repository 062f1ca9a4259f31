import html
from itertools import product

import pytest

from accounts.models import Award
from tests.support.solo import Tab
from vault.coach.advice import done_well
from vault.coach.analyst import Analyst
from vault.coach.pages import Dots
from vault.coach.sentences import why_not
from vault.engine.analysis import review_play
from vault.engine.objections import Kind, Objection, objection_to
from vault.engine.play import Peek, Play
from vault.engine.rules import CLASSIC, HARD
from vault.models import Puzzle, SoloVault

pytestmark = pytest.mark.django_db

# The first three leave only 1234.
CARELESS = ("5566", "1243", "1236", "6666")


def solo(*rows):
    tab = Tab()
    tab.press("tricky")
    tab.press("classic")
    SoloVault.objects.update(code="1234")
    tab.reviewed = f"/review/{tab.vault.pk}/"
    for row in rows:
        tab.guess(row)
    return tab


def test_a_solo_review_is_for_its_player_once_the_vault_is_over():
    tab = solo(*CARELESS)
    assert tab.client.get(tab.reviewed).status_code == 404
    tab.guess("1234")
    assert tab.reviewed in tab.page
    assert tab.reviewed in tab.client.get("/card/").text
    assert solo().client.get(tab.reviewed).status_code == 404

    page = tab.client.get(tab.reviewed).text
    for words in (
        "24 codes left",
        "Told you nothing new",
        "The code never repeats a colour, and this row has more than one Lilac.",
        "You had enough clues to find the code on try 4.",
        "Only this code fitted the clues",
    ):
        assert words in page


def test_a_vault_that_was_given_up_has_no_review():
    tab = solo("5566")
    tab.press("finish")
    assert tab.client.get(tab.reviewed).status_code == 404


def test_a_peek_is_remembered_with_its_moment():
    tab = solo("5566", "5566")
    tab.press("peek")
    vault = tab.vault
    tab.guess("1234")
    assert SoloVault.objects.get(pk=vault.pk).shown.peek == (vault.peeked_slot, 2)
    assert "Your Peek showed slot" in tab.client.get(tab.reviewed).text


def test_a_second_chance_comes_after_the_vault_explains_a_miss_and_pays_nothing():
    tab = solo(*CARELESS)
    assert not Puzzle.objects.exists()
    tab.guess("1234")
    url = f"/card/puzzles/{Puzzle.objects.get().pk}/"
    assert url in tab.client.get("/card/").text
    assert solo().client.get(url).status_code == 404

    puzzle = Tab(tab.client, url)
    assert puzzle.rows == 3
    puzzle.guess("1235")
    assert "Not that one. Amber had no match in try 1" in html.unescape(puzzle.page)
    puzzle.guess("12")
    assert "every slot" in puzzle.page
    puzzle.guess("1234")
    assert "You worked it out!" in puzzle.page
    assert url not in tab.client.get("/card/").text
    assert not Award.objects.exists()


def practice():
    tab = Tab(path="/practice/")
    session = tab.client.session
    session["practice"] = {"code": "1234"}
    session.save()
    return tab


def test_practice_coaches_as_you_go_when_asked_and_never_gives_the_code_away():
    tab = practice()
    tab.guess("5566")
    assert "codes left" not in tab.page
    tab.press("coach")
    assert "24 codes left" in tab.page
    assert "Not in the code" in tab.page
    for row in CARELESS[1:]:
        tab.guess(row)
    assert "1 code left" in tab.page
    assert "data-gem" not in tab.page.partition('id="coaching"')[2].partition("</div>")[0]
    assert tab.client.get("/practice/review/").status_code == 404

    tab.guess("1234")
    assert tab.client.get("/practice/review/").text.count("data-exact") == 5
    assert Puzzle.objects.get().guesses == "5566 1243 1236"


@pytest.mark.parametrize(
    ("earlier", "row", "helper_from", "sentence"),
    [
        ("1356", "1356", None, "This is the same row as try 1."),
        ("5566", "1235", None, "Amber had no match in try 1, so it is not in the code."),
        (
            "1356",
            "1352",
            None,
            "Only 2 gems from try 1 are in the code, but this row uses 3 of them.",
        ),
        ("2345", "1623", None, "3 gems from try 1 are in the code, but this row uses only 2 of"),
        ("2156", "2143", None, "Try 1 had no gem in the right slot, so Teal cannot go in slot 1"),
        ("1356", "3124", None, "1 gem in try 1 was in the right slot, but this row changes every"),
        ("1356", "1324", None, "Only 1 gem in try 1 was in the right slot, but this row keeps 2"),
        ("1356", "2134", 0, "Try 1 showed that Ember belongs in slot 1."),
        ("3555", "1246", 0, "Try 1 showed that Sky is in the code, and this row leaves it out."),
    ],
)
def test_an_objection_is_one_sentence(earlier, row, helper_from, sentence):
    play = Play(CLASSIC, (tuple(map(int, earlier)),), (1, 2, 3, 4), helper_from)
    assert why_not(objection_to(tuple(map(int, row)), play)).startswith(sentence)


def test_every_kind_of_objection_has_its_words():
    sentences = {
        why_not(Objection(kind, 2, 3, 0, wanted, found))
        for kind, wanted, found in product(Kind, [1, 2], [0, 1])
    }
    assert len(sentences) > len(Kind)
    assert not any("None" in sentence or "%" in sentence for sentence in sentences)


def test_the_analysts_process_answers_as_the_engine_does_and_is_replaced_if_it_dies():
    analyst = Analyst()
    play = Play(HARD, ((1, 1, 2, 2, 3, 3),), (8, 7, 6, 5, 4, 3), 0, Peek(0, 1))
    assert analyst.review(play) == review_play(play)
    analyst.process.kill()
    assert analyst.review(play) == review_play(play)

    analyst.process.stdin.close()  # As when the server is killed.
    assert analyst.process.wait(timeout=20) == 0
    analyst.stop()


def test_a_review_credits_helper_clues_from_when_they_were_first_seen():
    tab = practice()
    tab.guess("1356")
    for move in ("helper", "classic"):
        tab.press(move)
    tab.guess("1234")
    tab.press("helper")
    review = tab.client.get("/practice/review/")
    assert [label for label, *_ in review.context["shrinking"]] == [
        *("At first", "Try 1", "Helper clues", "Try 2")
    ]
    assert "Helper clues came on" in review.text


def test_a_weak_try_is_not_praised_as_a_good_one():
    review = review_play(Play(CLASSIC, ((1, 1, 1, 1),) * 2, (2, 3, 4, 5)))
    assert done_well(review, is_cracked=False).startswith("Try 1 helped.")


@pytest.mark.parametrize(
    ("before", "after", "each", "lit", "in_all"),
    [(7, 1, 1, 1, 7), (60, 60, 1, 60, 60), (360, 84, 10, 9, 36), (20160, 1, 500, 1, 41)],
)
def test_a_dot_stands_for_a_round_number_of_codes(before, after, each, lit, in_all):
    dots = Dots(before, after)
    assert (dots.codes_each, sum(dots.are_lit), len(dots.are_lit)) == (each, lit, in_all)
