import pytest

from rooms.rules.codes import read_room_code


@pytest.mark.parametrize(
    "typed", ["482913", " 482 913 ", "482-913", "48–29—13", "٤٨٢٩١٣", "４８２ ９１３", "४८२९१३"]
)
def test_a_room_code_may_have_spaces_dashes_and_any_digits(typed):
    assert read_room_code(typed) == "482913"


@pytest.mark.parametrize("typed", ["", "48291", "4829133", "48291a", "48291²"])
def test_anything_else_is_no_room_code(typed):
    assert read_room_code(typed) is None
