from random import Random

import pytest

from rooms.models import Secret, Try
from rooms.refusals import Refusal
from rooms.services import demo
from tests.support.lesson import Lesson, refused


@pytest.fixture
def lesson(db):
    lesson = Lesson(level="hard")
    lesson.room = demo.open_demo(
        teacher=lesson.teacher, device="laptop", name="You", now=lesson.now, rng=lesson.rng
    )
    return lesson


def test_bots_of_mixed_skill_play_a_whole_game_within_a_minute(lesson):
    lesson.start()
    for _ in range(60):
        lesson.submit(*demo.bot_guesses(lesson.now, lesson.rng))
        lesson.wait(seconds=1)
    lesson.tick()

    assert len(lesson.platform) == 3
    bots = [tile for tile in lesson.board["board"]["tiles"] if tile["is_bot"]]
    assert len({len(bot["clues"]) for bot in bots}) > 2


def test_a_bots_guess_does_not_depend_on_the_code(lesson):
    lesson.start()
    lesson.wait(seconds=15)
    lesson.submit(*demo.bot_guesses(lesson.now, lesson.rng))
    lesson.wait(seconds=15)
    guesses = demo.bot_guesses(lesson.now, Random(1))
    Secret.objects.all().delete()

    assert guesses
    assert demo.bot_guesses(lesson.now, Random(1)) == guesses


def test_bots_wait_out_a_pause(lesson):
    lesson.start()
    lesson.press("pause")
    lesson.wait(seconds=30)
    assert demo.bot_guesses(lesson.now, lesson.rng) == []
    assert not Try.objects.exists()


def test_the_demo_keeps_the_tab_rule_off_and_its_settings_to_itself(lesson):
    with refused(Refusal.BAD_SETTING):
        lesson.press("setting", name="tab_rule", value="out")
    assert Lesson(teacher=lesson.teacher, seed=1).room.level == "hard"
