"""Makes a sequence that fails as plain as it can be and still fail."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from verbcheck.explore.moves import LOCAL_REQUESTS, Move, views

T = TypeVar("T")
#: Gives the moves that it played if they fail, which may be fewer or plainer than those that it was given.
Test = Callable[[list[Move]], "list[Move] | None"]
#: A trait's place: its move, the part of that move, and its name. Where the first two are None, every place.
_Place = tuple[Any, Any, str]

#: The plainer values of a trait, plainest first.
_PLAINER: dict[str, Sequence[Any]] = {
    "verb": ("send", "read", "fetch_add", "compare_swap"),
    "key": ("type1", "type2"),
    "srq": (True,),
    "link": ("drop",),
    "wait": ("rnr", "hold", "cut"),
    "invalidate": (True,),
    "mtu": (256,),
    **dict.fromkeys(("local_iova", "recv_iova", "remote_iova"), (32,)),
}
_COUNTS: tuple[str, ...] = (
    "times",
    "binds",
    "used",
    "entries",
    "recv_entries",
    "size",
    "count",
    "depth",
    "passing",
    "by",
    "at",
    "recv_at",
)
_COUNTS += ("local_cycles", "recv_cycles", "remote_cycles", "warmed", "neighbours", "idle")


def _weight(moves: Sequence[Move]) -> tuple[int, ...]:
    parts = [part for move in moves for part in move.parts()]
    rank = sum(
        (*_PLAINER[name], value).index(value) for part in parts for name, value in part.items() if name in _PLAINER
    )
    counts = sum(value for part in parts for name, value in part.items() if name in _COUNTS)
    return len(moves), len(parts), sum(map(len, parts)), rank, counts


class Shrinker:
    def __init__(self, moves: list[Move], test: Test, patient: Callable[[], bool]) -> None:
        """It goes on for as long as `patient` says."""
        self.moves = moves
        #: Each sequence that failed, the plainest last.
        self.history = [moves]
        self._test = test
        self._patient = patient
        self._tried: set[str] = set()

    def run(self) -> list[Move]:
        before = None
        while before != self.moves and self._patient():
            before = self.moves
            self._fewer_moves()
            self._fewer_requests()
            self._one_burst()
            self._fewer_traits()
            self._plainer_values()
        return self.moves

    def _try(self, candidate: list[Move]) -> bool:
        if not (candidate and all(move.requests for move in candidate) and self._patient()):
            return False
        if (key := repr(candidate)) in self._tried:
            return False
        self._tried.add(key)
        failed = self._test(candidate)
        if failed is None or _weight(failed) >= _weight(self.moves):
            return False
        self.moves = failed
        self.history.append(failed)
        return True

    def _halve(self, items: Callable[[], list[T]], less: Callable[[list[T]], list[Move]]) -> None:
        """Takes away as many of the items as it can, in ever smaller stretches."""
        stretch = len(items())
        while stretch and self._patient():
            start = 0
            while start < len(present := items()) and self._patient():
                if not self._try(less(present[start : start + stretch])):
                    start += stretch
            stretch = min(-(-stretch // 2), len(items())) if stretch > 1 else 0

    def _fewer_moves(self) -> None:
        if len(self.moves) > 1 and not self._try(self.moves[-1:]):
            self._halve(
                lambda: list(range(len(self.moves))),
                lambda gone: [move for index, move in enumerate(self.moves) if index not in gone],
            )

    def _fewer_requests(self) -> None:
        def less(gone: list[tuple[int, int]]) -> list[Move]:
            moves = [
                move._replace(requests=tuple(each for n, each in enumerate(move.requests) if (index, n) not in gone))
                for index, move in enumerate(self.moves)
            ]
            return [move for move in moves if move.requests]

        def places() -> list[tuple[int, int]]:
            return [(index, n) for index, move in enumerate(self.moves) for n in range(len(move.requests))]

        flaws = [(index, n) for index, n in places() if "flaw" not in self.moves[index].requests[n]]
        if len(flaws) < len(places()) > 1:
            self._try(less(flaws))
        if len(places()) > 1:
            self._halve(places, less)

    def _one_burst(self) -> None:
        """Many requests may matter only for their number."""
        last = self.moves[-1]
        before = [v for move in self.moves if move.lane == last.lane for v in views(move, 256)]
        count = sum(v.verb not in LOCAL_REQUESTS for v in before) + sum(v.times or 0 for v in before if not v.index)
        if len(before) < 3:
            return
        messages = sum(v.message for v in before)
        for request in (last.requests[-1], last.requests[0]):
            for times in (count + 8, count - 1, messages - 1, 4 * count):
                for more in ({}, {"depth": min(times, 32), "spread": True}):
                    if times > 0 and self._try([Move(last.lane, {"times": times, **more}, (request,))]):
                        return

    def _changed(self, places: Sequence[_Place], value: Any = None) -> list[Move]:
        """With no value, the traits are taken away."""
        moves = [move.copy() for move in self.moves]
        for index, number, name in places:
            for n, move in enumerate(moves):
                parts = list(move.parts())
                # Moves that share a lane go on sharing it.
                if n == index or (number == 0 and self.moves[n].lane == self.moves[index].lane):
                    if value is None:
                        parts[number].pop(name, None)
                    else:
                        parts[number][name] = value
        return moves

    def _places(self) -> Iterator[_Place]:
        for index, move in enumerate(self.moves):
            for number, part in enumerate(move.parts()):
                if number or all(each.lane != part for each in self.moves[:index]):
                    yield from ((index, number, name) for name in part)

    def _value(self, place: _Place) -> Any:
        parts = list(self.moves[place[0]].parts()) if place[0] < len(self.moves) else []
        return parts[place[1]].get(place[2]) if place[1] < len(parts) else None

    def _fewer_traits(self) -> None:
        # The likeliest to matter stay together, so that the others go in a few tries.
        weighty = ("flaw", "by", "verb", "size", "mtu", "key", "transport", "wait", "link", "times")
        self._halve(lambda: [each for each in self._places() if each[2] not in weighty], self._changed)
        for place in list(self._places()):
            if self._value(place) is not None:
                self._try(self._changed([place]))

    def _plainer_values(self) -> None:
        for place in list(self._places()):
            name, value = place[2], self._value(place)
            if name in _PLAINER and value is not None:
                plainer = _PLAINER[name][: (*_PLAINER[name], value).index(value)]
                any(self._try(self._changed([place], each)) for each in plainer)
            elif name in _COUNTS and value:
                self._least(place)

    def _least(self, place: _Place) -> None:
        """By bisection, after the values that are likeliest to be an edge."""
        name, mtu = place[2], self.moves[place[0]].lane.get("mtu", 4096)
        change = functools.partial(self._counted, place)
        passes = 1 if name.endswith("entries") else 0
        edges = (64, 256, mtu + 1, 2 * mtu + 1, 1 << 16, (1 << 16) + 8) if name == "size" else (passes + 1,)
        for edge in sorted(edges):
            if edge < (self._value(place) or 0) and change(edge) and name == "size":
                return
        # A size need not be the least, as long as it reads well.
        while (value := self._value(place) or 0) - passes > (value // 4 if name in ("size", "by") else 0) + 1:
            if not change(middle := (value + passes) // 2):
                passes = middle
            if not self._patient():
                return

    def _counted(self, place: _Place, value: int) -> bool:
        moves = self._changed([place], value)
        traits = list(moves[place[0]].parts())[place[1]]
        # What counts within it must still fit.
        inner = {"entries": "at", "recv_entries": "recv_at", "times": "depth"}.get(place[2])
        if inner and inner in traits:
            traits[inner] = min(traits[inner], value - (inner != "depth"))
        if place[2] == "size":
            traits.update({name: value // 2 for name in traits if name.endswith("_cross") and traits[name] > value})
        return self._try(moves)
