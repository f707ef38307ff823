"""Which traits go together: those that the devices offer, and whose outcome the verbs settle without a race.

Nothing here says what an outcome is. The generator and the shrinker both pass every move through `trimmed`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from verbcheck.explore.moves import (
    ATOMICS,
    BLOCKS,
    LOCAL_REQUESTS,
    MISUSES,
    ONE_PACKET,
    WORDS,
    Move,
    View,
    is_final,
    views,
)
from verbcheck.explore.offer import Offer

Rule = Callable[[View, Offer], Any]
#: For some traits, further conditions under which each is left out.
Bans = Mapping[str, Sequence[Callable[[View], Any]]]

#: A driver that lets such an address through reaches far outside any buffer.
WILD = ("address_bit", "wrap")


def _verb(v: View, o: Offer) -> Any:
    if v.verb == "send":
        return not v.ud
    if v.verb in LOCAL_REQUESTS:
        # A device may carry it out ahead of the requests before it.
        unsettled = v.behind or v.meanwhile == "error" or (v.wait in BLOCKS and not v.index)
        return "type 2 windows" in o and not (v.ud or unsettled)
    needs = {"atomic_write": "atomic write", "flush": "global flush", **dict.fromkeys(ATOMICS, "atomics")}
    if v.verb in ("atomic_write", "flush") and not v.extended:
        return False
    return v.rc and o.reads and needs.get(v.verb, "RC") in o


def _size(v: View, o: Offer) -> Any:
    if v.verb in WORDS or (not v.size and v.verb not in (("send",) if v.kernel else ("send", "write", "read"))):
        return False
    if v.verb in LOCAL_REQUESTS and not 8 <= v.size < 1 << 18:
        return False
    # Nothing but the speed of the receiver keeps a long unreliable message from being dropped.
    most = v.mtu if v.ud else o.longest if v.rc else min(o.longest, 300 * v.mtu)
    return v.size <= (min(most, 1 << 17) if v.kernel else most)


def _key(v: View, o: Offer) -> Any:
    if v.kernel or not v.size or v.verb == "flush" or not (v.has_remote or v.verb == "bind") or v.follows == "remote":
        return False
    if v.key == "type1":
        return "type 1 windows" in o and (v.has_remote or v.alone)
    return "type 2 windows" in o and (v.has_remote or v.key == "zero_based")


def _keyed(v: View, o: Offer) -> Any:
    return v.size and (v.has_remote or v.verb in LOCAL_REQUESTS) and v.follows != "remote"


def _bound(v: View, o: Offer) -> Any:
    return _keyed(v, o) and (v.window or v.kernel) and v.defect != "unbound"


def _chained(v: View, o: Offer) -> Any:
    # The kernel peer keeps a region until it has seen each of its registrations complete.
    kept = v.kernel and v.defect == "destroyed"
    return _bound(v, o) and v.key != "type1" and v.binds and not (v.sig_all or kept)


def _type2(v: View) -> Any:
    return v.kernel or v.key in ("type2", "zero_based")


def _local(v: View, o: Offer) -> Any:
    return v.has_local and v.size and v.follows != "result"


def _receives(v: View, o: Offer) -> Any:
    return v.verb == "send" and (v.size or v.ud)


def _follows(v: View, o: Offer) -> Any:
    before = v.previous
    if not v.index or v.flawed or not 0 < v.size <= before.size:
        return False
    if v.follows == "result":
        return v.fence and before.fetches and v.has_local and not (v.fetches or v.inline or before.entries)
    if not (v.has_remote and before.has_remote) or "flush" in (v.verb, before.verb) or not v.rc:
        return False
    placed = before.remote_skew or before.remote_cross or before.remote_iova or before.follows
    aligned = before.verb in WORDS or not placed
    # Without a fence, a read may see what a later request writes.
    ordered = v.fence or v.verb == "read" or all(each.verb != "read" for each in v.earlier)
    return ordered and (aligned or v.verb not in WORDS)


def _invalidate(v: View, o: Offer) -> Any:
    if v.verb != "send" or not v.rc or v.imm is not None or v.behind or v.meanwhile == "error":
        return False
    if v.side and (v.side != "invalidate" or v.invalidate == "used"):
        return False
    if v.invalidate == "used":
        # A read or an atomic that is sent again needs its key again.
        safe = all(not each.fetches for each in v.earlier) or (v.fence and not (v.link or v.wait))
        before = v.previous
        return before.has_remote and before.size and _type2(before) and not (before.follows or before.side) and safe
    return v.kernel or "type 2 windows" in o


def _is_preceded(v: View) -> bool:
    return any(each.message for each in v.earlier)


def _remote_flaw(v: View, o: Offer) -> Any:
    if not (v.has_remote and v.size):
        return False
    at_zero = v.key == "zero_based" or v.remote_iova == 0
    return {
        "before": not at_zero,
        "address_bit": at_zero or v.remote_iova is not None,
        "qp_right": o.ib and not v.kernel and v.verb != "flush" and (v.alone or (v.rc and not v.index)),
        "other_pd": not (v.kernel or v.window),
        "other_qp": v.key in ("type2", "zero_based"),
        "unbound": v.window,
        "invalidated": v.window or v.kernel,
        "rebound": v.window or v.kernel,
        "just_invalidated": _type2(v) and v.previous.invalidate is True and o.ib,
        "virtual_address": v.remote_iova is not None and not v.window and not v.kernel,
        # A provider may refuse it at the post.
        "misaligned": v.verb in ATOMICS and v.alone and o.ib and not (v.link or v.batch or v.wait),
    }.get(v.defect, True)


def _listed_flaw(v: View, o: Offer) -> Any:
    """Of an entry of a request's own list, or of its receive's."""
    iova = v.get(f"{v.side}_iova")
    if v.side == "recv":
        if v.verb != "send" or not v.size or (v.kernel and v.defect != "short"):
            return False
        # An SRQ may hand out any of its receives.
        if not (v.alone or (v.rc and not (v.srq and _is_preceded(v)))):
            return False
    else:
        # The requests behind a read or a long message may be under way before it fails.
        followable = v.last or (v.rc and not v.fetches and v.size <= ONE_PACKET)
        if not (_local(v, o) and followable) or v.inline or v.link or (v.srq and v.message and _is_preceded(v)):
            return False
    return {
        "before": iova != 0,
        "address_bit": iova is not None,
        "no_right": v.fetches or v.side == "recv",
        "window_key": "type 2 windows" in o and not (v.ud or v.srq_pd),
    }.get(v.defect, True)


def _flaw(v: View, o: Offer) -> Any:
    if (
        (v.flawed is not v and (v.fatal or v.flawed.fatal))
        or (v.defect in WILD and not o.hazards)
        or not (o.ib or v.alone)
    ):
        return False
    if v.side == "remote":
        return _remote_flaw(v, o)
    if v.side in ("local", "recv"):
        return _listed_flaw(v, o)
    if v.side == "queue":
        return v.message and v.rc and o.ib and not v.link and all(each.verb != "bind" for each in v.all)
    if v.side == "qkey":
        return v.ud
    fits = {
        "bound": v.key != "type1",
        "type1": "type 1 windows" in o,
        "before": v.remote_iova != 0,
        "address_bit": v.remote_iova is not None,
        # iWARP may invalidate an ordinary region.
        "region": o.ib,
    }.get(v.defect, True)
    if v.side == "invalidate":
        fits = fits and v.invalidate and o.ib and not v.wait and (v.defect == "key_bit" or not v.kernel)
    return fits and v.side in (v.verb, "invalidate") and v.alone and (v.rc or v.side == "bind") and not v.link


def _wait(v: View, o: Offer) -> Any:
    flawed = v.flawed
    if not (o.ib and v.rc):
        return False
    if v.wait == "sqd":
        return not (flawed or v.kernel) and all(each.verb not in LOCAL_REQUESTS for each in v.all)
    if v.wait == "rnr":
        if flawed and flawed.midway:
            # Once the key is invalid, a retry may fail the QP before it can bind again.
            twofold = v.defect == "rebound" and _type2(v)
            return v.alone and v.side == "remote" and v.message and not (v.srq or twofold)
        late = not flawed or flawed.side == "recv" or (flawed.side == "remote" and not flawed.message)
        return late and any(each.message and not each.behind for each in v.all)
    if v.link or v.verb in LOCAL_REQUESTS or (v.wait == "cut_answer" and v.verb == "read" and not v.alone):
        return False
    if not flawed:
        # A read that stops behind another request would leave the model unsure of those behind it.
        return v.wait != "cut_answer" or all(each.verb != "read" for each in v.all[1:])
    if not (v.alone and v.midway) or (v.srq and v.imm is not None and v.verb == "write"):
        return False
    # The packets that have passed may have used up the entry whose key is revoked.
    if (v.side == "local" and v.entries) or (v.side == "recv" and v.recv_entries):
        return False
    if v.side == "local" and not v.fetches:
        return v.wait == "cut"
    return v.wait in ("hold", "cut") or (v.wait == "cut_answer" and v.verb == "read")


def _passing(v: View, o: Offer) -> Any:
    return v.wait in BLOCKS and BLOCKS[v.wait][1] == (v.verb == "read") and v.passing < v.packets


def _meanwhile(v: View, o: Offer) -> Any:
    if v.flawed:
        return False
    return {
        "resize_cq": not v.kernel,
        "resize_srq": v.srq and "resizing an SRQ" in o,
        "traffic": v.wait in ("rnr", "sqd") and "RC" in o and not v.kernel,
        "error": {"sqd": True, "rnr": v.message and not v.link, "cut": v.verb == "write" and not v.message}.get(v.wait),
    }[v.meanwhile]


def _immediate(v: View, o: Offer) -> Any:
    # The model follows an SRQ's receive only if the write is refused just as it would take that.
    at_once = v.size <= ONE_PACKET and v.rc and not (v.wait or _is_preceded(v) or v.defect == "qp_right")
    if v.verb == "write" and v.side == "remote" and v.srq and not at_once:
        return False
    return v.verb in ("send", "write") and "immediate data" in o


def _entries(v: View, o: Offer) -> Any:
    most = o.read_entries if v.fetches else o.entries
    return _local(v, o) and v.verb not in ATOMICS and v.entries <= min(most, v.size)


def _receive_entries(v: View, o: Offer) -> Any:
    most = o.limit("max_srq_sge") if v.srq else o.entries
    return _receives(v, o) and v.recv_entries <= min(most, v.size + 40 * v.ud - (v.by or 1) * (v.defect == "short"))


def _quiet(v: View, o: Offer) -> Any:
    return not (v.flawed or v.kernel or v.meanwhile == "error" or (v.reused and v.link == "late"))


def _unsignaled(v: View, o: Offer) -> Any:
    # A deviation may let a send with a bad key to invalidate succeed.
    fails = v.fatal and v.side != "invalidate" and ((v.rc and o.ib) or v.side == "local")
    return not v.last or v.behind or fails


def _used(v: View, o: Offer) -> Any:
    if not (_keyed(v, o) and v.has_remote) or v.defect == "unbound":
        return False
    if v.side != "remote" or v.defect not in MISUSES:
        return True
    return v.rc and (v.defect != "no_right" or (v.all_rights and o.reads))


def _warmed(v: View, o: Offer) -> Any:
    receivers = v.side == "recv" and o.ib and not (v.kernel or v.srq_pd)
    return v.rc and (v.side == "local" or receivers) and v.defect not in ("other_pd", "window_key", "short")


def _idle(v: View, o: Offer) -> Any:
    if not o.ib or v.meanwhile == "error" or v.notify or v.idle + len(v.all) > o.depth:
        return False
    # A message that comes after a wait could take one of these receives.
    return not v.flawed or (v.rc and v.flawed.side in ("remote", "recv") and not (v.wait or v.defect == "misaligned"))


def _messages(v: View) -> int:
    return sum(each.message for each in v.all)


def _of_side(side: str, present: Rule) -> dict[str, Rule]:
    """Where the bytes of a request's own list, of its receive's or of its remote range lie."""

    def registered(v: View, o: Offer) -> Any:
        return present(v, o) and not (v.inline if side == "local" else side == "recv" and v.kernel)

    def whole_words(v: View, name: str) -> bool:
        return side != "remote" or v.verb not in WORDS or not v[name] % 8

    return {
        f"{side}_skew": lambda v, o: present(v, o) and whole_words(v, f"{side}_skew"),
        f"{side}_cross": lambda v, o: (
            present(v, o)
            and v[f"{side}_cross"] <= v.size
            and whole_words(v, f"{side}_cross")
            and v.get(f"{side}_iova") != 0
        ),
        f"{side}_iova": registered,
        f"{side}_fit": registered,
        f"{side}_lead": lambda v, o: registered(v, o) and v[f"{side}_lead"] <= (1 << 16 if v.kernel else o.longest),
        f"{side}_cycles": lambda v, o: registered(v, o) and not (v.kernel and side != "local"),
    }


_RULES: dict[str, Rule] = {
    # Of the lane.
    "transport": lambda v, o: v.transport in o,
    "kernel": lambda v, o: v.rc and "fast registration" in o,
    "srq": lambda v, o: "SRQs" in o and not v.kernel,
    "srq_pd": lambda v, o: v.srq,
    "extended": lambda v, o: not v.kernel,
    "mtu": lambda v, o: o.ib and not v.ud and v.mtu < o.mtu,
    "psn": lambda v, o: o.ib,
    "rd_atomic": lambda v, o: o.ib and v.rc and v.rd_atomic <= o.reads,
    "qkey": lambda v, o: v.ud,
    # Of the manner.
    "reverse": lambda v, o: o.ib and not v.kernel,
    "reset": lambda v, o: o.ib and not v.kernel,
    "query": lambda v, o: o.ib and not is_final(v.flawed),
    "apart": lambda v, o: not (v.alone or v.flawed),
    "times": lambda v, o: v.verb not in LOCAL_REQUESTS and (v.rc or v.message) and v.times * v.packets <= 70_000,
    "depth": lambda v, o: v.times and v.times // 1000 < v.depth <= min(o.depth, v.times),
    # If an SRQ hands its receives out in another order, the judge keeps every one of them in doubt.
    "spread": lambda v, o: v.times and v.times <= (300 if v.srq else 1100) and v.depth and not v.kernel,
    "muted": lambda v, o: v.times and (v.depth or 0) > 1 and not (v.spread or v.sig_all),
    "armed": lambda v, o: (
        v.times and v.times <= 140 and not (v.depth or v.kernel) and (v.armed == "sender" or v.message)
    ),
    "batch": lambda v, o: not v.alone or v.depth,
    "link": lambda v, o: v.rc and o.ib and v.wait in (None, "rnr"),
    "answers": lambda v, o: v.link and (v.link == "duplicate" or not v.flawed),
    **dict.fromkeys(("after", "again"), lambda v, o: v.link),
    "crossed": lambda v, o: v.link and not v.flawed,
    "count": lambda v, o: v.link and v.count <= 3 - bool(v.again) - bool(v.crossed),
    "reused": lambda v, o: v.link == "late" and not v.flawed,
    "idle": _idle,
    "asked": lambda v, o: v.limit,
    "wait": _wait,
    "passing": _passing,
    "unprompted": lambda v, o: v.wait == "sqd" and v.meanwhile != "error",
    "meanwhile": _meanwhile,
    "notify": lambda v, o: _quiet(v, o) and (v.notify == "sender" or _messages(v)),
    "limit": lambda v, o: _quiet(v, o) and v.srq and v.wait != "rnr" and v.limit <= _messages(v),
    # Of a request.
    "verb": _verb,
    "size": _size,
    "flaw": _flaw,
    "by": lambda v, o: v.side,
    "imm": _immediate,
    "invalidate": _invalidate,
    "inline": lambda v, o: v.verb in ("send", "write") and 0 < v.size <= 512,
    "overwrite": lambda v, o: v.inline,
    "solicited": lambda v, o: v.message,
    "unsignaled": _unsignaled,
    "fence": lambda v, o: v.rc,
    "follows": _follows,
    "entries": _entries,
    "recv_entries": _receive_entries,
    **dict.fromkeys(("split", "mixed"), lambda v, o: v.entries),
    **dict.fromkeys(("recv_split", "recv_mixed"), lambda v, o: v.recv_entries),
    "at": lambda v, o: v.at < (v.entries or 0),
    "recv_at": lambda v, o: v.recv_at < (v.recv_entries or 0),
    "slack": lambda v, o: v.message and v.side != "recv",
    "key": _key,
    "binds": _bound,
    "margin": lambda v, o: _keyed(v, o) and v.window and v.side != "bind",
    "key_byte": lambda v, o: _bound(v, o) and "type1" not in (v.key, v.defect),
    "chained": _chained,
    "scattered": lambda v, o: v.kernel and _keyed(v, o) and not v.side,
    "all_rights": _keyed,
    "used": _used,
    "warmed": _warmed,
    "neighbours": lambda v, o: (
        _keyed(v, o) and v.window and not (v.side == "bind" and v.defect in MISUSES) and v.defect != "region"
    ),
    "hushed": lambda v, o: (
        (v.side == "remote" and v.defect in ("invalidated", "rebound") and _type2(v) and v.rc and o.ib)
        and not (v.wait or v.link or v.sig_all)
    ),
    "tried": lambda v, o: v.verb == "local_inv" and v.last and v.rc and o.ib and not v.flawed,
    "operand": lambda v, o: v.verb in WORDS,
    "held": lambda v, o: v.verb in WORDS and not (v.side or v.behind or v.follows or v.kernel),
    "differs": lambda v, o: v.verb == "compare_swap" and v.held is not None,
    "whole": lambda v, o: v.verb == "flush" and not v.side,
    "own_qkey": lambda v, o: v.ud and not v.side,
    **_of_side("local", _local),
    **_of_side("recv", _receives),
    **_of_side("remote", _keyed),
}


def trimmed(move: Move, offer: Offer, bans: Bans) -> Move:
    """A copy, less the traits that do not apply."""
    move = move.copy()
    while _trim_once(move, offer, bans):
        pass
    return move


def _trim_once(move: Move, offer: Offer, bans: Bans) -> bool:
    """Traits of requests go before those of the manner, which depend on them, and a flaw after all else of its own."""
    seen = views(move, offer.mtu)

    def trim(traits: dict[str, Any], view: View, names: list[str]) -> bool:
        for name in names:
            rule = _RULES.get(name)
            if (rule and not rule(view, offer)) or (name in bans and any(ban(view) for ban in bans[name])):
                del traits[name]
        return any(name not in traits for name in names)

    requests = list(zip(move.requests, seen))
    return bool(
        trim(move.lane, seen[0], list(move.lane))
        or sum([trim(each, view, [name for name in ("verb", "size") if name in each]) for each, view in requests])
        or sum([trim(each, view, [name for name in each if name != "flaw"]) for each, view in requests])
        or sum([trim(each, view, ["flaw"]) for each, view in requests if "flaw" in each])
        or trim(move.manner, seen[0], list(move.manner))
    )
