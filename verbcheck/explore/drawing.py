"""Draws sequences. What it draws depends only on the seed, on what the devices offer and on what is steered round."""

from __future__ import annotations

import collections
import functools
import itertools
from collections.abc import Callable, Iterator

from verbcheck.explore import rules
from verbcheck.explore.dice import Dice
from verbcheck.explore.flaws import FlawDrawer
from verbcheck.explore.moves import BLOCKS, FETCHES, REVOCATIONS, WINDOWS, WORDS, Move, Traits, is_final, views
from verbcheck.explore.offer import Offer
from verbcheck.explore.steering import Steering
from verbcheck.explore.traits import TraitDrawer

#: Each theme's share of the sequences, and what its sequences show.
THEMES = {
    "transfers": (3, "Requests that are permitted have just their effect"),
    "refusals": (11, "Requests that are not permitted fail, and have no effect"),
    "counts": (2, "The Nth request, bind or registration works as the first does"),
    "losses": (4, "RC hides packets that are lost, late, corrupt or doubled"),
    "interruptions": (5, "A request that has to wait meets its keys and queues as they are when it goes on"),
}
#: The first sequences do without the kernel peer, which may have to be built.
_BEFORE_THE_KERNEL = 100
_CANDIDATES = 2
_COUNTED = {"requests": 11, "binds": 5, "used": 1, "remote_cycles": 1, "armed": 3, "muted": 3}
#: Where a flaw is, by the lane's kind.
_SIDES = {
    "RC": {"remote": 25, "local": 10, "recv": 7, "queue": 1, "bind": 4, "local_inv": 2, "invalidate": 2},
    "kernel": {"remote": 12, "recv": 1, "invalidate": 1},
    "UC": {"remote": 6, "local": 2, "recv": 2, "bind": 1},
    "UD": {"local": 1, "recv": 2, "qkey": 1},
}


class Drawer:
    def __init__(self, seed: int, offer: Offer, steering: Steering) -> None:
        self._dice = Dice(seed)
        self._traits = TraitDrawer(self._dice, offer)
        self._flaws = FlawDrawer(self._dice, offer, self._traits)
        self._offer = offer
        self._steering = steering
        #: How often each two features have met in one request.
        self.met: collections.Counter[tuple[str, str]] = collections.Counter()

    def __iter__(self) -> Iterator[tuple[str, list[Move]]]:
        for number in itertools.count():
            theme = self._dice.deal("theme", {name: share for name, (share, _) in THEMES.items()})
            self._dice.zeal = self._dice.pick({0.5: 2, 1.0: 5, 1.7: 2})
            kernel = number >= _BEFORE_THE_KERNEL and self._dice.deal((theme, "kernel"), {True: 1, False: 7})
            lanes = [self._traits.lane(theme, kernel) for _ in range(self._dice.pick({1: 3, 2: 2}))]
            for sequence in self._ordered(list(getattr(self, f"_{theme}")(lanes))):
                yield theme, sequence

    def _length(self) -> int:
        drawn = self._dice.pick({1: 34, 2: 20, 3: 14, self._dice.randint(4, 9): 18, self._dice.randint(10, 40): 2})
        return min(drawn, max(self._offer.depth - 1, 1))

    def _move(self, lane: Traits, manner: Traits, requests: list[Traits]) -> Move:
        messages = [each for each in requests if each.get("verb") == "send" or "imm" in each]
        if manner.get("notify") == "solicited" and messages:
            # Only if there is just one does the event tell of it. With none, the silence takes time.
            for each in messages:
                each.pop("solicited", None)
            self._dice.choice(messages).update({"solicited": True} if self._dice.random() < 0.88 else {})
        return rules.trimmed(Move(lane, manner, tuple(requests)), self._offer, self._steering.bans)

    def _run(self, lane: Traits, least: int, most: int) -> list[Traits]:
        """Plain requests, often of one verb."""
        verb = self._dice.one_of(None, "read", "fetch_add", "compare_swap", "send", "write")
        count = min(self._dice.randint(least, most), self._offer.depth - 5)
        return [self._traits.plain(lane, verb) for _ in range(count)]

    def _novel(self, draw: Callable[..., Move]) -> Move:
        """Of a few that `draw` gives, the move whose features have met least."""
        scored: list[tuple[float, list[tuple[str, str]], Move]] = []
        for move in [draw() for _ in range(_CANDIDATES)]:
            pairs = [pair for each in _features(move, self._offer.mtu) for pair in itertools.combinations(each, 2)]
            scored.append((sum(1 / (1 + self.met[pair]) for pair in pairs) / (len(pairs) + 20), pairs, move))
        _, pairs, move = max(scored, key=lambda each: each[0])
        self.met.update(pairs)
        return move

    def _chain(self, lane: Traits, manner: Traits | None = None, first: Traits | None = None) -> Move:
        # After a loss, all that is behind it is sent again.
        length = min(self._length(), 5) if manner else self._length()
        requests = [self._traits.request(lane) for _ in range(length - bool(first))]
        if manner and self._dice.random() < (0.6 if manner.get("meanwhile") == "error" else 0.2):
            requests[1:] = self._run(lane, 4, 36 if "link" not in manner else 12)
        requests = [*filter(None, [first]), *requests]
        for index in range(1, len(requests)):
            self._join(lane, requests, index, keep=index == 1 and bool(first))
        return self._move(lane, {**self._traits.manner(), **(manner or {})}, requests)

    def _join(self, lane: Traits, requests: list[Traits], index: int, keep: bool) -> None:
        """Gives a request that is to use the bytes of the one before it some that it can use."""
        request = requests[index]
        if request.get("follows") == "result" and "transport" not in lane and not keep:
            requests[index - 1] = self._traits.request(lane, self._dice.one_of("read", *FETCHES))
            requests[index - 1].pop("entries", None)
            request.pop("inline", None)
        if "follows" in request and request.get("verb") not in WORDS:
            request["size"] = min(request.get("size", 8), requests[index - 1].get("size", 8))

    def _refusal(self, lane: Traits, side: str, flaw: tuple[str, str], manner: Traits | None = None) -> Move:
        """`flaw` is its defect and its verb."""
        dice, traits = self._dice, self._traits
        for _ in range(4):
            before, behind = ([traits.request(lane) for _ in range(dice.pick({0: 8, 1: 2, 3: 0.5}))] for _ in range(2))
            if "transport" in lane and side in ("remote", "qkey"):
                # These end nothing, so one chain can have many.
                behind = [
                    self._flaws.requests(lane, side, *self._flaws.kind(lane, side))[-1]
                    for _ in range(dice.pick({0: 2, 3: 5, 8: 8 * (side == "qkey")}))
                ]
            elif not manner and dice.random() < 0.02:
                behind = self._run(lane, 17, 40)
            drawn = {**traits.manner(), **dice.some(reset=(0.18, True), query=(0.1, True)), **(manner or {})}
            if not manner and dice.random() < 0.03:
                drawn |= {"times": dice.one_of(70, 130, 130, 260), "depth": min(32, self._offer.depth)}
            alone = side in ("bind", "local_inv", "invalidate")
            requests = [*before * (not alone), *self._flaws.requests(lane, side, *flaw), *behind * (not alone)]
            if "times" in drawn:
                requests[0]["size"] = min(requests[0].get("size", 8), 300)
            move = self._move(lane, drawn, requests)
            if any("flaw" in each for each in move.requests):
                break
        return move

    def _transfers(self, lanes: list[Traits]) -> Iterator[Move]:
        for _ in range(self._dice.randint(4, 16)):
            lane = self._dice.one_of(*lanes)
            yield self._novel(lambda lane=lane: self._chain(lane))
        if self._dice.random() < 0.55:
            verb = self._dice.deal("heavy", {"write": 1, "send": 1, "read": 1})
            request = self._traits.request(lanes[0], verb, heavy=True)
            if self._dice.deal((verb, "long"), {True: 1, False: 3}):
                size = self._dice.pick({1 << 20: 10, 1 << 22: 2, 1 << 24: 1}) + self._dice.one_of(0, 1, 4097)
                request["size"], lanes = size, [{name: it for name, it in lanes[0].items() if name != "mtu"}]
            yield self._move(lanes[0], {}, [request])

    def _refusals(self, lanes: list[Traits]) -> Iterator[Move]:
        for _ in range(self._dice.randint(4, 11)):
            lane = self._dice.one_of(*lanes)
            kind = "kernel" if "kernel" in lane else lane.get("transport", "RC")
            side = self._dice.deal(kind, _SIDES[kind])
            if self._dice.random() < 0.08:
                yield self._chain(lane)
            yield self._novel(functools.partial(self._refusal, lane, side, self._flaws.kind(lane, side)))

    def _counts(self, lanes: list[Traits]) -> Iterator[Move]:
        """A long run shows what goes wrong at any smaller count too. The moves after it meet what it has worn."""
        lane, kind = lanes[0], self._dice.deal("count", _COUNTED)
        if kind == "armed":
            whose, verb = self._dice.one_of(("sender", None), ("receiver", "send"))
            many = 35 if "tight" in lane else 135
            yield self._move(lane, {"times": many, "armed": whose}, [self._traits.plain(lane, verb)])
        elif kind == "muted":
            depth = min(self._dice.one_of(20, 70, 70, 130), self._offer.depth)
            yield self._move(lane, {"times": 2 * depth, "depth": depth, "muted": True}, [self._traits.plain(lane)])
        elif kind == "requests":
            counts = {self._dice.near_a_power(4, 7): 5, self._dice.randint(257, 300): 12, 1030: 3}
            many = self._dice.pick({**counts, 4100: 0.3 * ("srq" not in lane)})
            request = self._traits.request(
                lane, self._dice.pick({"send": 6, "write": 5, "read": 2, "fetch_add": 1, "compare_swap": 1})
            )
            request["size"] = min(request.get("size", 8), 600 if many <= 300 else 64)
            depth = min(self._dice.one_of(3, 16, 16, 32, 32, 64), many, self._offer.depth)
            yield self._move(lane, {"times": many, "depth": depth, **self._dice.some(spread=(0.6, True))}, [request])
        else:
            defect = self._dice.one_of("rebound", "invalidated", "no_right", "destroyed", "key_bit")
            request = (
                self._flaws.requests(lane, "remote", defect)[-1]
                if self._dice.random() < 0.6
                else self._traits.request(lane, "write")
            )
            request[kind] = self._dice.pick(
                {self._dice.near_a_power(3, 6): 6, self._dice.randint(10, 130): 2, self._dice.near_a_power(8, 8): 3}
            )
            request |= {"key": self._dice.one_of(*WINDOWS), "chained": True} if kind == "binds" else {}
            yield self._move(lane, {}, [request])
        yield from (self._chain(lane) for _ in range(2))
        side = self._dice.one_of("remote", "remote", "local", "recv")
        yield self._refusal(lane, side, self._flaws.kind(lane, side))

    def _worth_repeating(self, lane: Traits) -> Traits:
        """A request that a device must remember, or must take up in its middle."""
        dice, mtu = self._dice, lane.get("mtu", self._offer.mtu)
        verb = dice.pick({"write": 5, "send": 5, "read": 5, "fetch_add": 2, "compare_swap": 3, "atomic_write": 1})
        request = self._traits.request(lane, verb)
        if verb == "send" and dice.random() < 0.3:
            request = {**{name: it for name, it in request.items() if name != "imm"}, "invalidate": True}
        if verb not in WORDS and dice.random() < 0.25:
            request["size"] = min(request.get("size", 8), 240)
        elif verb not in WORDS and dice.random() < 0.75:
            request |= self._traits.entries("", 0.5)
            long = dice.near_a_power(7, 8) + 40 if mtu <= 512 else (1 << 16) // mtu + 8
            packets = dice.pick({dice.randint(3, 7): 10, long: 1.5 if mtu <= 512 else 4})
            request["size"] = (
                (packets * mtu - dice.randrange(mtu)) // request.get("entries", 1) * request.get("entries", 1)
            )
        return request

    def _fault(self, lane: Traits) -> Move:
        kind = self._dice.deal("link", {"drop": 10, "duplicate": 3, "corrupt": 1, "late": 7})
        manner = {"link": kind} | self._dice.some(
            answers=(0.5, True),
            count=(0.3, lambda: self._dice.one_of(2, 2, 3)),
            again=(0.2, lambda: self._dice.randint(1, 5)),
            crossed=(0.15, lambda: self._dice.randint(1, 3)),
            reused=(0.8, True),
            wait=(0.06, "rnr"),
        )
        if self._dice.random() < 0.1:
            move = self._refusal(lane, "remote", self._flaws.kind(lane, "remote"), manner)
        else:
            move = self._chain(lane, manner, self._worth_repeating(lane))
        answers = "answers" in move.manner
        seen = views(move, self._offer.mtu)
        packets = sum(each.packets if (each.verb == "read") == answers else 1 for each in seen)
        # Mostly in the first request.
        first = seen[0].packets if (seen[0].verb == "read") == answers else 1
        after = self._dice.one_of(first - 1, *(self._dice.randrange(each) for each in (first, first, packets, packets)))
        if "link" in move.manner and after:
            move.manner["after"] = after
        return move

    def _losses(self, lanes: list[Traits]) -> Iterator[Move]:
        for _ in range(self._dice.randint(3, 9)):
            lane = self._dice.one_of(*lanes)
            yield self._novel(lambda lane=lane: self._fault(lane))

    def _interruption(self, lane: Traits, wait: str) -> Move:
        manner: Traits = {"wait": wait} | self._dice.some(unprompted=(0.5, True))
        manner |= self._dice.some(
            meanwhile=(0.3, lambda: self._dice.one_of("resize_cq", "resize_srq", "traffic", "error"))
        )
        if wait == "sqd" and self._dice.random() < 0.7:
            # No other move has this lane.
            lane = {**lane, "unused": self._dice.getrandbits(32)}
        if wait == "cut" and self._dice.random() < 0.4:
            manner |= {"meanwhile": "error", "passing": self._dice.randint(1, 2)}
            return self._move(lane, manner, [{"size": 3 * lane.get("mtu", self._offer.mtu)}])
        mtu = lane.get("mtu", self._offer.mtu)
        verb = "read" if wait == "cut_answer" and self._dice.random() < 0.8 else None
        revoked = wait in ("hold", "cut", "rnr") or verb
        if revoked and self._dice.random() < (0.3 if wait == "rnr" else 0.75):
            side = self._dice.pick({"remote": 7, "recv": 1.5 * (not verb), "local": 1.5}) if wait != "rnr" else "remote"
            defect = (
                self._dice.deal((wait, "kernel" in lane), dict.fromkeys(REVOCATIONS, 1))
                if side == "remote"
                else "destroyed"
            )
            (first,) = self._flaws.requests(
                lane, side, defect, "write" if wait == "rnr" else None if side == "recv" else verb
            )
            first |= {"imm": 1} if wait == "rnr" else {}
            first.pop({"recv": "recv_entries", "local": "entries"}.get(side, ""), None)
        else:
            first = self._traits.request(
                lane, verb or ("send" if wait == "rnr" and self._dice.random() < 0.5 else None)
            )
        if wait in BLOCKS and self._dice.random() < 0.6:
            manner["passing"] = self._dice.pick({1: 5, 2: 3, self._dice.randint(3, 6): 1})
            first["size"] = max(first.get("size", 8), manner["passing"] * mtu + self._dice.one_of(1, 100, mtu, 3 * mtu))
        return self._move(lane, manner, [first]) if "flaw" in first else self._chain(lane, manner, first)

    def _interruptions(self, lanes: list[Traits]) -> Iterator[Move]:
        """The link's packets can be counted well only until one has been sent again."""
        if self._dice.random() < 0.7:
            for number in range(self._dice.randint(1, 3)):
                wait = self._dice.pick({"hold": 10, "cut": 4, "hold_answer": 1, "cut_answer": 0 if number else 6})
                yield self._novel(lambda wait=wait: self._interruption(lanes[0], wait))
                if wait.startswith("cut"):
                    # If its QP has failed, this meets what the message that was cut short has left behind.
                    yield self._chain(lanes[0], {"reset": True} if wait == "cut" else None)
                    break
        yield self._novel(lambda: self._interruption(lanes[-1], "cut_answer"))
        for _ in range(self._dice.randint(1, 3)):
            lane, wait = self._dice.one_of(*lanes), self._dice.pick({"rnr": 5, "sqd": 1})
            yield self._novel(lambda lane=lane, wait=wait: self._interruption(lane, wait))

    def _ordered(self, moves: list[Move]) -> Iterator[list[Move]]:
        """Those after which the judge is less sure of memory go last. Each that nothing can follow ends a sequence,
        and one that counts the responder's packets starts one."""
        ranks: list[list[Move]] = [[], [], []]
        apart: list[Move] = []
        kernel = any("kernel" in move.lane for move in moves)
        for move in moves:
            if move.lane.get("transport", "RC") in self._offer and ("kernel" in move.lane) == kernel:
                flawed = views(move, self._offer.mtu)[0].flawed
                excused = flawed and self._steering.is_excused(flawed) and flawed.wait not in BLOCKS
                if move.manner.get("wait") == "cut_answer" and any(ranks):
                    apart.append(move)
                else:
                    ranks[2 if is_final(flawed) else bool(excused)].append(move)
        yield [*ranks[0], *ranks[1], *ranks[2][:1]]
        yield from ([move] for move in [*apart, *ranks[2][1:5]])


#: The traits whose value counts, and not just whether they are there.
_BY_VALUE = ("transport", "verb", "key", "flaw", "link", "wait", "meanwhile", "split", "recv_split", "follows")
_BY_MAGNITUDE = ("entries", "recv_entries", "at", "recv_at", "binds", "by", "passing")


def _features(move: Move, mtu: int) -> Iterator[list[str]]:
    """Of the flawed request if there is one, or else of the first few."""
    seen = views(move, mtu)
    for v in [seen[0].flawed] if seen[0].flawed else seen[:3]:
        found = [f"verb={v.verb}", f"packets={min(v.packets, 3) * bool(v.size)}", f"place={min(v.index, 2)}"]
        found += [f"{v.flaw} of {v.verb}"] * bool(v.side)
        for name, value in itertools.chain(move.lane.items(), move.manner.items(), move.requests[v.index].items()):
            if name in _BY_VALUE:
                found += [f"{name}={value}"] * (name != "verb")
            elif name == "by" and v.defect == "key_bit":
                found.append(f"bit={value}")
            elif name not in ("size", "psn"):
                found.append(f"{name}={value.bit_length()}" if name in _BY_MAGNITUDE else name)
        yield sorted(found)
