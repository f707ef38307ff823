"""The backend for the kernel peer. Its objects live in the module, and go when its file is closed."""

from __future__ import annotations

import ctypes
import errno
import mmap
import os
from typing import Any

from verbcheck.agent import kernel_abi as abi
from verbcheck.agent.backend import Absent, Backend
from verbcheck.agent.protocol import Fields
from verbs import VerbsError
from verbs.abi import as_dict, ibv_qp_attr

_PAGE = mmap.PAGESIZE
_VERBS = {"recv": "RECV", "send": "SEND", "write": "RDMA_WRITE", "read": "RDMA_READ"}
_VERBS.update(local_inv="LOCAL_INV", fast_reg="REG_MR")
_CAPS = ("max_send_wr", "max_recv_wr", "max_send_sge", "max_recv_sge")
#: Stands for the PD's DMA key, which user space never sees. It is wider than any real key.
_DMA_KEY = 1 << 32


class _Object:
    def __init__(self, fd: int, kind: str, **members: int) -> None:
        self.fd, self.kind = fd, kind
        self.made = abi.ask(fd, "CREATE", abi.vc_create(abi.KINDS[kind], **members), f"create a kernel {kind}")
        self.handle: int = self.made.handle
        self.qp_num: int = self.made.qp_num

    def close(self) -> None:
        abi.ask(self.fd, "DESTROY", abi.vc_destroy(self.handle), f"destroy a kernel {self.kind}")

    def poll(self, count: int) -> list[list[int]]:
        wc = abi.ask(self.fd, "POLL", abi.vc_poll(cq=self.handle), "ib_poll_cq")
        fields = [wc.wr_id, wc.status, wc.opcode, wc.vendor_err, wc.byte_len, wc.imm_data, wc.qp_num, 0, wc.wc_flags]
        return [[*fields, 0, 0, 0, 0]] if wc.found else []

    def _modify(self, attr: Any, mask: int) -> None:
        """From an ibv_qp_attr, which is what rdma_cm supplies."""
        ours = abi.vc_qp_attr(self.handle, mask)
        for source in (attr.ah_attr.grh, attr.ah_attr, attr):
            for name, value in as_dict(source).items():
                if hasattr(ours, name):
                    setattr(ours, name, value)
        ours.dgid[:] = bytes(attr.ah_attr.grh.dgid)
        abi.ask(self.fd, "MODIFY_QP", ours, "ib_modify_qp")


class _Buffer(_Object):
    """Has a page before it, for the guard. Its address is made up, and keeps the offsets in a page."""

    def __init__(self, fd: int, size: int) -> None:
        super().__init__(fd, "BUFFER", size=size + 2 * _PAGE)
        self.size = size
        self.addr = self.handle << 32

    def read(self, offset: int, length: int) -> bytes:
        chunks = (
            self._copy(at, min(abi.CHUNK, offset + length - at)) for at in range(offset, offset + length, abi.CHUNK)
        )
        return b"".join(chunks)

    def write(self, offset: int, content: bytes) -> None:
        for at in range(0, len(content), abi.CHUNK):
            self._copy(offset + at, len(chunk := content[at : at + abi.CHUNK]), chunk)

    def _copy(self, offset: int, length: int, content: bytes = b"") -> bytes:
        copy = abi.vc_copy(self.handle, _PAGE + offset, length, bool(content))
        ctypes.memmove(copy.data, content, len(content))
        return bytes(abi.ask(self.fd, "COPY", copy).data)[:length]

    def release(self) -> None:
        """Closing the file frees it."""


class KernelBackend(Backend):
    def __init__(self, device: str, port: int) -> None:
        super().__init__()
        self._fd = os.open(abi.DEVICE, os.O_RDWR)
        try:
            abi.ask(self._fd, "OPEN", abi.vc_open(abi.VERSION, port, device.encode()), f"open {abi.DEVICE}")
        except OSError:
            os.close(self._fd)
            raise
        self._regions: dict[int, int] = {}
        self._nowhere: _Object | None = None

    def new_buffer(self, size: int) -> Any:
        return _Buffer(self._fd, size)

    def op_pd(self, name: str) -> None:
        self.objects[name] = _Object(self._fd, "PD")

    def op_cq(self, name: str, cqe: int, **_: Any) -> Fields:
        cq = self.objects[name] = _Object(self._fd, "CQ", size=cqe)
        self.cqs[name] = cq.poll
        return {"cqe": cq.made.size}

    def op_mr(self, name: str, over: list[Any], **_: Any) -> Fields:
        return {"lkey": _DMA_KEY, "rkey": 0, "addr": self.buffers[over[0]].addr + over[1]}

    def op_destroy(self, name: str) -> None:
        # A plain region is no object here.
        if name not in self.objects:
            return
        is_region = self.objects[name].kind == "MR"
        try:
            super().op_destroy(name)
        except OSError as error:
            # The module refuses that itself, and does not ask the driver.
            if is_region and error.errno == errno.EBUSY:
                raise Absent("each registration of a kernel region to have completed before it is destroyed") from None
            raise

    def op_fast_mr(self, name: str, pd: str, pages: int) -> Fields:
        mr = self.objects[name] = _Object(self._fd, "MR", pd=self.objects[pd].handle, size=pages)
        self._regions.update({mr.made.lkey >> 8: mr.handle, mr.made.rkey >> 8: mr.handle})
        return {"lkey": mr.made.lkey, "rkey": mr.made.rkey, "initial_rkey": mr.made.rkey}

    def op_qp(self, name: str, pd: str, cq: str, recv_cq: str, sq_sig_all: bool = False, **init: Any) -> Fields:
        parents = {key: self.objects[each].handle for key, each in (("pd", pd), ("send_cq", cq), ("recv_cq", recv_cq))}
        qp = self.objects[name] = _Object(
            self._fd, "QP", sq_sig_all=sq_sig_all, **parents, **{cap: init[cap] for cap in _CAPS}
        )
        return {"qp_num": qp.qp_num, "max_inline_data": 0, **{cap: getattr(qp.made, cap) for cap in _CAPS}}

    def op_modify_qp(self, qp: str, attr: bytes, mask: int) -> None:
        self.objects[qp]._modify(ibv_qp_attr.from_buffer_copy(attr), mask)

    def op_query_qp(self, qp: str) -> Fields:
        found = abi.ask(self._fd, "QUERY_QP", abi.vc_qp_attr(self.objects[qp].handle), "ib_query_qp")
        return {"qkey": 0, "sq_draining": 0, "max_inline_data": 0, **as_dict(self.objects[qp].made), **as_dict(found)}

    def post(self, queue: str, *posting: Any) -> None:
        requests, abort = posting
        post = abi.vc_post()
        try:
            for request in requests:
                abi.ask(self._fd, "REQUEST", self._request(**request))
            post.qp = 0 if abort else self.objects[queue].handle
        finally:
            abi.ask(self._fd, "POST", post)
        if post.error:
            call = "ib_post_recv" if requests[0]["verb"] == "recv" else "ib_post_send"
            raise VerbsError(call, post.error, post.accepted if post.accepted < len(requests) else -1)

    def _request(self, verb: str, wr_id: int, local: Any = (), remote: Any = None, rkey: int = 0, **more: Any) -> Any:
        suffix = "_WITH_IMM" if "imm_data" in more else "_WITH_INV" if "invalidate_rkey" in more else ""
        request = abi.vc_request(
            wr_id, remote[3] if remote else more.get("iova", 0), abi.OPCODES[_VERBS[verb] + suffix]
        )
        for member in ("flags", "imm_data", "access", "sg_offset"):
            setattr(request, member, more.get(member, 0))
        if verb in ("fast_reg", "local_inv"):
            request.mr, request.key_byte = self._regions.get(rkey >> 8, 0), rkey & 0xFF
        else:
            request.rkey = more.get("invalidate_rkey", rkey)
        entries = [(_PAGE + at, length, self.buffers[buffer].handle) for buffer, at, length in more.get("over", ())]
        entries += [self._entry(*each) for each in local]
        if len(entries) > abi.MAX_SGE:
            raise VerbsError("VC_REQUEST", errno.E2BIG)
        request.num_sge = len(entries)
        request.sge[: len(entries)] = entries
        return request

    def _entry(self, addr: int, length: int, lkey: int) -> Any:
        if not (addr or length or lkey):
            self._nowhere = self._nowhere or _Object(self._fd, "BUFFER", size=1)
            return 0, 0, self._nowhere.handle
        if lkey == _DMA_KEY:
            return _PAGE + (addr & 0xFFFFFFFF), length, addr >> 32
        return addr, length, self._regions.get(lkey >> 8, 0), lkey & 0xFF

    def teardown_order(self) -> list[str]:
        return sorted(super().teardown_order(), key=lambda name: self.objects[name].kind != "QP")

    def end(self) -> Fields:
        try:
            return super().end()
        finally:
            os.close(self._fd)
