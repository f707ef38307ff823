"""What a send, a write, a read, an atomic or a flush does at both ends."""

from __future__ import annotations

import dataclasses

from verbcheck.language.model import OTHER, Range, Value
from verbcheck.language.requests import MULTICAST
from verbcheck.language.services import RTR, RTS, SERVICES, SQD
from verbcheck.model import memory, outcomes, paging, transports
from verbcheck.model.keys import LOCAL_WRITE, REMOTE_ATOMIC, REMOTE_READ, REMOTE_WRITE, Reach
from verbcheck.model.memory import Content, Piece
from verbcheck.model.outcomes import Permitted
from verbcheck.model.queues import Change, Qp, ReceiveQueue, Work
from verbcheck.model.world import World
from verbs.enums import Access, EventType, PlacementType, SelectivityLevel, SendFlags, WCFlags

ATOMICS = ("compare_swap", "fetch_add")
_RIGHTS = {"write": REMOTE_WRITE, "atomic_write": REMOTE_WRITE, "read": REMOTE_READ}
_RIGHTS |= dict.fromkeys(ATOMICS, REMOTE_ATOMIC)
_PLACEMENTS = {
    int(PlacementType.GLOBAL): int(Access.FLUSH_GLOBAL),
    int(PlacementType.PERSISTENT): int(Access.FLUSH_PERSISTENT),
}
_ALIGNED = (*ATOMICS, "atomic_write")
#: No longer message is sure to be one packet, which is checked before any of it is stored.
_SMALLEST_MTU = 256
_INLINE, _FENCE = int(SendFlags.INLINE), int(SendFlags.FENCE)
_RELAXED = int(Access.RELAXED_ORDERING)
_OWN_QKEY = 1 << 31


def named_local(work: Work) -> list[Range]:
    """As the scenario names them, with `length` and `entries` applied."""
    ranges, entries = work.request.local, work.wire.get("local", ())
    if len(ranges) == 1:
        return [ranges[0].part(0, min(length, ranges[0].length)) for _, length, _ in entries]
    return ranges


def local_reach(world: World, work: Work, pd: str, right: int) -> Reach:
    named, request = named_local(work), work.request
    if world.fabric or work.wire.get("flags", 0) & _INLINE:
        return Reach(named, leading=memory.size(named))
    reach, segments = Reach(), request.args.get("local", ())
    for index, where in enumerate(named):
        addr, length, lkey = work.wire["local"][index]
        if _is_dma_key(world, segments[min(index, len(segments) - 1)].lkey):
            part = Reach([where], leading=where.length)
        else:
            part = world.keys[request.peer].local(pd, lkey, addr, length, right)
        reach.ranges += part.ranges
        reach.leading += part.leading * reach.whole
        reach.whole &= part.whole
    return reach


def _is_dma_key(world: World, key: Value | int) -> bool:
    """A kernel peer's plain region is no object: its key is the PD's, and covers all memory."""
    owner = world.case.objects.get(key.owner) if isinstance(key, Value) else None
    return owner is not None and owner.kind == "mr" and world.case.backend(owner.peer) == "kernel"


class Transfer:
    """One attempt to carry a request out, in the world as it is now."""

    def __init__(self, world: World, work: Work) -> None:
        assert work.qp is not None
        self._world, self._work, self._qp, self._verb = world, work, work.qp, work.request.verb
        self._fetches = self._verb == "read" or self._verb in ATOMICS
        named = named_local(work)
        self._length = memory.size(named) if self._verb in ("send", "write", "read") else 8
        self._right = _RIGHTS.get(self._verb, 0)
        if self._verb == "flush":
            self._length = work.wire["remote"][2]
            self._right = sum(right for kind, right in _PLACEMENTS.items() if kind & work.wire["placement"])
        self._local_reach = local_reach(world, work, self._qp.pd, LOCAL_WRITE * self._fetches)
        self._local = self._local_reach.ranges if self._local_reach.whole else named
        self._target = self._find_target()
        #: On XRC the SRQ that a request names stands in for the target's own queue and PD.
        self._srq: ReceiveQueue | None = None
        if self._target and "srqn" in work.wire:
            self._srq = transports.srq_at(world, self._target, work.wire["srqn"])
        self._remote_reach = Reach()
        self._remote: list[Range] = []
        self._spare: list[Range] = []
        if "remote" in work.wire:
            self._aim()

    def _find_target(self) -> Qp | None:
        path = self._work.request.args.get("path")
        if path is None:
            return self._world.other_end(self._qp)
        if path.to == MULTICAST:
            return next(reversed(self._members()), None)
        peer = OTHER[self._qp.peer] if path.reply_to else path.to
        return self._world.find_qp(peer, self._work.wire["remote_qpn"])

    def _receives(self, target: Qp) -> ReceiveQueue:
        return self._srq or target.receives

    def _members(self) -> list[Qp]:
        return [qp for qp in self._world.qps.values() if qp.groups and self._is_heard(qp)]

    def _copy_to_members(self) -> None:
        """The request itself goes to the group's last member, and a copy of it to each of the others."""
        for member in self._members()[:-1]:
            if receive := self._receive(member):
                copy = Transfer(self._world, dataclasses.replace(self._work, writes=[]))
                copy._target = member
                copy.plan(receive)
                if copy._deliver(member, receive):
                    copy._store()
            else:
                # It may yet meet a receive that is posted later.
                self._world.drift()

    def _store(self) -> None:
        for change in self._work.changes:
            if not change.spare:
                self._world.shadow.write(change.where, change.content)

    def _aim(self) -> None:
        wire, target, where = self._work.wire, self._target, self._work.request.args["remote"]
        named = self._world.shadow.inside(where, self._length)
        if self._world.fabric or target is None:
            self._remote_reach = Reach([named])
        else:
            keys, addr, length = self._world.keys[target.peer], wire["remote"][3], self._length
            if wire.get("selectivity") == SelectivityLevel.MR:
                # The range means nothing, and the key is checked all the same.
                grant = keys.by_rkey(wire["rkey"])
                addr, length = grant.start if grant else 0, 1
            self._remote_reach = keys.remote(
                (self._srq or target).pd, target.name, wire["rkey"], addr, length, self._right
            )
        self._remote = self._remote_reach.ranges if self._remote_reach.whole else [named]
        # Keep the scenario's name for the bytes, where that is what the key gives.
        if [each[2:] for each in self._remote] == [named[2:]]:
            self._remote = [named]
        if self._verb == "write" and where.length > self._length and self._remote == [named]:
            self._spare = [where.part(self._length, where.length - self._length)]

    def plan(self, receive: Work | None = None) -> None:
        """Work out what success would change, and change nothing."""
        work, verb = self._work, self._verb
        if verb == "flush":
            work.reads = self._remote
            return
        work.reads = self._remote if self._fetches else [] if work.inline is not None else self._local
        written = [*(self._local if self._fetches else ()), *(self._remote if verb != "read" else ())]
        work.writes += [each for each in (*written, *self._named_writes()) if each.length and each not in work.writes]
        work.fields = {"byte_len": self._length} if self._fetches else {}
        if verb == "send":
            work.changes = self._delivery(receive) if receive else []
        elif verb == "write":
            work.changes = self._copy(self._remote + self._spare, self._local, self._payload())
        elif verb == "read":
            work.changes = self._copy(self._local, self._remote, self._content(self._remote))
        else:
            work.changes = self._atomic()

    def _named_writes(self) -> list[Range]:
        named = named_local(self._work) if self._fetches else []
        if self._verb in ("send", "read"):
            return named
        return [*named, self._world.shadow.inside(self._work.request.args["remote"], self._length)]

    def _content(self, ranges: list[Range]) -> Content:
        return self._world.content(ranges, self._work) if ranges else []

    def _payload(self) -> Content:
        return self._content(self._local) if self._work.inline is None else self._work.inline

    def _copy(self, targets: list[Range], sources: list[Range], content: Content) -> list[Change]:
        """The sources, end to end, fill the targets from their start."""
        changes: list[Change] = []
        at, length = 0, memory.size(content)
        for source in sources:
            for where in memory.span(targets, at, source.length):
                start = sum(change.where.length for change in changes)
                part = source.part(start - at, where.length)
                before = self._content([where])
                changes.append(Change(where, memory.part_of(content, start, where.length), before, part))
            at += source.length
        for where in memory.span(targets, length, memory.size(targets)):
            changes.append(Change(where, before := self._content([where]), before, spare=True))
        return _apart(changes) if len(targets) > 1 else changes

    def _delivery(self, receive: Work) -> list[Change]:
        target = self._target or self._qp
        reach = local_reach(self._world, receive, self._receives(target).pd, LOCAL_WRITE)
        room, header = reach.ranges if reach.whole else named_local(receive), self._qp.service.header
        grh = [Change(each, [Piece(each.length, None)], self._content([each])) for each in memory.span(room, 0, header)]
        return grh + self._copy(memory.span(room, header, memory.size(room)), self._local, self._payload())

    def _atomic(self) -> list[Change]:
        wire, old = self._work.wire, self._content(self._remote)
        number = self._world.shadow.number(old)
        new: Content = [Piece(8, None)]
        if self._verb == "atomic_write":
            new = memory.word(wire["value"])
        elif number is not None and self._verb == "fetch_add":
            new = memory.word(number + wire["add"])
        elif number is not None:
            new = memory.word(wire["swap"]) if number == wire["compare"] else old
        first = f"the initial {self._remote[0]}"
        words = f"{first} + {wire['add']}" if "add" in wire else hex(wire["swap" if "swap" in wire else "value"])
        stored = [Change(each, memory.part_of(new, 0, each.length), old, words=words) for each in self._remote[:1]]
        returned = self._copy(self._local, self._remote, old) if self._fetches else []
        return stored + [change._replace(source=None, words=first) for change in returned]

    def run(self) -> bool:
        """False if it must wait."""
        work, world, target = self._work, self._world, self._target
        if self._is_left_open():
            world.drift()
        if not self._fetches and not self._local_reach.whole:
            return self._fail_locally(outcomes.LOCAL_PROTECTION, part_way=bool(self._local_reach.ranges))
        if self._verb in ATOMICS and memory.size(self._local) < 8:
            return self._fail_locally(outcomes.SHORT_RESULT, part_way=True)
        work.target = target
        if "path" in work.wire and work.request.args["path"].to == MULTICAST:
            self._copy_to_members()
        if target is None or not self._is_heard(target):
            if not self._qp.service.connected:
                return self._wait(outcomes.MISADDRESSED)
            timed = self._qp.attr.get("timeout")
            return self._wait(outcomes.NO_ANSWER if timed else outcomes.SILENCE)
        if world.link.blocks and self._is_stalled(target):
            return self._wait(outcomes.SILENCE)
        if target.state == RTR:
            target.causes.add("first packet")
        if "srqn" in work.wire and self._srq is None:
            return self._refuse(target, outcomes.MISADDRESSED)
        if self._verb != "send" and (refusal := self._refusal(target)):
            return self._refuse(target, refusal)
        receive = self._receive(target) if work.takes_receive else None
        if work.takes_receive and receive is None:
            if world.iwarp or world.fabric:
                world.drift()
            return self._wait(outcomes.SILENCE if self._qp.attr.get("rnr_retry") == 7 else outcomes.NO_RECEIVE)
        self.plan(receive)
        self._look_for_races()
        if world.pages and paging.blocked(world, work.reads, [each.where for each in work.changes if not each.spare]):
            if self._qp.service.reliable and not receive:
                work.unsettling = True
                return self._fail_locally(outcomes.BAD_PAGE, part_way=False)
            world.drift()
        if receive and not self._deliver(target, receive):
            return True
        if not self._local_reach.whole:
            return self._fail_locally(outcomes.LOCAL_PROTECTION, part_way=True)
        self._store()
        self._qp.sent += 1
        target.received += 1
        world.decide(work, outcomes.SUCCESS)
        return True

    def _is_stalled(self, target: Qp) -> bool:
        """Whether the link keeps it from ending. What can pass meanwhile may have been stored."""
        work, world = self._work, self._world
        if not self._qp.service.reliable or "path_mtu" not in self._qp.attr:
            return False
        if work.waiting:
            return True
        mtu = 128 << self._qp.attr["path_mtu"]
        packets = 1 if self._verb == "flush" else max(-(-self._length // mtu), 1)
        passed = world.link.stalls(self._qp.peer, target.peer, packets, self._verb == "read")
        if passed is None:
            return False
        receive = self._receive(target) if self._verb == "send" else None
        reached = self._local_reach.ranges if self._fetches else self._remote_reach.ranges
        self._leave_open(memory.span(named_local(receive) if receive else reached, 0, passed * mtu))
        work.unheard = self._qp.peer not in world.link.blocks
        return True

    def _is_left_open(self) -> bool:
        qp, target, world, wire = self._qp, self._target, self._world, self._work.wire
        port = world.devices[qp.peer].port
        if world.fabric or world.iwarp:
            return False
        if self._verb == "flush" and (not (self._length and self._right) or world.pages):
            return True
        if self._length > port["max_msg_sz"] or not (qp.service.reliable or world.is_spared(qp)):
            return True
        responder = SERVICES[qp.service.responder] if qp.service.responder else qp.service
        if not qp.service.connected:
            # Nothing joins a group on InfiniBand, and a sender that is a member may not hear itself.
            unsure = bool(qp.groups) or world.devices[qp.peer].kind != "RoCE"
            foreign = wire["ah_pd"] != qp.pd or (self._work.request.args["path"].to == MULTICAST and unsure)
            too_long = self._length > port["mtu"] and self._verb == "send" and "qkey" in wire
            return foreign or too_long or (target is not None and target.service is not responder)
        if self._verb == "atomic_write" and "send_ops" not in qp.made:
            return True
        if target is None or target.gone or target.state not in (RTR, RTS, SQD):
            return False
        mtus = {qp.attr.get("path_mtu", 1), target.attr.get("path_mtu", 1)}
        in_step = (qp.attr.get("sq_psn"), qp.sent) == (target.attr.get("rq_psn"), target.received)
        return (
            target.service is not responder
            or world.other_end(target) is not qp
            or (len(mtus) > 1 and self._length >= 128 << min(mtus))
            or (qp.service.reliable and not in_step)
            or (self._fetches and not (qp.attr.get("max_rd_atomic") and target.attr.get("max_dest_rd_atomic")))
        )

    def _is_heard(self, target: Qp) -> bool:
        if target.gone or target.state not in (RTR, RTS, SQD):
            return False
        if self._qp.service.connected:
            return True
        if "dc_key" in self._work.wire:
            return bool(self._work.wire["dc_key"] == target.made.get("dc_key"))
        qkey = self._work.wire["qkey"]
        return bool((self._qp.attr.get("qkey") if qkey & _OWN_QKEY else qkey) == target.attr.get("qkey"))

    def _wait(self, ending: Permitted) -> bool:
        """An unreliable service does not wait: the message is dropped."""
        if not self._qp.service.ordered:
            # SRD reports such a message, and goes on with the next. How often it retries by default is not defined.
            self._work.open = ending == outcomes.NO_RECEIVE and "rnr_retry" not in self._qp.attr
            self._qp.sends.remove(self._work)
            self._world.decide(self._work, ending)
            return True
        if self._qp.service.reliable:
            self._work.waiting, self._work.delayed = ending, True
            if self._verb == "write" and self._work.target and not self._world.link.blocks:
                # A write with immediate data asks for its receive only with its last packet.
                self._leave_open(self._remote_reach.ranges * self._work.takes_receive)
            return False
        self._leave_open(self._remote_reach.ranges)
        if not self._qp.service.connected:
            self._work.open = True
            self._work.last_word = None if self._world.adrift else outcomes.DROPPED_DATAGRAM
        self._world.decide(self._work, outcomes.SUCCESS)
        return True

    def _refusal(self, target: Qp) -> Permitted | None:
        rights = target.attr.get("qp_access_flags", self._right)
        reasons = [
            refusal
            for refusal, holds in (
                (outcomes.NO_QP_RIGHT, rights & self._right != self._right),
                (outcomes.INVALID_REQUEST, self._verb in _ALIGNED and self._work.wire["remote"][3] % 8),
                (outcomes.REMOTE_ACCESS, not self._remote_reach.whole),
                (outcomes.LOCAL_PROTECTION, not self._local_reach.whole and not self._remote_reach.whole),
            )
            if holds
        ]
        return frozenset().union(*reasons) or None

    def _refuse(self, target: Qp, refusal: Permitted) -> bool:
        work, world = self._work, self._world
        partial = self._remote_reach.ranges and not (self._remote_reach.whole or world.checks_range_first)
        if self._length > _SMALLEST_MTU and partial and self._verb != "flush":
            reached = memory.span(self._local_reach.ranges, 0, self._remote_reach.leading)
            self._leave_open(reached if self._fetches else self._remote_reach.ranges)
        target.causes.add("error")
        if not self._qp.service.reliable:
            world.decide(work, outcomes.SUCCESS)
            return True
        if work.takes_receive and self._receives(target).waiting:
            # Only the last packet asks for a receive, and one that has waited may be refused before it has any.
            sure = self._length <= _SMALLEST_MTU and not work.delayed and refusal == outcomes.REMOTE_ACCESS
            if self._srq or (target.receives.shared and not sure):
                work.unsettling = True
            else:
                receive = target.receives.waiting.popleft()
                receive.qp = target
                permitted = outcomes.REFUSED_IMMEDIATE[1] if sure else outcomes.UNUSED_RECEIVE
                # No source says that an SRQ may not keep its receive.
                world.decide(receive, permitted | outcomes.SILENCE if target.receives.shared else permitted)
        work.open = world.iwarp and refusal != outcomes.REMOTE_ACCESS
        return self._end_both(target, outcomes.CONNECTION_ENDS if world.iwarp else refusal)

    def _end_both(self, target: Qp, permitted: Permitted) -> bool:
        # If its NAK is lost, the responder answers no more.
        if target.peer in self._world.link.lossy:
            self._world.drift()
        elif self._work.unheard:
            permitted |= outcomes.NO_ANSWER
        self._qp.sends.remove(self._work)
        self._world.decide(self._work, permitted)
        _fail_requester(self._world, self._qp)
        if target.service.connected:
            self._world.fail(target)
        else:
            # It serves other requesters too.
            target.causes.add("error")
        return True

    def _fail_locally(self, permitted: Permitted, part_way: bool) -> bool:
        if part_way and self._fetches:
            self._leave_open([*self._local_reach.ranges, *(self._remote_reach.ranges * (self._verb != "read"))])
        elif part_way and self._length > _SMALLEST_MTU:
            self._work.unsettling = True
            self._leave_open(memory.span(self._remote_reach.ranges, 0, self._local_reach.leading))
        fail_request(self._world, self._work, permitted)
        return True

    def _leave_open(self, ranges: list[Range]) -> None:
        self._world.shadow.forget(ranges)

    def _receive(self, target: Qp) -> Work | None:
        """libfabric matches by tag, and its write with data takes only a receive that has no buffer."""
        tag, empty = self._work.wire.get("tag"), self._verb == "write"
        for receive in self._receives(target).waiting:
            if not self._world.fabric or (receive.wire.get("tag") == tag and empty != bool(receive.wire["local"])):
                return receive
        return None

    def _deliver(self, target: Qp, receive: Work) -> bool:
        """Whether the receive succeeds."""
        work, world, wire = self._work, self._world, self._work.wire
        self._take(target, receive)
        work.partner, receive.partner, receive.qp = receive, work, target
        length = self._length + self._qp.service.header
        failure = self._receive_failure(target, receive, length) if self._verb == "send" else None
        if failure is None:
            receive.fields = {
                "opcode": "RECV" if self._verb == "send" else "RECV_RDMA_WITH_IMM",
                "byte_len": length,
                "wc_flags": int(WCFlags.WITH_IMM) * ("imm_data" in wire)
                | int(WCFlags.WITH_INV) * ("invalidate_rkey" in wire),
                **({"imm_data": wire["imm_data"] % 2**32} if "imm_data" in wire else {}),
                **({"invalidated_rkey": wire["invalidate_rkey"]} if "invalidate_rkey" in wire else {}),
                **({"src_qp": self._qp.made["qp_num"]} if "qkey" in wire else {}),
            }
            world.decide(receive, outcomes.SUCCESS)
            return True
        world.decide(receive, failure[1])
        if self._qp.service.reliable and not world.fabric:
            work.open = receive.open = world.iwarp and failure is outcomes.BAD_INVALIDATE
            self._end_both(target, outcomes.UNANSWERED_SEND if world.iwarp else failure[0])
        else:
            # The message may be dropped instead, and its receive kept for the next.
            world.decide(work, outcomes.SUCCESS)
            if not (world.adrift or world.fabric):
                work.last_word = outcomes.SUCCESS if self._qp.service.connected else outcomes.DROPPED_DATAGRAM
                receive.last_word = failure[1] | outcomes.UNRELIABLE_RECEIVE
            world.drift()
        return False

    def _take(self, target: Qp, receive: Work) -> None:
        queue = self._receives(target)
        queue.waiting.remove(receive)
        if len(queue.waiting) < queue.limit:
            queue.limit = 0
            self._world.owed[receive.request.queue, EventType.SRQ_LIMIT_REACHED] += 1

    def _receive_failure(self, target: Qp, receive: Work, length: int) -> tuple[Permitted, Permitted] | None:
        world, wire, named = self._world, self._work.wire, named_local(receive)
        reach = local_reach(world, receive, self._receives(target).pd, LOCAL_WRITE)
        short = memory.size(named) < length
        if not reach.whole and (short or length < memory.size(named)):
            # A device may check only the part that it uses, and either fault first.
            world.drift()
        failure = outcomes.SMALL_RECEIVE if short else None if reach.whole else outcomes.PROTECTED_RECEIVE
        if failure is None and "invalidate_rkey" in wire:
            others = [each for each in world.in_progress() if each.qp is not self._qp]
            outcome = world.keys[target.peer].invalidate(wire["invalidate_rkey"], target.pd, target.name, True)
            if outcome is None or others:
                world.drift()
            failure = outcomes.BAD_INVALIDATE if outcome == outcomes.BAD_KEY_CHANGE else None
        if failure:
            self._leave_open(reach.ranges)
        return failure

    def _is_relaxed(self, earlier: list[Range], later: list[Range]) -> bool:
        """Whether two writes meet in a region that lets them land in either order."""
        if self._verb in ATOMICS or self._target is None or not memory.overlap(earlier, later):
            return False
        grants = self._world.keys[self._target.peer].grants.values()
        return any(each.access & _RELAXED and memory.overlap(each.pages or (), later) for each in grants)

    def _look_for_races(self) -> None:
        """One QP's requests run in order, except that a later one may overtake a read or an atomic's result."""
        work = self._work
        writes = [change.where for change in work.changes if not change.spare]
        fenced = False
        for other in reversed([each for each in self._world.flying if each.qp is self._qp and each.outcomes] + [work]):
            if other is not work and not fenced and other.request.verb in ("read", *ATOMICS):
                stale = other.request.verb == "read" and memory.overlap(writes, other.reads)
                if stale or (not self._fetches and memory.overlap(work.reads, other.writes)):
                    self._world.drift()
            if other is not work and other.request.verb == "write" and self._is_relaxed(other.writes, writes):
                self._world.drift()
            fenced = fenced or bool(other.wire.get("flags", 0) & _FENCE)
        for other in self._world.in_progress():
            if not other.in_order_with(work):
                theirs = other.writes + (other.partner.writes if other.partner else [])
                rivals = other.takes_receive and work.takes_receive and other.target and self._target
                same_queue = rivals and other.target.receives is self._target.receives  # type: ignore[union-attr]
                same_queue = same_queue or (rivals and other.wire.get("srqn", -1) == work.wire.get("srqn"))
                if same_queue or memory.overlap(writes, theirs + other.reads) or memory.overlap(work.reads, theirs):
                    self._world.drift()


def _apart(changes: list[Change]) -> list[Change]:
    """Nothing says in which order a device fills entries that overlap."""
    filled = [each.where for each in changes if not each.spare]
    kept = []
    for change in changes:
        if sum(change.where.overlaps(where) for where in filled) == (not change.spare):
            kept.append(change)
        elif not change.spare:
            kept.append(Change(change.where, [Piece(change.where.length, None)], change.before))
    return kept


def fail_request(world: World, work: Work, permitted: Permitted) -> None:
    """A request that fails at its own end."""
    assert work.qp is not None
    work.qp.sends.remove(work)
    world.decide(work, permitted)
    # In SQE the receives go on, but some devices go to ERR.
    work.unsettling |= not work.qp.service.reliable
    _fail_requester(world, work.qp)


def _fail_requester(world: World, qp: Qp) -> None:
    # No source gives an SRD QP's state after such an error, and a DCI may lose just the one stream.
    if not qp.service.ordered or "log_num_errored" in qp.made:
        world.drift()
    world.fail(qp)
