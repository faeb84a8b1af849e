"""Dice that anyone can check. `docs/dice.md` is their specification."""

import hashlib
import hmac
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

T = TypeVar("T")

SECRET_BYTES = 32
_RANGE = 2**64


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


@dataclass(frozen=True)
class Dice:
    """A roll depends on the secret and its purpose alone, never on earlier rolls."""

    secret: bytes
    purpose: tuple[str | int, ...] = ()

    def within(self, *purpose: str | int) -> "Dice":
        return Dice(self.secret, self.purpose + purpose)

    def roll(self, sides: int, *purpose: str | int) -> int:
        """A number from 1 to `sides`."""
        # 2**64 is seldom a multiple of `sides`. The numbers left over would favour low rolls.
        fair = _RANGE - _RANGE % sides
        numbers = (self._number(*purpose, counter) for counter in count())
        return next(number for number in numbers if number < fair) % sides + 1

    def shuffled(self, items: Sequence[T], *purpose: str | int) -> list[T]:
        """Draws the items from a hat: the n-th is chosen among those left, in their order."""
        hat = list(items)
        return [hat.pop(self.roll(len(hat), *purpose, n) - 1) for n in range(1, len(items) + 1)]

    def _number(self, *purpose: str | int) -> int:
        message = "/".join(map(str, self.purpose + purpose)).encode()
        return int.from_bytes(hmac.digest(self.secret, message, "sha256")[:8], "big")
