"""Draws the requests that must be refused."""

from __future__ import annotations

from verbcheck.explore.dice import Dice
from verbcheck.explore.moves import ATOMICS, FETCHES, MISUSES, WINDOWS, WORDS, Traits
from verbcheck.explore.offer import Offer
from verbcheck.explore.traits import IOVAS, TraitDrawer

_REMOTE = {"key_bit": 7, "address_bit": 4, "before": 3, "after": 5, "wrap": 1, "no_right": 5, "qp_right": 3}
_REMOTE |= {"other_pd": 3, "other_qp": 2, "unbound": 1, "destroyed": 3, "invalidated": 3, "rebound": 3}
_REMOTE |= {"just_invalidated": 2, "virtual_address": 1, "misaligned": 1}
_LISTED = {"key_bit": 4, "address_bit": 3, "before": 3, "after": 4, "no_right": 5, "other_pd": 4, "destroyed": 3}
_LISTED |= {"window_key": 1}
_OUT_OF_RANGE = ("before", "after", "address_bit", "length_bit")
_FLAWS = {
    "remote": _REMOTE,
    "local": _LISTED,
    "recv": {**_LISTED, "short": 8},
    "queue": {"empty": 1},
    "qkey": {"key_bit": 1},
    "bind": dict.fromkeys((*_OUT_OF_RANGE, "no_right", "no_write", "other_pd", "bound"), 1),
    "local_inv": {"key_bit": 5, "type1": 1, "region": 1},
    "invalidate": {"key_bit": 6, "type1": 1, "region": 1, "destroyed": 1},
}
_NOT_IN_THE_KERNEL = ("qp_right", "other_pd", "other_qp", "unbound", "virtual_address")
_ONLY_ON_RC = ("just_invalidated", "misaligned")
_FLAWED_VERBS = {
    "remote": {"write": 6, "read": 5, "fetch_add": 2, "compare_swap": 2, "atomic_write": 2, "flush": 1},
    "local": {"write": 2, "send": 2, "read": 2, "fetch_add": 1, "compare_swap": 1},
    "queue": {"write": 1, "send": 2},
    **{side: {"send": 1} for side in ("recv", "qkey", "invalidate")},
}
#: Those of the key byte and of the top of the index. None stands for any bit between them.
_KEY_BITS = {**dict.fromkeys((*range(8), *range(28, 32)), 1), None: 4}


class FlawDrawer:
    def __init__(self, dice: Dice, offer: Offer, traits: TraitDrawer) -> None:
        self._dice = dice
        self._offer = offer
        self._traits = traits

    def kind(self, lane: Traits, side: str) -> tuple[str, str]:
        """A defect and a verb that it is rare to have met together."""
        transport, kernel = lane.get("transport", "RC"), "kernel" in lane
        absent = _NOT_IN_THE_KERNEL if kernel else _ONLY_ON_RC * (transport != "RC")
        defects = {name: share for name, share in _FLAWS[side].items() if name not in absent}
        defect = self._dice.deal((transport, kernel, side), defects)
        return defect, self._verb(lane, side, defect)

    def _verb(self, lane: Traits, side: str, defect: str) -> str:
        verbs = _FLAWED_VERBS.get(side, {side: 1})
        if "transport" in lane:
            verbs = {name: share for name, share in verbs.items() if name in ("send", "write")} or verbs
        elif defect == "misaligned" or (side, defect) == ("local", "no_right"):
            verbs = dict.fromkeys(ATOMICS if defect == "misaligned" else FETCHES, 1)
        elif "extended" not in lane:
            verbs = {name: share for name, share in verbs.items() if name not in ("atomic_write", "flush")}
        return self._dice.deal((side, defect, *verbs), verbs)

    def requests(self, lane: Traits, side: str, defect: str, verb: str | None = None) -> list[Traits]:
        """The request, and any that must come just before it."""
        verb = verb or self._verb(lane, side, defect)
        long = (
            defect in ("after", "short")
            and verb not in WORDS
            and self._dice.random() < (0.5 if side == "bind" else 0.15)
        )
        # A refusal costs a connection, so it gets more of the features that cost nothing.
        request = self._traits.request(lane, verb)
        request |= self._dice.some(imm=(0.25, lambda: self._dice.bits(32)), unsignaled=(0.1, True), fence=(0.15, True))
        if side in ("local", "recv"):
            request |= self._traits.entries("recv_" * (side == "recv"), 0.6) | self._dice.some(
                warmed=(0.3, self._dice.count)
            )
            request["size"] = max(request.get("size", 8), request.get("entries", 1), request.get("recv_entries", 1))
            request["size"] += -request["size"] % request.get("entries", 1)
        size, mtu = request.get("size", 8), lane.get("mtu", self._offer.mtu)
        request["by"] = self._distance(defect, size, mtu)
        if defect == "key_bit":
            bit = self._dice.deal((side, verb, "key" in request), _KEY_BITS)
            request["by"] = self._dice.randrange(8, 28) if bit is None else bit
        if long:
            # The length is right but for one high bit.
            request["by"] = 1 << self._dice.pick({8: 4, 12: 4, 16: 12, 17: 3, 20: 0.5 + 4 * (side == "bind")})
            request["size"] = request["by"] + self._dice.one_of(8, 64, self._dice.randint(1, 200), mtu + 8, 2 * mtu)
        if defect in ("address_bit", "virtual_address") and (request.get("key") != "zero_based" or side == "bind"):
            request.setdefault("remote_iova" if side == "bind" else f"{side}_iova", self._dice.pick(IOVAS))
        if defect in ("other_qp", "just_invalidated"):
            request["key"] = self._dice.one_of("type2", "zero_based")
        elif defect in ("unbound", "invalidated", "rebound"):
            request.setdefault("key", self._dice.one_of(*WINDOWS))
        elif defect in ("other_pd", "virtual_address"):
            request.pop("key", None)
        if side == "bind":
            request |= self._dice.some(key=(0.5, "type1"), binds=(0.4, self._dice.count))
            request |= self._dice.some(neighbours=(0.4, lambda: self._dice.pick({2: 2, 4: 2, 9: 1})))
        if side == "remote":
            request |= self._dice.some(
                used=(0.3, self._dice.run if defect in MISUSES else self._dice.count),
                all_rights=(0.4, True),
                binds=(0.5 if "kernel" in lane else 0.2, self._dice.count),
                hushed=(0.4, True),
            )
        if side == "invalidate":
            request["invalidate"] = True
            request.pop("imm", None)
        request |= {"imm": 1} if side == "queue" and verb == "write" else {}
        for name in ("follows", *["inline"] * (side == "local"), *["size"] * (not size)):
            request.pop(name, None)
        before = [self._traits.request(lane, "send") | {"invalidate": True}] if defect == "just_invalidated" else []
        for each in before:
            each.pop("imm", None)
        return [*before, {**request, "flaw": f"{side}.{defect}"}]

    def _distance(self, defect: str, size: int, mtu: int) -> int:
        """Which bit of an address or a length is wrong, or by how many bytes a range is."""
        number = self._dice.randrange
        if defect in ("address_bit", "length_bit"):
            return self._dice.one_of(number(12, 64), number(32, 64), number(48, 64), 32)
        return self._dice.one_of(1, 1, 1, 1, 2, 4, 7, 8, mtu, size, number(size + 1) + 1)
