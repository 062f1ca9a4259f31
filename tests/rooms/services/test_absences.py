import pytest

from rooms.refusals import Refusal
from rooms.services import deadlines
from tests.support.lesson import Lesson, refused

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("where", "limit_ms"), [("hidden", 1000), ("unfocused", 2000), ("unloaded", 10_001)]
)
def test_the_servers_timer_puts_out_a_student_who_stays_away(lesson, ava, where, limit_ms):
    lesson.report(ava, where)
    lesson.wait(milliseconds=limit_ms - 1)
    assert not lesson.is_out(ava)

    lesson.wait(milliseconds=1)
    assert lesson.miss(ava) == Refusal.OUT  # Before the timer has run.
    assert deadlines.rooms_due(lesson.now) == {lesson.room.pk}
    assert lesson.is_out(ava)
    assert lesson.screen(ava)["limit_passed"] == where


def test_flickers_are_recorded_and_add_up(lesson, ava):
    for number in range(5):
        lesson.report(ava, "back", key=f"flicker{number}", hidden_ms=900)
    assert not lesson.is_out(ava)
    assert [event.length_ms for event in lesson.log(ava)[1:]] == [900] * 5

    lesson.report(ava, "unfocused", key="lastflicker")
    lesson.wait(milliseconds=500)
    assert lesson.is_out(ava)


def test_a_repeated_or_overtaken_report_counts_once(lesson, ava):
    for _ in range(8):
        lesson.report(ava, "back", serial=2, hidden_ms=900)
    lesson.report(ava, "hidden", serial=1)
    lesson.wait(seconds=5)
    assert not lesson.is_out(ava)
    assert lesson.kinds(ava) == ["joined", "absence"]


def reload(lesson, seat, key, seconds):
    lesson.report(seat, "unloaded", key=key, hidden_ms=3)
    lesson.wait(seconds=seconds)
    lesson.hello(seat, seat.page, reload_ms=seconds * 1000)
    lesson.report(seat, "back", key=key, hidden_ms=3, unloaded_ms=seconds * 1000)


def test_reloads_share_an_allowance_of_ten_seconds(lesson, ava):
    reload(lesson, ava, "firstreload", 6)
    reload(lesson, ava, "secondreload", 4)
    assert not lesson.is_out(ava)
    assert [(e.kind, e.length_ms) for e in lesson.log(ava)[1:]] == [
        ("reload", 6000),
        ("reload", 4000),
    ]
    reload(lesson, ava, "thirdreload", 1)
    assert lesson.is_out(ava)


def test_coming_back_with_the_back_button_is_ordinary_time_away(lesson, ava):
    lesson.report(ava, "unloaded")
    lesson.wait(seconds=2)
    lesson.report(ava, "back", hidden_ms=2000)
    assert lesson.is_out(ava)


def test_a_reload_while_offline_puts_nobody_out(lesson, ava):
    lesson.wait(seconds=60)
    lesson.report(ava, "back", unloaded_ms=55_000)
    assert not lesson.is_out(ava)


def test_an_unload_report_that_was_stuck_offline_charges_only_from_its_arrival(lesson, ava):
    lesson.wait(seconds=60)
    lesson.report(ava, "unloaded")
    lesson.wait(seconds=1)
    lesson.report(ava, "back", unloaded_ms=61_000)
    assert not lesson.is_out(ava)


@pytest.mark.parametrize("where", ["unfocused", "unloaded"])
def test_a_restart_during_an_absence_puts_nobody_out(lesson, ava, where):
    lesson.report(ava, where)
    lesson.wait(seconds=60)
    deadlines.recover(lesson.now)
    assert not lesson.is_out(ava)
    lesson.report(ava, "back", unfocused_ms=300, unloaded_ms=59_000)
    assert not lesson.is_out(ava)


def test_being_out_survives_a_restart_and_a_reload(lesson, ava):
    lesson.report(ava, "unloaded")
    lesson.wait(seconds=11)
    lesson.tick()
    deadlines.recover(lesson.now)
    lesson.hello(ava, ava.page, reload_ms=40_000)
    lesson.report(ava, "back", unloaded_ms=40_000)
    lesson.hello(ava, "anothertab")
    assert lesson.miss(ava) == Refusal.OUT


def test_an_absence_that_could_not_be_delivered_counts_on_reconnecting(lesson, ava):
    lesson.wait(seconds=60)
    lesson.report(ava, "back", hidden_ms=8000, ended_ms_ago=12_000)
    assert lesson.miss(ava) == Refusal.OUT
    assert (lesson.now - lesson.log(ava)[1].at).total_seconds() == 20


@pytest.mark.parametrize("meanwhile", [None, "pause", "end_round"])
def test_a_late_back_report_reverses_the_timer(lesson, ava, meanwhile):
    lesson.report(ava, "hidden")
    lesson.wait(seconds=20)
    assert lesson.is_out(ava)
    if meanwhile:
        lesson.press(meanwhile)
    lesson.report(ava, "back", arming=1, hidden_ms=400)
    assert not lesson.is_out(ava)
    assert lesson.kinds(ava)[-1] == "reversed"


def test_put_back_in_restores_tries_and_gives_fresh_allowances(lesson, ava):
    lesson.miss(ava, times=2)
    lesson.leave(ava)
    lesson.press("put_back", seat_id=ava.pk)

    assert lesson.screen(ava)["arming"] == 2
    for number in range(5):
        lesson.report(ava, "back", key=f"flicker{number}", hidden_ms=900)
    assert lesson.crack(ava).guess.number == 3
    put_back = next(event for event in lesson.log(ava) if event.kind == "put_back")
    assert (put_back.actor, put_back.round) == (lesson.teacher, lesson.round)


def test_late_reports_do_not_put_a_restored_student_out_again(lesson, ava):
    lesson.report(ava, "hidden")
    lesson.wait(seconds=5)
    lesson.press("put_back", seat_id=ava.pk)
    lesson.report(ava, "hidden", arming=1, hidden_ms=6000)
    lesson.report(ava, "back", arming=1, hidden_ms=9000)
    lesson.leave(ava, arming=1, key="undelivered")
    lesson.wait(seconds=5)
    assert not lesson.is_out(ava)

    lesson.leave(ava, key="newabsence")
    assert lesson.is_out(ava)


def test_one_press_puts_everyone_back(lesson, ava, ben, cy):
    lesson.leave(ava)
    lesson.leave(ben)
    lesson.press("put_back")
    assert not any(map(lesson.is_out, lesson.seats))
    assert lesson.kinds(cy) == ["joined"]


def test_the_round_waits_for_a_student_who_is_out_and_they_play_the_next(lesson, ava, ben, cy):
    lesson.leave(cy)
    lesson.crack(ava, ben)
    assert lesson.round.is_live

    lesson.press("end_round")
    with refused(Refusal.ROUND_OVER):
        lesson.press("put_back", seat_id=cy.pk)
    lesson.start()
    assert lesson.crack(cy).win.place == 1


def test_a_pause_freezes_the_rule_and_keeps_what_was_used(lesson, ava):
    for number in range(4):
        lesson.report(ava, "back", key=f"flicker{number}", unfocused_ms=1000)
    lesson.report(ava, "unfocused")
    lesson.wait(milliseconds=600)
    lesson.press("pause")
    lesson.wait(minutes=2)
    lesson.report(ava, "back", arming=1, unfocused_ms=120_600)
    lesson.leave(ava, key="duringpause")
    lesson.start("resume")
    assert not lesson.is_out(ava)

    lesson.report(ava, "back", key="afterpause", unfocused_ms=400)
    assert lesson.is_out(ava)


def test_the_rule_leaves_alone_the_countdown_and_those_who_have_finished(lesson, ava, ben):
    lesson.crack(ava)
    lesson.leave(ava)
    lesson.wait(seconds=-1)
    lesson.leave(ben)
    assert not lesson.is_out(ava)
    assert not lesson.is_out(ben)


def test_a_takeover_arms_afresh_and_silences_the_old_page(lesson, ava):
    old_page = ava.page
    lesson.report(ava, "hidden")
    lesson.wait(milliseconds=500)
    lesson.hello(ava, "anothertab")
    lesson.wait(seconds=9)

    ava.page = old_page
    with refused(Refusal.SUPERSEDED):
        lesson.leave(ava, key="oldpagereport")
    with refused(Refusal.SUPERSEDED):
        lesson.hello(ava, old_page, fresh=False)
    assert not lesson.is_out(ava)
    assert lesson.screen(ava)["arming"] == 2
    assert lesson.kinds(ava) == ["joined", "takeover", "absence"]


def test_only_tell_me_tells_the_control_page_and_nobody_else():
    lesson = Lesson("Ava", tab_rule="tell")
    lesson.start()
    (ava,) = lesson.seats
    before = lesson.board, lesson.screen(ava)
    lesson.leave(ava)

    assert (lesson.board, lesson.screen(ava)) == before
    assert lesson.control["private"][0]["notice"] == {"absences": 1, "away_ms": 3000}
    assert lesson.crack(ava).win


def test_with_the_rule_off_nothing_is_recorded():
    lesson = Lesson("Ava", tab_rule="off")
    lesson.start()
    lesson.leave(*lesson.seats)
    assert lesson.kinds(*lesson.seats) == ["joined"]


def test_an_exemption_works_at_once_and_in_later_rounds(lesson, ava):
    lesson.leave(ava)
    lesson.press("exempt", seat_id=ava.pk, on=True)
    lesson.leave(ava, key="secondabsence")
    assert not lesson.is_out(ava)

    lesson.press("end_round")
    lesson.start()
    assert lesson.screen(ava)["tab_rule"] == "off"


def test_coming_back_by_the_address_is_time_away_unless_the_device_was_offline(lesson, ava, ben):
    lesson.report(ava, "unloaded")
    lesson.wait(seconds=6)
    for seat in (ava, ben):
        lesson.report(seat, "back", unloaded_ms=6000, was_elsewhere=True)
    assert lesson.is_out(ava)
    assert not lesson.is_out(ben)


@pytest.mark.parametrize("heard", ["unloaded", "unfocused"])
def test_a_pause_does_not_wipe_out_an_absence_that_the_page_files_differently(lesson, ava, heard):
    lesson.report(ava, heard)
    lesson.wait(seconds=11)
    lesson.press("pause")
    lesson.start("resume")
    lesson.report(ava, "back", arming=1, hidden_ms=14_000)
    assert lesson.is_out(ava)


@pytest.mark.parametrize(("before_ms", "is_out"), [(40_000, True), (500, False), (-500, False)])
def test_an_offline_absence_counts_up_to_a_pause_that_it_missed(lesson, ava, before_ms, is_out):
    lesson.wait(minutes=1)
    lesson.press("pause")
    lesson.wait(seconds=7)
    lesson.start("resume")
    lesson.report(ava, "back", arming=1, hidden_ms=10_000 + before_ms)
    assert lesson.is_out(ava) == is_out
