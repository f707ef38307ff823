"""Places in files, and what is wrong at them."""

from __future__ import annotations

import contextlib
import difflib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verbcheck.errors import UserError
from verbcheck.plaintext import printable


class Place(NamedTuple):
    path: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"

    def problem(self, message: str) -> Problems:
        return Problems([Problem(self, message)])


class Problem(NamedTuple):
    place: Place
    message: str
    #: Whether it most likely follows from another, and so is worth telling only if there is none.
    echo: bool = False

    def __str__(self) -> str:
        return printable(f"{self.place}:{self.place.column}: {self.message}")


class Problems(UserError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        given = sorted(set(problems))
        self.problems = [each for each in given if not each.echo] or given[:1]
        super().__init__()

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Collector:
    """Lets reading go on after a problem, so that the user sees them all at once."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.failed = False

    def add(self, place: Place, message: str) -> None:
        self.problems.append(Problem(place, message))
        self.failed = True

    def absorb(self, error: Problems) -> None:
        self.problems += error.problems
        self.failed = True

    @contextlib.contextmanager
    def __call__(self) -> Iterator[None]:
        try:
            yield
        except Problems as error:
            self.absorb(error)

    def finish(self) -> None:
        if self.failed:
            raise Problems(self.problems)


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """The message for a word that is none of `known`."""
    choices = {choice.lower(): choice for choice in known}
    close = difflib.get_close_matches(word.lower()[:80], choices, n=1)
    message = f"{what} {word[:80]!r}"
    if close:
        return f"{message}; did you mean {choices[close[0]]!r}?"
    return f"{message}; expected one of: {', '.join(choices.values())}" if 0 < len(choices) <= 30 else message
