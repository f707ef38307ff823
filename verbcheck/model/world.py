"""The state of a case as the verbs define it, and how sure the model is of it."""

from __future__ import annotations

import collections
from collections.abc import Iterable

from verbcheck.language.model import PEERS, Case, Range
from verbcheck.language.services import ERR, RESET
from verbcheck.model import memory, outcomes
from verbcheck.model.keys import Keys
from verbcheck.model.link import Link
from verbcheck.model.memory import Content, Shadow
from verbcheck.model.outcomes import Permitted
from verbcheck.model.queues import Qp, ReceiveQueue, Work
from verbcheck.trace import Device, transport_of
from verbs.enums import EventType, SendFlags

_MOST_DOUBTED = 64
_SOLICITED = int(SendFlags.SOLICITED)


class World:
    def __init__(self, case: Case, devices: dict[str, Device]) -> None:
        self.case = case
        self.devices = devices
        self.fabric = case.fabric is not None
        self.iwarp = transport_of(devices) == "iwarp" and not self.fabric
        self.shadow = Shadow(case)
        self.keys = {peer: Keys() for peer in PEERS}
        self.qps: dict[str, Qp] = {}
        #: Those whose name a loop has given to another QP.
        self.former_qps: list[Qp] = []
        self.srqs: dict[str, ReceiveQueue] = {}
        #: Each CQ's size, and how many completions are due in it.
        self.cqs: dict[str, int] = {}
        self.due: collections.Counter[str] = collections.Counter()
        #: What each object that exists was made with.
        self.living: dict[str, dict[str, object]] = {}
        #: The requests whose fate no completion has shown yet, in the order of posting.
        self.flying: dict[Work, None] = {}
        self.latest_transfer: Work | None = None
        #: Every receive in the order of posting, and those that have completed in the order of that.
        self.receives: list[Work] = []
        self.arrivals: list[Work] = []
        #: The peers that listen through rdma_cm.
        self.listening: set[str] = set()
        #: The latest of `unmap`, `remap` and `protect` for each 64K of a buffer.
        self.pages: dict[tuple[str, int], str] = {}
        #: Whether the link has misbehaved.
        self.troubled = False
        self.link = Link()
        #: Whether a responder is known to check a whole range at the first packet.
        self.checks_range_first = False
        #: The CQs that are armed, and whether only for solicited completions.
        self.armed: dict[str, bool] = {}
        self.unsure_cqs: set[str] = set()
        #: The events that must come, by their object and their type. A CQ's completion event has no type.
        self.owed: collections.Counter[tuple[str, int | None]] = collections.Counter()
        #: Set by a race, by an outcome that the verbs leave open, and by one that they forbid. From then on nothing is
        #: demanded of the requests that were in flight, or of later ones.
        self.adrift = False
        self._doubted: dict[Work, None] = {}

    def drift(self) -> None:
        if not self.adrift:
            self.adrift = True
            self._doubted.update(self.flying)

    def doubt(self, work: Work) -> None:
        """Demand nothing of the bytes that it may have written."""
        self._doubted[work] = None

    def is_doubted(self, work: Work) -> bool:
        return work in self._doubted

    def launch(self, work: Work) -> None:
        self.flying[work] = None
        if self.adrift:
            self.doubt(work)

    def doubts(self, asker: Work | None = None) -> list[Range]:
        """The bytes that may hold anything now. To a request, those before it in its queue count as done."""
        ordered = asker.qp if asker else None
        messages = any(work.request.verb == "send" and work.qp is not ordered for work in self.flying)
        unsure = [where for work in self._doubted if work is not asker for where in work.writes]
        for work in self.flying:
            if work.request.verb != "recv":
                unsure += work.writes if work.qp is not ordered else ()
            elif messages or (work.partner and work.partner.qp is not ordered):
                unsure += work.writes
        return unsure

    def content(self, ranges: Iterable[Range], asker: Work | None = None) -> Content:
        """End to end."""
        if asker and self.adrift and len(self._doubted) > _MOST_DOUBTED:
            # Nothing is demanded of what it writes, and the search would cost more than the case.
            return [memory.Piece(where.length, None) for where in ranges]
        doubts = dict.fromkeys(self.doubts(asker))
        return [piece for where in ranges for piece in memory.left_open(where, self.shadow.read(where), doubts)]

    def in_progress(self) -> list[Work]:
        """Those that the model has carried out, and the device perhaps not yet."""
        started = (work for work in self.flying if work.outcomes and work.request.verb != "recv")
        return [work for work in started if not (work.outcomes or frozenset()) <= outcomes.POSTED_IN_ERR]

    def disturb(self, qp: Qp | None = None) -> None:
        """Something changes that requests in progress depend on: those of `qp`, or any."""
        if any(qp in (None, work.qp, work.target) for work in self.in_progress()):
            self.drift()

    def decide(self, work: Work, permitted: Permitted) -> None:
        work.outcomes, work.waiting = permitted, None
        if work.qp and (work.request.signaled or permitted != outcomes.SUCCESS):
            cq = self.cq_of(work)
            self.due[cq] += 1
            if self.due[cq] > self.cqs[cq]:
                self.drift()
            if cq in self.armed:
                self._wake(cq, work)

    def _wake(self, cq: str, work: Work) -> None:
        message = work.partner if work.request.verb == "recv" else None
        if work.outcomes != outcomes.SUCCESS:
            self.unsure_cqs.add(cq)
        elif not self.armed[cq] or (message and message.wire["flags"] & _SOLICITED):
            del self.armed[cq]
            self.owed[cq, None] += 1

    def is_spared(self, qp: Qp | None) -> bool:
        """Whether nothing that the link has done changes how its requests end."""
        if not self.troubled:
            return True
        if qp is None or not qp.service.reliable:
            return not (self.link.faulty or self.link.obscure)
        return all(self.link.is_survived(each.attr) for each in (qp, self.other_end(qp) or qp))

    def cq_of(self, work: Work) -> str:
        assert work.qp is not None
        if work.request.queue in self.srqs and (own := self.srqs[work.request.queue].cq):
            return own
        return str(work.qp.made["recv_cq" if work.request.verb == "recv" else "cq"])

    def other_end(self, qp: Qp) -> Qp | None:
        return self.find_qp(*qp.destination) if qp.destination else None

    def find_qp(self, peer: str, qp_num: int) -> Qp | None:
        known = [each for each in self.qps.values() if each.peer == peer and each.made["qp_num"] == qp_num]
        return known[-1] if known else None

    def fail(self, qp: Qp) -> None:
        """Move it to ERR, which flushes its queues. On iWARP that ends the connection, and so its other end."""
        if qp.state == ERR:
            return
        qp.state = ERR
        qp.causes.add("error")
        self.owed[qp.name, EventType.QP_LAST_WQE_REACHED] += "srq" in qp.made and not self.iwarp
        for queue in (qp.sends, *([] if qp.receives.shared else [qp.receives.waiting])):
            while queue:
                self.abandon(work := queue.popleft())
                self.decide(work, outcomes.FLUSHED)
        if self.iwarp and (other := self.other_end(qp)):
            self.fail(other)

    def reset(self, qp: Qp) -> None:
        """Its requests are dropped, with no completion."""
        for queue in (qp.sends, *([] if qp.receives.shared else [qp.receives.waiting])):
            while queue:
                self.abandon(work := queue.popleft())
                self.flying.pop(work, None)
                work.open = True
        qp.state, qp.attr, qp.destination, qp.sent, qp.received = RESET, {}, None, 0, 0

    def abandon(self, work: Work) -> None:
        # A write with immediate data asks for its receive only with its last packet.
        if work.waiting and work.target and work.request.verb == "write":
            self.doubt(work)
