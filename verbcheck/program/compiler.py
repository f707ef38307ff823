"""Compiles a case for one pair of devices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from verbcheck.agent.protocol import Fields
from verbcheck.language import qps
from verbcheck.language.model import (
    OTHER,
    PEERS,
    Call,
    Case,
    Check,
    CmCall,
    CompareKeys,
    Connect,
    Create,
    Exit,
    Link,
    Perform,
    Poll,
    Post,
    Request,
    Step,
    Value,
)
from verbcheck.language.packets import KINDS
from verbcheck.language.services import DCT
from verbcheck.language.vocabulary import CALLS
from verbcheck.program import cm, creation, turns, work
from verbcheck.program.context import Context, named
from verbcheck.program.deadlines import QUIET
from verbcheck.program.fields import mismatches
from verbcheck.program.operations import Fact, Operation, Program
from verbcheck.trace import NO_STEP, Device

DEFAULT_PROVIDER = "verbs;ofi_rxm"

# Seconds allowed for a registration and its undoing.
_CYCLE = 0.01

_LINK_FAULTS: dict[str, Fields] = {
    **{fault: {"fault": fault, "count": 1} for fault in ("drop", "duplicate", "corrupt")},
    "cut": {"fault": "drop"},
    "hold": {"fault": "hold"},
}

Operations = Iterator[Operation]


def compile_case(
    case: Case,
    devices: dict[str, Device],
    patience: float = 1,
    provider: str = DEFAULT_PROVIDER,
    stepwise: bool = False,
    halting: bool = False,
) -> Program:
    """With `halting`, the case ends at the first completion that is due and does not come."""
    compiler = _Compiler(case, devices, patience, provider)
    operations = [*compiler.opening(), *compiler.timeline()]
    for operation in operations if halting else ():
        operation.required |= work.must_complete(compiler, operation)
    closing = compiler.closing(operations, overlap=not stepwise)
    deciders = {branch.step for step in case.steps for branch in step.within}
    return Program(case, devices, turns.cut(operations + closing, stepwise), compiler.deadlines.hang, deciders)


def _has_settled(notes: Fields, result: Fields) -> bool:
    return not mismatches(notes["fields"], result)


class _Compiler(Context):
    def __init__(self, case: Case, devices: dict[str, Device], patience: float, provider: str) -> None:
        super().__init__(case, devices, patience)
        self._provider = provider
        self._steps = self._played(case.steps)
        self._gone: set[str] = set()
        self._latest_peer = next((step.peer for step in self._steps if step.peer in PEERS), "client")
        #: A write that may not have landed, though it has completed.
        self._unanswered: Request | None = None
        self._compilers: dict[type[Step], Callable[[Any], Operations]] = {
            Create: self._create,
            Call: self._call,
            CmCall: lambda step: cm.call(self, step),
            Connect: self._connect,
            Perform: lambda step: work.perform(self, step),
            Post: lambda step: work.post(self, step),
            Poll: lambda step: work.poll(self, step),
            Check: self._check,
            CompareKeys: self._compare_keys,
            Exit: self._exit,
            Link: self._link,
        }

    def _played(self, steps: list[Step]) -> list[Step]:
        return [step for step in steps if step.only in (None, self.transport)]

    def opening(self) -> Operations:
        """The peer that acts first is made first and connected last, so its first steps need no turn of their own."""
        setup, first = self._played(self.case.setup), self._latest_peer
        if self.case.uses_link:
            capture = {"capture": True} if self.case.captured else {}
            yield Operation(None, NO_STEP, "link", "begin", {"backend": "link", **capture}, required=True)
        for peer in (first, OTHER[first]):
            device = self.devices[peer]
            options = {"backend": self.case.backend(peer), "device": device.name, "port": device.port["number"]}
            if self.case.fabric is not None:
                options.update(self.case.fabric, provider=self._provider, address=device.address.ip)
            yield Operation(None, NO_STEP, peer, "begin", options, required=True)
            yield from self._in_set_up([step for step in setup if isinstance(step, Create) and step.peer == peer])
        for peer in (OTHER[first], first):
            yield from self._in_set_up([step for step in setup if type(step) is Call and step.peer == peer])
        yield from self._in_set_up([step for step in setup if isinstance(step, Connect)])

    def _in_set_up(self, steps: list[Step]) -> Operations:
        for step in steps:
            for operation in self._compilers[type(step)](step):
                # Every operation of the set-up is required, so what it names is there.
                operation.needs = ()
                yield operation

    def timeline(self) -> Operations:
        for step in self._steps:
            for operation in self._compilers[type(step)](step):
                self._latest_peer = operation.peer if operation.peer in PEERS else self._latest_peer
                yield operation
            for request in () if isinstance(step, Poll) else step.requests:
                if request.verb == "write" and not qps.service_of(self.case.objects[request.queue]).reliable:
                    self._unanswered = request

    def closing(self, operations: list[Operation], overlap: bool) -> list[Operation]:
        """With `overlap`, the checks at the end of `operations` move here, where they share the closing's turns."""
        checks: list[Operation] = []
        while overlap and operations and operations[-1].name in ("snapshot", "compare"):
            if operations[-1].step and operations[-1].step.within:
                break
            checks.insert(0, operations.pop())
        first = next((each.peer for each in reversed(operations) if each.peer in PEERS), "client")
        closing = []
        for peer in (first, OTHER[first]):
            closing += [each for each in checks if each.peer == peer][:1]
            closing.append(Operation(None, NO_STEP, peer, "end", {}))
            closing += self._audit(peer, peer != first)
        if self.case.uses_link:
            closing.append(Operation(None, NO_STEP, "link", "end", {}))
        return closing + [each for each in checks if not each.peer]

    def _audit(self, peer: str, last: bool) -> Operations:
        """Where the peers share a host, the one that ends last looks at it."""
        shared = self.devices["server"].host == self.devices["client"].host
        if last or not shared:
            devices = {each.name: each for each in (self.devices.values() if shared else [self.devices[peer]])}
            for device in devices.values():
                if device.resources is not None:
                    # The kernel frees some of a dead process's objects later.
                    arguments = {"device": device.name, "before": device.resources, "timeout": self.deadlines.prompt}
                    yield Operation(None, NO_STEP, peer, "leaks", arguments, wait=self.deadlines.prompt)
            yield Operation(None, NO_STEP, peer, "kernel_log", {})

    def _create(self, step: Create) -> Operations:
        required = step.expect.on(self.transport) == ("SUCCESS",)
        wait = step.args.get("cycles", 0) * _CYCLE
        arguments, name = creation.arguments(self.case, self.devices, step), step.args["name"]
        yield self.operation(
            step, step.verb, arguments, gives=(name,), needs=named(step.args), required=required, wait=wait
        )

    def _call(self, step: Call) -> Operations:
        expected, needs = step.expect.on(self.transport), named(step.args)
        operation = self.operation(step, step.verb, step.args, needs=needs)
        if step.fields:
            operation.notes = {"fields": step.fields}
        if step.verb == "modify_qp":
            operation.required = expected == ("SUCCESS",)
            self.deadlines.follow(step)
            if qps.type_of(self.case.objects[step.args["qp"]]) == DCT:
                # It has no number before RTR.
                operation.gives = (step.args["qp"],)
        elif step.verb == "destroy":
            operation.needs = operation.gives = (step.args["name"],)
        elif step.verb.endswith("_event"):
            operation.wait = self.deadlines.event(expected)
            operation.arguments = {**step.args, "timeout": operation.wait}
        elif step.verb == "query_gid" and "index" not in step.args:
            listed = self.devices[step.peer].address
            entry = {"gid_index": listed.gid_index, "gid_type": listed.gid_type} if step.args.get("extended") else {}
            operation.arguments = {**step.args, "index": listed.gid_index}
            operation.notes = {"fields": {"gid": listed.gid, **entry}}
        elif step.verb == "query_port" and "port_num" not in step.args:
            operation.gives = (f"{step.peer}.port",)
        elif refreshed := CALLS[step.verb].refreshes:
            operation.gives = (step.args[refreshed],)
        # An error changes a QP's state, or a port's counter, some time after its completion.
        if "qp_state" in step.fields or (step.fields and step.verb == "query_port"):
            operation.until, operation.wait = _has_settled, self.deadlines.prompt
        yield operation

    def _connect(self, step: Connect) -> Operations:
        ours, theirs = step.args["qp"], step.args["to"]
        active, passive = step.peer, self.case.objects[theirs].peer

        def call(peer: str, operation: str, last: bool = False, **arguments: Any) -> Operation:
            return self.operation(step, operation, arguments, peer, required=True, last=last)

        if self.case.fabric is not None:
            yield call(passive, "join", name=Fact(ours, "name"), first=False)
            yield call(active, "join", name=Fact(theirs, "name"), first=True)
            for peer in (passive, active):
                greeting = call(peer, "greet", last=peer == active)
                greeting.until, greeting.wait = lambda _, result: "silence" not in result, 10 * self.deadlines.prompt
                greeting.meanwhile = call(OTHER[peer], "greet")
                yield greeting
            return
        depth, address = Value("pair", "rd_atomic"), self.devices[passive].address.ip
        listening = call(passive, "cm_listen", qp=theirs, address=address, rd_atomic=depth)
        listening.gives = (f"{theirs}.listener",)
        yield listening
        source, port = self.devices[active].address.ip, Value(f"{theirs}.listener", "port")
        yield call(active, "cm_connect", qp=ours, source=source, address=address, port=port, rd_atomic=depth)
        yield call(passive, "cm_accept", qp=theirs)
        yield call(passive, "cm_establish", qp=theirs)
        yield call(active, "cm_establish", last=True, qp=ours)

    def _check(self, step: Check) -> Operations:
        if self._unanswered and (step.summary == "effect" or any(c.wanted != "untouched" for c in step.comparisons)):
            yield from self._await_landing(step, self._unanswered)
            self._unanswered = None
        concerned = {self.case.objects[where.buffer].peer for each in step.comparisons for where in each.live}
        for peer in (self._latest_peer, OTHER[self._latest_peer]):
            if peer not in self._gone and (step.summary or peer in concerned):
                yield self.operation(step, "snapshot", {}, peer, last=False)
        yield self.operation(step, "compare", {}, "")

    def _await_landing(self, step: Check, write: Request) -> Operations:
        """A UC write completes when it has left, and nothing tells when it has landed. So watch for its last byte."""
        sources = [where for where in write.local if where.length]
        if not sources or self._gone:
            return
        source, remote = sources[-1], write.args["remote"]
        last = sum(where.length for where in sources) - 1
        if "length" in write.args or "entries" in write.args:
            source, last = source.part(0, 1), 0
        peek = {"buffer": source.buffer, "offset": source.offset + source.length - 1}
        yield self.operation(step, "peek", peek, write.peer, gives=("the last byte",), last=False)
        if remote.offset + last < self.case.objects[remote.buffer].args["size"]:
            wait = self.deadlines.prompt
            awaited = {"buffer": remote.buffer, "offset": remote.offset + last, "timeout": wait}
            awaited["until"] = Value("the last byte", "byte")
            yield self.operation(step, "peek", awaited, OTHER[write.peer], wait=wait, last=False)

    def _compare_keys(self, step: CompareKeys) -> Operations:
        yield self.operation(step, "compare_keys", {}, "", notes={"keys": tuple(step.args.values())})

    def _exit(self, step: Exit) -> Operations:
        peer, survivor = step.peer, f"{OTHER[step.peer]}.qp"
        # TCP tells the other end, and later steps must not race with that.
        told = self.by_cm and OTHER[peer] not in self._gone
        told = told and any(isinstance(each, Connect) and survivor in each.args.values() for each in self.case.setup)
        yield self.operation(step, "end" if step.args["how"] == "close" else "inspect", {}, last=False)
        yield self.operation(step, "exit", step.args, last=not told)
        if told:
            wait = self.deadlines.prompt
            yield self.operation(step, "cm_ended", {"qp": survivor, "timeout": wait}, OTHER[peer], wait=wait)
        if not step.within:
            self._gone.add(peer)

    def _link(self, step: Link) -> Operations:
        arguments = {"sender" if name == "from" else name: value for name, value in step.args.items()}
        if kind := KINDS.get(arguments.pop("kind", "")):
            arguments.update({name: list(codes) for name, codes in kind._asdict().items() if codes})
        if step.verb == "sent":
            # The judge has the whole capture, and needs only the values of this moment.
            yield self.operation(step, "sent", {}, "", notes={"fields": step.fields})
        elif step.verb in ("wait", "count"):
            wait = self.deadlines.completion(("SUCCESS",))
            arguments.update(timeout=wait, quiet=QUIET / 2 * (step.verb == "count"))
            yield self.operation(step, "count", arguments, wait=wait + QUIET)
        elif step.verb in _LINK_FAULTS:
            yield self.operation(step, "fault", {**_LINK_FAULTS[step.verb], **arguments}, required=True)
        else:
            yield self.operation(step, step.verb, arguments, required=True)
