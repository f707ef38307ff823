"""Pairs of QPs, with their CQs and SRQs: made when a move needs one, and sized once every move is known."""

from __future__ import annotations

import collections
from dataclasses import dataclass, field
from typing import Any

from verbcheck.explore.moves import Traits
from verbcheck.explore.script import Script, Unfit
from verbcheck.language.model import PEERS
from verbcheck.language.writer import Hex

_DEFAULT_DEPTH, _DEFAULT_CQ = 16, 64
_PSNS = 1 << 24
FLUSHABLE = ["remote_read", "remote_write", "remote_atomic", "flush_global"]


@dataclass(eq=False)
class Queue:
    """A CQ, an SRQ or one queue of a QP."""

    name: str
    #: Where its size is written, and under which key.
    declaration: dict[str, Any]
    key: str
    most: int
    default: int | None
    tight: bool
    #: How many entries it must hold at once, and how many may never leave it.
    peak: int = 1
    left: int = 0
    #: The calls that resize it, each with its key and how much larger than needed it asks for.
    resizes: list[tuple[dict[str, Any], str, int]] = field(default_factory=list)

    def hold(self, count: int) -> None:
        self.peak = max(self.peak, self.left + count)
        if self.peak > self.most:
            raise Unfit

    def finish(self) -> None:
        size = self.peak if self.tight else min(max(self.peak, self.default or _DEFAULT_DEPTH), self.most)
        if size != self.default:
            self.declaration[self.key] = size
        for call, key, more in self.resizes:
            call[key] = min(self.peak + more, self.most)


@dataclass(eq=False)
class End:
    peer: str
    qp: str
    #: Where the attributes of its present connection are written.
    attributes: dict[str, Any]
    sends: Queue
    receives: Queue
    cq: Queue
    recv_cq: Queue
    shared: bool
    #: The PD of its receives, unless that is the peer's own.
    pd: str | None = None

    @property
    def by(self) -> dict[str, str]:
        """The argument that names it in a step."""
        return {} if self.qp == "qp" else {"qp": self.qp}

    @property
    def into(self) -> dict[str, str]:
        """The same for a receive."""
        return {"srq": self.receives.name} if self.shared else self.by


@dataclass(eq=False)
class Lane:
    traits: Traits
    ends: dict[str, End]
    #: Whether it needs a reset before it can be used again.
    spent: bool = False
    #: The peers whose QPs are on their way to ERR.
    failing: set[str] = field(default_factory=set)
    connections: int = 1
    #: Whether no later move may use it, even after a reset.
    retired: bool = False


class Lanes:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._lanes: list[Lane] = []
        self._queues: list[Queue] = []
        self._shared: dict[tuple[Any, ...], Queue] = {}
        self._implicit: set[tuple[str, str]] = set()
        #: No fewer packets than these have left each peer.
        self.packets: collections.Counter[str] = collections.Counter()

    def get(self, traits: Traits, reset: bool = False, **attributes: Any) -> Lane:
        """One that works, and whose QPs have these attributes."""
        lane = next((each for each in reversed(self._lanes) if each.traits == traits and not each.retired), None)
        ends = lane.ends.values() if lane else ()
        differs = any(end.attributes.get(name, value) != value for end in ends for name, value in attributes.items())
        can_reset = self._script.offer.ib and not self._script.kernel
        unusable = lane is None or lane.spent or differs
        if lane is None or (unusable and not (can_reset and (reset or not self._script.has_room("qp", 2)))):
            lane, unusable = self._make(traits), False
        if unusable or reset:
            self._reset(lane)
        for end in lane.ends.values():
            end.attributes.update(attributes)
        return lane

    def sibling(self, lane: Lane, transport: bool = True) -> Lane:
        """Another pair beside it, of its transport or else RC."""
        kept = ("transport", "extended") if transport else ("extended",)
        return self.get({"sibling": True, **{name: lane.traits[name] for name in kept if name in lane.traits}})

    def foreign(self, peer: str) -> Lane:
        """An RC pair whose QP at this peer is of the other PD."""
        return self.get({"foreign": peer})

    def litter(self, end: End) -> None:
        """No later move can know which receive this SRQ hands out."""
        for lane in self._lanes:
            lane.retired |= any(each.receives is end.receives for each in lane.ends.values())
        self._shared = {key: queue for key, queue in self._shared.items() if queue is not end.receives}

    def _make(self, traits: Traits) -> Lane:
        ends = {peer: self._end(peer, traits) for peer in PEERS}
        if ends["client"].qp != "qp":
            ends["client"].attributes["to"] = ends["server"].qp
        self._lanes.append(lane := Lane(traits, ends))
        return lane

    def _end(self, peer: str, traits: Traits) -> End:
        script, transport = self._script, traits.get("transport", "RC")
        if self._lanes:
            given: dict[str, Any] = {"qp": transport}
            name = script.declare(peer, "sibling" if peer == "server" else "partner", given)
        else:
            name, given = "qp", script.declared(peer, "qp")
            given.update({"type": transport} if transport != "RC" else {})
        settings = {
            "api": traits.get("extended") and "extended",
            "pd": script.foreign_pd(peer) if traits.get("foreign") == peer else None,
            "path_mtu": traits.get("mtu"),
            "sq_sig_all": traits.get("sig_all"),
            "max_rd_atomic": traits.get("rd_atomic"),
            "max_dest_rd_atomic": traits.get("rd_atomic"),
            "sq_psn": Hex(traits["psn"]) if "psn" in traits else None,
            "qkey": Hex(traits["qkey"]) if "qkey" in traits else None,
        }
        given.update({key: value for key, value in settings.items() if value is not None})
        cq = self._cq(peer, traits, "cq")
        recv_cq = self._cq(peer, traits, "recv_cq") if traits.get("split_cq") else cq
        given.update({"cq": cq.name} if cq.name != "cq" else {})
        given.update({"recv_cq": recv_cq.name} if recv_cq is not cq else {})
        sends = self._queue(name, given, "max_send_wr", "max_qp_wr", _DEFAULT_DEPTH, traits)
        # A device that has one SRQ can still receive through it in one direction.
        if not traits.get("srq") or (peer == "client" and traits["srq"] != "both"):
            receives = self._queue(name, given, "max_recv_wr", "max_qp_wr", _DEFAULT_DEPTH, traits)
            return End(peer, name, given, sends, receives, cq, recv_cq, shared=False)
        pd = script.foreign_pd(peer) if traits.get("srq_pd") else None
        if (key := (peer, "srq", pd)) not in self._shared:
            declaration: dict[str, Any] = {"srq": 0, **({"pd": pd} if pd else {})}
            srq = script.declare(peer, "shared", declaration)
            self._shared[key] = self._queue(srq, declaration, "srq", "max_srq_wr", None, traits)
        given["srq"] = self._shared[key].name
        if script.offer.limit("max_qp_wr") < _DEFAULT_DEPTH:
            given["max_recv_wr"] = 1
        return End(peer, name, given, sends, self._shared[key], cq, recv_cq, True, pd)

    def _cq(self, peer: str, traits: Traits, role: str) -> Queue:
        key = (peer, role, traits.get("extended"))
        if key not in self._shared:
            if (peer, "cq") in self._implicit:
                given: dict[str, Any] = {"cq": _DEFAULT_CQ}
                name = self._script.declare(peer, "arrivals" if role == "recv_cq" else "done", given)
            else:
                name, given = "cq", self._script.declared(peer, "cq")
                self._implicit.add((peer, "cq"))
            given.update({"api": "extended"} if traits.get("extended") else {})
            self._shared[key] = self._queue(name, given, "cq", "max_cqe", _DEFAULT_CQ, traits)
        return self._shared[key]

    def _queue(
        self, name: str, given: dict[str, Any], key: str, limit: str, default: int | None, traits: Traits
    ) -> Queue:
        self._queues.append(Queue(name, given, key, self._script.offer.limit(limit), default, "tight" in traits))
        return self._queues[-1]

    def _reset(self, lane: Lane) -> None:
        script = self._script
        self.await_errors(lane)
        for peer, end in lane.ends.items():
            script.step(f"{peer}.modify_qp", {**end.by, "state": "RESET"})
        # Far from the earlier numbers, so that a late packet means nothing. The low bits stay as they were drawn.
        psn = Hex((lane.traits.get("psn", 0) + lane.connections * 0x250000) % _PSNS)
        for peer, end in lane.ends.items():
            numbers = {"sq_psn": psn} if lane.traits.get("transport") == "UD" else {"sq_psn": psn, "rq_psn": psn}
            end.attributes = {**end.by, **numbers}
            script.step(f"{peer}.connect", end.attributes)
        lane.spent, lane.connections = False, lane.connections + 1

    def await_errors(self, lane: Lane) -> None:
        for peer in sorted(lane.failing):
            self._script.step(f"{peer}.query_qp", lane.ends[peer].by.get("qp"))
        lane.failing.clear()

    def finish(self) -> None:
        for queue in self._queues:
            queue.finish()
        for objects in self._script.document.objects.values():
            for name in [name for name, declaration in objects.items() if not declaration]:
                del objects[name]
