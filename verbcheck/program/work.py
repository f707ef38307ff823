"""Compiles the steps that post requests and wait for their completions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verbcheck.agent.protocol import Fields
from verbcheck.language.expectations import is_errno
from verbcheck.language.model import BINDS, OTHER, Perform, Poll, Post, Request, Step, Value
from verbcheck.program.context import Context, named
from verbcheck.program.operations import Awaited, Operation, Placement, Posting

# How long one peer of libfabric polls before the other has its turn.
_SLICE = 0.002


def post(context: Context, step: Post) -> Iterator[Operation]:
    arguments: Fields = {"queue": step.requests[0].queue, "requests": Posting(step.requests)}
    if step.abort:
        arguments["abort"] = True
    context.deadlines.post(sum(_size(each) * _count(each.repeat) for each in step.requests))
    required = step.expect.on(context.transport) == ("SUCCESS",)
    yield context.operation(step, "post", arguments, gives=_keys(step.requests), needs=_needs(step), required=required)


def perform(context: Context, step: Perform) -> Iterator[Operation]:
    (request,) = step.requests
    arguments: Fields = {"queue": request.queue, "requests": Posting(step.requests, repeated=False)}
    if request.signaled or step.expect.on(context.transport) != ("SUCCESS",):
        arguments.update(_waiting(context, step, step.requests, request.queue))
    yield context.operation(
        step,
        "post",
        arguments,
        gives=_keys(step.requests),
        needs=_needs(step),
        notes={"fields": step.fields} if step.fields else {},
        wait=_longest(arguments),
        times=request.repeat,
    )


def poll(context: Context, step: Poll) -> Iterator[Operation]:
    groups: dict[tuple[str, str], list[Request]] = {}
    for request in step.requests:
        qp = context.case.qp_of(step, request)
        groups.setdefault((qp, context.case.cq_of(request, qp)), []).append(request)
    for number, ((qp, cq), requests) in enumerate(groups.items(), 1):
        arguments = {**_waiting(context, step, requests, qp), "wr_ids": Awaited(tuple(requests))}
        if "batch" in step.args:
            arguments["batch"] = step.args["batch"]
        # A reply is addressed from the completion of its question.
        gives = _keys(requests) + tuple(str(each.name) for each in requests if each.verb == "recv")
        operation = context.operation(step, "poll", arguments, gives=gives, needs=(cq,), wait=_longest(arguments))
        operation.last, operation.notes = number == len(groups), {"fields": step.fields} if step.fields else {}
        if step.args.get("together"):
            other = OTHER[step.peer]
            arguments["timeout"], operation.until = _SLICE, lambda _, result: "silence" not in result
            progress = {"cq": f"{other}.cq", "wr_ids": (), "timeout": _SLICE}
            operation.meanwhile = context.operation(step, "poll", progress, other, last=False)
        yield operation


def must_complete(context: Context, operation: Operation) -> bool:
    if not (operation.step and operation.step.requests and "cq" in operation.arguments):
        return False
    return not any(each == "silence" or is_errno(each) for each in operation.step.expect.on(context.transport))


def _keys(requests: Sequence[Request]) -> tuple[str, ...]:
    """A bind that fails leaves its window's key as it was, and ibv_bind_mw chooses the new one itself."""
    chosen = (each.name for each in requests if each.verb == "bind_mw" and each.name)
    return (*(each.bound for each in requests if each.verb in BINDS), *chosen)


def _needs(step: Step) -> tuple[str, ...]:
    return (step.requests[0].queue, *(name for each in step.requests for name in named(each.args)))


def _waiting(context: Context, step: Step, requests: Sequence[Request], qp: str) -> Fields:
    expected = step.expect.on(context.transport)
    if expected == ("SUCCESS",) and not any(each.signaled for each in requests):
        expected = ("silence",)
    size = sum(_size(each) * (1 if isinstance(step, Perform) else _count(each.repeat)) for each in requests)
    cq = context.case.cq_of(requests[0], qp)
    arguments: Fields = {"cq": cq, "timeout": context.deadlines.completion(expected, size)}
    if context.by_cm and "refused" in expected:
        arguments["ending"] = {"qp": qp, "timeout": context.deadlines.prompt}
    if context.by_cm and (writes := [each for each in requests if each.verb == "write"]):
        wait = context.deadlines.completion(("SUCCESS",), size)
        arguments["placing"] = {"qp": qp, "read": Placement(writes[-1]), "timeout": wait}
    return arguments


def _longest(arguments: Fields) -> float:
    waits = (arguments, arguments.get("ending", {}), arguments.get("placing", {}))
    return float(sum(each.get("timeout", 0) for each in waits))


def _count(repeat: Value | int) -> int:
    return repeat if isinstance(repeat, int) else 1


def _size(request: Request) -> int:
    return sum(where.length for where in request.local)
