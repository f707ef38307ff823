"""What the verbs permit at each step of a case that expects nothing yet. It involves no device and gives no verdict."""

from __future__ import annotations

from typing import NamedTuple

from verbcheck.language.model import Case, Step
from verbcheck.language.services import ERR
from verbcheck.model import outcomes
from verbcheck.model.memory import Shadow
from verbcheck.model.outcomes import Permitted
from verbcheck.model.rehearsal import Walk
from verbcheck.trace import Device, Record


class Forecast(NamedTuple):
    #: As a rehearsal's.
    opinions: dict[Step, Permitted | None]
    states: dict[Step, int]
    limits: dict[Step, int]
    #: Memory at the end, if each step had an outcome that its opinion permits.
    shadow: Shadow


def forecast(case: Case, devices: dict[str, Device], checks_range_first: bool = False) -> Forecast:
    walk = _Forecaster(case, devices, {})
    walk.world.checks_range_first = checks_range_first
    found = walk.run()
    return Forecast(found.opinions, found.states, found.limits, walk.world.shadow)


class _Forecaster(Walk):
    def _expected(self, step: Step) -> tuple[str, ...]:
        return (*outcomes.EVERY_STATUS, "refused") if step.requests else ("SUCCESS",)

    def _post(self, step: Step, record: Record, expected: tuple[str, ...]) -> Permitted | None:
        """One call hands over all of its requests before any of them fails."""
        qp = self.world.qps.get(step.requests[0].queue)
        healthy = qp is not None and qp.state != ERR
        opinion = super()._post(step, record, expected)
        for wire in record.arguments["requests"] if healthy else ():
            work = self._follower.works.get(wire["wr_id"])
            if work and work.outcomes == outcomes.POSTED_IN_ERR:
                work.outcomes = outcomes.FLUSHED
        return opinion
