"""One request of a move: its lists, its keys, its receive, and the arguments that say all that."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from verbcheck.explore.keys import Access, Keys, right_of
from verbcheck.explore.lanes import End
from verbcheck.explore.moves import LOCAL_REQUESTS, ONE_PACKET, View
from verbcheck.explore.script import Script, Span
from verbcheck.language.writer import Hex

_GRH = 40
_OWN_QKEY = 1 << 31


@dataclass
class Prepared:
    v: View
    local: list[Access] = field(default_factory=list)
    remote: Access | None = None
    #: The entries of its receive, if it gets one.
    receive: list[Access] | None = None
    #: What it invalidates, if it is such a send.
    doomed: Access | None = None
    args: dict[str, Any] = field(default_factory=dict)
    name: str = ""
    receive_name: str = ""

    @property
    def accesses(self) -> list[Access]:
        return [*self.local, *(self.receive or ()), *filter(None, [self.remote, self.doomed])]


def split(total: int, count: int, how: str | None, boundary: int, special: int) -> list[int]:
    """The lengths of a list's entries. `boundary` is where a packet or a header ends."""
    if how == "empty" and count > 1:
        sizes = split(total, count - 1, None, boundary, 0)
        sizes.insert(0 if special == 1 else 1, 0)
        return sizes
    if how == "empties" and count > 1:
        full = sorted({special, (special + 3) % count})
        shares = dict(zip(full, split(total, len(full), None, boundary, 0)))
        return [shares.get(index, 0) for index in range(count)]
    if how in ("tiny", "tail"):
        return [*[1] * (count - 1), total - count + 1][:: 1 if how == "tiny" else -1]
    if how == "boundary" and count > 1 and total >= boundary + count - 1:
        return [boundary, *split(total - boundary, count - 1, None, boundary, 0)]
    weights = [index * 7 % 5 + 1 if how else 1 for index in range(count)]
    sizes = [1 + (total - count) * weight // sum(weights) for weight in weights]
    sizes[-1] += total - sum(sizes)
    return sizes


def listed(entries: list[Access]) -> dict[str, Any]:
    """As the arguments of a request."""
    if len(entries) == 1 and entries[0].address is None:
        return {"local": str(entries[0].span), **({"lkey": entries[0].key} if entries[0].key else {})}
    return {"local": [_entry(each) for each in entries]} if entries else {}


def _entry(access: Access) -> str | dict[str, Any]:
    given = {"lkey": access.key, "addr": None if access.address is None else Hex(access.address)}
    stray = {name: value for name, value in given.items() if value is not None}
    return {"range": str(access.span), **stray} if stray else str(access.span)


def aimed(access: Access, span: Span | None = None) -> dict[str, Any]:
    """With `span`, other bytes through the same key, as it is before any flaw."""
    key = access.key and (access.key.partition("^")[0] if span else access.key)
    stray = {} if span or access.address is None else {"remote_addr": Hex(access.address)}
    span = span or access.span
    return {"remote": str(span), **({"rkey": key} if key and key != f"{span.name}.rkey" else {}), **stray}


class Requests:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._keys = Keys(script)

    def prepare(
        self, v: View, own: End, other: End, binder: End, before: Prepared | None, room: int | None
    ) -> Prepared:
        """`room` is the size of its receive, if it is to have one. `binder` binds its window."""
        made = Prepared(v)
        if v.follows == "result" and before:
            made.local = [Access(span := before.local[0].span.part(0, v.size), span, before.local[0].key)]
        elif v.has_local and v.size:
            made.local = self._list(own, v, "local", v.size)
        if v.follows == "remote" and before and before.remote:
            made.remote = Access(**{**vars(before.remote), "span": before.remote.span.part(0, v.size)})
            made.remote.allow(right_of(v.verb))
        elif v.has_remote:
            made.remote = self._keys.remote(other, v, binder)
        elif v.verb in LOCAL_REQUESTS:
            made.remote = self._keys.remote(own, _own_window(v), own)
        if room is not None:
            made.receive = self._receive(other, v, room)
        return made

    def _list(self, end: End, v: View, side: str, total: int) -> list[Access]:
        prefix = "recv_" * (side == "recv")
        count, special = v.get(f"{prefix}entries", 1), v.get(f"{prefix}at", 0)
        sizes = split(total, count, v.get(f"{prefix}split"), _GRH if v.ud and prefix else v.mtu, special)
        entries = []
        for index, size in enumerate(sizes):
            pd = end.pd if prefix else None
            if index != special and v.get(f"{prefix}mixed") and index in (1, count - 1) and size and not v.inline:
                apart = View(verb=v.verb, fetches=v.fetches, **{f"{side}_fit": True})
                entries.append(self._keys.entry(end, apart, side, size, pd))
            else:
                plain = View(verb=v.verb, fetches=v.fetches)
                entries.append(self._keys.entry(end, v if index == special else plain, side, size, pd))
            if count > 1:
                # A device that takes a list for one stretch then shows it.
                self._script.pooled(end.peer, 1, ())
        return entries

    def _receive(self, end: End, v: View, room: int) -> list[Access]:
        missing = min(v.by or 1, v.size) * (v.defect == "short")
        room += _GRH * v.ud + (v.slack or 0) - missing
        entries = self._list(end, v, "recv", room) if room else []
        if missing:
            self._script.guarded.append(self._script.pooled(end.peer, min(missing, 64), ()))
        if end.shared and len(entries) > end.receives.declaration.get("max_sge", 1):
            end.receives.declaration["max_sge"] = len(entries)
        return entries

    def complete(self, chain: list[Prepared], own: End, other: End, qkey: int) -> None:
        """Once every request of the chain has its keys."""
        for index, made in enumerate(chain):
            v, remote = made.v, made.remote
            args = made.args = {**own.by, **listed(made.local)}
            if remote and v.verb == "bind":
                args = made.args = remote.binding
                args.update(own.by)
            elif remote and v.verb == "local_inv":
                args["key"] = _to_invalidate(v, remote)
            elif remote:
                if v.wait == "rnr" and v.midway:
                    # All of its own bytes may be stored while it waits, so these are the ones to check.
                    remote.span, remote.bytes = (each.part(0, v.size + 8) for each in (remote.span, remote.bytes))
                args.update(aimed(remote))
            if v.invalidate:
                made.doomed = self._doomed(chain, index, other)
                name = made.doomed.binding.get("mw") or made.doomed.binding.get("mr")
                args["invalidate"] = _to_invalidate(v, made.doomed) if v.side else name
            if v.own_qkey or v.side == "qkey":
                args["qkey"] = Hex(_OWN_QKEY | 0x1234 if v.own_qkey else qkey ^ 1 << (v.by or 0) % 31)
            self._operands(made, other)
            args.update({"imm": Hex(v.imm)} if v.imm is not None else {})
            args.update({flag: True for flag in ("inline", "overwrite", "solicited", "fence") if flag in v})
            args.update({"signaled": False} if v.unsignaled else {})
            args.update({"selectivity": "mr"} if v.whole else {})
            if v.side or v.behind:
                self._guard(made, other)

    def _doomed(self, chain: list[Prepared], index: int, other: End) -> Access:
        """What a send invalidates."""
        v, following = chain[index].v, chain[index + 1 : index + 2]
        if v.invalidate == "used":
            access = chain[index - 1].remote
        elif following and following[0].v.defect == "just_invalidated":
            access = following[0].remote
        else:
            plain = View(verb="write", size=8, has_remote=True, window=not v.kernel, key=None if v.kernel else "type2")
            spoilt = _own_window(View(plain, side=v.side, defect=v.defect)) if v.side and not v.kernel else plain
            access = self._keys.remote(other, spoilt, other)
        assert access
        return access

    def _operands(self, made: Prepared, other: End) -> None:
        v = made.v
        if v.operand is not None:
            made.args[{"fetch_add": "add", "compare_swap": "swap", "atomic_write": "value"}[v.verb]] = Hex(v.operand)
        if v.held is not None and made.remote:
            self._script.step(f"{other.peer}.fill", {"local": str(made.remote.bytes), "value": Hex(v.held)})
            if v.verb == "compare_swap":
                made.args["compare"] = Hex(v.held ^ (0 if v.differs is None else 1 << v.differs))

    def _guard(self, made: Prepared, other: End) -> None:
        v, guarded = made.v, self._script.guarded
        if v.fetches:
            guarded += [each.bytes for each in made.local]
        if made.remote and v.has_remote and v.verb != "read":
            guarded.append(made.remote.bytes)
        stored = [each.bytes for each in made.receive or () if each.bytes.length and v.verb == "send"]
        if stored and v.side == "local" and v.size > ONE_PACKET:
            # Its first packets may have arrived.
            stored = [stored[-1].part(stored[-1].length - 1, 1)]
        if v.side == "invalidate":
            # The message may be stored before its key is looked at, so only the bytes beside it are sure.
            stored = [self._script.pooled(other.peer, 8, ())]
        guarded += stored or [each.bytes for each in made.local[:1] if v.verb == "send"]


def _to_invalidate(v: View, access: Access) -> str:
    # A bit in the middle may make it the key of the next window.
    bit = (v.by or 0) % 32
    flipped = f"^{hex(1 << (bit if bit >= 24 else bit % 8))}" * (v.defect == "key_bit")
    return f"{access.key or access.span.name}{flipped}"


def _own_window(v: View) -> View:
    """Of a bind or an invalidation in a chain."""
    if v.defect == "region":
        return View(v, window=False, key=None, remote_fit=True)
    return View(v, key="type1" if v.defect == "type1" else v.key or "type2")
