"""The head of a finding's scenario: its rule in words, its level and its sources."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from verbcheck.explore.moves import ONE_PACKET, Move, View, views

_DEFECTS = {
    "key_bit": "a key that has one bit changed",
    "address_bit": "an address that has one high bit changed",
    "length_bit": "a length that has one high bit too many",
    "before": "a range that starts too early",
    "after": "a range that ends too late",
    "wrap": "an address at the top of the address space",
    "no_right": "a key that lacks the right",
    "no_write": "a region that is not writable",
    "qp_right": "a QP that lacks the right",
    "other_pd": "a key of another PD",
    "other_qp": "a window of another QP",
    "unbound": "a window that was never bound",
    "bound": "a window that is still bound",
    "destroyed": "a key whose object has been destroyed",
    "invalidated": "a key that has been invalidated",
    "just_invalidated": "a key that the send before it invalidates",
    "rebound": "the key of an earlier bind",
    "virtual_address": "the virtual address of a region that has an iova",
    "misaligned": "a misaligned address",
    "window_key": "a window's key",
    "short": "too little room",
    "empty": "no receive to take it",
    "type1": "the key of a type 1 window",
    "region": "the key of a region",
}
_WHERE = {"local": " in its own list", "recv": " in its receive", "qkey": " as its Q_Key"}
_WHERE |= {"invalidate": " as the one to invalidate"}
_PROTECTION = ["iWARP verbs 7.6.3", "IBTA 9.3.3.2"]
_BEYOND_THE_SOURCES = {"link", "wait", "meanwhile", "reset", "query", "limit", "srq_pd", "follows", "own_qkey", "idle"}
#: The traits that a title names. `{}` is the trait's value.
_PHRASES = {
    "size": "{} bytes",
    "entries": "{} entries",
    "recv_entries": "{} entries in its receive",
    "imm": "immediate data",
    "inline": "inline data",
    "invalidate": "a key to invalidate",
    "unsignaled": "no signal",
    "fence": "a fence",
    "binds": "{} earlier binds",
    "times": "{} requests before it",
    "srq": "an SRQ",
    "kernel": "a peer in the kernel",
    "extended": "the extended API",
    "link": "a fault on the link",
    **dict.fromkeys(("local_iova", "recv_iova", "remote_iova"), "an iova"),
}
_KEYS = {"type1": "a type 1 window", "type2": "a type 2 window", "zero_based": "a zero-based window"}
_WAITS = {"rnr": "a wait for its receive", "sqd": "a wait in SQD"}


def _circumstances(v: View, move: Move) -> Iterator[str]:
    given = {**move.lane, **move.manner, **move.requests[v.index]}
    yield from (phrase.format(given[name]) for name, phrase in _PHRASES.items() if name in given)
    if v.key:
        yield _KEYS[v.key]
    if v.wait:
        yield _WAITS.get(v.wait, "a wait on the link")


def head(moves: Sequence[Move]) -> dict[str, Any]:
    seen = views(moves[-1], ONE_PACKET)
    v = seen[0].flawed or seen[-1]
    subject = f"{'An' if v.verb[0] == 'a' else 'A'} {v.verb.replace('_', ' ')} over {v.transport}"
    if phrases := list(dict.fromkeys(_circumstances(v, moves[-1])))[:4]:
        subject += f", with {' and '.join(filter(None, (', '.join(phrases[:-1]), phrases[-1])))},"
    if v.side:
        title = f"{subject} takes no effect if it has {_DEFECTS[v.defect]}{_WHERE.get(v.side, '')}"
    else:
        title = f"{subject} completes, and has just its effect"
    traits = {name for move in moves for part in move.parts() for name in part}
    unsettled = v.side and (v.packets > 1 or v.defect == "region")
    # The rules for retries, resets and the like rest on what drivers do.
    level = {"level": "should"} if traits.intersection(_BEYOND_THE_SOURCES) or unsettled else {}
    refs = [*_PROTECTION * bool(v.side), "ibv_post_send(3)", "ibv_poll_cq(3)", *["ibv_bind_mw(3)"] * bool(v.window)]
    return {"title": title, **level, "refs": refs}
