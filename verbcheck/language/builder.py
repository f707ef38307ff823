"""Builds one case from a scenario's tree, once the matrix has been applied to it."""

from __future__ import annotations

from typing import Any

from verbcheck.language import objects, qps
from verbcheck.language.model import OTHER, PEERS, Case, Connect, Object, Scenario, Step
from verbcheck.language.requests import MULTICAST
from verbcheck.language.scope import IMPLICIT, Scope
from verbcheck.language.services import RC, RESET, RTS
from verbcheck.language.steps import StepReader
from verbcheck.language.vocabulary import CALLS, OBJECTS, QP_SETTINGS, REQUESTS
from verbcheck.yamlfile.nodes import Mapping, Node, Scalar
from verbcheck.yamlfile.problems import Collector, Place
from verbcheck.yamlfile.types import Record, items, mapping, size_text
from verbs.enums import Access, SendFlags

MAX_MEMORY = 256 << 20
MAX_KERNEL_BUFFER = 2 << 20

_SETTINGS = Record("qp", QP_SETTINGS)
_BACKENDS = {"kernel": "a kernel peer (one that declares a fast_mr)", "fabric": "libfabric"}


def build(scenario: Scenario, case_id: str, place: Place, head: dict[str, Any], parameters: dict[str, str]) -> Case:
    """`head` has been read, and merged with its variant."""
    scope, problems = Scope(), Collector()
    defaults = {"api": head.get("api", "classic")}
    if "qp" in head:
        with problems():
            defaults.update(_SETTINGS.read(head["qp"], scope))
    for peer in PEERS:
        scope.peer = peer
        _declare(scope, head.get(peer, Mapping(place, [])), defaults, problems)
    setup = [
        step for each in scope.objects.values() for step in objects.buffer_step(each) + objects.creation_step(each)
    ]
    with problems():
        setup += _connections(scope, case_id, "fabric" in head)
    reader, steps = StepReader(scope, case_id, defaults, setup), []
    for node in head["steps"]:
        with problems():
            steps += reader.read(node)
    if not steps and not problems.failed:
        problems.add(place, "this case has no steps")
    problems.finish()
    case = Case(
        id=case_id,
        scenario=scenario,
        place=place,
        title=head["title"],
        level=head.get("level", "must"),
        refs=head.get("refs", ()),
        hazard=head.get("hazard"),
        only=head["only"] if head.get("only") in ("ib", "iwarp") else None,
        needs=head.get("needs", ()),
        fabric=head.get("fabric"),
        parameters=parameters,
        objects=scope.objects,
        setup=setup,
        steps=steps,
        network=head.get("network"),
    )
    _check_whole(case)
    paths = [request.args.get("path") for step in steps for request in step.requests]
    for step in setup + steps:
        if step.verb == "attach_mcast" and any(path and path.to == MULTICAST for path in paths):
            step.args["join"] = True
        if step.verb == "qp":
            step.args.update(qps.creation_arguments(scope.objects[step.args["name"]], steps))
    return case


def step_nodes(*lists: Node | None) -> list[Node]:
    return [item for node in lists if node is not None for item in items(node)]


def _declare(scope: Scope, node: Node, defaults: dict[str, Any], problems: Collector) -> None:
    pending = []
    pairs: list[tuple[Scalar, Node]] = []
    with problems():
        pairs = mapping(node, f"the {scope.peer}'s objects").pairs
    given = {name.text for name, _ in pairs}
    implicit = [(Scalar(node.place, name), Mapping(node.place, [])) for name in IMPLICIT if name not in given]
    for name, body in [*implicit, *pairs]:
        scope.spoiled.add(name.text)
        with problems():
            kind = objects.kind_of(name, body)
            pending.append(((*objects.rank(kind, body), name.text not in IMPLICIT, name.text), name, body, kind))
    if any(kind == "fast_mr" for *_, kind in pending):
        defaults = {**defaults, "api": "classic"}
    # By name, so that a tool that sorts a file's keys changes nothing.
    bases = {name.text: objects.base(kind, body) for _, name, body, kind in pending}
    for _, name, body, kind in sorted(pending, key=lambda entry: (entry[0][0], _depth(entry[1].text, bases), entry[0])):
        with problems():
            objects.declare(scope, name, body, kind, defaults)


def _depth(name: str, bases: dict[str, str]) -> int:
    """How many of the objects lie under this one."""
    under = {name}
    while (name := bases[name]) in bases and name not in under:
        under.add(name)
    return len(under)


def _connections(scope: Scope, case_id: str, fabric: bool) -> list[Step]:
    all_qps = [each for each in scope.objects.values() if each.kind == "qp"]
    for qp in [qp for qp in all_qps if "to" in qp.args]:
        scope.peer = qp.peer
        other = scope.find(qp.args["to"], qp.place, ("qp",))
        qp.args["to"] = other.name
        other.args.setdefault("to", qp.name)
    for qp in all_qps:
        if qp.name == f"{qp.peer}.qp":
            qp.args.setdefault("to", f"{OTHER[qp.peer]}.qp")
    steps = []
    for qp in sorted(all_qps, key=lambda each: each.peer):
        service = qps.service_of(qp)
        goal = qp.args.get("state", service.ready if "to" in qp.args or not service.connected else RESET)
        label = f"{qp.peer}.connect"
        if not fabric:
            template = Step(qp.place, qp.peer, "modify_qp", {}, label, only="ib")
            steps += qps.bring_up(scope, case_id, template, {"qp": qp.name}, goal)
        if goal == RTS and (qp.peer, qp.name) < (_other_end(scope, qp).peer, _other_end(scope, qp).name):
            args = {"qp": qp.name, "to": qp.args["to"]}
            steps.append(Connect(qp.place, qp.peer, "connect", args, label, qp.name, only=None if fabric else "iwarp"))
    return steps


def _other_end(scope: Scope, qp: Object) -> Object:
    return scope.objects.get(qp.args.get("to", ""), qp)


def _check_whole(case: Case) -> None:
    problems = Collector()
    backends = {peer: case.backend(peer) for peer in PEERS}
    if sum(each.args.get("size", 0) for each in case.objects.values()) > MAX_MEMORY:
        problems.add(case.place, f"the buffers together pass the limit of {size_text(MAX_MEMORY)}")
    for each in case.objects.values():
        if backends[each.peer] == "kernel":
            _check_kernel_object(each, problems)
    for step in case.setup + case.steps:
        if case.level != "observe" and "any" in step.expect.ib + step.expect.iwarp:
            problems.add(step.place, "`any` checks nothing, so it needs `level: observe`")
        backend = backends.get(step.peer, "user")
        if backend != "user" and ("cycles" in step.args or "cur_qp_state" in step.fields):
            problems.add(step.place, f"{_BACKENDS[backend]} has no `cycles`, and reports no `cur_state`")
        for request in step.requests:
            if "tag" in request.args and backend != "fabric":
                problems.add(request.place, "`tag` needs `fabric` in the head")
            if backend != "user" and any(each.is_stray for each in request.args.get("local", ())):
                problems.add(
                    request.place, f"{_BACKENDS[backend]} takes no entry with an `addr` or a `length` of its own"
                )
            if backend != "user" and (request.args.get("flags", 0) & SendFlags.INLINE or "path" in request.args):
                problems.add(request.place, f"{_BACKENDS[backend]} has no inline data and no UD")
        if backend != "user" and step.verb != "connect":
            verbs = [each.verb.removesuffix("_mw") for each in step.requests] or [step.verb]
            for verb in verbs:
                if backend not in (REQUESTS.get(verb) or OBJECTS.get(verb) or CALLS[verb]).also:
                    problems.add(step.place, f"{_BACKENDS[backend]} has no {verb}")
    problems.finish()


def _check_kernel_object(each: Object, problems: Collector) -> None:
    if each.args.get("size", 0) > MAX_KERNEL_BUFFER:
        problems.add(each.place, f"a kernel peer's buffer passes the limit of {size_text(MAX_KERNEL_BUFFER)}")
    if each.kind == "mr" and (each.args["access"] & ~int(Access.LOCAL_WRITE) or "iova" in each.args):
        problems.add(each.place, "a kernel peer's mr has local rights only; use a fast_mr for the rest")
    if (
        each.args.get("api") == "extended"
        or each.args.get("channel")
        or (each.kind == "qp" and qps.type_of(each) != RC)
    ):
        problems.add(each.place, "a kernel peer has only RC, and no extended API or completion channel")
