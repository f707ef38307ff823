"""Draws the traits of a lane, of a request and of a manner. rules.py takes away those that do not go together."""

from __future__ import annotations

from verbcheck.explore.dice import Dice
from verbcheck.explore.moves import LOCAL_REQUESTS, WINDOWS, WORDS, Traits
from verbcheck.explore.offer import Offer

_VERBS = {"write": 28, "send": 26, "read": 18, "fetch_add": 7, "compare_swap": 7, "atomic_write": 4, "flush": 2}
_VERBS |= {"bind": 3, "local_inv": 2}
#: The powers of two at which an address carries.
IOVAS = {0: 2, 16: 1, 24: 1, 31: 2, 32: 6, 33: 1, 40: 1, 47: 1, 48: 1, 56: 1, 63: 2, 64: 1}


class TraitDrawer:
    def __init__(self, dice: Dice, offer: Offer) -> None:
        self._dice = dice
        self._offer = offer

    def lane(self, theme: str, kernel: bool) -> Traits:
        reliable = theme in ("losses", "interruptions") or kernel
        kinds = {"RC": 66, "UC": 23, "UD": 11 if theme != "refusals" else 8}
        offered = {name: share for name, share in kinds.items() if name in self._offer}
        transport = "RC" if reliable and "RC" in offered else self._dice.pick(offered or kinds)
        edge = 1 << self._dice.one_of(24, 24, 24, 23, 23, 16, 8)
        lane = self._dice.some(
            srq=(0.33, lambda: self._dice.one_of(True, True, "both")),
            srq_pd=(0.1, True),
            extended=(0.35, True),
            sig_all=(0.12, True),
            split_cq=(0.2, True),
            tight=(0.3, True),
            rd_atomic=(0.6, lambda: self._dice.one_of(1, 1, 2, 3, 8, 16, 16, self._offer.reads)),
            qkey=(0.5, lambda: self._dice.bits(31)),
        )
        lane["psn"] = self._dice.one_of(
            self._dice.getrandbits(24), edge - self._dice.randint(1, self._dice.one_of(4, 16, 60))
        )
        lane.update({"mtu": mtu} if (mtu := self._dice.pick({256: 5, 512: 1, 1024: 2, 2048: 1, 0: 3})) else {})
        lane.update({"transport": transport} if transport != "RC" else {})
        return {**lane, "kernel": True} if kernel and transport == "RC" else lane

    def _size(self, mtu: int, heavy: bool) -> int:
        number = self._dice.randint
        if heavy:
            return self._dice.one_of(1 << 16, 1 << 16, 1 << 16, 1 << 15, 1 << 17) + self._dice.one_of(
                0, 1, 8, number(-9, 5000)
            )
        packets = self._dice.pick({1: 10, 2: 8, 3: 6, number(4, 6): 3, number(7, 20): 1 + (mtu < 1024)})
        kinds = {
            0: 3,
            8: 8,
            number(1, 7): 7,
            number(9, 255): 20,
            self._dice.near_a_power(4, 12): 9,
            packets * mtu: 14,
            packets * mtu + self._dice.one_of(-1, 1, 1, 2, 3, 4): 16,
            packets * mtu + number(1, mtu - 1): 20,
        }
        return self._dice.pick(kinds)

    def _slack(self, size: int, mtu: int, transport: str) -> int:
        # A receive whose length has only a high bit to spare.
        high = (1 << 16) - (size + 40 * (transport == "UD")) % (1 << 16) + self._dice.one_of(0, 1, 8)
        return self._dice.pick({1: 4, 8: 4, 64: 4, mtu: 4, high: 1})

    def _placement(self, side: str, size: int, mtu: int) -> Traits:
        inside = self._dice.one_of(0, size, size - 1, 1, 8, size // 2, mtu, self._dice.randint(0, size))
        drawn = self._dice.some(
            skew=(0.25, lambda: self._dice.randint(1, 7)),
            cross=(0.16, max(inside, 0)),
            iova=(0.17 if side == "remote" else 0.09, lambda: self._dice.pick(IOVAS)),
            fit=(0.08, True),
            lead=(
                0.06,
                lambda: self._dice.pick({8: 20, 4088: 10, 4096: 10, 1 << 16: 5, (1 << 20) + 8: 0.3, 1 << 21: 0.3}),
            ),
            cycles=(0.002, lambda: self._dice.near_a_power(1, 6)),
        )
        return {f"{side}_{name}": value for name, value in drawn.items()}

    def entries(self, prefix: str, chance: float = 0.3) -> Traits:
        most = self._offer.entries
        count = min(
            self._dice.pick({2: 5, 3: 4, 4: 2, self._dice.randint(5, 9): 3, self._dice.randint(9, 32): 2}), most
        )
        count = most if self._dice.random() < 0.08 and most <= 64 else count
        if count < 2 or self._dice.random() > chance * self._dice.zeal:
            return {}
        drawn = self._dice.some(
            split=(
                0.6,
                lambda: self._dice.pick({"ragged": 4, "tiny": 2, "tail": 1, "boundary": 2, "empty": 2, "empties": 2}),
            ),
            mixed=(0.25, True),
        )
        at = self._dice.one_of(count - 1, self._dice.randrange(count), self._dice.randrange(count))
        return {f"{prefix}{name}": value for name, value in {"entries": count, **drawn, "at": at}.items() if value}

    def request(self, lane: Traits, verb: str | None = None, heavy: bool = False) -> Traits:
        transport, mtu = lane.get("transport", "RC"), lane.get("mtu", self._offer.mtu)
        unreliable = {"write": 10, "send": 8, "bind": 1, "local_inv": 0.5}
        verb = verb or self._dice.pick(
            _VERBS if transport == "RC" else unreliable if transport == "UC" else {"send": 1}
        )
        size = 8 if verb in WORDS else self._size(self._offer.mtu // 2 if transport == "UD" else mtu, heavy)
        size = min(size, self._offer.mtu) if transport == "UD" else size
        drawn = self._dice.some(unsignaled=(0.3, True), fence=(0.17, True), follows=(0.12, "remote"))
        if verb in ("send", "write"):
            drawn |= self._dice.some(
                imm=(0.36, lambda: self._dice.bits(32)),
                inline=(0.2, True),
                overwrite=(0.5, True),
                solicited=(0.2, True),
                slack=(0.4, lambda: self._slack(size, mtu, transport)),
            )
            drawn |= {"follows": "result", "fence": True} if self._dice.random() < 0.08 else {}
            if "inline" in drawn and size > 512 and self._dice.random() < 0.5:
                size = self._dice.one_of(
                    self._dice.randint(1, 96), self._dice.randint(1, 512), self._dice.near_a_power(4, 8)
                )
        if verb == "send":
            drawn |= self._dice.some(invalidate=(0.2, lambda: self._dice.one_of(True, "used")), own_qkey=(0.1, True))
            drawn |= self.entries("recv_") | self._placement("recv", size, mtu)
        else:
            drawn |= self._placement("remote", size, mtu) | self._dice.some(
                key=(0.42, lambda: self._dice.one_of(*WINDOWS)),
                margin=(0.5, lambda: self._dice.one_of(8, 64, 4096)),
                binds=(0.2, self._dice.count),
                chained=(0.6, True),
                key_byte=(0.3, lambda: self._dice.one_of(0, 0x7F, 0x80, 0xFF, self._dice.getrandbits(8))),
                all_rights=(0.15, True),
                used=(0.06, self._dice.count),
                neighbours=(0.08, lambda: self._dice.randint(1, 4)),
                scattered=(0.5, True),
                tried=(0.6, True),
                whole=(0.3, True),
            )
        if verb in WORDS:
            drawn |= self._dice.some(
                operand=(0.8, lambda: self._dice.bits(64)),
                held=(0.6, lambda: self._dice.bits(64)),
                differs=(0.5, lambda: self._dice.randrange(64)),
            )
        drawn |= self.entries("") | self._placement("local", size, mtu)
        if "entries" in drawn and "split" not in drawn:
            size += -size % drawn["entries"]
        return {**({"verb": verb} if verb != "write" else {}), **({"size": size} if size != 8 else {}), **drawn}

    def plain(self, lane: Traits, verb: str | None = None) -> Traits:
        """One that costs little, for a long chain."""
        drawn = self.request(lane, verb)
        kept: Traits = {
            name: drawn[name] for name in ("verb", "imm", "inline", "unsignaled", "operand") if name in drawn
        }
        return kept if kept.get("verb") not in LOCAL_REQUESTS else {}

    def manner(self) -> Traits:
        return self._dice.some(
            reverse=(0.15, True),
            reset=(0.02, True),
            query=(0.04, True),
            apart=(0.2, True),
            batch=(0.12, lambda: self._dice.one_of(2, 3, 16)),
            meanwhile=(0.05, lambda: self._dice.one_of("resize_cq", "resize_srq")),
            notify=(0.18, lambda: self._dice.one_of("receiver", "sender", *["solicited"] * 4)),
            limit=(0.25, lambda: self._dice.one_of(1, 1, 2, 3)),
            asked=(0.7, True),
            idle=(0.05, self._dice.run),
        )
