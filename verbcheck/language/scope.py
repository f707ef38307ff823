"""The names that a case has defined so far."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from verbcheck.language.model import PEERS, Object, Request
from verbcheck.yamlfile.problems import Place, Problem, Problems, unknown

IMPLICIT = ("pd", "cq", "qp")
_RESERVED = (*IMPLICIT, *PEERS, "device", "port", "pair", "link", "untouched", "multicast")
_NAME = re.compile(r"[^\W\d]\w{0,63}")


class Scope:
    def __init__(self) -> None:
        #: The peer whose step or object is being read.
        self.peer = "server"
        self.objects: dict[str, Object] = {}
        self.requests: dict[str, Request] = {}
        #: Destroyed objects, and peers that have exited.
        self.gone: dict[str, Place] = {}
        #: Names whose definition had a problem, so that their uses add no more.
        self.spoiled: set[str] = set()
        #: The state that the steps so far have asked of each QP.
        self.states: dict[str, int] = {}
        self.history: list[Request] = []
        #: The QPs that a step has queried.
        self.queried: set[str] = set()
        #: The QPs and listeners that have an rdma_cm_id.
        self.cm_ids: set[str] = set()
        #: The latest of `unmap`, `remap` and `protect` for each 64K of a buffer.
        self.pages: dict[tuple[str, int], str] = {}

    @contextlib.contextmanager
    def branch(self) -> Iterator[None]:
        """The requests that one branch of `either` names, and what it destroys, mean nothing outside it."""
        before = dict(self.requests), dict(self.gone), dict(self.states), set(self.cm_ids), self.pages
        spans = [(each, each.span) for each in self.objects.values() if each.span]
        yield
        self.spoiled -= self.requests.keys() - before[0].keys()
        self.requests, self.gone, self.states, self.cm_ids, self.pages = before
        for each, span in spans:
            each.span = span

    def next_round(self, requests: set[str], objects: set[str]) -> None:
        """Free the names that a round of a loop has added to these, unless an object of that name lives on."""
        freed = (self.requests.keys() - requests) | (self.gone.keys() & self.objects.keys() - objects)
        for name in freed:
            self.requests.pop(name, None)
            if name in self.objects and "size" not in self.objects[name].args:
                del self.objects[name], self.gone[name]

    def claim(self, name: str, place: Place) -> None:
        earlier = self.objects.get(name) or self.requests.get(name)
        if earlier:
            raise place.problem(f"{name!r} is already defined, at line {earlier.place.line}")
        if name in _RESERVED or not _NAME.fullmatch(name):
            cause = "it is a word of the language" if name in _RESERVED else "use letters, digits and underscores"
            raise place.problem(f"{name[:80]!r} cannot be a name: {cause}")

    def undefined(self, name: str, place: Place) -> Problems:
        if name in self.spoiled:
            return Problems([Problem(place, f"{name!r} is used before it has been made", echo=True)])
        return place.problem(unknown("undefined name", name, [*self.objects, *self.requests]))

    def find(self, name: str, place: Place, kinds: tuple[str, ...] = (), own: bool = False) -> Object:
        """With `own`, it must belong to the acting peer, and still exist."""
        found = self.objects.get(f"{self.peer}.{name}" if name in IMPLICIT else name)
        if found is None:
            if name in self.requests:
                raise place.problem(f"{name!r} names a request, not an object")
            raise self.undefined(name, place)
        if kinds and found.kind not in kinds:
            raise place.problem(f"{name!r} is declared as {found.kind}; expected {' or '.join(kinds)}")
        if own and found.peer != self.peer:
            raise place.problem(f"{name!r} belongs to the {found.peer}, not the {self.peer}")
        if own and found.name in self.gone:
            raise place.problem(f"{name!r} is gone since line {self.gone[found.name].line}")
        return found
