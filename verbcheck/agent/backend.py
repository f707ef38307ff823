"""What the backends share: guarded buffers, named objects, and waiting for completions."""

from __future__ import annotations

import contextlib
import ctypes
import errno
import mmap
import os
import time
from collections.abc import Callable, Sequence
from typing import Any

from verbcheck.agent import pattern
from verbcheck.agent.pages import PagedBuffer
from verbcheck.agent.protocol import Fields
from verbs import Connection, VerbsError

_PAGE = mmap.PAGESIZE
_GUARD = len(pattern.GUARD)
# A driver that invents completions must not keep us here for ever.
_MOST_COMPLETIONS = 1 << 17


class Absent(OSError):
    """What the case needs is not there, and no device is at fault."""

    def __init__(self, lacking: str) -> None:
        super().__init__(errno.ENOENT, lacking)
        self.lacking = lacking


class Buffer:
    """Page-aligned memory of this process. Offsets may reach into the guards on either side."""

    # Reused from case to case: fresh pages cost a fault each.
    _spare: dict[int, list[tuple[mmap.mmap, int]]] = {}  # noqa: RUF012

    def __init__(self, size: int) -> None:
        self.size = size
        self._pages = (size + _GUARD) // _PAGE + 2
        spare = self._spare.get(self._pages)
        if spare:
            self._map, self.addr = spare.pop()
        else:
            self._map = mmap.mmap(-1, self._pages * _PAGE, mmap.MAP_PRIVATE)
            self.addr = ctypes.addressof(ctypes.c_char.from_buffer(self._map)) + _PAGE

    def read(self, offset: int, length: int) -> bytes:
        return self._map[_PAGE + offset : _PAGE + offset + length]

    def write(self, offset: int, content: bytes) -> None:
        self._map[_PAGE + offset : _PAGE + offset + len(content)] = content

    def release(self) -> None:
        if self._pages < 300:
            self._spare.setdefault(self._pages, []).append((self._map, self.addr))


class _Connectable:
    """What rdma_cm needs of a QP."""

    def __init__(self, backend: Backend, name: str) -> None:
        self._backend, self._name = backend, name
        self.qp_num = backend.qp_num(name)

    def _modify(self, attr: Any, mask: int) -> None:
        self._backend.op_modify_qp(self._name, bytes(attr), mask)


class Backend:
    """One case's objects. Completions are lists in the order of `verbs.WC`."""

    def __init__(self) -> None:
        self.objects: dict[str, Any] = {}
        self.buffers: dict[str, Any] = {}
        #: For each CQ, a function that polls for up to so many completions.
        self.cqs: dict[str, Callable[[int], list[Any]]] = {}
        self.connections: dict[str, Any] = {}
        #: Each buffer and its guards, as the harness last heard of them.
        self._told: dict[str, bytes] = {}
        #: The status of each wr_id that has completed, and -1 for one that a post refused.
        self._settled: dict[int, int] = {}

    def new_buffer(self, size: int) -> Any:
        return Buffer(size)

    def post(self, queue: str, *posting: Any) -> Fields | None:
        raise NotImplementedError

    def release(self, name: str) -> None:
        self.objects[name].close()
        del self.objects[name]

    def qp_num(self, qp: str) -> int:
        return int(self.objects[qp].qp_num)

    def op_modify_qp(self, qp: str, attr: bytes, mask: int) -> Fields | None:
        raise NotImplementedError

    def events(self) -> list[Any]:
        """The asynchronous events that no step has waited for, each with the name of its object."""
        return []

    def op_memory(self, name: str, size: int, index: int, paged: bool = False) -> Fields:
        buffer = self.buffers[name] = PagedBuffer(size, index) if paged else self.new_buffer(size)
        content = self._told[name] = pattern.guarded(index, size)
        buffer.write(-_GUARD, content)
        return {"addr": buffer.addr}

    def op_snapshot(self) -> Fields:
        """What has changed in any buffer since the last one."""
        changed, told = {}, self._told
        for name, buffer in self.buffers.items():
            now = buffer.read(-_GUARD, len(told[name]))
            if now != told[name]:
                changed[name], told[name] = pattern.changes(told[name], now), now
        return {"memory": changed}

    def op_peek(self, buffer: str, offset: int, until: int | None = None, timeout: float = 0) -> Fields:
        deadline = time.monotonic() + timeout
        while (byte := self.buffers[buffer].read(offset, 1)[0]) != until and time.monotonic() < deadline:
            time.sleep(0.001)
        return {"byte": byte}

    def op_fill(self, local: Sequence[Any], value: int) -> None:
        buffer, offset, length = local
        self.buffers[buffer].write(offset, (bytes(ctypes.c_uint64(value)) * (length // 8 + 1))[:length])

    def op_unmap(self, pages: Sequence[Any]) -> None:
        self.buffers[pages[0]].unmap(*pages[1:])

    def op_remap(self, pages: Sequence[Any]) -> None:
        self.buffers[pages[0]].remap(*pages[1:])

    def op_protect(self, pages: Sequence[Any]) -> None:
        self.buffers[pages[0]].protect(*pages[1:])

    def op_post(self, wr_ids: list[int], posting: Sequence[Any], *waiting: Any) -> Fields | None:
        """With `waiting`, the rest of a poll's arguments, it also waits for their completions."""
        try:
            result = self.post(*posting) if wr_ids else None
        except VerbsError as error:
            error.accepted = error.accepted or 0
            self._settled.update(dict.fromkeys(wr_ids[max(error.accepted, 0) :], -1))
            raise
        if not waiting:
            return result
        polled = self.op_poll(wr_ids, *waiting)
        return {**result, **polled} if result else polled

    def op_poll(
        self, wr_ids: list[int], cq: str, timeout: float, batch: int = 1, ending: Any = None, placing: Any = None
    ) -> Fields:
        """Everything that the CQ yields until it has yielded these. `ending` and `placing` are for iWARP."""
        completions: list[Any] = []
        result: Fields = {"completions": completions}
        if not self._await(cq, wr_ids, timeout, batch, completions):
            result["silence"] = True
        if ending:
            result.update(self.op_cm_ended(**ending))
        if placing and not self.op_cm_ended(placing[0], 0)["ended"]:
            # A write completes once it has left. An empty read behind it completes once it has landed.
            _, wr_id, read, patience = placing
            statuses = [self._settled[each] for each in wr_ids if each in self._settled]
            if statuses and not any(statuses):
                with contextlib.suppress(VerbsError):
                    self.post(*read)
                    self._await(cq, [wr_id], patience, 1, completions)
                result["placed"] = self._settled.get(wr_id) == 0
        return result

    def _await(self, cq: str, wr_ids: list[int], timeout: float, batch: int, completions: list[Any]) -> bool:
        """With no wr_ids it lasts until the first completion, or the timeout."""
        poll, settled = self.cqs[cq], self._settled
        awaited = set(wr_ids).difference(settled)
        if wr_ids and not awaited:
            return True
        deadline, misses = 0.0, 0
        while len(completions) < _MOST_COMPLETIONS:
            # The clock may jump while a guest is not running, so the driver must also have had its turns.
            late = misses > 3 and misses > min(timeout * 300, 30) and time.monotonic() > deadline
            if found := poll(batch):
                completions += found
                for wc in found:
                    settled[wc[0]] = wc[1]
                    awaited.discard(wc[0])
                if not awaited:
                    return True
            elif late:
                break
            elif (misses := misses + 1) < 4:
                # A software driver needs this CPU to make progress.
                os.sched_yield()
            else:
                deadline = deadline or time.monotonic() + timeout
                time.sleep(min(misses * 0.00005, 0.004))
        return False

    def op_destroy(self, name: str) -> None:
        if name in self.connections:
            self.connections.pop(name).close()
        self.release(name)
        self.cqs.pop(name, None)

    def op_cm_listen(self, qp: str, address: str, rd_atomic: int) -> Fields:
        self.connections[qp] = Connection(_Connectable(self, qp), rd_atomic)
        return {"port": self.connections[qp].listen(address)}

    def op_cm_connect(self, qp: str, source: str, address: str, port: int, rd_atomic: int) -> None:
        self.connections[qp] = Connection(_Connectable(self, qp), rd_atomic)
        self.connections[qp].connect(source, address, port)

    def op_cm_accept(self, qp: str) -> None:
        self.connections[qp].accept()

    def op_cm_establish(self, qp: str) -> None:
        self.connections[qp].establish()

    def op_cm_ended(self, qp: str, timeout: float) -> Fields:
        return {"ended": self.connections[qp].wait_disconnected(timeout)}

    def teardown_order(self) -> list[str]:
        return list(reversed(self.objects))

    def op_inspect(self) -> Fields:
        """What `end` would report, of a peer that is about to die with its objects open."""
        return {"events": self.events(), **self.op_snapshot()}

    def end(self) -> Fields:
        """What was left in the CQs and among the events, what would not close, and what memory then holds."""
        report: Fields = {}
        for name, poll in self.cqs.items():
            try:
                while (found := poll(1)) and len(report.setdefault("leftovers", [])) < _MOST_COMPLETIONS:
                    report["leftovers"].append([name, found[0]])
            except OSError:
                # A CQ that overran may refuse to be polled.
                continue
        if events := self.events():
            report["events"] = events
        while self.connections:
            self.connections.popitem()[1].close()
        for name in self.teardown_order():
            try:
                self.release(name)
            except OSError as error:
                report.setdefault("unclosed", []).append([name, getattr(error, "call", "close"), error.errno])
        report.update(self.op_snapshot())
        for buffer in () if "unclosed" in report else self.buffers.values():
            buffer.release()
        return report
