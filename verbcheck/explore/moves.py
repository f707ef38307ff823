"""A sequence is a list of moves, and a move is some requests and all that they need. Traits say how each differs from
the plainest: one signalled write of eight bytes over RC. Taking a trait away always gives a simpler move."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

Traits = dict[str, Any]

ATOMICS = ("fetch_add", "compare_swap")
WORDS = (*ATOMICS, "atomic_write")
FETCHES = ("read", *ATOMICS)
LOCAL_REQUESTS = ("bind", "local_inv")
WINDOWS = ("type1", "type2", "zero_based")
#: The defects that a key gets by an act, which may come in the middle of a request.
REVOCATIONS = ("destroyed", "invalidated", "rebound")
#: The defects of a key that is good for something else: another right, another PD or another QP.
MISUSES = ("no_right", "other_pd", "other_qp")
#: For each way in which the link makes a request wait: its step, and whether it is the responder's packets that stop.
BLOCKS = {"hold": ("hold", False), "cut": ("cut", False), "hold_answer": ("hold", True), "cut_answer": ("cut", True)}
#: A message of no more than this is one packet on any path.
ONE_PACKET = 256


class Move(NamedTuple):
    #: The pair of QPs. Moves whose lanes are equal use the same pair.
    lane: Traits
    #: How the requests are posted, and what happens around them.
    manner: Traits
    requests: tuple[Traits, ...]

    def parts(self) -> Iterator[Traits]:
        yield from (self.lane, self.manner, *self.requests)

    def copy(self) -> Move:
        return Move(dict(self.lane), dict(self.manner), tuple(map(dict, self.requests)))


class View(dict[str, Any]):
    """One request's traits with those of its move, and what follows from them. One that it lacks is None."""

    def __getattr__(self, name: str) -> Any:
        return self.get(name)


def views(move: Move, mtu: int) -> list[View]:
    """`mtu` is the pair's."""
    found: list[View] = []
    transport = move.lane.get("transport", "RC")
    shared = {"transport": transport, "mtu": mtu, "size": 8, **move.lane, **move.manner, "all": found}
    shared.update(rc=transport == "RC", ud=transport == "UD", alone=len(move.requests) == 1)
    behind = False
    for index, request in enumerate(move.requests):
        verb = request.get("verb", "send" if transport == "UD" else "write")
        view = View(shared, **request)
        side, _, defect = request.get("flaw", "").partition(".")
        view.update(
            verb=verb,
            index=index,
            last=index == len(move.requests) - 1,
            earlier=found[:],
            previous=found[-1] if found else View(),
            side=side,
            defect=defect,
            behind=behind,
            # UC and UD drop what they refuse, and go on.
            fatal=bool(side) and (transport == "RC" or side not in ("remote", "qkey")),
            fetches=verb in FETCHES,
            has_local=verb in ("send", "write", *FETCHES),
            has_remote=verb not in ("send", *LOCAL_REQUESTS),
            message=verb == "send" or "imm" in request,
            window=request.get("key") in WINDOWS or verb in LOCAL_REQUESTS,
            packets=1 if verb == "flush" else max(-(-view["size"] // view["mtu"]), 1),
            midway=bool(move.manner.get("wait")) and defect in REVOCATIONS,
        )
        behind = behind or view["fatal"]
        found.append(view)
    flawed = next((each for each in found if each["side"]), None)
    for view in found:
        view["flawed"] = flawed
    return found


def is_final(flawed: View | None) -> bool:
    """Whether the verbs leave open what state the move leaves behind, so that nothing can follow it."""
    if flawed is None:
        return False
    if flawed.side == "local" and not flawed.fetches and flawed.size > ONE_PACKET:
        return True
    if flawed.side == "invalidate":
        return True
    return bool(flawed.fatal and not flawed.rc)


def uses_link(move: Move) -> bool:
    return "link" in move.manner or move.manner.get("wait") in BLOCKS
