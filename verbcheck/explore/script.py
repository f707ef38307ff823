"""The scenario that a sequence is being written into: its names, its steps and its memory."""

from __future__ import annotations

import collections
from typing import Any, NamedTuple

from verbcheck.explore.offer import Offer
from verbcheck.language.model import OTHER
from verbcheck.language.writer import Document, Entry
from verbcheck.yamlfile.types import size_text

_KINDS = ("qp", "srq", "cq", "pd", "mw", "mr")
_POOLS = {"server": "pool", "client": "buf"}
_ARENAS = {"server": "arena", "client": "heap"}
_KERNEL_BUFFER = 2 << 20


class Unfit(Exception):
    """The move cannot be played after those before it, on these devices."""


class Span(NamedTuple):
    """Bytes, counted from the start of a region, a window or a buffer."""

    name: str
    start: int
    length: int

    def part(self, start: int, length: int) -> Span:
        return Span(self.name, self.start + start, length)

    def __str__(self) -> str:
        return f"{self.name}({size_text(self.start)}..{size_text(self.start + self.length)})"


def grant(declaration: dict[str, Any], *rights: str) -> None:
    have = declaration.setdefault("access", [])
    if {"remote_write", "remote_atomic"}.intersection(rights) and "mw" not in declaration:
        rights = ("local_write", *rights)
    have += [each for each in dict.fromkeys(rights) if each not in have]


class Script:
    def __init__(self, offer: Offer, kernel: bool) -> None:
        """With `kernel`, the server's objects are in the kernel."""
        self.offer = offer
        self.kernel = kernel
        self.document = Document()
        self.steps = self.document.steps
        #: For a step that a deviation may concern, what it is about.
        self.topics: dict[Entry, str] = {}
        #: The bytes that a request must not reach, as their buffers count them.
        self.guarded: list[Span] = []
        #: Whether a transfer has succeeded, as one must before a refusal.
        self.controlled = False
        self._names: collections.Counter[str] = collections.Counter()
        # Each peer starts with these. librdmacm has a PD of its own.
        self._made = collections.Counter(qp=2, cq=2, pd=2 if offer.ib else 4)
        self._foreign: dict[str, str] = {}

    def name(self, stem: str) -> str:
        self._names[stem] += 1
        return stem if self._names[stem] == 1 else f"{stem}{self._names[stem]}"

    def has_room(self, kind: str, more: int) -> bool:
        """The peers may share a device. A limit of 0 is none."""
        return not 0 < self.offer.limit(f"max_{kind}") < self._made[kind] + more

    def count(self, kind: str, more: int = 1) -> None:
        if not self.has_room(kind, more):
            raise Unfit
        self._made[kind] += more

    def declare(self, peer: str, stem: str, declaration: dict[str, Any]) -> str:
        kind = next(iter(declaration))
        if kind in (*_KINDS, "fast_mr"):
            self.count(kind.removeprefix("fast_"))
        self.document.objects[peer][name := self.name(stem)] = declaration
        return name

    def declared(self, peer: str, name: str) -> dict[str, Any]:
        return self.document.objects[peer].setdefault(name, {})

    def foreign_pd(self, peer: str) -> str:
        if peer not in self._foreign:
            self._foreign[peer] = self.declare(peer, "far", {"pd": "new"})
        return self._foreign[peer]

    def step(self, key: str, body: Any = None, topic: str = "") -> Entry:
        self.steps.append(entry := Entry(key, body))
        if topic:
            self.topics[entry] = topic
        return entry

    def write(self, peer: str, by: dict[str, str]) -> None:
        """The plainest one, through the QP that `by` names."""
        local, remote = self.pooled(peer, 8, ()), self.pooled(OTHER[peer], 8, ("remote_write",))
        self.step(f"{peer}.write", {**by, "local": str(local), "remote": str(remote)})

    def loop(self, first: int, times: int) -> None:
        """The steps from `first` on are played this many times."""
        if times > 1:
            self.steps[first:] = [Entry("loop", times, steps=self.steps[first:])]

    def pooled(self, peer: str, size: int, rights: tuple[str, ...], skew: int = 0, cross: int | None = None) -> Span:
        """Fresh bytes of the peer's common region."""
        if _POOLS[peer] not in self.document.objects[peer]:
            self.declare(peer, _POOLS[peer], {"mr": 0})
        if rights:
            grant(self.declared(peer, _POOLS[peer]), *rights)
        return self._take(peer, _POOLS[peer], "mr", size, skew, cross, 0, 0)

    def unregistered(self, peer: str, size: int, skew: int, cross: int | None, before: int, after: int) -> Span:
        """Fresh bytes, with at least so many more of their own on either side."""
        if _ARENAS[peer] not in self.document.objects[peer]:
            self.declare(peer, _ARENAS[peer], {"memory": 0})
        return self._take(peer, _ARENAS[peer], "memory", size, skew, cross, before, after)

    def _take(
        self, peer: str, name: str, kind: str, size: int, skew: int, cross: int | None, before: int, after: int
    ) -> Span:
        """`cross` of them come before the end of a page. Otherwise they start `skew` past a multiple of eight."""
        buffer = self.declared(peer, name)
        start = buffer[kind] + before
        start += -start % 8 + skew if cross is None else -(start + cross) % self.offer.page
        buffer[kind] = max(start + size + after, 8)
        most = _KERNEL_BUFFER if self.kernel and peer == "server" else self.offer.memory
        if buffer[kind] > (min(most, self.offer.limit("max_mr_size")) if kind == "mr" else most):
            raise Unfit
        return Span(name, start, size)
