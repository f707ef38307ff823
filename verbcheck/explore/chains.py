"""Posts and polls requests on one lane: a move's own chain, its controls, and its burst."""

from __future__ import annotations

from typing import Any

from verbcheck.explore.keys import Access
from verbcheck.explore.lanes import End, Lane, Lanes, Queue
from verbcheck.explore.moves import FETCHES, LOCAL_REQUESTS, MISUSES, WORDS, Move, View, views
from verbcheck.explore.requests import Prepared, Requests, aimed, listed
from verbcheck.explore.script import Script, Unfit
from verbcheck.language.model import OTHER
from verbcheck.language.qps import QKEY

BARRIER = {"verb": "send", "size": 0}
#: A burst repeats the move's first request, less these.
_NOT_REPEATED = {"flaw", "by", "invalidate", "unsignaled", "overwrite", "used", "held", "differs", "binds", "chained"}
_NOT_REPEATED |= {"warmed", "hushed", "neighbours"}
#: In a burst. The model's time grows with the square of those that are in flight.
_MOST_ENTRIES = 600
_OF_A_LIST = ("entries", "split", "mixed", "at")
_SPREAD = ("verb", "imm", "inline", "solicited", "operand")


class Chains:
    def __init__(self, script: Script, lanes: Lanes, requests: Requests, lane: Lane, move: Move, v: View) -> None:
        """`v` is the move's first request."""
        self._script, self._lanes, self._requests, self._offer = script, lanes, requests, script.offer
        self._lane, self._move, self._v = lane, move, v
        requester = "server" if v.reverse else "client"
        self._own, self._other = lane.ends[requester], lane.ends[OTHER[requester]]

    def _step(self, end: End, verb: str, body: Any = None, topic: str = "") -> None:
        self._script.step(f"{end.peer}.{verb}", body, topic)

    def _prepare(self, seen: list[View]) -> list[Prepared]:
        chain: list[Prepared] = []
        # Each datagram gets an address handle.
        self._script.count("ah", len(seen) * self._v.ud)
        receiving = [each for each in seen if self._gets_receive(each)]
        longest = max((each.size for each in receiving if each.verb == "send"), default=0)
        for v in seen:
            room = (longest if self._other.shared else v.size * (v.verb == "send")) if v in receiving else None
            binder = self._other
            if v.defect == "other_qp":
                binder = self._lanes.sibling(self._lane).ends[self._other.peer]
            chain.append(self._requests.prepare(v, self._own, self._other, binder, chain[-1] if chain else None, room))
        self._requests.complete(chain, self._own, self._other, self._move.lane.get("qkey", QKEY))
        return chain

    def _gets_receive(self, v: View) -> bool:
        if not v.message or v.meanwhile == "error" or (v.side and not v.fatal):
            return False
        starved = v.flawed and v.flawed.side == "queue" and v.index >= v.flawed.index
        return not (starved or (v.behind and self._other.shared))

    def _hold(self, count: int, end: End | None = None) -> None:
        # On iWARP, a read is posted behind a write to tell when it has landed.
        for queue in ((end or self._own).sends, (end or self._own).cq):
            queue.hold(count + (not self._offer.ib) + (self._v.meanwhile == "traffic" or self._v.wait == "sqd"))

    def _sent(self, v: View, times: int = 1) -> None:
        if v.verb not in LOCAL_REQUESTS:
            self._lanes.packets[self._own.peer] += times * (1 if v.verb == "read" else v.packets)
            self._lanes.packets[self._other.peer] += times * v.packets * bool(v.fetches)
            self._script.controlled = True

    def _acknowledged(self, seen: list[View]) -> None:
        self._lanes.packets[self._other.peer] += all(each.rc and each.verb in ("send", "write") for each in seen)

    def _use(self, v: View, access: Access, times: int) -> None:
        """A transfer through the same key, of other bytes, by whoever may use it."""
        assert access.spare
        verb, own = v.verb if v.verb in ("read", "flush", *WORDS) else "write", self._own
        if v.flaw == "remote.no_right":
            verb = "write" if verb == "read" else "read"
        elif v.flaw == "remote.other_qp":
            own = self._lanes.sibling(self._lane).ends[own.peer]
        elif v.flaw == "remote.other_pd":
            own = self._lanes.foreign(self._other.peer).ends[own.peer]
        if own is not self._own and verb in ("flush", "atomic_write"):
            raise Unfit
        plain = View(verb=verb, packets=1, fetches=verb in FETCHES, rc=v.rc)
        rights, has_local = ("local_write",) * plain.fetches, verb not in ("flush", "atomic_write")
        local = {"local": str(self._script.pooled(own.peer, 8, rights))} if has_local else {}
        self._step(own, verb, {**own.by, **local, **aimed(access, access.spare), **_repeated(times)})
        self._hold(1, own)
        self._sent(plain, times)
        self._acknowledged([plain])
        if not v.rc:
            self._greet()

    def _warm(self, made: Prepared) -> None:
        """The owner of a list's flawed entry first sends other bytes through the same key."""
        v, end = made.v, self._own if made.v.side == "local" else self._other
        entries = made.local if v.side == "local" else made.receive or []
        for access in entries[v.get("at" if v.side == "local" else "recv_at", 0) :][:1]:
            if access.spare and not (self._script.kernel and end is self._own):
                remote = str(self._script.pooled(OTHER[end.peer], 8, ("remote_write",)))
                self._step(
                    end, "write", {**end.by, "local": str(access.spare), "remote": remote, **_repeated(v.warmed)}
                )
                self._hold(1, end)
                self._lanes.packets[end.peer] += v.warmed
                self._lanes.packets[OTHER[end.peer]] += 1

    def _greet(self) -> None:
        barrier = self._prepare(views(Move(self._move.lane, {}, (BARRIER,)), self._offer.mtu))
        self._block(barrier, 1, False)

    def _control(self, made: Prepared) -> None:
        v = made.v
        usable = made.remote and made.remote.spare and not (v.side == "remote" and v.defect in (*MISUSES, "unbound"))
        if not v.rc or not v.has_remote or (v.kernel and not (usable and v.side == "remote")):
            self._greet()
        elif v.side == "remote" and made.remote and usable and v.defect != "virtual_address":
            self._use(v, made.remote, 1)
        else:
            self._block(self._prepare(views(Move(self._move.lane, {}, ({},)), self._offer.mtu)), 1, False)

    def _burst(self) -> None:
        v, first = self._v, self._move.requests[0]
        if v.spread:
            plain = {**{name: first[name] for name in _SPREAD if name in first}, "size": min(v.size, 8)}
            for start in range(0, v.times, v.depth):
                move = Move(self._move.lane, {}, (plain,) * min(v.depth, v.times - start))
                self._block(self._prepare(views(move, self._offer.mtu)), 1, True)
            return
        plain = {name: value for name, value in first.items() if name not in _NOT_REPEATED}
        if v.times * max(v.entries or 1, v.recv_entries or 1) > _MOST_ENTRIES:
            plain = {name: value for name, value in plain.items() if name.removeprefix("recv_") not in _OF_A_LIST}
        chain = self._prepare(views(Move(self._move.lane, {}, (plain,)), self._offer.mtu))
        self._script.count("ah", (v.times - 1) * v.ud)
        if v.armed:
            self._wake_each(chain)
            return
        depth = v.depth or (min(v.times, self._offer.depth) if v.message else v.times)
        rounds, rest = divmod(v.times, depth)
        start = len(self._script.steps)
        self._block(chain, depth, bool(v.depth))
        self._script.loop(start, rounds)
        self._sent(chain[0].v, (rounds - 1) * depth)
        if rest:
            self._block(chain, rest, bool(v.depth))

    def _wake_each(self, chain: list[Prepared]) -> None:
        v, start = self._v, len(self._script.steps)
        end, cq = self._channel(v.armed)
        self._step(end, "req_notify", named("cq", cq.name))
        self._block(chain, 1, False)
        self._step(end, "cq_event", named("cq", cq.name))
        self._script.loop(start, v.times)
        self._sent(chain[0].v, v.times - 1)

    def _channel(self, whose: str) -> tuple[End, Queue]:
        """The CQ that is to be armed."""
        end, cq = (self._own, self._own.cq) if whose == "sender" else (self._other, self._other.recv_cq)
        if cq.left:
            raise Unfit
        cq.declaration["channel"] = True
        return end, cq

    def _block(self, chain: list[Prepared], times: int, at_once: bool) -> None:
        """Requests that have no flaw, each so many times."""
        repeat = _repeated(times)
        self._post_receives(chain, repeat)
        if at_once and self._v.muted and times > 1:
            (made,), name = chain, self._script.name("sent")
            unsignalled = {**made.args, **_repeated(times - 1), "signaled": False}
            self._step(self._own, "post", [{made.v.verb: unsignalled}, {made.v.verb: {**made.args, "as": name}}])
            self._hold(times)
            self._poll(self._own, [name])
        elif at_once:
            self._post(chain, repeat)
            self._poll(self._own, [each.name for each in chain])
        else:
            self._step(self._own, chain[0].v.verb, {**chain[0].args, **repeat})
            self._hold(1)
        self._poll(self._other, [each.receive_name for each in chain if each.receive is not None], receives=True)
        for made in chain:
            self._sent(made.v, times)
        self._acknowledged([each.v for each in chain])

    def _post_receives(self, chain: list[Prepared], repeat: dict[str, int] | None = None) -> None:
        other, posted = self._other, []
        for made in chain:
            if made.receive is not None:
                made.receive_name = self._script.name("message")
                posted.append({**other.into, **listed(made.receive), **(repeat or {}), "as": made.receive_name})
        for queue in (other.receives, other.recv_cq):
            queue.hold(len(posted) * (repeat or {}).get("repeat", 1))
        if len(posted) > 1 and not self._v.apart:
            self._step(other, "post", [{"recv": each} for each in posted])
        else:
            for each in posted:
                self._step(other, "post_recv", each)

    def _post(self, chain: list[Prepared], repeat: dict[str, int] | None = None) -> None:
        posted = []
        for made in chain:
            v = made.v
            polled = not v.unsignaled or v.sig_all or v.fatal or v.behind or v.meanwhile == "error"
            made.name = self._script.name("bad" if v.side else "sent") if polled else ""
            posted.append((v.verb, {**made.args, **(repeat or {}), **({"as": made.name} if polled else {})}))
        self._hold(len(chain) * (repeat or {}).get("repeat", 1))
        if len(posted) > 1 and not self._v.apart:
            self._step(self._own, "post", [{verb: args} for verb, args in posted])
        else:
            for verb, args in posted:
                self._step(self._own, f"post_{verb}", args)

    def _poll(self, end: End, names: list[str], topic: str = "", receives: bool = False) -> None:
        if names:
            given: dict[str, Any] = {"requests": names[0] if len(names) == 1 else names}
            given.update(end.by if receives and end.shared else {})
            given.update({"batch": self._v.batch} if self._v.batch else {})
            self._step(end, "poll", given if len(given) > 1 else given["requests"], topic)


def named(key: str, name: str) -> dict[str, Any]:
    """The argument for an object, unless it is the peer's own."""
    return {} if name in ("cq", "qp") else {key: name}


def _repeated(times: int) -> dict[str, int]:
    return {"repeat": times} if times > 1 else {}
