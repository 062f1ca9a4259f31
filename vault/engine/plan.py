"""The plan that the help page teaches: this opening, and then any code that fits every clue."""

OPENING = ((1, 1, 2, 2), (3, 3, 4, 4))
