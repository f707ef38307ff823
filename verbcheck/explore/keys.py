"""Regions, windows and fast registrations that give a request's bytes their key, or that just fail to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from verbcheck.explore.lanes import End
from verbcheck.explore.moves import ATOMICS, WORDS, View
from verbcheck.explore.script import Script, Span, Unfit, grant
from verbcheck.language.writer import Hex

_RIGHTS = {"read": "remote_read", "flush": "flush_global", **dict.fromkeys(ATOMICS, "remote_atomic")}
_TOP = 1 << 64
#: Bytes that a flawed request's key does open, beside the request's own: for a control, and so that it is not empty.
_SPARE = 8


class Extent(NamedTuple):
    """A request's bytes, and those that its key opens, as their buffer counts them."""

    wanted: Span
    opened: Span
    #: Eight bytes that the key opens and the request does not touch.
    spare: Span
    #: What is added to a place in the buffer to give its address, if the scenario chooses that.
    shift: int | None


@dataclass
class Access:
    """What a request says to reach some bytes."""

    span: Span
    #: The same bytes, as their buffer counts them.
    bytes: Span
    key: str | None = None
    address: int | None = None
    #: Where a control may go, with the key as it is before `revoke`.
    spare: Span | None = None
    #: The declarations whose rights it depends on.
    grants: list[dict[str, Any]] = field(default_factory=list)
    revoke: Callable[[], object] = lambda: None
    #: Of a window or a fast registration: the bind or the registration, and its key's name.
    binding: dict[str, Any] = field(default_factory=dict)

    def allow(self, right: str) -> None:
        for each in self.grants:
            grant(each, right)


def right_of(verb: str) -> str:
    return _RIGHTS.get(verb, "remote_write")


class Keys:
    def __init__(self, script: Script) -> None:
        self._script = script
        #: For each peer and choice of addresses, whether a request guesses at a key there.
        self._addressed: dict[tuple[str, int], bool] = {}

    def _rights(self, v: View) -> list[str]:
        every = ["remote_read", "remote_write", *["remote_atomic"] * ("atomics" in self._script.offer)]
        if v.flaw == "remote.no_right":
            return [each for each in every if each != right_of(v.verb)] if v.all_rights else []
        return list(dict.fromkeys([right_of(v.verb), *every * bool(v.all_rights)]))

    def _extent(self, peer: str, v: View, side: str, size: int, spare: bool) -> Extent:
        defect = v.defect if side == v.side or (side, v.side) == ("remote", "bind") else ""
        by = min(v.by or 1, size) if defect in ("before", "after") else 0
        lead, iova, cross = v.get(f"{side}_lead", 0), v.get(f"{side}_iova"), v.get(f"{side}_cross")
        spare, skew, margin = spare or bool(defect), v.get(f"{side}_skew", 0), (side == "remote" and v.margin) or 0
        if defect == "before":
            first, end = by, size + -size % 8 + _SPARE
        else:
            first, end = -lead - _SPARE * spare, size - by + 8 * (defect == "misaligned")
        if iova == 0:
            # The region starts a page, so that its first address can be 0.
            cross = first - margin - skew
            first -= skew
        elif iova and cross is None:
            cross = 0 if v.verb in WORDS else size // 2
        elif cross is not None:
            cross = min(cross, size)
        before, after = max(-first, 0) + margin, max(end - size, 0) + margin + 8 * bool(defect)
        wanted = self._script.unregistered(peer, size, skew, cross, before, after)
        shift = None
        if iova is not None:
            pages = -(-(end + margin) // self._script.offer.page) + 1
            origin = {0: 0, 64: _TOP - pages * self._script.offer.page}.get(iova, 1 << iova)
            # A boundary that is too low for the bytes before it moves up.
            while iova and origin < before + (cross or 0):
                origin *= 2
            shift = origin - wanted.start - (cross or 0)
            self._claim(peer, iova, defect == "key_bit")
        place = end - _SPARE if defect == "before" else -_SPARE
        return Extent(wanted, wanted.part(first, end - first), wanted.part(place, _SPARE), shift)

    def _claim(self, peer: str, iova: int, guessing: bool) -> None:
        """A key with a bit changed may be another's, and that must not open the same addresses."""
        key = (peer, iova if iova > 25 else 0)
        if key in self._addressed and (guessing or self._addressed[key]):
            raise Unfit
        self._addressed[key] = guessing

    def _region(self, peer: str, over: Span, extent: Extent, cycles: int | None, pd: str | None) -> str:
        given = {"iova": None if extent.shift is None else Hex(over.start + extent.shift), "pd": pd, "cycles": cycles}
        declaration: dict[str, Any] = {"mr": str(over), "access": []}
        declaration.update({name: value for name, value in given.items() if value is not None})
        return self._script.declare(peer, "region", declaration)

    def _spoil(self, v: View, access: Access, extent: Extent, key: str, origin: int | None) -> None:
        """`origin` is the address of the request's first byte, if the scenario knows it."""
        if v.defect == "key_bit":
            access.key = f"{key}^{hex(1 << (v.by or 0) % 32)}"
        elif v.defect == "address_bit" and origin is not None:
            far = (extent.opened.length + 2 * (v.margin or 0)).bit_length() + 1
            access.address = origin ^ 1 << min(max(v.by or 32, far), 63)
        elif v.defect == "wrap":
            access.address = _TOP - (8 if v.verb in WORDS else min(v.by or 1, extent.wanted.length))
        elif v.defect == "misaligned":
            access.span = access.span.part((v.by or 1) % 8 or 4, 8)

    def entry(self, end: End, v: View, side: str, size: int, pd: str | None) -> Access:
        """One entry of a request's list or of a receive's."""
        script, peer = self._script, end.peer
        rights = ("local_write",) * (side == "recv" or bool(v.fetches))
        v = View(v, side="", defect="") if v.defect == "short" else v
        own = v.side == side or any(f"{side}_{name}" in v for name in ("iova", "lead", "fit", "cycles"))
        if not (size and (own or pd)):
            cross = v.get(f"{side}_cross")
            span = script.pooled(peer, size, rights, v.get(f"{side}_skew", 0), cross and min(cross, size))
            return Access(span, span)
        defect = v.defect if v.side == side else ""
        extent = self._extent(peer, v, side, size, spare=False)
        if defect == "other_pd":
            pd = None if pd else script.foreign_pd(peer)
        region = self._region(peer, extent.opened, extent, v.get(f"{side}_cycles"), pd)
        grant(script.declared(peer, region), *(("remote_read",) if defect == "no_right" else rights))
        access = _access(region, extent.opened, extent)
        if defect == "destroyed":
            access.revoke = lambda: script.step(f"{peer}.destroy", region)
        elif defect == "window_key" and not pd:
            grant(script.declared(peer, region), "local_write", "mw_bind")
            window = script.declare(peer, "window", {"mw": 2})
            self._bind(end, {"mw": window, "over": region, "access": ["remote_read", "remote_write"]})
            access.key = f"{window}.rkey"
        elif defect == "window_key":
            raise Unfit
        elif defect:
            origin = None if extent.shift is None else extent.wanted.start + extent.shift
            self._spoil(v, access, extent, f"{region}.lkey", origin)
        return access

    def remote(self, end: End, v: View, binder: End) -> Access:
        """`binder` is the QP that binds a window."""
        script, peer, rights = self._script, end.peer, self._rights(v)
        own = v.side == "remote" or any(f"remote_{name}" in v for name in ("iova", "lead", "fit", "cycles"))
        if not (v.size and (own or v.window or v.used or v.all_rights or script.kernel or v.verb == "flush")):
            span = script.pooled(peer, v.size, tuple(rights * bool(v.size and not script.kernel)), *_position(v))
            return Access(span, span, grants=[script.declared(peer, span.name)])
        extent = self._extent(peer, v, "remote", v.size, spare=bool(v.used))
        defect = v.defect if v.side == "remote" else ""
        origin = None if extent.shift is None else extent.wanted.start + extent.shift
        if v.window or script.kernel:
            access = (self._fast if script.kernel and v.has_remote else self._window)(binder, v, extent)
            key = access.binding.get("as", "")
            origin = extent.wanted.start - extent.opened.start if v.key == "zero_based" else origin
        else:
            pd = script.foreign_pd(peer) if defect == "other_pd" else None
            region = self._region(peer, extent.opened, extent, v.remote_cycles, pd)
            grant(declaration := script.declared(peer, region), *rights or ["local_write"])
            access, key = _access(region, extent.opened, extent), f"{region}.rkey"
            access.grants = [declaration]
            if defect == "destroyed":
                access.revoke = lambda: script.step(f"{peer}.destroy", region)
            elif defect == "virtual_address":
                access.span, access.key = extent.wanted, region
        if defect:
            self._spoil(v, access, extent, key, origin)
        return access

    def _bind(self, end: End, given: dict[str, Any], verb: str = "bind") -> None:
        self._script.step(f"{end.peer}.{verb}", given)
        given.update(end.by)

    def _window(self, end: End, v: View, extent: Extent) -> Access:
        script, peer, margin = self._script, end.peer, v.margin or 0
        under = extent.opened.part(-margin, extent.opened.length + 2 * margin)
        region = self._region(peer, under, extent, v.remote_cycles, None)
        rights, declaration = self._rights(v), script.declared(peer, region)
        grant(declaration, "local_write", "mw_bind")
        window = script.declare(peer, "window", {"mw": 1 if v.key == "type1" else 2})
        over = extent.wanted if v.side == "bind" and v.defect in ("before", "after") else extent.opened
        based = ["zero_based"] * (v.key == "zero_based")
        binding = {"mw": window, "over": str(_within(region, under, over)), "access": rights + based}
        access = _access(window, over, extent) if based else _access(region, under, extent)
        access.grants, access.binding, access.key = [binding], binding, window
        for _ in range(v.neighbours or 0):
            neighbour = script.declare(peer, "window", {"mw": 1 if v.key == "type1" else 2})
            self._bind(
                end,
                {
                    "mw": neighbour,
                    "over": str(_within(region, under, extent.opened.part(0, 1))),
                    "access": ["remote_read"],
                },
            )
        if v.flaw == "remote.unbound":
            access.span = _within(region, under, extent.wanted)
            return access
        wide = self._rights(View(v, flaw=None, all_rights=True))
        earlier = binding["over"] if based else region
        if v.side == "bind" and v.binds:
            earlier = str(script.pooled(peer, 8, ("local_write", "mw_bind")))
        self._earlier(end, v, "bind", {**binding, "over": earlier}, wide + based)
        if v.side == "bind":
            self._spoil_bind(end, v, binding, region)
        self._finish(end, v, access, "bind")
        return access

    def _spoil_bind(self, end: End, v: View, binding: dict[str, Any], name: str) -> None:
        region = self._script.declared(end.peer, name)
        if v.defect == "address_bit":
            # A second region over the same bytes gives the bind its stray address.
            size = self._script.declared(end.peer, region["mr"].partition("(")[0])["memory"]
            iova = region["iova"] ^ 1 << min(max(v.by or 32, size.bit_length() + 1, 16), 63)
            if iova + size + self._script.offer.page >= _TOP:
                raise Unfit
            decoy = self._script.declare(end.peer, "decoy", {"mr": region["mr"], "iova": Hex(iova)})
            binding.update(over=binding["over"].replace(name, decoy), mr=name)
        elif v.defect == "length_bit":
            binding["over_length"] = Hex(v.size + (1 << min(max(v.by or 32, 24), 63)))
        elif v.defect == "bound":
            self._bind(end, dict(binding))
        elif v.defect == "other_pd":
            region["pd"] = self._script.foreign_pd(end.peer)
        elif v.defect in ("no_right", "no_write"):
            region["access"].remove("mw_bind" if v.defect == "no_right" else "local_write")

    def _fast(self, end: End, v: View, extent: Extent) -> Access:
        script, page, opened = self._script, self._script.offer.page, extent.opened
        pages = (opened.start % page + opened.length - 1) // page + 1
        region = script.declare(end.peer, "frmr", {"fast_mr": pages})
        over, head = [opened], -opened.start % page or page
        if v.scattered and head < opened.length and not v.used:
            rest = script.unregistered(end.peer, opened.length - head, 0, 0, page, 0)
            over = [opened.part(0, head), rest]
        binding: dict[str, Any] = {"mr": region, "over": list(map(str, over)), "access": []}
        grant(binding, *self._rights(v) or ["local_write"])
        binding.update({} if extent.shift is None else {"iova": Hex(opened.start + extent.shift)})
        access = _access(region, opened, extent)
        access.grants, access.binding, access.key = [binding], binding, region
        self._earlier(end, v, "fast_reg", dict(binding), ["local_write", "remote_read", "remote_write"])
        self._finish(end, v, access, "fast_reg")
        return access

    def _earlier(self, end: End, v: View, verb: str, binding: dict[str, Any], rights: list[str]) -> None:
        """The binds before the one that counts. They open more than it does."""
        script, first, name = self._script, len(self._script.steps), binding.get("mw") or binding["mr"]
        if not v.binds:
            return
        if v.key == "type1":
            self._bind(end, {**binding, "access": rights, **({"repeat": v.binds} if v.binds > 1 else {})})
        elif v.chained:
            # A provider takes the old key from the window's structure, so one post can bind it only once.
            freeing = {"key": name, **end.by, "as": script.name("freed")}
            quiet = {**binding, "access": rights, **end.by, "signaled": False}
            script.step(f"{end.peer}.post", [{verb: quiet}, {"local_inv": freeing}])
            script.step(f"{end.peer}.poll", freeing["as"])
            script.loop(first, v.binds)
            for queue in (end.sends, end.cq):
                queue.hold(2)
        else:
            self._bind(end, {**binding, "access": rights}, verb)
            self._bind(end, {"key": name}, "local_inv")
            script.loop(first, v.binds)

    def _invalidate(self, end: End, key: str, hushed: bool) -> None:
        if not hushed:
            self._bind(end, {"key": key}, "local_inv")
            return
        script = self._script
        self._bind(end, {"key": key, "signaled": False}, "post_local_inv")
        # Its completion shows that the invalidation is over.
        script.write(end.peer, end.by)
        for queue in (end.sends, end.cq):
            queue.hold(2)

    def _finish(self, end: End, v: View, access: Access, verb: str) -> None:
        script, binding, name = self._script, access.binding, access.key
        if v.key_byte is not None:
            binding["key_byte"] = Hex(v.key_byte)
        if v.verb == "bind":
            return
        self._bind(end, binding, verb)
        if v.side not in ("remote", "local_inv", "invalidate"):
            access.key = name if access.span.name != name else None
            return
        key = access.key = binding["as"] = script.name("key")
        again = {field: value for field, value in binding.items() if field not in ("as", "key_byte")}

        def revoke() -> None:
            if v.defect == "destroyed":
                script.step(f"{end.peer}.destroy", name)
            elif v.key == "type1":
                empty = {"mw": name, "over": str(Span(access.span.name, 0, 0))}
                self._bind(end, empty if v.defect == "invalidated" else again)
            else:
                self._invalidate(end, key, bool(v.hushed))
                if v.defect == "rebound":
                    self._bind(end, again, verb)

        if v.side in ("remote", "invalidate") and v.defect in ("destroyed", "invalidated", "rebound"):
            access.revoke = revoke


def _position(v: View) -> tuple[int, int | None]:
    return v.remote_skew or 0, v.remote_cross


def _within(name: str, whole: Span, part: Span) -> Span:
    return Span(name, part.start - whole.start, part.length)


def _access(name: str, whole: Span, extent: Extent) -> Access:
    return Access(_within(name, whole, extent.wanted), extent.wanted, spare=_within(name, whole, extent.spare))
