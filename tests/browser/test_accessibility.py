"""One school day, with axe-core run on every page and every state of a game."""

import re

import pytest
from django.urls import get_resolver
from playwright.sync_api import expect

from tests.support.auditing import Auditor
from tests.support.pages import NARROW, await_pad, button, play, spills, type_guess
from tests.support.routes import routes

NOT_PAGES = re.compile(
    r"healthz|language/|(admin/)?logout/|admin/login/|q/.*|card/afresh/"
    r"|teach/(start|demo|classes)/|.*/(report|correct|export|card)/"
)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True).first


def shown(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
    return page


def visit(audit, page, *paths):
    for path in paths:
        page.goto(path)
        audit(page)


def careless_rows(code):
    """The first three leave one code, and the fourth is another row."""
    a, b, c, d = code
    return [(a, b, c, c), (a, b, d, c), (a, b, d, d), (a,) * 4]


def play_alone(audit, browsers):
    page = browsers.open("/", NARROW)
    audit(page, "new")
    play(page, (1, 1, 2, 2))
    button(page, "Peek").click()
    audit(shown(page, "7 tries left"), "begun")
    ((code,),) = browsers.query("SELECT code FROM vault_solovault ORDER BY id DESC LIMIT 1")
    locked = int(page.locator(".slot[aria-disabled=true]").get_attribute("data-slot"))
    type_guess(page, code[:locked] + code[locked + 1 :])
    audit(shown(page, "You cracked it!"), "cracked")
    review = link(page, "See how you reasoned").get_attribute("href")
    link(page, "See how you reasoned").click()
    audit(shown(page, "What went well"), "review")
    visit(audit, page, review, "/card/", "/help/", "/check/", "/join/", "/login/new/", "/practice/")
    button(page, "Options: language, colours and sound").click()
    audit(page, "options")
    button(page, "Done").click()
    for name in ("Helper clues", "Coach"):
        button(page, name).click()
        expect(button(page, name)).to_have_attribute("aria-pressed", "true")
    for _ in range(9):
        play(page, (1, 1, 2, 2))
    audit(page, "coached")
    play(page, (1, 1, 2, 2))
    audit(page, "locked")
    visit(audit, page, "/practice/review/", "/login/")
    page.get_by_label("Username").fill("nobody")
    page.get_by_label("Password").fill("wrong")
    button(page, "Sign in").click()
    audit(page, "refused")
    return page


def make_a_class(audit, teacher, child):
    audit(teacher)
    teacher.get_by_label("Class name").fill("Wrens")
    button(teacher, "Add a class").click()
    teacher.get_by_label("Or paste names").fill("Ava Lee\nBen Cho")
    button(teacher, "Preview").click()
    audit(shown(teacher, "Check before you add"))
    button(teacher, "Add 2 students").click()
    teacher.get_by_label("Picture sign-in").check()
    button(teacher, "Save").click()
    audit(shown(teacher, "Open it once"))
    class_link = teacher.get_by_role("link", name="/class/").inner_text()
    button(teacher, "Make cards").click()
    audit(shown(teacher, "Print these now"))
    card = teacher.locator(".login-card", has_text="Ava Lee")
    pictures = card.locator(".login-card__pictures img")

    visit(audit, child, class_link)
    link(child, "Ava").click()
    audit(shown(child, "tap your pictures"))
    for picture in pictures.all():
        button(child, picture.get_attribute("alt")).click()
    audit(shown(child, "Are these points yours?"))
    button(child, "Yes, they are mine").click()
    link(teacher, "Done").click()
    return class_link.split("/")[-2]


def gather_in_a_room(audit, browsers, board, ava):
    button(board, "Start a game room").click()
    audit(shown(board, "Waiting for students"), "empty")
    for label, choice in {"Level": "Easy", "Rounds": "2", "Tab rule": "Out for the round"}.items():
        board.get_by_label(label, exact=True).select_option(label=choice)
    ava.goto("/join/")
    button(ava, "Join Wrens").click()
    audit(shown(ava, "You’re in!"), "lobby")
    ben = browsers.open(board.get_by_label("Join link", exact=True).input_value())
    audit(ben)
    button(ben, "Ben").click()
    audit(shown(ben, "Ask your teacher"))
    audit(shown(board, "has no sign-in card"), "lobby")
    button(board, "Approve").click()
    button(ben, "Practise while you wait").click()
    await_pad(ben)
    audit(ben, "practising")
    return ben


def play_a_game(audit, browsers, board, ava, ben):
    control = board.context.new_page()
    control.set_viewport_size(NARROW["viewport"])
    control.goto(board.url.replace("board", "control"))
    audit(control, "lobby")
    button(board, "Start").click()
    audit(shown(ava, "Get ready!"), "countdown")
    await_pad(ava)
    code = browsers.newest_code()
    for row in careless_rows(code):
        play(ava, row)
    audit(ava, "playing")
    ben.evaluate("document.hasFocus = () => false")
    audit(shown(ben, "You are out for this round"), "out")
    audit(shown(board, "Left the page"), "round")
    audit(shown(control, "left the page"), "round")
    button(board, "Put back in").click()
    audit(shown(ben, "Click to start"), "unarmed")
    ben.evaluate("delete document.hasFocus")
    button(board, "Pause").click()
    audit(shown(ava, "Look at your teacher"), "paused")
    button(board, "Resume").click()
    await_pad(ava)
    type_guess(ava, code)
    audit(shown(ava, "You cracked it!"), "cracked")
    button(board, "End round").click()
    audit(shown(ava, "The next round starts soon"), "results")
    audit(shown(board, "Talk through a solve"), "results")
    button(board, "Talk through a solve").click()
    button(board, "Show the answer").click()
    audit(shown(board, "Next try"), "debrief")

    button(board, "Next round").click()
    await_pad(ben)
    for _ in range(10):
        play(ben, (1, 1, 1, 1))
    audit(shown(ben, "No tries left"), "spent")
    type_guess(ava, browsers.newest_code())
    for page in (board, control, ava):
        audit(shown(page, "Sharpest thinker"), "platform")
    button(board, "Students").click()
    audit(board, "students")
    board.locator("#roster li").last.get_by_role("button", name="Remove").click()
    audit(shown(ben, "You are not in this room now"), "removed")
    button(board, "Done").click()
    button(board, "Close room").click()
    button(board, "Yes, close it").click()
    audit(shown(ava, "This room is closed"), "closed")
    visit(audit, ava, link(ava, "See how you reasoned").get_attribute("href"), "/card/")
    link(ava, "Puzzle 1").click()
    await_pad(ava)
    audit(ava)


def look_back(audit, browsers, teacher, class_key):
    guests = teacher.url.replace("board", "guests")
    ((round_id, game),) = browsers.query("SELECT id, game_id FROM rooms_round ORDER BY -id LIMIT 1")
    ((student,),) = browsers.query("SELECT max(id) FROM accounts_user WHERE first_name = 'Ava'")
    panel = [
        *("", "rounds/", "games/", "students/", f"rounds/{round_id - 1}/", f"games/{game}/"),
        *(f"classes/{class_key}/{page}" for page in ("", "thinking/", "thinking/months/")),
        *(f"students/{student}/{page}" for page in ("", "thinking/")),
    ]
    teacher.goto("/teach/")
    button(teacher, "Try a demo game").click()
    audit(shown(teacher, "Press Start on the board."), "demo")
    teacher.set_viewport_size(NARROW["viewport"])
    visit(audit, teacher, *(f"/admin/{path}" for path in panel))
    visit(audit, teacher, guests, f"/teach/students/{student}/erase/", "/teach/password/")
    visit(audit, teacher, "/teach/school/")
    button(teacher, "Invite a teacher").click()
    visit(audit, teacher, teacher.locator("[data-link]").inner_text(), "/nowhere/")
    browsers.errors.remove(next(error for error in browsers.errors if "status of 404" in error))


def test_no_page_or_game_state_has_a_violation(browsers):
    browsers.site.add_teacher("chen", "--admin")
    audit, teacher = Auditor(), browsers.teacher(username="chen")
    ava = play_alone(audit, browsers)
    class_key = make_a_class(audit, teacher, ava)
    ben = gather_in_a_room(audit, browsers, teacher, ava)
    play_a_game(audit, browsers, teacher, ava, ben)
    look_back(audit, browsers, teacher, class_key)

    assert "\n".join(audit.violations) == ""
    pages = {
        route for route in routes(get_resolver().url_patterns) if not NOT_PAGES.fullmatch(route)
    }
    assert pages - audit.routes == set()


@pytest.mark.parametrize(
    ("level", "clues"),
    [("Medium", "Classic lights"), ("Hard", "Classic lights"), ("Hard", "Helper clues")],
)
def test_a_long_name_and_wide_rows_fit_the_narrowest_phone(browsers, level, clues):
    board = browsers.board(Level=level, Clues=clues)
    child = browsers.student(board, "Wolfeschlegelsteinhausen", NARROW)
    button(board, "Start").click()
    await_pad(child)
    code = browsers.newest_code()
    for row in (code[::-1], code[1:] + code[:1]):
        play(child, row)
    assert spills(child) == []
    type_guess(child, code)
    assert spills(shown(child, "The next round starts soon")) == []
    link(child, "See how you reasoned").click()
    assert spills(shown(child, "What went well")) == []

    button(board, "Talk through a solve").click()
    assert board.evaluate("document.documentElement.scrollHeight") == 720
    board.set_viewport_size(NARROW["viewport"])
    for page in ("board", "control"):
        board.goto(board.url.replace("board", page))
        assert spills(shown(board, "How one of us reasoned")) == []
