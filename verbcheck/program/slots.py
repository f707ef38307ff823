"""Fills a program's slots from the results so far."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

from verbcheck.agent.protocol import Fields
from verbcheck.language.model import BINDS, AtLeast, Create, Path, Range, Request, Segment, Value
from verbcheck.language.requests import MULTICAST
from verbcheck.language.values import FIELDS, QUERIED
from verbcheck.program import room
from verbcheck.program.operations import Awaited, Fact, Operation, Placement, Posting, Program, Region
from verbcheck.targets import address
from verbcheck.trace import Device, transport_of
from verbs.enums import Access, SendFlags

# Uses all 64 bits, so that a driver that cuts wr_id short is caught.
FIRST_WR_ID = 0xA5C3_0000_0000_0001
MOST_REPEATS = 100_000

_REMOTE = int(Access.REMOTE_READ | Access.REMOTE_WRITE)
_ATOMIC, _ZERO_BASED = int(Access.REMOTE_ATOMIC), int(Access.ZERO_BASED)
_PLAIN = (int, str, bool, float)


class Unfillable(Exception):
    """An operation depends on something that did not happen."""


class Exceeded(Unfillable):
    """A quantity of this device is more than the case has room for."""


def known_at_once(devices: dict[str, Device]) -> dict[str, Fields]:
    both = devices.values()
    depths = (each.attr[name] for each in both for name in ("max_qp_rd_atom", "max_qp_init_rd_atom"))
    pair = {
        "path_mtu": min(each.port["active_mtu"] for each in both),
        "mtu": min(each.port["mtu"] for each in both),
        "rd_atomic": min(4, *depths),
        "access": _REMOTE | _ATOMIC * all(each.attr["atomic_cap"] for each in both),
    }
    facts = {"pair": pair}
    for peer, device in devices.items():
        facts[f"{peer}.device"], facts[f"{peer}.port"] = device.attr, device.port
    return facts


def owners(value: Any) -> Iterator[str]:
    """Whose facts the slots in a value need."""
    kind = type(value)
    if kind is Value or kind is Fact:
        yield value.owner
    elif kind is Region:
        yield value.range.name
    elif kind is Segment:
        yield value.range.name
        yield from owners((value.lkey, value.length))
    elif kind is Posting:
        for request in value.requests:
            yield from owners((request.repeat, *map(_addressed, request.args.values())))
            if request.verb in BINDS:
                yield request.bound
    elif kind is Placement:
        yield from owners((Region(value.write.args["remote"]), value.write.args["rkey"]))
    elif kind is Path:
        yield from [str(value.reply_to.name)] if value.reply_to else owners(value.sgid_index)
    elif kind is dict or kind is tuple or kind is AtLeast:
        for item in value.values() if kind is dict else value:
            if type(item) not in _PLAIN:
                yield from owners(item)


def _addressed(value: Any) -> Any:
    return Region(value) if type(value) is Range else value


def is_plain(value: Any) -> bool:
    return type(value) in _PLAIN or value is None


class Slots:
    def __init__(self, program: Program) -> None:
        self._case = program.case
        self._devices = program.devices
        self._by_cm = transport_of(program.devices) == "iwarp" and program.case.fabric is None
        #: By owner. An entry is replaced and never changed, so that a named key keeps its value.
        self.facts = known_at_once(program.devices)
        self.wr_ids: dict[Request, list[int]] = {}
        #: Each wr_id's completion, as the agent gave it.
        self.completions: dict[int, list[int]] = {}
        #: The errno for each wr_id that a post did not accept.
        self.refusals: dict[int, int] = {}
        self._posted = 0
        self._destroyed: set[str] = set()
        #: For each bind or registration that may still fail: the object, and its facts from before.
        self._undo: dict[int, tuple[str, Fields]] = {}
        self._positions: list[int] = []

    def fill(self, operation: Operation) -> tuple[Fields, Fields]:
        """Its arguments and its notes."""
        for name in operation.needs:
            if name not in self.facts or name in self._destroyed:
                raise Unfillable(f"{name} does not exist")
        arguments, notes, self._positions = operation.arguments, operation.notes, []
        if operation.slots:
            arguments = dict(arguments)
            for name in operation.slots:
                arguments[name] = self.resolve(arguments[name], operation.peer)
        if notes:
            notes = self.resolve(notes, operation.peer)
        return arguments, {**notes, "positions": self._positions} if self._positions else notes

    def times(self, count: Value | int) -> int:
        times: int = self.resolve(count)
        if times > MOST_REPEATS:
            raise Exceeded(f"room for {times} requests, which passes the limit of {MOST_REPEATS} repeats")
        return times

    def resolve(self, value: Any, peer: str = "") -> Any:
        """The value as the agent takes it."""
        kind = type(value)
        if kind is Value:
            return (self._fact(value.owner, value.field) + value.add) ^ value.xor
        if kind is Range:
            return [value.buffer, value.offset, value.length]
        if kind is Region:
            return [*self.resolve(value.range), self._address(value.range)]
        if kind is Segment:
            addr = self._address(value.range) if value.addr is None else value.addr
            length = value.range.length if value.length is None else self.resolve(value.length)
            if not 0 <= length < 1 << 32:
                raise Exceeded(f"an entry of {length} bytes, which ibv_sge cannot hold")
            return [addr, length, self.resolve(value.lkey)]
        if kind is tuple:
            return [self.resolve(item, peer) for item in value]
        if kind is dict:
            return {name: self.resolve(item, peer) for name, item in value.items()}
        if kind is Path:
            return self._path(peer, value)
        if kind is Posting:
            return self._posting(value)
        if kind is Awaited:
            return self._awaited(value)
        if kind is Placement:
            return self._placement(value.write)
        if kind is AtLeast:
            return {"at_least": self.resolve(value.bound)}
        return self._fact(*value) if kind is Fact else value

    def _fact(self, owner: str, field: str) -> Any:
        try:
            return self.facts[owner][field]
        except KeyError:
            raise Unfillable(f"{owner} does not exist") from None

    def _address(self, where: Range) -> int:
        return int(self._fact(where.name, "addr") + where.start)

    def _path(self, peer: str, path: Path) -> Fields:
        if question := path.reply_to:
            wc = self.completions.get(self.wr_ids.get(question, [0])[-1])
            if wc is None or wc[1]:
                raise Unfillable(f"{question.name} has received nothing to reply to")
            return {"wc": wc, "grh": self.resolve(question.local[0])}
        source = self._devices[peer].address
        if path.sgid_index is not None:
            source = dataclasses.replace(source, gid_index=self.resolve(path.sgid_index), routed=True)
        if path.to == MULTICAST:
            source, destination = dataclasses.replace(source, routed=True), address.multicast(source)
        else:
            destination = self._devices[path.to].address
        if path.traffic_class:
            source = dataclasses.replace(source, routed=True)
        priority = {name: value for name in ("sl", "traffic_class") if (value := getattr(path, name))}
        return {**address.path(source, self._devices[peer].port["number"], destination), **priority}

    def _posting(self, posting: Posting) -> list[Fields]:
        filled = []
        for position, request in enumerate(posting.requests):
            self.wr_ids.setdefault(request, [])
            times = self.times(request.repeat) if posting.repeated else 1
            if lacking := room.lacking(self._case, request, times, self.facts):
                raise Exceeded(lacking)
            for _ in range(times):
                filled.append(self._request(request))
                self._positions.append(position)
        return filled

    def _awaited(self, awaited: Awaited) -> list[int]:
        for request in awaited.requests:
            if not self.wr_ids.get(request):
                raise Unfillable(f"{request.name} was never posted, so polling it would check nothing")
        return [wr_id for request in awaited.requests for wr_id in self.wr_ids[request]]

    def _next_wr_id(self) -> int:
        self._posted += 1
        return FIRST_WR_ID + self._posted - 1

    def _request(self, request: Request) -> Fields:
        wire = {
            name: value if type(value) in _PLAIN else self.resolve(_addressed(value), request.peer)
            for name, value in request.args.items()
        }
        wire["verb"], wire["opcode"], wire["wr_id"] = request.verb, request.wr_opcode, self._next_wr_id()
        if request.bare and request.verb in ("recv", "read") and self._by_cm:
            # iWARP devices want an entry here, even for no bytes.
            wire["local"] = [[0, 0, 0]]
        if "length" in wire:
            length, room = wire.pop("length"), wire["local"][0][1]
            if not 0 <= length <= room:
                problem = Exceeded if type(request.args["length"]) is Value else Unfillable
                raise problem(f"a `local` of {length} bytes, where it has {room}")
            wire["local"][0][1] = length
        if "remote_addr" in wire:
            wire["remote"][3] = wire.pop("remote_addr")
        if "over_length" in wire:
            wire["over"][2] = wire.pop("over_length")
        if "entries" in wire:
            wire["local"] *= self.times(wire.pop("entries"))
        if request.verb in BINDS:
            self._bind(request, wire)
        elif "wc" in wire.get("path", ()):
            wire["remote_qpn"] = wire["path"]["wc"][7]
        self.wr_ids[request].append(wire["wr_id"])
        return wire

    def _bind(self, request: Request, wire: Fields) -> None:
        """The key is chosen here, so that a later request of the same post can use it."""
        name = request.bound
        self._undo[wire["wr_id"]] = (name, self.facts[name])
        now = self.facts[name] = dict(self.facts[name])
        if request.verb == "fast_reg":
            now["addr"] = wire["iova"]
        else:
            wire["previous"] = now["rkey"]
            now["addr"] = 0 if wire["access"] & _ZERO_BASED else wire["over"][3]
        if request.verb != "bind_mw":
            key_byte = wire.pop("key_byte", now["rkey"] + 1) & 0xFF
            now.update({key: now[key] & ~0xFF | key_byte for key in ("lkey", "rkey") if key in now})
            wire["rkey"] = now["rkey"]
            if request.name:
                self.facts[request.name] = now

    def _placement(self, write: Request) -> Fields:
        remote, rkey = self.resolve((Region(write.args["remote"]), write.args["rkey"]))
        read = {"verb": "read", "opcode": "RDMA_READ", "wr_id": self._next_wr_id(), "flags": int(SendFlags.SIGNALED)}
        return {**read, "local": [[0, 0, 0]], "remote": remote, "rkey": rkey}

    def learn(self, operation: Operation, arguments: Fields, result: Fields) -> None:
        if "requests" in arguments:
            self._learn_of_post(operation, arguments, result)
        for wc in result.get("completions", ()):
            self.completions.setdefault(wc[0], wc)
            if wc[1]:
                self._revert([wc[0]])
        step = operation.step
        if step is None or "errno" in result or step.requests or not operation.gives:
            return
        owner = operation.gives[0]
        if step.verb == "destroy":
            # Its keys and numbers stay, for steps that show them to be dead.
            self._destroyed.add(owner)
        elif isinstance(step, Create) or owner not in self.facts:
            self.facts[owner] = result
            self._destroyed.discard(owner)
        else:
            # A quantity is what the driver said last.
            kind = self._case.objects[owner].kind if owner in self._case.objects else owner.rpartition(".")[2]
            fresh = {
                name: result[name] for name in (*FIELDS.get(kind, result), *QUERIED.get(kind, ())) if name in result
            }
            self.facts[owner] = {**self.facts[owner], **fresh}

    def _learn_of_post(self, operation: Operation, arguments: Fields, result: Fields) -> None:
        if "accepted" in result or arguments.get("abort"):
            refused = [each["wr_id"] for each in arguments["requests"][max(result.get("accepted", 0), 0) :]]
            self.refusals.update(dict.fromkeys(refused, result.get("errno", 0)))
            self._revert(reversed(refused))
        elif "rkey" in result and operation.step:
            request = operation.step.requests[0]
            self.facts[request.bound] = {**self.facts[request.bound], "rkey": result["rkey"]}
            if request.name:
                self.facts[request.name] = self.facts[request.bound]

    def _revert(self, wr_ids: Iterable[int]) -> None:
        for wr_id in wr_ids:
            if wr_id in self._undo:
                name, self.facts[name] = self._undo.pop(wr_id)
