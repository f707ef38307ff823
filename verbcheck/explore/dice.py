"""Random numbers that favour edges."""

from __future__ import annotations

import random
from collections.abc import Mapping
from typing import Any, TypeVar

from verbcheck.explore.moves import Traits

T = TypeVar("T")


class Dice(random.Random):
    #: How readily each optional trait is taken.
    zeal = 1.0

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._decks: dict[object, list[Any]] = {}

    def deal(self, deck: object, counts: Mapping[T, int]) -> T:
        """Like `pick`, but no value comes more often than its count before each has, so none is long in coming."""
        if not (left := self._decks.setdefault(deck, [])):
            left += [value for value, count in counts.items() for _ in range(count)]
            self.shuffle(left)
        value: T = left.pop()
        return value

    def pick(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def one_of(self, *values: T) -> T:
        return self.choice(values)

    def some(self, **options: tuple[float, Any]) -> Traits:
        """Each trait has a chance, and a value or a function that draws one."""
        draw, zeal = self.random, self.zeal
        taken = ((name, value) for name, (chance, value) in options.items() if draw() < chance * zeal)
        return {name: value() if callable(value) else value for name, value in taken}

    def near_a_power(self, least: int, most: int) -> int:
        return (1 << self.randint(least, most)) + self.one_of(-1, 0, 0, 1, 1, 2)

    def bits(self, width: int) -> int:
        """A number that has its edges at a byte's, or that carries there."""
        edge = 1 << self.one_of(*range(8, width + 1, 8), width - 1, width // 2, width // 2 - 1)
        plain = (self.getrandbits(width), self.getrandbits(width) | 1 << width - 1)
        return self.one_of(*plain, *plain, 0, 1, edge, edge - 1, edge + 1, -edge, -1) % (1 << width)

    def run(self) -> int:
        """Of something that costs little to repeat."""
        return self.pick({self.randint(1, 4): 12, self.randint(17, 20): 6, self.randint(33, 70): 2, 130: 0.4})

    def count(self) -> int:
        small, larger = self.randint(1, 4), self.randint(5, 10) + self.one_of(0, 0, 7)
        return self.pick({small: 13, larger: 4, self.near_a_power(5, 5): 0.15})
