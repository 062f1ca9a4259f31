"""The practice vault. It pays nothing, so a browser's session is home enough for it."""

from dataclasses import asdict, dataclass, replace
from random import Random
from typing import Any, Self

from vault.engine.gems import Row, from_digits, rows_from_text, rows_to_text, to_digits
from vault.engine.play import Play
from vault.engine.rules import EASY, Illegal
from vault.engine.state import Vault


@dataclass(frozen=True)
class Practice:
    number: int = 1
    code: str = ""
    """Drawn with the first guess, so that looking at the page stores nothing."""
    guesses: str = ""
    has_helper: bool = False
    helper_from: int | None = None
    """How many tries had been played when this vault first showed Helper clues."""
    is_coached: bool = False

    @classmethod
    def load(cls, stored: dict[str, Any] | None) -> Self:
        return cls(**stored or {})

    def dump(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def state(self) -> Vault:
        return Vault(EASY, from_digits(self.code), rows_from_text(self.guesses))

    @property
    def shown(self) -> Play:
        state = self.state
        return Play(EASY, state.guesses, state.code, self.helper_from)

    def with_clues(self, *, helper: bool) -> Self:
        if not self.guesses:
            return replace(self, has_helper=helper, helper_from=0 if helper else None)
        # What has been seen stays known.
        is_news = helper and self.helper_from is None
        since = len(self.state.guesses) if is_news else self.helper_from
        return replace(self, has_helper=helper, helper_from=since)

    def play(self, gems: Row, rng: Random) -> Self | Illegal:
        drawn = self if self.code else replace(self, code=to_digits(EASY.draw_code(rng)))
        state = drawn.state.play(gems)
        if isinstance(state, Illegal):
            return state
        return replace(drawn, guesses=rows_to_text(state.guesses))

    def next_vault(self) -> Self:
        return replace(self, number=self.number + 1, code="", guesses="").with_clues(
            helper=self.has_helper
        )
