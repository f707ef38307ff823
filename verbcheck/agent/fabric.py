"""The backend for libfabric's RDM endpoints. A peer makes progress only while it is asked to poll."""

from __future__ import annotations

import ctypes
import errno
import functools
import os
import socket
import time
from ctypes import addressof, byref, c_char_p, c_int, c_size_t, c_ssize_t, c_uint64, c_void_p
from typing import Any

from verbcheck.agent import fabric_abi as abi
from verbcheck.agent.backend import Absent, Backend
from verbcheck.agent.fabric_abi import CONSTANTS as FI
from verbcheck.agent.protocol import Fields
from verbs import Access, VerbsError, WCFlags, WCOpcode
from verbs.library import function_at, locate

_API_VERSION = 1 << 16 | 11
_GREETING = 1
_DEFAULTS = {
    # rxm's default CQ is larger than rxe allows.
    **{f"FI_OFI_RXM_{queue}_SIZE": "16" for queue in ("TX", "RX", "MSG_TX", "MSG_RX")},
    "FI_UNIVERSE_SIZE": "8",
    # It pins a thousand of these.
    "FI_OFI_RXM_BUFFER_SIZE": "4096",
    # Debian's libfabric links two libraries that would turn a segfault into exit status 1.
    "IPATH_NO_BACKTRACE": "1",
    "HFI_NO_BACKTRACE": "1",
}
#: The flag of an entry that says what has completed.
_OPCODES = {
    FI["FI_REMOTE_WRITE"]: WCOpcode.RECV_RDMA_WITH_IMM,
    FI["FI_RECV"]: WCOpcode.RECV,
    FI["FI_SEND"]: WCOpcode.SEND,
    FI["FI_WRITE"]: WCOpcode.RDMA_WRITE,
    FI["FI_READ"]: WCOpcode.RDMA_READ,
}


@functools.cache
def load() -> Any:
    """Only the library and those that it links. It reads its settings at the first call."""
    for name, value in _DEFAULTS.items():
        os.environ.setdefault(name, value)
    try:
        return ctypes.CDLL(locate("libfabric.so.1"))
    except OSError:
        raise Absent("libfabric (on Debian, libfabric1; with --rdma-core, in that prefix)") from None


def _call(table: str, name: str, handle: int, *arguments: Any, result: Any = c_int) -> int:
    """Every argument is a pointer or an integer, so each takes one 64-bit register."""
    owner, member, layout = abi.TABLES[table]
    address = getattr(layout.from_address(getattr(owner.from_address(handle), member)), name)
    types = [c_uint64 if isinstance(each, int) else c_void_p for each in arguments]
    status: int = function_at(address, f"fi_{name}", result, c_void_p, *types)(handle, *arguments)
    return status


def _require(name: str, status: int) -> None:
    if status < 0:
        raise VerbsError(name, -status)


class _Fid:
    def __init__(self, handle: int | None) -> None:
        self.handle = handle or 0

    def child(self, table: str, name: str, *arguments: Any) -> _Fid:
        made = c_void_p()
        _require(f"fi_{name}", _call(table, name, self.handle, *arguments, byref(made), None))
        return _Fid(made.value)

    def close(self) -> None:
        _require("fi_close", _call("fid", "close", self.handle))


class FabricBackend(Backend):
    """Completions take the form of ibv_wc, with a negated errno as the status of an error entry."""

    def __init__(
        self, device: str, port: int, provider: str, address: str, rendezvous: str, local_mr: bool = True
    ) -> None:
        super().__init__()
        os.environ["FI_PROVIDER"] = provider.partition(";")[0]
        os.environ["FI_OFI_RXM_USE_RNDV_WRITE"] = str(int(rendezvous == "write"))
        # Else messages up to 128K go in segments, with no rendezvous.
        os.environ["FI_OFI_RXM_SAR_LIMIT"] = "0"
        self._library = load()
        self._info = self._find(provider, device, address, local_mr)
        self._mr_mode = abi.fi_domain_attr.from_address(self._info.domain_attr).mr_mode
        self._descriptors: list[int | None] = []
        self._pending: dict[int, tuple[int, Any]] = {}
        self._notices: list[int] = []
        self._other_end = c_uint64()
        self._greeting: Fields | None = None

    def _find(self, provider: str, device: str, address: str, local_mr: bool) -> Any:
        library = self._library
        library.fi_dupinfo.restype = c_void_p
        hints = abi.fi_info.from_address(library.fi_dupinfo(None))
        hints.caps, hints.mode = FI["FI_MSG"] | FI["FI_TAGGED"] | FI["FI_RMA"], FI["FI_CONTEXT"] | FI["FI_CONTEXT2"]
        abi.fi_ep_attr.from_address(hints.ep_attr).type = FI["FI_EP_RDM"]
        domain = abi.fi_domain_attr.from_address(hints.domain_attr)
        domain.mr_mode = (
            FI["FI_MR_VIRT_ADDR"] | FI["FI_MR_ALLOCATED"] | FI["FI_MR_PROV_KEY"] | FI["FI_MR_LOCAL"] * local_mr
        )
        domain.cq_data_size = 4
        name = ctypes.create_string_buffer(provider.encode())
        abi.fi_fabric_attr.from_address(hints.fabric_attr).prov_name = addressof(name)
        found, node = c_void_p(), c_char_p(address.encode() or None)
        flags = c_uint64(FI["FI_SOURCE"] * bool(address))
        if library.fi_getinfo(_API_VERSION, node, None, flags, byref(hints), byref(found)):
            if not local_mr:
                # Raises if the provider itself is absent.
                self._find(provider, device, address, True)
                raise Absent(f"{provider} to register buffers by itself")
            raise Absent(f"the libfabric provider {provider}")
        offers = [abi.fi_info.from_address(found.value)]
        while offers[-1].next:
            offers.append(abi.fi_info.from_address(offers[-1].next))
        names = [ctypes.string_at(abi.fi_domain_attr.from_address(each.domain_attr).name).decode() for each in offers]
        return next((each for each, name in zip(offers, names) if name.partition("-")[0] == device), offers[0])

    def op_pd(self, name: str) -> Fields:
        made = c_void_p()
        _require("fi_fabric", self._library.fi_fabric(c_void_p(self._info.fabric_attr), byref(made), None))
        fabric = self.objects["the fabric"] = _Fid(made.value)
        self._domain = self.objects["the domain"] = fabric.child("fabric", "domain", byref(self._info))
        version = self._library.fi_version()
        return {"libfabric": f"{version >> 16}.{version & 0xFFFF}"}

    def op_cq(self, name: str, cqe: int, **_: Any) -> Fields:
        attr = abi.fi_cq_attr(size=cqe, format=FI["FI_CQ_FORMAT_TAGGED"])
        self._cq = self.objects[name] = self._domain.child("domain", "cq_open", byref(attr))
        self.cqs[name] = self.poll
        return {"cqe": cqe}

    def op_qp(self, name: str, **_: Any) -> Fields:
        self._av = self.objects["the address vector"] = self._domain.child("domain", "av_open", byref(abi.fi_av_attr()))
        self._ep = self.objects[name] = self._domain.child("domain", "endpoint", byref(self._info))
        _require("fi_ep_bind", _call("fid", "bind", self._ep.handle, self._av.handle, 0))
        _require("fi_ep_bind", _call("fid", "bind", self._ep.handle, self._cq.handle, FI["FI_SEND"] | FI["FI_RECV"]))
        _require("fi_enable", _call("fid", "control", self._ep.handle, FI["FI_ENABLE"], None))
        address, length = ctypes.create_string_buffer(256), c_size_t(256)
        _require("fi_getname", _call("cm", "getname", self._ep.handle, address, byref(length)))
        # An endpoint has no number and no capacities that the model could use.
        return {
            **dict.fromkeys(("qp_num", "max_recv_wr", "max_recv_sge"), 0),
            "name": address.raw[: length.value].hex(),
        }

    def op_mr(self, name: str, over: list[Any], access: int, **_: Any) -> Fields:
        rights = FI["FI_SEND"] | FI["FI_WRITE"] | (FI["FI_RECV"] | FI["FI_READ"]) * bool(access & Access.LOCAL_WRITE)
        rights |= FI["FI_REMOTE_READ"] * bool(access & Access.REMOTE_READ) | FI["FI_REMOTE_WRITE"] * bool(
            access & Access.REMOTE_WRITE
        )
        addr, wanted_key = self.buffers[over[0]].addr + over[1], len(self._descriptors) + 1
        region = self.objects[name] = self._domain.child("mr", "reg", addr, over[2], rights, 0, wanted_key, 0)
        mr = abi.fid_mr.from_address(region.handle)
        self._descriptors.append(mr.mem_desc if self._mr_mode & FI["FI_MR_LOCAL"] else None)
        # Without FI_MR_VIRT_ADDR the other end names offsets, so the key carries what to take away.
        base = 0 if self._mr_mode & FI["FI_MR_VIRT_ADDR"] else addr
        return {"lkey": len(self._descriptors) - 1, "rkey": base << 64 | mr.key, "addr": addr}

    def op_join(self, name: str, first: bool) -> None:
        inserted = _call("av", "insert", self._av.handle, bytes.fromhex(name), 1, byref(self._other_end), 0, None)
        _require("fi_av_insert", inserted if inserted else -errno.EADDRNOTAVAIL)
        self._greeting = {"verb": "send" if first else "recv", "wr_id": _GREETING, "local": []}

    def op_greet(self) -> Fields:
        """Both ends call this by turns until one message has made the connection that the provider needs."""
        if self._greeting and (status := self._try(**self._greeting)) != -errno.EAGAIN:
            _require(f"fi_{self._greeting['verb']}", status)
            self._greeting = None
        for wc in self.op_poll([], next(iter(self.cqs)), 0.005)["completions"]:
            _require("the first message", wc[1])
        return {"silence": True} if self._greeting or self._pending else {}

    def post(self, queue: str, *posting: Any) -> None:
        requests, abort = posting
        for accepted, request in enumerate(() if abort else requests):
            deadline = time.monotonic() + 2
            while (status := self._try(**request)) == -errno.EAGAIN and time.monotonic() < deadline:
                _call("cq", "read", self._cq.handle, None, 0, result=c_ssize_t)
            if status:
                raise VerbsError(f"fi_{request['verb']}", -status, accepted)

    def _try(
        self, verb: str, wr_id: int, local: Any, tag: int | None = None, imm_data: int | None = None, **more: Any
    ) -> int:
        if verb == "recv" and not local and tag is None and wr_id != _GREETING:
            # A write with data takes no receive; this one only gives its entry a name.
            self._notices.append(wr_id)
            return 0
        if len(local) > 1:
            return -errno.EOPNOTSUPP
        addr, length, lkey = local[0] if local else (0, 0, None)
        arguments = [addr, length, None if lkey is None else self._descriptors[lkey]]
        arguments += [] if imm_data is None else [imm_data]
        arguments.append(FI["FI_ADDR_UNSPEC"] if verb == "recv" else self._other_end.value)
        if "remote" in more:
            table, arguments = "rma", [*arguments, more["remote"][3] - (more["rkey"] >> 64), more["rkey"] % 2**64]
        else:
            table, arguments = (
                ("msg", arguments) if tag is None else ("tagged", [*arguments, tag, *[0] * (verb == "recv")])
            )
        context = (c_void_p * 8)()
        status = _call(
            table, verb + "data" * (imm_data is not None), self._ep.handle, *arguments, context, result=c_ssize_t
        )
        if not status:
            self._pending[addressof(context)] = (wr_id, context)
        return status

    def poll(self, count: int) -> list[list[int]]:
        entry = abi.fi_cq_err_entry()
        found = _call("cq", "read", self._cq.handle, byref(entry), 1, result=c_ssize_t)
        if found == -FI["FI_EAVAIL"]:
            found = _call("cq", "readerr", self._cq.handle, byref(entry), 0, result=c_ssize_t)
        if found == -errno.EAGAIN:
            return []
        _require("fi_cq_read", found)
        if entry.flags & FI["FI_REMOTE_WRITE"] and self._notices:
            wr_id = self._notices.pop(0)
        else:
            wr_id, _ = self._pending.pop(entry.op_context, (0, None))
        opcode = next((int(each) for flag, each in _OPCODES.items() if entry.flags & flag), -1)
        flags = WCFlags.WITH_IMM * bool(entry.flags & FI["FI_REMOTE_CQ_DATA"])
        data = socket.htonl(entry.data & 0xFFFFFFFF)
        return [[wr_id, -abs(entry.err), opcode, abs(entry.prov_errno), entry.len, data, 0, 0, flags, 0, 0, 0, 0]]

    def teardown_order(self) -> list[str]:
        return sorted(super().teardown_order(), key=lambda name: self.objects[name] is not getattr(self, "_ep", None))
