"""What compiling any step needs to know."""

from __future__ import annotations

from typing import Any

from verbcheck.agent.protocol import Fields
from verbcheck.language.model import Case, Step
from verbcheck.program.deadlines import Deadlines
from verbcheck.program.operations import Operation
from verbcheck.program.slots import is_plain
from verbcheck.trace import Device, transport_of

_OBJECT_KEYS = ("qp", "cq", "recv_cq", "srq", "pd", "xrcd", "of", "mr", "mw")


class Context:
    def __init__(self, case: Case, devices: dict[str, Device], patience: float) -> None:
        self.case = case
        self.devices = devices
        self.transport = transport_of(devices)
        self.by_cm = self.transport == "iwarp" and case.fabric is None
        self.deadlines = Deadlines(devices, patience, case.fabric is not None, case.uses_link)
        self._index = {step: index for index, step in enumerate(case.setup + case.steps)}

    def operation(self, step: Step, name: str, arguments: Fields, peer: str | None = None, **more: Any) -> Operation:
        slots = tuple(key for key, value in arguments.items() if not is_plain(value))
        return Operation(step, self._index[step], step.peer if peer is None else peer, name, arguments, slots, **more)


def named(args: Fields) -> tuple[str, ...]:
    """The objects among a step's or a request's arguments."""
    return tuple(args[key] for key in _OBJECT_KEYS if key in args)
