"""Steers round the deviations that apply to a pair.

A deviation names bundled cases, so each entry here names the case that stands for a kind of move. That serves a
vendor's own file as it does the bundled ones.
"""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from verbcheck.explore.moves import ATOMICS, LOCAL_REQUESTS, View
from verbcheck.judge.deviations import Deviation
from verbcheck.language.expectations import is_errno
from verbs.enums import WCFlags, WCStatus

#: No trait, but the use of a move's QPs by a later one.
REUSE = "reuse"
_STRAYING = ("before", "after", "address_bit", "wrap")
_IOVAS = ("local_iova", "remote_iova", "recv_iova")


class Detour(NamedTuple):
    """While a deviation covers the case, these traits are left out wherever the condition holds."""

    case: str
    traits: tuple[str, ...]
    condition: Callable[[View], Any] = lambda v: True


def _unequal(v: View) -> Any:
    return v.extended and not v.inline and (v.split or v.size % v.entries)


def _invalidates_locally(v: View) -> Any:
    return v.transport == "UC" and v.key != "type1"


def _posts_local_inv(v: View) -> Any:
    return v.verb == "local_inv" or (
        v.window and v.key != "type1" and (v.binds or v.defect in ("invalidated", "rebound"))
    )


def _is_sent_again(v: View) -> Any:
    return v.link or v.wait not in (None, "sqd") or (v.flawed and v.flawed.side == "queue")


def _repeats_a_zero_based_read(v: View) -> Any:
    keyed = v
    while keyed.follows == "remote":
        keyed = keyed.previous
    return v.verb == "read" and keyed.key == "zero_based" and _is_sent_again(v)


def _is_broken_off(v: View) -> Any:
    return v.verb == "read" and v.packets > 1 and (v.side == "local" or v.midway or v.meanwhile == "error")


def _waits_for_itself(v: View) -> Any:
    return _is_sent_again(v) and any(each.verb not in ("send", "write", *LOCAL_REQUESTS) for each in v.all[v.index :])


def _empties_a_read(v: View) -> Any:
    return v.has_remote and not v.size and _is_sent_again(v) and any(each.verb == "read" for each in v.earlier)


def _follows_an_unanswered_write(v: View) -> Any:
    return _is_sent_again(v) and v.verb in ATOMICS and any(each.verb in ("send", "write") for each in v.earlier)


DETOURS = (
    Detour("mw_type2/bounds-write-before", ("margin",), lambda v: v.side == "remote" and v.defect in _STRAYING),
    Detour("mw_type2/zero_based_bind-past_region", ("flaw",), lambda v: v.side == "bind" and v.key == "zero_based"),
    Detour("width/bind_length-2-wraps", ("remote_iova",), lambda v: v.side == "bind" and v.remote_iova >= 63),
    Detour("mw_type2/other_pd-region", ("flaw",), lambda v: v.flaw == "bind.other_pd"),
    Detour("mw_type2/uc", ("verb",), lambda v: v.transport == "UC" and v.verb == "local_inv"),
    Detour("mw_type2/uc", ("binds",), _invalidates_locally),
    Detour("mw_type2/uc", ("flaw",), lambda v: _invalidates_locally(v) and v.defect in ("invalidated", "rebound")),
    # Such a failure flushes the requests before it too.
    Detour("qp/local_error_flushes", ("flaw",), lambda v: v.side == "local" and not v.fetches and v.index),
    Detour("post/gather-unequal-extended-send", ("entries",), _unequal),
    Detour("post/inline-list-extended-send", ("entries",), lambda v: v.extended and v.inline),
    Detour("post/gather-with_empty-send", ("split",), lambda v: v.split in ("empty", "empties")),
    Detour("flush/loss-write", ("verb",), lambda v: v.verb == "flush" and _is_sent_again(v)),
    Detour("loss/revoked_mid_message-read-region", ("passing",), lambda v: v.midway and v.verb == "read"),
    Detour("mr/iova-write-high", _IOVAS),
    Detour("cq/solicited-send", ("notify",), lambda v: v.notify == "solicited"),
    Detour("post/chain", ("verb",), lambda v: v.fetches and any(not e.fetches for e in v.all[v.index + 1 :])),
    Detour("fast_reg/send_with_inv-remote_write", ("invalidate",)),
    Detour("cq/batch-more-extended", ("batch",), lambda v: v.extended),
    Detour("qp/sqd_resumes", ("unprompted",)),
    Detour("loss/fenced_again-read", ("fence",), _waits_for_itself),
    Detour("midway/zero_based-read", ("key", "follows"), _repeats_a_zero_based_read),
    Detour("pairs/srq_pd-own", ("srq_pd",)),
    Detour("ud/own_qkey", ("own_qkey",)),
    Detour("loss/empty_read", ("size",), lambda v: v.verb == "read" and not v.size and _is_sent_again(v)),
    Detour("rc/empty_read_queued", ("size",), lambda v: v.verb == "read" and not v.size),
    Detour("loss/read_before_empty", ("size",), _empties_a_read),
    Detour("rc/behind_rnr-bind", ("verb",), lambda v: v.verb == "bind" and v.index and _is_sent_again(v)),
    Detour("rc/behind_rnr-atomic_write", ("verb",), lambda v: v.verb == "atomic_write" and _is_sent_again(v)),
    Detour("post/fenced_read", ("fence",), lambda v: v.verb == "read"),
    Detour("mw_type2/uc-extended", ("extended",), lambda v: v.transport == "UC" and any(map(_posts_local_inv, v.all))),
    Detour("loss/atomic_behind_write", ("verb",), _follows_an_unanswered_write),
    Detour("events/sq_drained_after_wrap", ("wait",), lambda v: v.wait == "sqd" and v.unused is None),
    Detour("events/sq_drained_after_wrap", ("tight", "used"), lambda v: v.wait == "sqd"),
    Detour("qp/reuse_after_read-fetch_add", (REUSE,), _is_broken_off),
    Detour("qp/sqd", ("wait",), lambda v: v.wait == "sqd"),
    Detour("events/last_wqe", ("idle",), lambda v: v.srq),
    Detour("srq/at_limit", ("asked",)),
    Detour("srq/uc", ("srq",), lambda v: v.transport == "UC"),
)

#: For the steps of each topic, the cases and the steps in them whose symptoms they may show too. A wrong status is
#: allowed for, so that what else such a step does is still tried. With any other symptom its flaw is left out.
TOPICS = {
    "refusal": [("mr/remote_bounds-write-before", "client.write")],
    "refusal, at the receiver": [("rc/immediate_refused", "server.poll")],
    "refusal, at a late receiver": [("rc/immediate_refused", "server.poll"), ("qp/post_in_err-recv", "client.poll")],
    "bad source": [("mr/local_source-key_byte-send", "client.send")],
    "bad sink": [("mr/local_sink-read-read_only", "client.read")],
    "bad receive": [("rc/protected_receive-key_byte", "client.send")],
    "bad receive, at the receiver": [("rc/protected_receive-key_byte", "server.poll")],
    "short": [("rc/small_receive-by_one", "client.send")],
    "short, at the receiver": [("rc/small_receive-by_one", "server.poll")],
    "short, at an SRQ of UD": [("srq/small_datagram", "server.poll"), ("rc/small_receive-by_one", "server.poll")],
    "misaligned": [("atomic/misaligned-fetch_add-1", "client.fetch_add")],
    "bad invalidation": [("mw_type2/invalidate_wrong_key-local", "server.local_inv")],
    "bad key to invalidate": [("mw_type2/invalidate_wrong_key-remote", "client.send")],
    "bad key to invalidate, at the receiver": [("mw_type2/invalidate_wrong_key-remote", "server.poll")],
    "invalidation": [("mw_type2/send_with_inv-0", "server.poll")],
}
_TOPIC_OF_SIDE = {
    "remote": "refusal",
    "recv": "bad receive",
    "local_inv": "bad invalidation",
    "invalidate": "bad key to invalidate",
}


def topic_of(v: View) -> str:
    """Of a flawed request's own completion."""
    if v.side == "local":
        return "bad sink" if v.fetches else "bad source"
    if v.defect in ("short", "misaligned"):
        return str(v.defect)
    return _TOPIC_OF_SIDE.get(v.side, "")


@dataclass
class Excuse:
    name: str
    outcomes: list[str] = field(default_factory=list)
    #: The members of a completion, as the driver gives them.
    fields: dict[str, Any] = field(default_factory=dict)


def witnesses() -> list[str]:
    named = [each.case for each in DETOURS] + [case for steps in TOPICS.values() for case, _ in steps]
    return list(dict.fromkeys(named))


class Steering:
    def __init__(self, known: dict[str, list[Deviation]] | None = None) -> None:
        """`known` has the deviations that each of the witnesses shows on this pair."""
        known = known or {}
        self.bans: dict[str, list[Callable[[View], Any]]] = collections.defaultdict(list)
        #: Whether the responder has refused the plainest long overrun before any byte moved.
        self.checks_range_first = False
        self.excuses: dict[str, Excuse] = {}
        self.names = sorted({each.fields["name"] for deviations in known.values() for each in deviations})
        for detour in DETOURS:
            for trait in detour.traits if known.get(detour.case) else ():
                self.bans[trait].append(detour.condition)
        for topic, steps in TOPICS.items():
            for case, step in steps:
                for deviation in known.get(case, ()):
                    for observed in _observed(deviation, step):
                        self._excuse(topic, deviation.fields["name"], observed)

    def _excuse(self, topic: str, name: str, observed: str) -> None:
        word = observed.upper().removeprefix("IBV_WC_")
        flags = word.removeprefix("WC_FLAGS [").removesuffix("]").replace(",", " ").split()
        # The receive still shows whether the key was refused.
        telling = word != "SUCCESS" or topic == "bad key to invalidate"
        if (word in WCStatus.__members__ and telling) or (is_errno(word) and word.isalnum()):
            excuse = self.excuses.setdefault(topic, Excuse(name))
            excuse.outcomes += [word] * (word not in excuse.outcomes)
        elif word == "SILENCE" and "late" in topic:
            # The refusal may come first, and then the receive is posted to a QP in ERR.
            self.excuses.setdefault(topic, Excuse(name)).outcomes.append("silence")
        elif word.startswith("WC_FLAGS [") and all(each in WCFlags.__members__ for each in flags):
            self.excuses.setdefault(topic, Excuse(name)).fields["wc_flags"] = flags
        elif topic == "invalidation":
            self.bans["invalidate"].append(lambda v: True)
        else:
            self.bans["flaw"].append(lambda v: topic_of(v) == topic.partition(",")[0])

    def is_excused(self, flawed: View) -> bool:
        """After a status that the verbs do not permit, the judge is less sure of memory."""
        topic = topic_of(flawed)
        at_receiver = flawed.message and f"{topic}, at the receiver" in self.excuses
        return bool(at_receiver or (topic in self.excuses and topic != "refusal"))


def _observed(deviation: Deviation, step: str) -> Iterator[str]:
    for given, compiled in zip(deviation.fields["symptoms"], deviation.symptoms):
        if "step" not in compiled or compiled["step"].match(step):
            yield from given["observed"]
