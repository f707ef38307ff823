"""Writes a sequence as the objects and the steps of a scenario. It says nothing of outcomes: the model does that."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

from verbcheck.explore.chains import BARRIER, Chains, named
from verbcheck.explore.keys import right_of
from verbcheck.explore.lanes import FLUSHABLE, End, Lane, Lanes
from verbcheck.explore.moves import BLOCKS, WORDS, Move, View, uses_link, views
from verbcheck.explore.offer import Offer
from verbcheck.explore.requests import Prepared, Requests, aimed
from verbcheck.explore.rules import Bans
from verbcheck.explore.script import Script, Unfit
from verbcheck.explore.steering import REUSE, topic_of

#: The sides whose flaws the responder meets.
_AT_THE_RESPONDER = ("remote", "recv", "invalidate")
_KEY_BYTE = 0x55


class Composer:
    def __init__(self, offer: Offer, kernel: bool, bans: Bans) -> None:
        self.script = Script(offer, kernel)
        self.lanes = Lanes(self.script)
        self.requests = Requests(self.script)
        self.spoilers = bans.get(REUSE, ())
        #: For each move, the index of its first step.
        self.starts: list[int] = []

    def add(self, move: Move) -> None:
        self.starts.append(len(self.script.steps))
        _Play(self, move).run()

    def finish(self, moves: Sequence[Move], hurried: bool) -> None:
        """With `hurried`, a lost packet costs less time, and a slow host may use up a QP's retries."""
        script = self.script
        self.lanes.finish()
        if script.kernel and not any("fast_mr" in each for each in script.document.objects["server"].values()):
            script.document.objects["server"]["frmr"] = {"fast_mr": 1}
        blocked = any(move.manner.get("wait") in BLOCKS for move in moves)
        if any(map(uses_link, moves)):
            script.document.head["qp"] = {"timeout": 13 + blocked if hurried else 16}
        elif hurried and script.offer.ib:
            # A guest loses no packet, and without retries a silence is soon over.
            script.document.head["qp"] = {"timeout": 0 if script.offer.devices["server"].disposable else 14}


class _Play(Chains):
    """One move: its flaw, what it waits for, and what happens meanwhile."""

    def __init__(self, composer: Composer, move: Move) -> None:
        self._is_first = len(composer.starts) == 1
        self._views = views(move, composer.script.offer.mtu)
        if _needs_barrier(self._views):
            self._views = views(move._replace(requests=(*move.requests, BARRIER)), composer.script.offer.mtu)
        v = self._views[0]
        self._flawed: View | None = v.flawed
        self._idle = ""
        lane = composer.lanes.get(move.lane, bool(v.reset), **_attributes(v))
        lane.retired |= any(spoils(each) for spoils in composer.spoilers for each in self._views)
        super().__init__(composer.script, composer.lanes, composer.requests, lane, move, v)

    def _topic(self) -> str:
        """Only a reliable service tells the requester of a failure at the other end."""
        flawed = self._flawed
        return topic_of(flawed) if flawed and (flawed.rc or flawed.side == "local") else ""

    def run(self) -> None:
        v, flawed = self._v, self._flawed
        chain = self._prepare(self._views)
        for made in chain:
            if made.v.used and made.remote and made.remote.spare:
                self._use(made.v, made.remote, made.v.used)
            if made.v.warmed:
                self._warm(made)
        if v.times:
            self._burst()
        if flawed and not self._script.controlled and len(chain) == 1 and not v.wait:
            self._control(chain[0])
        if v.wait != "rnr":
            self._post_receives(chain)
        if flawed and v.idle:
            self._post_idle()
        if not (flawed and flawed.midway):
            self._revoke(chain)
        self._begin()
        if len(chain) == 1 and not (v.wait or v.meanwhile or v.batch):
            self._step(self._own, v.verb, chain[0].args, self._topic())
            self._hold(1)
            # It is waited for even if it is unsignalled. The model will say for what.
            self._script.steps[-1].options = {"expect": "any_error"} if v.fatal else {}
        else:
            self._post(chain)
            self._meanwhile(chain)
        self._collect(chain)
        self._end(chain)

    def _revoke(self, chain: list[Prepared]) -> None:
        for made in (each for each in chain if each.v.side):
            for access in made.accesses:
                access.revoke()
            if made.v.defect == "qp_right":
                kept = [each for each in FLUSHABLE[: 2 + ("atomics" in self._offer)] if each != right_of(made.v.verb)]
                self._step(self._other, "modify_qp", {**self._other.by, "state": "RTS", "access": kept * made.v.rc})

    def _begin(self) -> None:
        v, own, other, script = self._v, self._own, self._other, self._script
        if v.notify:
            end, cq = self._channel(v.notify)
            only = {"solicited_only": True} if v.notify == "solicited" else {}
            self._step(end, "req_notify", {**named("cq", cq.name), **only})
        if v.limit and other.shared:
            self._step(other, "modify_srq", {"srq": other.receives.name, "srq_limit": v.limit})
        if v.link:
            verb = "hold" if v.link == "late" else v.link
            sender = {"from": (other if v.answers else own).peer}
            count = {"count": v.count or 1} if v.count or verb == "hold" else {}
            script.step(f"link.{verb}", {**sender, **({"after": v.after} if v.after else {}), **count})
            if v.again:
                script.step("link.drop", {**sender, "after": (v.after or 0) + (v.count or 1) + v.again})
            if v.crossed:
                opposite = {"from": (own if v.answers else other).peer}
                script.step("link.drop", {**opposite, **({"after": v.crossed - 1} if v.crossed > 1 else {})})
        elif v.wait in BLOCKS:
            verb, answers = BLOCKS[v.wait]
            sender = {"from": (other if answers else own).peer}
            script.step(f"link.{verb}", {**sender, **({"after": v.passing} if v.passing else {})})
            if answers and v.midway:
                # A NAK that is lost ends the connection in another way, so no request may meet the revoked key yet.
                if not self._is_first or v.times:
                    raise Unfit
                script.step("link.hold", {"from": own.peer, "after": 1})
        elif v.wait == "sqd":
            self._step(own, "modify_qp", {**own.by, "state": "SQD", "en_sqd_async_notify": True})
            self._step(own, "async_event", {"event": "SQ_DRAINED", **named("of", own.qp)})

    def _meanwhile(self, chain: list[Prepared]) -> None:
        v, own, other, script = self._v, self._own, self._other, self._script
        if v.wait in BLOCKS:
            peer = (other if BLOCKS[v.wait][1] else own).peer
            sent = v.packets if peer == other.peer and v.midway else (v.passing or 0) + 1
            script.step("link.wait", {"from": peer, "packets": self._lanes.packets[peer] + sent})
        if self._flawed and self._flawed.midway:
            self._revoke(chain)
        if v.meanwhile == "resize_cq":
            for end, cq in ((own, own.cq), (other, other.recv_cq))[: 1 + any(each.v.message for each in chain)]:
                self._step(end, "resize_cq", call := named("cq", cq.name))
                cq.resizes.append((call, "cqe", len(script.steps) % 3 * 100))
        elif v.meanwhile == "resize_srq" and other.shared:
            self._step(other, "modify_srq", call := {"srq": other.receives.name})
            other.receives.resizes.append((call, "max_wr", len(script.steps) % 3 * 20))
        elif v.meanwhile == "traffic":
            script.write(own.peer, self._lanes.sibling(self._lane, transport=False).ends[own.peer].by)
        elif v.meanwhile == "error":
            self._step(own, "modify_qp", {**own.by, "state": "ERR"})
        if v.wait == "rnr":
            self._post_receives(chain)
        elif v.wait in BLOCKS:
            script.step("link.restore")
        elif v.wait == "sqd" and v.meanwhile != "error":
            self._step(own, "modify_qp", {**own.by, "state": "RTS"})
            if not v.unprompted:
                script.write(own.peer, own.by)
        good = [each for each in chain if not (each.v.fatal or each.v.behind)]
        self._poll(own, [each.name for each in good if each.name])

    def _collect(self, chain: list[Prepared]) -> None:
        own, other, flawed = self._own, self._other, self._flawed
        receiving = [each for each in chain if each.receive is not None]
        good = [each for each in receiving if not (each.v.fatal or each.v.behind)]
        # Each kind of completion has a step of its own, since a deviation may concern it alone.
        for topic, alike in itertools.groupby(good, lambda each: _receive_topic(each.v)):
            self._poll(other, [each.receive_name for each in alike], topic, receives=True)
        if not (flawed and flawed.fatal):
            return
        bad, ended = chain[flawed.index], flawed.rc and flawed.side in _AT_THE_RESPONDER
        self._poll(own, [bad.name] * bool(bad.name), self._topic())
        fails = bad.receive is not None and (flawed.side == "recv" or ended)
        receiver = "a late receiver" if flawed.midway and flawed.wait == "rnr" else "the receiver"
        receiver = "an SRQ of UD" if flawed.ud and other.shared and flawed.defect == "short" else receiver
        self._poll(other, [bad.receive_name] * fails, f"{topic_of(flawed)}, at {receiver}", receives=True)
        self._poll(own, [each.name for each in chain if each.v.behind])
        behind = [each for each in receiving if each.v.behind]
        self._poll(other, [each.receive_name for each in behind if ended], receives=True)
        if fails and other.shared and flawed.side == "remote":
            self._lanes.litter(other)
        if left := (len(receiving) - len(good) - fails) * (not ended):
            other.recv_cq.left += left
            if other.shared:
                self._lanes.litter(other)

    def _end(self, chain: list[Prepared]) -> None:
        v, own, other, lane, flawed = self._v, self._own, self._other, self._lane, self._flawed
        if v.reused:
            self._reuse(chain)
        elif v.link:
            self._script.step("link.restore")
        if v.notify:
            end, cq = self._channel(v.notify)
            self._step(end, "cq_event", named("cq", cq.name))
        if v.limit and other.shared:
            self._step(other, "async_event", {"event": "SRQ_LIMIT_REACHED", "of": other.receives.name})
            if v.asked:
                self._step(other, "query_srq", other.receives.name)
        if flawed and flawed.defect == "qp_right" and not flawed.rc:
            self._step(other, "modify_qp", {**other.by, "state": "RTS", "access": ["remote_write"]})
        if v.meanwhile == "error" or (flawed and flawed.fatal):
            _spend(lane, flawed, own, other)
        else:
            for made in chain:
                self._sent(made.v)
            self._acknowledged(self._views)
            self._try_windows(chain)
        if v.idle and (flawed or not lane.spent):
            self._flush_idle()
        if v.query and not (lane.spent and not lane.failing):
            if not lane.failing:
                self._step(own, "query_qp", own.by.get("qp"))
            self._lanes.await_errors(lane)

    def _reuse(self, chain: list[Prepared]) -> None:
        """Before a late packet arrives, the bytes and the keys of the requests are put to another use."""
        own, other, script = self._own, self._other, self._script
        rebound = [made.doomed for made in chain if made.doomed and not (made.v.kernel or made.v.invalidate == "used")]
        for made in chain:
            stored = [(own, each) for each in made.local[:2] if made.v.fetches]
            stored += [(other, each) for each in (made.receive or [])[:2] if made.v.verb == "send"]
            stored += [(other, made.remote)] if made.remote and made.v.verb in ("write", *WORDS) else []
            for end, access in stored:
                if access.bytes.length:
                    self._step(end, "fill", {"local": str(access.bytes), "value": len(script.steps)})
        for window in rebound:
            window.binding.setdefault("key_byte", _KEY_BYTE)
            self._step(other, "bind", dict(window.binding))
        script.step("link.restore")
        for window in rebound:
            self._step(own, "write", {**own.by, "local": str(script.pooled(own.peer, 8, ())), **aimed(window)})
        if not rebound:
            self._greet()

    def _post_idle(self) -> None:
        """Receives that no message takes."""
        other = self._other
        if not other.shared:
            self._idle = self._script.name("idle")
            self._step(other, "post_recv", {**other.by, "repeat": self._v.idle, "as": self._idle})
            for queue in (other.receives, other.recv_cq):
                queue.hold(self._v.idle + len(self._views))

    def _flush_idle(self) -> None:
        other = self._other
        if not self._flawed:
            self._post_idle()
            self._step(other, "modify_qp", {**other.by, "state": "ERR"})
            self._lane.spent = True
        if other.shared:
            self._step(other, "async_event", {"event": "QP_LAST_WQE_REACHED", **named("of", other.qp)})
        else:
            self._poll(other, [self._idle])

    def _try_windows(self, chain: list[Prepared]) -> None:
        """The other peer writes through the windows that the chain has bound, or has invalidated."""
        own, other = self._own, self._other
        for made in chain:
            if made.remote and (made.v.tried or (made.v.verb == "bind" and made.v.rc and self._offer.ib)):
                if made.v.tried and not self._script.controlled:
                    self._greet()
                local, span = self._script.pooled(other.peer, 8, ()), made.remote.span.part(0, 8)
                self._step(other, "write", {**other.by, "local": str(local), **aimed(made.remote, span)})
                if made.v.tried:
                    self._script.guarded.append(made.remote.bytes.part(0, 8))
                    self._lane.spent, self._lane.failing = True, {own.peer, other.peer}


def _receive_topic(v: View) -> str:
    """The kernel has flags of its own."""
    return "invalidation" if v.invalidate and not v.kernel else ""


def _spend(lane: Lane, flawed: View | None, own: End, other: End) -> None:
    lane.spent = True
    # A post may have refused such a request, and then no QP fails.
    if flawed and flawed.side != "bind" and flawed.defect != "misaligned":
        lane.failing = {own.peer, *[other.peer] * (flawed.side in _AT_THE_RESPONDER)}


def _needs_barrier(seen: list[View]) -> bool:
    """Nothing tells when a write of UC or a dropped message has arrived, but the receive of a message behind it."""
    unseen = [each for each in seen if each.has_local and (each.side or not each.message)]
    if seen[0].rc or not unseen or any(each.fatal for each in seen):
        return False
    return not any(each.message and not each.side for each in seen[unseen[-1].index :])


def _attributes(v: View) -> dict[str, Any]:
    wanted: dict[str, Any] = {}
    if any(each.verb == "flush" for each in v.all):
        wanted["access"] = FLUSHABLE
    if v.side == "invalidate":
        # The responder may give no answer.
        wanted["timeout"] = 14
    if v.wait == "rnr":
        wanted["rnr_retry"] = 7
    elif v.flawed and v.flawed.side == "queue":
        wanted.update(rnr_retry=(v.flawed.by or 0) % 7, min_rnr_timer=1)
    return wanted
