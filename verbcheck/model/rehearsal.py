"""Walks a case through the model with invented keys and addresses, as if every step gave what its scenario expects.

That yields the model's opinion of each step, and what memory ought to hold. It involves no device and gives no verdict.
"""

from __future__ import annotations

import collections
import errno
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from verbcheck.agent.protocol import Fields
from verbcheck.language.expectations import allows, is_errno
from verbcheck.language.model import PEERS, Call, Case, Check, Post, Range, Request, Step
from verbcheck.language.values import FIELDS, QUERIED
from verbcheck.model import calls, outcomes, posting
from verbcheck.model.follower import Follower
from verbcheck.model.memory import Content
from verbcheck.model.outcomes import Permitted
from verbcheck.model.queues import Change
from verbcheck.program.compiler import compile_case
from verbcheck.program.operations import Operation
from verbcheck.program.slots import Slots, Unfillable
from verbcheck.targets.address import Address
from verbcheck.trace import Device, Record, transport_of
from verbs.enums import WCStatus

_ATTR = {
    **dict.fromkeys(FIELDS["device"], 1 << 14),
    **dict.fromkeys(("max_sge", "max_sge_rd", "max_srq_sge", "max_qp_rd_atom", "max_qp_init_rd_atom"), 30),
    "max_mr_size": 1 << 40,
    **dict.fromkeys(("general_odp_caps", "rc_odp_caps", "uc_odp_caps", "ud_odp_caps"), 0xFF),
    "phys_port_cnt": 1,
    "local_ca_ack_delay": 0,
    "device_cap_flags_ex": 2**64 - 1,
}
_PORT = {**dict.fromkeys(FIELDS["port"], 0), "number": 1, "active_mtu": 5, "mtu": 4096, "max_msg_sz": 1 << 30}
_PORT |= {"gid_tbl_len": 16, "pkey_tbl_len": 1}


def invented_devices(kind: str = "RoCE") -> dict[str, Device]:
    address = Address(gid="0" * 20 + "ffffc0000201", routed=True, ip="192.0.2.1")
    return dict.fromkeys(PEERS, Device("invented", "none", kind, _ATTR, _PORT, address))


@dataclass
class Rehearsal:
    #: For each step that was played: the outcomes that the verbs permit, or None where the model cannot say.
    opinions: dict[Step, Permitted | None] = field(default_factory=dict)
    #: For each query_qp: the state, where the model knows it.
    states: dict[Step, int] = field(default_factory=dict)
    #: For each query_srq: the limit, likewise.
    limits: dict[Step, int] = field(default_factory=dict)
    #: For each `check: effect` and `check: no_effect`: the destinations of the latest transfer.
    changes: dict[Step, list[Change]] = field(default_factory=dict)
    #: For each step and request: the members of ibv_wc that its success defines.
    defined: dict[tuple[Step, Request], Fields] = field(default_factory=dict)
    #: What each buffer holds at the end.
    memory: list[tuple[Range, Content]] = field(default_factory=list)


def rehearse(case: Case, kind: str = "RoCE") -> Iterator[Rehearsal]:
    """Once for each way through the case's `either` steps."""
    choices: dict[Step, dict[tuple[str, ...], None]] = collections.defaultdict(dict)
    for branch in (branch for step in case.steps for branch in step.within):
        choices[branch.step][branch.outcomes] = None
    for chosen in itertools.islice(itertools.product(*choices.values()), 64):
        yield Walk(case, invented_devices(kind), dict(zip(choices, chosen))).run()


class Walk:
    def __init__(self, case: Case, devices: dict[str, Device], chosen: dict[Step, tuple[str, ...]]) -> None:
        self._program = compile_case(case, devices, stepwise=True)
        self._slots = Slots(self._program)
        self._follower = Follower(case, devices)
        self.world = self._follower.world
        self._transport = transport_of(devices)
        self._chosen = chosen
        self._numbers = itertools.count(1)
        self._found = Rehearsal()

    def run(self) -> Rehearsal:
        try:
            for operation in (each for turn in self._program.turns for each in turn.operations):
                step = operation.step
                if step and all(self._chosen[branch.step] == branch.outcomes for branch in step.within):
                    for _ in range(self._slots.times(operation.times)):
                        self._play(step, operation)
        except Unfillable:
            self.world.drift()
        self._found.memory = [(whole, self.world.content([whole])) for whole in self.world.shadow.whole.values()]
        return self._found

    def _play(self, step: Step, operation: Operation) -> None:
        arguments, notes = self._slots.fill(operation)
        expected = self._expected(step)
        record = Record(operation.index, operation.peer, operation.name, arguments, {}, notes, operation.last)
        if step.requests:
            self._work(step, record, expected)
        else:
            self._other(step, record, expected)
            self._follower.take(record)
        self._slots.learn(operation, arguments, record.result)

    def _expected(self, step: Step) -> tuple[str, ...]:
        return self._chosen.get(step, step.expect.on(self._transport))

    def _opine(self, step: Step, opinion: Permitted | None) -> None:
        """What a step's requests have in common."""
        earlier = self._found.opinions.get(step, opinion)
        self._found.opinions[step] = None if opinion is None or earlier is None else opinion & earlier

    def _other(self, step: Step, record: Record, expected: tuple[str, ...]) -> None:
        world, arguments = self.world, record.arguments
        if isinstance(step, Call):
            self._opine(step, calls.permitted(world, step, arguments))
            if step.verb == "query_qp" and not (world.adrift or world.iwarp or world.in_progress()):
                qp = world.qps[arguments["qp"]]
                if world.is_spared(qp):
                    self._found.states[step] = qp.state
            elif step.verb == "query_srq" and not (world.adrift or world.in_progress()):
                self._found.limits[step] = world.srqs[arguments["srq"]].limit
        elif isinstance(step, Check) and step.summary and world.latest_transfer:
            self._found.changes[step] = posting.changes_of(world, world.latest_transfer)
        if "SUCCESS" in expected or "any" in expected or "silence" in expected:
            record.result.update(self._invented(step, record))
        else:
            record.result["errno"] = errno.EINVAL

    def _invented(self, step: Step, record: Record) -> Fields:
        arguments, number = record.arguments, next(self._numbers)
        keys = {"lkey": number << 8 | 0x42, "rkey": number << 8 | 0x42, "initial_rkey": number << 8 | 0x42}
        if step.verb == "mr" or (step.verb == "rereg_mr" and "over" in arguments):
            buffer, offset, _ = arguments["over"]
            return {**keys, "addr": arguments.get("iova", self._slots.facts[buffer]["addr"] + offset)}
        if step.verb in ("mw", "fast_mr", "rereg_mr"):
            return {name: keys[name] for name in FIELDS[step.verb.removeprefix("rereg_")] if name in keys}
        if step.verb == "cm_event":
            silent = step.expect.on(self._transport) == ("silence",)
            return {"silence": True} if silent else {"event": record.notes["fields"]["event"]}
        if step.verb == "memory":
            return {"addr": number << 32}
        if step.verb == "qp":
            return {
                **{name: arguments[name] for name in FIELDS["qp"][1:]},
                "qp_num": arguments.get("open", number),
                "name": "",
            }
        if step.verb == "query_qp":
            return {name: self.world.qps[arguments["qp"]].attr.get(name, 0) for name in QUERIED["qp"]}
        sizes: Fields = {name: arguments[name] for name in ("cqe", "max_wr", "max_sge") if name in arguments}
        return {**sizes, "port": number, "srq_num": number, "byte": arguments.get("until", 0)}

    def _work(self, step: Step, record: Record, expected: tuple[str, ...]) -> None:
        arguments = record.arguments
        at_once = self._post(step, record, expected) if record.operation == "post" else outcomes.SUCCESS
        wr_ids = arguments.get("wr_ids") or [each["wr_id"] for each in arguments["requests"]]
        works = [self._follower.works[wr_id] for wr_id in wr_ids if wr_id in self._follower.works]
        if at_once is None:
            self._opine(step, None)
        if isinstance(step, Post) or "errno" in record.result or (at_once is None and self.world.fabric):
            # A post may refuse at once what would otherwise fail later.
            early = {each for work in works for each in work.outcomes or () if is_errno(each)}
            self._opine(step, at_once and at_once | early)
            return
        record.result["completions"] = []
        for work in works:
            opinion = posting.permitted(self.world, work)
            self._opine(step, opinion)
            agreed = sorted(each for each in opinion or work.outcomes or () if allows(expected, each))
            agreed.sort(key=lambda each: each not in (work.outcomes or ()))
            outcome = next((each for each in [*agreed, *expected] if each in (*WCStatus.__members__, "refused")), "")
            if outcome == "refused":
                posting.completed(self.world, work, "refused" if self.world.iwarp else "REM_ACCESS_ERR")
            elif outcome and "cq" in arguments and (work.request.signaled or outcome != "SUCCESS"):
                qp_num = work.qp.made["qp_num"] if work.qp else 0
                wc = [work.wire["wr_id"], WCStatus[outcome], 0, 0, 0, 0, qp_num, work.fields.get("src_qp", 0)]
                record.result["completions"].append(wc)
                self._follower.complete(wc)
                known = self._follower.defined.get(work.wire["wr_id"], {})
                # The repeats of a receive may take different messages.
                alike = self._found.defined.setdefault((step, work.request), known) == known
                self._found.defined[step, work.request] = known if alike else {}
                if outcome == "SUCCESS" and "placing" in arguments:
                    posting.landed(self.world, work)
            elif not outcome and "silence" not in expected:
                self.world.drift()

    def _post(self, step: Step, record: Record, expected: tuple[str, ...]) -> Permitted | None:
        """One request at a time, since each takes room from the next."""
        positions, requests = record.notes.get("positions", ()), record.arguments["requests"]
        doomed = all(map(is_errno, expected))
        whole = "send_ops" in getattr(self.world.qps.get(step.requests[0].queue), "made", ())
        whole = whole and step.requests[0].verb != "recv"
        unsure = doomed or self.world.fabric
        for taken, (position, wire) in enumerate(zip(positions, requests)):
            opinion = posting.acceptance(self.world, step.requests[position], wire)
            if opinion not in (outcomes.SUCCESS, None) or (doomed and position == getattr(step, "bad_wr", 0) + whole):
                record.result.update(errno=errno.EINVAL, accepted=taken)
                return opinion if opinion != outcomes.SUCCESS else None
            unsure = unsure or opinion is None
            if wire["verb"] == "bind_mw":
                old = self.world.keys[step.peer].grants[wire["mw"]].rkey
                record.result["rkey"] = old & ~0xFF | (old + 1) & 0xFF
            if not (record.arguments.get("abort") or (doomed and whole)):
                single = {"requests": [wire]}
                self._follower.post(step, record._replace(arguments=single, notes={"positions": [position]}))
        if doomed:
            record.result.update(errno=errno.EINVAL, accepted=0)
        return None if unsure else outcomes.SUCCESS
